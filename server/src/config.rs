//! What an operator can set.

use cosweep_protocol::ServerUrl;

/// A server's settings.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// The address for invitations, if clients can't tell it from how they connected.
    pub public_url: Option<ServerUrl>,
    /// What clients are held to.
    pub limits: Limits,
}

/// Bounds on what clients can make the server hold.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Rooms at one time.
    pub rooms: usize,
    /// Seats in one room, counting watchers and members who are away.
    pub members: usize,
}

impl Limits {
    /// For load tests.
    pub const NONE: Self = Self { rooms: usize::MAX, members: usize::MAX };
}

impl Default for Limits {
    fn default() -> Self {
        Self { rooms: 200_000, members: 2_000 }
    }
}
