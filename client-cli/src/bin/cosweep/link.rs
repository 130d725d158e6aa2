//! A server's links, read as people pass them on.

use std::fmt;
use std::str::FromStr;

use cosweep_protocol::{Invitation, RoomCode, ServerUrl, UrlError};
use uuid::Uuid;

use crate::config::Config;

#[derive(Debug, thiserror::Error)]
pub enum LinkError {
    #[error("that link leads to {}. To open it: {}", .0.subject(), .0.command())]
    Elsewhere(Box<Link>),
    #[error("{}'s link ends in {} and a uuid", .0.subject(), .0.path())]
    Expected(Kind),
    #[error(transparent)]
    Url(#[from] UrlError),
}

/// Any link that a server has.
#[derive(Clone, Debug)]
pub enum Link {
    Room(RoomLink),
    Archive(ArchiveLink),
    Daily(ServerUrl),
    Statistics(ServerUrl),
}

impl Link {
    fn subject(&self) -> &'static str {
        match self {
            Self::Room(_) => "a room",
            Self::Archive(link) => link.kind.subject(),
            Self::Daily(_) => "the daily board",
            Self::Statistics(_) => "your statistics",
        }
    }

    fn command(&self) -> String {
        match self {
            Self::Room(room) => format!("cosweep join {}", room.code),
            Self::Archive(link) => format!("{} {link}", link.kind.command()),
            Self::Daily(server) => format!("cosweep daily --server {server}"),
            Self::Statistics(server) => format!("cosweep stats --server {server}"),
        }
    }
}

impl FromStr for Link {
    type Err = LinkError;

    fn from_str(text: &str) -> Result<Self, LinkError> {
        let link = link_in(text);
        if !link.contains(['/', ':']) {
            let code = link.parse().map_err(UrlError::from)?;
            return Ok(Self::Room(RoomLink { code, server: None }));
        }
        let path = link.split(['?', '#']).next().unwrap_or(link).trim_end_matches('/');
        for kind in Kind::ALL {
            // A server's own path may contain the same letters, so only the end of the link counts.
            if let Some((server, id)) = path.rsplit_once(kind.path())
                && !id.contains('/')
            {
                let id = id.parse().map_err(|_| LinkError::Expected(kind))?;
                return Ok(Self::Archive(ArchiveLink { server: server.parse()?, kind, id }));
            }
        }
        if let Some(server) = path.strip_suffix("/daily") {
            return Ok(Self::Daily(server.parse()?));
        }
        if let Some(server) = path.strip_suffix("/stats") {
            return Ok(Self::Statistics(server.parse()?));
        }
        let Invitation { server, room } = link.parse()?;
        Ok(Self::Room(RoomLink { code: room, server: Some(server) }))
    }
}

/// A room's code, with its server if the user gave a whole link.
#[derive(Clone, Debug)]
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
        match text.parse()? {
            Link::Room(room) => Ok(room),
            other => Err(LinkError::Elsewhere(other.into())),
        }
    }
}

/// What a link into a server's archive leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Recording,
    /// A recording's board, to be played again.
    Challenge,
    /// All the recordings of a race.
    Race,
    Table,
}

impl Kind {
    const ALL: [Self; 4] = [Self::Recording, Self::Challenge, Self::Race, Self::Table];

    fn path(self) -> &'static str {
        match self {
            Self::Recording => "/g/",
            Self::Challenge => "/c/",
            Self::Race => "/m/",
            Self::Table => "/t/",
        }
    }

    fn subject(self) -> &'static str {
        match self {
            Self::Recording => "a recording",
            Self::Challenge => "a challenge",
            Self::Race => "a finished race",
            Self::Table => "a table",
        }
    }

    /// The command that takes such a link, or its uuid.
    pub fn command(self) -> &'static str {
        match self {
            Self::Recording | Self::Race => "cosweep playback",
            Self::Challenge => "cosweep play --challenge",
            Self::Table => "cosweep table",
        }
    }
}

/// A link such as `SERVER/g/UUID`.
#[derive(Clone, Debug)]
pub struct ArchiveLink {
    pub server: ServerUrl,
    pub kind: Kind,
    pub id: Uuid,
}

impl fmt::Display for ArchiveLink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.server, self.kind.path(), self.id)
    }
}

/// Something in an archive that a command was given, as a link or as a bare uuid.
pub struct Reference {
    /// `None` is the record on this machine.
    pub server: Option<ServerUrl>,
    /// A bare uuid doesn't say what it names.
    pub kind: Option<Kind>,
    pub id: Uuid,
}

impl Reference {
    /// Whether `text` is meant as a reference, rather than as a file's name.
    pub fn is_meant_by(text: &str) -> bool {
        text.contains("://")
            || Uuid::try_parse(text).is_ok() && !std::fs::exists(text).unwrap_or(false)
    }

    /// Reads a link to one of `kinds`, or a uuid. A `server` that the user names outranks the link's.
    pub fn parse(text: &str, kinds: &[Kind], server: Option<ServerUrl>) -> Result<Self, LinkError> {
        if let Ok(id) = text.trim().parse() {
            return Ok(Self { server, kind: None, id });
        }
        match text.parse() {
            Ok(Link::Archive(link)) if kinds.contains(&link.kind) => Ok(Self {
                server: server.or(Some(link.server)),
                kind: Some(link.kind),
                id: link.id,
            }),
            Ok(Link::Room(_)) | Err(_) => Err(LinkError::Expected(kinds[0])),
            Ok(other) => Err(LinkError::Elsewhere(other.into())),
        }
    }
}

/// The link or code in `text`, without the sentence, command or punctuation around it.
fn link_in(text: &str) -> &str {
    let paths = Kind::ALL.map(Kind::path).into_iter().chain(["/r/", "/daily", "/stats"]);
    let link = text.split_whitespace().find(|word| paths.clone().any(|path| word.contains(path)));
    let link = link.unwrap_or_else(|| text.trim().trim_start_matches("cosweep join "));
    // An IPv6 address starts with a bracket.
    link.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '[')
        .trim_end_matches(|c: char| !c.is_alphanumeric())
}
