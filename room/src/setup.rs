//! The settings of one match, which stay the same from its start to its end.

use std::ops::RangeInclusive;

use cosweep_engine::{Board, Lives, Mine, Start};
use cosweep_protocol::event::MatchRules;
use cosweep_protocol::game::Repeat;
use cosweep_protocol::request::Create;
use cosweep_protocol::tournament::MOST_ROUNDS;
use cosweep_protocol::{ErrorCode, MOST_TEAMS, Mode, Refusal, Whole};
use rand::{CryptoRng, RngExt};
use uuid::Uuid;

use crate::deal::Origin;
use crate::{DailySetup, Deal, SolverResult, modes};

/// With the limit on players, these keep all the boards of a round within one message. Each row is
/// a run of its own.
const LARGEST_TOURNAMENT_BOARD: usize = 2500;
const MOST_TOURNAMENT_ROWS: u32 = 50;

/// Whether a room outlives its server process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// The room has a log, and its games are recorded.
    Stored,
    /// Nothing is stored, recorded or ranked.
    InMemory,
}

pub(crate) struct Setup {
    /// Identifies the match in its result.
    pub id: Uuid,
    /// Counts the room's matches from 1.
    pub number: u32,
    pub mode: Mode,
    pub board: Board,
    pub origin: Origin,
    pub lives: Lives,
    /// How many teams a race has, if it has any.
    pub teams: Option<u8>,
    /// Present if the match is a round of a tournament: how many rounds that has.
    pub rounds: Option<u32>,
    pub storage: Storage,
}

impl Setup {
    /// The setup of a room's first match.
    pub fn first(
        create: &Create,
        Deal { board, origin }: Deal,
        storage: Storage,
        rng: &mut dyn CryptoRng,
    ) -> Result<Self, Refusal> {
        let setup = Self {
            id: random_uuid(rng),
            number: 1,
            mode: create.mode.unwrap_or_default(),
            board,
            origin,
            lives: create.lives.map_or(Ok(Lives::ONE), lives)?,
            teams: create.teams.map_or(Ok(None), teams)?,
            rounds: create.rounds.map_or(Ok(None), rounds)?,
            storage,
        };
        setup.checked()
    }

    /// Refuses a setup whose parts don't suit its mode.
    pub fn checked(self) -> Result<Self, Refusal> {
        let profile = modes::profile(self.mode);
        (profile.check_board)(&self.board)?;
        let size = self.board.size();
        let broken_rule = if self.teams.is_some() && self.mode != Mode::Race {
            "only a race can have teams".to_owned()
        } else if self.rounds.is_some() && !profile.is_competitive {
            "only races and duels can be played as a tournament".to_owned()
        } else if self.rounds.is_some()
            && (size.area() > LARGEST_TOURNAMENT_BOARD || size.rows > MOST_TOURNAMENT_ROWS)
        {
            format!(
                "the board of a tournament can have at most {LARGEST_TOURNAMENT_BOARD} cells and {MOST_TOURNAMENT_ROWS} rows"
            )
        } else {
            return Ok(self);
        };
        Err(Refusal::new(ErrorCode::BadBoard, broken_rule))
    }

    /// The parts that clients are told of when they change.
    pub fn rules(&self) -> MatchRules {
        let Self { mode, lives, teams, rounds, .. } = *self;
        MatchRules { mode, lives: lives.get(), teams, rounds }
    }

    /// The board that a plain `restart` plays next.
    pub fn usual_board(&self) -> &Board {
        if let Origin::Repeat { usual, .. } = &self.origin { usual } else { &self.board }
    }

    pub fn repeat(&self) -> Option<&Repeat> {
        if let Origin::Repeat { earlier, .. } = &self.origin { Some(earlier) } else { None }
    }

    pub fn daily(&self) -> Option<&DailySetup> {
        if let Origin::Daily(attempt) = &self.origin { Some(attempt) } else { None }
    }

    /// What revealing a mine means. Even a loss doesn't show the mines of a daily board.
    pub fn mine(&self) -> Mine {
        self.daily().map_or(modes::profile(self.mode).mine, |_| Mine::Secret)
    }

    /// The rule that the mines were laid by, unless players may have known them.
    pub fn start(&self) -> Option<Start> {
        self.daily().map_or(self.board.start(), |_| Some(Start::NoGuess))
    }

    /// Drops a result for an earlier match. The room may have moved on while the solver worked.
    pub fn if_current(&self, solved: Option<SolverResult>) -> Option<SolverResult> {
        solved.filter(|solved| solved.match_number == self.number)
    }

    /// Refuses a request that was meant for another match.
    pub fn check_number(&self, number: Option<Whole>) -> Result<(), Refusal> {
        if number.is_some_and(|number| number.0 != self.number) {
            let message =
                format!("that was meant for another game; the room is on game {} now", self.number);
            return Err(Refusal::new(ErrorCode::StaleGame, message));
        }
        Ok(())
    }
}

pub(crate) fn lives(count: Whole) -> Result<Lives, Refusal> {
    Ok(Lives::new(count.0)?)
}

pub(crate) fn teams(count: Whole) -> Result<Option<u8>, Refusal> {
    let teams = none_or_within(count, 2..=MOST_TEAMS.into(), "a race", "teams")?;
    Ok(teams.map(|teams| teams as u8))
}

pub(crate) fn rounds(count: Whole) -> Result<Option<u32>, Refusal> {
    none_or_within(count, 1..=MOST_ROUNDS, "a tournament", "rounds")
}

/// A count of 0 means none.
fn none_or_within(
    Whole(count): Whole,
    range: RangeInclusive<u32>,
    subject: &str,
    things: &str,
) -> Result<Option<u32>, Refusal> {
    if count != 0 && !range.contains(&count) {
        let rule = format!("{subject} can have {} to {} {things}", range.start(), range.end());
        return Err(Refusal::new(ErrorCode::BadBoard, rule));
    }
    Ok((count != 0).then_some(count))
}

pub(crate) fn random_uuid(rng: &mut (impl CryptoRng + ?Sized)) -> Uuid {
    uuid::Builder::from_random_bytes(rng.random()).into_uuid()
}
