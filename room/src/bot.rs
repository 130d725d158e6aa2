//! Bots that play at a person's pace. They are given a player's view of the game, and no more.

use std::time::Duration;

use cosweep_engine::{Cell, Mark, Move, Pos, Status};
use cosweep_protocol::game::Snapshot;
use cosweep_protocol::{Command, GameView, Mode, PlayerId, Refusal, Request, Strength};
use cosweep_solver::{Player, Position};
use rand::seq::IndexedRandom;
use rand::{CryptoRng, Rng, RngExt};

use crate::background::Work;
use crate::requests::{Reply, allow};
use crate::roster::{Agent, Guest};
use crate::{BackgroundJob, Effects, JobResult, Room, contest};

const MOST_HOUSE_BOTS: usize = 7;

/// How long a bot takes over a move.
pub fn bot_pause(strength: Strength, mode: Mode) -> Duration {
    Duration::from_millis(match (mode, strength) {
        (Mode::Duel, _) => 900,
        (_, Strength::Easy) => 1500,
        (_, Strength::Medium) => 700,
        (_, Strength::Hard) => 250,
    })
}

/// The move that a bot makes in `game`, having last played at `near`.
///
/// In co-op it leaves guesses to its company, unless it `is_alone`.
pub fn bot_move(
    game: &GameView,
    mode: Mode,
    strength: Strength,
    near: Pos,
    is_alone: bool,
    rng: &mut impl Rng,
) -> Option<Command> {
    let size = game.board.size();
    // In a duel a flag is no opinion: it is a mine that was found.
    let cells = game
        .board
        .cells()
        .map(|cell| if mode == Mode::Duel && cell == Cell::FLAG { Cell::Hit } else { cell });
    let mut position = Position::showing(size, game.mines, cells);
    let is_closed = |pos: &Pos| matches!(game.board.cell(*pos), Some(Cell::Closed(_)));
    let closed = || (0..size.area()).map(|index| size.pos(index)).filter(is_closed);
    let slips = rng.random_bool(match strength {
        Strength::Easy => 0.5,
        Strength::Medium => 0.15,
        Strength::Hard => 0.0,
    });
    let pos = if mode == Mode::Duel {
        let unflagged: Vec<Pos> =
            closed().filter(|&pos| game.board.cell(pos) != Some(Cell::FLAG)).collect();
        match position.probabilities() {
            Ok(odds) if !slips => {
                let chance = |pos: &&Pos| odds[size.index(**pos)].unwrap_or(0.0);
                let best = unflagged.iter().map(|pos| chance(&pos)).fold(0.0, f64::max);
                **unflagged
                    .iter()
                    .filter(|pos| chance(pos) == best)
                    .collect::<Vec<_>>()
                    .choose(rng)?
            }
            _ => *unflagged.choose(rng)?,
        }
    } else {
        let mut player = Player::default();
        let safe = player.safe_cells(&mut position).unwrap_or_default();
        match safe.into_iter().min_by_key(|pos| pos.distance(near)) {
            Some(safe) => safe,
            None if mode == Mode::Coop && !is_alone => return None,
            None if slips => Player::rough_guess(&position)?,
            None => *player.reveals(&mut position).ok()?.first()?,
        }
    };
    let action = if game.board.cell(pos) == Some(Cell::FLAG) {
        Move::Mark(Mark::None)
    } else {
        Move::Reveal
    };
    Some(Command::for_move(pos, action, Some(game.number)))
}

