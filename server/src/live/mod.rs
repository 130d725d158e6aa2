//! Rooms in a running server: found by their codes, shared between connections, stored, and kept
//! on time.

mod admission;
mod background;
mod commit;
mod feed;
mod journal;
mod live_room;
mod lobby;
mod log;
mod rooms;
mod seat;
mod state;
#[cfg(test)]
mod tests;
mod wakes;

use tokio::runtime::{Handle, RuntimeFlavor};

pub(crate) use admission::Admission;
pub(crate) use rooms::Rooms;
pub(crate) use seat::Seat;

/// From this many cells on, one request can take a millisecond or more.
const LARGE_BOARD: usize = 50_000;

/// Why a connection is no longer in its room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parting {
    /// It has left, or didn't get in, and may enter another.
    Outside,
    Dismissed(Dismissal),
}

/// Why the server is closing a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dismissal {
    pub code: u16,
    pub reason: &'static str,
}

/// Does `work`. If it `is_slow`, this thread's other tasks move to another thread first.
fn aside_if<T>(is_slow: bool, work: impl FnOnce() -> T) -> T {
    let has_threads = || Handle::current().runtime_flavor() == RuntimeFlavor::MultiThread;
    if is_slow && has_threads() { tokio::task::block_in_place(work) } else { work() }
}
