//! What the nodes know together: who they are, who owns which room, the lobby and the quotas.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

use cosweep_protocol::records::PublicRoom;
use cosweep_protocol::{Mode, RoomCode};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use tokio::sync::{oneshot, watch};
use tokio_postgres::Row;

use super::listings::Job;
use super::node::{Member, Members, Node};
use crate::archive::writes::to_json;
use crate::budget::Usage;
use crate::lobby::{NewestRoom, RankedListing};
use crate::store::{Statement, StoreError, statement};

/// The most rooms that one statement looks for.
const SEARCHES_AT_ONCE: usize = 500;
/// A room that quick play has announced is stored within this time, or not at all.
const TIME_TO_OPEN_MS: i64 = 1000;

#[derive(Clone)]
pub(crate) struct Directory {
    pub(super) node: Arc<Node>,
    pub(super) searches: UnboundedSender<Search>,
}

#[derive(Clone, Debug)]
pub(crate) enum Location {
    /// This node owns the room, or nobody does.
    Here,
    At(Member),
    Nowhere,
}

pub(super) type Search = (RoomCode, oneshot::Sender<Location>);

/// Keeps a scratch room known to the other nodes.
pub(crate) struct ScratchEntry {
    code: RoomCode,
    node: Arc<Node>,
}

impl Drop for ScratchEntry {
    fn drop(&mut self) {
        self.node.set_scratch_room(self.code, false);
    }
}

impl Directory {
    /// What only those who can read the database know.
    pub fn secret(&self) -> Vec<u8> {
        self.node.session().secret.clone()
    }

    /// It changes when the node joins again.
    pub fn own_id(&self) -> i64 {
        self.node.session().id
    }

    pub fn owned_rooms(&self) -> u64 {
        self.node.session().rooms().len() as u64
    }

    pub fn members(&self) -> watch::Receiver<Members> {
        self.node.members.subscribe()
    }

    /// The answer may be out of date by the time that it comes.
    pub async fn locate(&self, code: RoomCode) -> Result<Location, StoreError> {
        self.check_lease()?;
        if self.node.session().rooms().contains_key(&code) {
            return Ok(Location::Here);
        }
        let (reply, answer) = oneshot::channel();
        _ = self.searches.send((code, reply));
        answer.await.map_err(|_| StoreError::Unavailable)
    }

    /// Fails while the node has no lease. Its clients had better try another node.
    pub fn check_lease(&self) -> Result<(), StoreError> {
        if self.node.session().clock().has_ended() { Err(StoreError::Unavailable) } else { Ok(()) }
    }

    pub async fn add_scratch_room(&self, code: RoomCode) -> Result<ScratchEntry, StoreError> {
        let entry = ScratchEntry { code, node: Arc::clone(&self.node) };
        self.node.set_scratch_room(code, true);
        self.flush().await.map(|()| entry)
    }

    pub async fn stored_rooms(&self) -> Result<u64, StoreError> {
        let rows = self.query(statement!("SELECT rooms FROM totals")).await?;
        Ok(rows[0].get::<_, i64>(0).unsigned_abs())
    }

    /// What all stored rooms take, and what those that `payer` pays for take.
    pub async fn usage(&self, payer: IpAddr) -> Result<(Usage, Usage), StoreError> {
        let sql = "SELECT * FROM totals,
            (SELECT count(*), coalesce(sum(counted_cells), 0)::bigint FROM rooms WHERE payer = $1) AS own";
        let rows = self.query(statement!(sql, payer.to_string())).await?;
        let number = |column| rows[0].get::<_, i64>(column).unsigned_abs();
        Ok((
            Usage { rooms: number(0), cells: number(1) },
            Usage { rooms: number(2), cells: number(3) },
        ))
    }

    pub fn update_lobby(&self, code: RoomCode, listing: Option<RankedListing>) {
        _ = self.node.session().listings.send(Job::Lobby(code, listing));
    }

