//! The WebSocket close codes that a server sends, and whether to come back after one.

/// The connection stayed outside a room for too long.
pub const NOT_IN_ROOM: u16 = 1008;
/// The room failed. If it is stored, a resume brings it back.
pub const INTERNAL_ERROR: u16 = 1011;
/// The server is stopping, and expects to be back.
pub const RESTARTING: u16 = 1012;
/// The client fell too far behind its room.
pub const TOO_SLOW: u16 = 1013;
/// Another connection resumed this seat.
pub const SEAT_TAKEN_OVER: u16 = 4000;
/// The host removed this member.
pub const REMOVED: u16 = 4001;

/// Whether `code` means "don't come back". After any other, a client may resume.
pub fn is_final(code: u16) -> bool {
    (4000..4100).contains(&code)
}
