//! The time that rooms go by: wall time, less outages.
//!
//! A store renews its [`Uptime`] for as long as it can commit. If it can't, or the process is frozen,
//! the uptime soon stands still, and so do the games, turns, absences and expiry that go by it. Nothing
//! that a player does can stop it, and setting the machine's date doesn't move it.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI64};
use std::time::{Duration, Instant, SystemTime};

/// How often a store renews its uptime, at the least.
pub(crate) const RENEWAL_INTERVAL: Duration = Duration::from_millis(500);
/// How long a renewal lasts. This much of an outage still counts as time.
pub(crate) const RENEWAL_LASTS: Duration = Duration::from_millis(1500);

/// Milliseconds that advance only while they are renewed. One thread renews, and any may read.
#[derive(Debug)]
pub(crate) struct Uptime {
    started: Instant,
    /// The sum of the outages that are over.
    lost: AtomicI64,
    /// The time at the end of the latest outage. A reader's instant may be from before that.
    earliest: AtomicI64,
    /// The time at which it stands still, unless it is renewed.
    latest: AtomicI64,
    has_ended: AtomicBool,
}

impl Uptime {
    pub fn start(now: Instant, lasts: Duration) -> Arc<Self> {
        Arc::new(Self {
            started: now,
            lost: AtomicI64::new(0),
            earliest: AtomicI64::new(0),
            latest: AtomicI64::new(millis(lasts)),
            has_ended: AtomicBool::new(false),
        })
    }

    /// Lets it run for `lasts` from `now`. Returns whether that ends an outage.
    pub fn renew(&self, now: Instant, lasts: Duration) -> bool {
        let latest = self.latest.load(SeqCst);
        let outage = (self.unbounded(now) - latest).max(0);
        if outage > 0 {
            self.earliest.store(latest, SeqCst);
            self.lost.fetch_add(outage, SeqCst);
        }
        self.latest.fetch_max(self.unbounded(now) + millis(lasts), SeqCst);
        outage > 0
    }

    /// Says that it will never be renewed again: its store has given up all of its leases.
    pub fn end(&self) {
        self.has_ended.store(true, SeqCst);
    }

    pub fn millis_at(&self, now: Instant) -> i64 {
        // The loads are in the opposite order to the stores in `renew`, so time never runs backwards.
        let latest = self.latest.load(SeqCst);
        self.unbounded(now).min(latest).max(self.earliest.load(SeqCst))
    }

    fn unbounded(&self, now: Instant) -> i64 {
        millis(now.saturating_duration_since(self.started)) - self.lost.load(SeqCst)
    }
}

/// A room's time, in whole milliseconds.
#[derive(Clone, Debug)]
pub(crate) struct Clock {
    uptime: Arc<Uptime>,
    /// What it showed, or would have, when the uptime started.
    offset: i64,
}

impl Clock {
    /// A clock that shows `time` at the instant `now`.
    pub fn new(uptime: &Arc<Uptime>, time: Duration, now: Instant) -> Self {
        Self::with_offset(uptime, millis(time) - uptime.millis_at(now))
    }

    /// A clock that is `offset` milliseconds ahead of `uptime`.
    pub fn with_offset(uptime: &Arc<Uptime>, offset: i64) -> Self {
        Self { uptime: Arc::clone(uptime), offset }
    }

    /// A clock that needs no store, and never stands still. It shows the time since 1970.
    pub fn wall() -> Self {
        let now = Instant::now();
        Self::new(&Uptime::start(now, Duration::MAX), unix_time(), now)
    }

    pub fn time_at(&self, now: Instant) -> Duration {
        from_millis(self.offset + self.uptime.millis_at(now))
    }

    pub fn now(&self) -> Duration {
        self.time_at(Instant::now())
    }

    /// When the clock will show `time`, if no outage comes first.
    pub fn instant_of(&self, time: Duration) -> Instant {
        self.uptime.started + self.time_lost() + from_millis(millis(time) - self.offset)
    }

    /// The sum of the outages that are over.
    pub fn time_lost(&self) -> Duration {
        from_millis(self.uptime.lost.load(SeqCst))
    }

    pub fn is_stopped(&self, now: Instant) -> bool {
        self.uptime.unbounded(now) > self.uptime.latest.load(SeqCst) || self.has_ended()
    }

    /// Whether the lease that the clock came with is gone for good.
    pub fn has_ended(&self) -> bool {
        self.uptime.has_ended.load(SeqCst)
    }
}

pub(crate) fn unix_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// A time as the stores keep it.
pub(crate) fn millis(time: Duration) -> i64 {
    time.as_millis().try_into().unwrap_or(i64::MAX)
}

pub(crate) fn from_millis(millis: i64) -> Duration {
    Duration::from_millis(millis.try_into().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn a_clock_stands_still_without_renewals_and_goes_on_from_there() {
        let start = Instant::now();
        let uptime = Uptime::start(start, SECOND);
        let clock = Clock::new(&uptime, 100 * SECOND, start);
        assert!(!uptime.renew(start + SECOND, SECOND));
        assert!(!clock.is_stopped(start + 2 * SECOND) && clock.is_stopped(start + 3 * SECOND));
        assert_eq!(clock.time_at(start + 60 * SECOND), 102 * SECOND);

        assert!(uptime.renew(start + 60 * SECOND, SECOND));
        assert_eq!(clock.time_at(start + 59 * SECOND), 102 * SECOND);
        assert_eq!(clock.time_at(start + 61 * SECOND), 103 * SECOND);
        assert_eq!(clock.instant_of(110 * SECOND), start + 68 * SECOND);
    }
}
