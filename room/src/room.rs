//! Who may do what.

use std::collections::VecDeque;
use std::time::Duration;

use cosweep_engine::{Lives, Move, Pos, Status};
use cosweep_protocol::event::{Accepted, Chat, Joined, Member, Refused};
use cosweep_protocol::request::{Create, Remove, Restart, Resume};
use cosweep_protocol::{
    BoardSpec, Command, ErrorCode, Event, Mode, PlayerId, Refusal, Request, RequestId, RoomCode,
    text,
};
use rand::CryptoRng;

use crate::PlayedMove;
use crate::cursors::CursorRelay;
use crate::output::{Change, Output};
use crate::roster::{Guest, Pass, Roster, Seat};
use crate::table::{Author, Table};

/// How many lines of chat a newcomer is shown.
const CHAT_HISTORY: usize = 50;

/// One game session: its members, its settings and its current game.
///
/// Times are on any clock of whole milliseconds that doesn't run backwards.
pub struct Room {
    pub(crate) mode: Mode,
    pub(crate) roster: Roster,
    pub(crate) table: Table,
    pub(crate) chat: VecDeque<Chat>,
    pub(crate) output: Output,
    cursors: CursorRelay,
}

/// How a request that wasn't refused is answered.
enum Answer {
    /// By the latest event, which all members hear.
    Event,
    Ok,
}

impl Room {
    /// A room with the settings in `create`, and nobody in it yet.
    pub fn new(create: &Create, rng: &mut impl CryptoRng) -> Result<Self, Refusal> {
        let board = create.board.to_board()?;
        let lives = create.lives.map_or(Ok(Lives::ONE), |lives| Lives::new(lives.0))?;
        let mut room = Self::around(Table::new(board, lives, rng), create.mode.unwrap_or_default());
        room.output.changes.push(Change::Everything);
        Ok(room)
    }

    pub(crate) fn around(table: Table, mode: Mode) -> Self {
        let (roster, chat, output, cursors) = Default::default();
        Self { mode, roster, table, chat, output, cursors }
    }

    /// Gives `guest` one of the room's `capacity` seats.
    pub fn admit(&mut self, guest: Guest, capacity: usize, now: Duration) -> Result<Pass, Refusal> {
        self.roster.admit(guest, capacity, now, &mut self.output)
    }

    /// Returns the holder of a token to their seat.
    pub fn readmit(&mut self, resume: &Resume, now: Duration) -> Result<Pass, Refusal> {
        self.roster.readmit(resume, now, &mut self.output)
    }

    /// Marks `player` as away.
    pub fn disconnect(&mut self, player: PlayerId, now: Duration) {
        self.roster.disconnect(player, now, &mut self.output);
    }

    /// Marks `player` as present in a restored room, without a word to members who never saw them go.
    pub fn reconnect(&mut self, player: PlayerId) {
        if let Some(seat) = self.roster.get_mut(player) {
            seat.away_since = None;
        }
    }

    /// How the others see `player`.
    pub fn member(&self, player: PlayerId) -> Option<Member> {
        self.roster.get(player).map(Seat::member)
    }

    /// The number of cells on the board.
    pub fn area(&self) -> usize {
        self.table.game.size().area()
    }

    /// The current game's first 10,000 moves.
    pub fn moves(&self) -> impl Iterator<Item = PlayedMove> {
        self.table.moves.iter()
    }

    /// The room as it is now, for someone who has just been let in.
    pub fn welcome(&self, code: RoomCode, pass: Pass, now: Duration) -> Joined {
        let seat = self.roster.get(pass.player);
        Joined {
            id: None,
            room: code,
            you: pass.player,
            token: pass.token,
            last_id: seat.and_then(|seat| seat.last_id),
            last_chat_id: seat.and_then(|seat| seat.last_chat_id),
            seq: self.table.seq,
            mode: self.mode,
            lives: self.table.lives.get(),
            host: self.roster.host,
            locked: self.roster.is_locked,
            players: self.roster.seats.iter().map(Seat::member).collect(),
            game: self.table.snapshot(now),
            chat: self.chat.iter().cloned().collect(),
            public_url: None,
            lan_url: None,
        }
    }

    /// Carries out a member's request. Returns the answer, unless that is an event for the whole
    /// room or the request needs none.
    pub fn handle(
        &mut self,
        player: PlayerId,
        &Request { ref command, id }: &Request,
        now: Duration,
        rng: &mut impl CryptoRng,
    ) -> Option<Event> {
        match self.carry_out(player, id, command, now, rng) {
            Ok(Answer::Event) => None,
            // Cursors are many, and nobody waits for their answers.
            Ok(Answer::Ok) if id.is_none() && matches!(command, Command::Cursor(_)) => None,
            Ok(Answer::Ok) => Some(Event::Ok(Accepted { id })),
            Err(refusal) => Some(Event::Error(Refused { id, refusal })),
        }
    }

