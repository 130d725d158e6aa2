//! Links to rooms and recordings, read as people pass them on.

use std::fmt;
use std::str::FromStr;

use cosweep_protocol::{Invitation, RoomCode, ServerUrl, UrlError};
use uuid::Uuid;

use crate::config::Config;

#[derive(Debug, thiserror::Error)]
pub enum LinkError {
    #[error("that link leads to a recording, not a room. To watch it: cosweep playback {0}")]
    Recording(Box<RecordingLink>),
    #[error("a recording's link ends in /g/ and a uuid; `cosweep history` lists yours")]
    NoRecording,
    #[error(transparent)]
    Url(#[from] UrlError),
}

/// A room's code, with its server if the user gave a whole link.
#[derive(Clone)]
pub struct RoomLink {
    code: RoomCode,
    pub server: Option<ServerUrl>,
}

impl RoomLink {
    /// A `server` that the user names outranks the link's, which outranks the default server.
    pub fn on(&self, server: Option<&ServerUrl>, config: &Config) -> Invitation {
        let server = server.or(self.server.as_ref()).cloned();
        Invitation { server: server.unwrap_or_else(|| config.default_server()), room: self.code }
    }
}

impl FromStr for RoomLink {
    type Err = LinkError;

    fn from_str(text: &str) -> Result<Self, LinkError> {
        if let Ok(recording) = text.parse() {
            return Err(LinkError::Recording(Box::new(recording)));
        }
        let link = link_in(text);
        if !link.contains(['/', ':']) {
            return Ok(Self { code: link.parse().map_err(UrlError::from)?, server: None });
        }
        let Invitation { server, room } = link.parse()?;
        Ok(Self { code: room, server: Some(server) })
    }
}

/// `SERVER/g/UUID`.
#[derive(Debug)]
pub struct RecordingLink {
    pub server: ServerUrl,
    pub game: Uuid,
}

impl FromStr for RecordingLink {
    type Err = LinkError;

    fn from_str(text: &str) -> Result<Self, LinkError> {
        let (server, rest) = link_in(text).rsplit_once("/g/").ok_or(LinkError::NoRecording)?;
        let game = rest.split(['/', '?', '#']).next().and_then(|game| game.parse().ok());
        Ok(Self { server: server.parse()?, game: game.ok_or(LinkError::NoRecording)? })
    }
}

impl fmt::Display for RecordingLink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/g/{}", self.server, self.game)
    }
}

/// The link or code in `text`, without the sentence, command or punctuation around it.
fn link_in(text: &str) -> &str {
    let link = text.split_whitespace().find(|word| word.contains("/r/") || word.contains("/g/"));
    let link = link.unwrap_or_else(|| text.trim().trim_start_matches("cosweep join "));
    // An IPv6 address starts with a bracket.
    link.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '[')
        .trim_end_matches(|c: char| !c.is_alphanumeric())
}
