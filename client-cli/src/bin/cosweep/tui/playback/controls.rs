//! The clock of a playback, and the keys that every playback has.

use std::time::Duration;

use cosweep_protocol::records::Recording;
use crossterm::event::{KeyCode, MouseEventKind};
use ratatui::layout::Rect;
use ratatui::text::Span;
use tokio::time::{Instant, sleep};

use crate::archive::Archive;
use crate::challenge::Challenge;
use crate::config::Key;
use crate::entrance::{Entrance, NewRoom};
use crate::failure::Failure;
use crate::news;
use crate::tui::sharing;
use crate::tui::terminal::{Input, Reports, Terminal, copy};
use crate::tui::widgets::{Page, is_scrolling};

const FRAME: Duration = Duration::from_millis(33);
const SPEEDS: [f64; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 32.0];

/// What a playback has to do next.
pub enum Step {
    /// Show the boards as they were at the clock's time.
    Seek,
    /// Handle an input that the controls have no use for.
    Other(Input),
    /// End, with the way to the board if the user wants to retry it.
    Leave(Option<Entrance>),
}

pub struct Controls<'a> {
    pub time_ms: f64,
    pub is_paused: bool,
    /// Where the timeline was drawn.
    timeline: Rect,
    length_ms: f64,
    speed: usize,
    /// The game whose board a retry or a challenge is for.
    recording: &'a Recording,
    /// Where it came from, unless that was a file.
    archive: Option<&'a Archive>,
}

/// How many steps forward a key goes.
pub fn steps(code: KeyCode) -> Option<isize> {
    match code {
        KeyCode::Left | KeyCode::Char('h' | 'a') => Some(-1),
        KeyCode::Right | KeyCode::Char('l' | 'd') => Some(1),
        _ => None,
    }
}

/// When the last move of `recording` was made.
pub fn length_ms(recording: &Recording) -> u64 {
    recording.moves.last().map_or(0, |last| last.time_ms)
}

impl<'a> Controls<'a> {
    pub fn new(length_ms: u64, recording: &'a Recording, archive: Option<&'a Archive>) -> Self {
        let length_ms = length_ms.max(1) as f64;
        Self {
            time_ms: 0.0,
            is_paused: false,
            timeline: Rect::ZERO,
            length_ms,
            speed: 2,
            recording,
            archive,
        }
    }

    pub fn set_time(&mut self, time_ms: f64) {
        self.time_ms = time_ms.clamp(0.0, self.length_ms);
    }

    /// Whether the clock is at `time_ms`, or as near to it as the playback goes.
    pub fn has_reached(&self, time_ms: u64) -> bool {
        self.time_ms >= self.length_ms.min(time_ms as f64)
    }

    /// Waits for the next frame or input.
    pub async fn next(&mut self, terminal: &mut Terminal) -> Result<Step, Failure> {
        let (since, is_running) = (Instant::now(), !self.is_paused);
        let input = tokio::select! {
            input = terminal.input(|key| steps(key.to_lowercase().code).is_some()) => Some(input),
            () = sleep(FRAME), if is_running => None,
        };
        if is_running {
            self.set_time(self.time_ms + since.elapsed().as_secs_f64() * 1e3 * SPEEDS[self.speed]);
            self.is_paused = self.time_ms >= self.length_ms;
        }
        match input {
            None => Ok(Step::Seek),
            Some(Some(input)) if !input.is_back() => self.handle(input, terminal).await,
            Some(_) => Ok(Step::Leave(None)),
        }
    }

    async fn handle(&mut self, input: Input, terminal: &mut Terminal) -> Result<Step, Failure> {
        if let Input::Mouse(mouse) = input
            && matches!(mouse.kind, MouseEventKind::Down(_) | MouseEventKind::Drag(_))
            && mouse.row == self.timeline.y
        {
            self.set_time(
                self.length_ms * f64::from(mouse.column + 1) / f64::from(self.timeline.width),
            );
            return Ok(Step::Seek);
        }
        // A small `r` opens a playback from a room, so only the capital retries.
        match input.key().and_then(Key::character) {
            Some(' ') => {
                self.is_paused ^= true;
                if self.time_ms >= self.length_ms {
                    self.time_ms = 0.0;
                    return Ok(Step::Seek);
                }
            }
            Some('+' | '=') => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            Some('-') => self.speed = self.speed.saturating_sub(1),
            Some('R') => return Ok(Step::Leave(Some(self.retry().into()))),
            Some('!') => self.show_challenge(terminal).await?,
            Some(key) if let Some(tenths) = key.to_digit(10) => {
                self.set_time(self.length_ms * f64::from(tenths) / 10.0);
                return Ok(Step::Seek);
            }
            _ => {}
        }
        Ok(Step::Other(input))
    }

    fn retry(&self) -> NewRoom {
        match self.archive {
            Some(archive) => NewRoom::for_challenge(archive.server(), self.recording.summary.game),
            None => NewRoom::for_recording(self.recording),
        }
    }

    async fn show_challenge(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let game = self.recording.summary.game;
        let challenge =
            self.archive.map_or_else(Challenge::for_file, |it| Challenge::new(it.server(), game));
        let (mut page, mut message) = (Page::default(), "");
        terminal.ask_for(Reports::Nothing)?;
        loop {
            terminal.draw(|frame, _| {
                let mut lines = sharing::lines(&challenge, "y", Page::text_width(frame.area()));
                lines.push(message.into());
                page.draw(frame, frame.area(), "Challenge a friend", lines);
            })?;
            match terminal.input(is_scrolling).await.filter(|input| !input.is_back()) {
                Some(input) if input.code() == Some(KeyCode::Char('y')) => {
                    message = copy(&challenge.text);
                }
                Some(input) => _ = page.handle(&input),
                None => return Ok(terminal.ask_for(Reports::Mouse)?),
            }
        }
    }

    /// The time, and the speed or that it is paused.
    pub fn clock(&self) -> String {
        let state =
            if self.is_paused { "paused".to_owned() } else { format!("{}x", SPEEDS[self.speed]) };
        format!("{} · {state}", news::rough_seconds(self.time_ms as u64))
    }

    /// The characters of a timeline that is to be drawn in `area`.
    pub fn timeline(&mut self, area: Rect) -> Vec<Span<'static>> {
        self.timeline = area;
        let now = self.column(self.time_ms);
        (0..area.width.into()).map(|x: usize| Span::raw(if x <= now { "━" } else { "─" })).collect()
    }

    /// Where `time_ms` is on the timeline.
    pub fn column(&self, time_ms: f64) -> usize {
        let width = usize::from(self.timeline.width);
        ((time_ms / self.length_ms * width as f64) as usize).min(width.saturating_sub(1))
    }
}
