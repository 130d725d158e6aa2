//! Rooms in a running server: found by their codes, shared between connections, and kept on time.

mod feed;
mod live_room;
mod rooms;
mod seat;

use cosweep_socket::Utf8Bytes;

pub(crate) use rooms::Rooms;
pub(crate) use seat::Seat;

/// Takes the messages for one connection, in order.
pub(crate) type Outbox<'a> = dyn FnMut(Utf8Bytes) + 'a;

/// Why the server is closing a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dismissal {
    pub code: u16,
    pub reason: &'static str,
}
