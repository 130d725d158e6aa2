//! A player who keeps playing whatever fails, as the released clients do, and notes all that it is told.

use std::collections::VecDeque;
use std::net::TcpStream;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rand::seq::IndexedRandom;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Error, Message, WebSocket};

pub const COLS: u64 = 7;
/// A race opens in the first two columns, and these are left.
pub const TRACK: &str = "..*.*.*.";
const TRACK_COLUMNS: [u64; 3] = [4, 6, 8];
/// A connection that owes an answer is given up after this long. A real client waits longer, or has a
/// balancer that gives up for it.
const PATIENCE: Duration = Duration::from_secs(3);
const PACE: Duration = Duration::from_millis(30);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Script {
    /// Request number `id` takes the next cell of the player's own row to its next mark, so the row
    /// tells how many have been applied. Several are under way at once.
    Marks,
    /// Odd requests win a game, and even ones start the next.
    Games,
    Races,
}

pub struct Player {
    pub script: Script,
    pub identity: String,
    /// The latest `joined`.
    pub seat: Value,
    pub heard: Vec<Value>,
    pub last_sent: u64,
    pub progress: Arc<Progress>,
    unanswered: VecDeque<Value>,
    last_answer: Option<Instant>,
    phase: Value,
    racers: usize,
    cells_raced: usize,
}

/// What a test and a player's thread share.
#[derive(Default)]
pub struct Progress {
    pub answers: AtomicU64,
    /// The longest time between two answers.
    pub longest_wait_ms: AtomicU64,
    pub should_stop: AtomicBool,
}

impl Player {
    pub fn new(script: Script, identity: String, seat: Value) -> Self {
        Self {
            script,
            identity,
            seat,
            heard: Vec::new(),
            last_sent: 0,
            progress: Arc::default(),
            unanswered: VecDeque::new(),
            last_answer: None,
            phase: Value::Null,
            racers: 0,
            cells_raced: 0,
        }
    }

    /// Plays until it is told to stop, and has no request left unanswered.
    pub fn play(&mut self, entrances: &Mutex<Vec<String>>) {
        let mut backoff = Duration::ZERO;
        loop {
            let address = entrances.lock().unwrap().choose(&mut rand::rng()).unwrap().clone();
            match self.resume(&address).map(|socket| self.play_on(socket)) {
                Some(Some(())) => return,
                Some(None) => backoff = Duration::from_millis(250),
                None => {
                    backoff =
                        (2 * backoff).clamp(Duration::from_millis(250), Duration::from_secs(5));
                }
            }
            sleep(rand::random_range(backoff / 2..backoff));
        }
    }

    fn resume(&mut self, address: &str) -> Option<WebSocket<TcpStream>> {
        let stream = TcpStream::connect(address).ok()?;
        stream.set_nodelay(true).ok()?;
        stream.set_read_timeout(Some(PATIENCE)).ok()?;
        let (mut socket, _) = tungstenite::client(format!("ws://{address}/v1/ws"), stream).ok()?;
        // A node holds a `resume` while the room is changing its owner.
        socket.get_ref().set_read_timeout(Some(3 * PATIENCE)).ok()?;
        let resume =
            json!({"type": "resume", "room": self.seat["room"], "token": self.seat["token"]});
        socket.send(Message::text(resume.to_string())).ok()?;
        let joined = read(&mut socket).ok()??;
        if joined["type"] != "joined" {
            assert_eq!(joined["code"], "overloaded", "{joined}");
            return None;
        }
        socket.get_ref().set_read_timeout(Some(PACE)).ok()?;
        self.hear(joined);
        for request in &self.unanswered {
            socket.send(Message::text(request.to_string())).ok()?;
        }
        Some(socket)
    }

