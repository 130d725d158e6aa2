//! What can come between a client and its room.

use cosweep_protocol::text::printable;
use cosweep_protocol::{Refusal, ServerUrl, Undecodable, ViewError};

/// Each displays as one line that is safe to print.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// No connection could be made, or a download broke off.
    #[error("can't reach a server at {server}: {}", printable(.cause))]
    Unreachable {
        /// Where it was sought.
        server: ServerUrl,
        /// What went wrong.
        cause: String,
    },
    /// The connection ended. A resume may succeed.
    #[error("lost the server: {}", printable(.0))]
    Lost(String),
    /// The seat is gone for good.
    #[error("out of the room: {}", printable(.0))]
    Unseated(String),
    /// The server turned a request down.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The server broke the protocol.
    #[error("the server makes no sense: {0}")]
    Protocol(String),
}

impl From<Undecodable> for Error {
    fn from(error: Undecodable) -> Self {
        Self::Protocol(error.to_string())
    }
}

impl From<ViewError> for Error {
    fn from(error: ViewError) -> Self {
        Self::Protocol(error.to_string())
    }
}
