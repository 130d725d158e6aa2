//! A room in a running server, as a state machine without I/O.
//!
//! A [`Room`] knows the game. A [`LiveRoom`] adds its connections and its store: it decides who is
//! sent what, keeps every change secret until it is committed, goes back when a commit fails, and
//! ends when nobody needs it. It has no socket, no timer and no clock of its own.
//!
//! Its methods are of three kinds. Inputs (`admit`, `request`, `disconnect`, `tick` and `handle_*`)
//! take the time. Polls (`take_*`, `next_to_flush`, `read` and `deadline`) say what its owner must do
//! next. The rest only look.

mod broadcasts;
mod feed;
#[cfg(test)]
mod harness;
mod joined;
mod log_writer;
mod outgoing;
#[cfg(test)]
mod tests;
mod timer;
mod types;

use std::time::{Duration, Instant};

use cosweep_protocol::event::{Joined, Refused};
use cosweep_protocol::{Command, ErrorCode, Event, Refusal, Request, RequestId, RoomCode};
use cosweep_room::{BackgroundJob, Effects, JobResult, LobbyUpdate, Room, SolverJob, SolverResult};
use cosweep_socket::Frames;

use crate::budget::Cost;
use crate::clock::Clock;
use crate::daily;
use crate::store::{AcquiredLog, Append, Lease, StoreError};
use feed::{Stage, Text};
use joined::JoinedEncoder;
use log_writer::{LogWriter, Outcome};
use outgoing::{Asker, Kind, Outgoing};
use timer::{Alarm, Timer};
pub(crate) use types::{Admission, ConnectionId, Dismissal, Exit, RoomEnd, Way, no_such_room};

/// A connection's requests aren't read while this much of its answers waits for a commit.
const MOST_UNCOMMITTED_BYTES: usize = 128 << 10;
/// From this many connections on, `joined` messages share their memory.
const SHARING_FROM: usize = 5;

pub(crate) struct LiveRoom {
    code: RoomCode,
    state: State,
    out: Outgoing,
    jobs: Vec<BackgroundJob>,
    joined_encoder: Option<Box<JoinedEncoder>>,
    /// How long it stays in memory after its last member has gone.
    linger: Duration,
    /// When it ends, if nobody is connected then.
    ends_at: Option<Instant>,
}

enum State {
    Loading { has_asked: bool },
    Live(Box<Live>),
    Ended(RoomEnd),
}

struct Live {
    room: Room,
    timer: Timer,
    /// Only a stored room has one.
    log: Option<LogWriter>,
}

impl LiveRoom {
    pub fn create(room: Room, clock: Clock, linger: Duration, now: Instant) -> Self {
        let log = room.is_stored().then(|| LogWriter::new(Lease::NEW_ROOM, 0, 0));
        let loading = Self::load(room.code(), linger, now);
        let live = Live { room, timer: Timer::new(clock), log };
        Self { state: State::Live(live.into()), ..loading }
    }

    /// A room that is to come from the store. It stays until `kept_until` even if nobody enters it.
    pub fn load(code: RoomCode, linger: Duration, kept_until: Instant) -> Self {
        Self {
            code,
            state: State::Loading { has_asked: false },
            out: Outgoing::default(),
            jobs: Vec::new(),
            joined_encoder: None,
            linger,
            ends_at: Some(kept_until),
        }
    }

    /// Seats a newcomer, and says whether they are the host. Their `joined` and their place among the
    /// broadcasts are of the same moment, so they miss no event and see none twice.
    pub fn admit(
        &mut self,
        admission: Admission,
        now: Instant,
    ) -> Result<(ConnectionId, bool), Refusal> {
        let Admission { id, way, capacity, public_url, lan_url, unix_time } = admission;
        self.hold_during_outage(now);
        let State::Live(live) = &mut self.state else { return Err(no_such_room(self.code)) };
        let time = live.timer.time_at(now);
        live.room.correct_daily_deadline(|attempt| time + daily::time_left(attempt, unix_time));
        let (joined, effects) = match way {
            Way::Join(guest) => live.room.join(guest, capacity, time)?,
            Way::Resume(resume) => live.room.resume(&resume, time)?,
            Way::Quick(guest) => (live.room.quick_join(guest, capacity, time, &mut rand::rng()))
                .ok_or_else(|| {
                    Refusal::new(ErrorCode::RoomFull, "the room has no space for another player")
                })?,
        };
        if let Some(earlier) = self.out.feed.connection_of(joined.you) {
            self.out.feed.dismiss(earlier, Exit::Close(Dismissal::TAKEN_OVER));
        }
        let connection = self.out.feed.add(Some(joined.you));
        self.apply(effects, None);
        let is_host = joined.host == Some(joined.you);
        let joined = Joined { id, public_url, lan_url, ..joined };
        let text = if self.out.feed.readers.len() < SHARING_FROM {
            Text::Whole(Event::Joined(joined.into()).encode())
        } else {
            self.joined_encoder.get_or_insert_default().encode(joined)
        };
        self.out.post(text, Kind::Joined, Some(Asker { connection, id }));
        Ok((connection, is_host))
    }

