//! The server's clocks, carried on between its messages.

use std::time::Duration;

use cosweep_protocol::event::Joined;
use cosweep_protocol::standings::Standings;
use cosweep_protocol::{Cell, Event, Mode, RoomView, Status};
use tokio::time::Instant;

pub struct Clock {
    /// What the game's clock showed at `read_at`.
    reading: Duration,
    read_at: Instant,
    /// Since when the server hasn't answered. A server that is down counts no time, so neither do we.
    outage: Option<Instant>,
    /// When the countdown, the turn or the time to finish runs out.
    limit: Option<Instant>,
}

impl Clock {
    pub fn new(joined: &Joined) -> Self {
        Self {
            reading: Duration::from_millis(joined.game.time_ms),
            read_at: Instant::now(),
            outage: None,
            limit: joined.standings.as_ref().and_then(limit),
        }
    }

    /// `room` hasn't taken `event` in yet.
    pub fn handle(&mut self, event: &Event, room: &RoomView) {
        match event {
            Event::Joined(joined) => *self = Self::new(joined),
            Event::Game(new) => self.set(new.game.time_ms),
            Event::Pause(pause) => self.set(pause.time_ms),
            Event::Diff(_) if !has_started(room) => self.set(0),
            Event::Standings(standings) => self.limit = limit(standings),
            _ => {}
        }
    }

    fn set(&mut self, time_ms: u64) {
        self.reading = Duration::from_millis(time_ms);
        self.read_at = Instant::now();
    }

    pub fn set_connected(&mut self, is_connected: bool) {
        self.outage = (!is_connected).then(|| self.outage.unwrap_or_else(Instant::now));
    }

    pub fn elapsed(&self, room: &RoomView) -> Duration {
        match &room.game.result {
            Some(result) => Duration::from_millis(result.time_ms),
            None if !has_started(room) => Duration::ZERO,
            None if room.game.paused => self.reading,
            None => self.reading + (self.outage.unwrap_or_else(Instant::now) - self.read_at),
        }
    }

    /// The seconds that are left of a countdown, a turn or the time to finish, rounded up.
    pub fn seconds_left(&self) -> Option<u64> {
        Some(self.limit?.duration_since(Instant::now()).as_secs() + 1)
    }

    /// When either clock next shows another second.
    pub fn next_second(&self, room: &RoomView, now: Instant) -> Option<Instant> {
        let fraction = |time: Duration| Duration::from_nanos(time.subsec_nanos().into());
        let is_running =
            room.game.status == Status::Playing && !room.game.paused && self.outage.is_none();
        let up = is_running.then(|| Duration::from_secs(1) - fraction(self.elapsed(room)));
        let down = self.limit.and_then(|limit| limit.checked_duration_since(now)).map(fraction);
        Some(now + up.into_iter().chain(down).min()? + Duration::from_millis(1))
    }
}

/// Whether the first cell has been revealed. A duel is `playing` before that.
pub fn has_started(room: &RoomView) -> bool {
    match room.mode {
        Mode::Duel => room.game.board.cells().any(|cell| cell != Cell::UNTOUCHED),
        Mode::Coop | Mode::Race => room.game.status != Status::Ready,
    }
}

fn limit(standings: &Standings) -> Option<Instant> {
    Instant::now().checked_add(Duration::from_millis(standings.ms_left?))
}
