//! The store's driver for SQLite. All SQL is in this module.
//!
//! One thread writes. It takes whatever has queued up, and commits it as one row at the end of a
//! journal, which is the fastest shape that SQLite has. Little by little it compacts the journal's
//! oldest entries into tables keyed by room, so the journal stays short. The archive is read on a
//! connection of its own.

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
use cosweep_protocol::records::{GameSummary, Page};
use cosweep_room::{Analysis, Identity, Leaderboard};
use futures::FutureExt;
use futures::future::BoxFuture;
use rusqlite::Connection;
use tokio::sync::{Mutex, oneshot, watch};
use tracing::{Span, error_span};
use uuid::Uuid;

use crate::clock::Clock;
use crate::metrics::Metrics;
use crate::store::{
    AcquiredLog, Append, Archive, ArchivedGame, Lease, Reply, RoomLogs, Store, StoreError,
};
use archive::ArchiveTables;
pub use archive::remove_game;
pub use open::OpenError;
use writer::{Job, Writer};

struct Sqlite {
    /// A room has one operation under way at most, which bounds this queue.
    jobs: mpsc::Sender<Job>,
    /// `None` once the store is closed.
    reader: Arc<Mutex<Option<Connection>>>,
    clock: Clock,
    clock_changes: watch::Receiver<()>,
    is_failing: Arc<AtomicBool>,
    metrics: Arc<Metrics>,
}

/// Opens the database in `folder`. Also returns each stored room, with the size of its board.
pub(crate) fn open(
    folder: &Path,
    metrics: Arc<Metrics>,
) -> Result<(Store, Vec<(RoomCode, usize)>), OpenError> {
    let writer = Writer::recover(open::open(folder)?, Arc::clone(&metrics))?;
    let rooms = writer.board_sizes();
    let (jobs, queue) = mpsc::channel();
    let sqlite = Arc::new(Sqlite {
        jobs,
        reader: Arc::new(Mutex::new(Some(open::connect(folder)?))),
        clock: writer.clock.clone(),
        clock_changes: writer.clock_changes.subscribe(),
        is_failing: Arc::clone(&writer.is_failing),
        metrics,
    });
    thread::Builder::new().name("store".to_owned()).spawn(move || writer.run(&queue))?;
    Ok((Store { logs: sqlite.clone(), archive: sqlite }, rooms))
}

impl Sqlite {
    /// Runs `work` on the writer's thread, after the appends that are queued already.
    fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Writer) -> Result<T, StoreError> + Send + 'static,
    ) -> Reply<T> {
        let (reply, answer) = oneshot::channel();
        _ = self.jobs.send(Job::Run(Box::new(|writer| _ = reply.send(work(writer)))));
        answer.map(|answer| answer.unwrap_or(Err(StoreError::Unavailable))).boxed()
    }

    fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(ArchiveTables<'_>) -> Result<T, OpenError> + Send + 'static,
    ) -> Reply<T> {
        let reader = Arc::clone(&self.reader);
        let metrics = Arc::clone(&self.metrics);
        let span = Span::current();
        Box::pin(async move {
            let reader = reader.lock_owned().await;
            let read = move || {
                let _span = span.enter();
                let tables = ArchiveTables(reader.as_ref().ok_or(StoreError::Unavailable)?);
                query(tables).map_err(|error| error.report("can't read the archive", &metrics))
            };
            tokio::task::spawn_blocking(read).await.unwrap_or(Err(StoreError::Unavailable))
        })
    }
}

impl RoomLogs for Sqlite {
    fn clock(&self) -> Clock {
        self.clock.clone()
    }

    fn clock_changes(&self) -> watch::Receiver<()> {
        self.clock_changes.clone()
    }

    fn acquire(&self, code: RoomCode) -> Reply<Option<AcquiredLog>> {
        self.write(move |writer| writer.acquire(code))
    }

    fn append(&self, batch: Vec<Append>) -> BoxFuture<'static, Vec<Result<(), StoreError>>> {
        let count = batch.len();
        let (reply, answer) = oneshot::channel();
        _ = self.jobs.send(Job::Append(batch, reply));
        answer.map(move |it| it.unwrap_or_else(|_| vec![Err(StoreError::Unknown); count])).boxed()
    }

    fn release(&self, code: RoomCode, lease: Lease, had_members: bool) {
        _ = self.jobs.send(Job::Run(Box::new(move |it| it.release(code, lease, had_members))));
    }

    fn running_matches(&self) -> Reply<Vec<RoomCode>> {
        self.write(|writer| Ok(writer.running_matches()))
    }

    fn expire_rooms(&self, lifetime: Duration) -> Reply<Vec<RoomCode>> {
        self.write(move |writer| writer.expire_rooms(lifetime))
    }

    fn is_failing(&self) -> bool {
        self.is_failing.load(Ordering::Relaxed)
    }

    fn close(&self) -> Reply<()> {
        let reader = Arc::clone(&self.reader);
        let jobs = self.jobs.clone();
        Box::pin(async move {
            // The last connection to close moves the WAL into the database, and that is the writer's job.
            reader.lock().await.take();
            let (reply, closed) = oneshot::channel();
            _ = jobs.send(Job::Close(reply));
            closed.await.map_err(|_| StoreError::Unavailable)
        })
    }
}

impl Archive for Sqlite {
    fn top(&self, leaderboard: Leaderboard, page: Option<u32>) -> Reply<Page<GameSummary>> {
        self.read(move |tables| tables.top(leaderboard, page))
    }

    fn history(&self, identity: Identity, page: Option<u32>) -> Reply<Page<GameSummary>> {
        self.read(move |tables| tables.history(identity, page))
    }

    fn game(&self, game: Uuid) -> Reply<Option<ArchivedGame>> {
        error_span!("game", %game).in_scope(|| self.read(move |tables| tables.game(game)))
    }

    fn moves(&self, game: Uuid, part: u32) -> Reply<Option<Vec<u8>>> {
        error_span!("game", %game).in_scope(|| self.read(move |tables| tables.moves(game, part)))
    }

    fn save_analysis(&self, game: Uuid, analysis: &Analysis) -> Reply<()> {
        let bytes = analysis.encode();
        self.write(move |writer| writer.change_archive(|it| it.save_analysis(game, &bytes)))
    }

    fn expire_games(&self, lifetime: Duration) -> Reply<usize> {
        self.write(move |writer| writer.change_archive(|it| it.expire(lifetime)))
    }
}

#[cfg(test)]
mod keeps_the_contract {
    use super::*;
    use crate::store::contract::{database_tests, log_tests};

    fn open(folder: &Path) -> Store {
        super::open(folder, Metrics::new().into()).unwrap().0
    }

    thread_local! {
        static FOLDER: tempfile::TempDir = tempfile::tempdir().unwrap();
    }

    log_tests!(|| open(&FOLDER.with(|folder| folder.path().join(Uuid::new_v4().to_string()))).logs);
    database_tests!(open);
}
