//! How fast one connection may go.
//!
//! A connection has a small allowance of its own, which covers any person's play. Only what it
//! spends beyond that comes out of its address's budget, and only then does it wait for that
//! budget. So a flooder in a classroom slows nobody but other flooders.

use std::sync::Arc;
use std::time::Instant;

use cosweep_protocol::ErrorCode;

use super::bucket::Bucket;
use super::{Budget, Cost, Exceeded, LONGEST_WAIT};
use crate::Limits;
use crate::metrics::Metrics;

/// Microseconds of work a second.
const OWN_WORK_RATE: u64 = 1_000;
/// Bytes a second.
const OWN_STORE_RATE: u64 = 1_000;
/// Beyond this many connections from an address, they share that many allowances.
const FULL_ALLOWANCES: u64 = 200;
const OWN_SECONDS: u64 = 5;
/// Costs add up until one of them reaches this many units, so that most moves touch no bucket.
const SMALLEST_PAYMENT: u64 = 200;

pub(crate) struct RateLimiter {
    pub budget: Arc<Budget>,
    /// The connection's next request stays unread until then. A flood so backs up into its sender,
    /// and none of it is lost.
    pub paused_until: Option<Instant>,
    unpaid: Cost,
    work: Bucket,
    stored: Bucket,
    deliveries: Bucket,
    chat: Bucket,
    has_failed_to_enter: bool,
    has_been_relayed: bool,
}

impl RateLimiter {
    pub fn new(budget: Arc<Budget>, limits: &Limits) -> Self {
        Self {
            budget,
            paused_until: None,
            unpaid: Cost::default(),
            work: Bucket::new(OWN_WORK_RATE, OWN_SECONDS),
            stored: Bucket::new(OWN_STORE_RATE, OWN_SECONDS),
            deliveries: Bucket::new(limits.delivery_rate, 3),
            chat: Bucket::new(limits.chat_rate, 10),
            has_failed_to_enter: false,
            has_been_relayed: false,
        }
    }

    /// Pauses the connection if it can't afford `cost`.
    pub fn pay(&mut self, cost: Cost, now: Instant, metrics: &Metrics) {
        self.unpaid += cost;
        let work = self.unpaid.work();
        let Cost { stored_bytes, deliveries, .. } = self.unpaid;
        if work.max(stored_bytes).max(deliveries) < SMALLEST_PAYMENT {
            return;
        }
        self.unpaid = Cost::default();
        let mut wait = self.deliveries.spend(deliveries, now);
        let dilution = self.budget.connections.used().div_ceil(FULL_ALLOWANCES).max(1);
        for (amount, own, shared) in [
            (work, &self.work, &self.budget.work),
            (stored_bytes, &self.stored, &self.budget.stored),
        ] {
            if !own.try_spend(amount * dilution, now) {
                wait = wait.max(shared.spend(amount, now));
            }
        }
        if !wait.is_zero() {
            self.paused_until = Some(now + wait.min(LONGEST_WAIT));
            metrics.slowdowns.inc();
        }
    }

    pub fn spend_on_chat(&mut self, now: Instant) -> Result<(), Exceeded> {
        let exceeded = Exceeded {
            limit: "chat_rate",
            message: "you are sending messages too quickly; wait a moment",
        };
        self.chat.try_spend(1, now).then_some(()).ok_or(exceeded)
    }

    /// A connection's first try at a code is always heard, so nobody's typos lock anyone else out.
    /// Guessing with new connections is bounded by the rate of those.
    pub fn check_may_try_a_code(&self) -> Result<(), Exceeded> {
        let is_barred =
            self.has_failed_to_enter && !self.budget.failures.debt(Instant::now()).is_zero();
        let message = "too many wrong codes came from your network; connect again to retry";
        if is_barred { Err(Exceeded { limit: "address_failure_rate", message }) } else { Ok(()) }
    }

    /// A room's owner gives a relayed client fresh allowances on every entry, so each entry after the
    /// first counts as a new connection.
    pub fn pay_for_last_relay(&mut self) -> Result<(), Exceeded> {
        if self.has_been_relayed {
            self.budget.spend_on_socket()?;
        }
        self.has_been_relayed = false;
        Ok(())
    }

    pub fn note_relay(&mut self) {
        self.has_been_relayed = true;
    }

    /// Counts a refusal, if it was for a wrong code or token.
    pub fn note_refused_entry(&mut self, reason: ErrorCode) {
        if let ErrorCode::NoSuchRoom | ErrorCode::BadToken = reason {
            self.has_failed_to_enter = true;
            let now = Instant::now();
            if self.budget.failures.debt(now).is_zero() {
                self.budget.failures.spend(1, now);
            }
        }
    }
}
