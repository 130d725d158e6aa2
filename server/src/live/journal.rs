//! A stored room's records on their way to the store.

use cosweep_protocol::RoomCode;
use cosweep_room::{Durability, Finished, Room};

use crate::store::{Effect, Entry};

/// A log starts over once it is longer than this, and three times as long as when it last did.
/// Disk use and loading time so follow the room's size, and saving costs little per move.
const SHORTEST_LOG_TO_REPLACE: usize = 8 << 10;
/// What an entry takes in the store beyond its records, about.
const ENTRY_BYTES: usize = 24;
/// The same for a finished game, beyond its tape.
const GAME_BYTES: usize = 700;

#[derive(Default)]
pub(super) struct Journal {
    unsaved: Vec<u8>,
    games: Vec<Finished>,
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

    /// Takes what `room` has changed, and returns how many bytes that stores.
    pub fn take_from(&mut self, room: &mut Room) -> usize {
        let before = self.unsaved.len();
        let Some(durability) = room.take_records(&mut self.unsaved) else { return 0 };
        let added = self.unsaved.len() - before;
        self.durability = self.durability.max(Some(durability));
        self.length += added;
        let is_long = self.length > SHORTEST_LOG_TO_REPLACE.max(3 * self.first_length);
        if durability == Durability::Everything || is_long {
            (self.unsaved, self.replaces) = (room.save(), true);
            (self.length, self.first_length) = (self.unsaved.len(), self.unsaved.len());
        }
        let games = room.take_finished();
        let archived: usize =
            games.iter().map(|game| GAME_BYTES + game.log.stored_bytes() + room.area() / 8).sum();
        self.games.extend(games);
        // A long log is everyone's doing, not that of the one who made it too long.
        ENTRY_BYTES
            + archived
            + if durability == Durability::Everything { self.length } else { added }
    }

    /// All that is unsaved, and whether the room can go on if storing it fails.
    pub fn take_entry(&mut self, code: RoomCode, cells: usize) -> Option<(Entry, Durability)> {
        let durability = self.durability.take()?;
        let effect =
            if std::mem::take(&mut self.replaces) { Effect::Replace } else { Effect::Append };
        let (bytes, games) = (std::mem::take(&mut self.unsaved), std::mem::take(&mut self.games));
        Some((Entry { code, effect, cells, bytes, games }, durability))
    }
}
