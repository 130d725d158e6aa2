//! What `/metrics` reports.

use std::sync::{Mutex, PoisonError};

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

pub(crate) const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type ByLabel = Family<[(&'static str, String); 1], Counter>;

pub(crate) struct Metrics {
    registry: Registry,
    pub sockets: Gauge,
    pub rooms: Gauge,
    pub rooms_in_memory: Gauge,
    pub slowdowns: Counter,
    pub commit_seconds: Histogram,
    pub failed_commits: Counter,
    pub damaged_reads: Counter,
    pub nodes: Gauge,
    pub unreachable_nodes: Gauge,
    pub owned_rooms: Gauge,
    pub forwarded_connections: Gauge,
    pub takeovers: Counter,
    pub lost_leases: Counter,
    requests: Counter,
    /// Each worker counts for itself, so that the cores share no counter. `requests` is their sum.
    worker_requests: ByLabel,
    request_counters: Mutex<Vec<Counter>>,
    requests_outside: Counter,
    limit_refusals: ByLabel,
    dismissals: ByLabel,
}

impl Metrics {
    pub fn new() -> Self {
        fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("cosweep");
        let to = &mut registry;
        let commit_seconds = Histogram::new(exponential_buckets(0.000_125, 2.0, 14));
        let requests_outside = Counter::default();
        Self {
            sockets: add(to, "sockets", "Open WebSockets", Gauge::default()),
            rooms: add(to, "rooms", "Rooms, in memory or not", Gauge::default()),
            rooms_in_memory: add(to, "rooms_in_memory", "Rooms in memory", Gauge::default()),
            requests: add(to, "requests", "Requests received", Counter::default()),
            worker_requests: add(
                to,
                "worker_requests",
                "Requests in rooms, by thread",
                ByLabel::default(),
            ),
            request_counters: Mutex::new(vec![requests_outside.clone()]),
            requests_outside,
            damaged_reads: add(
                to,
                "damaged_reads",
                "Times that stored data was found damaged",
                Counter::default(),
            ),
            slowdowns: add(
                to,
                "slowdowns",
                "Times that a client was made to wait",
                Counter::default(),
            ),
            commit_seconds: add(to, "commit_seconds", "Duration of group commits", commit_seconds),
            failed_commits: add(
                to,
                "failed_commits",
                "Group commits that failed",
                Counter::default(),
            ),
            limit_refusals: add(
                to,
                "limit_refusals",
                "Refusals, by the limit reached",
                ByLabel::default(),
            ),
            dismissals: add(
                to,
                "dismissals",
                "WebSockets closed by the server",
                ByLabel::default(),
            ),
            nodes: add(to, "nodes", "Nodes in the cluster", Gauge::default()),
            unreachable_nodes: add(
                to,
                "unreachable_nodes",
                "Nodes that this one can't reach",
                Gauge::default(),
            ),
            owned_rooms: add(
                to,
                "owned_rooms",
                "The cluster's rooms on this node",
                Gauge::default(),
            ),
            forwarded_connections: add(
                to,
                "forwarded_connections",
                "Clients relayed to other nodes",
                Gauge::default(),
            ),
            takeovers: add(
                to,
                "takeovers",
                "Rooms taken from nodes that failed",
                Counter::default(),
            ),
            lost_leases: add(
                to,
                "lost_leases",
                "Times that this node lost its rooms",
                Counter::default(),
            ),
            registry,
        }
    }

    /// The counter for one worker's requests.
    pub fn add_worker(&self, number: usize) -> Counter {
        let counter = self.worker_requests.get_or_create_owned(&[("worker", number.to_string())]);
        self.request_counters.lock().unwrap_or_else(PoisonError::into_inner).push(counter.clone());
        counter
    }

    pub fn count_request_outside(&self) {
        self.requests_outside.inc();
    }

    pub fn count_refusal(&self, limit: &str) {
        self.limit_refusals.get_or_create(&[("limit", limit.to_owned())]).inc();
    }

    pub fn count_dismissal(&self, code: u16) {
        self.dismissals.get_or_create(&[("code", code.to_string())]).inc();
    }

    pub fn encode(&self) -> String {
        let counters = self.request_counters.lock().unwrap_or_else(PoisonError::into_inner);
        self.requests.inc_by(counters.iter().map(Counter::get).sum::<u64>() - self.requests.get());
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("a string takes any text");
        text
    }
}
