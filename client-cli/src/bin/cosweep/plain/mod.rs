//! Plain mode: moves come in as lines, grids go to standard output, and words to standard error.

mod order;
mod reports;

use std::io::{self, IsTerminal, Write};
use std::pin::pin;
use std::thread;
use std::time::Duration;

use cosweep::{Lines, Update};
use cosweep_protocol::request::{HandOver, Remove, Restart};
use cosweep_protocol::standings::Phase;
use cosweep_protocol::{BoardView, Command, ErrorCode, Event, PlayerId, RoomView, Status};
use cosweep_server::stop_signal;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use crate::failure::{Failure, say};
use crate::news;
use crate::seated::Seated;
use crate::tile::Tile;
use order::{Awaited, Order};

/// How long a lost server is waited for.
const PATIENCE: Duration = Duration::from_secs(15);

/// A line's number, and what it orders or why it orders nothing.
type Line = (u64, Result<Order, String>);

struct Plain {
    seated: Seated,
    is_script: bool,
    /// The line that is being carried out.
    line: u64,
    has_bad_line: bool,
    has_printed: bool,
    /// With the number of a tournament's rounds that were over when the wait began.
    awaited: Option<(Awaited, usize)>,
    /// Why the connection is down, and when to give it up.
    outage: Option<(cosweep::Error, Instant)>,
}

pub async fn run(seated: Seated) -> Result<(), Failure> {
    let mut plain = Plain {
        seated,
        is_script: !io::stdin().is_terminal(),
        line: 0,
        has_bad_line: false,
        has_printed: false,
        awaited: None,
        outage: None,
    };
    let outcome = plain.play().await;
    if plain.outage.is_none() {
        plain.seated.leave().await;
    }
    outcome?;
    match plain.outage {
        Some((cause, _)) => Err(cause.into()),
        None if plain.has_bad_line => Err(Failure::Reported),
        None => Ok(()),
    }
}

impl Plain {
    async fn play(&mut self) -> Result<(), Failure> {
        let mut stop = pin!(stop_signal()?);
        reports::arrival(&self.seated);
        if !self.is_script {
            say(format!("\n{}\n", order::HELP));
        }
        self.print_grid()?;
        let mut lines = read_lines(self.is_script);
        loop {
            let room = &self.seated.room;
            self.awaited.take_if(|&mut (awaited, rounds)| has_come(awaited, rounds, room));
            // A script can't see a countdown end, or its turn come.
            let awaits_its_turn = self.is_script
                && room.standings.as_ref().is_some_and(|it| {
                    it.phase == Phase::Countdown
                        || it.phase == Phase::Waiting && it.ms_left.is_some()
                        || room.is_entered() && it.turn.is_some_and(|turn| turn != room.you)
                });
            // Each line is answered before the next is read, so its grid shows what it did.
            let takes_a_line =
                self.seated.session.is_idle() && self.awaited.is_none() && !awaits_its_turn;
            let give_up = self.outage.as_ref().map(|&(_, at)| at);
            tokio::select! {
                update = self.seated.session.next() => self.take_update(update?)?,
                () = self.seated.comparison.arrival() => reports::comparison(&self.seated),
                line = lines.recv(), if takes_a_line => match line {
                    None | Some((_, Ok(Order::Quit))) => {
                        self.finish_comparison().await;
                        return Ok(());
                    }
                    Some(line @ (_, Ok(Order::NewGame(_)))) => {
                        self.finish_comparison().await;
                        self.take_line(line);
                    }
                    Some(line) => self.take_line(line),
                },
                () = sleep_until(give_up.unwrap_or_else(Instant::now)), if give_up.is_some() => {
                    return Ok(());
                }
                () = &mut stop => return Ok(()),
            }
        }
    }

    /// A script would otherwise leave a result before it learns its rank.
    async fn finish_comparison(&mut self) {
        if self.seated.comparison.is_waiting() {
            self.seated.comparison.arrival().await;
            reports::comparison(&self.seated);
        }
    }

    fn take_line(&mut self, (number, order): Line) {
        self.line = number;
        if let Err(fault) = order.and_then(|order| self.carry_out(order)) {
            self.complain(&fault);
        }
    }

    fn carry_out(&mut self, order: Order) -> Result<(), String> {
        let seated = &mut self.seated;
        let is_in_round = news::tournament::is_round_running(&seated.room);
        match order {
            Order::Move(pos, action) => {
                seated.session.send(Command::for_move(pos, action, Some(seated.room.game.number)));
            }
            Order::NewGame(restart)
                if is_in_round && restart.rounds.is_none() && restart != Restart::default() =>
            {
                return Err(news::tournament::NO_CHANGE_IN_ROUND.to_owned());
            }
            Order::EndRound if !is_in_round => return Err("no round is under way".to_owned()),
            Order::EndRound => seated.restart(Restart::default()),
            Order::NewGame(restart) => seated.restart(restart),
            Order::Send(command) => seated.session.send(command),
            Order::Remove(name) => {
                // Of two with one name, the impostor is the later.
                let player =
                    others_called(&name, &seated.room).next_back().ok_or_else(|| nobody(&name))?;
                seated.session.send(Command::Remove(Remove { player }));
            }
            Order::HandOver(name) => {
                let player =
                    others_called(&name, &seated.room).next().ok_or_else(|| nobody(&name))?;
                seated.session.send(Command::Host(HandOver { player }));
            }
            Order::Wait(awaited) => self.awaited = Some((awaited, rounds_over(&seated.room))),
            Order::Challenge => reports::challenge(seated)?,
            Order::Table => reports::table(seated)?,
            Order::Wall if !seated.room.sees_wall() => {
                return Err(
                    "only a host who doesn't play sees the boards, and only with the wall on"
                        .to_owned(),
                );
            }
            Order::Wall => self.print_wall().map_err(|error| error.to_string())?,
            Order::Help | Order::Quit => say(order::HELP),
        }
        Ok(())
    }

