//! Who has a seat in a room, who is connected, and who is its host.

use std::time::Duration;

use cosweep_protocol::event::{Host, Left, Member};
use cosweep_protocol::request::{Lock, Resume};
use cosweep_protocol::{ErrorCode, Event, PlayerId, Refusal, RequestId};

use crate::outbox::Outbox;
use crate::permissions::allow;
use crate::seat::{Guest, Seat, hash};
use crate::stored::format::Record;
use crate::teams;

/// How long a host can be away and keep the role: well beyond a reload or a change of network.
const HOST_GRACE: Duration = Duration::from_secs(60);
/// How long a seat waits for its member to resume.
const SEAT_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Default)]
pub(crate) struct Roster {
    /// In the order of arrival, which is also the order of the players' numbers.
    pub seats: Vec<Seat>,
    /// How many members there have ever been. The next one gets this number plus one.
    pub arrivals: u32,
    pub host: Option<PlayerId>,
    /// A host who only watches, and who lost the role by being away. They get it back on their
    /// return, so that a teacher's sleeping laptop doesn't leave a pupil in charge for good.
    pub absent_organiser: Option<PlayerId>,
    pub is_locked: bool,
    /// When [`Roster::tick`] next has something to do. It is kept so that a move needn't look at every seat.
    pub deadline: Option<Duration>,
    /// When a player last entered while no other was connected. It isn't stored, since everyone has
    /// to enter a room again once it has been loaded.
    pub players_returned_at: Duration,
}

impl Roster {
    /// Refuses a newcomer if the room is locked or full. Otherwise it returns the member who has
    /// to make way, if any: seats that people walked away from must not keep others out for a day.
    pub fn check_space(&self, capacity: usize, now: Duration) -> Result<Option<PlayerId>, Refusal> {
        allow(!self.is_locked, "the host has locked the room")?;
        if self.seats.len() < capacity {
            return Ok(None);
        }
        let absent = self.seats.iter().filter(|seat| seat.has_been_away(HOST_GRACE, now));
        let full = || {
            Refusal::new(ErrorCode::RoomFull, format!("the room is full; its limit is {capacity}"))
        };
        absent.min_by_key(|seat| seat.away_since).map(|seat| Some(seat.player)).ok_or_else(full)
    }

    /// `teams` is how many the room has.
    pub fn add(
        &mut self,
        guest: Guest,
        teams: Option<u8>,
        now: Duration,
        out: &mut Outbox,
    ) -> PlayerId {
        let Guest { name, watch, token, identity, kind } = guest;
        self.note_return_of_players(now);
        self.arrivals += 1;
        let player = PlayerId(self.arrivals);
        let (colour, team) = self.colour_and_team(watch, teams);
        let seat = Seat {
            player,
            name,
            colour,
            team,
            watch,
            token_hash: hash(token),
            last_id: None,
            last_chat_id: None,
            away_since: None,
            identity,
            kind,
        };
        seat.announce_and_record(out);
        self.seats.push(seat);
        // The creator is the host, even if they only watch.
        if self.arrivals == 1 {
            self.host = Some(player);
        }
        self.refresh(now, out);
        player
    }

    /// What a member who starts to play gets. A watcher has neither.
    fn colour_and_team(&self, watch: bool, teams: Option<u8>) -> (Option<u8>, Option<u8>) {
        if watch {
            return (None, None);
        }
        (Some(self.rarest_colour()), teams.and_then(|teams| teams::smallest(self, teams)))
    }

    fn rarest_colour(&self) -> u8 {
        let mut wearers = [0_u32; Member::COLOURS as usize];
        for colour in self.seats.iter().filter_map(|seat| seat.colour) {
            wearers[usize::from(colour % Member::COLOURS)] += 1;
        }
        (0..Member::COLOURS).min_by_key(|&colour| wearers[usize::from(colour)]).unwrap_or(0)
    }

