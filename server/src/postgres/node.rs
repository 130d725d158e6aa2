//! A node's place in the cluster: it joins, watches the other nodes' leases, and joins again after
//! it has lost its own.

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use cosweep_protocol::RoomCode;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_postgres::Row;

use super::pool::{Pool, patiently};
use super::session::{LEASE, Queues, Session};
use super::tables::ArchiveTables;
use super::{DatabaseError, DatabaseUrl, claims, journal, listings, schema};
use crate::clock::{RENEWAL_INTERVAL, from_millis, millis};
use crate::metrics::Metrics;

/// One each for commits, claims, listings, the members, and finding rooms.
const OWN_CONNECTIONS: usize = 5;
/// For what clients ask: the archive, the lobby and their quotas.
const QUERY_CONNECTIONS: usize = 4;
/// After a node's failure, a room's clock waits this long for the first player to return. Today's
/// clients give up a silent connection within 9 seconds, but those of release 0.1.0 need up to 40.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(40);

pub(super) struct Node {
    pub pool: Pool,
    pub archive: ArchiveTables,
    pub metrics: Arc<Metrics>,
    pub clock_changes: watch::Sender<()>,
    pub members: watch::Sender<Members>,
    /// Scratch rooms outlive a session, since they need no database.
    scratch_rooms: Mutex<HashSet<RoomCode>>,
    /// Between two sessions, this is the one that has ended.
    session: watch::Sender<Arc<Session>>,
    address: String,
    last_commit_failed: AtomicBool,
}

/// The nodes that have a lease, from the oldest.
pub(crate) struct Members {
    pub nodes: Vec<Member>,
    /// When the database was asked. A node that joined later is missing.
    pub asked_at: Instant,
    /// The database's time since 1970. A node's own date may be wrong.
    unix_time: Duration,
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub id: i64,
    /// Where its peers reach it.
    pub address: String,
    pub owned_rooms: u64,
}

impl Member {
    pub(super) fn from_row(row: &Row) -> Self {
        let owned_rooms = row.get::<_, i64>("owned_rooms").unsigned_abs();
        Self { id: row.get("id"), address: row.get("address"), owned_rooms }
    }
}

impl Node {
    /// The node's connections belong to the runtime that this is called in.
    pub async fn join(
        url: &DatabaseUrl,
        address: String,
        metrics: Arc<Metrics>,
    ) -> Result<(Self, Queues), DatabaseError> {
        let pool = schema::open(url, OWN_CONNECTIONS).await?;
        let (session, queues) = Session::start(&pool, &address).await?;
        tracing::info!(node = session.id, address, "joined the cluster");
        let node = Self {
            archive: ArchiveTables::new(Pool::new(url, QUERY_CONNECTIONS)?, Arc::clone(&metrics)),
            members: watch::Sender::new(tick(&pool).await?.0),
            session: watch::Sender::new(session),
            clock_changes: watch::Sender::new(()),
            last_commit_failed: AtomicBool::new(false),
            scratch_rooms: Mutex::default(),
            pool,
            metrics,
            address,
        };
        Ok((node, queues))
    }

    pub fn session(&self) -> Arc<Session> {
        Arc::clone(&self.session.borrow())
    }

    /// Adds or removes one of this node's scratch rooms, and tells the other nodes.
    pub fn set_scratch_room(&self, code: RoomCode, exists: bool) {
        let mut rooms = self.scratch_rooms();
        if exists {
            rooms.insert(code)
        } else {
            rooms.remove(&code)
        };
        _ = self.session().listings.send(listings::Job::Scratch { code, exists });
    }

    fn scratch_rooms(&self) -> MutexGuard<'_, HashSet<RoomCode>> {
        self.scratch_rooms.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn unix_time(&self) -> Duration {
        let members = self.members.borrow();
        members.unix_time + members.asked_at.elapsed()
    }

    pub fn is_failing(&self) -> bool {
        self.last_commit_failed.load(Relaxed) || self.session().clock().is_stopped(Instant::now())
    }

    pub fn note_failed_commit(&self, error: &DatabaseError) {
        self.metrics.failed_commits.inc();
        if !self.last_commit_failed.swap(true, Relaxed) {
            tracing::error!(%error, "can't commit; still trying");
        }
    }

    pub fn note_successful_commit(&self) {
        if self.last_commit_failed.swap(false, Relaxed) {
            tracing::info!("commits work again");
        }
    }

