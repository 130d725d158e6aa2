//! What the room's screen knows, and how the server's events and the passing of time change it.

use std::time::Duration;

use cosweep::{Action, Change, ConnectionState, Shown, Update};
use cosweep_protocol::advice::{Gamble, Hint};
use cosweep_protocol::event::{Diff, Refused};
use cosweep_protocol::request::{Point, Say, SetPause};
use cosweep_protocol::standings::Phase;
use cosweep_protocol::text::LONGEST_CHAT;
use cosweep_protocol::{
    CURSOR_INTERVAL, Cell, Command, Event, Mode, PlayerId, Pos, RoomView, ViewError, Whole,
};
use tokio::time::Instant;

use super::clock::Clock;
use super::log::Log;
use super::pane::Pane;
use crate::news::{self, Side};
use crate::seated::Seated;
use crate::tui::theme::team_colour;
use crate::tui::widgets::Field;

const FLASH_TIME: Duration = Duration::from_millis(250);
const NOTICE_TIME: Duration = Duration::from_secs(4);

pub struct RoomState {
    pub seated: Seated,
    pub clock: Clock,
    pub log: Log,
    /// The line of chat that is being written.
    pub draft: Field,
    /// The number whose neighbours flash, and until when.
    pub flash: Option<(Pos, Instant)>,
    /// A message for the bottom line, and until when it shows.
    pub notice: Option<(String, Instant)>,
    /// The hint that was asked for, until more cells open.
    hint: Option<Hint>,
    /// The risk of the move that lost the game.
    pub gamble: Option<Gamble>,
    /// A chord whose key may have been the first letter of a word, and when to play it.
    pub delayed_chord: Option<(Pos, Instant)>,
    /// The cursor as the others know it, and when they may be told next.
    sent_cursor: (Pos, Instant),
}

impl RoomState {
    pub fn new(mut seated: Seated) -> Self {
        show_own_mines(&mut seated.room);
        let mut log = Log::default();
        log.catch_up(&seated.joined.chat, &seated.room);
        log.note(seated.advice.filter(|_| !seated.is_solo()).map(str::to_owned));
        log.note(seated.warning.clone());
        Self {
            clock: Clock::new(&seated.joined),
            log,
            draft: Field::new("", LONGEST_CHAT),
            flash: None,
            notice: None,
            hint: None,
            gamble: None,
            delayed_chord: None,
            sent_cursor: (seated.room.game.board.size().centre(), Instant::now()),
            seated,
        }
    }

    pub fn room(&self) -> &RoomView {
        &self.seated.room
    }

