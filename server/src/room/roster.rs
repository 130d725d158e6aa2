//! Who has a seat in a room, who is connected, and who is its host.

use std::ops::{Index, IndexMut};
use std::time::Duration;

use cosweep_protocol::event::{Host, Left, Member};
use cosweep_protocol::request::Resume;
use cosweep_protocol::{ErrorCode, Event, PlayerId, Refusal, RequestId, text};
use uuid::Uuid;

/// How long a host can be away and keep the role: well beyond a reload or a change of network.
const HOST_GRACE: Duration = Duration::from_secs(60);
/// How long a seat waits for its member to resume.
const SEAT_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

/// Someone who asks for a new seat.
pub(crate) struct Guest {
    name: String,
    watch: bool,
    token: Uuid,
}

impl Guest {
    pub fn new(name: &str, watch: bool) -> Result<Self, Refusal> {
        Ok(Self { name: text::name(name)?.to_owned(), watch, token: Uuid::new_v4() })
    }
}

/// One connection's stay in a seat. A resume starts a new visit, which leaves the old connection
/// unable to act on the seat, or to mark it as away when it closes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Visit {
    pub player: PlayerId,
    number: u64,
}

pub(super) struct Seat {
    visit: Visit,
    pub name: String,
    colour: Option<u8>,
    pub watch: bool,
    pub token: Uuid,
    pub last_id: Option<RequestId>,
    pub last_chat_id: Option<RequestId>,
    away_since: Option<Duration>,
}

impl Seat {
    fn member(&self) -> Member {
        Member {
            player: self.visit.player,
            name: self.name.clone(),
            colour: self.colour,
            watch: self.watch,
            away: self.away_since.is_some(),
        }
    }

    fn has_been_away(&self, for_at_least: Duration, now: Duration) -> bool {
        self.away_since.is_some_and(|since| since + for_at_least <= now)
    }
}

pub(super) struct Roster {
    /// In the order of arrival, which is that of their numbers.
    seats: Vec<Seat>,
    capacity: usize,
    arrivals: u32,
    host: Option<PlayerId>,
    last_departure: Duration,
}

impl Roster {
    pub fn new(capacity: usize) -> Self {
        Self {
            seats: Vec::new(),
            capacity,
            arrivals: 0,
            host: None,
            last_departure: Duration::ZERO,
        }
    }

    pub fn host(&self) -> Option<PlayerId> {
        self.host
    }

    pub fn members(&self) -> impl Iterator<Item = Member> {
        self.seats.iter().map(Seat::member)
    }

    pub fn is_current(&self, visit: Visit) -> bool {
        self.get(visit.player).is_some_and(|seat| seat.visit == visit)
    }

    pub fn admit(
        &mut self,
        Guest { name, watch, token }: Guest,
        now: Duration,
        events: &mut Vec<Event>,
    ) -> Result<Visit, Refusal> {
        if self.seats.len() >= self.capacity {
            let message = format!("the room is full: it has {} seats", self.capacity);
            return Err(Refusal::new(ErrorCode::RoomFull, message));
        }
        self.arrivals += 1;
        let visit = Visit { player: PlayerId(self.arrivals), number: 0 };
        let colour = (!watch).then(|| self.rarest_colour());
        let seat = Seat {
            visit,
            name,
            colour,
            watch,
            token,
            last_id: None,
            last_chat_id: None,
            away_since: None,
        };
        events.push(Event::Member(seat.member()));
        self.seats.push(seat);
        if self.arrivals == 1 {
            self.host = Some(visit.player);
        }
        self.choose_host(now, events);
        Ok(visit)
    }

    fn rarest_colour(&self) -> u8 {
        let wearers = |colour| self.seats.iter().filter(|seat| seat.colour == Some(colour)).count();
        (0..Member::COLOURS).min_by_key(|&colour| wearers(colour)).unwrap_or(0)
    }

