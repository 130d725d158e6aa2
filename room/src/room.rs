//! A room's parts, its door and its clock.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use cosweep_engine::{Board, Lives};
use cosweep_protocol::event::{Chat, Joined, Member, Settings};
use cosweep_protocol::records::PublicRoom;
use cosweep_protocol::request::{Create, Resume};
use cosweep_protocol::{BoardSpec, ErrorCode, Event, Mode, PlayerId, Refusal, Request, RoomCode};
use rand::CryptoRng;

use crate::bot::HouseBot;
use crate::contest::{self, Contest};
use crate::cursors::CursorRelay;
use crate::output::{Change, Output};
use crate::requests::Reply;
use crate::roster::{Guest, Pass, Roster, Seat};
use crate::table::Table;
use crate::{Audience, Effects, LobbyUpdate, Message, SolverResult};

/// One game session: its members, its settings and its current game.
///
/// Times are on any clock of whole milliseconds that doesn't run backwards.
pub struct Room {
    pub(crate) code: RoomCode,
    pub(crate) roster: Roster,
    /// What everyone sees who has no board of their own.
    pub(crate) table: Table,
    /// Counts that table's changes, across games.
    pub(crate) seq: u64,
    pub(crate) settings: Settings,
    /// Present in a race or a duel.
    pub(crate) contest: Option<Box<Contest>>,
    pub(crate) bots: Vec<HouseBot>,
    /// Shared with the solver jobs that lay this game's mines, to call them off.
    pub(crate) laying: Option<Arc<AtomicBool>>,
    pub(crate) chat: VecDeque<Chat>,
    pub(crate) output: Output,
    pub(crate) cursors: CursorRelay,
}

impl Room {
    /// A room with the settings in `create`, and nobody in it yet. If it `is_stored`, its games are recorded.
    pub fn new(
        code: RoomCode,
        create: &Create,
        is_stored: bool,
        rng: &mut impl CryptoRng,
    ) -> Result<Self, Refusal> {
        let mode = create.mode.unwrap_or_default();
        let board = board_for(&create.board, mode)?;
        let lives = create.lives.map_or(Ok(Lives::ONE), |lives| Lives::new(lives.0))?;
        let mut room = Self::around(code, Table::new(board, lives, mode, is_stored, rng));
        room.settings =
            Settings { hints: create.hints.unwrap_or(room.settings.hints), public: create.public };
        room.output.changes.push(Change::Everything);
        Ok(room)
    }

    pub(crate) fn around(code: RoomCode, table: Table) -> Self {
        let (roster, bots, chat, output, cursors) = Default::default();
        let is_coop = table.mode == Mode::Coop;
        let (settings, contest) =
            (Settings { hints: is_coop, public: false }, (!is_coop).then(Box::default));
        Self {
            code,
            roster,
            table,
            seq: 0,
            settings,
            contest,
            bots,
            laying: None,
            chat,
            output,
            cursors,
        }
    }

    /// Gives `guest` one of the room's `capacity` seats.
    pub(crate) fn admit(
        &mut self,
        guest: Guest,
        capacity: usize,
        now: Duration,
    ) -> Result<Pass, Refusal> {
        let pass = self.roster.admit(guest, capacity, now, &mut self.output)?;
        self.note_arrival_or_departure(now);
        Ok(pass)
    }

    /// Gives `guest` a new seat, and returns the room as they first see it.
    pub fn join(
        &mut self,
        guest: Guest,
        capacity: usize,
        now: Duration,
    ) -> Result<(Joined, Effects), Refusal> {
        let pass = self.admit(guest, capacity, now)?;
        let effects = self.tick(now);
        Ok((self.view(pass.player, pass.token, now), effects))
    }

    /// Returns the holder of a token to their seat.
    pub fn resume(&mut self, resume: &Resume, now: Duration) -> Result<(Joined, Effects), Refusal> {
        let pass = self.roster.readmit(resume, now, &mut self.output)?;
        self.note_arrival_or_departure(now);
        let effects = self.tick(now);
        Ok((self.view(pass.player, pass.token, now), effects))
    }

    /// Marks `player` as away.
    pub fn disconnect(&mut self, player: PlayerId, now: Duration) -> Effects {
        self.roster.disconnect(player, now, &mut self.output);
        self.note_arrival_or_departure(now);
        self.tick(now)
    }