/// A bot that the server plays.
pub(crate) struct HouseBot {
    player: PlayerId,
    strength: Strength,
    near: Pos,
    doing: Doing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Doing {
    Nothing,
    WaitingUntil(Duration),
    /// It is choosing a move for the board as it was after this many changes.
    Thinking(u64),
    /// It found no move after this many changes, and waits for another.
    StuckAt(u64),
}

impl HouseBot {
    pub fn deadline(&self) -> Option<Duration> {
        if let Doing::WaitingUntil(time) = self.doing { Some(time) } else { None }
    }
}

/// A bot's view of its game, to think about away from the room.
pub(crate) struct BotTurn {
    game: Snapshot,
    mode: Mode,
    strength: Strength,
    near: Pos,
    is_alone: bool,
}

impl BotTurn {
    pub fn choose_move(&self, rng: &mut impl Rng) -> Option<Command> {
        let game = GameView::new(&self.game).ok()?;
        bot_move(&game, self.mode, self.strength, self.near, self.is_alone, rng)
    }
}

impl Room {
    pub(crate) fn add_bot(&mut self, strength: Strength, now: Duration) -> Result<(), Refusal> {
        allow(self.bots.len() < MOST_HOUSE_BOTS, "the room has as many bots as it takes")?;
        allow(self.area() <= contest::LARGEST_BOARD, "a bot plays boards of up to 10,000 cells")?;
        // The lock is for strangers.
        let was_locked = std::mem::replace(&mut self.roster.is_locked, false);
        let mut names = (1..=u32::MAX).map(|count| {
            strength.bot_name() + &if count > 1 { format!(" {count}") } else { String::new() }
        });
        let is_free = |name: &String| self.roster.seats.iter().all(|seat| seat.name != *name);
        let name = names.find(is_free).unwrap_or_default();
        let admitted = self.admit(Guest::house_bot(name, strength), usize::MAX, now);
        self.roster.is_locked = was_locked;
        admitted.map(|pass| self.wake_bot(pass.player))
    }

    /// Sets a seat going, if it is a house bot's.
    pub(crate) fn wake_bot(&mut self, player: PlayerId) {
        if let Some(Agent::HouseBot(strength)) = self.roster.get(player).map(|seat| seat.agent) {
            self.bots.push(HouseBot {
                player,
                strength,
                near: Pos::new(1, 1),
                doing: Doing::Nothing,
            });
        }
    }

    /// Bots play only while a person is there to see it.
    pub(crate) fn schedule_bots(&mut self, now: Duration) {
        if self.bots.is_empty() {
            return;
        }
        let mut bots = std::mem::take(&mut self.bots);
        bots.retain(|bot| self.roster.get(bot.player).is_some());
        let is_watched =
            self.roster.seats.iter().any(|seat| !seat.is_house_bot() && seat.away_since.is_none());
        for bot in &mut bots {
            let can_move = is_watched
                && self.area() <= contest::LARGEST_BOARD
                && self.table_of(bot.player).status() == Status::Playing
                && self.check_entrant(bot.player, Move::Reveal).is_ok();
            bot.doing = match bot.doing {
                Doing::Thinking(_) => bot.doing,
                _ if !can_move => Doing::Nothing,
                Doing::StuckAt(seq) if seq == self.seq_of(bot.player) => bot.doing,
                Doing::WaitingUntil(_) => bot.doing,
                _ => Doing::WaitingUntil(now + bot_pause(bot.strength, self.table.mode)),
            };
        }
        self.bots = bots;
    }

    /// Asks for the moves of the bots that are due.
    pub(crate) fn start_bot_turns(&mut self, now: Duration) {
        for index in 0..self.bots.len() {
            let HouseBot { player, strength, near, .. } = self.bots[index];
            if self.bots[index].deadline().is_some_and(|deadline| deadline <= now) {
                self.bots[index].doing = Doing::Thinking(self.seq_of(player));
                let is_alone =
                    self.roster.seats.iter().all(|seat| seat.watch || seat.is_house_bot());
                let game = self.table_of(player).snapshot(now);
                let turn = BotTurn { game, mode: self.table.mode, strength, near, is_alone };
                self.output
                    .jobs
                    .push(BackgroundJob { bot: player, work: Work::ChooseMove(turn.into()) });
            }
        }
    }

    /// Carries out the command that a background job has arrived at.
    pub fn finish_job(
        &mut self,
        result: JobResult,
        now: Duration,
        rng: &mut impl CryptoRng,
    ) -> Effects {
        let JobResult { bot: player, command, solved } = result;
        let played = command.as_ref().and_then(Command::as_move).map(|it| it.0);
        if let Some(request) = command.map(|command| Request { command, id: None })
            && let Reply::NeedsSolver(job) = self.handle(player, &request, solved, now, rng)
        {
            self.output
                .jobs
                .push(BackgroundJob { bot: player, work: Work::Prepare(request.command, job) });
        } else if let Some(bot) = self.bots.iter_mut().find(|bot| bot.player == player) {
            bot.doing = match (played, bot.doing) {
                (None, Doing::Thinking(seq)) => Doing::StuckAt(seq),
                _ => Doing::Nothing,
            };
            bot.near = played.unwrap_or(bot.near);
        }
        self.schedule_bots(now);
        self.effects(now)
    }
}