    /// Adds a connection only to refuse it. The reason, such as a seat that is gone, may yet be undone,
    /// so the refusal waits for any commit like every other message.
    pub fn turn_away(&mut self, id: Option<RequestId>, refusal: Refusal) -> ConnectionId {
        let connection = self.out.feed.add(None);
        self.out.refuse(Asker { connection, id }, Kind::Last, refusal);
        connection
    }

    /// Carries out a request. If the room needs a solver job run first, nothing happens until the
    /// request comes again with that job's result.
    pub fn request(
        &mut self,
        connection: ConnectionId,
        request: &Request,
        solved: Option<SolverResult>,
        now: Instant,
    ) -> Option<Box<SolverJob>> {
        self.hold_during_outage(now);
        let State::Live(live) = &mut self.state else { return None };
        let reader = &mut self.out.feed.readers[connection];
        let time = live.timer.time_at(now);
        let effects = live.room.request(reader.player?, request, solved, time, &mut rand::rng());
        if matches!(request.command, Command::Leave) {
            reader.stage = Stage::Leaving;
        }
        self.apply(effects, Some(Asker { connection, id: request.id }))
    }

    /// Answers a request that never reached the room, in its place among the connection's answers.
    pub fn refuse(&mut self, connection: ConnectionId, Refused { id, refusal }: Refused) {
        self.out.refuse(Asker { connection, id }, Kind::Answer, refusal);
    }

    /// Marks the connection's member as away, unless they have left or resumed elsewhere.
    pub fn disconnect(&mut self, connection: ConnectionId, now: Instant) {
        let reader = &self.out.feed.readers[connection];
        if reader.has_entered() || reader.player.is_some() {
            self.ends_at = now.checked_add(self.linger);
        }
        if let Some(player) = self.out.remove(connection) {
            self.update(now, |room, time| room.disconnect(player, time));
        }
    }

    /// Does whatever has fallen due.
    pub fn tick(&mut self, now: Instant) {
        let State::Live(live) = &mut self.state else { return };
        match live.timer.take_alarm(now) {
            Some(Alarm::Tick) => self.update(now, Room::tick),
            Some(Alarm::OutageIsOver) => {
                self.update(now, Room::repeat_standings);
                self.update(now, Room::tick);
            }
            Some(Alarm::LeaseIsLost) => self.end(StoreError::Fenced.into()),
            None => {}
        }
        if self.is_idle() && self.ends_at.is_some_and(|end| end <= now) {
            self.end(no_such_room(self.code));
        }
    }

    pub fn handle_job_result(&mut self, result: JobResult, now: Instant) {
        self.update(now, |room, time| room.finish_job(result, time, &mut rand::rng()));
    }

    /// Takes the store's answer to [`LiveRoom::take_append`].
    pub fn handle_appended(&mut self, result: Result<(), StoreError>, now: Instant) {
        let State::Live(live) = &mut self.state else { return };
        let outcome = live.log.as_mut().and_then(|log| log.handle_appended(result, now));
        self.settle(outcome, None, now);
    }

    /// Takes the store's answer to [`LiveRoom::take_acquire`].
    pub fn handle_acquired(
        &mut self,
        result: Result<Option<AcquiredLog>, StoreError>,
        now: Instant,
    ) {
        let lease = result.as_ref().map(|log| log.as_ref().map(|log| log.lease)).map_err(|&it| it);
        match (&mut self.state, result) {
            (State::Live(live), result) => {
                let outcome = live.log.as_mut().and_then(|log| log.handle_acquired(lease));
                self.settle(outcome, result.ok().flatten(), now);
            }
            (_, Ok(Some(log))) => {
                self.restore(&log, Timer::new(log.clock.clone()), log.away_since);
            }
            (_, Ok(None)) => self.end(no_such_room(self.code)),
            (_, Err(error)) => self.end(error.into()),
        }
    }

