//! Sends a tournament's table to the room and the archive when it changes.

use std::time::Duration;

use cosweep_protocol::Event;
use cosweep_protocol::tournament::Table;

use super::table;
use crate::ArchiveWrite;
use crate::matches::{Call, Match};
use crate::outbox::Outbox;

/// A hundred duels end one after another, and each table goes to two hundred members. So within a
/// round the table is sent at most this often.
const INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct TableRelay {
    /// When the table is next sent, if it has changed since the last time.
    due: Option<Duration>,
    quiet_until: Duration,
}

impl TableRelay {
    /// Notes that a duel has ended.
    pub fn send_soon(&mut self) {
        self.due = Some(self.quiet_until);
    }

    /// Notes that a round has started or ended, or that a new tournament has.
    pub fn send_now(&mut self) {
        self.due = Some(Duration::ZERO);
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.due
    }

    /// Sends the table of `current`, if it has one and it is time for that.
    pub fn release(current: &mut Match, call: &mut Call<'_>) {
        let relay = &mut current.table_relay;
        if relay.due.take_if(|due| *due <= call.now).is_none() {
            return;
        }
        relay.quiet_until = call.now + INTERVAL;
        if let Some(table) = table(current) {
            call.out.broadcast(Event::Table(table.clone().into()));
            Self::archive(table, call.out);
        }
    }

    /// Keeps `table` for its link, unless none of its rounds has started.
    pub fn archive(table: Table, out: &mut Outbox) {
        if !table.played.is_empty() {
            out.archive(ArchiveWrite::Table(table.into()));
        }
    }
}
