//! One stay of a node in the cluster, under one lease.
//!
//! A session ends when the node stops, when the others retire it, or when it can't commit for as long as
//! a lease lasts. It never comes back: all of its rooms end with it, and the node starts a new one.

use std::collections::HashMap;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use cosweep_protocol::RoomCode;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::sleep;

use super::pool::Pool;
use super::{DatabaseError, claims, journal, listings};
use crate::clock::{Clock, RENEWAL_LASTS, Uptime, millis};
use crate::store::Lease;

/// A node that hasn't committed for this long loses its rooms.
pub(crate) const LEASE: Duration = Duration::from_secs(5);
/// Keeps a node from hammering a database that is failing.
pub(super) const RETRY_PAUSE: Duration = Duration::from_millis(100);

pub(super) struct Session {
    /// The node's id.
    pub id: i64,
    /// What only those who can read the database know.
    pub secret: Vec<u8>,
    pub uptime: Arc<Uptime>,
    /// How far the clocks of new rooms are ahead of the uptime.
    pub clock_offset: i64,
    /// Held while a commit is under way.
    pub commit_turn: tokio::sync::Mutex<()>,
    /// The size of the journal since it was last compacted, about.
    pub journal_bytes: AtomicUsize,
    /// A room has one operation under way at most, which bounds the first two queues. The third
    /// grows only while the database is away, which soon ends the session.
    pub appends: UnboundedSender<journal::Job>,
    pub claims: UnboundedSender<claims::Job>,
    pub listings: UnboundedSender<listings::Job>,
    rooms: Mutex<HashMap<RoomCode, HeldRoom>>,
}

/// Dropping these fails every operation that is under way.
pub(super) struct Queues {
    pub appends: UnboundedReceiver<journal::Job>,
    pub claims: UnboundedReceiver<claims::Job>,
    pub listings: UnboundedReceiver<listings::Job>,
}

/// A room that the database has down as this node's. The database fences the node as a whole, so a
/// room's own lease is only kept here.
pub(super) struct HeldRoom {
    pub lease: Lease,
    /// It stays this node's until its entries have left the journal.
    pub is_released: bool,
    pub claim: i64,
    pub clock_offset: i64,
    /// On the room's own clock.
    pub used_ms: i64,
    pub counted_cells: i64,
    pub has_running_match: bool,
}

impl Session {
    pub async fn start(pool: &Pool, address: &str) -> Result<(Arc<Self>, Queues), DatabaseError> {
        let sql = "INSERT INTO nodes (address, expires_ms) VALUES ($1, cluster_time() + $2)
            RETURNING id, cluster_time(), (SELECT secret FROM cosweep_cluster)";
        let joined = pool.query(sql, &[&address.to_owned(), &millis(LEASE)]).await?;
        let (appends, append_queue) = unbounded_channel();
        let (claims, claim_queue) = unbounded_channel();
        let (listings, listing_queue) = unbounded_channel();
        let session = Self {
            id: joined[0].get(0),
            uptime: Uptime::start(Instant::now(), RENEWAL_LASTS),
            clock_offset: joined[0].get(1),
            secret: joined[0].get(2),
            commit_turn: tokio::sync::Mutex::new(()),
            journal_bytes: AtomicUsize::new(0),
            appends,
            claims,
            listings,
            rooms: Mutex::default(),
        };
        let queues = Queues { appends: append_queue, claims: claim_queue, listings: listing_queue };
        Ok((Arc::new(session), queues))
    }

    pub fn rooms(&self) -> MutexGuard<'_, HashMap<RoomCode, HeldRoom>> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn clock(&self) -> Clock {
        Clock::with_offset(&self.uptime, self.clock_offset)
    }

    pub fn uptime_ms(&self) -> i64 {
        self.uptime.millis_at(Instant::now())
    }
}

/// Repeats `attempt` until it works, or fails for good. If the database stays away, the session ends
/// and takes the caller with it.
pub(super) async fn persist<T, F: Future<Output = Result<T, DatabaseError>>>(
    mut attempt: impl FnMut() -> F,
) -> Result<T, DatabaseError> {
    loop {
        match attempt().await {
            Err(error) if !error.is_permanent() => {
                tracing::debug!(%error, "trying the database again");
            }
            outcome => return outcome,
        }
        sleep(RETRY_PAUSE).await;
    }
}
