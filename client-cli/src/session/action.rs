//! From what a player does to a cell, to the request that it stands for.

use cosweep_protocol::{Cell, Command, Mark, Mode, Move, Pos};

use super::Shown;

/// What a player does to a cell. Pass it to [`Session::play`](super::Session::play).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Opens a closed cell.
    Reveal,
    /// Opens the neighbours of a number.
    Chord,
    /// Gives a closed cell the next mark in the cycle.
    Mark(MarkCycle),
}

/// The marks that a player steps through, as they prefer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MarkCycle {
    /// A flag, a question mark, and then nothing.
    #[default]
    WithQuestionMarks,
    /// A flag, and then nothing.
    FlagsOnly,
}

impl MarkCycle {
    fn after(self, mark: Mark) -> Mark {
        match (mark, self) {
            (Mark::None, _) => Mark::Flag,
            (Mark::Flag, Self::WithQuestionMarks) => Mark::Question,
            (Mark::Flag, Self::FlagsOnly) | (Mark::Question, _) => Mark::None,
        }
    }
}

/// Why an [`Action`] sent no request. It displays as a lower-case clause, like a server's refusal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum NotSent {
    #[error("that cell is off the board")]
    OffTheBoard,
    #[error("that cell is open already")]
    AlreadyOpen,
    #[error("that cell has a flag; take the flag off first")]
    Flagged,
    #[error("that cell is being opened already")]
    AlreadyPressed,
    #[error("only a number can be chorded")]
    NotANumber,
    #[error("it is not your turn")]
    NotYourTurn,
    #[error("your last move is still on its way")]
    MoveOnItsWay,
}

impl NotSent {
    /// Whether the player may wonder why nothing happened. The board itself shows the other reasons.
    pub fn needs_explaining(self) -> bool {
        matches!(self, Self::NotYourTurn | Self::MoveOnItsWay)
    }
}

/// The request for `action` at `pos`, judged by what the player sees.
pub(super) fn command_for(shown: &Shown<'_>, pos: Pos, action: Action) -> Result<Command, NotSent> {
    let cell = shown.game.board.cell(pos).ok_or(NotSent::OffTheBoard)?;
    if shown.room.mode == Mode::Duel {
        check_turn(shown)?;
    }
    let played = match (action, cell) {
        (Action::Reveal, Cell::FLAG) => return Err(NotSent::Flagged),
        (Action::Reveal, Cell::Closed(_)) if shown.revealing.contains(&pos) => {
            return Err(NotSent::AlreadyPressed);
        }
        (Action::Reveal, Cell::Closed(_)) => Move::Reveal,
        (Action::Mark(cycle), Cell::Closed(mark)) => Move::Mark(cycle.after(mark)),
        (Action::Reveal | Action::Mark(_), _) => return Err(NotSent::AlreadyOpen),
        (Action::Chord, Cell::Open(_)) => Move::Chord,
        (Action::Chord, _) => return Err(NotSent::NotANumber),
    };
    Ok(Command::for_move(pos, played, Some(shown.game.number)))
}

/// A move that is sent ahead in a duel could arrive in a turn that the player hasn't seen yet.
fn check_turn(shown: &Shown<'_>) -> Result<(), NotSent> {
    if !shown.room.is_your_move() {
        Err(NotSent::NotYourTurn)
    } else if !shown.revealing.is_empty() {
        Err(NotSent::MoveOnItsWay)
    } else {
        Ok(())
    }
}
