//! Noticing a connection that has gone silent. A lost network sends no error, so only time can tell.

use std::time::Duration;

use tokio::time::Instant;

/// After this long without a message, a session that expects no answer sends a ping.
const PING_AFTER: Duration = Duration::from_secs(4);
/// How long an answer may take before the connection counts as silent.
const SILENT_AFTER: Duration = Duration::from_secs(2);
/// How long an answer may take before the connection is replaced.
pub(super) const USUAL_PATIENCE: Duration = Duration::from_secs(5);

/// How a session's connection is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConnectionState {
    /// The server answers.
    Up,
    /// An answer is overdue. Unless the server is heard from soon, the connection is replaced.
    Silent,
    /// There is no connection, and the session is resuming.
    Down,
}

/// What the passing of time calls for.
#[derive(Clone, Copy)]
pub(super) enum Timeout {
    SendPing,
    BecomeSilent,
    Reconnect,
}

/// Measures the silence on one connection.
pub(super) struct SilenceTimer {
    /// When the server was last heard, or when an answer began to be expected, whichever is later.
    since: Instant,
    expects_answer: bool,
    pub is_silent: bool,
}

impl SilenceTimer {
    pub fn new(now: Instant) -> Self {
        Self { since: now, expects_answer: false, is_silent: false }
    }

    /// Notes that something which the server must answer has gone out.
    pub fn expect_answer(&mut self, now: Instant) {
        if !self.expects_answer {
            self.expects_answer = true;
            self.since = now;
        }
    }

    /// Notes that the server was heard from, and whether it still owes an answer.
    pub fn hear(&mut self, expects_answer: bool, now: Instant) {
        *self = Self { since: now, expects_answer, is_silent: false };
    }

    /// What falls due next, and when, if an answer may take as long as `patience`.
    pub fn next_timeout(&self, patience: Duration) -> (Timeout, Instant) {
        match (self.expects_answer, self.is_silent) {
            (false, _) => (Timeout::SendPing, self.since + PING_AFTER),
            (true, false) => (Timeout::BecomeSilent, self.since + SILENT_AFTER),
            (true, true) => (Timeout::Reconnect, self.since + patience),
        }
    }
}
