//! How connections enter and leave a live room, and how the room itself ends.

use std::time::Duration;

use cosweep_protocol::request::Resume;
use cosweep_protocol::{ErrorCode, Refusal, RequestId, RoomCode, ServerUrl, close};
use cosweep_room::Guest;

use crate::store::Lease;

/// A connection's number within its room. A later connection may get the same one.
pub(crate) type ConnectionId = usize;

/// A request to enter a room.
pub(crate) struct Admission {
    pub id: Option<RequestId>,
    pub way: Way,
    /// The most seats that the room may have.
    pub capacity: usize,
    /// The addresses that the newcomer's invitations should use.
    pub public_url: Option<ServerUrl>,
    pub lan_url: Option<ServerUrl>,
    /// The time since 1970. A player comes in again after every outage, so the room learns the date from this.
    pub unix_time: Duration,
}

#[derive(Clone)]
pub(crate) enum Way {
    Join(Guest),
    Resume(Resume),
    /// Join only if the guest will get to play.
    Quick(Guest),
}

/// Where a connection goes when its stay ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    /// It has left, or didn't get in, and may enter another room.
    Outside,
    Close(Dismissal),
}

/// Why the server is closing a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dismissal {
    pub code: u16,
    pub reason: &'static str,
}

impl Dismissal {
    pub const NOT_IN_ROOM: Self = Self::new(close::NOT_IN_ROOM, "you didn't enter a room in time");
    pub const OWNER_LOST: Self =
        Self::new(close::INTERNAL_ERROR, "the server that runs this room stopped answering");
    pub const REMOVED: Self = Self::new(close::REMOVED, "the host removed you");
    pub const RESTARTING: Self = Self::new(close::RESTARTING, "the server is stopping");
    pub const ROOM_FAILED: Self =
        Self::new(close::INTERNAL_ERROR, "the room had a problem on the server");
    pub const TAKEN_OVER: Self = Self::new(
        close::SEAT_TAKEN_OVER,
        "you opened this room in another window or on another device",
    );
    pub const TOO_SLOW: Self =
        Self::new(close::TOO_SLOW, "your connection is too slow to keep up with the room");

    const fn new(code: u16, reason: &'static str) -> Self {
        Self { code, reason }
    }
}

/// What is left of a room that is no longer in memory.
pub(crate) struct RoomEnd {
    /// The answer for those who were waiting to enter.
    pub refusal: Refusal,
    /// The lease to release.
    pub lease: Option<Lease>,
    /// Whether anyone was still connected.
    pub had_members: bool,
}

pub(crate) fn no_such_room(code: RoomCode) -> Refusal {
    Refusal::new(ErrorCode::NoSuchRoom, format!("this server has no room {code}"))
}
