//! Plays a live room's owner for the tests: it keeps the time, the store and the clients.

use std::time::{Duration, Instant};

use bytes::Buf;
use cosweep_protocol::event::Joined;
use cosweep_protocol::request::{Create, Join};
use cosweep_protocol::{Command, ErrorCode, Event, Request, RequestId, RoomCode};
use cosweep_room::{Guest, LobbyUpdate, Room, Storage};
use cosweep_socket::Frames;
use futures::FutureExt;
use rand::SeedableRng;
use rand::rngs::StdRng;
use tokio_tungstenite::tungstenite::protocol::frame::FrameSocket;

use super::{Admission, ConnectionId, Exit, LiveRoom, Way};
use crate::store::RoomLogs;
use crate::store::fake::{FakeStore, Fault};

/// How long the room stays in memory without members.
pub(super) const LINGER: Duration = Duration::from_secs(30);

pub(super) struct Harness {
    pub live: LiveRoom,
    pub store: FakeStore,
    pub capacity: usize,
    /// While this is set, appends stay with the room.
    pub is_stalled: bool,
    /// While this is set, the store doesn't renew its uptime.
    pub is_in_outage: bool,
    /// The room's entry in the lobby, as JSON.
    pub listing: Option<String>,
    code: RoomCode,
    now: Instant,
    clients: Vec<Client>,
}

/// An index into the harness's clients. Unlike a [`ConnectionId`], it is never used again.
pub(super) type ClientId = usize;

#[derive(Default)]
struct Client {
    connection: Option<ConnectionId>,
    unread: Vec<String>,
    exit: Option<Exit>,
}

impl Harness {
    /// A stored room, and its host, who is inside.
    pub fn hosted(create: &Create) -> (Self, ClientId, Joined) {
        let mut harness = Self::new(create);
        let host = harness.ask_to_enter(Way::Join(Guest::player("host", None).unwrap()));
        let joined = harness.joined(host).unwrap();
        (harness, host, joined)
    }

    /// A stored room that nobody has entered yet.
    pub fn new(create: &Create) -> Self {
        let (store, rng) = (FakeStore::new(), &mut StdRng::seed_from_u64(1));
        let (code, now) = (RoomCode::random(rng), store.contents().now);
        let room = Room::new(code, create, Storage::Stored, rng).unwrap();
        let live = LiveRoom::create(room, store.clock(), LINGER, now);
        let (capacity, clients) = (usize::MAX, Vec::new());
        Self {
            live,
            store,
            capacity,
            is_stalled: false,
            is_in_outage: false,
            listing: None,
            code,
            now,
            clients,
        }
    }

    /// Makes the store's next operations go wrong.
    pub fn inject(&mut self, faults: impl IntoIterator<Item = Fault>) {
        self.store.contents().faults.extend(faults);
    }

    /// Asks to enter, after loading the room if it has left memory.
    pub fn ask_to_enter(&mut self, way: Way) -> ClientId {
        if self.live.ended().is_some() {
            self.load();
        }
        let admission = Admission {
            id: None,
            way,
            capacity: self.capacity,
            public_url: None,
            lan_url: None,
            unix_time: Duration::ZERO,
        };
        let connection = match self.live.ended().map(|ended| ended.refusal.clone()) {
            Some(refusal) => self.live.turn_away(None, refusal),
            None => match self.live.admit(admission, self.now) {
                Ok((connection, _)) => connection,
                Err(refusal) => self.live.turn_away(None, refusal),
            },
        };
        self.clients.push(Client { connection: Some(connection), ..Client::default() });
        self.settle();
        self.clients.len() - 1
    }

    pub fn join(&mut self, watch: bool) -> Result<(ClientId, Joined), ErrorCode> {
        let join = Join { name: "guest".into(), watch, ..Join::default() };
        let client = self.ask_to_enter(Way::Join(Guest::try_from(&join).unwrap()));
        Ok((client, self.joined(client)?))
    }

    pub fn resume(&mut self, member: &Joined) -> Result<(ClientId, Joined), ErrorCode> {
        let client = self.ask_to_enter(Way::Resume(member.resume()));
        Ok((client, self.joined(client)?))
    }

