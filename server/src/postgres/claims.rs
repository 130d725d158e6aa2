//! Taking rooms and giving them back, and compacting the journal, which giving back needs first.
//! It has a connection of its own, so commits never wait for it.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use cosweep_protocol::RoomCode;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::oneshot;
use tokio::time::timeout_at;
use tokio_postgres::Row;

use super::node::Node;
use super::pool::Parameter;
use super::session::{HeldRoom, Session, persist};
use crate::clock::{Clock, from_millis};
use crate::store::{AcquiredLog, Lease, StoreError};

/// A busy room costs one keyed write this often.
const COMPACTION_INTERVAL: Duration = Duration::from_secs(5);
/// The most logs that one statement reads.
const JOBS_AT_ONCE: usize = 100;

type Acquired = Result<Option<AcquiredLog>, StoreError>;

pub(super) enum Job {
    Acquire(RoomCode, oneshot::Sender<Acquired>),
    Release {
        code: RoomCode,
        lease: Lease,
        had_members: bool,
    },
    /// Compact now, so that the rooms that have been released are free.
    Compact(oneshot::Sender<()>),
}

pub(super) async fn run(node: &Node, session: &Session, mut queue: UnboundedReceiver<Job>) -> ! {
    let mut next_compaction = Instant::now() + COMPACTION_INTERVAL;
    let mut claim = 0;
    loop {
        let mut jobs = Vec::new();
        _ = timeout_at(next_compaction.into(), queue.recv_many(&mut jobs, JOBS_AT_ONCE)).await;
        let (mut wanted, mut waiting) = (Vec::new(), Vec::new());
        let mut must_compact = next_compaction <= Instant::now();
        for job in jobs {
            match job {
                Job::Acquire(code, reply) => {
                    // The journal may have entries for a room that is held already.
                    must_compact |= fence(session, code);
                    wanted.push((code, reply));
                }
                Job::Release { code, lease, had_members } => {
                    release(session, code, lease, had_members);
                }
                Job::Compact(reply) => waiting.push(reply),
            }
        }
        let mut compacted = Ok(());
        if must_compact || !waiting.is_empty() {
            compacted = compact(node, session).await;
            next_compaction = Instant::now() + COMPACTION_INTERVAL;
        }
        waiting.into_iter().for_each(|reply| _ = reply.send(()));
        if let Err(error) = compacted {
            wanted.into_iter().for_each(|(_, reply)| _ = reply.send(Err(error)));
        } else if !wanted.is_empty() {
            claim += 1;
            acquire(node, session, claim, wanted).await;
        }
    }
}

/// Voids the lease of a room that is about to be acquired again. Returns whether it is held.
fn fence(session: &Session, code: RoomCode) -> bool {
    let mut rooms = session.rooms();
    let Some(room) = rooms.get_mut(&code) else { return false };
    room.lease.epoch += 1;
    room.is_released = false;
    true
}

fn release(session: &Session, code: RoomCode, lease: Lease, had_members: bool) {
    if let Some(room) = session.rooms().get_mut(&code).filter(|it| it.lease.epoch == lease.epoch) {
        room.is_released = true;
        if had_members {
            room.used_ms = room.clock_offset + session.uptime_ms();
        }
    }
}

async fn compact(node: &Node, session: &Session) -> Result<(), StoreError> {
    // The commit under way may have the last entries of the rooms that were just fenced or released.
    drop(session.commit_turn.lock().await);
    let released = |(code, room): (&RoomCode, &HeldRoom)| {
        room.is_released.then(|| (code.to_string(), room.claim, room.used_ms))
    };
    let (codes, claims, used): (Vec<_>, Vec<_>, Vec<_>) =
        session.rooms().iter().filter_map(released).collect();
    if session.journal_bytes.swap(0, Relaxed) == 0 && codes.is_empty() {
        return Ok(());
    }
    let parameters: [&dyn Parameter; 5] =
        [&session.id, &session.uptime_ms(), &codes, &claims, &used];
    let sql = "SELECT release_rooms($1, $2, $3, $4, $5)";
    persist(|| node.pool.query(sql, &parameters)).await.map_err(|error| {
        session.journal_bytes.fetch_add(1, Relaxed);
        error.report("can't compact the journal", &node.metrics)
    })?;
    session.rooms().retain(|_, room| !room.is_released);
    Ok(())
}

async fn acquire(
    node: &Node,
    session: &Session,
    claim: i64,
    wanted: Vec<(RoomCode, oneshot::Sender<Acquired>)>,
) {
    let codes: Vec<_> = wanted.iter().map(|(code, _)| code.to_string()).collect();
    let parameters: [&dyn Parameter; 4] = [&session.id, &claim, &session.uptime_ms(), &codes];
    let rows =
        persist(|| node.pool.query("SELECT * FROM claim_rooms($1, $2, $3, $4)", &parameters))
            .await
            .map_err(|error| error.report("can't load a room", &node.metrics));
    let by_code: Result<HashMap<&str, &Row>, _> =
        rows.as_ref().map(|rows| rows.iter().map(|row| (row.get("room"), row)).collect());
    for ((code, reply), text) in wanted.into_iter().zip(&codes) {
        _ = reply.send(match by_code.as_ref().map(|rows| rows.get(&**text)) {
            Ok(Some(row)) if row.get("is_owned") => Ok(Some(hold(session, code, claim, row))),
            Ok(Some(_)) => Err(StoreError::Fenced),
            Ok(None) => Ok(None),
            Err(&&error) => Err(error),
        });
    }
}

fn hold(session: &Session, code: RoomCode, claim: i64, row: &Row) -> AcquiredLog {
    let mut rooms = session.rooms();
    let room = rooms.entry(code).or_insert_with(|| HeldRoom {
        // No earlier lease on the room in this session comes near this epoch.
        lease: Lease { epoch: (claim as u64) << 24, offset: 1 },
        is_released: false,
        claim,
        clock_offset: row.get("clock_offset"),
        used_ms: row.get("used"),
        counted_cells: row.get("cells"),
        has_running_match: row.get("is_running"),
    });
    room.claim = claim;
    AcquiredLog {
        lease: room.lease,
        bytes: row.get("log"),
        clock: Clock::with_offset(&session.uptime, room.clock_offset),
        away_since: from_millis(room.used_ms),
        has_running_match: room.has_running_match,
    }
}
