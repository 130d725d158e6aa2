//! Collects the effects of the call that a room is handling.

use cosweep_protocol::{Event, PlayerId};

use crate::stored::{self, format::Record};
use crate::{ArchiveWrite, Audience, Durability, Effects, Message, Records, Storage};

pub(crate) struct Outbox {
    pub effects: Effects,
    /// The change is more than records can describe, so the whole room must be stored.
    pub needs_snapshot: bool,
    /// Something that the lobby shows may have changed.
    pub affects_lobby: bool,
    storage: Storage,
}

impl Outbox {
    pub fn new(storage: Storage) -> Self {
        Self { effects: Effects::default(), needs_snapshot: false, affects_lobby: false, storage }
    }

    /// Sends an event that answers no request to every member.
    pub fn broadcast(&mut self, event: Event) {
        self.send(Message { event, audience: Audience::Everyone, is_answer: false });
    }

    /// Answers the request of `player`, and tells nobody else.
    pub fn answer(&mut self, player: PlayerId, event: Event) {
        self.send(Message { event, audience: Audience::Member(player), is_answer: true });
    }

    pub fn send(&mut self, message: Message) {
        self.effects.messages.push(message);
    }

    /// Adds a write to the archive, unless the room isn't stored.
    pub fn archive(&mut self, write: ArchiveWrite) {
        if self.storage == Storage::Stored {
            // A write is stored with the room's records, so there must be some, if only empty ones.
            *self.appended().1 = Durability::Required;
            self.effects.archive.push(write);
        }
    }

    /// Adds a record to the room's log. A room that isn't stored never builds it.
    pub fn record(&mut self, record: impl FnOnce() -> Record) {
        if self.storage == Storage::InMemory {
            return;
        }
        let record = record();
        let (bytes, durability) = self.appended();
        *durability = record.durability().max(*durability);
        stored::append(&record, bytes);
    }

    fn appended(&mut self) -> (&mut Vec<u8>, &mut Durability) {
        let empty = Records::Append(Vec::new(), Durability::BestEffort);
        match self.effects.records.get_or_insert(empty) {
            Records::Append(bytes, durability) => (bytes, durability),
            Records::Snapshot(_) => unreachable!("a snapshot is taken only when the call is over"),
        }
    }
}