    /// Carries out a member's request. It never does the solver's work itself.
    pub fn request(
        &mut self,
        player: PlayerId,
        request: &Request,
        solved: Option<SolverResult>,
        now: Duration,
        rng: &mut impl CryptoRng,
    ) -> Effects {
        let reply = self.handle(player, request, solved, now, rng);
        let mut effects = self.effects(now);
        match reply {
            Reply::Sent => {}
            Reply::Answer(event) => effects.messages.push(Message {
                event,
                audience: Audience::Member(player),
                is_answer: true,
            }),
            Reply::NeedsSolver(job) => effects.prerequisite = Some(job),
        }
        effects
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

    /// The board that `player` sees.
    pub(crate) fn table_of(&self, player: PlayerId) -> &Table {
        self.contest.as_ref().and_then(|contest| contest.boards.get(&player)).unwrap_or(&self.table)
    }

    pub(crate) fn table_of_mut(&mut self, player: PlayerId) -> &mut Table {
        let own = self.contest.as_mut().and_then(|contest| contest.boards.get_mut(&player));
        own.unwrap_or(&mut self.table)
    }

    /// That of the last change that `player` was told of.
    pub(crate) fn seq_of(&self, player: PlayerId) -> u64 {
        let lead = self.contest.as_ref().and_then(|contest| contest.state.seq_leads.get(&player));
        self.seq.saturating_add_signed(lead.copied().unwrap_or(0))
    }

    /// The room as it is now, for someone who has just been let in.
    pub fn view(&self, player: PlayerId, token: uuid::Uuid, now: Duration) -> Joined {
        let pass = Pass { player, token };
        let seat = self.roster.get(pass.player);
        Joined {
            id: None,
            room: self.code,
            you: pass.player,
            token: pass.token,
            last_id: seat.and_then(|seat| seat.last_id),
            last_chat_id: seat.and_then(|seat| seat.last_chat_id),
            seq: self.seq_of(pass.player),
            mode: self.table.mode,
            lives: self.table.lives.get(),
            host: self.roster.host,
            locked: self.roster.is_locked,
            settings: self.settings,
            standings: self.standings(now),
            players: self.roster.seats.iter().map(Seat::member).collect(),
            game: self.table_of(pass.player).snapshot(now),
            chat: self.chat.iter().cloned().collect(),
            public_url: None,
            lan_url: None,
        }
    }

    /// How the lobby shows the room, if it is public and open, and someone is there.
    pub fn lobby_update(&self) -> LobbyUpdate {
        self.listing().map_or(LobbyUpdate::Unlist, LobbyUpdate::List)
    }

    fn listing(&self) -> Option<PublicRoom> {
        let is_open = self.settings.public && !self.roster.is_locked;
        let here = || self.roster.seats.iter().filter(|seat| seat.away_since.is_none());
        (is_open && here().any(|seat| !seat.is_house_bot())).then(|| PublicRoom {
            room: self.code,
            host: self
                .roster
                .host
                .and_then(|it| self.member(it))
                .map(|it| it.name)
                .unwrap_or_default(),
            mode: self.table.mode,
            rows: self.table.game.size().rows,
            cols: self.table.game.size().cols,
            mines: self.table.game.mine_count(),
            status: self.table.status(),
            players: here().filter(|seat| !seat.watch).count() as u32,
            watchers: here().filter(|seat| seat.watch).count() as u32,
        })
    }

    /// Does what has fallen due by `now`.
    pub fn tick(&mut self, now: Duration) -> Effects {
        let seats = self.roster.seats.len();
        self.roster.tick(now, &mut self.output);
        if self.roster.seats.len() < seats {
            self.note_arrival_or_departure(now);
        }
        self.release_cursors(now);
        self.tick_contest(now);
        self.schedule_bots(now);
        self.start_bot_turns(now);
        self.effects(now)
    }

    pub(crate) fn release_cursors(&mut self, now: Duration) {
        if let Some(cursors) = self.cursors.release(now, self.roster.seats.len()) {
            self.output.tell(cursors);
        }
    }

    /// Whether a race or a duel is under way. Its clocks run even if nobody is connected.
    pub fn has_running_clock(&self) -> bool {
        self.contest.as_ref().is_some_and(|contest| contest.deadline().is_some())
    }

    /// Takes everything that the current call has produced.
    pub(crate) fn effects(&mut self, now: Duration) -> Effects {
        let records = self.records();
        let Output { events: messages, finished: archive, jobs, .. } =
            std::mem::take(&mut self.output);
        let affects_lobby = messages.iter().any(|message| match &message.event {
            Event::Diff(diff) => diff.status.is_some(),
            Event::Chat(_) | Event::Cursors(_) | Event::Standings(_) => false,
            _ => true,
        });
        let contest = self.contest.as_ref().and_then(|contest| contest.deadline());
        let bots = self.bots.iter().filter_map(HouseBot::deadline);
        let roster = self.roster.deadlines().filter(|&at| at > now);
        let deadline = roster.chain(bots).chain(contest).chain(self.cursors.deadline()).min();
        let lobby = affects_lobby.then(|| self.lobby_update());
        Effects { messages, records, archive, lobby, prerequisite: None, jobs, deadline }
    }
}

pub(crate) fn board_for(spec: &BoardSpec, mode: Mode) -> Result<Board, Refusal> {
    let board = spec.to_board(mode)?;
    if mode != Mode::Coop && board.size().area() > contest::LARGEST_BOARD {
        let message =
            format!("a race or a duel takes a board of up to {} cells", contest::LARGEST_BOARD);
        return Err(Refusal::new(ErrorCode::BadBoard, message));
    }
    if mode == Mode::Duel && board.mine_count() == 0 {
        return Err(Refusal::new(ErrorCode::BadBoard, "a duel needs a mine to find"));
    }
    Ok(board)
}
