//! Commits. Each takes all the appends that have queued, renews the lease, and adds one row to the journal.
//!
//! Commits are numbered, and the database takes each number once. So a commit whose reply is lost is
//! simply sent again, and rooms see only a delay.

use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use cosweep_protocol::RoomCode;
use serde::Serialize;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::{oneshot, watch};
use tokio::time::{sleep, timeout, timeout_at};

use super::error::{CODE_IS_TAKEN, RETIRED, STORED_ALREADY};
use super::node::Node;
use super::pool::Parameter;
use super::session::{HeldRoom, LEASE, RETRY_PAUSE, Session};
use super::{DatabaseError, claims};
use crate::archive::writes;
use crate::budget::counted_cells;
use crate::clock::{RENEWAL_INTERVAL, RENEWAL_LASTS, millis};
use crate::store::{Append, Lease, Outcomes, Statement, StoreError};

/// The journal is compacted early at this size, which bounds the time that a takeover needs.
const LARGEST_JOURNAL: usize = 8 << 20;
/// Compacting an entry takes about as long as compacting this many bytes more.
const ENTRY_BYTES: usize = 100;

pub(super) struct Job(pub Vec<Append>, pub oneshot::Sender<Outcomes>);

struct Commit {
    uptime: i64,
    entries: Vec<Entry>,
    /// The appends that had to be left out after all.
    refused: Vec<(RoomCode, StoreError)>,
}

/// One room's part of a commit.
struct Entry {
    code: RoomCode,
    bytes: Vec<u8>,
    replaces: bool,
    change: Option<RoomChange>,
    archive: Vec<Statement>,
}

/// A room that is new, or whose row in `rooms` is out of date.
#[derive(Serialize)]
struct RoomChange {
    code: RoomCode,
    is_new: bool,
    clock_offset: i64,
    has_running_match: bool,
    counted_cells: i64,
    payer: Option<String>,
    #[serde(skip)]
    added_cells: i64,
}

struct Journal<'a> {
    node: &'a Node,
    session: &'a Session,
    last_number: i64,
    /// When the latest commit that worked was sent.
    renewed_at: Instant,
}

/// Commits until `closing` changes, or until the lease is lost.
pub(super) async fn run(
    node: &Node,
    session: &Session,
    mut queue: UnboundedReceiver<Job>,
    closing: &mut watch::Receiver<()>,
) -> Result<(), DatabaseError> {
    let mut journal = Journal { node, session, last_number: 0, renewed_at: Instant::now() };
    loop {
        let mut jobs = Vec::new();
        let is_closing = tokio::select! {
            biased;
            _ = closing.changed() => true,
            _ = timeout(RENEWAL_INTERVAL, queue.recv_many(&mut jobs, usize::MAX)) => false,
        };
        if is_closing {
            closing.mark_changed();
            jobs.extend(std::iter::from_fn(|| queue.try_recv().ok()));
        }
        journal.append(jobs).await?;
        if is_closing {
            return Ok(());
        }
    }
}

