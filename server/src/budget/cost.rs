//! What the server did for someone.
//!
//! Time is measured rather than estimated, around each place where a client's input enters: a
//! connection's requests, an HTTP request, a room's timers and the solver's jobs. A new feature is so
//! paid for without any code of its own.

use std::cell::Cell;
use std::future::poll_fn;
use std::ops::AddAssign;
use std::pin::Pin;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// Reading the thread's processor time takes a system call, so shorter spans are taken as they are.
const LONG_SPAN: Duration = Duration::from_micros(100);

#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    /// Processor time.
    pub time: Duration,
    pub stored_bytes: u64,
    pub sent_bytes: u64,
    /// Messages to other members. A large one counts as many, so that nobody is made to fall behind.
    pub deliveries: u64,
}

impl Cost {
    pub fn of_time(time: Duration) -> Self {
        Self { time, ..Self::default() }
    }

    /// In microseconds. Commits and writes are shared by many requests, so their part is an estimate.
    pub(super) fn work(&self) -> u64 {
        let shared = self.stored_bytes / 100 + self.sent_bytes / 1000 + self.deliveries / 4;
        self.time.as_micros() as u64 + shared
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.time += other.time;
        self.stored_bytes += other.stored_bytes;
        self.sent_bytes += other.sent_bytes;
        self.deliveries += other.deliveries;
    }
}

/// Times work that doesn't leave its thread.
pub(crate) struct Stopwatch(pub Instant);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    /// The time until `now`. Nobody is to blame for a thread that was waiting for a core, so long
    /// spans together never count for more than the thread has run.
    pub fn stop(self, now: Instant) -> Duration {
        thread_local!(static ACCOUNTED_FOR: Cell<Duration> = const { Cell::new(Duration::ZERO) });
        let span = now.saturating_duration_since(self.0);
        if span < LONG_SPAN {
            return span;
        }
        let run = ThreadTime::now().as_duration();
        span.min(run.saturating_sub(ACCOUNTED_FOR.replace(run)))
    }
}

/// Awaits `work`, and also returns the time that it ran, without the time that it waited.
pub(crate) async fn metered<T>(mut work: Pin<&mut impl Future<Output = T>>) -> (T, Cost) {
    let mut time = Duration::ZERO;
    let poll = poll_fn(|cx| {
        let stopwatch = Stopwatch::start();
        let progress = work.as_mut().poll(cx);
        time += stopwatch.stop(Instant::now());
        progress
    });
    (poll.await, Cost::of_time(time))
}