    /// The first thing that a client is told.
    pub fn joined(&mut self, client: ClientId) -> Result<Joined, ErrorCode> {
        match Event::decode(&self.clients[client].unread.remove(0)).unwrap() {
            Some(Event::Joined(joined)) => Ok(*joined),
            Some(Event::Error(refused)) => Err(refused.refusal.code),
            other => panic!("{other:?}"),
        }
    }

    pub fn request(&mut self, client: ClientId, id: Option<RequestId>, command: Command) {
        let (request, mut solved) = (Request { command, id }, None);
        while let Some(job) = self.live.request(self.connection(client), &request, solved, self.now)
        {
            solved = Some(job.run());
        }
        self.settle();
    }

    pub fn disconnect(&mut self, client: ClientId) {
        self.live.disconnect(self.connection(client), self.now);
        self.clients[client].connection = None;
        self.settle();
    }

    pub fn connection(&self, client: ClientId) -> ConnectionId {
        self.clients[client].connection.expect("the client is connected")
    }

    pub fn is_inside(&self, client: ClientId) -> bool {
        self.clients[client].connection.is_some_and(|it| self.live.takes_requests_from(it))
    }

    /// What a client has been sent since the last call.
    pub fn heard(&mut self, client: ClientId) -> Vec<String> {
        std::mem::take(&mut self.clients[client].unread)
    }

    pub fn exit(&self, client: ClientId) -> Option<Exit> {
        self.clients[client].exit
    }

    /// Lets time pass, and wakes the room at each of its deadlines.
    pub fn wait(&mut self, time: Duration) {
        let end = self.now + time;
        while self.now < end {
            let soonest = self.now + Duration::from_millis(1);
            let next = self.live.deadline().unwrap_or(end).max(soonest).min(end);
            if !self.is_in_outage {
                self.store.contents().uptime.renew(self.now, next - self.now);
            }
            self.now = next;
            self.store.contents().now = self.now;
            self.live.tick(self.now);
            self.settle();
        }
    }

    /// Forgets all that isn't in the store, as a crash does, and loads the room without a visitor.
    pub fn load(&mut self) {
        self.clients.iter_mut().for_each(|client| client.connection = None);
        self.live = LiveRoom::load(self.code, LINGER, self.now);
        self.settle();
    }

    /// Does what the room asks for, until it asks for nothing.
    pub fn settle(&mut self) {
        while self.step() {}
        if let Some((lease, had_members)) =
            self.live.ended().and_then(|it| Some((it.lease?, it.had_members)))
        {
            self.store.release(self.code, lease, had_members);
        }
    }

    fn step(&mut self) -> bool {
        let Self { live, store, now, .. } = self;
        if live.take_acquire(*now) {
            live.handle_acquired(store.acquire(self.code).now_or_never().unwrap(), *now);
        } else if let Some(job) = live.take_job() {
            live.handle_job_result(job.run(&mut rand::rng()), *now);
        } else if let Some(update) = live.take_lobby_update() {
            self.listing = match update {
                LobbyUpdate::List(listing) => serde_json::to_string(&listing.entry).ok(),
                LobbyUpdate::Unlist => None,
            };
        } else if let Some(connection) = live.next_to_flush(*now) {
            let client =
                self.clients.iter_mut().find(|it| it.connection == Some(connection)).unwrap();
            let mut frames = Frames::default();
            client.exit = live.read(connection, &mut frames).err();
            client.unread.extend(texts(frames));
            if client.exit.is_some() {
                client.connection = None;
                live.disconnect(connection, *now);
            }
        } else if !self.is_stalled
            && let Some(append) = live.take_append()
        {
            live.handle_appended(store.append(vec![append]).now_or_never().unwrap()[0], *now);
        } else {
            return false;
        }
        true
    }
}

pub(super) fn texts(frames: Frames) -> Vec<String> {
    let mut socket = FrameSocket::new(frames.reader());
    std::iter::from_fn(|| Some(socket.read(None).unwrap()?.to_text().unwrap().to_owned())).collect()
}