impl Journal<'_> {
    async fn append(&mut self, jobs: Vec<Job>) -> Result<(), DatabaseError> {
        let _turn = self.session.commit_turn.lock().await;
        let mut commit = Commit::new(self.session.uptime_ms());
        let mut replies = Vec::new();
        for Job(batch, reply) in jobs {
            let checks = batch.into_iter().map(|it| (it.code, self.add(it, &mut commit)));
            replies.push((checks.collect::<Vec<_>>(), reply));
        }
        let started = Instant::now();
        // The other nodes may retire this one by then, so its clients had better look for them.
        let lease_ends = self.renewed_at + LEASE;
        timeout_at(lease_ends.into(), self.store(&mut commit))
            .await
            .unwrap_or(Err(DatabaseError::LeaseExpired))?;
        self.node.metrics.commit_seconds.observe(started.elapsed().as_secs_f64());

        self.note_stored(&commit);

        let now = Instant::now();
        // The process may have been frozen since the reply came, so the renewal counts from the sending.
        let lasts = (self.renewed_at + RENEWAL_LASTS).saturating_duration_since(now);
        if self.session.uptime.renew(now, lasts) {
            self.node.clock_changes.send_replace(());
        }
        for (checks, reply) in replies {
            let outcome = |(code, check): (RoomCode, Result<(), StoreError>)| {
                let refusal = commit.refused.iter().find(|refusal| refusal.0 == code);
                check.and(refusal.map_or(Ok(()), |refusal| Err(refusal.1)))
            };
            _ = reply.send(checks.into_iter().map(outcome).collect());
        }
        Ok(())
    }

    fn note_stored(&self, commit: &Commit) {
        let mut rooms = self.session.rooms();
        let mut added = 0;
        for Entry { code, bytes, change, .. } in &commit.entries {
            let Some(room) = rooms.get_mut(code) else { continue };
            if let Some(change) = change {
                (room.counted_cells, room.has_running_match) =
                    (change.counted_cells, change.has_running_match);
            }
            if !bytes.is_empty() {
                room.used_ms = room.used_ms.max(room.clock_offset + commit.uptime);
                added += ENTRY_BYTES + bytes.len();
            }
        }
        let before = self.session.journal_bytes.fetch_add(added, Relaxed);
        if (before..before + added).contains(&LARGEST_JOURNAL) {
            _ = self.session.claims.send(claims::Job::Compact(oneshot::channel().0));
        }
    }

    /// Puts `append` into `commit`, unless it is fenced.
    fn add(&self, append: Append, commit: &mut Commit) -> Result<(), StoreError> {
        let Append { code, lease, bytes, replaces, archive, cells, has_running_match, payer } =
            append;
        let mut rooms = self.session.rooms();
        let is_new = lease == Lease::NEW_ROOM;
        let room = match rooms.entry(code) {
            Occupied(room) if room.get().lease == lease && !room.get().is_released => {
                room.into_mut()
            }
            Vacant(entry) if is_new => entry.insert(HeldRoom {
                lease,
                is_released: false,
                claim: 0,
                clock_offset: self.session.clock_offset,
                used_ms: 0,
                counted_cells: 0,
                has_running_match,
            }),
            _ => return Err(StoreError::Fenced),
        };
        room.lease.offset += 1;
        let counted_cells = counted_cells(cells) as i64;
        let has_changed =
            (room.counted_cells, room.has_running_match) != (counted_cells, has_running_match);
        let change = (is_new || has_changed).then(|| RoomChange {
            code,
            is_new,
            clock_offset: room.clock_offset,
            has_running_match,
            counted_cells,
            payer: payer.map(|address| address.to_string()),
            added_cells: counted_cells - room.counted_cells,
        });
        let statements = |write| writes::statements(code, write, self.node.unix_time());
        let archive = archive.into_iter().flat_map(statements).collect();
        commit.entries.push(Entry { code, bytes, replaces, change, archive });
        Ok(())
    }

    /// Takes the entries that match `is_meant` out of `commit`, and fails their appends with `error`.
    fn refuse(&self, commit: &mut Commit, error: StoreError, is_meant: impl Fn(&Entry) -> bool) {
        let mut rooms = self.session.rooms();
        for Entry { code, change, .. } in commit.entries.extract_if(.., |entry| is_meant(entry)) {
            commit.refused.push((code, error));
            if change.is_some_and(|change| change.is_new) {
                rooms.remove(&code);
            } else if let Some(room) = rooms.get_mut(&code) {
                room.lease.offset -= 1;
            }
        }
    }

    /// Tries until it works or the node has been retired. The caller limits the time.
    async fn store(&mut self, commit: &mut Commit) -> Result<(), DatabaseError> {
        let nothing = Commit::new(commit.uptime);
        let writes_archive = |entry: &Entry| !entry.archive.is_empty();
        // A try that got no answer may yet be stored, so nothing in it can be called refused.
        let (mut is_stored, mut is_in_doubt) = (false, false);
        while let Err(error) = self.send(if is_stored { &nothing } else { commit }).await {
            if error.has_code(RETIRED) {
                return Err(error);
            } else if error.has_code(STORED_ALREADY) {
                // The commit may not have reached a synchronous standby yet. An empty commit waits for that.
                self.last_number += 1;
                is_stored = true;
            } else if let Some(code) = taken_code(&error) {
                self.refuse(commit, StoreError::Fenced, |entry| entry.code == code);
            } else if (error.is_permanent() || error.is_blocked())
                && !is_in_doubt
                && commit.entries.iter().any(writes_archive)
            {
                // A fault or a lock in the archive must not stop the rooms that don't need it.
                error.report("can't change the archive", &self.node.metrics);
                self.refuse(commit, StoreError::Unavailable, writes_archive);
            } else {
                is_in_doubt = true;
                self.node.note_failed_commit(&error);
                sleep(RETRY_PAUSE).await;
            }
        }
        self.node.note_successful_commit();
        Ok(())
    }

    async fn send(&mut self, Commit { uptime, entries, .. }: &Commit) -> Result<(), DatabaseError> {
        let owned_rooms = self.session.rooms().len() as i64;
        self.node.metrics.owned_rooms.set(owned_rooms);
        let logged = entries.iter().filter(|entry| !entry.bytes.is_empty());
        let (codes, replaces, parts): (Vec<_>, Vec<_>, Vec<_>) =
            logged.map(|it| (it.code.to_string(), it.replaces, &it.bytes[..])).collect();
        let changes: Vec<_> = entries.iter().filter_map(|entry| entry.change.as_ref()).collect();
        let archive: Vec<_> = entries.iter().flat_map(|entry| &entry.archive).collect();
        let parameters: [&dyn Parameter; 11] = [
            &self.session.id,
            &(self.last_number + 1),
            &millis(LEASE),
            uptime,
            &owned_rooms,
            &codes,
            &replaces,
            &parts,
            &writes::to_json(&changes),
            &(changes.iter().filter(|change| change.is_new).count() as i64),
            &changes.iter().map(|change| change.added_cells).sum::<i64>(),
        ];
        let sql = "SELECT commit_to_journal($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)";
        let sent_at = Instant::now();
        self.node.pool.transaction(Some((sql, &parameters)), &archive).await?;
        self.last_number += 1;
        self.renewed_at = sent_at;
        Ok(())
    }
}

impl Commit {
    fn new(uptime: i64) -> Self {
        Self { uptime, entries: Vec::new(), refused: Vec::new() }
    }
}

fn taken_code(error: &DatabaseError) -> Option<RoomCode> {
    let DatabaseError::Refused { detail: Some(code), .. } = error else { return None };
    code.parse().ok().filter(|_| error.has_code(CODE_IS_TAKEN))
}
