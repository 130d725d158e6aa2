//! The threads that own rooms, one for each core.
//!
//! A room's code decides which worker owns it, and a connection that enters the room moves to that
//! worker. Workers share nothing on a move's path. Each works in rounds: its connections hand the
//! requests that have come to their rooms, one task gives the store all the changes as one batch,
//! and another then flushes each socket that has something to send, once.

mod commits;
mod connection;
mod owned_room;
mod queue;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, thread};

use cosweep_protocol::{ErrorCode, Refusal, RoomCode};
use cosweep_room::Room;
use prometheus_client::metrics::counter::Counter;
use tokio::runtime::{Builder, LocalOptions};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::{spawn_local, unconstrained};

use crate::budget::Reservation;
use crate::client::Detached;
use crate::clock::Clock;
use crate::live_room::{Admission, LiveRoom, no_such_room};
use crate::postgres::ScratchEntry;
use crate::server::Shared;
use commits::Commits;
use owned_room::{OwnedRoom, RoomRef};
use queue::RoomQueue;

/// A round takes in this many ready sockets, and serves them all before it looks for more. A room's
/// requests so share their writes.
const SOCKETS_PER_ROUND: u16 = 16 << 10;
/// The longest that a room stays in memory if it was loaded only to refuse someone.
const LONGEST_UNUSED_STAY: Duration = Duration::from_secs(60);

/// The way to the workers.
pub(crate) struct Workers {
    inboxes: Vec<mpsc::UnboundedSender<Order>>,
    hasher: RandomState,
}

/// What a worker's thread takes its orders from. A connection has one there at most.
pub(crate) struct Inbox(mpsc::UnboundedReceiver<Order>);

enum Order {
    Enter(RoomCode, Option<Box<NewRoom>>, Box<Arrival>),
    /// Load the room without anyone entering it, and drop the sender once that is done.
    Load(RoomCode, oneshot::Sender<()>),
    /// Answer the requests that have been carried out, and close every connection.
    Stop,
}

pub(crate) struct NewRoom {
    pub room: Room,
    pub reservation: Reservation,
    pub is_scratch: bool,
    /// How other nodes find a scratch room.
    pub scratch_entry: Option<ScratchEntry>,
}

/// A connection that is waiting to enter a room.
struct Arrival {
    client: Detached,
    admission: Admission,
    /// Takes the client back. It is dropped instead if the room will answer the client itself.
    give_back: oneshot::Sender<(Detached, Refusal)>,
}

impl Arrival {
    fn refuse(self, refusal: Refusal) {
        _ = self.give_back.send((self.client, refusal));
    }
}

impl Workers {
    pub fn new(count: usize) -> (Self, Vec<Inbox>) {
        let channels = (0..count).map(|_| mpsc::unbounded_channel());
        let (inboxes, receivers) = channels.map(|(sender, it)| (sender, Inbox(it))).unzip();
        (Self { inboxes, hasher: RandomState::new() }, receivers)
    }

    /// Hands `client` to the room's owner. Returns it if the room didn't take it.
    pub async fn enter(
        &self,
        code: RoomCode,
        new_room: Option<Box<NewRoom>>,
        client: Detached,
        admission: Admission,
    ) -> Option<(Detached, Refusal)> {
        let (give_back, given_back) = oneshot::channel();
        self.send(
            code,
            Order::Enter(code, new_room, Box::new(Arrival { client, admission, give_back })),
        );
        given_back.await.ok()
    }

    /// Brings a room into memory, so that its match can end.
    pub async fn load(&self, code: RoomCode) {
        let (done, loaded) = oneshot::channel();
        self.send(code, Order::Load(code, done));
        _ = loaded.await;
    }

    pub fn stop(&self) {
        self.inboxes.iter().for_each(|inbox| _ = inbox.send(Order::Stop));
    }

    fn send(&self, code: RoomCode, order: Order) {
        _ = self.inboxes[self.hasher.hash_one(code) as usize % self.inboxes.len()].send(order);
    }
}

/// Starts a worker's thread. It ends when `exit` changes or closes, and drops `exit` last of all.
pub(crate) fn spawn(
    number: usize,
    inbox: Inbox,
    shared: Arc<Shared>,
    mut exit: watch::Receiver<()>,
) -> io::Result<()> {
    let (report, started) = std::sync::mpsc::channel();
    thread::Builder::new().name(format!("worker-{number}")).spawn(move || {
        let runtime = Builder::new_current_thread()
            .enable_all()
            .max_io_events_per_tick(SOCKETS_PER_ROUND.into())
            .event_interval(SOCKETS_PER_ROUND.into())
            .build_local(LocalOptions::default());
        match runtime {
            Ok(runtime) => {
                let worker = Worker::new(number, shared);
                _ = report.send(Ok(()));
                runtime.block_on(worker.run(inbox, &mut exit));
                // Nobody needs the results of the solver's jobs any more.
                runtime.shutdown_background();
            }
            Err(error) => _ = report.send(Err(error)),
        }
    })?;
    started.recv().map_err(io::Error::other)?
}

struct Worker {
    shared: Arc<Shared>,
    rooms: RefCell<HashMap<RoomCode, RoomRef>>,
    commits: Commits,
    to_flush: RoomQueue,
    requests: Counter,
    is_stopping: Cell<bool>,
}

impl Worker {
    fn new(number: usize, shared: Arc<Shared>) -> Rc<Self> {
        Rc::new(Self {
            requests: shared.metrics.add_worker(number),
            shared,
            rooms: RefCell::default(),
            commits: Commits::default(),
            to_flush: RoomQueue::default(),
            is_stopping: Cell::new(false),
        })
    }

