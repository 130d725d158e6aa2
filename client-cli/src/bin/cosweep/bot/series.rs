//! Many games, as fast as they can be played, and how many were won.

use std::cell::Cell;
use std::io::{self, Write};

use cosweep::{Connection, Error};
use cosweep_protocol::game::Run;
use cosweep_protocol::request::{Create, Restart};
use cosweep_protocol::{
    Board, BoardSpec, Command, ErrorCode, Event, Mode, Move, Preset, Request, ServerUrl, Status,
};
use cosweep_solver::{Player, Position};
use futures::future::try_join_all;

use crate::args::BotArgs;
use crate::built_in::BuiltIn;
use crate::failure::Failure;
use crate::progress;

/// A game is mostly waiting for answers, so several run at once.
const ROOMS: u64 = 8;

pub async fn run(args: BotArgs) -> Result<(), Failure> {
    let (spec, games) =
        (args.board.spec(BoardSpec::preset(Preset::Expert)), args.games.unwrap_or(1));
    let board = spec.to_board(Mode::Coop)?;
    let (server, _built_in) = BuiltIn::unless_given(args.server)?;
    let (bar, wins) = (progress::bar(String::new(), games, "games"), Cell::new(0));
    let play_share = async |first: u64| {
        let mut room = ScratchRoom::open(&server, spec.clone()).await?;
        for _ in (first..games).step_by(ROOMS as usize) {
            let has_won = room.play(&board).await?;
            wins.update(|wins| wins + u64::from(has_won));
            bar.inc(1);
            bar.set_message(format!(
                "{:.1}% won",
                100.0 * wins.get() as f64 / bar.position() as f64
            ));
        }
        room.connection.close().await;
        Ok::<_, Error>(())
    };
    try_join_all((0..ROOMS.min(games)).map(play_share)).await?;
    bar.finish_and_clear();

    let (wins, [low, high]) = (wins.get(), confidence_interval(wins.get(), games));
    let rate = 100.0 * wins as f64 / games as f64;
    let line = match args.json {
        true => serde_json::json!({ "games": games, "wins": wins }).to_string(),
        false => format!(
            "Won {wins} of {games}: {rate:.1}%, with 95% confidence {low:.1}% to {high:.1}%."
        ),
    };
    Ok(writeln!(io::stdout(), "{line}")?)
}

/// Wilson's, in percent. It holds for few games too, and for rates near 0 or 1.
fn confidence_interval(wins: u64, games: u64) -> [f64; 2] {
    const Z: f64 = 1.96;
    let (wins, games) = (wins as f64, games as f64);
    let spread = Z * (wins * (games - wins) / games + Z * Z / 4.0).sqrt();
    [-spread, spread]
        .map(|spread| (100.0 * (wins + Z * Z / 2.0 + spread) / (games + Z * Z)).max(0.0))
}

struct ScratchRoom {
    connection: Connection,
    player: Player,
}

impl ScratchRoom {
    async fn open(server: &ServerUrl, board: BoardSpec) -> Result<Self, Error> {
        let create =
            Create { name: "bot".to_owned(), board, scratch: true, bot: true, ..Create::default() };
        let (connection, _) = Connection::enter(server, Command::Create(create)).await?;
        Ok(Self { connection, player: Player::default() })
    }

    async fn play(&mut self, board: &Board) -> Result<bool, Error> {
        let mut position = Position::new(board.size(), board.mine_count());
        let (mut reveals, mut status) =
            (vec![Player::first_reveal(board.size(), board.start())], Status::Ready);
        while !reveals.is_empty() {
            for &pos in &reveals {
                self.send(Command::for_move(pos, Move::Reveal, None));
            }
            let mut unanswered = reveals.len();
            while unanswered > 0 {
                match self.connection.receive().await? {
                    Event::Diff(diff) => {
                        status = diff.status.unwrap_or(status);
                        let cells = diff.cells.iter().flat_map(Run::cells);
                        cells
                            .filter(|it| board.size().contains(it.0))
                            .for_each(|(pos, cell)| position.see(pos, cell));
                    }
                    // A flood can open, or win with, cells that were already on their way.
                    Event::Ok(_) => {}
                    Event::Error(it) if it.refusal.code == ErrorCode::GameOver => {}
                    Event::Error(refused) => return Err(refused.refusal.into()),
                    _ => continue,
                }
                unanswered -= 1;
            }
            if status.is_over() {
                self.send(Command::Restart(Restart::default()));
                return Ok(status == Status::Won);
            }
            reveals =
                self.player.reveals(&mut position).map_err(|it| Error::Protocol(it.to_string()))?;
        }
        Err(Error::Protocol("a game with only mines left isn't over".to_owned()))
    }

    fn send(&mut self, command: Command) {
        self.connection.send(&Request { command, id: None });
    }
}
