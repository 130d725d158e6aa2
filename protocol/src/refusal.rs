//! Why a request was turned down.

use cosweep_engine::{BoardError, MoveError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The stable part of a refusal, for programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// Not a request that the server understands.
    BadRequest,
    /// The board or the lives can't be played.
    BadBoard,
    /// The cell is off the board.
    OutOfBounds,
    /// No room has that code.
    NoSuchRoom,
    /// No recording has that uuid.
    NoSuchGame,
    /// No seat in the room has that token.
    BadToken,
    /// The connection must create, join or resume first.
    NotInRoom,
    /// This member may not do that, or not now.
    NotAllowed,
    /// The room has moved on to another game.
    StaleGame,
    /// The game is won or lost.
    GameOver,
    /// The room has no seat left.
    RoomFull,
    /// The server can't take this on now.
    Overloaded,
    /// The server's stored copy of the room or the game is damaged. Asking again won't help.
    Damaged,
    /// A code from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// A request that changed nothing, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{}", crate::text::printable(.message))]
pub struct Refusal {
    /// For programs.
    pub code: ErrorCode,
    /// For people. Its wording may change.
    pub message: String,
    /// For an operator: the name of the server's limit that the request ran into, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<String>,
}

impl Refusal {
    /// A refusal with `code` and `message`.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), limit: None }
    }

    /// Whether it is about the request itself, and not about how the server is doing just now.
    pub fn is_final(&self) -> bool {
        self.code != ErrorCode::Overloaded
    }
}

impl From<BoardError> for Refusal {
    fn from(error: BoardError) -> Self {
        Self::new(ErrorCode::BadBoard, error.to_string())
    }
}

impl From<MoveError> for Refusal {
    fn from(error: MoveError) -> Self {
        let code = match error {
            MoveError::OutOfBounds(_) => ErrorCode::OutOfBounds,
            MoveError::GameOver => ErrorCode::GameOver,
            MoveError::NoLayout => ErrorCode::Overloaded,
        };
        Self::new(code, error.to_string())
    }
}
