//! A room as a plain state machine: requests, the time and randomness go in, and events come out.
//! It decides who may do what. What a move does is the engine's business.

mod credit;
mod cursors;
mod roster;
mod table;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::time::Duration;

use cosweep_engine::{Board, Lives, Pos};
use cosweep_protocol::event::{Accepted, Chat, Joined, Refused};
use cosweep_protocol::request::{Create, Restart, Resume};
use cosweep_protocol::{
    BoardSpec, Command, ErrorCode, Event, Mode, PlayerId, Refusal, Request, RoomCode, text,
};
use rand::CryptoRng;

use cursors::CursorRelay;
use roster::Roster;
pub(crate) use roster::{Guest, Visit};
use table::{Author, Table};

/// How long a room outlives its last connection, unless it is scratch.
const IDLE_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

/// How many lines of chat a newcomer is shown.
const CHAT_HISTORY: usize = 50;

/// What `create` asks for, checked.
pub(crate) struct Settings {
    board: Board,
    lives: Lives,
    mode: Mode,
    scratch: bool,
}

impl Settings {
    pub fn new(create: &Create) -> Result<Self, Refusal> {
        Ok(Self {
            board: create.board.to_board()?,
            lives: create.lives.map_or(Ok(Lives::ONE), |lives| Lives::new(lives.0))?,
            mode: create.mode.unwrap_or_default(),
            scratch: create.scratch,
        })
    }
}

pub(crate) struct Room {
    mode: Mode,
    lifetime: Duration,
    roster: Roster,
    table: Table,
    chat: VecDeque<Chat>,
    cursors: CursorRelay,
    /// For every member, in this order.
    events: Vec<Event>,
}

impl Room {
    pub fn new(settings: Settings, capacity: usize, rng: &mut impl CryptoRng) -> Self {
        Self {
            mode: settings.mode,
            lifetime: if settings.scratch { Duration::ZERO } else { IDLE_LIFETIME },
            roster: Roster::new(capacity),
            table: Table::new(settings.board, settings.lives, rng),
            chat: VecDeque::new(),
            cursors: CursorRelay::default(),
            events: Vec::new(),
        }
    }

    /// Gives `guest` a new seat.
    pub fn admit(&mut self, guest: Guest, now: Duration) -> Result<Visit, Refusal> {
        self.roster.admit(guest, now, &mut self.events)
    }

    /// Returns the holder of a token to their seat.
    pub fn readmit(&mut self, resume: &Resume, now: Duration) -> Result<Visit, Refusal> {
        self.roster.readmit(resume, now, &mut self.events)
    }

    pub fn disconnect(&mut self, visit: Visit, now: Duration) {
        self.roster.disconnect(visit, now, &mut self.events);
    }

    /// Whether `visit` still holds its seat.
    pub fn is_current(&self, visit: Visit) -> bool {
        self.roster.is_current(visit)
    }

    /// The room as it is now, for someone who has just been let in.
    pub fn welcome(&self, code: RoomCode, visit: Visit, now: Duration) -> Joined {
        let seat = &self.roster[visit.player];
        Joined {
            id: None,
            room: code,
            you: visit.player,
            token: seat.token,
            last_id: seat.last_id,
            last_chat_id: seat.last_chat_id,
            seq: self.table.seq(),
            mode: self.mode,
            lives: self.table.lives().get(),
            host: self.roster.host(),
            players: self.roster.members().collect(),
            game: self.table.snapshot(now),
            chat: self.chat.iter().cloned().collect(),
            public_url: None,
            lan_url: None,
        }
    }

    /// Carries out a request from a current visit. Returns the answer, unless that is an event for
    /// the whole room.
    pub fn handle(
        &mut self,
        visit: Visit,
        request: &Request,
        now: Duration,
        rng: &mut impl CryptoRng,
    ) -> Option<Event> {
        let id = request.id;
        match self.carry_out(visit.player, request, now, rng) {
            Ok(Some(event)) => {
                let seat = &mut self.roster[visit.player];
                let last = if let Event::Chat(_) = event {
                    &mut seat.last_chat_id
                } else {
                    &mut seat.last_id
                };
                *last = id.or(*last);
                self.events.push(event);
                None
            }
            // Cursors are many, and nobody waits for their answers.
            Ok(None) if id.is_none() && matches!(request.command, Command::Cursor(_)) => None,
            Ok(None) => Some(Event::Ok(Accepted { id })),
            Err(refusal) => Some(Event::Error(Refused { id, refusal })),
        }
    }

