//! What the room's screen knows, and how the server's events and the passing of time change it.

use std::time::Duration;

use cosweep::Update;
use cosweep_protocol::game::Snapshot;
use cosweep_protocol::request::Point;
use cosweep_protocol::{
    CURSOR_INTERVAL, Command, Event, Mark, PlayerId, Pos, Preset, RoomView, Size, Status,
    ViewError, Whole,
};
use tokio::time::Instant;

use super::log::Log;
use super::viewport::Viewport;
use crate::news;
use crate::seated::Seated;
use crate::tui::field::Field;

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
    /// Asks before ending a game or a room that others are in.
    Confirm(Drastic),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Drastic {
    NewGame(Option<Preset>),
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
    /// What the server's clock showed, and when.
    clock: (Duration, Instant),
    /// The cursor as the others know it, and when they may be told next.
    told_cursor: (Pos, Instant),
}

impl RoomScreen {
    pub fn new(seated: Seated) -> Self {
        let (cursor, now) = (centre(&seated.room), Instant::now());
        let mut log = Log::default();
        log.catch_up(&seated.joined.chat, &seated.room);
        log.note(seated.advice.map(str::to_owned));
        Self {
            mode: Mode::Playing,
            cursor,
            viewport: Viewport::default(),
            log,
            outage: None,
            shows_result: true,
            flash: None,
            notice: None,
            sent_mark: None,
            clock: (Duration::from_millis(seated.joined.game.time_ms), now),
            told_cursor: (cursor, now),
            seated,
        }
    }

    pub fn room(&self) -> &RoomView {
        &self.seated.room
    }

    pub fn colour(&self, player: PlayerId) -> Option<u8> {
        self.room().members.get(&player)?.colour
    }

    pub fn is_watching(&self) -> bool {
        self.room().members.get(&self.room().you).is_some_and(|me| me.watch)
    }

    pub fn elapsed(&self) -> Duration {
        let game = &self.room().game;
        match (&game.result, game.status) {
            (Some(result), _) => Duration::from_millis(result.time_ms),
            (None, Status::Playing) => {
                self.clock.0 + (self.outage.unwrap_or_else(Instant::now) - self.clock.1)
            }
            (None, _) => Duration::ZERO,
        }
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
        let news = news::of(&event, self.room());
        self.seated.room.apply(&event)?;
        match event {
            Event::Joined(joined) => {
                self.outage = None;
                self.log.catch_up(&joined.chat, &self.seated.room);
                self.take_snapshot(&joined.game, before);
            }
            Event::Game(new) => {
                self.log.note(news);
                self.take_snapshot(&new.game, before);
            }
            Event::Diff(diff) => {
                if diff.status == Some(Status::Playing) {
                    self.clock = (Duration::ZERO, Instant::now());
                }
                self.log.note(news.filter(|_| diff.lives_left.is_some()));
                if let Some(fatal) = diff.result.filter(|_| diff.lives_left == Some(0)) {
                    fatal.hits.last().inspect(|hit| self.viewport.bring_into_view(hit.at.into()));
                }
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

    fn take_snapshot(&mut self, game: &Snapshot, (previous_number, previous_size): (u32, Size)) {
        self.clock = (Duration::from_millis(game.time_ms), Instant::now());
        if game.number == previous_number {
            return;
        }
        (self.shows_result, self.flash, self.sent_mark) = (true, None, None);
        if self.room().game.board.size() != previous_size {
            self.cursor = centre(self.room());
        }
        self.viewport.bring_into_view(self.cursor);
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
        [second, flash, notice, self.cursor_due()].into_iter().flatten().min()
    }

    fn cursor_due(&self) -> Option<Instant> {
        let (told, quiet_until) = self.told_cursor;
        (told != self.cursor && !self.is_watching()).then_some(quiet_until)
    }
}

fn centre(room: &RoomView) -> Pos {
    let size = room.game.board.size();
    Pos::new(size.rows.div_ceil(2), size.cols.div_ceil(2))
}