    /// Takes the room out of memory, and closes its connections without another word. A stored room
    /// comes back with the next resume. `refusal` is for those who were still waiting to enter.
    pub fn end(&mut self, refusal: Refusal) {
        if self.ended().is_some() {
            return;
        }
        let lease = self.live().and_then(|live| Some(live.log.as_ref()?.lease));
        let connections: Vec<_> = self.out.feed.readers.iter().map(|(id, _)| id).collect();
        self.state = State::Ended(RoomEnd { refusal, lease, had_members: !connections.is_empty() });
        self.out.discard(None);
        self.out.update_lobby(LobbyUpdate::Unlist);
        for id in connections {
            self.out.feed.dismiss(id, Exit::Close(Dismissal::ROOM_FAILED));
        }
    }

    /// Lets go of what is kept only to speed up a rush of arrivals.
    pub fn drop_caches(&mut self) {
        self.joined_encoder = None;
    }

    /// Whether the owner is to acquire the room's log.
    pub fn take_acquire(&mut self, now: Instant) -> bool {
        match &mut self.state {
            State::Loading { has_asked } => !std::mem::replace(has_asked, true),
            State::Live(live) => live.log.as_mut().is_some_and(|log| log.take_acquire(now)),
            State::Ended(_) => false,
        }
    }

    pub fn take_append(&mut self) -> Option<Append> {
        let State::Live(live) = &mut self.state else { return None };
        live.log.as_mut()?.take_append(self.code, &live.room, self.out.uncommitted())
    }

    pub fn take_job(&mut self) -> Option<BackgroundJob> {
        self.jobs.pop()
    }

    pub fn take_lobby_update(&mut self) -> Option<LobbyUpdate> {
        self.out.lobby.take()
    }

    /// The bytes and deliveries that inputs have caused since the last call.
    pub fn take_cost(&mut self) -> Cost {
        std::mem::take(&mut self.out.cost)
    }

    /// The next connection to [read](LiveRoom::read) for.
    pub fn next_to_flush(&mut self, now: Instant) -> Option<ConnectionId> {
        self.out.feed.next_to_flush(now)
    }

    /// Gives `out` all that the connection is owed. After an exit, it must be disconnected.
    pub fn read(&mut self, connection: ConnectionId, out: &mut Frames) -> Result<(), Exit> {
        self.out.feed.read(connection, out)
    }

    /// When the room next needs a tick, an acquisition or a flush.
    pub fn deadline(&self) -> Option<Instant> {
        let live = self.live()?;
        let acquire = live.log.as_ref().and_then(LogWriter::deadline);
        let end = self.ends_at.filter(|_| self.is_idle());
        [live.timer.deadline(), acquire, end, self.out.feed.deadline()].into_iter().flatten().min()
    }

    pub fn wants_append(&self) -> bool {
        self.live().and_then(|live| live.log.as_ref()).is_some_and(LogWriter::wants_append)
    }

    pub fn wants_flush(&self) -> bool {
        self.out.feed.wants_flush()
    }

    pub fn takes_requests_from(&self, connection: ConnectionId) -> bool {
        let reader = &self.out.feed.readers[connection];
        reader.stage == Stage::Inside && reader.uncommitted_bytes < MOST_UNCOMMITTED_BYTES
    }

    /// Whether any of the connection's answers wait for a commit.
    pub fn owes_answers_to(&self, connection: ConnectionId) -> bool {
        self.out.feed.readers[connection].uncommitted_bytes > 0
    }

    /// `None` while it is loading, and once it has ended.
    pub fn room(&self) -> Option<&Room> {
        self.live().map(|live| &live.room)
    }

    pub fn ended(&self) -> Option<&RoomEnd> {
        if let State::Ended(ended) = &self.state { Some(ended) } else { None }
    }

    fn live(&self) -> Option<&Live> {
        if let State::Live(live) = &self.state { Some(live) } else { None }
    }

    /// A race or a duel is recorded only when it ends, so a stored one keeps its room in memory.
    fn is_idle(&self) -> bool {
        let is_playing = |room: &Room| room.is_stored() && room.has_running_clock();
        self.out.feed.readers.is_empty()
            && !self.out.is_holding
            && self.room().is_some_and(|it| !is_playing(it))
    }

