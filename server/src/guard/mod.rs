//! What keeps one client from hurting another: quotas on what it holds, and budgets for what it does.

mod accounts;
mod bucket;
mod pace;
mod quota;

use cosweep_protocol::{ErrorCode, Refusal};

pub(crate) use accounts::{Account, Accounts};
pub(crate) use pace::{Cost, Pace};
pub(crate) use quota::{Footprint, Share, Space};

use crate::metrics::Metrics;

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
        Refusal::new(ErrorCode::Overloaded, format!("{} (limit: {})", self.message, self.limit))
    }
}
