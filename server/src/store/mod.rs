//! What the server needs from a database: a log for each room, and the tables of the archive.
//!
//! This module is the contract. Every driver must pass the tests in `contract`.

#[cfg(test)]
pub(crate) mod contract;
#[cfg(test)]
pub(crate) mod fake;
mod sql;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use cosweep_protocol::{ErrorCode, Refusal, RoomCode};
use cosweep_room::ArchiveWrite;
use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::sync::{oneshot, watch};

use crate::archive::Archive;
use crate::clock::Clock;
pub(crate) use sql::{Statement, Tables, Value, statement};

/// Both halves of one database.
#[derive(Clone)]
pub(crate) struct Store {
    pub logs: Arc<dyn RoomLogs>,
    pub archive: Archive,
}

/// A store's answer. A write is under way from the call on, whether or not this is awaited.
pub(crate) type Reply<T> = BoxFuture<'static, Result<T, StoreError>>;

/// What became of each append in a batch.
pub(crate) type Outcomes = Vec<Result<(), StoreError>>;

/// The answer that a driver's thread sends. If the thread drops the job, nothing was done.
pub(crate) fn reply_from<T: Send + 'static>(
    answer: oneshot::Receiver<Result<T, StoreError>>,
) -> Reply<T> {
    answer.map(|answer| answer.unwrap_or(Err(StoreError::Unavailable))).boxed()
}

/// The outcomes that a driver's thread sends for `count` appends. If the thread drops the job,
/// the appends may have been stored.
pub(crate) fn outcomes_from(
    answer: oneshot::Receiver<Outcomes>,
    count: usize,
) -> BoxFuture<'static, Outcomes> {
    answer.map(move |it| it.unwrap_or_else(|_| vec![Err(StoreError::Unknown); count])).boxed()
}

/// Why an operation didn't succeed. The driver has logged the details.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StoreError {
    /// Another node owns the room, the lease isn't its latest, or its log doesn't end at the lease's
    /// offset. Nothing was stored.
    Fenced,
    /// Nothing was stored, and another try may work.
    Unavailable,
    /// The write may or may not have been stored. Acquiring the room again tells which.
    Unknown,
    /// What is stored is damaged, and another try won't help. Nothing was stored.
    Corrupt,
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Corrupt => Self::new(
                ErrorCode::Damaged,
                "the server's stored copy of this room or game is damaged",
            ),
            StoreError::Fenced => room_is_out_of_reach(),
            _ => Self::new(
                ErrorCode::Overloaded,
                "the server can't reach its saved games, so nothing changed; try again soon",
            ),
        }
    }
}

/// The refusal for a room that is changing its owner, or whose owner doesn't answer.
pub(crate) fn room_is_out_of_reach() -> Refusal {
    Refusal::new(ErrorCode::Overloaded, "the room can't be reached just now; try again soon")
}

/// A log of bytes for each room. Only the holder of a room's latest lease can add to its log.
pub(crate) trait RoomLogs: Send + Sync {
    /// The clock for a new room.
    fn clock(&self) -> Clock;

    /// Changes when the rooms' clocks go on after an outage, and when they end.
    fn clock_changes(&self) -> watch::Receiver<()>;

    /// Reads a room's log under a new lease, which fences all earlier ones. An append whose outcome
    /// was unknown is now in the log for good, or never will be. `None` if there is no such room.
    fn acquire(&self, code: RoomCode) -> Reply<Option<AcquiredLog>>;

    /// Stores each append whole or not at all, and gives their outcomes in order. Success means that
    /// the append would survive a loss of power. A batch has one append for a room at most.
    fn append(&self, batch: Vec<Append>) -> BoxFuture<'static, Outcomes>;

    /// Ends a lease, so that the room can expire. If the room `had_members` until this moment, they
    /// count as away from now on.
    fn release(&self, code: RoomCode, lease: Lease, had_members: bool);

    /// The rooms that nobody holds although a match is running in them.
    fn running_matches(&self) -> Reply<Vec<RoomCode>>;

    /// Deletes some of the rooms that nobody holds or has used for `lifetime`, and names them.
    fn expire_rooms(&self, lifetime: Duration) -> Reply<Vec<RoomCode>>;

    /// Whether the latest write failed.
    fn is_failing(&self) -> bool;

    /// Finishes what is under way, and lets go of the database. It must be awaited, and may be
    /// called again.
    fn close(&self) -> Reply<()>;
}

/// The right to append to one room's log at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lease {
    /// Grows each time that the room is acquired.
    pub epoch: u64,
    /// Where the log ends. It grows by one with each append.
    pub offset: u64,
}

impl Lease {
    /// The lease for a room's first append. That is fenced if the code is taken.
    pub const NEW_ROOM: Self = Self { epoch: 0, offset: 0 };
}

pub(crate) struct AcquiredLog {
    pub lease: Lease,
    pub bytes: Vec<u8>,
    /// It is never behind a time in the log.
    pub clock: Clock,
    /// The time from which the members that the log shows as connected have been away.
    pub away_since: Duration,
    /// What the latest append said.
    pub has_running_match: bool,
}

/// One write to one room's log.
pub(crate) struct Append {
    pub code: RoomCode,
    pub lease: Lease,
    /// An append without bytes doesn't count as a use of the room.
    pub bytes: Vec<u8>,
    /// The bytes hold the whole room, and take the place of the log so far.
    pub replaces: bool,
    /// They go to the archive in the same transaction.
    pub archive: Vec<ArchiveWrite>,
    /// The size of the room's board.
    pub cells: usize,
    /// The address whose quota the room counts against, if that is known.
    pub payer: Option<IpAddr>,
    pub has_running_match: bool,
}
