//! What the room's screen knows, and how the server's events and the passing of time change it.

use std::time::Duration;

use cosweep::Update;
use cosweep_protocol::advice::{Gamble, Hint};
use cosweep_protocol::game::Snapshot;
use cosweep_protocol::request::Point;
use cosweep_protocol::standings::{Phase, Standings};
use cosweep_protocol::text::printable;
use cosweep_protocol::{
    BoardView, CURSOR_INTERVAL, Cell, Command, Event, Mark, PlayerId, Pos, Preset, RoomView, Size,
    Status, ViewError, Whole,
};
use tokio::time::Instant;

use super::log::Log;
use crate::news;
use crate::playback;
use crate::seated::Seated;
use crate::tui::field::Field;
use crate::tui::viewport::Viewport;

const FLASH_TIME: Duration = Duration::from_millis(250);
const NOTICE_TIME: Duration = Duration::from_secs(4);

/// What keys mean just now.
pub enum Mode {
    Playing,
    Chat(Field),
    /// Scrolled down by this many lines.
    Help(usize),
    /// The host's list of members, with one of them chosen.
    Members(PlayerId),
    Invitation,
    /// Asks how strong a new bot is to be.
    Bot,
    /// Asks before ending a game or a room that others are in, or forfeiting a match.
    Confirm(Drastic),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Drastic {
    NewGame(Option<Preset>),
    Remove(PlayerId),
    Quit,
}

pub struct RoomScreen {
    pub seated: Seated,
    pub mode: Mode,
    pub cursor: Pos,
    pub viewport: Viewport,
    pub log: Log,
    /// Since when the connection has been down.
    pub outage: Option<Instant>,
    pub shows_result: bool,
    /// The number whose neighbours flash, and until when.
    pub flash: Option<(Pos, Instant)>,
    pub notice: Option<(String, Instant)>,
    /// The latest mark sent, which the board may not show yet.
    pub sent_mark: Option<(Pos, Mark)>,
    /// Until the board next changes there.
    pub hint: Option<Hint>,
    /// What the move that lost the game took on.
    pub gamble: Option<Gamble>,
    /// After a race: the place, name and board of the racer who is being looked at.
    pub rival: Option<(usize, String, BoardView)>,
    /// When the countdown, the turn or the time to finish runs out.
    pub time_limit: Option<Instant>,
    /// What the server's clock showed, and when.
    clock: (Duration, Instant),
    /// The cursor as the others know it, and when they may be told next.
    told_cursor: (Pos, Instant),
}

impl RoomScreen {
    pub fn new(seated: Seated) -> Self {
        let (cursor, now) = (seated.room.game.board.size().centre(), Instant::now());
        let mut log = Log::default();
        log.catch_up(&seated.joined.chat, &seated.room);
        log.note(seated.advice.map(str::to_owned));
        let mut screen = Self {
            mode: Mode::Playing,
            cursor,
            viewport: Viewport::default(),
            log,
            outage: None,
            shows_result: true,
            flash: None,
            notice: None,
            sent_mark: None,
            hint: None,
            gamble: None,
            rival: None,
            time_limit: time_limit(seated.room.standings.as_ref()),
            clock: (Duration::from_millis(seated.joined.game.time_ms), now),
            told_cursor: (cursor, now),
            seated,
        };
        screen.show_any_starting_hint();
        screen
    }

    pub fn room(&self) -> &RoomView {
        &self.seated.room
    }

    pub fn colour(&self, player: PlayerId) -> Option<u8> {
        self.room().members.get(&player)?.colour
    }

    pub fn elapsed(&self) -> Duration {
        let game = &self.room().game;
        match (&game.result, game.status) {
            (Some(result), _) => Duration::from_millis(result.time_ms),
            (None, Status::Playing) if !self.is_untouched_duel() => {
                self.clock.0 + (self.outage.unwrap_or_else(Instant::now) - self.clock.1)
            }
            (None, _) => Duration::ZERO,
        }
    }

    fn is_untouched_duel(&self) -> bool {
        let room = self.room();
        room.mode == cosweep_protocol::Mode::Duel
            && room.game.board.cells().all(|cell| cell == Cell::UNTOUCHED)
    }

    pub fn phase(&self) -> Option<Phase> {
        self.room().standings.as_ref().map(|standings| standings.phase)
    }

    /// Goes on to the next racer's board, and after the last back to one's own.
    pub fn show_next_rival(&mut self) {
        let (room, place) = (&self.seated.room, self.rival.as_ref().map_or(0, |it| it.0 + 1));
        let racer = room.standings.as_ref().and_then(|it| it.players.get(place));
        self.rival = racer.filter(|racer| !racer.cells.is_empty()).and_then(|racer| {
            let mut board = BoardView::new(room.game.board.size()).ok()?;
            board.apply(&racer.cells).ok()?;
            Some((place, printable(&racer.name).into_owned(), board))
        });
        self.shows_result = self.rival.is_none();
    }

    pub fn recording_link(&self) -> Option<String> {
        Some(playback::link(&self.seated.invitation.server, self.seated.recording()?))
    }

    pub fn notify(&mut self, text: impl Into<String>) {
        self.notice = Some((text.into(), Instant::now() + NOTICE_TIME));
    }

