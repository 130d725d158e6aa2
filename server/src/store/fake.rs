//! Room logs in memory, which fail when a test says so. A test stalls the store by keeping an
//! append to itself for a while.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use cosweep_protocol::RoomCode;
use cosweep_room::ArchiveWrite;
use futures::FutureExt;
use futures::future::{BoxFuture, ready};
use tokio::sync::watch;

use super::{AcquiredLog, Append, Lease, Outcomes, Reply, RoomLogs, StoreError};
use crate::clock::{Clock, Uptime};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Fault {
    /// The operation isn't carried out, and gives this error.
    Fail(StoreError),
    /// The operation is carried out, but the caller doesn't learn that.
    LoseReply,
}

pub(crate) struct FakeStore(Mutex<Contents>);

pub(crate) struct Contents {
    /// One for each of the next appends and acquisitions.
    pub faults: VecDeque<Fault>,
    /// The test's own time.
    pub now: Instant,
    pub archive: Vec<ArchiveWrite>,
    pub uptime: Arc<Uptime>,
    clock: Clock,
    rooms: HashMap<RoomCode, StoredRoom>,
}

struct StoredRoom {
    lease: Lease,
    is_held: bool,
    bytes: Vec<u8>,
    last_used: Duration,
    has_running_match: bool,
}

impl FakeStore {
    pub fn new() -> Self {
        let now = Instant::now();
        let uptime = Uptime::start(now, Duration::ZERO);
        Self(Mutex::new(Contents {
            faults: VecDeque::new(),
            now,
            archive: Vec::new(),
            clock: Clock::new(&uptime, Duration::ZERO, now),
            uptime,
            rooms: HashMap::new(),
        }))
    }

    pub fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap()
    }

    fn attempt<T>(
        &self,
        operation: impl FnOnce(&mut Contents) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let mut contents = self.contents();
        match contents.faults.pop_front() {
            None => operation(&mut contents),
            Some(Fault::Fail(error)) => Err(error),
            Some(Fault::LoseReply) => operation(&mut contents).and(Err(StoreError::Unknown)),
        }
    }
}

impl Contents {
    fn time(&self) -> Duration {
        self.clock.time_at(self.now)
    }

    fn append(&mut self, append: Append) -> Result<(), StoreError> {
        let time = self.time();
        if self.rooms.get(&append.code).map_or(Lease::NEW_ROOM, |room| room.lease) != append.lease {
            return Err(StoreError::Fenced);
        }
        let room = self.rooms.entry(append.code).or_insert(StoredRoom {
            lease: append.lease,
            is_held: true,
            bytes: Vec::new(),
            last_used: time,
            has_running_match: false,
        });
        room.lease.offset += 1;
        room.has_running_match = append.has_running_match;
        if !append.bytes.is_empty() {
            room.last_used = time;
        }
        if append.replaces {
            room.bytes.clear();
        }
        room.bytes.extend(append.bytes);
        self.archive.extend(append.archive);
        Ok(())
    }

    fn acquire(&mut self, code: RoomCode) -> Option<AcquiredLog> {
        let room = self.rooms.get_mut(&code)?;
        room.lease.epoch += 1;
        room.is_held = true;
        Some(AcquiredLog {
            lease: room.lease,
            bytes: room.bytes.clone(),
            clock: self.clock.clone(),
            away_since: room.last_used,
            has_running_match: room.has_running_match,
        })
    }
}

impl RoomLogs for FakeStore {
    fn clock(&self) -> Clock {
        self.contents().clock.clone()
    }

    fn clock_changes(&self) -> watch::Receiver<()> {
        watch::Sender::new(()).subscribe()
    }

    fn acquire(&self, code: RoomCode) -> Reply<Option<AcquiredLog>> {
        ready(self.attempt(|contents| Ok(contents.acquire(code)))).boxed()
    }

    fn append(&self, batch: Vec<Append>) -> BoxFuture<'static, Outcomes> {
        let outcomes = batch.into_iter().map(|append| self.attempt(|it| it.append(append)));
        ready(outcomes.collect()).boxed()
    }

    fn release(&self, code: RoomCode, lease: Lease, had_members: bool) {
        let mut contents = self.contents();
        let time = contents.time();
        if let Some(room) = contents.rooms.get_mut(&code).filter(|it| it.lease.epoch == lease.epoch)
        {
            room.is_held = false;
            room.last_used = if had_members { time } else { room.last_used };
        }
    }

    fn running_matches(&self) -> Reply<Vec<RoomCode>> {
        let rooms = &self.contents().rooms;
        let running = rooms.iter().filter(|(_, room)| room.has_running_match && !room.is_held);
        ready(Ok(running.map(|(&code, _)| code).collect())).boxed()
    }

    fn expire_rooms(&self, lifetime: Duration) -> Reply<Vec<RoomCode>> {
        let mut contents = self.contents();
        let time = contents.time();
        let expired =
            contents.rooms.extract_if(|_, it| !it.is_held && it.last_used + lifetime <= time);
        ready(Ok(expired.map(|(code, _)| code).collect())).boxed()
    }

    fn is_failing(&self) -> bool {
        !self.contents().faults.is_empty()
    }

    fn close(&self) -> Reply<()> {
        ready(Ok(())).boxed()
    }
}

mod keeps_the_contract {
    crate::store::contract::log_tests!(
        #[cfg(test)]
        || std::sync::Arc::new(super::FakeStore::new())
    );
}