    /// Keeps the node in the cluster until `closing` changes. Then it hands its rooms over.
    pub async fn stay(&self, mut queues: Queues, closing: &mut watch::Receiver<()>) {
        loop {
            let session = self.session();
            let Queues { appends, claims, listings } = queues;
            let ended = tokio::select! {
                ended = journal::run(self, &session, appends, closing) => ended,
                never = claims::run(self, &session, claims) => never,
                never = listings::run(self, &session, listings) => never,
                never = self.watch_members(session.id) => never,
            };
            session.uptime.end();
            self.metrics.owned_rooms.set(0);
            let Err(error) = ended else { return self.leave(&session).await };

            tracing::error!(%error, node = session.id, "lost the lease; its rooms go to other nodes");
            session.rooms().clear();
            self.metrics.lost_leases.inc();
            self.clock_changes.send_replace(());
            queues = tokio::select! {
                queues = self.rejoin(session.id) => queues,
                _ = closing.changed() => return,
            };
        }
    }

    async fn leave(&self, session: &Session) {
        let retired = timeout(LEASE, self.retire(session.id, false, Duration::ZERO)).await;
        match retired.unwrap_or(Err(DatabaseError::Timeout)) {
            Ok(rooms) => tracing::info!(rooms, "handed the rooms over"),
            Err(error) => tracing::warn!(%error, "the rooms will move once the lease has expired"),
        }
    }

    async fn rejoin(&self, old_id: i64) -> Queues {
        let mut last_error = String::new();
        loop {
            self.pool.clear();
            self.archive.pool.clear();
            let attempt = async {
                // A newer node may have migrated the schema meanwhile.
                patiently(schema::check(&self.pool)).await?;
                self.retire(old_id, false, PAUSE_AFTER_FAILURE).await?;
                Session::start(&self.pool, &self.address).await
            };
            match attempt.await.map_err(|error| error.to_string()) {
                Ok((session, queues)) => {
                    tracing::info!(node = session.id, "joined the cluster again");
                    self.last_commit_failed.store(false, Relaxed);
                    // The lock is held until the session is replaced, so no change goes to the old session.
                    let scratch_rooms = self.scratch_rooms();
                    for &code in scratch_rooms.iter() {
                        _ = session.listings.send(listings::Job::Scratch { code, exists: true });
                    }
                    self.session.send_replace(session);
                    return queues;
                }
                Err(error) if error != last_error => {
                    tracing::error!(error, "can't join the cluster; still trying");
                    last_error = error;
                }
                Err(_) => {}
            }
            sleep(RENEWAL_INTERVAL).await;
        }
    }

    async fn watch_members(&self, own_id: i64) -> ! {
        let mut was_failing = false;
        loop {
            let ticked = tick(&self.pool).await;
            if let Err(error) = &ticked
                && !was_failing
            {
                tracing::warn!(%error, "can't check the other nodes' leases; still trying");
            }
            was_failing = ticked.is_err();
            if let Ok((mut members, expired)) = ticked {
                for id in expired.into_iter().filter(|&id| id != own_id) {
                    match self.retire(id, true, PAUSE_AFTER_FAILURE).await {
                        Ok(Some(rooms)) => {
                            tracing::warn!(
                                node = id,
                                rooms,
                                "took the rooms of a node whose lease expired"
                            );
                            self.metrics.takeovers.inc_by(rooms.unsigned_abs());
                            members.nodes.retain(|member| member.id != id);
                        }
                        Ok(None) => {}
                        Err(error) => tracing::error!(%error, node = id, "can't retire a node"),
                    }
                }
                self.metrics.nodes.set(members.nodes.len() as i64);
                self.members.send_replace(members);
            }
            sleep(RENEWAL_INTERVAL).await;
        }
    }

    /// Returns how many rooms that freed, unless the node is gone already or has renewed its lease.
    async fn retire(
        &self,
        id: i64,
        only_if_expired: bool,
        pause: Duration,
    ) -> Result<Option<i64>, DatabaseError> {
        let sql = "SELECT retire_node($1, $2, $3)";
        Ok(self.pool.query(sql, &[&id, &only_if_expired, &millis(pause)]).await?[0].get(0))
    }
}

/// Moves the cluster's time on. Returns the members, and those of them whose leases have expired.
async fn tick(pool: &Pool) -> Result<(Members, Vec<i64>), DatabaseError> {
    let sql = "WITH tick AS (
            UPDATE cosweep_cluster SET time_ms = cluster_time(), ticked = clock_timestamp() RETURNING time_ms
        )
        SELECT id, address, owned_rooms, expires_ms < time_ms AS is_expired,
            (1000 * extract(epoch FROM now()))::bigint AS unix_ms
        FROM tick, nodes ORDER BY id";
    let asked_at = Instant::now();
    let rows = pool.query(sql, &[]).await?;
    let first =
        rows.first().ok_or_else(|| DatabaseError::Connection("no node has a lease".into()))?;
    let members = Members {
        nodes: rows.iter().map(Member::from_row).collect(),
        asked_at,
        unix_time: from_millis(first.get("unix_ms")),
    };
    let expired = rows.iter().filter(|row| row.get("is_expired")).map(|row| row.get("id"));
    Ok((members, expired.collect()))
}
