//! A stored room's records on their way to the store. One append is under way at a time, and the
//! next takes all that has gathered meanwhile.

use std::time::{Duration, Instant};

use cosweep_protocol::RoomCode;
use cosweep_room::{ArchiveWrite, Durability, FinishedGame, Records, Room};

use crate::store::{Append, Lease, StoreError};

/// A log starts over once it is longer than this, and three times as long as when it last did.
/// Disk use and loading time so follow the room's size, and saving costs little per move.
const SHORTEST_LOG_TO_REPLACE: usize = 8 << 10;
/// What an append takes in the store beyond its records, about.
const APPEND_BYTES: usize = 24;
/// The same for a finished game, and for each player whose history lists it.
const GAME_BYTES: usize = 200;
const PLAYER_BYTES: usize = 60;
/// Keeps rooms from hammering a store that is failing.
const FAILURE_PAUSE: Duration = Duration::from_millis(100);

pub(super) struct LogWriter {
    pub lease: Lease,
    progress: Progress,
    unsaved: Option<Unsaved>,
    /// The length of the whole log, and of the snapshot that it starts with.
    length: usize,
    snapshot_length: usize,
}

struct Unsaved {
    bytes: Vec<u8>,
    replaces: bool,
    archive: Vec<ArchiveWrite>,
    durability: Durability,
}

#[derive(Clone, Copy)]
enum Progress {
    Idle,
    Appending(Attempt),
    /// The log is to be acquired again at this instant, to see what it holds.
    Failed(Attempt, StoreError, Instant),
    Acquiring(Attempt, StoreError),
}

#[derive(Clone, Copy)]
struct Attempt {
    durability: Durability,
    /// How many of the room's uncommitted messages wait for this append alone.
    messages: usize,
}

/// What has become of an append.
pub(super) enum Outcome {
    /// The room goes on, and this many of its messages may go out.
    Settled(usize),
    /// The room must go back to its log, and refuse all that is uncommitted.
    NotStored(StoreError),
    /// Nobody can tell, or only the room's next owner can, so the clients must be told neither.
    Unknown,
}

impl LogWriter {
    pub fn new(lease: Lease, length: usize, snapshot_length: usize) -> Self {
        Self { lease, progress: Progress::Idle, unsaved: None, length, snapshot_length }
    }

    /// Queues what a call to `room` has to store, and returns the bytes to charge its caller for.
    pub fn add(&mut self, records: Records, archive: Vec<ArchiveWrite>, room: &Room) -> usize {
        let (mut bytes, mut replaces, durability) = match records {
            Records::Snapshot(bytes) => (bytes, true, Durability::Required),
            Records::Append(bytes, durability) => (bytes, false, durability),
        };
        let charge = APPEND_BYTES + bytes.len() + archive.iter().map(archived_bytes).sum::<usize>();
        self.length += bytes.len();
        if !replaces && self.length > SHORTEST_LOG_TO_REPLACE.max(3 * self.snapshot_length) {
            // A long log is everyone's doing, so nobody is charged for this snapshot.
            bytes = room.save();
            replaces = true;
        }
        if replaces {
            self.length = bytes.len();
            self.snapshot_length = bytes.len();
        }
        match &mut self.unsaved {
            None => self.unsaved = Some(Unsaved { bytes, replaces, archive, durability }),
            Some(unsaved) => {
                if replaces {
                    unsaved.bytes = bytes;
                } else {
                    unsaved.bytes.extend(bytes);
                }
                unsaved.replaces |= replaces;
                unsaved.archive.extend(archive);
                unsaved.durability = unsaved.durability.max(durability);
            }
        }
        charge
    }

    /// Asks for an append even if there is nothing to store.
    pub fn touch(&mut self) {
        let (bytes, archive, durability) = (Vec::new(), Vec::new(), Durability::BestEffort);
        self.unsaved.get_or_insert(Unsaved { bytes, replaces: false, archive, durability });
    }

    pub fn has_unsaved(&self) -> bool {
        self.unsaved.is_some()
    }