    /// The game with the player's unanswered requests laid over it.
    pub fn shown(&self) -> Shown<'_> {
        self.seated.session.shown(self.room())
    }

    pub fn colour(&self, player: PlayerId) -> Option<u8> {
        self.room().members.get(&player)?.colour
    }

    /// The colour of a team, or of a player who has none.
    pub fn side_colour(&self, side: Side<'_>) -> Option<u8> {
        side.first.team.map_or_else(|| self.colour(side.first.player), team_colour)
    }

    pub fn phase(&self) -> Option<Phase> {
        self.room().standings.as_ref().map(|standings| standings.phase)
    }

    pub fn hint(&self) -> Option<Hint> {
        self.hint.clone().or_else(|| news::starting_hint(self.room()))
    }

    pub fn notify(&mut self, text: impl Into<String>) {
        self.notice = Some((text.into(), Instant::now() + NOTICE_TIME));
    }

    pub fn send(&mut self, command: Command) {
        self.seated.session.send(command);
    }

    /// Sends a move, or says why there is none. On a paused game's hidden board, it only unpauses.
    pub fn play(&mut self, pos: Pos, action: Action) {
        let shown = self.shown();
        if shown.game.paused {
            return self.toggle_pause();
        }
        let reason = match (self.phase(), action) {
            _ if self.room().is_watching() => "You are watching, so you can't make moves.",
            (Some(Phase::Waiting | Phase::Countdown), _) => "The game hasn't begun yet.",
            (Some(Phase::Running), _) if !self.room().is_entered() => {
                "You aren't in this game. You can play in the next."
            }
            (Some(Phase::Running), _) if shown.game.status.is_over() => {
                "The others are still racing."
            }
            _ if shown.game.status.is_over() => "The game is over.",
            (_, Action::Mark(_) | Action::Chord) if self.room().mode == Mode::Duel => {
                "A duel has no flags or chords. Reveal the cells that you think are mines."
            }
            _ => match self.seated.session.play(&self.seated.room, pos, action) {
                Err(reason) if reason.needs_explaining() => &news::sentence(reason),
                _ => return,
            },
        };
        self.notify(reason);
    }

    pub fn toggle_pause(&mut self) {
        // The clock is the server's, so a pause that only waits would stop nothing.
        if self.seated.session.connection() != ConnectionState::Up {
            return self.notify("You can't pause or continue while you are disconnected.");
        }
        let game = &self.room().game;
        self.send(Command::Pause(SetPause {
            paused: !game.paused,
            game: Some(Whole(game.number)),
        }));
    }

    pub fn send_draft(&mut self) {
        if !self.draft.text().is_empty() {
            self.send(Command::Chat(Say { text: self.draft.text().to_owned() }));
        }
        self.draft.set("");
    }

    /// `pane` is moved to whatever the player has to see.
    pub fn handle_change(&mut self, change: Change, pane: &mut Pane) -> Result<(), ViewError> {
        match change {
            Change::Connection(state) => self.clock.set_connected(state == ConnectionState::Up),
            Change::Update(Update::Interrupted(_)) => {
                self.log.note(Some(
                    "The connection is lost. Your moves are sent when it is back.".to_owned(),
                ));
            }
            Change::Update(Update::Event { event, answered }) => {
                self.handle_event(event, answered, pane)?;
            }
        }
        Ok(())
    }

    fn handle_event(
        &mut self,
        event: Event,
        answered: Option<Command>,
        pane: &mut Pane,
    ) -> Result<(), ViewError> {
        let news = news::of(&event, self.room());
        let game_before = self.room().game.number;
        self.clock.handle(&event, &self.seated.room);
        self.seated.apply(&event)?;
        if let Event::Standings(_) | Event::Joined(_) = event {
            show_own_mines(&mut self.seated.room);
        }
        pane.follow_game(&self.shown());
        match event {
            Event::Joined(joined) => {
                self.log.catch_up(&joined.chat, &self.seated.room);
                self.forget_advice();
            }
            // The same game is sent again when a match begins.
            Event::Game(new) if new.game.number == game_before => {
                self.notice = None;
                pane.show_opening(&self.room().game);
            }
            Event::Game(_) => {
                self.log.note(news);
                self.forget_advice();
            }
            Event::Diff(diff) => {
                // The result tells of the last life.
                self.log.note(news.filter(|_| diff.lives_left.is_some_and(|lives| lives > 0)));
                self.handle_diff(&diff, pane);
            }
            Event::Hint(hint) => {
                pane.go_to(hint.at.into());
                self.hint = Some(hint);
            }
            Event::Review(review) => self.gamble = Some(review.gamble),
            // The header and the text under the board show them.
            Event::Standings(_) | Event::Table(_) => {}
            Event::Chat(chat) => self.log.say(&chat, &self.seated.room),
            // The chord changed nothing, so the flags around the number don't add up.
            Event::Ok(_) if let Some(Command::Chord(target)) = answered => {
                self.flash =
                    Some((Pos::new(target.row.0, target.col.0), Instant::now() + FLASH_TIME));
            }
            Event::Error(refused) if let Some(command) = answered => {
                self.handle_refusal(&refused, command);
            }
            Event::Assisted(by) if by.player == self.room().you => {}
            _ => self.log.note(news),
        }
        Ok(())
    }

    fn handle_diff(&mut self, diff: &Diff, pane: &mut Pane) {
        let room = &self.seated.room;
        let is_mark = matches!(room.game.board.cell(diff.at.into()), Some(Cell::Closed(_)));
        self.hint.take_if(|_| !is_mark);
        let is_opponents_move = room.mode == Mode::Duel && diff.by != room.you;
        if is_opponents_move || diff.lives_left == Some(0) {
            pane.show_if_hidden(diff.at.into());
        }
    }

    fn handle_refusal(&mut self, Refused { refusal, .. }: &Refused, command: Command) {
        match command {
            // The player didn't ask for it.
            Command::Review(_) => {}
            Command::Chat(Say { text }) => {
                self.draft.set(format!("{text} {}", self.draft.text()).trim());
                self.log.note(Some(format!("Not sent, but kept in the chat box: {refusal}.")));
            }
            _ => self.notify(news::sentence(refusal)),
        }
    }

    fn forget_advice(&mut self) {
        self.hint = None;
        self.gamble = None;
        self.flash = None;
        self.notice = None;
    }

    /// Does what has fallen due.
    pub fn tick(&mut self, now: Instant, cursor: Pos) {
        self.flash.take_if(|(_, until)| *until <= now);
        self.notice.take_if(|(_, until)| *until <= now);
        if let Some((pos, _)) = self.delayed_chord.take_if(|(_, due)| *due <= now) {
            self.play(pos, Action::Chord);
        }
        if self.cursor_due(cursor).is_some_and(|due| due <= now) {
            let point = Point { row: Whole(cursor.row), col: Whole(cursor.col) };
            self.seated.session.mention(Command::Cursor(point));
            self.sent_cursor = (cursor, now + CURSOR_INTERVAL);
        }
    }

    /// When something next falls due. An idle screen has no such time.
    pub fn next_tick(&self, now: Instant, cursor: Pos) -> Option<Instant> {
        let flash = self.flash.map(|(_, until)| until);
        let notice = self.notice.as_ref().map(|&(_, until)| until);
        let chord = self.delayed_chord.map(|(_, due)| due);
        [self.clock.next_second(self.room(), now), flash, notice, chord, self.cursor_due(cursor)]
            .into_iter()
            .flatten()
            .min()
    }

    fn cursor_due(&self, cursor: Pos) -> Option<Instant> {
        let (sent, quiet_until) = self.sent_cursor;
        (sent != cursor && !self.room().is_watching()).then_some(quiet_until)
    }
}

/// A racer who is out gets their board with its mines only in the race's last standings.
fn show_own_mines(room: &mut RoomView) {
    let own = room.standings.iter().flat_map(news::sides).find(|side| side.has(room.you));
    if let Some(own) = own {
        // Cells that don't fit would only leave the mines hidden.
        _ = room.game.board.apply(&own.first.cells);
    }
}