    pub fn take_update(&mut self, update: Update) -> Result<(), ViewError> {
        let (event, answered) = match update {
            Update::Event { event, answered } => (event, answered),
            Update::Interrupted(cause) => {
                self.outage = Some(Instant::now());
                self.log.note(Some(format!("Waiting to resume; q gives up ({cause}).")));
                return Ok(());
            }
        };
        let before = (self.room().game.number, self.room().game.board.size());
        let was_untouched = self.is_untouched_duel();
        let news = news::of(&event, self.room());
        self.seated.room.apply(&event)?;
        self.seated.review_any_loss(&event);
        let board = &self.seated.room.game.board;
        self.hint.take_if(|hint| !matches!(board.cell(hint.at.into()), Some(Cell::Closed(_))));
        match event {
            Event::Joined(joined) => {
                (self.outage, self.time_limit) = (None, time_limit(joined.standings.as_ref()));
                self.log.catch_up(&joined.chat, &self.seated.room);
                self.take_snapshot(&joined.game, before);
            }
            Event::Game(new) => {
                self.log.note(news);
                self.take_snapshot(&new.game, before);
            }
            Event::Diff(diff) => {
                // A duel is `playing` before its clock starts.
                if diff.status == Some(Status::Playing) || was_untouched {
                    self.clock = (Duration::ZERO, Instant::now());
                }
                self.log.note(news.filter(|_| diff.lives_left.is_some()));
                if let Some(fatal) = diff.result.filter(|_| diff.lives_left == Some(0)) {
                    fatal.hits.last().inspect(|hit| self.viewport.bring_into_view(hit.at.into()));
                }
            }
            Event::Hint(hint) => self.show_hint(hint),
            Event::Review(review) => self.gamble = Some(review.gamble),
            Event::Error(_) if let Some(Command::Review(_)) = answered => {}
            Event::Standings(standings) => {
                self.time_limit = time_limit(Some(&standings));
                self.shows_result |= standings.phase == Phase::Over;
                self.log.note(
                    news.filter(|_| standings.winner.is_some() || standings.phase == Phase::Over),
                );
            }
            Event::Chat(chat) => self.log.say(&chat, &self.seated.room),
            // The server made nothing of a chord, so the flags around the number don't add up.
            Event::Ok(_) if let Some(Command::Chord(target)) = answered => {
                self.flash =
                    Some((Pos::new(target.row.0, target.col.0), Instant::now() + FLASH_TIME));
            }
            Event::Error(refused) if answered.is_some() => {
                self.notify(format!("Refused: {}.", refused.refusal));
            }
            _ => self.log.note(news),
        }
        Ok(())
    }

    fn show_hint(&mut self, hint: Hint) {
        let size = self.room().game.board.size();
        self.cursor = Some(hint.at.into()).filter(|&at| size.contains(at)).unwrap_or(self.cursor);
        self.viewport.bring_into_view(self.cursor);
        self.log.note(Some(news::advice(&hint)));
        self.hint = Some(hint);
    }

    fn show_any_starting_hint(&mut self) {
        if let Some(hint) = news::starting_hint(self.room()) {
            self.show_hint(hint);
        }
    }

    fn take_snapshot(&mut self, game: &Snapshot, (previous_number, previous_size): (u32, Size)) {
        self.clock = (Duration::from_millis(game.time_ms), Instant::now());
        if game.number == previous_number {
            return;
        }
        (self.shows_result, self.flash, self.sent_mark) = (true, None, None);
        (self.hint, self.gamble, self.rival, self.notice) = (None, None, None, None);
        if self.room().game.board.size() != previous_size {
            self.cursor = self.room().game.board.size().centre();
        }
        self.viewport.bring_into_view(self.cursor);
        self.show_any_starting_hint();
        if let Mode::Confirm(Drastic::NewGame(_)) = self.mode {
            self.mode = Mode::Playing;
        }
    }

    /// Does what has fallen due.
    pub fn tick(&mut self, now: Instant) {
        self.flash.take_if(|(_, until)| *until <= now);
        self.notice.take_if(|(_, until)| *until <= now);
        if self.cursor_due().is_some_and(|due| due <= now) {
            let point = Point { row: Whole(self.cursor.row), col: Whole(self.cursor.col) };
            self.seated.session.mention(Command::Cursor(point));
            self.told_cursor = (self.cursor, now + CURSOR_INTERVAL);
        }
    }

    /// When something next falls due. An idle screen has no such time.
    pub fn next_tick(&self, now: Instant) -> Option<Instant> {
        let into_second = Duration::from_nanos(self.elapsed().subsec_nanos().into());
        let is_running = self.room().game.status == Status::Playing && self.outage.is_none();
        let second = is_running.then(|| now + Duration::from_millis(1001) - into_second);
        let (flash, notice) = (self.flash.map(|it| it.1), self.notice.as_ref().map(|it| it.1));
        let left = self.time_limit.and_then(|limit| limit.checked_duration_since(now));
        let countdown = left.map(|left| {
            now + Duration::from_nanos(left.subsec_nanos().into()) + Duration::from_millis(1)
        });
        [second, countdown, flash, notice, self.cursor_due()].into_iter().flatten().min()
    }

    fn cursor_due(&self) -> Option<Instant> {
        let (told, quiet_until) = self.told_cursor;
        (told != self.cursor && !self.room().is_watching()).then_some(quiet_until)
    }
}

fn time_limit(standings: Option<&Standings>) -> Option<Instant> {
    Instant::now().checked_add(Duration::from_millis(standings?.ms_left?))
}