    pub fn readmit(
        &mut self,
        &Resume { token, if_away, .. }: &Resume,
        now: Duration,
        events: &mut Vec<Event>,
    ) -> Result<Visit, Refusal> {
        let Some(seat) = self.seats.iter_mut().find(|seat| seat.token == token) else {
            return Err(Refusal::new(ErrorCode::BadToken, "no seat in this room has that token"));
        };
        if if_away && seat.away_since.is_none() {
            return Err(Refusal::new(ErrorCode::NotAllowed, "that seat's member is connected"));
        }
        seat.visit.number += 1;
        if seat.away_since.take().is_some() {
            events.push(Event::Member(seat.member()));
        }
        let visit = seat.visit;
        self.choose_host(now, events);
        Ok(visit)
    }

    pub fn disconnect(&mut self, visit: Visit, now: Duration, events: &mut Vec<Event>) {
        if let Some(seat) = self.get_mut(visit.player).filter(|seat| seat.visit == visit) {
            seat.away_since = Some(now);
            events.push(Event::Member(seat.member()));
            self.last_departure = now;
        }
    }

    pub fn remove(&mut self, player: PlayerId, now: Duration, events: &mut Vec<Event>) {
        self.seats.retain(|seat| seat.visit.player != player);
        events.push(Event::Left(Left { player }));
        self.last_departure = now;
        self.choose_host(now, events);
    }

    pub fn rename(&mut self, player: PlayerId, name: &str, events: &mut Vec<Event>) {
        let seat = &mut self[player];
        if seat.name != name {
            seat.name = name.to_owned();
            events.push(Event::Member(seat.member()));
        }
    }

    pub fn tick(&mut self, now: Duration, events: &mut Vec<Event>) {
        let expired = self.seats.extract_if(.., |seat| seat.has_been_away(SEAT_LIFETIME, now));
        events.extend(expired.map(|seat| Event::Left(Left { player: seat.visit.player })));
        self.choose_host(now, events);
    }

    /// The times at which [`Roster::tick`] may have something to do.
    pub fn deadlines(&self) -> impl Iterator<Item = Duration> {
        let host_away_since = self.host_seat().and_then(|seat| seat.away_since);
        let seats = self.seats.iter().filter_map(|seat| Some(seat.away_since? + SEAT_LIFETIME));
        seats.chain(host_away_since.map(|since| since + HOST_GRACE))
    }

    /// Since when nobody has been connected.
    pub fn deserted_since(&self) -> Option<Duration> {
        self.seats.iter().all(|seat| seat.away_since.is_some()).then_some(self.last_departure)
    }

    /// The role passes to the connected player who came first, and never to a watcher.
    fn choose_host(&mut self, now: Duration, events: &mut Vec<Event>) {
        let current = self.host_seat();
        if current.is_some_and(|seat| !seat.has_been_away(HOST_GRACE, now)) {
            return;
        }
        let players = || self.seats.iter().filter(|seat| !seat.watch);
        let heir = players().find(|seat| seat.away_since.is_none()).or(current);
        let player = heir.or_else(|| players().max_by_key(|seat| seat.away_since));
        let player = player.map(|seat| seat.visit.player);
        if player != self.host {
            self.host = player;
            events.push(Event::Host(Host { player }));
        }
    }

    fn host_seat(&self) -> Option<&Seat> {
        self.get(self.host?)
    }

    fn position(&self, player: PlayerId) -> Option<usize> {
        self.seats.binary_search_by_key(&player, |seat| seat.visit.player).ok()
    }

    fn get(&self, player: PlayerId) -> Option<&Seat> {
        self.position(player).map(|index| &self.seats[index])
    }

    fn get_mut(&mut self, player: PlayerId) -> Option<&mut Seat> {
        self.position(player).map(|index| &mut self.seats[index])
    }
}

impl Index<PlayerId> for Roster {
    type Output = Seat;

    fn index(&self, player: PlayerId) -> &Seat {
        self.get(player).expect("a current visit has a seat")
    }
}

impl IndexMut<PlayerId> for Roster {
    fn index_mut(&mut self, player: PlayerId) -> &mut Seat {
        self.get_mut(player).expect("a current visit has a seat")
    }
}
