//! Runs the recorded conversations in `tests/conversations`, whose README describes them. The page's
//! session runs the same files, so the two sessions can't drift apart.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{assert_matches, fs};

use cosweep_protocol::event::Joined;
use cosweep_protocol::game::At;
use cosweep_protocol::{Command, Event, Request, RoomView};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::time::Instant;

use super::state::SessionState;
use super::{Action, ConnectionState, MarkCycle, SavedRequests, Shown, Update};
use crate::Error;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Step {
    About(serde::de::IgnoredAny),
    Receive(Value),
    Reveal(At),
    Chord(At),
    Mark(At),
    Send(Value),
    Wait(u64),
    Drop(serde::de::IgnoredAny),
    Reload(Box<Joined>),
    Sent(Vec<Value>),
    Shows(Map<String, Value>),
}

/// A client whose network and clock are the steps of a conversation.
struct Client {
    state: SessionState,
    room: RoomView,
    now: Instant,
    sent: Vec<Value>,
    /// Each `ok` and `error` that the program was given, with the request that it answered.
    answers: Vec<(Event, Option<Command>)>,
}

impl Client {
    fn new(joined: &Joined, saved: SavedRequests) -> Self {
        let now = Instant::now();
        let state = SessionState::new(joined, saved, now);
        let room = RoomView::new(joined).unwrap();
        Self { state, room, now, sent: Vec::new(), answers: Vec::new() }
    }

    fn take_step(&mut self, step: Step, place: &str) {
        match step {
            Step::About(_) => {}
            Step::Receive(event) => self.receive(&event, place),
            Step::Reveal(at) => self.play(at, Action::Reveal),
            Step::Chord(at) => self.play(at, Action::Chord),
            Step::Mark(at) => self.play(at, Action::Mark(MarkCycle::default())),
            Step::Send(json) => {
                self.state.send(Request::decode(&json.to_string()).expect(place).command);
            }
            Step::Wait(ms) => self.wait_until(self.now + Duration::from_millis(ms)),
            Step::Drop(_) => self.state.handle_disconnect(Error::Lost("dropped".to_owned())),
            Step::Reload(joined) => {
                let file = serde_json::to_string(&self.state.waiting().save()).unwrap();
                let saved = serde_json::from_str(&file).expect(place);
                *self = Self { sent: std::mem::take(&mut self.sent), ..Self::new(&joined, saved) };
            }
            Step::Sent(expected) => assert_eq!(std::mem::take(&mut self.sent), expected, "{place}"),
            Step::Shows(expected) => {
                let screen = self.screen();
                for (part, expected) in expected {
                    assert_eq!(screen[&part], expected, "{place}: {part}");
                }
            }
        }
        self.exchange();
    }

    fn receive(&mut self, event: &Value, place: &str) {
        let is_down = self.state.connection() == ConnectionState::Down;
        match Event::decode(&event.to_string()).expect(place).expect(place) {
            Event::Joined(joined) if is_down => self.state.handle_resume(joined, self.now),
            _ if is_down => panic!("{place}: there is no connection to receive that on"),
            event => self.state.handle_event(event, self.now),
        }
    }

    fn play(&mut self, at: At, action: Action) {
        // A `sent` step shows whether a request was made.
        _ = self.state.play(&self.room, at.into(), action);
    }

    fn wait_until(&mut self, end: Instant) {
        while let Some(deadline) = self.state.deadline().filter(|&deadline| deadline <= end) {
            self.now = deadline;
            self.state.handle_timeout();
            self.exchange();
        }
        self.now = end;
    }

    /// Does what a `Session` and its program do with the state's output.
    fn exchange(&mut self) {
        self.sent.extend(self.state.take_outgoing(self.now).iter().map(|request| json!(request)));
        while let Some(update) = self.state.take_update() {
            if let Update::Event { event, answered } = update {
                self.room.apply(&event).unwrap();
                if matches!(event, Event::Ok(_) | Event::Error(_)) {
                    self.answers.push((event, answered));
                }
            }
        }
    }

    fn screen(&self) -> Value {
        let Shown { game, pressed, waiting_chat, .. } =
            Shown::new(&self.room, self.state.waiting());
        json!({
            "board": game.board.to_string().lines().collect::<Vec<_>>(),
            "pressed": pressed.into_iter().map(At::from).collect::<Vec<_>>(),
            "mines_left": game.mines_left,
            "status": game.status,
            "game": game.number,
            "paused": game.paused,
            "connection": format!("{:?}", self.state.connection()).to_lowercase(),
            "waiting_chat": waiting_chat,
            "members": self.room.members.values().map(|member| &member.name).collect::<Vec<_>>(),
            "host": self.room.host,
        })
    }
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/conversations")
}

/// Returns the client as the conversation leaves it.
fn run(file: &Path) -> Client {
    let mut client: Option<Client> = None;
    for (line, number) in fs::read_to_string(file).unwrap().lines().zip(1..) {
        let place = format!("{}:{number}", file.display());
        match (&mut client, serde_json::from_str(line).expect(&place)) {
            (Some(client), step) => client.take_step(step, &place),
            (None, Step::About(_)) => {}
            (None, Step::Receive(joined)) => {
                let joined = serde_json::from_value(joined).expect(&place);
                client = Some(Client::new(&joined, SavedRequests::default()));
            }
            (None, _) => panic!("{place}: a conversation starts with `joined`"),
        }
    }
    client.unwrap()
}

#[test]
fn the_session_holds_every_recorded_conversation() {
    let mut files: Vec<_> = fs::read_dir(folder()).unwrap().map(|it| it.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "jsonl"));
    assert!(!files.is_empty());
    for file in files {
        run(&file);
    }
}

#[test]
fn the_answer_to_a_ping_is_not_passed_on() {
    assert_eq!(run(&folder().join("silence_while_idle.jsonl")).answers, []);
}

#[test]
fn a_reveal_that_is_dropped_in_a_duel_is_answered_with_a_refusal() {
    let client = run(&folder().join("duel_resume.jsonl"));
    assert_matches!(client.answers[..], [(Event::Error(_), Some(Command::Reveal(_)))]);
    assert!(client.state.is_idle());
}

#[test]
fn without_question_marks_a_second_mark_takes_the_flag_off() {
    let mut client = run(&folder().join("marks.jsonl"));
    client.play(At(1, 1), Action::Mark(MarkCycle::FlagsOnly));
    assert_eq!(client.screen()["board"][0], "#1###");
}