    pub fn resume(
        &mut self,
        resume: &Resume,
        now: Duration,
        out: &mut Outbox,
    ) -> Result<PlayerId, Refusal> {
        self.note_return_of_players(now);
        let token_hash = hash(resume.token);
        let Some(seat) = self.seats.iter_mut().find(|seat| seat.token_hash == token_hash) else {
            return Err(Refusal::new(
                ErrorCode::BadToken,
                "you no longer have a place in this room",
            ));
        };
        allow(
            !(resume.if_away && seat.is_connected()),
            "you are already in this room, in another window or on another device",
        )?;
        if seat.away_since.take().is_some() {
            seat.announce(out);
        }
        seat.record_presence(out);
        let player = seat.player;
        self.refresh(now, out);
        Ok(player)
    }

    /// The seats that `guest`'s identity has here.
    pub fn seats_of(&self, guest: &Guest) -> impl Iterator<Item = &Seat> {
        self.seats.iter().filter(|seat| guest.identity.is_some() && seat.identity == guest.identity)
    }

    /// Gives `guest` the seat of `player`, who has the same identity.
    pub fn take_back(&mut self, player: PlayerId, guest: Guest, now: Duration, out: &mut Outbox) {
        if let Some(seat) = self.get_mut(player) {
            seat.name = guest.name;
            seat.token_hash = hash(guest.token);
            seat.away_since = None;
            // The new connection numbers its requests afresh.
            (seat.last_id, seat.last_chat_id) = (None, None);
            seat.announce_and_record(out);
        }
        self.refresh(now, out);
    }

    pub fn disconnect(&mut self, player: PlayerId, now: Duration, out: &mut Outbox) {
        if let Some(seat) = self.get_mut(player) {
            seat.away_since = Some(now);
            seat.announce(out);
            seat.record_presence(out);
        }
        self.refresh(now, out);
    }

    pub fn remove(&mut self, player: PlayerId, now: Duration, out: &mut Outbox) {
        self.seats.retain(|seat| seat.player != player);
        announce_departure(player, out);
        self.refresh(now, out);
    }

    pub fn rename(&mut self, player: PlayerId, name: &str, out: &mut Outbox) {
        if let Some(seat) = self.get_mut(player).filter(|seat| seat.name != name) {
            seat.name = name.to_owned();
            seat.announce_and_record(out);
        }
    }

    /// Makes a player a watcher, or a watcher a player. `teams` is how many the room has.
    pub fn set_watching(
        &mut self,
        player: PlayerId,
        watch: bool,
        teams: Option<u8>,
        now: Duration,
        out: &mut Outbox,
    ) {
        let (colour, team) = self.colour_and_team(watch, teams);
        if let Some(seat) = self.get_mut(player).filter(|seat| seat.watch != watch) {
            seat.watch = watch;
            seat.colour = colour;
            seat.team = team;
            seat.announce_and_record(out);
        }
        self.refresh(now, out);
    }

    pub fn set_team(&mut self, player: PlayerId, team: Option<u8>, out: &mut Outbox) {
        if let Some(seat) = self.get_mut(player).filter(|seat| seat.team != team) {
            seat.team = team;
            seat.announce_and_record(out);
        }
    }

    /// Gives the host's role to `player`.
    pub fn hand_over(&mut self, player: PlayerId, now: Duration, out: &mut Outbox) {
        self.set_host(Some(player), out);
        self.refresh(now, out);
    }

    /// Notes that request `id` of `player` has taken effect, so that they don't repeat it after a resume.
    pub fn note_request(&mut self, player: PlayerId, id: Option<RequestId>) {
        if let Some(seat) = self.get_mut(player) {
            seat.last_id = id.or(seat.last_id);
        }
    }

    pub fn lock(&mut self, lock: Lock, out: &mut Outbox) {
        if std::mem::replace(&mut self.is_locked, lock.locked) != lock.locked {
            self.announce_access(Event::Lock(lock), out);
        }
    }

