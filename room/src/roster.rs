//! Who has a seat in a room, who is connected, and who is its host.

use std::time::Duration;

use cosweep_protocol::event::{Host, Left, Member};
use cosweep_protocol::request::{Lock, Resume};
use cosweep_protocol::{ErrorCode, Event, PlayerId, Refusal, RequestId, Strength, text};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::output::{Change, Output};

/// How long a host can be away and keep the role: well beyond a reload or a change of network.
const HOST_GRACE: Duration = Duration::from_secs(60);
/// How long a seat waits for its member to resume.
const SEAT_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

/// Someone who asks for a new seat.
pub struct Guest {
    name: String,
    watch: bool,
    token: Uuid,
    identity: Option<Identity>,
    agent: Agent,
}

impl Guest {
    /// Checks the name, and draws the seat's token.
    pub fn new(name: &str, watch: bool) -> Result<Self, Refusal> {
        Ok(Self {
            name: text::name(name)?.to_owned(),
            watch,
            token: Uuid::new_v4(),
            identity: None,
            agent: Agent::Person,
        })
    }

    /// The same guest, with the secret that their results belong to, and whether they are a program.
    #[must_use]
    pub fn known_as(self, secret: Option<Uuid>, is_bot: bool) -> Self {
        let agent = if is_bot { Agent::Program } else { Agent::Person };
        Self { identity: secret.map(Identity::of), agent, ..self }
    }

    pub(crate) fn house_bot(name: String, strength: Strength) -> Self {
        Self {
            name,
            watch: false,
            token: Uuid::new_v4(),
            identity: None,
            agent: Agent::HouseBot(strength),
        }
    }
}

/// The hash of a player's secret.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Identity(pub [u8; 32]);

impl Identity {
    /// The identity that `secret` proves.
    pub fn of(secret: Uuid) -> Self {
        Self(hash(secret))
    }

    pub(crate) fn tag(self) -> String {
        self.0[..4].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

/// Who makes a seat's moves. The order is part of the stored format.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Agent {
    Person,
    Program,
    /// The server plays it. It is never away, and never the host.
    HouseBot(Strength),
}

/// Proof of having been let in. The room itself keeps only the token's hash.
#[derive(Clone, Copy)]
pub struct Pass {
    /// The member's public number.
    pub player: PlayerId,
    /// The secret that resumes the seat.
    pub token: Uuid,
}

pub(crate) struct Seat {
    pub player: PlayerId,
    pub name: String,
    pub colour: Option<u8>,
    pub watch: bool,
    pub token_hash: [u8; 32],
    pub last_id: Option<RequestId>,
    pub last_chat_id: Option<RequestId>,
    pub away_since: Option<Duration>,
    pub identity: Option<Identity>,
    pub agent: Agent,
}

impl Seat {
    pub fn member(&self) -> Member {
        let (name, away) = (self.name.clone(), self.away_since.is_some());
        Member {
            player: self.player,
            name,
            colour: self.colour,
            watch: self.watch,
            away,
            bot: self.agent != Agent::Person,
        }
    }

    pub fn is_house_bot(&self) -> bool {
        matches!(self.agent, Agent::HouseBot(_))
    }

    fn has_been_away(&self, for_at_least: Duration, now: Duration) -> bool {
        self.away_since.is_some_and(|since| since + for_at_least <= now)
    }
}

fn hash(token: Uuid) -> [u8; 32] {
    Sha256::digest(token.as_bytes()).into()
}

#[derive(Default)]
pub(crate) struct Roster {
    /// In the order of arrival, which is that of their numbers.
    pub seats: Vec<Seat>,
    pub arrivals: u32,
    pub host: Option<PlayerId>,
    pub is_locked: bool,
}

impl Roster {
    pub fn admit(
        &mut self,
        Guest { name, watch, token, identity, agent }: Guest,
        capacity: usize,
        now: Duration,
        out: &mut Output,
    ) -> Result<Pass, Refusal> {
        if self.is_locked {
            return Err(Refusal::new(ErrorCode::NotAllowed, "the host has locked the room"));
        }
        if self.seats.len() >= capacity {
            // Seats that people walked away from must not keep others out for a day.
            let absent = self.seats.iter().filter(|seat| seat.has_been_away(HOST_GRACE, now));
            let Some(longest) = absent.min_by_key(|seat| seat.away_since) else {
                let message = format!("the room is full: it has {capacity} seats");
                return Err(Refusal::new(ErrorCode::RoomFull, message));
            };
            self.remove(longest.player, now, out);
        }
        self.arrivals += 1;
        let player = PlayerId(self.arrivals);
        let seat = Seat {
            player,
            name,
            colour: (!watch).then(|| self.rarest_colour()),
            watch,
            token_hash: hash(token),
            last_id: None,
            last_chat_id: None,
            away_since: None,
            identity,
            agent,
        };
        out.push(Event::Member(seat.member()), Change::Seat(player));
        self.seats.push(seat);
        if self.arrivals == 1 {
            self.host = Some(player);
        }
        self.choose_host(now, out);
        Ok(Pass { player, token })
    }

