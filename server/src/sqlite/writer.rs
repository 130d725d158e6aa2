//! The thread that owns the database.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use cosweep_protocol::RoomCode;

use super::database::{Database, JournalRow};
use super::memtable::Memtable;
use super::sql::corrupt;
use super::{Effect, Entry, Failed, Job, OpenError, Reply, RoomRow};
use crate::metrics::Metrics;

/// A commit folds this many tails more than it adds at most, so folding keeps up in short steps.
const EXTRA_FOLDS: usize = 32;
/// After this long without a job, all that is left is folded.
const QUIET: Duration = Duration::from_secs(3);
const QUIET_FOLDS: usize = 256;

pub(super) struct Writer {
    database: Database,
    tails: Memtable,
    next_row: i64,
    time: Duration,
    metrics: Arc<Metrics>,
    is_failing: Arc<AtomicBool>,
}

impl Writer {
    /// Reads the list of rooms and the journal, but no room's log.
    pub fn recover(
        database: Database,
        metrics: Arc<Metrics>,
        is_failing: Arc<AtomicBool>,
    ) -> Result<(Self, Duration, Vec<RoomRow>), OpenError> {
        let mut rooms: HashMap<_, _> =
            database.rooms()?.into_iter().map(|room| (room.0.code, room)).collect();
        let (mut tails, mut next_row, mut time) = (Memtable::default(), 1, Duration::ZERO);
        for row in database.journal()? {
            let mut entries: Vec<Entry> =
                postcard::from_bytes(&row.entries).map_err(|_| corrupt("the journal"))?;
            entries
                .retain(|entry| rooms.get(&entry.code).is_none_or(|&(_, folded)| folded < row.id));
            tails.add(&row, entries);
            (next_row, time) = (row.id + 1, row.time);
        }
        for (code, tail) in tails.iter() {
            let listing = RoomRow { code, cells: tail.cells, last_written: tail.last_written };
            _ = if tail.effect == Effect::Delete {
                rooms.remove(&code)
            } else {
                rooms.insert(code, (listing, 0))
            };
        }
        database.accept()?;
        let writer = Self { database, tails, next_row, time, metrics, is_failing };
        Ok((writer, time, rooms.into_values().map(|(listing, _)| listing).collect()))
    }

    pub fn run(mut self, queue: &Receiver<Job>) {
        let mut patience = QUIET;
        let closed = loop {
            match queue.recv_timeout(patience) {
                Ok(first) => {
                    patience = QUIET;
                    if let Some(closed) = self.do_jobs([first].into_iter().chain(queue.try_iter()))
                    {
                        break closed;
                    }
                }
                Err(RecvTimeoutError::Timeout) => patience = self.tidy(),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        };
        drop(self);
        _ = closed.send(Ok(()));
    }

    /// Commits the writes among `jobs` together. Returns whom to tell, if one of them is to close.
    fn do_jobs(&mut self, jobs: impl Iterator<Item = Job>) -> Option<Reply<()>> {
        let (mut entries, mut committers, mut loads, mut closed) =
            (Vec::new(), Vec::new(), Vec::new(), None);
        let mut queries = Vec::new();
        for job in jobs {
            match job {
                Job::Commit(more, now, reply) => {
                    entries.extend(more);
                    committers.push(reply);
                    self.time = self.time.max(now);
                }
                Job::Load(code, reply) => loads.push((code, reply)),
                Job::Consult(query) => queries.push(query),
                Job::Close(reply) => closed = Some(reply),
            }
        }
        if !committers.is_empty() {
            let folds = self.tails.due(self.time, committers.len() + EXTRA_FOLDS);
            let is_stored = self.commit(entries, folds);
            for reply in committers {
                _ = reply.send(is_stored.then_some(()).ok_or(Failed));
            }
        }
        for (code, reply) in loads {
            _ = reply.send(self.load(code));
        }
        queries.into_iter().for_each(|query| query(&self.database.archive()));
        closed
    }

    /// Folds some of what is left, and returns how long to wait for a job before doing more.
    fn tidy(&mut self) -> Duration {
        match self.tails.due(Duration::MAX, QUIET_FOLDS) {
            0 if !self.is_failing.load(Ordering::Relaxed) => Duration::MAX,
            folds if self.commit(Vec::new(), folds) => Duration::ZERO,
            _ => QUIET,
        }
    }

    fn commit(&mut self, entries: Vec<Entry>, folds: usize) -> bool {
        let started = Instant::now();
        let encoded = postcard::to_stdvec(&entries).expect("a vector takes any bytes");
        let row = JournalRow { id: self.next_row, time: self.time, entries: encoded };
        // The newest row always stays, since it holds the time.
        let keep_from = self.tails.first_row_after(folds).unwrap_or(row.id);
        let outcome =
            self.database.commit(self.tails.iter().take(folds), keep_from, &row, &entries);
        let was_failing = self.is_failing.swap(outcome.is_err(), Ordering::Relaxed);
        if let Err(error) = outcome {
            if !was_failing {
                tracing::error!(%error, "can't commit; changes are refused until that works again");
            }
            self.metrics.failed_commits.inc();
            self.database.checkpoint();
            return false;
        }
        if was_failing {
            tracing::info!("commits work again");
        }
        self.metrics.commit_seconds.observe(started.elapsed().as_secs_f64());
        self.next_row += 1;
        self.tails.forget(folds);
        self.tails.add(&row, entries);
        true
    }

    fn load(&self, code: RoomCode) -> Result<Option<Vec<u8>>, Failed> {
        let tail = self.tails.get(code);
        let mut log = match tail {
            Some(tail) if tail.effect != Effect::Append => Vec::new(),
            _ => self.database.log(code).map_err(|error| {
                tracing::error!(%error, room = %code, "can't load a room");
                Failed
            })?,
        };
        log.extend(tail.into_iter().flat_map(|tail| &tail.bytes));
        Ok(Some(log).filter(|log| !log.is_empty()))
    }
}