    /// Returns the event that answers the request for all to hear, if there is one.
    fn carry_out(
        &mut self,
        player: PlayerId,
        Request { command, id }: &Request,
        now: Duration,
        rng: &mut impl CryptoRng,
    ) -> Result<Option<Event>, Refusal> {
        let seat = &self.roster[player];
        let author = Author { player, name: &seat.name, id: *id };
        if let Some((pos, action, game)) = command.as_move() {
            allow(!seat.watch, "a watcher makes no moves")?;
            self.table.check_current(game)?;
            return Ok(self.table.play(author, pos, action, now)?.map(Event::Diff));
        }
        match command {
            Command::Restart(restart) => {
                self.table.check_current(restart.game)?;
                self.check_may_restart(player, restart)?;
                let board = restart.board.as_ref().map(BoardSpec::to_board).transpose()?;
                self.cursors.forget();
                return Ok(Some(Event::Game(self.table.restart(author, board, now, rng))));
            }
            Command::Chat(say) => {
                let text = text::chat(&say.text)?.to_owned();
                let line = Chat { by: player, id: None, name: seat.name.clone(), text };
                if self.chat.len() == CHAT_HISTORY {
                    self.chat.pop_front();
                }
                self.chat.push_back(line.clone());
                return Ok(Some(Event::Chat(Chat { id: *id, ..line })));
            }
            Command::Cursor(point) => {
                allow(!seat.watch, "a watcher has no cursor")?;
                let pos = Pos::new(point.row.0, point.col.0);
                self.table.check_on_board(pos)?;
                self.cursors.point(player, pos);
                self.events.extend(self.cursors.release(now));
            }
            Command::Rename(new) => {
                self.roster.rename(player, text::name(&new.name)?, &mut self.events);
            }
            Command::Begin => allow(self.is_host(player), "only the host begins a game")?,
            Command::Leave => self.roster.remove(player, now, &mut self.events),
            Command::Ping => {}
            _ => allow(false, "a connection is in one room at a time; leave this one first")?,
        }
        Ok(None)
    }

    fn check_may_restart(&self, player: PlayerId, restart: &Restart) -> Result<(), Refusal> {
        if self.is_host(player) {
            return Ok(());
        }
        allow(!self.roster[player].watch, "a watcher can't start a new game")?;
        allow(restart.board.is_none(), "only the host changes the board")?;
        allow(self.table.is_over(), "only the host starts a new game before this one is over")
    }

    fn is_host(&self, player: PlayerId) -> bool {
        self.roster.host() == Some(player)
    }

    /// Does what has fallen due by `now`.
    pub fn tick(&mut self, now: Duration) {
        self.roster.tick(now, &mut self.events);
        self.events.extend(self.cursors.release(now));
    }

    /// When something next falls due.
    pub fn deadline(&self, now: Duration) -> Option<Duration> {
        let deadlines = self.roster.deadlines().chain(self.end()).chain(self.cursor_deadline());
        deadlines.filter(|&at| at > now).min()
    }

    /// The one part of [`Room::deadline`] that a request can bring forward. It is cheap to ask for.
    pub fn cursor_deadline(&self) -> Option<Duration> {
        self.cursors.deadline()
    }

    /// Whether the room has been deserted for good.
    pub fn is_over(&self, now: Duration) -> bool {
        self.end().is_some_and(|end| end <= now)
    }

    fn end(&self) -> Option<Duration> {
        self.roster.deserted_since().map(|since| since + self.lifetime)
    }

    pub fn take_events(&mut self) -> impl Iterator<Item = Event> {
        self.events.drain(..)
    }
}

fn allow(is_allowed: bool, rule: &str) -> Result<(), Refusal> {
    if is_allowed { Ok(()) } else { Err(Refusal::new(ErrorCode::NotAllowed, rule)) }
}
