//! Tells the other nodes of this node's public rooms and scratch rooms.

use std::collections::HashMap;

use cosweep_protocol::RoomCode;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::oneshot;

use super::node::Node;
use super::session::{Session, persist};
use crate::archive::writes::to_json;
use crate::lobby::RankedListing;
use crate::store::{Statement, statement};

/// So that a rush of changes is no one long transaction.
const JOBS_AT_ONCE: usize = 500;

pub(super) enum Job {
    Lobby(RoomCode, Option<RankedListing>),
    Scratch {
        code: RoomCode,
        exists: bool,
    },
    /// Answer once all earlier changes can be seen.
    Flush(oneshot::Sender<()>),
}

pub(super) async fn run(node: &Node, session: &Session, mut queue: UnboundedReceiver<Job>) -> ! {
    loop {
        let mut jobs = Vec::new();
        queue.recv_many(&mut jobs, JOBS_AT_ONCE).await;
        // Only a room's latest change matters.
        let (mut lobby, mut statements, mut waiting) = (HashMap::new(), Vec::new(), Vec::new());
        for job in jobs {
            match job {
                Job::Lobby(code, listing) => _ = lobby.insert(code, listing),
                Job::Scratch { code, exists } => statements.push(scratch(session.id, code, exists)),
                Job::Flush(reply) => waiting.push(reply),
            }
        }
        statements.extend(lobby.into_iter().map(|(code, it)| listing(session.id, code, it)));
        if !statements.is_empty()
            && let Err(error) = persist(|| node.pool.transaction(None, &statements)).await
        {
            error.report("can't update the lobby", &node.metrics);
        }
        waiting.into_iter().for_each(|reply| _ = reply.send(()));
    }
}

fn scratch(node: i64, code: RoomCode, exists: bool) -> Statement {
    let sql = match exists {
        true => "INSERT INTO scratch_rooms VALUES ($1, $2) ON CONFLICT DO NOTHING",
        false => "DELETE FROM scratch_rooms WHERE code = $1 AND node = $2",
    };
    statement!(sql, code.to_string(), node)
}

fn listing(node: i64, code: RoomCode, listing: Option<RankedListing>) -> Statement {
    let Some(RankedListing { entry, rank, quick_play_rank }) = listing else {
        return statement!(
            "DELETE FROM lobby WHERE code = $1 AND node = $2",
            code.to_string(),
            node
        );
    };
    let sql = "INSERT INTO lobby VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (code, node)
        DO UPDATE SET mode = $3, rank = $4, quick_play_rank = $5, entry = $6";
    statement!(
        sql,
        code.to_string(),
        node,
        to_json(&entry.mode),
        rank,
        quick_play_rank,
        to_json(&entry)
    )
}
