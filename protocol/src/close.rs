//! The WebSocket close codes that a server sends, and whether to come back after one.

/// The server is shutting down.
pub const GOING_AWAY: u16 = 1001;
/// The room failed, and has ended.
pub const INTERNAL_ERROR: u16 = 1011;
/// The client fell too far behind its room.
pub const TOO_SLOW: u16 = 1013;
/// Another connection resumed this seat.
pub const SEAT_TAKEN_OVER: u16 = 4000;

/// Whether `code` means "don't come back". After any other, a client may resume.
pub fn is_final(code: u16) -> bool {
    (4000..4100).contains(&code)
}