    fn rarest_colour(&self) -> u8 {
        let mut wearers = [0_u32; Member::COLOURS as usize];
        for colour in self.seats.iter().filter_map(|seat| seat.colour) {
            wearers[usize::from(colour % Member::COLOURS)] += 1;
        }
        (0..Member::COLOURS).min_by_key(|&colour| wearers[usize::from(colour)]).unwrap_or(0)
    }

    pub fn readmit(
        &mut self,
        &Resume { token, if_away, .. }: &Resume,
        now: Duration,
        out: &mut Output,
    ) -> Result<Pass, Refusal> {
        let token_hash = hash(token);
        let Some(seat) = self.seats.iter_mut().find(|seat| seat.token_hash == token_hash) else {
            return Err(Refusal::new(ErrorCode::BadToken, "no seat in this room has that token"));
        };
        if seat.away_since.take().is_some() {
            out.tell(Event::Member(seat.member()));
        } else if if_away {
            return Err(Refusal::new(ErrorCode::NotAllowed, "that seat's member is connected"));
        }
        let player = seat.player;
        out.changes.push(Change::Presence(player));
        self.choose_host(now, out);
        Ok(Pass { player, token })
    }

    pub fn disconnect(&mut self, player: PlayerId, now: Duration, out: &mut Output) {
        if let Some(seat) = self.get_mut(player) {
            seat.away_since = Some(now);
            out.push(Event::Member(seat.member()), Change::Presence(player));
        }
    }

    pub fn remove(&mut self, player: PlayerId, now: Duration, out: &mut Output) {
        self.seats.retain(|seat| seat.player != player);
        out.push(Event::Left(Left { player }), Change::Left(player));
        self.choose_host(now, out);
    }

    pub fn rename(&mut self, player: PlayerId, name: &str, out: &mut Output) {
        if let Some(seat) = self.get_mut(player).filter(|seat| seat.name != name) {
            seat.name = name.to_owned();
            out.push(Event::Member(seat.member()), Change::Seat(player));
        }
    }

    pub fn lock(&mut self, locked: bool, out: &mut Output) {
        if std::mem::replace(&mut self.is_locked, locked) != locked {
            out.push(Event::Lock(Lock { locked }), Change::Door);
        }
    }

    pub fn tick(&mut self, now: Duration, out: &mut Output) {
        for Seat { player, .. } in
            self.seats.extract_if(.., |seat| seat.has_been_away(SEAT_LIFETIME, now))
        {
            out.push(Event::Left(Left { player }), Change::Left(player));
        }
        self.choose_host(now, out);
    }

    /// The times at which [`Roster::tick`] may have something to do.
    pub fn deadlines(&self) -> impl Iterator<Item = Duration> {
        let host_away_since = self.host_seat().and_then(|seat| seat.away_since);
        let seats = self.seats.iter().filter_map(|seat| Some(seat.away_since? + SEAT_LIFETIME));
        seats.chain(host_away_since.map(|since| since + HOST_GRACE))
    }

    /// The role passes to the connected player who came first, and never to a watcher.
    fn choose_host(&mut self, now: Duration, out: &mut Output) {
        let current = self.host_seat();
        if current.is_some_and(|seat| !seat.has_been_away(HOST_GRACE, now)) {
            return;
        }
        let players = || self.seats.iter().filter(|seat| !seat.watch && !seat.is_house_bot());
        let heir = players().find(|seat| seat.away_since.is_none()).or(current);
        let player = heir.or_else(|| players().max_by_key(|seat| seat.away_since));
        let player = player.map(|seat| seat.player);
        if player != self.host {
            self.host = player;
            out.push(Event::Host(Host { player }), Change::Door);
        }
        // Nobody would be left to open it.
        if player.is_none() {
            self.lock(false, out);
        }
    }

    fn host_seat(&self) -> Option<&Seat> {
        self.get(self.host?)
    }

    /// Where `player`'s seat is, or would be.
    pub fn position(&self, player: PlayerId) -> Result<usize, usize> {
        self.seats.binary_search_by_key(&player, |seat| seat.player)
    }

    pub fn get(&self, player: PlayerId) -> Option<&Seat> {
        self.position(player).ok().map(|index| &self.seats[index])
    }

    pub fn get_mut(&mut self, player: PlayerId) -> Option<&mut Seat> {
        self.position(player).ok().map(|index| &mut self.seats[index])
    }
}
