//! How a command goes wrong, and the exit status for each way.

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use cosweep_protocol::text::printable;
use cosweep_protocol::{ErrorCode, Refusal, ViewError};

use crate::link::LinkError;
use crate::saved_game::NothingToContinue;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The verdict has been printed.
    #[error("wrong answer")]
    WrongAnswer,
    /// Bad usage or input.
    #[error("{}", printable(.0))]
    Input(String),
    /// Bad input that has been reported as it came.
    #[error("bad input")]
    Reported,
    #[error(transparent)]
    Server(#[from] cosweep::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Failure {
    pub fn unexpected_answer() -> Self {
        cosweep::Error::Protocol("it answered with something else".to_owned()).into()
    }

    /// Says what went wrong, in one line.
    pub fn report(self) -> ExitCode {
        let status = match &self {
            Self::WrongAnswer => return ExitCode::from(1),
            Self::Reported => return ExitCode::from(2),
            // The reader, `head` say, has all that it wants.
            Self::Io(error) if error.kind() == ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
            Self::Server(cosweep::Error::Refused(refusal))
                if refusal.is_final() && refusal.code != ErrorCode::Damaged =>
            {
                2
            }
            Self::Server(_) => 3,
            Self::Input(_) | Self::Io(_) => 2,
        };
        say(format_args!("cosweep: {self}"));
        ExitCode::from(status)
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Server(refusal.into())
    }
}

impl From<LinkError> for Failure {
    fn from(error: LinkError) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<NothingToContinue> for Failure {
    fn from(reason: NothingToContinue) -> Self {
        Self::Input(reason.to_string())
    }
}

impl From<ViewError> for Failure {
    fn from(error: ViewError) -> Self {
        Self::Server(error.into())
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it survives nobody reading.
pub fn say(line: impl std::fmt::Display) {
    _ = io::Write::write_all(&mut io::stderr(), format!("{line}\n").as_bytes());
}
