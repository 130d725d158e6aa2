//! How fast one connection may go.
//!
//! A connection has a small allowance of its own, which covers any person's play. Only what it
//! spends beyond that comes out of its address's budget, and only then does it wait for that
//! budget. So a flooder in a classroom slows nobody but other flooders.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::bucket::Bucket;
use super::{Budget, Exceeded, LONGEST_WAIT};
use crate::Limits;

/// Microseconds of work a second.
const OWN_WORK_RATE: u64 = 1_000;
/// Bytes a second.
const OWN_STORE_RATE: u64 = 1_000;
/// Beyond this many connections from an address, they share that many allowances.
const FULL_ALLOWANCES: u64 = 200;
const OWN_DEPTH: Duration = Duration::from_secs(5);
const DELIVERY_DEPTH: Duration = Duration::from_secs(3);
const CHAT_DEPTH: Duration = Duration::from_secs(10);

/// What a request made the server do.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    /// Read, or encoded for anyone.
    pub bytes: usize,
    /// Cells in passes over a whole board.
    pub cells: usize,
    pub stored_bytes: usize,
    /// Messages to the room, their size, and how many other members each goes to.
    pub broadcasts: usize,
    pub broadcast_bytes: usize,
    pub others: usize,
}

/// The sum of what some requests cost, in the units of the budgets.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bill {
    pub requests: u64,
    /// In microseconds, roughly. An estimate, unlike a stopwatch, doesn't blame a client for the
    /// load of others.
    pub work: u64,
    stored_bytes: u64,
    /// Messages written to others. A large one counts as many, so that nobody is made to fall behind.
    deliveries: u64,
}

impl Bill {
    pub fn add(&mut self, cost: Cost) {
        let each = cost.broadcasts + cost.broadcast_bytes / (16 << 10);
        let deliveries = cost.others * each + cost.others.min(1) * cost.broadcast_bytes / 200;
        let work = 2 + (cost.bytes + cost.stored_bytes) / 200 + cost.cells / 100 + deliveries / 4;
        self.requests += 1;
        self.work += work as u64;
        self.stored_bytes += cost.stored_bytes as u64;
        self.deliveries += deliveries as u64;
    }
}

pub(crate) struct RateLimiter {
    pub account: Arc<Budget>,
    work: Bucket,
    stored: Bucket,
    deliveries: Bucket,
    chat: Bucket,
    has_failed_to_enter: bool,
}

impl RateLimiter {
    pub fn new(account: Arc<Budget>, limits: &Limits) -> Self {
        let now = Instant::now();
        Self {
            account,
            work: Bucket::new(OWN_WORK_RATE, OWN_DEPTH, now),
            stored: Bucket::new(OWN_STORE_RATE, OWN_DEPTH, now),
            deliveries: Bucket::new(limits.delivery_rate, DELIVERY_DEPTH, now),
            chat: Bucket::new(limits.chat_rate, CHAT_DEPTH, now),
            has_failed_to_enter: false,
        }
    }

    /// Returns how long the connection's next request has to wait.
    pub fn pay(&mut self, Bill { work, stored_bytes: stored, deliveries, .. }: Bill) -> Duration {
        let now = Instant::now();
        let mut wait = self.deliveries.spend(deliveries, now);
        let dilution = self.account.connections().div_ceil(FULL_ALLOWANCES).max(1);
        if !self.work.try_spend(work * dilution, now) {
            wait = wait.max(self.account.budgets().work.spend(work, now));
        }
        if !self.stored.try_spend(stored * dilution, now) {
            wait = wait.max(self.account.budgets().stored.spend(stored, now));
        }
        wait.min(LONGEST_WAIT)
    }

    pub fn spend_on_chat(&mut self) -> Result<(), Exceeded> {
        let exceeded =
            Exceeded { limit: "chat_rate", message: "too much chat at once; wait a moment" };
        self.chat.try_spend(1, Instant::now()).then_some(()).ok_or(exceeded)
    }

    /// A connection's first try at a code is always heard, so nobody's typos lock anyone else out.
    /// Guessing with new connections is bounded by the rate of those.
    pub fn check_may_try_a_code(&self) -> Result<(), Exceeded> {
        let is_barred = self.has_failed_to_enter
            && !self.account.budgets().failures.debt(Instant::now()).is_zero();
        let message = "too many wrong codes from your address; connect again to retry";
        if is_barred { Err(Exceeded { limit: "address_failure_rate", message }) } else { Ok(()) }
    }

    pub fn note_wrong_code(&mut self) {
        self.has_failed_to_enter = true;
        let (failures, now) = (&mut self.account.budgets().failures, Instant::now());
        if failures.debt(now).is_zero() {
            failures.spend(1, now);
        }
    }
}
