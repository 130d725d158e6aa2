//! What can be known about a Minesweeper position. It sees only what a player sees, except when it
//! lays a board, and all its work is bounded.
//!
//! ```
//! use cosweep_engine::{Cell, Pos, Size};
//! use cosweep_solver::Position;
//!
//! // #1##, with one mine.
//! let mut position = Position::new(Size::new(1, 4), 1);
//! position.see(Pos::new(1, 2), Cell::Open(1));
//! assert_eq!(position.probabilities()?, [Some(0.5), None, Some(0.5), Some(0.0)]);
//! # Ok::<(), cosweep_solver::Unsolved>(())
//! ```
//!
//! [`Position`] holds the one deduction core. Counting takes up where that stops, and hints, the
//! [`Player`] and [no-guess boards](lay) are built on the two.

mod count;
mod deduce;
mod hint;
mod lattice;
mod no_guess;
mod play;
mod position;

use cosweep_engine::Pos;

pub use hint::{Advice, Proof, Risk};
pub use no_guess::{NotFound, lay};
pub use play::Player;
pub use position::Position;

/// Why a position has no probabilities.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Unsolved {
    #[error(
        "the position is impossible: no layout agrees with the number at {0} and those around it"
    )]
    Contradiction(Pos),
    #[error("the position is impossible: no layout that agrees with its numbers has {0} mines")]
    MineCount(u32),
    #[error("the position is too hard to count exactly")]
    TooHard,
}
