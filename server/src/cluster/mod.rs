//! Several nodes as one server.
//!
//! The database says which node owns a room. A client that has reached another node is relayed to the
//! owner over a connection of its own, for as long as it stays in that room. The owner treats that
//! connection like any other client's, so a room knows nothing of the cluster.

mod handshake;
mod inbound;
mod peer;
mod relay;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::budget::{Budget, Cost};
use crate::postgres::{Directory, Member};
use crate::server::Shared;
use crate::store::StoreError;
pub(crate) use inbound::{send_back, serve_peer};
use peer::Peer;
pub(crate) use relay::forward;

/// The close code between nodes for a client that is outside its room again. No client sees it.
const LEFT_THE_ROOM: u16 = 4100;
/// The close code between nodes for a request that wasn't carried out, because the room is elsewhere.
const ASK_AGAIN: u16 = 4101;
/// What the database takes to count an address's rooms, about.
const COUNTING_TIME: Duration = Duration::from_micros(500);

pub(crate) struct Cluster {
    pub directory: Directory,
    peers: Mutex<HashMap<i64, Arc<Peer>>>,
}

impl Cluster {
    pub fn new(directory: Directory) -> Self {
        Self { directory, peers: Mutex::default() }
    }

    /// Keeps the list of peers up to date.
    pub async fn follow_members(&self) {
        let mut members = self.directory.members();
        loop {
            let (own_id, nodes) =
                (self.directory.own_id(), members.borrow_and_update().nodes.clone());
            for member in nodes.iter().filter(|member| member.id != own_id) {
                self.peer(member).set_rooms(member.owned_rooms);
            }
            self.lock().retain(|_, peer| !peer.has_left());
            if members.changed().await.is_err() {
                return;
            }
        }
    }

    pub fn peer(&self, member: &Member) -> Arc<Peer> {
        let mut peers = self.lock();
        Arc::clone(peers.entry(member.id).or_insert_with(|| Peer::watch(member, &self.directory)))
    }

    /// The peer that should get the next new room, if any. A hop has its price, so this node keeps
    /// the room unless it owns clearly more rooms than a peer.
    pub fn less_busy_peer(&self) -> Option<Arc<Peer>> {
        let own_rooms = self.directory.owned_rooms();
        let peers = self.lock();
        let emptiest = peers.values().filter(|it| it.is_answering()).min_by_key(|it| it.rooms())?;
        (own_rooms > emptiest.rooms() * 5 / 4 + 2).then(|| {
            emptiest.set_rooms(emptiest.rooms() + 1);
            Arc::clone(emptiest)
        })
    }

    pub fn unreachable_nodes(&self) -> usize {
        self.lock().values().filter(|peer| peer.is_unreachable()).count()
    }

    /// The oldest node deletes what has expired, for the whole cluster.
    pub fn is_oldest(&self) -> bool {
        let oldest = self.directory.members().borrow().nodes.first().map(|member| member.id);
        oldest == Some(self.directory.own_id())
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<i64, Arc<Peer>>> {
        self.peers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Makes the quotas count the rooms that this node doesn't have in memory. Call it before `payer` takes
/// more of them. A server that is alone knows all of its rooms already.
pub(crate) async fn refresh_quotas(shared: &Shared, payer: &Budget) -> Result<(), StoreError> {
    let Some(cluster) = &shared.cluster else { return Ok(()) };
    cluster.directory.check_lease()?;
    if shared.config.limits.bounds_stored_rooms() {
        payer.spend(Cost::of_time(COUNTING_TIME));
        let (all, own) = cluster.directory.usage(payer.address).await?;
        shared.quotas.note_stored(all, payer, own);
    }
    Ok(())
}
