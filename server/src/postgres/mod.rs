//! The store's driver for PostgreSQL, which any number of nodes can share.
//!
//! The database is the only authority. A node holds one lease, its row in `nodes`, and owns rooms under
//! it. Each commit updates that row and adds one row to the node's journal, which is several times cheaper
//! than a write for each room. Every few seconds the journal is compacted into `chunks`, by room. When a
//! lease expires, any other node deletes the row, compacts the journal, and frees the rooms.
//!
//! The driver has a thread of its own, so that no load on the others delays a lease's renewal.
//! `schema.sql` has the database's side.

mod claims;
mod directory;
mod error;
mod hosts;
mod import;
mod import_tables;
mod journal;
mod listings;
mod node;
mod pool;
mod schema;
mod session;
mod tables;
#[cfg(test)]
mod tests;
mod tls;
mod url;

use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use cosweep_protocol::RoomCode;
use futures::future::BoxFuture;
use tokio::sync::{mpsc, oneshot, watch};

use crate::archive::{Archive, writes};
use crate::clock::{Clock, millis};
use crate::metrics::Metrics;
use crate::store::{
    AcquiredLog, Append, Lease, Outcomes, Reply, RoomLogs, Statement, Store, StoreError, Tables,
    Value, outcomes_from, reply_from, statement,
};
pub(crate) use directory::{Directory, Location, ScratchEntry};
pub use error::DatabaseError;
pub use import::Imported;
pub(crate) use import::import;
pub(crate) use node::Member;
use node::Node;
pub(crate) use session::LEASE;
use tables::ArchiveTables;
pub use url::DatabaseUrl;

/// So that deleting a great many rooms is no one long commit.
const EXPIRED_AT_ONCE: i64 = 1000;

struct Postgres {
    node: Arc<Node>,
    /// The driver's thread holds the only receiver, until it has handed the rooms over.
    closing: watch::Sender<()>,
}

/// Joins the cluster in the database at `url`, as the node that its peers reach at `address`.
pub(crate) fn open(
    url: &DatabaseUrl,
    address: String,
    metrics: Arc<Metrics>,
) -> io::Result<Result<(Store, Directory), DatabaseError>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (closing, mut is_closing) = watch::channel(());
    let (searches, search_queue) = mpsc::unbounded_channel();
    let (report, joined) = std::sync::mpsc::channel();
    let (url, own_metrics) = (url.clone(), Arc::clone(&metrics));
    let run = async move {
        match Node::join(&url, address, own_metrics).await {
            Ok((node, queues)) => {
                let node = Arc::new(node);
                _ = report.send(Ok(Arc::clone(&node)));
                tokio::select! {
                    () = node.stay(queues, &mut is_closing) => {}
                    never = directory::search(&node, search_queue) => never,
                }
            }
            Err(error) => _ = report.send(Err(error)),
        }
    };
    thread::Builder::new().name("store".to_owned()).spawn(move || runtime.block_on(run))?;
    Ok(joined.recv().map_err(io::Error::other)?.map(|node| {
        let postgres = Arc::new(Postgres { node: Arc::clone(&node), closing });
        let archive = Archive { tables: postgres.clone(), metrics };
        (Store { logs: postgres, archive }, Directory { node, searches })
    }))
}

/// Opens the archive without joining the cluster.
pub(crate) async fn open_archive(
    url: &DatabaseUrl,
    metrics: Arc<Metrics>,
) -> Result<Archive, DatabaseError> {
    let pool = schema::open(url, 1).await?;
    Ok(Archive { tables: Arc::new(ArchiveTables::new(pool, Arc::clone(&metrics))), metrics })
}

impl Postgres {
    /// The codes that `query` gives, once the rooms that this node has released are free.
    fn free_rooms(&self, query: Statement) -> Reply<Vec<RoomCode>> {
        let (reply, compacted) = oneshot::channel();
        _ = self.node.session().claims.send(claims::Job::Compact(reply));
        let node = Arc::clone(&self.node);
        Box::pin(async move {
            compacted.await.map_err(|_| StoreError::Unavailable)?;
            Ok(directory::codes(&node.archive.rows(query).await?))
        })
    }
}

impl RoomLogs for Postgres {
    fn clock(&self) -> Clock {
        self.node.session().clock()
    }

    fn clock_changes(&self) -> watch::Receiver<()> {
        self.node.clock_changes.subscribe()
    }

    fn acquire(&self, code: RoomCode) -> Reply<Option<AcquiredLog>> {
        let (reply, answer) = oneshot::channel();
        _ = self.node.session().claims.send(claims::Job::Acquire(code, reply));
        reply_from(answer)
    }

    fn append(&self, batch: Vec<Append>) -> BoxFuture<'static, Outcomes> {
        let count = batch.len();
        let (reply, answer) = oneshot::channel();
        _ = self.node.session().appends.send(journal::Job(batch, reply));
        outcomes_from(answer, count)
    }

    fn release(&self, code: RoomCode, lease: Lease, had_members: bool) {
        _ = self.node.session().claims.send(claims::Job::Release { code, lease, had_members });
    }

    fn running_matches(&self) -> Reply<Vec<RoomCode>> {
        // A room whose clock is waiting for its players is left to them.
        self.free_rooms(statement!(
            "SELECT code FROM rooms
             WHERE has_running_match AND node IS NULL AND as_of_ms <= (SELECT cluster_time())"
        ))
    }

    fn expire_rooms(&self, lifetime: Duration) -> Reply<Vec<RoomCode>> {
        let expire = statement!("SELECT expire_rooms($1, $2)", millis(lifetime), EXPIRED_AT_ONCE);
        let (expired, node) = (self.free_rooms(expire), Arc::clone(&self.node));
        Box::pin(async move {
            let codes = expired.await?;
            if !codes.is_empty() {
                node.archive.execute(vec![writes::discard_unfinished(&codes)]).await?;
            }
            Ok(codes)
        })
    }

    fn is_failing(&self) -> bool {
        self.node.is_failing()
    }

    fn close(&self) -> Reply<()> {
        let closing = self.closing.clone();
        closing.send_replace(());
        Box::pin(async move {
            closing.closed().await;
            Ok(())
        })
    }
}

impl Tables for Postgres {
    fn query(&self, statement: Statement) -> Reply<Vec<Vec<Value>>> {
        self.node.archive.query(statement)
    }

    fn execute(&self, statements: Vec<Statement>) -> Reply<()> {
        self.node.archive.execute(statements)
    }

    fn unix_time(&self) -> Duration {
        self.node.unix_time()
    }
}
