//! A cluster whose every part and link can be made to fail.

use std::net::TcpListener;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::common::postgres::{Postgres, sql, url_at};
use crate::common::{Relay, Server, Store, eventually};

/// Longer than a lease, and the time that the others need to notice.
pub const BEYOND_LEASE: Duration = Duration::from_secs(7);

pub struct Cluster {
    pub nodes: Vec<Node>,
    pub postgres: Postgres,
    /// Where players connect.
    pub entrances: Arc<Mutex<Vec<String>>>,
}

pub struct Node {
    /// `None` while it is down.
    server: Option<Server>,
    /// Between it and the database.
    pub database_link: Relay,
    /// Between the other nodes and it.
    pub peer_link: Relay,
    /// How far its date is off, as `faketime` takes it.
    clock_error: Option<&'static str>,
    address: String,
}

impl Cluster {
    pub fn start(count: usize) -> Self {
        Self::with_clocks(&vec![None; count])
    }

    pub fn with_clocks(clock_errors: &[Option<&'static str>]) -> Self {
        let postgres = Postgres::start();
        let nodes = clock_errors.iter().map(|&it| Node::new(&postgres.address, it)).collect();
        Self::of(nodes, postgres)
    }

    pub fn of(nodes: Vec<Node>, postgres: Postgres) -> Self {
        let entrances = Arc::new(Mutex::new(nodes.iter().map(|it| it.address.clone()).collect()));
        let cluster = Self { nodes, postgres, entrances };
        cluster.wait_until_whole();
        cluster
    }

    pub fn wait_until_whole(&self) {
        let is_whole =
            |node: &Node| node.is_healthy() && node.metric("nodes") == self.nodes.len() as f64;
        eventually(|| self.nodes.iter().all(is_whole));
    }

    pub fn owner_of(&self, room: &str) -> usize {
        let query =
            format!("SELECT address FROM rooms JOIN nodes ON id = node WHERE code = '{room}'");
        let address = sql(&self.postgres.url(), &query);
        self.nodes.iter().position(|node| node.peer_link.address == address).unwrap()
    }

    pub fn restart_database(&mut self, downtime: Duration) {
        self.postgres.crash();
        std::thread::sleep(downtime);
        self.postgres.start_again();
        self.follow_database();
    }

    /// The primary crashes, and `standby` takes its place.
    pub fn fail_over(&mut self, standby: Postgres) {
        self.postgres.crash();
        standby.promote();
        self.postgres = standby;
        self.follow_database();
    }

    fn follow_database(&self) {
        self.nodes.iter().for_each(|node| node.database_link.redirect(&self.postgres.address));
    }
}

impl Node {
    pub fn new(database: &str, clock_error: Option<&'static str>) -> Self {
        let (database_link, peer_link) = (Relay::to(database), Relay::to("127.0.0.1:0"));
        let mut node =
            Self { server: None, database_link, peer_link, clock_error, address: free_address() };
        node.start();
        node
    }

    /// It keeps its address.
    pub fn start(&mut self) {
        let store = Store::Database(url_at(&self.database_link.address));
        let mut command = store.command(&["--listen", &self.address, "--no-limits"]);
        if let Some(error) = self.clock_error {
            // `faketime` itself would stand between the test and the process that it signals.
            let library =
                Command::new("faketime").args(["-m", "now", "printenv", "LD_PRELOAD"]).output();
            let library =
                String::from_utf8(library.expect("this test needs faketime").stdout).unwrap();
            command.env("LD_PRELOAD", library.trim()).env("FAKETIME", error);
            command.env("FAKETIME_DONT_FAKE_MONOTONIC", "1");
        }
        let mut server = Server::run(command, store, &["--peer-address", &self.peer_link.address]);
        self.peer_link.redirect(&server.peer_port());
        self.server = Some(server);
    }

    pub fn kill(&mut self) {
        self.server = None;
    }

    /// Asks it to stop, and waits until it has.
    pub fn stop(&mut self) {
        self.process.signal("TERM");
        assert_eq!(self.server.take().unwrap().process.wait().status, 0);
    }

    pub fn is_healthy(&self) -> bool {
        self.get("/healthz").starts_with("HTTP/1.1 200")
    }

    pub fn log_line_with(&mut self, text: &str) -> String {
        self.server.as_mut().unwrap().process.stderr.line_with(text)
    }
}

impl std::ops::Deref for Node {
    type Target = Server;

    fn deref(&self) -> &Server {
        self.server.as_ref().expect("the node is down")
    }
}

/// For a program that can't pick a port, or must get the same one again. It is below those that the
/// kernel hands out, so no outgoing connection takes it meanwhile.
pub fn free_address() -> String {
    let addresses =
        std::iter::repeat_with(|| format!("127.0.0.1:{}", rand::random_range(10_000..20_000)));
    addresses.take(100).find(|address| TcpListener::bind(address).is_ok()).unwrap()
}
