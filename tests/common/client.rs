//! A client that speaks literal JSON and shares no code with the product.

use std::io::ErrorKind;
use std::net::TcpStream;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{self, Error, HandshakeError, Message, WebSocket};

use super::PATIENCE;

/// How long a node that has died keeps its rooms.
const LEASE: Duration = Duration::from_secs(5);

/// It mirrors the board, and checks `seq` and the size of every message.
pub struct Client {
    pub socket: WebSocket<TcpStream>,
    pub joined: Value,
    pub seq: u64,
    pub grid: Vec<String>,
    pub mines_left: i64,
    pub last_id: u64,
}

impl Client {
    pub fn connect(address: &str, headers: &[(&'static str, &str)]) -> Result<Self, u16> {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut request = format!("ws://{address}/v1/ws").into_client_request().unwrap();
        for &(name, value) in headers {
            request.headers_mut().append(name, value.parse().unwrap());
        }
        let socket = match tungstenite::client(request, stream) {
            Ok((socket, _)) => socket,
            Err(HandshakeError::Failure(Error::Http(response))) => {
                return Err(response.status().as_u16());
            }
            Err(error) => panic!("{error}"),
        };
        Ok(Self {
            socket,
            joined: Value::Null,
            seq: 0,
            grid: Vec::new(),
            mines_left: 0,
            last_id: 0,
        })
    }

    pub fn enter(mut self, kind: &str, fields: Value) -> Self {
        let answer = self.ask_to_enter(kind, fields);
        assert_eq!(answer["type"], "joined", "{answer}");
        self
    }

    /// A node holds a request to enter during a takeover. If the node gives up first, as it may on a
    /// busy machine, the request is sent once more. Real clients do the same.
    pub fn ask_to_enter(&mut self, kind: &str, fields: Value) -> Value {
        let asked = Instant::now();
        let answer = self.ask(kind, fields.clone());
        if answer["code"] != "overloaded" || asked.elapsed() < LEASE {
            return answer;
        }
        self.last_id -= 1;
        self.ask(kind, fields)
    }

    pub fn room(&self) -> &str {
        self.joined["room"].as_str().unwrap()
    }

    pub fn send_text(&mut self, text: &str) {
        // If the connection is gone, the next read says how.
        _ = self.socket.send(Message::text(text));
    }

    /// Sends a request, and returns its id.
    pub fn send(&mut self, kind: &str, mut fields: Value) -> u64 {
        self.last_id += 1;
        (fields["type"], fields["id"]) = (json!(kind), json!(self.last_id));
        self.send_text(&fields.to_string());
        self.last_id
    }

    pub fn ask(&mut self, kind: &str, fields: Value) -> Value {
        let id = self.send(kind, fields);
        self.answer(id)
    }

    pub fn reveal(&mut self, row: i64, col: i64) -> Value {
        self.ask("reveal", json!({"row": row, "col": col}))
    }

    pub fn flag(&mut self, row: i64, col: i64) -> Value {
        self.ask("mark", json!({"row": row, "col": col, "mark": "flag"}))
    }

    /// The next answer, which must be the one to `id`.
    pub fn answer(&mut self, id: u64) -> Value {
        loop {
            let event = self.receive();
            if event.get("id").is_some()
                && event.get("by").is_none_or(|by| *by == self.joined["you"])
            {
                assert_eq!(event["id"], id, "{event}");
                return event;
            }
        }
    }

    /// Skips to the next event of type `kind`.
    pub fn next_of(&mut self, kind: &str) -> Value {
        std::iter::repeat_with(|| self.receive()).find(|event| event["type"] == kind).unwrap()
    }

    /// Skips to the next `standings` in `phase`.
    pub fn standings(&mut self, phase: &str) -> Value {
        std::iter::repeat_with(|| self.next_of("standings"))
            .find(|it| it["phase"] == phase)
            .unwrap()
    }

    pub fn catch_up(&mut self, seq: u64) {
        while self.seq < seq {
            self.receive();
        }
    }

    pub fn receive(&mut self) -> Value {
        self.try_receive().unwrap_or_else(|code| panic!("closed with {code}"))
    }

    /// Skips to the end of the connection.
    pub fn close_code(&mut self) -> u16 {
        std::iter::repeat_with(|| self.try_receive()).find_map(Result::err).unwrap()
    }

    /// The next event, or the close code: 1006 if the connection broke.
    pub fn try_receive(&mut self) -> Result<Value, u16> {
        let text = loop {
            match self.socket.read() {
                Ok(Message::Text(text)) => break text,
                Ok(Message::Close(frame)) => return Err(frame.unwrap().code.into()),
                Ok(_) => {}
                Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => {
                    panic!("nothing came")
                }
                Err(_) => return Err(1006),
            }
        };
        assert!(text.len() <= 2 << 20, "a message of {} bytes", text.len());
        let event: Value = serde_json::from_str(&text).unwrap();
        match event["type"].as_str().unwrap() {
            "joined" => (self.joined, self.seq) = (event.clone(), event["seq"].as_u64().unwrap()),
            "diff" | "game" => {
                self.seq += 1;
                assert_eq!(event["seq"], self.seq);
            }
            _ => return Ok(event),
        }
        self.mirror(event.get("game").unwrap_or(&event));
        Ok(event)
    }

    fn mirror(&mut self, change: &Value) {
        let number = |value: &Value| value.as_u64().unwrap() as usize;
        if change.get("rows").is_some() {
            self.grid = vec!["#".repeat(number(&change["cols"])); number(&change["rows"])];
        }
        for run in change["cells"].as_array().unwrap() {
            let (row, col, text) =
                (number(&run[0]) - 1, number(&run[1]) - 1, run[2].as_str().unwrap());
            self.grid[row].replace_range(col..col + text.len(), text);
        }
        self.mines_left = change["mines_left"].as_i64().unwrap_or(self.mines_left);
    }
}

/// Where HTTP has the recording of the game that `diff` ended.
pub fn recording_path(diff: &Value) -> String {
    format!("/v1/recordings/{}", diff["result"]["recording"].as_str().unwrap())
}

#[track_caller]
pub fn assert_refused(answer: &Value, code: &str) {
    assert_eq!((&answer["type"], &answer["code"]), (&json!("error"), &json!(code)), "{answer}");
    assert_ne!(answer["message"].as_str().unwrap(), "");
}

/// `now` may have more fields.
#[track_caller]
pub fn assert_contains(now: &Value, then: &Value) {
    match then {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, then)| assert_contains(&now[name], then));
        }
        Value::Array(items) => {
            assert_eq!(now.as_array().map(Vec::len), Some(items.len()));
            items.iter().enumerate().for_each(|(index, then)| assert_contains(&now[index], then));
        }
        _ => assert_eq!(now, then),
    }
}
