//! The way into a room: checks a `create`, `join`, `resume`, `quick` or `daily`, and hands the
//! connection to the worker or the node that owns the room.

use std::sync::Arc;
use std::time::{Duration, Instant};

use cosweep_protocol::request::{Create, Quick};
use cosweep_protocol::{Command, ErrorCode, Refusal, Request, RoomCode};
use cosweep_room::{Deal, Guest, Room, Storage};
use tokio::time::sleep;

use crate::budget::{Budget, LARGE_BOARD};
use crate::client::Detached;
use crate::cluster::{self, Cluster};
use crate::live_room::{Admission, Way, no_such_room};
use crate::postgres::{LEASE, Location};
use crate::server::Shared;
use crate::store::room_is_out_of_reach;
use crate::worker::NewRoom;
use crate::{clock, deals};

/// A room whose owner has failed has a new one by then, so its players wait rather than be refused.
const LONGEST_SEARCH: Duration = LEASE.saturating_add(Duration::from_secs(2));
/// The pauses between two tries to reach a room's owner.
const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_millis(500);

/// A client that no room has taken, and why. `None` means that a worker or a relay has the client now.
pub(crate) type Returned = Option<(Detached, Refusal)>;

/// The value of a `Result`. A refusal is returned to the caller instead, with the client.
macro_rules! or_return {
    ($client:ident, $result:expr) => {
        match $result {
            Ok(value) => value,
            Err(refusal) => return Some(($client, Refusal::from(refusal))),
        }
    };
}

mod daily;

pub(crate) use daily::DailyTurns;

/// A request from outside a room that is no query.
pub(crate) struct Entry<'a> {
    pub request: &'a Request,
    pub shared: &'a Arc<Shared>,
    /// For a `quick` that another node has forwarded, the room that it has picked.
    pub quick_room: Option<RoomCode>,
}

