//! Commits. Each takes all the appends that have queued, renews the lease, and adds one row to the journal.
//!
//! Commits are numbered, and the database takes each number once. So a commit whose reply is lost is
//! simply sent again, and rooms see only a delay.

use std::collections::hash_map::Entry;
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

#[derive(Default)]
struct Commit {
    uptime: i64,
    codes: Vec<String>,
    replaces: Vec<bool>,
    parts: Vec<Vec<u8>>,
    changes: Vec<RoomChange>,
    /// The statements of each write to the archive.
    archive: Vec<Vec<Statement>>,
    /// The new rooms whose codes turned out to be taken.
    refused: Vec<RoomCode>,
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
        let mut commit = Commit { uptime: self.session.uptime_ms(), ..Commit::default() };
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
            .unwrap_or(Err(DatabaseError::Timeout))?;
        self.node.metrics.commit_seconds.observe(started.elapsed().as_secs_f64());

        let now = Instant::now();
        // A reply may have waited while the process was frozen, so it vouches only for when it was asked for.
        let lasts = (self.renewed_at + RENEWAL_LASTS).saturating_duration_since(now);
        if self.session.uptime.renew(now, lasts) {
            self.node.clock_changes.send_replace(());
        }
        for (checks, reply) in replies {
            let outcome = |(code, check)| match commit.refused.contains(&code) {
                true => Err(StoreError::Fenced),
                false => check,
            };
            _ = reply.send(checks.into_iter().map(outcome).collect());
        }
        let added: usize = commit.parts.iter().map(|part| ENTRY_BYTES + part.len()).sum();
        let before = self.session.journal_bytes.fetch_add(added, Relaxed);
        if (before..before + added).contains(&LARGEST_JOURNAL) {
            _ = self.session.claims.send(claims::Job::Compact(oneshot::channel().0));
        }
        Ok(())
    }

    /// Puts `append` into `commit`, unless it is fenced.
    fn add(&self, append: Append, commit: &mut Commit) -> Result<(), StoreError> {
        let Append { code, lease, bytes, replaces, archive, cells, has_running_match, payer } =
            append;
        let mut rooms = self.session.rooms();
        let is_new = lease == Lease::NEW_ROOM;
        let room = match rooms.entry(code) {
            Entry::Occupied(room) if room.get().lease == lease && !room.get().is_released => {
                room.into_mut()
            }
            Entry::Vacant(entry) if is_new => entry.insert(HeldRoom {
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
        // A commit either works in the end or ends the session, so there is nothing to undo.
        room.lease.offset += 1;
        let counted_cells = counted_cells(cells) as i64;
        if is_new
            || (room.counted_cells, room.has_running_match) != (counted_cells, has_running_match)
        {
            commit.changes.push(RoomChange {
                code,
                is_new,
                clock_offset: room.clock_offset,
                has_running_match,
                counted_cells,
                payer: payer.map(|address| address.to_string()),
                added_cells: counted_cells - room.counted_cells,
            });
            (room.counted_cells, room.has_running_match) = (counted_cells, has_running_match);
        }
        if !bytes.is_empty() {
            room.used_ms = room.clock_offset + commit.uptime;
            commit.codes.push(code.to_string());
            commit.replaces.push(replaces);
            commit.parts.push(bytes);
        }
        let statements = |write| writes::statements(code, write, self.node.unix_time());
        commit.archive.extend(archive.into_iter().map(statements));
        Ok(())
    }

    /// Returns an error only if the node has been retired.
    async fn store(&mut self, commit: &mut Commit) -> Result<(), DatabaseError> {
        let mut postponed = Vec::new();
        let nothing = Commit { uptime: commit.uptime, ..Commit::default() };
        let mut is_stored = false;
        while let Err(error) = self.send(if is_stored { &nothing } else { commit }).await {
            if error.has_code(RETIRED) {
                return Err(error);
            } else if error.has_code(STORED_ALREADY) {
                // It may have yet to reach a synchronous standby. A commit after it waits for both.
                self.last_number += 1;
                is_stored = true;
            } else if let Some(code) = taken_code(&error) {
                self.session.rooms().remove(&code);
                commit.refuse(code);
            } else if error.is_permanent() && !commit.archive.is_empty() {
                // A fault in the archive must not stop every game.
                postponed = std::mem::take(&mut commit.archive);
            } else {
                self.node.note_failed_commit(&error);
                sleep(RETRY_PAUSE).await;
            }
        }
        self.node.note_successful_commit();
        for statements in postponed {
            drop(self.node.archive.execute(statements));
        }
        Ok(())
    }

    async fn send(&mut self, commit: &Commit) -> Result<(), DatabaseError> {
        let owned_rooms = self.session.rooms().len() as i64;
        self.node.metrics.owned_rooms.set(owned_rooms);
        let parameters: [&dyn Parameter; 11] = [
            &self.session.id,
            &(self.last_number + 1),
            &millis(LEASE),
            &commit.uptime,
            &owned_rooms,
            &commit.codes,
            &commit.replaces,
            &commit.parts,
            &writes::to_json(&commit.changes),
            &(commit.changes.iter().filter(|change| change.is_new).count() as i64),
            &commit.changes.iter().map(|change| change.added_cells).sum::<i64>(),
        ];
        let sql = "SELECT commit_to_journal($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)";
        let sent_at = Instant::now();
        self.node.pool.transaction(Some((sql, &parameters)), &commit.archive.concat()).await?;
        self.last_number += 1;
        self.renewed_at = sent_at;
        Ok(())
    }
}

impl Commit {
    fn refuse(&mut self, code: RoomCode) {
        self.refused.push(code);
        self.changes.retain(|change| change.code != code);
        if let Some(entry) = self.codes.iter().position(|it| *it == code.to_string()) {
            self.codes.remove(entry);
            self.replaces.remove(entry);
            self.parts.remove(entry);
        }
    }
}

fn taken_code(error: &DatabaseError) -> Option<RoomCode> {
    let DatabaseError::Refused { detail: Some(code), .. } = error else { return None };
    code.parse().ok().filter(|_| error.has_code(CODE_IS_TAKEN))
}
