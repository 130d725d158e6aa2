//! What each address holds, and has left to spend.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::time::Instant;

use super::bucket::Bucket;
use super::quota::Quota;
use super::{Claim, Exceeded, LONGEST_WAIT, Space};
use crate::Limits;
use crate::solver_pool::Lane;

pub(crate) struct Budgets {
    by_address: Mutex<HashMap<IpAddr, Arc<Budget>>>,
    limits: Limits,
}

pub(crate) struct Budget {
    connections: Arc<Quota>,
    pub space: Space,
    /// One place in each of the solver's queues.
    pub turns: [Arc<Semaphore>; Lane::COUNT],
    budgets: Mutex<Buckets>,
}

pub(super) struct Buckets {
    connects: Bucket,
    creates: Bucket,
    pub failures: Bucket,
    pub work: Bucket,
    pub stored: Bucket,
}

impl Budgets {
    pub fn new(limits: Limits) -> Self {
        Self { by_address: Mutex::default(), limits }
    }

    pub fn of(&self, address: IpAddr) -> Arc<Budget> {
        // One subscriber has a whole IPv6 /64 to pick addresses from.
        let subscriber = match address.to_canonical() {
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() & u128::MAX << 64).into(),
            v4 => v4,
        };
        Arc::clone(
            lock(&self.by_address).entry(subscriber).or_insert_with(|| Budget::new(&self.limits)),
        )
    }

    /// Forgets the addresses that a new account would describe just as well.
    pub fn prune(&self) {
        let now = Instant::now();
        lock(&self.by_address)
            .retain(|_, account| Arc::strong_count(account) > 1 || !account.is_as_new(now));
    }
}

impl Budget {
    fn new(limits: &Limits) -> Arc<Self> {
        let bucket =
            |rate, seconds| Bucket::new(rate, Duration::from_secs(seconds), Instant::now());
        let (rooms, cells) =
            ((limits.address_rooms, "address_rooms"), (limits.address_cells, "address_cells"));
        let too_many = "your address has too many connections open";
        Arc::new(Self {
            connections: Quota::new(limits.address_connections, "address_connections", too_many),
            space: Space::new(rooms, cells, "your address has too many rooms, or too large ones"),
            turns: std::array::from_fn(|_| Arc::new(Semaphore::new(1))),
            budgets: Mutex::new(Buckets {
                connects: bucket(limits.address_connect_rate, 100),
                creates: bucket(limits.address_create_rate, 1000),
                failures: bucket(limits.address_failure_rate, 200),
                work: bucket(limits.address_work_rate, 40),
                stored: bucket(limits.address_store_rate, 100),
            }),
        })
    }

    pub fn hold_connection(&self) -> Result<Claim, Exceeded> {
        self.connections.take(1)
    }

    pub fn spend_on_socket(&self) -> Result<(), Exceeded> {
        let message = "your address is connecting too often";
        let is_allowed = self.budgets().connects.try_spend(1, Instant::now());
        is_allowed.then_some(()).ok_or(Exceeded { limit: "address_connect_rate", message })
    }

    pub fn spend_on_room(&self) -> Result<(), Exceeded> {
        let message = "your address is creating rooms too often";
        let is_allowed = self.budgets().creates.try_spend(1, Instant::now());
        is_allowed.then_some(()).ok_or(Exceeded { limit: "address_create_rate", message })
    }

    /// For work that no connection can be made to wait for.
    pub fn spend_work(&self, microseconds: u64) {
        self.budgets().work.spend(microseconds, Instant::now());
    }

    /// Waiting keeps a few heavy connections within the budgets. Many at once, or ones that reconnect
    /// to skip their wait, run up a debt, and then heavy requests are refused until it is paid.
    pub fn check_budget(&self) -> Result<(), Exceeded> {
        let (Buckets { work, stored, .. }, now) = (&*self.budgets(), Instant::now());
        let message = "your address is asking too much at once";
        for (bucket, limit) in [(work, "address_work_rate"), (stored, "address_store_rate")] {
            if bucket.debt(now) > LONGEST_WAIT {
                return Err(Exceeded { limit, message });
            }
        }
        Ok(())
    }

    pub(super) fn connections(&self) -> u64 {
        self.connections.used()
    }

    pub(super) fn budgets(&self) -> MutexGuard<'_, Buckets> {
        lock(&self.budgets)
    }

    fn is_as_new(&self, now: Instant) -> bool {
        let Buckets { connects, creates, failures, work, stored } = &*self.budgets();
        self.connections.used() == 0
            && self.space.rooms() == 0
            && [connects, creates, failures, work, stored].iter().all(|bucket| bucket.is_full(now))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
