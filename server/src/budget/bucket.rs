//! A budget that refills at a steady rate. Unlike most rate limiters it can be overdrawn, since
//! what a request costs is known only afterwards. Threads share it without a lock.

use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// Times here are nanoseconds since this instant.
static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
const SECOND: u64 = 1_000_000_000;
/// However much is spent, a bucket recovers from it in this time.
const DEEPEST_DEBT: u64 = 60 * SECOND;

pub(super) struct Bucket {
    per_second: u64,
    /// It holds this long's worth of its rate.
    depth: u64,
    /// When it will be full again.
    full_at: AtomicU64,
}

impl Bucket {
    /// A full bucket.
    pub fn new(per_second: u64, depth_in_seconds: u64) -> Self {
        Self { per_second: per_second.max(1), depth: depth_in_seconds * SECOND, full_at: 0.into() }
    }

    /// Spends `amount`, and returns how long it takes to get out of debt.
    pub fn spend(&self, amount: u64, now: Instant) -> Duration {
        let (price, time) = (self.price(amount), nanoseconds(now));
        // Without a limit nothing is written, so the cores don't fight over this memory.
        if price > 0 {
            let deepest = time + self.depth + DEEPEST_DEBT;
            self.full_at
                .update(Relaxed, Relaxed, |it| it.max(time).saturating_add(price).min(deepest));
        }
        self.debt(now)
    }

    /// Spends `amount` if the bucket holds as much.
    pub fn try_spend(&self, amount: u64, now: Instant) -> bool {
        let (price, time) = (self.price(amount), nanoseconds(now));
        let spend = |full_at: u64| {
            Some(full_at.max(time).saturating_add(price)).filter(|&it| it <= time + self.depth)
        };
        self.full_at.try_update(Relaxed, Relaxed, spend).is_ok()
    }

    pub fn debt(&self, now: Instant) -> Duration {
        Duration::from_nanos(
            self.full_at.load(Relaxed).saturating_sub(nanoseconds(now) + self.depth),
        )
    }

    pub fn is_full(&self, now: Instant) -> bool {
        self.full_at.load(Relaxed) <= nanoseconds(now)
    }

    /// How long it takes to earn `amount`.
    fn price(&self, amount: u64) -> u64 {
        amount.saturating_mul(SECOND) / self.per_second
    }
}

fn nanoseconds(now: Instant) -> u64 {
    now.saturating_duration_since(*EPOCH).as_nanos() as u64
}
