//! A room's time, and when the room next wants to be woken.
//!
//! Nobody can move while commits fail. So the clock stops at the first failure, and the room tries the
//! store now and then until a commit works. The clock then goes on from where it stopped.

use std::time::{Duration, Instant};

use crate::clock::Clock;

const PROBE_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub(super) enum Timer {
    Running { clock: Clock, next_tick: Option<Instant> },
    Stopped { time: Duration, next_probe: Instant },
}

/// What a room is woken for.
pub(super) enum Alarm {
    Tick,
    /// To see whether the store works again.
    Probe,
}

impl Timer {
    pub fn time_at(&self, now: Instant) -> Duration {
        match *self {
            Self::Running { clock, .. } => clock.time_at(now),
            Self::Stopped { time, .. } => time,
        }
    }

    /// Asks for a tick when the room's clock shows `time`.
    pub fn set_tick(&mut self, time: Option<Duration>) {
        if let Self::Running { clock, next_tick } = self {
            *next_tick = time.map(|time| clock.instant_of(time));
        }
    }

    pub fn deadline(&self) -> Option<Instant> {
        match *self {
            Self::Running { next_tick, .. } => next_tick,
            Self::Stopped { next_probe, .. } => Some(next_probe),
        }
    }

    pub fn take_alarm(&mut self, now: Instant) -> Option<Alarm> {
        self.deadline().filter(|&due| due <= now)?;
        if let Self::Running { .. } = self {
            return Some(Alarm::Tick);
        }
        self.stop(now);
        Some(Alarm::Probe)
    }

    pub fn stop(&mut self, now: Instant) {
        *self = Self::Stopped { time: self.time_at(now), next_probe: now + PROBE_INTERVAL };
    }

    /// Returns whether it had stopped.
    pub fn resume(&mut self, now: Instant) -> bool {
        let Self::Stopped { time, .. } = *self else { return false };
        *self = Self::Running { clock: Clock::new(time, now), next_tick: Some(now) };
        true
    }
}
