//! Everything that one call to a room asks its caller to do.

use std::time::Duration;

use cosweep_protocol::records::PublicRoom;
use cosweep_protocol::tournament::Table;
use cosweep_protocol::{Event, PlayerId};
use uuid::Uuid;

use crate::{BackgroundJob, DailySetup, FinishedMatch, SolverJob};

/// The effects of one call to a [`Room`](crate::Room).
///
/// Store `records` and `archive` in one transaction before sending `messages`, so that nobody
/// hears of a change that a crash could undo.
#[derive(Default)]
#[must_use]
pub struct Effects {
    /// What to send, in order.
    pub messages: Vec<Message>,
    /// What to write to the room's log. A room that isn't stored has none.
    pub records: Option<Records>,
    /// What to write to the archive of games.
    pub archive: Vec<ArchiveWrite>,
    /// Present if the room's entry in the lobby may have changed.
    pub lobby: Option<LobbyUpdate>,
    /// Present if the request needs the solver first. Nothing has happened yet: run this job, and
    /// make the same request again with its result.
    pub prerequisite: Option<Box<SolverJob>>,
    /// Work that no connection waits for. Pass each result to
    /// [`Room::finish_job`](crate::Room::finish_job).
    pub jobs: Vec<BackgroundJob>,
    /// When the room next needs [`Room::tick`](crate::Room::tick).
    pub deadline: Option<Duration>,
}

/// An event, and who gets it.
pub struct Message {
    /// What is sent.
    pub event: Event,
    /// Who gets it.
    pub audience: Audience,
    /// Whether it answers the request that was just made. Its audience then includes the sender.
    pub is_answer: bool,
}

/// The members who get a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Every member of the room.
    Everyone,
    /// Members who see the same board, in ascending order.
    Viewers(Vec<PlayerId>),
    /// One member.
    Member(PlayerId),
}

impl Audience {
    /// Whether `player` gets the message.
    pub fn includes(&self, player: PlayerId) -> bool {
        match self {
            Self::Everyone => true,
            Self::Viewers(viewers) => viewers.binary_search(&player).is_ok(),
            Self::Member(member) => *member == player,
        }
    }
}

/// A write to a room's log.
pub enum Records {
    /// Bytes for the end of the log.
    Append(Vec<u8>, Durability),
    /// The whole room, which replaces the log. It must be stored.
    Snapshot(Vec<u8>),
}

/// What happens when some records can't be stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Durability {
    /// The room goes on without them. This lets members resume and look around while the disk is full.
    BestEffort,
    /// The change must be refused, and the room loaded again from its log.
    Required,
}

/// A write to the archive of games.
pub enum ArchiveWrite {
    /// A match that is over.
    Match(FinishedMatch),
    /// Some moves of a game that isn't over yet.
    Moves {
        /// The uuid that the game will be recorded under.
        game: Uuid,
        /// Counts the game's parts from 0.
        part: u32,
        /// What [`Playback::play`](crate::Playback::play) takes.
        bytes: Vec<u8>,
    },
    /// This game won't be recorded after all, so its parts can go.
    DiscardMoves(Uuid),
    /// A tournament's table, which replaces any earlier one of that tournament.
    Table(Box<Table>),
    /// An attempt at a daily board has had its first reveal, so its identity gets no other.
    DailyStarted(DailySetup),
}

/// A change to the list of public rooms.
pub enum LobbyUpdate {
    /// Add the room, or replace its entry.
    List(Box<Listing>),
    /// Remove the room, if it is listed.
    Unlist,
}

/// A room in the lobby.
pub struct Listing {
    /// What the lobby shows.
    pub entry: PublicRoom,
    /// Whether [`Room::quick_join`](crate::Room::quick_join) is worth trying.
    pub has_quick_seat: bool,
}
