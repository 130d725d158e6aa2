//! The part of each room's log that is only in the journal, kept in memory by room. Loading a room
//! so never searches the journal, and compacting it never reads it.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use cosweep_protocol::RoomCode;
use serde::{Deserialize, Serialize};

use super::database::JournalRow;

/// A room is compacted once the journal has grown by this much since its oldest entry, or after this long.
/// A busy room so costs one keyed write in many commits.
const WINDOW_BYTES: u64 = 2 << 20;
const WINDOW_TIME: Duration = Duration::from_secs(60);

/// A change to one room's log, in the journal. The order of fields and variants is the stored format.
#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub code: RoomCode,
    pub effect: Effect,
    /// The size of the room's board.
    pub cells: usize,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Effect {
    Append,
    Replace,
    Delete,
}

/// The sum of one room's entries in the journal.
pub(super) struct RecentLog {
    /// What it does to the compacted part of the log.
    pub effect: Effect,
    pub bytes: Vec<u8>,
    pub cells: usize,
    pub last_written: Duration,
}

/// Where in the journal a room's entries begin.
struct Origin {
    code: RoomCode,
    row: i64,
    offset: u64,
    time: Duration,
}

#[derive(Default)]
pub(super) struct Memtable {
    by_code: HashMap<RoomCode, RecentLog>,
    oldest_first: VecDeque<Origin>,
    /// Bytes appended to the journal so far.
    offset: u64,
}

impl Memtable {
    pub fn add(&mut self, row: &JournalRow, entries: impl IntoIterator<Item = Entry>) {
        for Entry { code, effect, cells, bytes } in entries {
            let log = self.by_code.entry(code).or_insert_with(|| {
                self.oldest_first.push_back(Origin {
                    code,
                    row: row.id,
                    offset: self.offset,
                    time: row.time,
                });
                RecentLog { effect, bytes: Vec::new(), cells, last_written: row.time }
            });
            match effect {
                Effect::Append => log.bytes.extend(bytes),
                Effect::Replace | Effect::Delete => (log.effect, log.bytes) = (effect, bytes),
            }
            (log.cells, log.last_written) = (cells, row.time);
        }
        self.offset += row.entries.len() as u64;
    }

    pub fn get(&self, code: RoomCode) -> Option<&RecentLog> {
        self.by_code.get(&code)
    }

    pub fn len(&self) -> usize {
        self.by_code.len()
    }

    pub fn is_empty(&self) -> bool {
        self.by_code.is_empty()
    }

    /// From the oldest.
    pub fn iter(&self) -> impl Iterator<Item = (RoomCode, &RecentLog)> {
        self.oldest_first.iter().map(|origin| (origin.code, &self.by_code[&origin.code]))
    }

    /// How many of the oldest are due for compaction, up to `most`.
    pub fn due(&self, now: Duration, most: usize) -> usize {
        let is_due = |origin: &&Origin| {
            self.offset - origin.offset > WINDOW_BYTES || origin.time + WINDOW_TIME <= now
        };
        self.oldest_first.iter().take(most).take_while(is_due).count()
    }

    /// The first journal row that is needed once the `compacted` oldest are gone.
    pub fn first_row_after(&self, compacted: usize) -> Option<i64> {
        self.oldest_first.get(compacted).map(|origin| origin.row)
    }

    pub fn forget(&mut self, compacted: usize) {
        for origin in self.oldest_first.drain(..compacted) {
            self.by_code.remove(&origin.code);
        }
    }
}
