//! The limits that an operator can change, each under one name in code, on the command line and in
//! the manual.

/// Declares each limit with its default and, after `=>`, its value for load tests.
macro_rules! limits {
    ($($(#[$doc:meta])* $name:ident: $default:literal => $lifted:expr,)*) => {
        /// Bounds on what clients can make the server hold or do.
        #[derive(Clone, Copy, Debug)]
        pub struct Limits {
            $($(#[$doc])* pub $name: u64,)*
        }

        impl Limits {
            /// Each limit's name and default.
            pub const DEFAULTS: &[(&str, u64)] = &[$((stringify!($name), $default)),*];

            /// For load tests: no limit on any count or rate.
            pub fn none() -> Self {
                let lifted = |value: Option<u64>, default| value.unwrap_or(default);
                Self { $($name: lifted($lifted, $default)),* }
            }

            /// The limit called `name`.
            pub fn get_mut(&mut self, name: &str) -> Option<&mut u64> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)*
                    _ => None,
                }
            }
        }

        impl Default for Limits {
            fn default() -> Self {
                Self { $($name: $default),* }
            }
        }
    };
}

impl Limits {
    pub(crate) fn bounds_stored_rooms(&self) -> bool {
        [self.rooms, self.cells, self.address_rooms, self.address_cells] != [u64::MAX; 4]
    }
}

const NONE: Option<u64> = Some(u64::MAX);
const SAME: Option<u64> = None;

limits! {
    /// Seconds for the head of an HTTP request.
    handshake_seconds: 10 => SAME,
    /// Seconds that a WebSocket may stay outside a room.
    join_seconds: 30 => SAME,
    /// Seconds until a stored room that nobody is connected to leaves memory.
    idle_seconds: 60 => SAME,
    /// Seconds until a room that nobody is connected to is deleted.
    expiry_seconds: 604_800 => SAME,
    /// Seconds until a finished game that is on no leaderboard is deleted.
    recording_seconds: 2_592_000 => SAME,
    /// Seats in one room, counting watchers and members who are away.
    members: 2_000 => NONE,
    /// Rooms in all, in memory or not.
    rooms: 200_000 => NONE,
    /// Cells on the boards of all rooms.
    cells: 4_000_000_000 => NONE,
    /// Rooms in memory.
    rooms_in_memory: 50_000 => NONE,
    /// Cells on the boards of the rooms in memory.
    cells_in_memory: 600_000_000 => NONE,
    /// Open connections from one address.
    address_connections: 2_000 => NONE,
    /// Existing rooms that one address created.
    address_rooms: 5_000 => NONE,
    /// Cells on the boards of those rooms.
    address_cells: 150_000_000 => NONE,
    /// Recordings that one address is downloading.
    address_downloads: 8 => NONE,
    /// New sockets a second from one address.
    address_connect_rate: 20 => NONE,
    /// New rooms a second from one address.
    address_create_rate: 1 => NONE,
    /// New identity codes a second from one address.
    address_code_rate: 1 => NONE,
    /// Failed joins and resumes, and wrong identity codes, a second from one address.
    address_failure_rate: 5 => NONE,
    /// Microseconds of work a second for one address.
    address_work_rate: 250_000 => NONE,
    /// Bytes a second that one address has stored.
    address_store_rate: 200_000 => NONE,
    /// Messages a second that one connection has written to other members.
    delivery_rate: 20_000 => NONE,
    /// Lines of chat and changes of name a second from one connection.
    chat_rate: 2 => NONE,
}
