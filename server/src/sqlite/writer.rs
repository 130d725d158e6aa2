//! The thread that writes to the database, and keeps the rooms' leases.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use cosweep_protocol::RoomCode;
use tokio::sync::{oneshot, watch};

use super::OpenError;
use super::database::{Commit, Database, JournalRow};
use super::memtable::{Effect, Entry, Memtable};
use super::shared_archive::SharedArchive;
use super::sql::corrupt;
use crate::archive::writes;
use crate::clock::{Clock, RENEWAL_INTERVAL, RENEWAL_LASTS, Uptime, unix_time};
use crate::metrics::Metrics;
use crate::store::{AcquiredLog, Append, Lease, Outcomes, Statement, StoreError};

/// A commit compacts this many rooms more than it adds to at most, so compaction keeps up in short steps.
const EXTRA_COMPACTIONS: usize = 32;
/// After this long without an append, all that is left is compacted, this many rooms at a time.
const QUIET: Duration = Duration::from_secs(3);
const QUIET_COMPACTIONS: usize = 256;
/// How often the time is stored while any room is held, and otherwise. A crash sets the clock back
/// by that much at most.
const BUSY_HEARTBEAT: Duration = Duration::from_secs(1);
const IDLE_HEARTBEAT: Duration = Duration::from_secs(60);
/// Compaction that has run into damage is put off for this long, so that it doesn't double every commit.
const PAUSE_AFTER_DAMAGE: Duration = Duration::from_secs(60);
/// So that deleting a great many rooms is no one long commit.
const EXPIRED_AT_ONCE: usize = 1000;

pub(super) enum Job {
    Append(Vec<Append>, oneshot::Sender<Outcomes>),
    Run(Box<dyn FnOnce(&mut Writer) + Send>),
    Close(oneshot::Sender<()>),
}

/// What is known of a stored room without reading its log. The folder's lock keeps other servers
/// out, so a lease needs no place on disk.
struct StoredRoom {
    lease: Lease,
    is_held: bool,
    cells: usize,
    last_used: Duration,
    has_running_match: bool,
}

pub(super) struct Writer {
    /// It goes on from the last time that was stored, so the time without a server doesn't count.
    pub clock: Clock,
    pub clock_changes: watch::Sender<()>,
    pub is_failing: Arc<AtomicBool>,
    uptime: Arc<Uptime>,
    database: Database,
    /// If present, it takes the writes to the archive in place of `database`.
    shared_archive: Option<SharedArchive>,
    memtable: Memtable,
    rooms: HashMap<RoomCode, StoredRoom>,
    held_rooms: usize,
    /// The rooms in failed commits that a crash could yet bring back, until another overwrites them.
    in_doubt: HashSet<RoomCode>,
    found_damage: Option<Instant>,
    next_row: i64,
    started_at: Duration,
    metrics: Arc<Metrics>,
}

impl Writer {
    /// Reads the list of rooms and the journal, but no room's log.
    pub fn recover(database: Database, metrics: Arc<Metrics>) -> Result<Self, OpenError> {
        let mut listed = database.rooms()?;
        let mut memtable = Memtable::default();
        let mut time = unix_time();
        let mut next_row = 1;
        for row in database.journal()? {
            let mut entries: Vec<Entry> =
                postcard::from_bytes(&row.entries).map_err(|_| corrupt("the journal"))?;
            entries.retain(|entry| {
                listed.get(&entry.code).is_none_or(|it| it.compacted_through < row.id)
            });
            memtable.add(&row, entries);
            time = row.time;
            next_row = row.id + 1;
        }
        listed.retain(|&code, _| memtable.get(code).is_none());
        let compacted = listed.iter().map(|(&code, row)| (code, row.cells, row.last_written));
        let recent = memtable.iter().filter(|(_, log)| log.effect != Effect::Delete);
        let recent = recent.map(|(code, log)| (code, log.cells, log.last_written));
        let all: Vec<_> = compacted.chain(recent).collect();
        database.accept()?;
        let running = database.running_matches(all.iter().map(|room| room.0))?;
        let room = |(code, cells, last_used)| {
            let lease = Lease { epoch: 1, offset: 1 };
            let has_running_match = running.contains(&code);
            (code, StoredRoom { lease, is_held: false, cells, last_used, has_running_match })
        };
        let now = Instant::now();
        let uptime = Uptime::start(now, RENEWAL_LASTS);
        Ok(Self {
            clock: Clock::new(&uptime, time, now),
            clock_changes: watch::Sender::new(()),
            uptime,
            is_failing: Arc::default(),
            rooms: all.into_iter().map(room).collect(),
            held_rooms: 0,
            in_doubt: HashSet::new(),
            found_damage: None,
            started_at: time,
            database,
            shared_archive: None,
            memtable,
            next_row,
            metrics,
        })
    }

