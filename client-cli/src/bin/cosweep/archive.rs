//! Where finished games are looked up: on a server, or in the record on this machine.

use std::fmt;
use std::sync::Arc;

use cosweep::{Connection, download_recording};
use cosweep_protocol::daily::{AskDailyTop, DailyTop};
use cosweep_protocol::records::{AskMatch, MatchGames, Recording};
use cosweep_protocol::statistics::{AskOwn, AskPlacing, Placing, Statistics};
use cosweep_protocol::tournament::{AskTable, Table};
use cosweep_protocol::{Command, Event, Preset, ServerUrl};
use uuid::Uuid;

use crate::built_in::BuiltIn;
use crate::failure::Failure;
use crate::identity;
use crate::link::{ArchiveLink, Kind};
use crate::record::Record;
use crate::saved_game::SavedGame;

/// It displays as the server's address, or as "this computer".
#[derive(Clone)]
pub enum Archive {
    Server(ServerUrl),
    /// The record, and the built-in server that answers for it.
    Local(Arc<BuiltIn>),
}

impl Archive {
    /// The archive of `server`, or else the record on this machine.
    pub fn open(server: Option<ServerUrl>) -> Result<Self, Failure> {
        if let Some(server) = server {
            return Ok(Self::Server(server));
        }
        SavedGame::record_all_results();
        let built_in = Record::open().and_then(BuiltIn::for_queries).map_err(|error| {
            Failure::Input(format!("can't open the record of games on this computer: {error}"))
        })?;
        Ok(Self::Local(built_in.into()))
    }

    /// The separate server that has the archive, if one does.
    pub fn server(&self) -> Option<ServerUrl> {
        match self {
            Self::Server(server) => Some(server.clone()),
            Self::Local(_) => None,
        }
    }

    fn url(&self) -> &ServerUrl {
        match self {
            Self::Server(server) => server,
            Self::Local(built_in) => &built_in.url,
        }
    }

    /// The secret that this user's games here belong to.
    pub fn identity(&self) -> Result<Uuid, Failure> {
        let identity = match self {
            Self::Server(server) => identity::for_server(server),
            Self::Local(built_in) => built_in.identity,
        };
        identity.ok_or_else(|| Failure::Input("your identity can't be read or saved".into()))
    }

    /// How to find something here again. The record has no lasting address, so it gets a command.
    pub fn reference(&self, kind: Kind, id: Uuid) -> String {
        match self.server() {
            Some(server) => ArchiveLink { server, kind, id }.to_string(),
            None => format!("{} {id}", kind.command()),
        }
    }

    pub async fn ask(&self, query: Command) -> Result<Event, Failure> {
        Ok(Connection::ask(self.url(), query).await?)
    }

    pub async fn recording(&self, game: Uuid) -> Result<Box<Recording>, Failure> {
        Ok(download_recording(self.url(), game).await?)
    }

    pub async fn race(&self, race: Uuid) -> Result<Box<MatchGames>, Failure> {
        match self.ask(Command::Match(AskMatch { race })).await? {
            Event::Match(games) => Ok(games),
            _ => Err(Failure::unexpected_answer()),
        }
    }

    pub async fn table(&self, tournament: Uuid) -> Result<Box<Table>, Failure> {
        match self.ask(Command::Table(AskTable { tournament })).await? {
            Event::Table(table) => Ok(table),
            _ => Err(Failure::unexpected_answer()),
        }
    }

    pub async fn statistics(&self) -> Result<Box<Statistics>, Failure> {
        match self.ask(Command::Stats(AskOwn { identity: self.identity()? })).await? {
            Event::Stats(statistics) => Ok(statistics),
            _ => Err(Failure::unexpected_answer()),
        }
    }

    pub async fn placing(&self, game: Uuid) -> Result<Placing, Failure> {
        match self.ask(Command::Placing(AskPlacing { game, identity: self.identity()? })).await? {
            Event::Placing(placing) => Ok(placing),
            _ => Err(Failure::unexpected_answer()),
        }
    }

    /// The daily leaderboard of `day`, or else of today.
    pub async fn daily(
        &self,
        preset: Preset,
        day: Option<String>,
        page: Option<u32>,
    ) -> Result<Box<DailyTop>, Failure> {
        let ask = AskDailyTop { preset, day, identity: self.identity().ok(), page };
        match self.ask(Command::DailyTop(ask)).await? {
            Event::DailyTop(top) => Ok(top),
            _ => Err(Failure::unexpected_answer()),
        }
    }
}

impl fmt::Display for Archive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Server(server) => server.fmt(f),
            Self::Local(_) => f.write_str("this computer"),
        }
    }
}
