//! A `cosweep-server` on a free loopback port.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use super::{Client, Running, binary};

pub struct Server {
    pub process: Running,
    /// `HOST:PORT`.
    pub address: String,
}

impl Server {
    pub fn start() -> Self {
        Self::with(&[])
    }

    pub fn with(options: &[&str]) -> Self {
        let mut command = binary("cosweep-server", &["--listen", "127.0.0.1:0", "--memory"]);
        let mut process = Running::start(command.args(options));
        let first_line = process.stdout.line_with("");
        let address = first_line.strip_prefix("listening on http://").unwrap().to_owned();
        Self { process, address }
    }

    pub fn connect(&self) -> Client {
        Client::connect(&self.address)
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

    pub fn link(&self, member: &Client) -> String {
        format!("http://{}/r/{}", self.address, member.room())
    }
}
