//! Durable logs of bytes, one for each room, and the archive of finished games. All SQL is in this module.
//!
//! One thread owns the database. It takes whatever has queued up, and commits it as one row at the
//! end of a journal, which is the fastest shape that SQLite has. In the background it folds the
//! journal's oldest entries into tables keyed by room, so the journal stays short.

mod archive;
mod database;
mod leaderboards;
mod memtable;
mod open;
mod repair;
mod sql;
mod writer;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use cosweep_protocol::RoomCode;
use cosweep_room::ArchiveWrite;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use crate::metrics::Metrics;
use archive::Archive;
pub(crate) use archive::EXPIRED_AT_ONCE;
pub use archive::remove_game;
pub use open::OpenError;
use writer::Writer;

/// A change to one room's log. The order of fields and variants is part of the stored format.
#[derive(Serialize, Deserialize)]
pub(crate) struct Entry {
    pub code: RoomCode,
    pub effect: Effect,
    /// The size of the room's board.
    pub cells: usize,
    pub bytes: Vec<u8>,
    /// They go to the archive, in the same transaction.
    #[serde(skip)]
    pub archive: Vec<ArchiveWrite>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Effect {
    Append,
    Replace,
    Delete,
}

/// What is known of a stored room without reading its log.
pub(crate) struct RoomRow {
    pub code: RoomCode,
    pub cells: usize,
    pub last_written: Duration,
}

/// The store couldn't do it, and has logged why.
#[derive(Debug)]
pub(crate) struct Failed;

type Reply<T> = oneshot::Sender<Result<T, Failed>>;

enum Job {
    /// Stores the entries, and the time.
    Commit(Vec<Entry>, Duration, Reply<()>),
    Load(RoomCode, Reply<Option<Vec<u8>>>),
    Consult(Box<dyn FnOnce(&Archive<'_>) + Send>),
    Close(Reply<()>),
}

/// Jobs are queued when they are asked for, not when they are awaited, and are done in that order.
/// A room has one commit under way at most, which bounds the queue.
pub(crate) struct Store {
    jobs: mpsc::Sender<Job>,
    is_failing: Arc<AtomicBool>,
}

impl Store {
    /// Also returns the last time that was stored, and the rooms.
    pub fn open(
        folder: &Path,
        metrics: Arc<Metrics>,
    ) -> Result<(Self, Duration, Vec<RoomRow>), OpenError> {
        let is_failing = Arc::default();
        let (writer, time, rooms) =
            Writer::recover(open::open(folder)?, metrics, Arc::clone(&is_failing))?;
        let (jobs, queue) = mpsc::channel();
        thread::Builder::new().name("store".to_owned()).spawn(move || writer.run(&queue))?;
        Ok((Self { jobs, is_failing }, time, rooms))
    }

    /// Succeeds once `entries` and `now` would survive a loss of power. On failure none is stored.
    pub fn commit(
        &self,
        entries: Vec<Entry>,
        now: Duration,
    ) -> impl Future<Output = Result<(), Failed>> + use<> {
        self.ask(move |reply| Job::Commit(entries, now, reply))
    }

    pub fn load(
        &self,
        code: RoomCode,
    ) -> impl Future<Output = Result<Option<Vec<u8>>, Failed>> + use<> {
        self.ask(move |reply| Job::Load(code, reply))
    }

    /// Runs a query, which must be short: commits wait for it.
    pub async fn consult<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Archive<'_>) -> Result<T, OpenError> + Send + 'static,
    ) -> Result<T, Failed> {
        let failed = |error: OpenError| {
            tracing::error!(%error, "can't use the archive");
            Failed
        };
        self.ask(|reply| {
            Job::Consult(Box::new(move |it| _ = reply.send(query(it).map_err(failed))))
        })
        .await
    }

    /// Finishes the queued jobs, and frees the folder.
    pub async fn close(&self) {
        _ = self.ask(Job::Close).await;
    }

    /// Whether the latest commit failed.
    pub fn is_failing(&self) -> bool {
        self.is_failing.load(Ordering::Relaxed)
    }

    fn ask<T, F: FnOnce(Reply<T>) -> Job>(
        &self,
        job: F,
    ) -> impl Future<Output = Result<T, Failed>> + use<T, F> {
        let (reply, answer) = oneshot::channel();
        _ = self.jobs.send(job(reply));
        async { answer.await.unwrap_or(Err(Failed)) }
    }
}