    fn announce_access(&self, event: Event, out: &mut Outbox) {
        out.broadcast(event);
        out.record(|| Record::Access {
            host: self.host.map(|host| host.0),
            absent_organiser: self.absent_organiser.map(|organiser| organiser.0),
            is_locked: self.is_locked,
        });
        out.affects_lobby = true;
    }

    /// Takes away the seats that have waited too long, and returns whose they were.
    pub fn tick(&mut self, now: Duration, out: &mut Outbox) -> Vec<PlayerId> {
        let expired = self.seats.extract_if(.., |seat| seat.has_been_away(SEAT_LIFETIME, now));
        let players: Vec<PlayerId> = expired.map(|seat| seat.player).collect();
        players.iter().for_each(|&player| announce_departure(player, out));
        self.refresh(now, out);
        players
    }

    /// Brings the host and the deadline up to date with the seats.
    fn refresh(&mut self, now: Duration, out: &mut Outbox) {
        self.choose_host(now, out);
        let host_away_since = self.host_seat().and_then(|seat| seat.away_since);
        let grace_ends = host_away_since.map(|since| since + HOST_GRACE).filter(|&at| at > now);
        let expiries = self.seats.iter().filter_map(|seat| Some(seat.away_since? + SEAT_LIFETIME));
        self.deadline = expiries.chain(grace_ends).min();
    }

    /// The role passes to the connected player who came first, and never to a watcher.
    fn choose_host(&mut self, now: Duration, out: &mut Outbox) {
        let organiser = self.absent_organiser.and_then(|player| self.get(player));
        if let Some(player) = organiser.filter(|seat| seat.is_connected()).map(|seat| seat.player) {
            self.absent_organiser = None;
            self.set_host(Some(player), out);
        }
        let current = self.host_seat();
        if current.is_some_and(|seat| !seat.has_been_away(HOST_GRACE, now)) {
            return;
        }
        let players = || self.seats.iter().filter(|seat| !seat.watch && !seat.is_server_bot());
        let heir = players().find(|seat| seat.is_connected()).or(current);
        let player = heir.or_else(|| players().max_by_key(|seat| seat.away_since));
        let player = player.map(|seat| seat.player);
        if player != self.host {
            let organiser = current.filter(|seat| seat.watch).map(|seat| seat.player);
            // The first organiser keeps their claim, unless their seat has gone.
            self.absent_organiser =
                self.absent_organiser.filter(|&it| self.get(it).is_some()).or(organiser);
            self.set_host(player, out);
        }
        // Without a host, nobody could ever unlock the room.
        if player.is_none() {
            self.lock(Lock { locked: false }, out);
        }
    }

    fn set_host(&mut self, player: Option<PlayerId>, out: &mut Outbox) {
        self.host = player;
        self.announce_access(Event::Host(Host { player }), out);
    }

    pub fn host_seat(&self) -> Option<&Seat> {
        self.get(self.host?)
    }

    /// The members who could play a match that began now.
    pub fn connected_players(&self) -> impl Iterator<Item = &Seat> {
        self.seats.iter().filter(|seat| !seat.watch && seat.is_connected())
    }

    /// Since when some player or other has been connected. The server's bots don't count.
    pub fn players_connected_since(&self) -> Option<Duration> {
        let is_any_connected = self.connected_players().any(|seat| !seat.is_server_bot());
        is_any_connected.then_some(self.players_returned_at)
    }

    /// Call it before anyone enters.
    fn note_return_of_players(&mut self, now: Duration) {
        self.players_returned_at = self.players_connected_since().unwrap_or(now);
    }

    /// Whether any client is connected. The server's bots don't count.
    pub fn has_connection(&self) -> bool {
        self.seats.iter().any(|seat| seat.is_connected() && !seat.is_server_bot())
    }

    /// The index of `player`'s seat, or else where it would be inserted.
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

fn announce_departure(player: PlayerId, out: &mut Outbox) {
    out.broadcast(Event::Left(Left { player }));
    out.record(|| Record::Left { player: player.0 });
    out.affects_lobby = true;
}