impl Entry<'_> {
    pub async fn carry_out(&self, client: Detached) -> Returned {
        let (code, way) = match &self.request.command {
            Command::Create(create) => return self.create(create, client).await,
            Command::Quick(quick) => return self.quick_play(quick, client).await,
            Command::Daily(enter) => return self.daily(enter, client).await,
            Command::Join(join) => {
                (&join.room, Way::Join(or_return!(client, Guest::try_from(join))))
            }
            Command::Resume(resume) => (&resume.room, Way::Resume(resume.clone())),
            _ => {
                let advice = "create, join or resume a room first";
                return Some((client, Refusal::new(ErrorCode::NotInRoom, advice)));
            }
        };
        let may_try = client.limiter.check_may_try_a_code();
        or_return!(client, may_try.map_err(|exceeded| exceeded.refusal(&self.shared.metrics)));
        self.find_and_enter(or_return!(client, code.parse()), way, client).await
    }

    async fn create(&self, create: &Create, mut client: Detached) -> Returned {
        let host = or_return!(client, Guest::try_from(create));
        // A scratch room's only member is usually a program, which a hop would slow.
        let cluster = self.cluster_for(&client).filter(|_| !create.scratch);
        if let Some(peer) = cluster.and_then(Cluster::less_busy_peer) {
            let refusal;
            (client, refusal) =
                cluster::forward(&peer, self.request, None, client, self.shared).await?;
            if refusal != room_is_out_of_reach() {
                return Some((client, refusal));
            }
        }
        let new = or_return!(client, self.open(create, &client.limiter.budget).await);
        self.enter_here(new.room.code(), Some(new), Way::Join(host), client).await
    }

    async fn open(&self, create: &Create, creator: &Arc<Budget>) -> Result<Box<NewRoom>, Refusal> {
        let mut create = create.clone();
        let deal = deals::resolve(&mut create, self.shared, creator).await?;
        self.open_with(&create, deal, creator).await
    }

    /// A `deal` takes the place of the board in `create`.
    async fn open_with(
        &self,
        create: &Create,
        deal: Option<Deal>,
        creator: &Arc<Budget>,
    ) -> Result<Box<NewRoom>, Refusal> {
        let Shared { store, cluster, quotas, metrics, .. } = &**self.shared;
        if create.board.area() >= LARGE_BOARD {
            creator.check_debt().map_err(|exceeded| exceeded.refusal(metrics))?;
        }
        let is_stored = store.is_some() && !create.scratch;
        let storage = if is_stored { Storage::Stored } else { Storage::InMemory };
        let code = RoomCode::random(&mut rand::rng());
        let room = match deal {
            Some(deal) => Room::with_deal(code, create, deal, storage, &mut rand::rng()),
            None => Room::new(code, create, storage, &mut rand::rng()),
        }?;
        cluster::refresh_quotas(self.shared, creator).await?;
        let reservation = quotas.reserve_new(room.area(), creator);
        let reservation = reservation.map_err(|exceeded| exceeded.refusal(metrics))?;
        let scratch_entry = match cluster.as_ref().filter(|_| create.scratch) {
            Some(cluster) => Some(cluster.directory.add_scratch_room(code).await?),
            None => None,
        };
        Ok(Box::new(NewRoom { room, reservation, is_scratch: create.scratch, scratch_entry }))
    }

    /// Takes a playing seat in the first room that still has one, or else opens a room.
    async fn quick_play(
        &self,
        &Quick { ref name, identity, mode }: &Quick,
        mut client: Detached,
    ) -> Returned {
        let guest = or_return!(client, Guest::player(name, identity));
        let way = || Way::Quick(guest.clone());
        if let Some(code) = self.quick_room {
            return self.enter_here(code, None, way(), client).await;
        }
        let lobby = &self.shared.lobby;
        let turn = Arc::clone(self.shared.quick_play_turns.lock().await.entry(mode).or_default());
        let _turn = turn.lock().await;
        let mut opened = None;
        loop {
            // The newest room is read first. Any older room is listed by then, so none is missed.
            let newest = or_return!(client, lobby.newest_quick_room(mode).await);
            let newest_code = newest.map(|newest| newest.code);
            let listed = or_return!(client, lobby.quick_play_rooms(mode).await);
            let mut is_missing = false;
            for code in listed.into_iter().chain(newest_code) {
                let refusal;
                (client, refusal) = self.find_and_enter(code, way(), client).await?;
                is_missing = refusal.code == ErrorCode::NoSuchRoom;
            }
            if is_missing && newest.is_some_and(|newest| newest.may_be_opening) {
                sleep(FIRST_PAUSE).await;
                continue;
            }
            let create = Create {
                board: mode.usual_board(),
                mode: Some(mode),
                public: true,
                ..Create::default()
            };
            let mut new = match opened.take() {
                Some(new) => new,
                None => or_return!(client, self.open(&create, &client.limiter.budget).await),
            };
            let code = new.room.code();
            if or_return!(client, lobby.replace_newest_quick_room(mode, newest_code, code).await) {
                new.room.open_for_quick_play();
                return self.enter_here(code, Some(new), Way::Join(guest), client).await;
            }
            opened = Some(new);
        }
    }

    /// Enters a room that exists, on whichever node owns it.
    async fn find_and_enter(&self, code: RoomCode, mut way: Way, mut client: Detached) -> Returned {
        let Some(cluster) = self.cluster_for(&client) else {
            yield_if_abandoned(&mut way, &client);
            return self.enter_here(code, None, way, client).await;
        };
        // Quick play has other rooms to try.
        let quick_room = matches!(way, Way::Quick(_)).then_some(code);
        let gives_up_at = Instant::now() + quick_room.map_or(LONGEST_SEARCH, |_| Duration::ZERO);
        let mut pause = FIRST_PAUSE;
        loop {
            let location = or_return!(client, cluster.directory.locate(code).await);
            yield_if_abandoned(&mut way, &client);
            let refusal;
            (client, refusal) = match location {
                Location::Here => self.enter_here(code, None, way.clone(), client).await?,
                Location::At(owner)
                    if quick_room.is_some() && !cluster.peer(&owner).is_answering() =>
                {
                    (client, room_is_out_of_reach())
                }
                Location::At(owner) => {
                    let mut request = self.request.clone();
                    if let Way::Resume(resume) = &way {
                        request.command = Command::Resume(resume.clone());
                    }
                    cluster::forward(
                        &cluster.peer(&owner),
                        &request,
                        quick_room,
                        client,
                        self.shared,
                    )
                    .await?
                }
                Location::Nowhere => (client, no_such_room(code)),
            };
            let is_over = gives_up_at <= Instant::now() || *client.stopping.borrow();
            if is_over || refusal != room_is_out_of_reach() {
                return Some((client, refusal));
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(2 * pause);
        }
    }

    async fn enter_here(
        &self,
        code: RoomCode,
        new_room: Option<Box<NewRoom>>,
        way: Way,
        client: Detached,
    ) -> Returned {
        let Shared { archive, config, lan_url, workers, .. } = &**self.shared;
        let public_url = config.public_url.clone();
        let lan_url = lan_url.clone().filter(|_| client.is_local() && public_url.is_none());
        let capacity = usize::try_from(config.limits.members).unwrap_or(usize::MAX);
        let unix_time = archive.as_ref().map_or_else(clock::unix_time, |it| it.tables.unix_time());
        let admission =
            Admission { id: self.request.id, way, capacity, public_url, lan_url, unix_time };
        workers.enter(code, new_room, client, admission).await
    }

    /// The cluster, if the client may be sent on. Nobody is forwarded twice, so forwarding can't loop.
    fn cluster_for(&self, client: &Detached) -> Option<&Cluster> {
        self.shared.cluster.as_ref().filter(|_| !client.is_forwarded)
    }
}

/// A client that gave up waiting has probably resumed on a new connection. Its old `resume` must not take
/// the seat from the new connection, since that tells the client never to come back.
fn yield_if_abandoned(way: &mut Way, client: &Detached) {
    if let Way::Resume(resume) = way {
        resume.if_away |= client.has_hung_up();
    }
}
