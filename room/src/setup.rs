//! The settings of one match, which stay the same from its start to its end.

use cosweep_engine::{Board, Lives, Mine, Start};
use cosweep_protocol::{BoardSpec, ErrorCode, Mode, Refusal, Whole};
use rand::{CryptoRng, RngExt};
use uuid::Uuid;

use crate::deal::Origin;
use crate::{DailyAttempt, SolverResult, modes};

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
    pub storage: Storage,
}

impl Setup {
    pub fn daily(&self) -> Option<&DailyAttempt> {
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

/// The board that `spec` describes, if `mode` can be played on it.
pub(crate) fn checked_board(spec: &BoardSpec, mode: Mode) -> Result<Board, Refusal> {
    let board = spec.to_board(mode)?;
    (modes::profile(mode).check_board)(&board)?;
    Ok(board)
}

pub(crate) fn random_uuid(rng: &mut (impl CryptoRng + ?Sized)) -> Uuid {
    uuid::Builder::from_random_bytes(rng.random()).into_uuid()
}