    async fn run(self: Rc<Self>, Inbox(mut orders): Inbox, exit: &mut watch::Receiver<()>) {
        // tokio would otherwise make the task give way after every 128 writes.
        spawn_local(unconstrained(Rc::clone(&self).keep_flushing()));
        if let Some(store) = &self.shared.store {
            let (worker, logs) = (Rc::clone(&self), Arc::clone(&store.logs));
            spawn_local(async move { worker.commits.run(&*logs).await });
            spawn_local(Rc::clone(&self).follow_clock(store.logs.clock_changes()));
        }
        loop {
            tokio::select! {
                Some(order) = orders.recv() => self.obey(order),
                _ = exit.changed() => break,
            }
        }
        self.commits.finish().await;
        // The rooms point back at this worker.
        self.rooms.take();
        self.to_flush.take();
    }

    /// Connections that are woken together run before this task, so each round ends in one flush.
    async fn keep_flushing(self: Rc<Self>) -> ! {
        loop {
            let rooms = self.to_flush.next().await;
            let now = Instant::now();
            rooms.iter().for_each(|room| _ = room.with(|room| room.flush(now)));
        }
    }

    async fn follow_clock(self: Rc<Self>, mut changes: watch::Receiver<()>) {
        while changes.changed().await.is_ok() {
            self.for_each_room(OwnedRoom::wake);
        }
    }

    fn for_each_room(&self, work: fn(&mut OwnedRoom)) {
        let rooms: Vec<_> = self.rooms.borrow().values().cloned().collect();
        rooms.iter().for_each(|room| _ = room.with(work));
    }

    fn obey(self: &Rc<Self>, order: Order) {
        match order {
            Order::Enter(code, new_room, arrival) => {
                let room = match new_room {
                    Some(new_room) => self.create(*new_room),
                    // It lingers even if it refuses them, so that wrong tokens can't keep it loading.
                    None => self.find(code, self.linger().min(LONGEST_UNUSED_STAY)),
                };
                match room {
                    Ok(room) => _ = room.with(|room| room.arrivals.push_back(*arrival)),
                    Err(refusal) => arrival.refuse(refusal),
                }
            }
            Order::Load(code, done) => {
                _ = self
                    .find(code, Duration::ZERO)
                    .map(|room| room.with(|room| room.report_load(done)));
            }
            Order::Stop => {
                self.is_stopping.set(true);
                self.for_each_room(OwnedRoom::wake_connections);
            }
        }
    }

    fn create(self: &Rc<Self>, new: NewRoom) -> Result<RoomRef, Refusal> {
        let code = new.room.code();
        if self.rooms.borrow().contains_key(&code) {
            // Even on a full server, only one code in three million is taken.
            return Err(Refusal::new(
                ErrorCode::Overloaded,
                "the room couldn't be created; try again",
            ));
        }
        let store = self.shared.store.as_ref().filter(|_| new.room.is_stored());
        let clock = store.map_or_else(Clock::wall, |store| store.logs.clock());
        let linger = if new.is_scratch { Duration::ZERO } else { self.linger() };
        let live = LiveRoom::create(new.room, clock, linger, Instant::now());
        let room = RoomRef::spawn(self, code, live, Some(new.reservation));
        room.with(|room| room.scratch_entry = new.scratch_entry);
        Ok(room)
    }

    /// A room that must be loaded is kept for `at_least`.
    fn find(self: &Rc<Self>, code: RoomCode, at_least: Duration) -> Result<RoomRef, Refusal> {
        let in_memory = self.rooms.borrow().get(&code).cloned();
        let load = |_| {
            let kept_until = Instant::now() + at_least;
            RoomRef::spawn(self, code, LiveRoom::load(code, self.linger(), kept_until), None)
        };
        in_memory.or_else(|| self.shared.store.as_ref().map(load)).ok_or_else(|| no_such_room(code))
    }

    fn linger(&self) -> Duration {
        let limits = &self.shared.config.limits;
        let until_stored = self.shared.store.as_ref().map_or(u64::MAX, |_| limits.idle_seconds);
        Duration::from_secs(until_stored.min(limits.expiry_seconds))
    }
}

#[cfg(test)]
mod tests {
    use cosweep_protocol::BoardSpec;
    use cosweep_protocol::request::Create;
    use cosweep_room::Storage;

    use super::*;
    use crate::{Config, Server};

    #[tokio::test(flavor = "local")]
    async fn a_panic_ends_one_room_and_frees_its_space() {
        let server = Server::bind(([127, 0, 0, 1], 0).into(), Config::default()).unwrap();
        let shared = &server.shared;
        let worker = Worker::new(0, Arc::clone(shared));
        let [doomed, other] = [(); 2].map(|()| {
            let rng = &mut rand::rng();
            let create =
                Create { board: BoardSpec::layout(vec!["*.".into()]), ..Create::default() };
            let room = Room::new(RoomCode::random(rng), &create, Storage::InMemory, rng).unwrap();
            let creator = shared.budgets.of([127, 0, 0, 1].into());
            let reservation = shared.quotas.reserve_new(room.area(), &creator).ok().unwrap();
            worker
                .create(NewRoom { room, reservation, is_scratch: false, scratch_entry: None })
                .unwrap()
        });

        assert_eq!(doomed.with(|_| panic!("a fault in the room")), None::<()>);
        assert_eq!(other.with(|room| room.live.ended().is_some()), Some(false));
        assert_eq!((worker.rooms.borrow().len(), shared.quotas.rooms()), (1, 1));
    }
}
