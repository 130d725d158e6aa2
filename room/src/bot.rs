//! Bots that play at a person's pace. They are given a player's view of the game, and no more.

use std::time::Duration;

use cosweep_engine::{Cell, Mark, Move, Pos, Status};
use cosweep_protocol::game::Snapshot;
use cosweep_protocol::{Command, GameView, Mode, PlayerId, Refusal, Request, Strength};
use cosweep_solver::{Player, Position};
use rand::seq::IndexedRandom;
use rand::{CryptoRng, Rng, RngExt};

use crate::requests::allow;
use crate::roster::{Agent, Guest};
use crate::{Reply, Room, SolverJob, SolverResult, contest};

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
    Thinking,
    /// It found no move after this many changes, and waits for another.
    StuckAt(u64),
}

impl HouseBot {
    pub fn deadline(&self) -> Option<Duration> {
        if let Doing::WaitingUntil(time) = self.doing { Some(time) } else { None }
    }
}

/// A bot's view of its game, to think about away from the room.
pub struct BotTurn {
    player: PlayerId,
    seq: u64,
    game: Snapshot,
    mode: Mode,
    strength: Strength,
    near: Pos,
    is_alone: bool,
}

/// What a bot has decided.
pub struct BotMove {
    player: PlayerId,
    command: Option<Command>,
    stuck_at: Option<u64>,
}

impl BotTurn {
    /// Does the work, on the calling thread.
    pub fn think(self, rng: &mut impl Rng) -> BotMove {
        let Self { player, seq, game, mode, strength, near, is_alone } = self;
        let view = GameView::new(&game).ok();
        let command = view.and_then(|game| bot_move(&game, mode, strength, near, is_alone, rng));
        BotMove { player, stuck_at: command.is_none().then_some(seq), command }
    }

    /// No move for now.
    pub fn pass(&self) -> BotMove {
        BotMove { player: self.player, command: None, stuck_at: None }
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
                Doing::Thinking => Doing::Thinking,
                _ if !can_move => Doing::Nothing,
                Doing::StuckAt(seq) if seq == self.seq_of(bot.player) => bot.doing,
                Doing::WaitingUntil(_) => bot.doing,
                _ => Doing::WaitingUntil(now + bot_pause(bot.strength, self.table.mode)),
            };
        }
        self.bots = bots;
    }

    /// The bots whose moves are due. Each waits until its move is [played](Room::play_bot).
    pub fn take_bot_turns(&mut self, now: Duration) -> Vec<BotTurn> {
        let mut turns = Vec::new();
        for index in 0..self.bots.len() {
            let bot = &mut self.bots[index];
            if bot.deadline().is_some_and(|deadline| deadline <= now) {
                bot.doing = Doing::Thinking;
                let HouseBot { player, strength, near, .. } = *bot;
                let is_alone =
                    self.roster.seats.iter().all(|seat| seat.watch || seat.is_house_bot());
                let (seq, game) = (self.seq_of(player), self.table_of(player).snapshot(now));
                turns.push(BotTurn {
                    player,
                    seq,
                    game,
                    mode: self.table.mode,
                    strength,
                    near,
                    is_alone,
                });
            }
        }
        turns
    }

    /// Carries out a bot's move like any member's. If that takes a solver job, hand it in again.
    pub fn play_bot(
        &mut self,
        decided: &BotMove,
        found: Option<SolverResult>,
        now: Duration,
        rng: &mut impl CryptoRng,
    ) -> Option<Box<SolverJob>> {
        let request = decided.command.clone().map(|command| Request { command, id: None });
        let reply = request.map(|request| self.handle(decided.player, &request, found, now, rng));
        if let Some(Reply::NeedsSolver(job)) = reply {
            return Some(job);
        }
        let bot = self.bots.iter_mut().find(|bot| bot.player == decided.player)?;
        bot.doing = decided.stuck_at.map_or(Doing::Nothing, Doing::StuckAt);
        bot.near = decided.command.as_ref().and_then(Command::as_move).map_or(bot.near, |it| it.0);
        self.schedule_bots(now);
        None
    }
}