    /// Returns `None` if the connection is lost first.
    fn play_on(&mut self, mut socket: WebSocket<TcpStream>) -> Option<()> {
        let (mut last_heard, mut last_sent) = (Instant::now(), Instant::now());
        loop {
            let should_stop = self.progress.should_stop.load(SeqCst);
            if self.unanswered.is_empty() {
                if should_stop {
                    return Some(());
                }
                last_heard = Instant::now();
            }
            if !should_stop
                && last_sent.elapsed() >= PACE
                && let Some(mut request) = self.next_request()
            {
                self.last_sent += 1;
                request["id"] = json!(self.last_sent);
                last_sent = Instant::now();
                self.unanswered.push_back(request.clone());
                socket.send(Message::text(request.to_string())).ok()?;
            }
            let Some(event) = read(&mut socket).ok()? else {
                (last_heard.elapsed() < PATIENCE).then_some(())?;
                continue;
            };
            last_heard = Instant::now();
            if event.get("id").is_some() && event.get("by").is_none_or(|by| *by == self.seat["you"])
            {
                assert_eq!(event["id"], self.unanswered[0]["id"], "{event}");
                self.unanswered.pop_front();
                let wait = self.last_answer.replace(last_heard).unwrap_or(last_heard).elapsed();
                self.progress.longest_wait_ms.fetch_max(wait.as_millis() as u64, SeqCst);
                self.progress.answers.fetch_add(1, SeqCst);
            }
            self.hear(event);
        }
    }

    fn next_request(&mut self) -> Option<Value> {
        let nth = self.last_sent;
        match self.script {
            Script::Marks if self.unanswered.len() < 4 => {
                let mark = ["flag", "question", "none"][(nth / COLS) as usize % 3];
                Some(
                    json!({"type": "mark", "row": self.seat["you"], "col": nth % COLS + 1, "mark": mark}),
                )
            }
            _ if !self.unanswered.is_empty() => None,
            Script::Games if nth.is_multiple_of(2) => {
                Some(json!({"type": "reveal", "row": 1, "col": 2}))
            }
            Script::Games => Some(json!({"type": "restart"})),
            _ => Some(match (self.phase.as_str(), self.seat["you"] == 1) {
                (Some("waiting"), true) if self.racers == 2 => json!({"type": "begin"}),
                (Some("over"), true) => json!({"type": "restart"}),
                (Some("running"), _) if self.cells_raced < TRACK_COLUMNS.len() => {
                    self.cells_raced += 1;
                    json!({"type": "reveal", "row": 1, "col": TRACK_COLUMNS[self.cells_raced - 1]})
                }
                _ => json!({"type": "ping"}),
            }),
        }
    }

    fn hear(&mut self, event: Value) {
        let standings = event.get("standings").unwrap_or(&event);
        if let Some(phase) = standings.get("phase") {
            self.phase = phase.clone();
            self.racers = standings["players"].as_array().unwrap().len();
            if phase != "running" {
                self.cells_raced = 0;
            }
        }
        if event["type"] == "joined" {
            self.unanswered.retain(|request| request["id"].as_u64() > event["last_id"].as_u64());
            self.seat = event.clone();
            // Another race may have begun meanwhile, and opening a cell twice does no harm.
            self.cells_raced = 0;
        }
        if event["type"] != "ok" {
            self.heard.push(event);
        }
    }
}

/// The next event, or `None` if none came in time.
fn read(socket: &mut WebSocket<TcpStream>) -> Result<Option<Value>, ()> {
    loop {
        match socket.read() {
            Ok(Message::Text(text)) => return Ok(Some(serde_json::from_str(&text).unwrap())),
            Ok(Message::Close(frame)) => {
                // A real client would never come back.
                assert!(u16::from(frame.as_ref().unwrap().code) < 4000, "{frame:?}");
                return Err(());
            }
            Ok(_) => {}
            Err(Error::Io(error)) if error.kind() == std::io::ErrorKind::WouldBlock => {
                return Ok(None);
            }
            Err(_) => return Err(()),
        }
    }
}
