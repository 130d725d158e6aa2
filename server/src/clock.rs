//! The server's time, which stands still while no server is running.

use std::time::Duration;

use tokio::time::Instant;

/// Counts whole milliseconds of running, on from where the store says that the last run ended.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub at_start: Duration,
    started: Instant,
}

impl Clock {
    pub fn starting_at(at_start: Duration) -> Self {
        Self { at_start, started: Instant::now() }
    }

    pub fn now(self) -> Duration {
        let elapsed = self.started.elapsed();
        self.at_start + Duration::new(elapsed.as_secs(), elapsed.subsec_millis() * 1_000_000)
    }

    pub async fn sleep_until(self, time: Duration) {
        tokio::time::sleep_until(self.started + time.saturating_sub(self.at_start)).await;
    }
}
