//! A stored room's records on their way to the store.

use cosweep_protocol::RoomCode;
use cosweep_room::{ArchiveWrite, Durability, Records, Room};

use crate::sqlite::{Effect, Entry};

/// A log starts over once it is longer than this, and three times as long as when it last did.
/// Disk use and loading time so follow the room's size, and saving costs little per move.
const SHORTEST_LOG_TO_REPLACE: usize = 8 << 10;
/// What an entry takes in the store beyond its records, about.
const ENTRY_BYTES: usize = 24;
/// The same for a finished game, beyond its moves.
const GAME_BYTES: usize = 700;

#[derive(Default)]
pub(super) struct Journal {
    unsaved: Vec<u8>,
    archive: Vec<ArchiveWrite>,
    durability: Option<Durability>,
    replaces: bool,
    /// The length of the whole log, and of its first record.
    length: usize,
    first_length: usize,
}

impl Journal {
    pub fn continuing(log: &[u8], room: &Room) -> Self {
        Self { length: log.len(), first_length: room.save().len(), ..Self::default() }
    }

    /// Queues what a call to `room` has to store, and returns the bytes to charge its caller for.
    pub fn add(&mut self, records: Records, archive: Vec<ArchiveWrite>, room: &Room) -> usize {
        let (written, durability) = match records {
            Records::Snapshot(snapshot) => {
                self.replace_log(snapshot);
                (self.length, Durability::Required)
            }
            Records::Append(bytes, durability) => {
                let added = bytes.len();
                self.append(bytes, room);
                (added, durability)
            }
        };
        self.durability = self.durability.max(Some(durability));
        let archived: usize = archive.iter().map(|write| archived_bytes(write, room)).sum();
        self.archive.extend(archive);
        ENTRY_BYTES + written + archived
    }

    fn append(&mut self, bytes: Vec<u8>, room: &Room) {
        self.length += bytes.len();
        if self.length > SHORTEST_LOG_TO_REPLACE.max(3 * self.first_length) {
            // A long log is everyone's doing, so nobody is charged for this snapshot.
            self.replace_log(room.save());
        } else if self.unsaved.is_empty() {
            self.unsaved = bytes;
        } else {
            self.unsaved.extend(bytes);
        }
    }

    fn replace_log(&mut self, snapshot: Vec<u8>) {
        self.length = snapshot.len();
        self.first_length = snapshot.len();
        self.unsaved = snapshot;
        self.replaces = true;
    }

    /// All that is unsaved, and whether the room can go on if storing it fails.
    pub fn take_entry(&mut self, code: RoomCode, cells: usize) -> Option<(Entry, Durability)> {
        let durability = self.durability.take()?;
        let effect =
            if std::mem::take(&mut self.replaces) { Effect::Replace } else { Effect::Append };
        let (bytes, archive) =
            (std::mem::take(&mut self.unsaved), std::mem::take(&mut self.archive));
        Some((Entry { code, effect, cells, bytes, archive }, durability))
    }
}

fn archived_bytes(write: &ArchiveWrite, room: &Room) -> usize {
    match write {
        ArchiveWrite::Match(finished) => finished
            .games
            .iter()
            .map(|game| GAME_BYTES + game.log.last_part().len() + room.area() / 8)
            .sum(),
        // Each of these moves was charged when it was made.
        ArchiveWrite::Moves { .. } | ArchiveWrite::DiscardMoves(_) => 0,
    }
}