    pub async fn lobby(&self, skipped: usize, count: usize) -> Result<Vec<PublicRoom>, StoreError> {
        self.flush().await?;
        let sql = "SELECT entry FROM lobby WHERE node IN (SELECT id FROM nodes)
            ORDER BY rank, code LIMIT $1 OFFSET $2";
        let rows = self.query(statement!(sql, count as i64, skipped as i64)).await?;
        Ok(rows.iter().filter_map(|row| serde_json::from_str(row.get(0)).ok()).collect())
    }

    pub async fn quick_play_rooms(
        &self,
        mode: Mode,
        count: usize,
    ) -> Result<Vec<RoomCode>, StoreError> {
        self.flush().await?;
        let sql = "SELECT code FROM lobby WHERE mode = $1 AND quick_play_rank IS NOT NULL
            AND node IN (SELECT id FROM nodes) ORDER BY quick_play_rank, code LIMIT $2";
        Ok(codes(&self.query(statement!(sql, to_json(&mode), count as i64)).await?))
    }

    pub async fn newest_quick_room(&self, mode: Mode) -> Result<Option<NewestRoom>, StoreError> {
        let sql =
            "SELECT code, cluster_time() < opened_ms + $2 FROM newest_quick_rooms WHERE mode = $1";
        let rows = self.query(statement!(sql, to_json(&mode), TIME_TO_OPEN_MS)).await?;
        Ok(codes(&rows).pop().map(|code| NewestRoom { code, may_be_opening: rows[0].get(1) }))
    }

    /// Returns `false` if another node has replaced `old` first.
    pub async fn replace_newest_quick_room(
        &self,
        mode: Mode,
        old: Option<RoomCode>,
        new: RoomCode,
    ) -> Result<bool, StoreError> {
        let sql = "INSERT INTO newest_quick_rooms AS newest VALUES ($1, $2, cluster_time()) ON CONFLICT (mode)
            DO UPDATE SET code = $2, opened_ms = excluded.opened_ms WHERE newest.code = $3 RETURNING 1";
        let old = old.map(String::from).unwrap_or_default();
        Ok(!self.query(statement!(sql, to_json(&mode), new.to_string(), old)).await?.is_empty())
    }

    /// Waits until the other nodes can see what this one has listed so far.
    async fn flush(&self) -> Result<(), StoreError> {
        let (reply, flushed) = oneshot::channel();
        _ = self.node.session().listings.send(Job::Flush(reply));
        flushed.await.map_err(|_| StoreError::Unavailable)
    }

    async fn query(&self, statement: Statement) -> Result<Vec<Row>, StoreError> {
        self.check_lease()?;
        self.node.archive.rows(statement).await
    }
}

/// The codes in the first column.
pub(super) fn codes(rows: &[Row]) -> Vec<RoomCode> {
    rows.iter().filter_map(|row| row.get::<_, &str>(0).parse().ok()).collect()
}

/// Looks for rooms, many with each statement, so that a crowd that reconnects costs the database little.
pub(super) async fn search(node: &Node, mut queue: UnboundedReceiver<Search>) -> ! {
    let sql = "SELECT code, id, address, owned_rooms FROM (
            SELECT code, node FROM rooms WHERE code = ANY ($1) UNION ALL
            SELECT code, node FROM scratch_rooms WHERE code = ANY ($1)
        ) AS found LEFT JOIN nodes ON id = node";
    loop {
        let mut searches = Vec::new();
        if queue.recv_many(&mut searches, SEARCHES_AT_ONCE).await == 0 {
            std::future::pending::<()>().await;
        }
        let wanted: Vec<_> = searches.iter().map(|(code, _)| code.to_string()).collect();
        // The commits run into the same failure, and report it.
        let Ok(rows) = node.pool.query(sql, &[&wanted]).await else { continue };
        let own_id = node.session().id;
        let location = |row: &Row| match row.get::<_, Option<i64>>("id") {
            Some(owner) if owner != own_id => Location::At(Member::from_row(row)),
            _ => Location::Here,
        };
        let found: HashMap<&str, _> =
            rows.iter().map(|row| (row.get("code"), location(row))).collect();
        for ((_, reply), code) in searches.into_iter().zip(&wanted) {
            _ = reply.send(found.get(&**code).cloned().unwrap_or(Location::Nowhere));
        }
    }
}