    fn carry_out(
        &mut self,
        player: PlayerId,
        id: Option<RequestId>,
        command: &Command,
        now: Duration,
        rng: &mut impl CryptoRng,
    ) -> Result<Answer, Refusal> {
        let (is_host, is_watcher) =
            (self.roster.host == Some(player), seat(&mut self.roster, player)?.watch);
        if let Some((pos, action, game)) = command.as_move() {
            allow(!is_watcher, "a watcher makes no moves")?;
            self.table.check_current(game)?;
            return Ok(if self.play(player, id, pos, action, now)? {
                Answer::Event
            } else {
                Answer::Ok
            });
        }
        match command {
            Command::Restart(Restart { board, game }) => {
                self.table.check_current(*game)?;
                allow(is_host || !is_watcher, "a watcher can't start a new game")?;
                allow(is_host || board.is_none(), "only the host changes the board")?;
                allow(
                    is_host || self.table.is_over(),
                    "only the host starts a new game before this one is over",
                )?;
                let board = board.as_ref().map(BoardSpec::to_board).transpose()?;
                let seat = seat(&mut self.roster, player)?;
                seat.last_id = id.or(seat.last_id);
                let game =
                    self.table.restart(Author { player, name: &seat.name, id }, board, now, rng);
                self.cursors.forget();
                self.output.push(Event::Game(game), Change::Everything);
                return Ok(Answer::Event);
            }
            Command::Chat(say) => {
                self.say(player, id, text::chat(&say.text)?.to_owned())?;
                return Ok(Answer::Event);
            }
            Command::Cursor(point) => {
                allow(!is_watcher, "a watcher has no cursor")?;
                let pos = Pos::new(point.row.0, point.col.0);
                self.table.check_on_board(pos)?;
                self.cursors.point(player, pos);
                self.output.events.extend(self.cursors.release(now, self.roster.seats.len()));
            }
            Command::Rename(new) => {
                self.roster.rename(player, text::name(&new.name)?, &mut self.output);
            }
            &Command::Remove(Remove { player: unwanted }) => {
                allow(is_host, "only the host removes a member")?;
                allow(unwanted != player, "the host leaves, rather than removing themselves")?;
                allow(self.roster.get(unwanted).is_some(), "the room has no such member")?;
                self.roster.remove(unwanted, now, &mut self.output);
            }
            Command::Lock(lock) => {
                allow(is_host, "only the host locks or unlocks the room")?;
                self.roster.lock(lock.locked, &mut self.output);
            }
            Command::Begin => allow(is_host, "only the host begins a game")?,
            Command::Leave => self.roster.remove(player, now, &mut self.output),
            Command::Ping => {}
            _ => allow(false, "a connection is in one room at a time; leave this one first")?,
        }
        Ok(Answer::Ok)
    }

    /// Returns whether the move changed the board.
    pub(crate) fn play(
        &mut self,
        player: PlayerId,
        id: Option<RequestId>,
        pos: Pos,
        action: Move,
        now: Duration,
    ) -> Result<bool, Refusal> {
        let seat = seat(&mut self.roster, player)?;
        let was_ready = self.table.game.status() == Status::Ready;
        let Some(diff) =
            self.table.play(Author { player, name: &seat.name, id }, pos, action, now)?
        else {
            return Ok(false);
        };
        seat.last_id = id.or(seat.last_id);
        if was_ready && diff.status.is_some() {
            self.output.changes.push(Change::Laid);
        }
        self.output.push(Event::Diff(diff), Change::Move { player, id, pos, action, now });
        Ok(true)
    }

    pub(crate) fn say(
        &mut self,
        player: PlayerId,
        id: Option<RequestId>,
        text: String,
    ) -> Result<(), Refusal> {
        let seat = seat(&mut self.roster, player)?;
        seat.last_chat_id = id.or(seat.last_chat_id);
        let line = Chat { by: player, id: None, name: seat.name.clone(), text };
        if self.chat.len() >= CHAT_HISTORY {
            self.chat.pop_front();
        }
        self.chat.push_back(line.clone());
        self.output.push(Event::Chat(Chat { id, ..line }), Change::Chat(player));
        Ok(())
    }

    /// Does what has fallen due by `now`.
    pub fn tick(&mut self, now: Duration) {
        self.roster.tick(now, &mut self.output);
        self.output.events.extend(self.cursors.release(now, self.roster.seats.len()));
    }

    /// When something next falls due.
    pub fn deadline(&self, now: Duration) -> Option<Duration> {
        self.roster.deadlines().chain(self.cursor_deadline()).filter(|&at| at > now).min()
    }

    /// The one part of [`Room::deadline`] that a request can bring forward. It is cheap to ask for.
    pub fn cursor_deadline(&self) -> Option<Duration> {
        self.cursors.deadline()
    }

    /// What every member is to hear, in order. It also drops any records not yet
    /// [taken](Room::take_records).
    pub fn take_events(&mut self) -> impl Iterator<Item = Event> {
        self.output.changes.clear();
        self.output.events.drain(..)
    }
}

fn seat(roster: &mut Roster, player: PlayerId) -> Result<&mut Seat, Refusal> {
    roster.get_mut(player).ok_or_else(|| Refusal::new(ErrorCode::NotInRoom, "the seat is gone"))
}

fn allow(is_allowed: bool, rule: &str) -> Result<(), Refusal> {
    if is_allowed { Ok(()) } else { Err(Refusal::new(ErrorCode::NotAllowed, rule)) }
}
