//! The store's driver for SQLite.
//!
//! One thread writes. It takes whatever has queued up, and commits it as one row at the end of a
//! journal, which is the fastest shape that SQLite has. Little by little it compacts the journal's
//! oldest entries into tables keyed by room, so the journal stays short. The archive is read on a
//! connection of its own.

mod database;
mod memtable;
mod open;
mod repair;
mod shared_archive;
mod sql;
mod writer;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use cosweep_protocol::RoomCode;
use futures::future::BoxFuture;
use rusqlite::Connection;
use tokio::sync::{Mutex, oneshot, watch};
use tracing::Span;

use crate::archive::Archive;
use crate::clock::Clock;
use crate::metrics::Metrics;
use crate::store::{
    AcquiredLog, Append, Lease, Outcomes, Reply, RoomLogs, Statement, Store, StoreError, Tables,
    Value, outcomes_from, reply_from,
};
pub use open::OpenError;
pub(crate) use shared_archive::SharedArchive;
pub use shared_archive::has_own_games;
use writer::{Job, Writer};

struct Sqlite {
    /// A room has one operation under way at most, which bounds this queue.
    jobs: mpsc::Sender<Job>,
    reader: SideConnection,
    clock: Clock,
    clock_changes: watch::Receiver<()>,
    is_failing: Arc<AtomicBool>,
}

/// A connection beside the writer's, which is used on the runtime's threads for blocking work.
#[derive(Clone)]
struct SideConnection {
    /// `None` once the store is closed.
    sqlite: Arc<Mutex<Option<Connection>>>,
    metrics: Arc<Metrics>,
}

/// Opens the database in `folder`. Also returns each stored room, with the size of its board.
///
/// With a `shared_archive`, finished games go there, and the store's own archive stays empty.
pub(crate) fn open(
    folder: &Path,
    shared_archive: Option<SharedArchive>,
    metrics: Arc<Metrics>,
) -> Result<(Store, Vec<(RoomCode, usize)>), OpenError> {
    let mut writer = Writer::recover(open::open(folder)?, Arc::clone(&metrics))?;
    if let Some(archive) = shared_archive {
        writer.share_archive(archive)?;
    }
    let rooms = writer.board_sizes();
    let (jobs, queue) = mpsc::channel();
    let sqlite = Arc::new(Sqlite {
        jobs,
        reader: SideConnection::new(open::connect(folder)?, &metrics),
        clock: writer.clock.clone(),
        clock_changes: writer.clock_changes.subscribe(),
        is_failing: Arc::clone(&writer.is_failing),
    });
    thread::Builder::new().name("store".to_owned()).spawn(move || writer.run(&queue))?;
    Ok((Store { logs: sqlite.clone(), archive: Archive { tables: sqlite, metrics } }, rooms))
}

/// [`open`], but it starts no new database.
pub(crate) fn open_existing(
    folder: &Path,
    metrics: Arc<Metrics>,
) -> Result<(Store, Vec<(RoomCode, usize)>), OpenError> {
    open::check_exists(folder)?;
    open(folder, None, metrics)
}

/// Opens the archive of a server that may be running.
pub(crate) fn open_archive(folder: &Path, metrics: Arc<Metrics>) -> Result<Archive, OpenError> {
    let tables = Arc::new(SideConnection::new(open::open_beside_server(folder)?, &metrics));
    Ok(Archive { tables, metrics })
}

/// Opens a [`SharedArchive`] for queries and upkeep.
pub(crate) fn open_shared_archive(
    folder: &Path,
    metrics: Arc<Metrics>,
) -> Result<Archive, OpenError> {
    let tables = Arc::new(SideConnection::new(open::open_shared(folder)?, &metrics));
    Ok(Archive { tables, metrics })
}

impl Sqlite {
    /// Runs `work` on the writer's thread, after the appends that are queued already.
    fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Writer) -> Result<T, StoreError> + Send + 'static,
    ) -> Reply<T> {
        let (reply, answer) = oneshot::channel();
        _ = self.jobs.send(Job::Run(Box::new(|writer| _ = reply.send(work(writer)))));
        reply_from(answer)
    }
}

impl SideConnection {
    fn new(sqlite: Connection, metrics: &Arc<Metrics>) -> Self {
        Self { sqlite: Arc::new(Mutex::new(Some(sqlite))), metrics: Arc::clone(metrics) }
    }

    fn run<T: Send + 'static>(
        &self,
        failure: &'static str,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Reply<T> {
        let Self { sqlite, metrics } = self.clone();
        let span = Span::current();
        Box::pin(async move {
            let mut sqlite = sqlite.lock_owned().await;
            let run = move || {
                let _span = span.enter();
                let outcome = work(sqlite.as_mut().ok_or(StoreError::Unavailable)?);
                outcome.map_err(|error| OpenError::from(error).report(failure, &metrics))
            };
            tokio::task::spawn_blocking(run).await.unwrap_or(Err(StoreError::Unavailable))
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

    fn append(&self, batch: Vec<Append>) -> BoxFuture<'static, Outcomes> {
        let count = batch.len();
        let (reply, answer) = oneshot::channel();
        _ = self.jobs.send(Job::Append(batch, reply));
        outcomes_from(answer, count)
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
        let reader = Arc::clone(&self.reader.sqlite);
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

impl Tables for Sqlite {
    fn query(&self, statement: Statement) -> Reply<Vec<Vec<Value>>> {
        self.reader.query(statement)
    }

    fn execute(&self, statements: Vec<Statement>) -> Reply<()> {
        self.write(move |writer| writer.change_archive(&statements))
    }
}

impl Tables for SideConnection {
    fn query(&self, statement: Statement) -> Reply<Vec<Vec<Value>>> {
        self.run("can't read the archive", move |sqlite| sql::run_shared(sqlite, &statement))
    }

    fn execute(&self, statements: Vec<Statement>) -> Reply<()> {
        let change = move |sqlite: &mut _| sql::run_in_transaction(sqlite, &statements);
        let task = tokio::spawn(self.run("can't change the archive", change));
        Box::pin(async { task.await.unwrap_or(Err(StoreError::Unavailable)) })
    }
}

#[cfg(test)]
mod keeps_the_contract {
    use super::*;

    fn open(folder: &Path) -> Store {
        super::open(folder, None, Metrics::new().into()).unwrap().0
    }

    crate::store::contract::database_tests!(
        #[cfg(test)]
        open
    );
}