    /// Sends the games that are here already to `archive`, and all later ones too.
    pub fn share_archive(&mut self, mut archive: SharedArchive) -> Result<(), OpenError> {
        self.database.move_games_to(&mut archive)?;
        self.shared_archive = Some(archive);
        Ok(())
    }

    pub fn board_sizes(&self) -> Vec<(RoomCode, usize)> {
        self.rooms.iter().map(|(&code, room)| (code, room.cells)).collect()
    }

    pub fn run(mut self, queue: &Receiver<Job>) {
        let mut last_append = Instant::now();
        let mut last_commit = last_append;
        loop {
            let is_failing = self.is_failing.load(Ordering::Relaxed);
            if !is_failing && self.uptime.renew(Instant::now(), RENEWAL_LASTS) {
                self.clock_changes.send_replace(());
            }
            let is_busy = self.held_rooms > 0 || is_failing || !self.memtable.is_empty();
            let heartbeat = if is_busy { BUSY_HEARTBEAT } else { IDLE_HEARTBEAT };
            let until_heartbeat = heartbeat.saturating_sub(last_commit.elapsed());
            let first = match queue.recv_timeout(until_heartbeat.min(RENEWAL_INTERVAL)) {
                Ok(job) => job,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    if last_commit.elapsed() >= heartbeat
                        && !self.tidy(last_append.elapsed() >= QUIET)
                    {
                        last_commit = Instant::now();
                    }
                    continue;
                }
            };
            let mut batches = Vec::new();
            let mut others = Vec::new();
            for job in [first].into_iter().chain(queue.try_iter()) {
                match job {
                    Job::Append(batch, reply) => batches.push((batch, reply)),
                    other => others.push(other),
                }
            }
            if !batches.is_empty() {
                self.append(batches);
                last_append = Instant::now();
                last_commit = last_append;
            }
            for job in others {
                match job {
                    Job::Run(work) => work(&mut self),
                    Job::Append(..) => {}
                    Job::Close(closed) => {
                        _ = self.commit(Commit::default(), 0);
                        drop(self);
                        _ = closed.send(());
                        return;
                    }
                }
            }
        }
    }

    /// Stores the time, and compacts a little. Returns whether more compaction should follow at once.
    fn tidy(&mut self, is_quiet: bool) -> bool {
        let now = if is_quiet { Duration::MAX } else { self.clock.now() };
        let before = self.memtable.len();
        _ = self.commit(Commit::default(), self.memtable.due(now, QUIET_COMPACTIONS));
        before - self.memtable.len() == QUIET_COMPACTIONS
    }

    /// Commits every append that isn't fenced, all in one transaction.
    fn append(&mut self, batches: Vec<(Vec<Append>, oneshot::Sender<Outcomes>)>) {
        let mut commit = Commit::default();
        let mut accepted = Vec::new();
        let mut replies = Vec::new();
        for (batch, reply) in batches {
            let mut check = |append: Append| {
                let Append {
                    code, lease, bytes, replaces, archive, cells, has_running_match, ..
                } = append;
                let room = self.rooms.get(&code);
                if room.map_or(Lease::NEW_ROOM, |room| room.lease) != lease {
                    return Err(StoreError::Fenced);
                }
                if room.is_some_and(|room| room.has_running_match) != has_running_match {
                    commit.running_matches.push((code, has_running_match));
                }
                let statements = |mut write| {
                    self.shared_archive.iter().for_each(|it| it.credit_owner(&mut write));
                    writes::statements(code, write, unix_time())
                };
                commit.archive.extend(archive.into_iter().map(statements));
                accepted.push((code, cells, has_running_match, !bytes.is_empty()));
                if !bytes.is_empty() {
                    let effect = if replaces { Effect::Replace } else { Effect::Append };
                    commit.entries.push(Entry { code, effect, cells, bytes });
                }
                Ok(())
            };
            replies.push((batch.into_iter().map(&mut check).collect::<Outcomes>(), reply));
        }
        let now = self.clock.now();
        let outcome =
            self.commit(commit, self.memtable.due(now, accepted.len() + EXTRA_COMPACTIONS));
        for (code, cells, has_running_match, is_use) in accepted {
            match outcome {
                Ok(()) => self.advance(code, cells, has_running_match, is_use.then_some(now)),
                Err(StoreError::Unknown) => _ = self.in_doubt.insert(code),
                Err(_) => {}
            }
        }
        for (checks, reply) in replies {
            _ = reply.send(checks.into_iter().map(|check| check.and(outcome)).collect());
        }
    }

    fn advance(
        &mut self,
        code: RoomCode,
        cells: usize,
        has_running_match: bool,
        used: Option<Duration>,
    ) {
        let room = self.rooms.entry(code).or_insert_with(|| {
            self.held_rooms += 1;
            let last_used = self.started_at;
            StoredRoom {
                lease: Lease::NEW_ROOM,
                is_held: true,
                cells,
                last_used,
                has_running_match,
            }
        });
        room.lease.offset += 1;
        room.cells = cells;
        room.has_running_match = has_running_match;
        room.last_used = used.unwrap_or(room.last_used);
    }

    pub fn acquire(&mut self, code: RoomCode) -> Result<Option<AcquiredLog>, StoreError> {
        if self.in_doubt.contains(&code) {
            self.commit(Commit::default(), 0).map_err(|_| StoreError::Unknown)?;
        }
        let Some(room) = self.rooms.get_mut(&code) else { return Ok(None) };
        let recent = self.memtable.get(code);
        let mut bytes = match recent {
            Some(recent) if recent.effect != Effect::Append => Vec::new(),
            _ => self.database.log(code).map_err(|error| {
                let _room = tracing::error_span!("room", %code).entered();
                error.report("can't load a room", &self.metrics)
            })?,
        };
        bytes.extend(recent.into_iter().flat_map(|recent| &recent.bytes));
        room.lease.epoch += 1;
        self.held_rooms += usize::from(!std::mem::replace(&mut room.is_held, true));
        Ok(Some(AcquiredLog {
            lease: room.lease,
            bytes,
            clock: self.clock.clone(),
            // Whoever was connected when the last server died has been away since this one began.
            away_since: room.last_used.max(self.started_at),
            has_running_match: room.has_running_match,
        }))
    }

    pub fn release(&mut self, code: RoomCode, lease: Lease, had_members: bool) {
        if let Some(room) = self.rooms.get_mut(&code).filter(|it| it.lease.epoch == lease.epoch) {
            self.held_rooms -= usize::from(std::mem::take(&mut room.is_held));
            if had_members {
                room.last_used = self.clock.now();
            }
        }
    }

    pub fn running_matches(&self) -> Vec<RoomCode> {
        self.unheld(|room| room.has_running_match).collect()
    }

    pub fn expire_rooms(&mut self, lifetime: Duration) -> Result<Vec<RoomCode>, StoreError> {
        let now = self.clock.now();
        let is_expired = |room: &StoredRoom| room.last_used.saturating_add(lifetime) <= now;
        let codes: Vec<_> = self.unheld(is_expired).take(EXPIRED_AT_ONCE).collect();
        if !codes.is_empty() {
            let deletion =
                |&code| Entry { code, effect: Effect::Delete, cells: 0, bytes: Vec::new() };
            let entries = codes.iter().map(deletion).collect();
            let running_matches = codes.iter().map(|&code| (code, false)).collect();
            // The room's own database discards its unfinished moves when it is compacted.
            let archive =
                self.shared_archive.iter().map(|_| vec![writes::discard_unfinished(&codes)]);
            self.commit(Commit { entries, running_matches, archive: archive.collect() }, 0)?;
            codes.iter().for_each(|code| _ = self.rooms.remove(code));
        }
        Ok(codes)
    }

    fn unheld(&self, is_meant: impl Fn(&StoredRoom) -> bool) -> impl Iterator<Item = RoomCode> {
        self.rooms.iter().filter(move |(_, room)| !room.is_held && is_meant(room)).map(|it| *it.0)
    }

    pub fn change_archive(&mut self, statements: &[Statement]) -> Result<(), StoreError> {
        let changed = self.database.change_archive(statements);
        changed.map_err(|error| {
            OpenError::from(error).report("can't change the archive", &self.metrics)
        })
    }

    /// Makes the commit's writes to a shared archive, if there is one, and takes them out of the commit.
    fn write_shared_archive(&mut self, commit: &mut Commit) -> Result<(), StoreError> {
        let Some(archive) = self.shared_archive.as_mut().filter(|_| !commit.archive.is_empty())
        else {
            return Ok(());
        };
        let writes = std::mem::take(&mut commit.archive);
        let written = archive.write(&writes.concat());
        let report = |it| OpenError::from(it).report("can't change the archive", &self.metrics);
        match written.map_err(report) {
            // Damage in the shared archive must neither stop a game nor lose it. The game waits in
            // this database, and moves over at a later start.
            Err(StoreError::Corrupt) => {
                writes.iter().for_each(|statements| _ = self.change_archive(statements));
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// Stores `commit` and the time, and compacts the `compactions` oldest rooms of the memtable.
    fn commit(&mut self, mut commit: Commit, mut compactions: usize) -> Result<(), StoreError> {
        let started = Instant::now();
        self.write_shared_archive(&mut commit)?;
        let entries = postcard::to_vec(&commit.entries).expect("a vector takes any bytes");
        let row = JournalRow { id: self.next_row, time: self.clock.now(), entries };
        if self.found_damage.is_some_and(|at| at.elapsed() < PAUSE_AFTER_DAMAGE) {
            compactions = 0;
        }
        let mut outcome = self.try_commit(&row, &commit, compactions);
        // Damage in the archive, or in one room's compacted log, must not stop every game.
        let mut postponed = Vec::new();
        if outcome == Err(StoreError::Corrupt) && !commit.archive.is_empty() {
            postponed = std::mem::take(&mut commit.archive);
            outcome = self.try_commit(&row, &commit, compactions);
        }
        if outcome == Err(StoreError::Corrupt) {
            self.found_damage = Some(started);
            compactions = 0;
            outcome = self.try_commit(&row, &commit, compactions);
        }
        let was_failing = self.is_failing.swap(outcome.is_err(), Ordering::Relaxed);
        if outcome.is_err() {
            self.metrics.failed_commits.inc();
            self.database.checkpoint();
            return outcome;
        }
        if was_failing {
            tracing::info!("commits work again");
        }
        for statements in postponed {
            _ = self.change_archive(&statements);
        }
        self.metrics.commit_seconds.observe(started.elapsed().as_secs_f64());
        self.next_row += 1;
        self.in_doubt.clear();
        self.memtable.forget(compactions);
        self.memtable.add(&row, commit.entries);
        Ok(())
    }

    fn try_commit(
        &mut self,
        row: &JournalRow,
        commit: &Commit,
        compactions: usize,
    ) -> Result<(), StoreError> {
        // The newest row always stays, since it holds the time.
        let keep_from = self.memtable.first_row_after(compactions).unwrap_or(row.id);
        let compacted = self.memtable.iter().take(compactions);
        self.database.commit(row, commit, compacted, keep_from).map_err(|failure| {
            let kind = if self.is_failing.load(Ordering::Relaxed) {
                failure.error.kind()
            } else {
                failure.error.report("can't commit", &self.metrics)
            };
            if failure.may_be_stored { StoreError::Unknown } else { kind }
        })
    }
}
