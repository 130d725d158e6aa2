//! A `cosweep-server` on a free loopback port.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Client, Running, binary};

pub struct Server {
    pub process: Running,
    /// `HOST:PORT`.
    pub address: String,
    pub data: Arc<TempDir>,
    options: Vec<String>,
}

impl Server {
    pub fn start() -> Self {
        Self::with(&[])
    }

    /// It stores its rooms in a folder of its own, unless `options` has `--memory`.
    pub fn with(options: &[&str]) -> Self {
        Self::on(tempfile::tempdir().unwrap().into(), "127.0.0.1:0", options)
    }

    pub fn on(data: Arc<TempDir>, address: &str, options: &[&str]) -> Self {
        let mut command = binary("cosweep-server", &["--listen", address]);
        if !options.contains(&"--memory") {
            command.arg("--data").arg(data.path());
        }
        let mut process = Running::start(command.args(options));
        let first_line = process.stdout.line_with("");
        let address = first_line.strip_prefix("listening on http://").unwrap().to_owned();
        Self {
            process,
            address,
            data,
            options: options.iter().map(|&option| option.to_owned()).collect(),
        }
    }

    /// Kills it without warning, and starts it again on another port.
    pub fn crash(self) -> Self {
        self.crash_and(|_| {})
    }

    /// The same, with something done in between.
    pub fn crash_and(self, meanwhile: impl FnOnce(&Path)) -> Self {
        drop(self.process);
        meanwhile(self.data.path());
        Self::on(
            self.data,
            "127.0.0.1:0",
            &self.options.iter().map(String::as_str).collect::<Vec<_>>(),
        )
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
        self.connect().enter("join", json!({"room": member.room(), "name": "guest"}))
    }

    pub fn watch(&self, member: &Client) -> Client {
        self.connect().enter("join", json!({"room": member.room(), "name": "fan", "watch": true}))
    }

    pub fn resume(&self, joined: &Value) -> Client {
        self.connect().enter("resume", json!({"room": joined["room"], "token": joined["token"]}))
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