    /// After an outage the room may have another owner, and even an answer that changes nothing may be
    /// out of date. So what is said during one waits for the store.
    fn hold_during_outage(&mut self, now: Instant) {
        if let State::Live(live) = &mut self.state
            && let Some(log) = &mut live.log
            && live.timer.clock.is_stopped(now)
        {
            log.touch();
            self.out.is_holding = true;
        }
    }

    /// Makes a call to the room that answers no request.
    fn update(&mut self, now: Instant, call: impl FnOnce(&mut Room, Duration) -> Effects) {
        if let State::Live(live) = &mut self.state {
            let effects = call(&mut live.room, live.timer.time_at(now));
            self.apply(effects, None);
        }
    }

    /// Carries out the effects of a call to the room, and returns the job that `asker` needs first.
    fn apply(&mut self, effects: Effects, asker: Option<Asker>) -> Option<Box<SolverJob>> {
        let Effects { messages, records, archive, lobby, prerequisite, jobs, deadline } = effects;
        let State::Live(live) = &mut self.state else { return None };
        if let (Some(records), Some(log)) = (records, &mut live.log) {
            self.out.cost.stored_bytes += log.add(records, archive, &live.room) as u64;
            self.out.is_holding = true;
        }
        for message in messages {
            self.out.send(message, asker);
        }
        if let Some(update) = lobby {
            self.out.update_lobby(update);
        }
        self.jobs.extend(jobs);
        live.timer.set_tick(deadline);
        prerequisite
    }

    /// Acts on the outcome of an append. `log` is what the store held when it was last asked.
    fn settle(&mut self, outcome: Option<Outcome>, log: Option<AcquiredLog>, now: Instant) {
        let (Some(outcome), Some(live)) = (outcome, self.live()) else { return };
        match (outcome, log) {
            (Outcome::Settled(messages), _) => {
                self.out.release(messages, live.log.as_ref().is_some_and(LogWriter::has_unsaved));
            }
            (Outcome::NotStored(error), Some(log)) => self.roll_back(&log, error, now),
            (Outcome::NotStored(error), None) => {
                self.out.discard(Some(&error.into()));
                self.end(error.into());
            }
            // A client that resumes learns from its `joined` which of its requests were applied.
            (Outcome::Unknown, _) => self.end(StoreError::Unknown.into()),
        }
    }

    /// Refuses all that is uncommitted, and goes back to `log`, which is all that members have heard.
    fn roll_back(&mut self, log: &AcquiredLog, error: StoreError, now: Instant) {
        let Some(timer) = self.live().map(|live| live.timer.clone()) else { return };
        let changed = self.out.discard(Some(&error.into()));
        let time = timer.time_at(now);
        self.restore(log, timer, time);
        let State::Live(live) = &mut self.state else { return };
        // Connections came and went all the same.
        for player in self.out.feed.readers.iter().filter_map(|(_, reader)| reader.player) {
            live.room.reconnect(player);
        }
        for member in changed.into_iter().filter_map(|player| live.room.member(player)) {
            self.out.post(Text::Whole(Event::Member(member).encode()), Kind::Broadcast, None);
        }
        self.out.update_lobby(live.room.lobby_update());
    }

    fn restore(&mut self, log: &AcquiredLog, mut timer: Timer, away_since: Duration) {
        let room = match Room::restore(self.code, &log.bytes, away_since, &mut rand::rng()) {
            Ok(room) => room,
            Err(error) => {
                tracing::error!(%error, room = %self.code, "can't load a room");
                self.end(StoreError::Corrupt.into());
                if let State::Ended(ended) = &mut self.state {
                    ended.lease = Some(log.lease);
                }
                return;
            }
        };
        let mut writer = LogWriter::new(log.lease, log.bytes.len(), room.save().len());
        if log.has_running_match != room.has_running_clock() {
            // An empty append is enough to put the store right.
            writer.touch();
            self.out.is_holding = true;
        }
        // Without a match to finish, nothing is ticked before the first visitor is in, who may be
        // the absent host.
        timer.set_tick(room.has_running_clock().then_some(Duration::ZERO));
        self.state = State::Live(Live { room, timer, log: Some(writer) }.into());
    }
}
