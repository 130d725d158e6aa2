//! What each address holds, and has left to spend.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};

use super::bucket::Bucket;
use super::quota::{Quota, Space};
use super::{Claim, Cost, Exceeded, LONGEST_WAIT};
use crate::Limits;
use crate::solver_pool::Lane;

pub(crate) struct Budgets {
    by_address: Mutex<HashMap<IpAddr, Arc<Budget>>>,
    limits: Limits,
}

/// One address's part of the server.
pub(crate) struct Budget {
    /// For IPv6, the first address of its /64.
    pub address: IpAddr,
    /// One place in each of the solver's queues.
    pub solver_places: [Arc<Semaphore>; Lane::COUNT],
    downloads: Arc<Semaphore>,
    connects: Bucket,
    creates: Bucket,
    identity_codes: Bucket,
    pub(super) connections: Arc<Quota>,
    pub(super) space: Space,
    pub(super) failures: Bucket,
    pub(super) work: Bucket,
    pub(super) stored: Bucket,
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
            self.lock().entry(subscriber).or_insert_with(|| Budget::new(subscriber, &self.limits)),
        )
    }

    /// Forgets the addresses that a new budget would describe just as well.
    pub fn prune(&self) {
        let now = Instant::now();
        self.lock().retain(|_, budget| Arc::strong_count(budget) > 1 || !budget.is_as_new(now));
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<IpAddr, Arc<Budget>>> {
        self.by_address.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Budget {
    fn new(address: IpAddr, limits: &Limits) -> Arc<Self> {
        let rooms = (limits.address_rooms, "address_rooms");
        let cells = (limits.address_cells, "address_cells");
        let too_many = "too many connections are open from your network";
        let downloads = limits.address_downloads.min(Semaphore::MAX_PERMITS as u64);
        Arc::new(Self {
            address,
            connections: Quota::new(limits.address_connections, "address_connections", too_many),
            space: Space::new(
                rooms,
                cells,
                "your network has too many rooms, or too many large boards, on this server",
            ),
            solver_places: std::array::from_fn(|_| Arc::new(Semaphore::new(1))),
            downloads: Arc::new(Semaphore::new(downloads as usize)),
            connects: Bucket::new(limits.address_connect_rate, 100),
            creates: Bucket::new(limits.address_create_rate, 1000),
            identity_codes: Bucket::new(limits.address_code_rate, 100),
            failures: Bucket::new(limits.address_failure_rate, 200),
            work: Bucket::new(limits.address_work_rate, 40),
            stored: Bucket::new(limits.address_store_rate, 100),
        })
    }

    pub fn hold_connection(&self) -> Result<Claim, Exceeded> {
        self.connections.take(1)
    }

    /// Waits for the right to keep a recording in memory until the client has taken it.
    pub async fn hold_download(&self) -> Result<OwnedSemaphorePermit, Exceeded> {
        let permit = timeout(LONGEST_WAIT, Arc::clone(&self.downloads).acquire_owned()).await;
        let message = "too many recordings are being downloaded from your network; try again soon";
        permit.ok().and_then(Result::ok).ok_or(Exceeded { limit: "address_downloads", message })
    }

    pub fn spend_on_socket(&self) -> Result<(), Exceeded> {
        let message = "your network is connecting too often; wait a moment";
        let is_allowed = self.connects.try_spend(1, Instant::now());
        is_allowed.then_some(()).ok_or(Exceeded { limit: "address_connect_rate", message })
    }

    pub(super) fn spend_on_room(&self) -> Result<(), Exceeded> {
        let message = "rooms are being created too quickly from your network; wait a moment";
        let is_allowed = self.creates.try_spend(1, Instant::now());
        is_allowed.then_some(()).ok_or(Exceeded { limit: "address_create_rate", message })
    }

    pub fn spend_on_identity_code(&self) -> Result<(), Exceeded> {
        let message = "too many identity codes were made from your network; wait a moment";
        let is_allowed = self.identity_codes.try_spend(1, Instant::now());
        is_allowed.then_some(()).ok_or(Exceeded { limit: "address_code_rate", message })
    }

    /// For work that belongs to no WebSocket, and so to no connection's own allowance.
    pub fn spend(&self, cost: Cost) {
        let now = Instant::now();
        self.work.spend(cost.work(), now);
        self.stored.spend(cost.stored_bytes, now);
    }

    /// Waits until the address is out of debt. Whatever waits here first can't run up a debt that
    /// gets the address's players refused.
    pub async fn wait_for_credit(&self) {
        while !self.debt().is_zero() {
            sleep(self.debt()).await;
        }
    }

    /// How long the address needs to pay for what it has spent.
    pub fn debt(&self) -> Duration {
        let now = Instant::now();
        self.work.debt(now).max(self.stored.debt(now))
    }

    /// Waiting keeps a few heavy connections within the budgets. Many at once, or ones that reconnect
    /// to skip their wait, run up a debt, and then heavy requests are refused until it is paid.
    pub fn check_debt(&self) -> Result<(), Exceeded> {
        let now = Instant::now();
        let message = "your network is keeping the server too busy; wait a moment";
        for (bucket, limit) in
            [(&self.work, "address_work_rate"), (&self.stored, "address_store_rate")]
        {
            if bucket.debt(now) > LONGEST_WAIT {
                return Err(Exceeded { limit, message });
            }
        }
        Ok(())
    }

    fn is_as_new(&self, now: Instant) -> bool {
        let Self { connects, creates, identity_codes, failures, work, stored, .. } = self;
        self.connections.used() == 0
            && self.space.rooms() == 0
            && [connects, creates, identity_codes, failures, work, stored]
                .iter()
                .all(|bucket| bucket.is_full(now))
    }
}