    pub fn wants_append(&self) -> bool {
        self.has_unsaved() && matches!(self.progress, Progress::Idle)
    }

    /// Starts an append of all that is unsaved, for which `messages` are waiting.
    pub fn take_append(&mut self, code: RoomCode, room: &Room, messages: usize) -> Option<Append> {
        let is_idle = matches!(self.progress, Progress::Idle);
        let Unsaved { bytes, replaces, archive, durability } = self.unsaved.take_if(|_| is_idle)?;
        self.progress = Progress::Appending(Attempt { durability, messages });
        Some(Append {
            code,
            lease: self.lease,
            bytes,
            replaces,
            archive,
            cells: room.area(),
            payer: None,
            has_running_match: room.has_running_clock(),
        })
    }

    /// Returns `None` if the outcome must wait until the log has been acquired again.
    pub fn handle_appended(
        &mut self,
        result: Result<(), StoreError>,
        now: Instant,
    ) -> Option<Outcome> {
        let Progress::Appending(attempt) = self.progress else { return None };
        self.progress = Progress::Idle;
        match result {
            Ok(()) => self.lease.offset += 1,
            Err(StoreError::Fenced) if self.lease == Lease::NEW_ROOM => {
                return Some(Outcome::NotStored(StoreError::Fenced));
            }
            // A client drops a request that is refused, but sends an unanswered one to the new owner.
            Err(StoreError::Fenced) => return Some(Outcome::Unknown),
            Err(StoreError::Unavailable) if attempt.durability == Durability::BestEffort => {}
            Err(error) => {
                self.progress = Progress::Failed(attempt, error, now + FAILURE_PAUSE);
                return None;
            }
        }
        Some(Outcome::Settled(attempt.messages))
    }

    /// When the log is to be acquired again.
    pub fn deadline(&self) -> Option<Instant> {
        if let Progress::Failed(_, _, due) = self.progress { Some(due) } else { None }
    }

    pub fn take_acquire(&mut self, now: Instant) -> bool {
        let Progress::Failed(attempt, error, due) = self.progress else { return false };
        if due <= now {
            self.progress = Progress::Acquiring(attempt, error);
        }
        due <= now
    }

    /// Works out from the new lease, if the room has a log at all, whether the failed append is in it.
    pub fn handle_acquired(&mut self, lease: Result<Option<Lease>, StoreError>) -> Option<Outcome> {
        let Progress::Acquiring(attempt, error) = self.progress else { return None };
        self.progress = Progress::Idle;
        let before = self.lease;
        self.lease = lease.ok().flatten().unwrap_or(before);
        // If another owner has come between, what follows our offset may be theirs.
        let is_successor = self.lease.epoch == before.epoch + 1;
        let is_stored = self.lease.offset > before.offset;
        Some(if is_successor && (is_stored || attempt.durability == Durability::BestEffort) {
            Outcome::Settled(attempt.messages)
        } else if error == StoreError::Unknown && (is_stored || lease.is_err()) {
            Outcome::Unknown
        } else {
            Outcome::NotStored(error)
        })
    }
}

fn archived_bytes(write: &ArchiveWrite) -> usize {
    let json = |value: serde_json::Result<Vec<u8>>| value.map_or(0, |json| json.len());
    let game = |game: &FinishedGame| {
        let results = json(serde_json::to_vec(&(&game.summary, &game.result)));
        GAME_BYTES + results + game.log.encode().len() + PLAYER_BYTES * game.identities.len()
    };
    match write {
        ArchiveWrite::Match(finished) => {
            json(serde_json::to_vec(&finished.result))
                + finished.games.iter().map(game).sum::<usize>()
        }
        ArchiveWrite::Table(table) => json(serde_json::to_vec(table)),
        ArchiveWrite::DailyStarted(_) => PLAYER_BYTES,
        // Each of these moves was charged when it was made.
        ArchiveWrite::Moves { .. } | ArchiveWrite::DiscardMoves(_) => 0,
    }
}