    fn take_update(&mut self, update: Update) -> Result<(), Failure> {
        let (event, answered) = match update {
            Update::Event { event, answered } => (event, answered),
            Update::Interrupted(cause) => {
                say(format!("Reconnecting ({cause})."));
                self.outage = Some((cause, Instant::now() + PATIENCE));
                return Ok(());
            }
        };
        self.outage = None;
        let is_answer = answered.is_some();
        match &event {
            Event::Error(_) if matches!(answered, Some(Command::Review(_))) => return Ok(()),
            Event::Error(refused) => match refused.refusal.code {
                // A script can't know what the board or another player will do to its game.
                ErrorCode::GameOver | ErrorCode::StaleGame => {
                    say(format!("Not played: {}.", refused.refusal));
                }
                _ => self.complain(&refused.refusal.to_string()),
            },
            Event::Diff(_) | Event::Game(_) | Event::Chat(_) if is_answer => {}
            _ => _ = news::of(&event, &self.seated.room).inspect(|news| say(news)),
        }
        let (game_before, table_before) =
            (self.seated.room.game.number, self.seated.table_reference());
        self.seated.apply(&event)?;
        if self.seated.room.game.number != game_before {
            self.seated.repeat().inspect(|repeat| say(news::progress::to_beat(repeat)));
        }
        if self.seated.table_reference() != table_before {
            reports::table_link(&self.seated);
        }
        match event {
            Event::Standings(standings)
                if standings.phase == Phase::Over && !standings.players.is_empty() =>
            {
                say(format!("{}.", news::scores(&standings, self.seated.room.mode)));
                reports::result(&self.seated);
                Ok(())
            }
            Event::Diff(diff) if diff.result.is_some() && self.seated.room.standings.is_none() => {
                self.print_grid()?;
                reports::result(&self.seated);
                Ok(())
            }
            Event::Diff(_) | Event::Game(_) | Event::Joined(_) => Ok(self.print_grid()?),
            Event::Ok(_) | Event::Error(_) if is_answer => Ok(self.print_grid()?),
            _ => Ok(()),
        }
    }

    fn complain(&mut self, fault: &str) {
        self.has_bad_line |= self.is_script;
        let place = if self.is_script { format!("line {}: ", self.line) } else { String::new() };
        say(format!("cosweep: {place}{fault}"));
    }

    fn print_wall(&mut self) -> Result<(), Failure> {
        let room = &self.seated.room;
        for live in room.wall.values() {
            let tile = Tile::live(live, room)?;
            say(format!("{}: {}", tile.name, tile.progress));
            print(&tile.board, &mut self.has_printed)?;
        }
        Ok(())
    }

    fn print_grid(&mut self) -> io::Result<()> {
        let game = &self.seated.room.game;
        let closed = game.paused.then(|| BoardView::new(game.board.size()).ok()).flatten();
        print(closed.as_ref().unwrap_or(&game.board), &mut self.has_printed)?;
        say(news::standing(&self.seated.room));
        news::starting_hint(&self.seated.room).inspect(|hint| say(news::advice(hint, &game.board)));
        Ok(())
    }
}

fn print(board: &BoardView, has_printed: &mut bool) -> io::Result<()> {
    let gap = if std::mem::replace(has_printed, true) { "\n" } else { "" };
    io::stdout().write_all(format!("{gap}{board}").as_bytes())
}

fn rounds_over(room: &RoomView) -> usize {
    room.table.iter().flat_map(|table| &table.played).filter(|round| round.over).count()
}

fn has_come(awaited: Awaited, rounds_before: usize, room: &RoomView) -> bool {
    match (awaited, &room.standings) {
        // A quick host can start the next round before the table shows this one as over.
        (Awaited::End, _) => {
            news::tournament::is_round_over(room) || rounds_over(room) > rounds_before
        }
        // A player's board opens in a message of its own.
        (Awaited::Beginning, Some(standings)) => {
            standings.phase == Phase::Running
                && (!room.is_entered() || room.game.status != Status::Ready)
        }
        (Awaited::Beginning, None) => !room.is_over(),
    }
}

/// The other members with this name, in the order of their arrival.
fn others_called(name: &str, room: &RoomView) -> impl DoubleEndedIterator<Item = PlayerId> {
    let others = room.members.values().filter(move |it| it.name == name && it.player != room.you);
    others.map(|member| member.player)
}

fn nobody(name: &str) -> String {
    format!("nobody else here is called {name:?}")
}

/// Reads standard input on a thread of its own, which ends with the process.
fn read_lines(is_script: bool) -> mpsc::Receiver<Line> {
    let (sender, receiver) = mpsc::channel(1);
    thread::spawn(move || {
        let mut lines =
            if is_script { Lines::decoding(io::stdin()) } else { Lines::utf8(io::stdin()) };
        loop {
            match lines.advance() {
                Ok(true) => {
                    if let Some(order) = order::parse(lines.text()).transpose() {
                        sender.blocking_send((lines.number(), order)).ok()?;
                    }
                }
                Ok(false) => return Some(()),
                Err(error) => {
                    return sender.blocking_send((lines.number(), Err(error.to_string()))).ok();
                }
            }
        }
    });
    receiver
}
