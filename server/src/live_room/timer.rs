//! A room's time, and when the room next wants to be woken.

use std::time::{Duration, Instant};

use crate::clock::{Clock, RENEWAL_INTERVAL};

#[derive(Clone)]
pub(super) struct Timer {
    pub clock: Clock,
    next_tick: Option<Instant>,
    /// The part of the clock's outages that the room has been told of.
    time_lost: Duration,
}

/// What a room is woken for.
pub(super) enum Alarm {
    Tick,
    /// The clock has stood still for a while, and runs again.
    OutageIsOver,
    /// The store has given up the room's lease.
    LeaseIsLost,
}

impl Timer {
    pub fn new(clock: Clock) -> Self {
        Self { time_lost: clock.time_lost(), clock, next_tick: None }
    }

    pub fn time_at(&self, now: Instant) -> Duration {
        self.clock.time_at(now)
    }

    /// Asks for a tick when the room's clock shows `time`.
    pub fn set_tick(&mut self, time: Option<Duration>) {
        self.next_tick = time.map(|time| self.clock.instant_of(time));
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.next_tick
    }

    pub fn take_alarm(&mut self, now: Instant) -> Option<Alarm> {
        if self.clock.has_ended() {
            return Some(Alarm::LeaseIsLost);
        }
        let time_lost = self.clock.time_lost();
        if std::mem::replace(&mut self.time_lost, time_lost) != time_lost {
            return Some(Alarm::OutageIsOver);
        }
        self.next_tick.filter(|&due| due <= now)?;
        if self.clock.is_stopped(now) {
            self.next_tick = Some(now + RENEWAL_INTERVAL);
            return None;
        }
        Some(Alarm::Tick)
    }
}
