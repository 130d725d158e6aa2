//! Tells a quiet peer from a dead one.

use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::time::{Instant, Interval, MissedTickBehavior, interval_at};

const PERIOD: Duration = Duration::from_secs(10);
/// A peer is given up after this many pings in a row go unanswered.
const PINGS: u8 = 2;

pub(crate) enum Beat {
    Ping,
    GiveUp,
}

pub(crate) struct Heartbeat {
    timer: Interval,
    ticks_since_heard: u8,
}

impl Heartbeat {
    pub fn new() -> Self {
        let mut timer = interval_at(Instant::now() + PERIOD, PERIOD);
        // A process that was suspended must not blame its peer for the silence.
        timer.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self { timer, ticks_since_heard: 0 }
    }

    /// Costs no timer operation, since it is called for every message.
    pub fn hear(&mut self) {
        self.ticks_since_heard = 0;
    }

    pub fn poll(&mut self, cx: &mut Context<'_>) -> Poll<Beat> {
        loop {
            ready!(self.timer.poll_tick(cx));
            let silent_periods = self.ticks_since_heard;
            self.ticks_since_heard = silent_periods.saturating_add(1);
            match silent_periods {
                0 => {}
                1..=PINGS => return Poll::Ready(Beat::Ping),
                _ => return Poll::Ready(Beat::GiveUp),
            }
        }
    }
}
