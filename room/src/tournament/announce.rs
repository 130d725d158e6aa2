//! Sends a tournament's table to the room and the archive when it has changed.

use std::time::Duration;

use cosweep_protocol::Event;
use cosweep_protocol::tournament::Table;

use super::table;
use crate::ArchiveWrite;
use crate::matches::{Call, Match};
use crate::outbox::Outbox;

/// A round's duels end one after another, so within a round the table is sent at most this often.
const INTERVAL: Duration = Duration::from_secs(1);
/// A large table goes less often, which bounds the bytes a second in any room. This counts each
/// player's result in each round once for each member.
const RESULTS_PER_INTERVAL: usize = 20_000;

/// Sends the table of `current`, if the table has changed and the throttle allows it.
pub(crate) fn send_table(current: &mut Match, call: &mut Call<'_>) {
    if !current.table_throttle.is_due(call.now) {
        return;
    }
    let table = table(current);
    let results = table.as_ref().map_or(0, |table| table.rows.len() * table.played.len());
    let intervals = (results * call.roster.seats.len()).div_ceil(RESULTS_PER_INTERVAL);
    current.table_throttle.sent(call.now, INTERVAL * intervals as u32);
    if let Some(table) = table {
        call.out.broadcast(Event::Table(table.clone().into()));
        archive_table(table, call.out);
    }
}

/// Keeps `table` for its link, unless none of its rounds has started.
pub(crate) fn archive_table(table: Table, out: &mut Outbox) {
    if !table.played.is_empty() {
        out.archive(ArchiveWrite::Table(table.into()));
    }
}
