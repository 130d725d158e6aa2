//! A budget that refills at a steady rate. Unlike most rate limiters it can be overdrawn, since
//! what a request costs is known only afterwards.

use std::time::Duration;

use tokio::time::Instant;

/// However much is spent, a bucket recovers from it in this time.
const DEEPEST_DEBT: Duration = Duration::from_secs(60);

pub(super) struct Bucket {
    per_second: u64,
    /// It holds this long's worth of its rate.
    depth: Duration,
    /// When it will be full again.
    full_at: Instant,
}

impl Bucket {
    pub fn new(per_second: u64, depth: Duration, now: Instant) -> Self {
        Self { per_second: per_second.max(1), depth, full_at: now }
    }

    /// Spends `amount`, and returns how long it takes to get out of debt.
    pub fn spend(&mut self, amount: u64, now: Instant) -> Duration {
        self.full_at = self.full_after(amount, now).min(now + self.depth + DEEPEST_DEBT);
        self.debt(now)
    }

    /// Spends `amount` if the bucket holds as much.
    pub fn try_spend(&mut self, amount: u64, now: Instant) -> bool {
        let full_at = self.full_after(amount, now);
        let holds_enough = full_at <= now + self.depth;
        if holds_enough {
            self.full_at = full_at;
        }
        holds_enough
    }

    pub fn debt(&self, now: Instant) -> Duration {
        self.full_at.saturating_duration_since(now + self.depth)
    }

    pub fn is_full(&self, now: Instant) -> bool {
        self.full_at <= now
    }

    fn full_after(&self, amount: u64, now: Instant) -> Instant {
        self.full_at.max(now)
            + Duration::from_nanos(amount.saturating_mul(1_000_000_000) / self.per_second)
    }
}
