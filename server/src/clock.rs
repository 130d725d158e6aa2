//! The time that rooms go by.

use std::time::{Duration, Instant, SystemTime};

/// Wall time, less the outages that a room was spared, in whole milliseconds. Games, turns, absences
/// and expiry all go by it, and nothing but an outage stops it. The store keeps track of the time without
/// a server. The time of failing commits is known only to each room, until it leaves memory.
///
/// It advances with the machine's monotonic clock, so setting the date doesn't move it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    time: Duration,
    at: Instant,
}

impl Clock {
    /// A clock that shows `time` at the instant `at`.
    pub fn new(time: Duration, at: Instant) -> Self {
        Self { time, at }
    }

    /// A clock that has seen no outage: it shows the time since 1970.
    pub fn wall() -> Self {
        Self::new(unix_time(), Instant::now())
    }

    pub fn time_at(self, instant: Instant) -> Duration {
        let time = self.time + instant.saturating_duration_since(self.at);
        Duration::new(time.as_secs(), time.subsec_millis() * 1_000_000)
    }

    pub fn now(self) -> Duration {
        self.time_at(Instant::now())
    }

    /// When the clock will show `time`.
    pub fn instant_of(self, time: Duration) -> Instant {
        self.at + time.saturating_sub(self.time)
    }
}

pub(crate) fn unix_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
