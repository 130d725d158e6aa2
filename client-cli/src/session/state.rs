//! What a session decides, without a socket or a clock: what to send, what to send again after a
//! resume, and when to give a connection up.
//!
//! The `handle_*` methods take what has happened, and the `take_*` methods return what to do about it.

use std::collections::VecDeque;
use std::time::Duration;

use cosweep_protocol::event::{Accepted, Joined, Refused};
use cosweep_protocol::{
    Command, ErrorCode, Event, Mode, PlayerId, Pos, Refusal, Request, RoomView,
};
use tokio::time::Instant;

use super::action::{self, Action, NotSent};
use super::silence::{ConnectionState, SilenceTimer, Timeout, USUAL_PATIENCE};
use super::waiting::{SavedRequests, Waiting};
use super::{Shown, Update};
use crate::Error;
use crate::connection::ANSWER_TIMEOUT;

pub(super) struct SessionState {
    you: PlayerId,
    /// The `seq` of the last change that the session has seen. A new session has seen none.
    seq: Option<u64>,
    waiting: Waiting,
    /// Present while there is a connection.
    timer: Option<SilenceTimer>,
    /// How long an answer may take before the connection is replaced.
    patience: Duration,
    awaits_ping_answer: bool,
    outgoing: Vec<Request>,
    updates: VecDeque<Update>,
}

impl SessionState {
    pub fn new(joined: &Joined, saved: SavedRequests, now: Instant) -> Self {
        let mut state = Self {
            you: joined.you,
            seq: None,
            waiting: Waiting::new(joined, saved),
            timer: None,
            patience: USUAL_PATIENCE,
            awaits_ping_answer: false,
            outgoing: Vec::new(),
            updates: VecDeque::new(),
        };
        state.start_connection(joined, now);
        state
    }

    pub fn connection(&self) -> ConnectionState {
        match &self.timer {
            Some(timer) if timer.is_silent => ConnectionState::Silent,
            Some(_) => ConnectionState::Up,
            None => ConnectionState::Down,
        }
    }

    /// A reveal that was dropped at a resume has its answer only once the program has taken it.
    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty() && self.updates.is_empty()
    }

    pub fn waiting(&self) -> &Waiting {
        &self.waiting
    }

    /// When [`SessionState::handle_timeout`] is due, while there is a connection.
    pub fn deadline(&self) -> Option<Instant> {
        Some(self.timer.as_ref()?.next_timeout(self.patience).1)
    }

    pub fn play(&mut self, room: &RoomView, pos: Pos, action: Action) -> Result<(), NotSent> {
        self.send(action::command_for(&Shown::new(room, &self.waiting), pos, action)?);
        Ok(())
    }

    pub fn send(&mut self, command: Command) {
        let request = self.waiting.push(command);
        if self.timer.is_some() {
            self.outgoing.push(request.clone());
        }
    }

    /// Sends `command` without an id, and only if there is a connection.
    pub fn mention(&mut self, command: Command) {
        if self.timer.is_some() {
            self.outgoing.push(Request { command, id: None });
        }
    }

    /// What to write to the connection. The wait for an answer starts here, and not in `send`, so
    /// that the server isn't blamed for a program that was busy in between.
    pub fn take_outgoing(&mut self, now: Instant) -> Vec<Request> {
        if self.expects_answer()
            && let Some(timer) = &mut self.timer
        {
            timer.expect_answer(now);
        }
        std::mem::take(&mut self.outgoing)
    }

    /// The next thing to tell the program.
    pub fn take_update(&mut self) -> Option<Update> {
        self.updates.pop_front()
    }

    pub fn handle_event(&mut self, event: Event, now: Instant) {
        let answered = event.answers(self.you).and_then(|id| self.waiting.take_answered(id));
        if answered.is_some() {
            self.patience = USUAL_PATIENCE;
        }
        let mut answers_ping = false;
        match &event {
            Event::Diff(diff) => self.seq = Some(diff.seq),
            Event::Game(new) => self.seq = Some(new.seq),
            Event::Ok(Accepted { id: None }) | Event::Error(Refused { id: None, .. }) => {
                answers_ping = std::mem::take(&mut self.awaits_ping_answer);
            }
            _ => {}
        }
        if !answers_ping {
            self.updates.push_back(Update::Event { event, answered });
        }
        self.handle_sign_of_life(now);
    }

    /// Something has come from the server, if only a part of a long message.
    pub fn handle_sign_of_life(&mut self, now: Instant) {
        let expects_answer = self.expects_answer();
        if let Some(timer) = &mut self.timer {
            timer.hear(expects_answer, now);
        }
    }

    /// Does what has fallen due at the [deadline](SessionState::deadline).
    pub fn handle_timeout(&mut self) {
        let Some(timer) = &mut self.timer else { return };
        match timer.next_timeout(self.patience).0 {
            Timeout::SendPing => {
                self.awaits_ping_answer = true;
                self.mention(Command::Ping);
            }
            Timeout::BecomeSilent => timer.is_silent = true,
            Timeout::Reconnect => {
                // The server may only be slow with this request. If each connection waited equally
                // long, none would ever get the answer.
                self.patience = ANSWER_TIMEOUT.min(self.patience * 2);
                self.handle_disconnect(Error::Lost("it stopped answering".to_owned()));
            }
        }
    }

    pub fn handle_disconnect(&mut self, cause: Error) {
        self.timer = None;
        self.awaits_ping_answer = false;
        self.outgoing.clear();
        self.updates.push_back(Update::Interrupted(cause));
    }

    pub fn handle_resume(&mut self, joined: Box<Joined>, now: Instant) {
        // The program must have the new board before it hears of a reveal that was dropped.
        let first = self.updates.len();
        self.start_connection(&joined, now);
        self.updates.insert(first, Update::Event { event: Event::Joined(joined), answered: None });
    }

    fn start_connection(&mut self, joined: &Joined, now: Instant) {
        self.waiting.forget_handled(joined);
        if joined.mode == Mode::Duel && !self.is_same_turn(joined) {
            self.updates.extend(self.waiting.take_reveals().into_iter().map(too_late));
        }
        if self.waiting.is_empty() {
            self.patience = USUAL_PATIENCE;
        }
        self.seq = Some(joined.seq);
        self.timer = Some(SilenceTimer::new(now));
        self.outgoing = self.waiting.iter().cloned().collect();
    }

    /// A reveal in a duel was chosen for one turn. In a later turn, the player may want another.
    fn is_same_turn(&self, joined: &Joined) -> bool {
        let turn = joined.standings.as_ref().and_then(|standings| standings.turn);
        self.seq == Some(joined.seq) && turn == Some(self.you)
    }

    fn expects_answer(&self) -> bool {
        self.awaits_ping_answer || !self.waiting.is_empty()
    }
}

/// Refuses a reveal in the server's stead, so that every request still gets an answer.
fn too_late(Request { command, id }: Request) -> Update {
    let reason =
        "the duel may have moved on while you were disconnected, so your move was not sent";
    let refusal = Refusal::new(ErrorCode::StaleGame, reason);
    Update::Event { event: Event::Error(Refused { id, refusal }), answered: Some(command) }
}
