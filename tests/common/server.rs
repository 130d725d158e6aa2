//! A `cosweep-server` on a free loopback port.
//!
//! With `COSWEEP_TEST_STORE=postgres`, a test's server is a cluster of two nodes instead. Rooms are created
//! through the first, and joined through the second, so that most tests run through a relay too.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Client, Running, binary};

pub struct Server {
    pub process: Running,
    /// `HOST:PORT`.
    pub address: String,
    pub store: Store,
    options: Vec<String>,
    second_node: Option<Box<Server>>,
}

#[derive(Clone)]
pub enum Store {
    Memory,
    Folder(Arc<TempDir>),
    Database(String),
}

impl Store {
    /// A new one of the kind that the tests are run against.
    fn new() -> Self {
        match std::env::var("COSWEEP_TEST_STORE").as_deref() {
            Err(_) | Ok("sqlite") => Self::Folder(tempfile::tempdir().unwrap().into()),
            #[cfg(unix)]
            Ok("postgres") => Self::Database(super::postgres::new_database()),
            Ok(other) => panic!("COSWEEP_TEST_STORE is {other}"),
        }
    }

    pub fn folder(&self) -> &Path {
        let Self::Folder(data) = self else { panic!("this test needs Server::on_sqlite") };
        data.path()
    }

    /// The rows in one of its tables.
    pub fn count(&self, table: &str) -> u32 {
        self.sql(&format!("SELECT count(*) FROM {table}")).parse().unwrap()
    }

    /// Runs a statement, and returns the first column of each row on a line of its own.
    pub fn sql(&self, statement: &str) -> String {
        #[cfg(unix)]
        if let Self::Database(url) = self {
            return super::postgres::sql(url, statement);
        }
        let database = rusqlite::Connection::open(self.folder().join("rooms.db")).unwrap();
        let text = |row: &rusqlite::Row<'_>| {
            row.get(0).or_else(|_| row.get(0).map(|it: i64| it.to_string()))
        };
        let mut statement = database.prepare(statement).unwrap();
        let lines: Result<Vec<String>, _> = statement.query_map([], text).unwrap().collect();
        lines.unwrap().join("\n")
    }

    /// `cosweep-server` on this store.
    pub fn command(&self, options: &[&str]) -> Command {
        let mut command = binary("cosweep-server", options);
        match self {
            Self::Memory => command.arg("--memory"),
            Self::Folder(data) => command.arg("--data").arg(data.path()),
            Self::Database(url) => command.args(["--database", url]),
        };
        command
    }
}

impl Server {
    pub fn start() -> Self {
        Self::with(&[])
    }

    /// It has a store of its own, unless `options` has `--memory`.
    pub fn with(options: &[&str]) -> Self {
        let store = if options.contains(&"--memory") { Store::Memory } else { Store::new() };
        let others: Vec<_> = options.iter().copied().filter(|&it| it != "--memory").collect();
        Self::whole(store, "127.0.0.1:0", &others)
    }

    /// For a test of the data folder itself.
    pub fn on_sqlite(options: &[&str]) -> Self {
        Self::on(tempfile::tempdir().unwrap().into(), options)
    }

    pub fn on(data: Arc<TempDir>, options: &[&str]) -> Self {
        Self::node(Store::Folder(data), options)
    }

    pub fn node(store: Store, options: &[&str]) -> Self {
        Self::run(store.command(&["--listen", "127.0.0.1:0"]), store, options)
    }

    /// All nodes of a server.
    pub fn whole(store: Store, address: &str, options: &[&str]) -> Self {
        let mut first = Self::run(store.command(&["--listen", address]), store.clone(), options);
        if let Store::Database(_) = store {
            first.second_node = Some(Self::node(store, options).into());
        }
        first
    }

    pub fn run(mut command: Command, store: Store, options: &[&str]) -> Self {
        let mut process = Running::start(command.args(options));
        let first_line = process.stdout.line_with("");
        let address = first_line.strip_prefix("listening on http://").unwrap().to_owned();
        let options = options.iter().map(|&option| option.to_owned()).collect();
        Self { process, address, store, options, second_node: None }
    }

    /// Where a node listens for the others. It can be asked once.
    pub fn peer_port(&mut self) -> String {
        self.process.stdout.line_with("Other nodes call").rsplit(' ').next().unwrap().to_owned()
    }

    pub fn data(&self) -> &Path {
        self.store.folder()
    }

    /// Kills all of its nodes without warning.
    pub fn kill(self) -> Store {
        self.store
    }

    /// Kills it, and starts it again on another port.
    pub fn crash(self) -> Self {
        self.crash_and(|_| {})
    }

    /// The same, with something done in between.
    pub fn crash_and(self, meanwhile: impl FnOnce(&Store)) -> Self {
        let (options, is_alone) = (self.options.clone(), self.second_node.is_none());
        let options: Vec<_> = options.iter().map(String::as_str).collect();
        let store = self.kill();
        meanwhile(&store);
        if is_alone {
            Self::node(store, &options)
        } else {
            Self::whole(store, "127.0.0.1:0", &options)
        }
    }

    /// The node that guests come in by.
    pub fn other_node(&self) -> &Self {
        self.second_node.as_deref().unwrap_or(self)
    }

    pub fn connect(&self) -> Client {
        self.connect_with(&[]).unwrap()
    }

    /// Returns the HTTP status of a refusal.
    pub fn connect_with(&self, headers: &[(&'static str, &str)]) -> Result<Client, u16> {
        Client::connect(&self.address, headers)
    }

    pub fn metric(&self, name: &str) -> f64 {
        let metrics = self.get("/metrics");
        let value = metrics.lines().find_map(|line| line.strip_prefix(&format!("cosweep_{name} ")));
        value.map_or(0.0, |value| value.parse().unwrap())
    }

    /// The sum over its nodes.
    pub fn metric_of_all(&self, name: &str) -> f64 {
        self.metric(name) + self.second_node.as_ref().map_or(0.0, |node| node.metric(name))
    }

    /// The host of a new room, made with `fields` beside a name.
    pub fn create(&self, mut fields: Value) -> Client {
        fields["name"] = json!("host");
        self.connect().enter("create", fields)
    }

    /// The host of a new room with `layout`.
    pub fn host(&self, layout: &[&str]) -> Client {
        self.create(json!({"board": {"layout": layout}}))
    }

    pub fn join(&self, member: &Client) -> Client {
        self.other_node().connect().enter("join", json!({"room": member.room(), "name": "guest"}))
    }

    pub fn watch(&self, member: &Client) -> Client {
        self.other_node()
            .connect()
            .enter("join", json!({"room": member.room(), "name": "fan", "watch": true}))
    }

    pub fn resume(&self, joined: &Value) -> Client {
        self.other_node()
            .connect()
            .enter("resume", json!({"room": joined["room"], "token": joined["token"]}))
    }

    /// The whole response to an HTTP request for `path`.
    pub fn get(&self, path: &str) -> String {
        let (mut stream, mut response) =
            (TcpStream::connect(&self.address).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.1\r\nHost: here\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    pub fn json(&self, path: &str) -> Value {
        serde_json::from_str(self.get(path).split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    pub fn link(&self, member: &Client) -> String {
        format!("http://{}/r/{}", self.address, member.room())
    }
}
