//! What keeps one client from hurting another: quotas on what it holds, and budgets for what it does.

mod address;
mod bucket;
mod cost;
mod limiter;
mod quota;
mod rooms;

use std::time::Duration;

use cosweep_protocol::{ErrorCode, Refusal};

pub(crate) use address::{Budget, Budgets};
pub(crate) use cost::{Cost, Stopwatch, metered};
pub(crate) use limiter::RateLimiter;
pub(crate) use quota::{Claim, Usage, counted_cells};
pub(crate) use rooms::{Reservation, RoomQuotas};

use crate::metrics::Metrics;

/// No request waits longer for its turn, so a slowed connection still keeps its heartbeat.
pub(crate) const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// From this many cells on, one request can take a millisecond or more.
pub(crate) const LARGE_BOARD: usize = 50_000;

/// A limit has been reached.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exceeded {
    /// Its name in [`Limits`](crate::Limits).
    pub limit: &'static str,
    pub message: &'static str,
}

impl Exceeded {
    /// Counts it, and says so to the client.
    pub fn refusal(self, metrics: &Metrics) -> Refusal {
        metrics.count_refusal(self.limit);
        tracing::debug!(limit = self.limit, "refused");
        let limit = Some(self.limit.to_owned());
        Refusal { limit, ..Refusal::new(ErrorCode::Overloaded, self.message) }
    }

    /// The refusal as the body of an HTTP response, which has no field for the limit's name.
    pub fn plain_text(self, metrics: &Metrics) -> String {
        let limit = self.limit;
        format!("{} (limit: {limit})", self.refusal(metrics))
    }
}
