//! Plays a recording back.

use std::collections::BTreeMap;
use std::time::Duration;

use cosweep::download_recording;
use cosweep_protocol::records::{Action, RecordedMove, Recording};
use cosweep_protocol::text::printable;
use cosweep_protocol::{BoardView, Mode, PlayerId, Pos, Size, ViewError};
use crossterm::event::{KeyCode, MouseEventKind};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};
use tokio::time::{Instant, sleep};

use super::grid::{self, Grid, draw_cursor, highlight};
use super::terminal::{Input, Terminal};
use super::theme::{self, Theme};
use super::viewport::Viewport;
use crate::failure::Failure;
use crate::link::RecordingLink;
use crate::{lists, news};

const FRAME: Duration = Duration::from_millis(33);
const SPEEDS: [f64; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 32.0];
/// The most lines that a match's places take from the board.
const MOST_DETAIL_LINES: usize = 3;
/// The title, the board's frame, the timeline, the caption and the keys.
const ROWS_AROUND_BOARD: u16 = 7;
const KEYS: &str = " Space play/pause  arrows step  0-9 jump  g next guess  + - speed  q back";

struct Playback<'a> {
    recording: &'a Recording,
    board: BoardView,
    /// Who last played each cell.
    owners: BTreeMap<Pos, PlayerId>,
    /// How many moves the board shows.
    shown: usize,
    time_ms: f64,
    speed: usize,
    is_paused: bool,
    viewport: Viewport,
    timeline: Rect,
}

/// Downloads a recording and plays it back, unless the user gives up waiting.
pub async fn run_link(terminal: &mut Terminal, link: &RecordingLink) -> Result<(), Failure> {
    match terminal.unless_cancelled(download_recording(&link.server, link.game)).await {
        Some(recording) => run(terminal, &*recording?).await,
        None => Ok(()),
    }
}

pub async fn run(terminal: &mut Terminal, recording: &Recording) -> Result<(), Failure> {
    let board = BoardView::new(Size::new(recording.summary.rows, recording.summary.cols))?;
    let (owners, viewport, timeline) = Default::default();
    let mut playback = Playback {
        recording,
        board,
        owners,
        shown: 0,
        time_ms: 0.0,
        speed: 2,
        is_paused: false,
        viewport,
        timeline,
    };
    loop {
        terminal.draw(|frame, theme| playback.draw(frame, theme))?;
        let (since, is_running) = (Instant::now(), !playback.is_paused);
        let input = tokio::select! {
            input = terminal.input(|key| step(key.to_lowercase().code).is_some()) => Some(input),
            () = sleep(FRAME), if is_running => None,
        };
        if is_running {
            playback.seek(
                playback.time_ms + since.elapsed().as_secs_f64() * 1e3 * SPEEDS[playback.speed],
            )?;
            playback.is_paused = playback.shown == recording.moves.len();
        }
        match input {
            Some(Some(input)) if !input.is_back() => playback.handle_input(&input)?,
            Some(_) => return Ok(()),
            None => {}
        }
    }
}

/// How many moves forward a key steps.
fn step(code: KeyCode) -> Option<isize> {
    match code {
        KeyCode::Left | KeyCode::Char('h' | 'a') => Some(-1),
        KeyCode::Right | KeyCode::Char('l' | 'd') => Some(1),
        _ => None,
    }
}

impl Playback<'_> {
    fn length_ms(&self) -> f64 {
        self.recording.moves.last().map_or(0, |last| last.time_ms).max(1) as f64
    }

    fn seek(&mut self, time_ms: f64) -> Result<(), ViewError> {
        self.show(self.recording.moves.partition_point(|it| it.time_ms as f64 <= time_ms))?;
        self.time_ms = time_ms.min(self.length_ms());
        Ok(())
    }

    /// Shows the board after `count` moves.
    fn show(&mut self, count: usize) -> Result<(), ViewError> {
        if count < self.shown {
            (self.board, self.owners, self.shown) =
                (BoardView::new(self.board.size())?, BTreeMap::new(), 0);
        }
        for played in self.recording.moves.iter().take(count).skip(self.shown) {
            self.board.apply(&played.cells)?;
            self.owners.insert(played.at.into(), played.by);
            self.board
                .size()
                .check(played.at.into())
                .map_err(|_| ViewError::Run(played.at.into()))?;
            self.viewport.bring_into_view(played.at.into());
            self.shown += 1;
        }
        self.time_ms = self.latest().map_or(0.0, |latest| latest.time_ms as f64);
        Ok(())
    }

    fn latest(&self) -> Option<&RecordedMove> {
        self.recording.moves[..self.shown].last()
    }

    fn handle_input(&mut self, input: &Input) -> Result<(), ViewError> {
        let moves = &self.recording.moves;
        if let Input::Mouse(mouse) = input
            && matches!(mouse.kind, MouseEventKind::Down(_) | MouseEventKind::Drag(_))
            && mouse.row == self.timeline.y
        {
            self.seek(
                self.length_ms() * f64::from(mouse.column + 1) / f64::from(self.timeline.width),
            )?;
        }
        let step_to = match input.code() {
            Some(code) if let Some(moves) = step(code) => self.shown.saturating_add_signed(moves),
            Some(KeyCode::Home) => 0,
            Some(KeyCode::End) => moves.len(),
            Some(KeyCode::Char('g')) => {
                let mut onward = (self.shown..moves.len()).chain(0..self.shown);
                onward
                    .find(|&index| moves[index].gamble.is_some())
                    .map_or(self.shown, |index| index + 1)
            }
            key => return self.handle_key(key.and_then(|key| key.as_char())),
        };
        self.is_paused = true;
        self.show(step_to)
    }

    fn handle_key(&mut self, key: Option<char>) -> Result<(), ViewError> {
        match key {
            Some(' ') => {
                self.is_paused ^= true;
                if self.shown == self.recording.moves.len() {
                    self.show(0)?;
                }
            }
            Some('+' | '=') => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            Some('-') => self.speed = self.speed.saturating_sub(1),
            Some(key) if let Some(tenths) = key.to_digit(10) => {
                self.seek(self.length_ms() * f64::from(tenths) / 10.0)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn draw(&mut self, frame: &mut Frame<'_>, theme: Theme) {
        let summary = &self.recording.summary;
        let figures = news::speed(summary.time_ms, summary.bbbv, summary.rates, summary.assisted);
        let details = lists::details(summary).unwrap_or_default();
        let detail = match summary.mode {
            Mode::Coop => format!(" {}: {figures}. {details}", lists::players(summary)),
            Mode::Race | Mode::Duel => format!(" {figures}. {details}"),
        };
        let detail_lines = textwrap::wrap(&detail, usize::from(frame.area().width))
            .len()
            .min(MOST_DETAIL_LINES) as u16;
        // A board that would fit keeps its rows, down to one line of details.
        let other_rows = self.board.size().rows as u16 + ROWS_AROUND_BOARD;
        let detail_lines = detail_lines.min(frame.area().height.saturating_sub(other_rows).max(1));
        let [title, details, main, timeline, caption, keys] = Layout::vertical([
            Length(1),
            Length(detail_lines),
            Fill(1),
            Length(1),
            Length(2),
            Length(1),
        ])
        .areas(frame.area());
        let (width, height) = Viewport::extent(
            self.board.size(),
            (main.width.saturating_sub(2), main.height.saturating_sub(2)),
        );
        let area = main.centered(Length(width + 2), Length(height + 2));
        self.timeline = timeline;
        self.viewport.place(self.board.size(), grid::inside(area));

        let state =
            if self.is_paused { "paused".to_owned() } else { format!("{}x", SPEEDS[self.speed]) };
        let colour = |player: PlayerId| Some(player.0.wrapping_sub(1) as u8);
        let owner = &|pos| colour(*self.owners.get(&pos)?);
        let clock = format!(" {:.1} s · {state} ", self.time_ms / 1e3);
        Grid { cell: &|pos| self.board.cell(pos), title: clock, owner }.draw(
            frame.buffer_mut(),
            area,
            theme,
            &self.viewport,
        );
        if let Some(played) = self.latest() {
            let safe = played.gamble.and_then(|gamble| gamble.safe).map(Pos::from);
            highlight(frame.buffer_mut(), &self.viewport, safe, theme::GOOD);
            draw_cursor(
                frame.buffer_mut(),
                &self.viewport,
                played.at.into(),
                ['[', ']'],
                theme::player(colour(played.by)).bold(),
            );
        }
        let heading = format!(
            " {} · {} · {}",
            news::results::heading(self.recording),
            lists::board(summary),
            lists::date(summary)
        );
        frame.render_widget(Line::from(heading).style(theme::BAR), title);
        frame.render_widget(Paragraph::new(detail).wrap(Wrap { trim: true }), details);
        frame.render_widget(self.timeline_line(), timeline);
        frame.render_widget(Paragraph::new(self.caption()).wrap(Wrap { trim: true }), caption);
        frame.render_widget(Line::from(KEYS).style(theme::BAR), keys);
    }

    /// `?` marks a forced guess, and `!` a risk that could have been avoided.
    fn timeline_line(&self) -> Line<'static> {
        let width = usize::from(self.timeline.width);
        let column = |time_ms: f64| {
            ((time_ms / self.length_ms() * width as f64) as usize).min(width.saturating_sub(1))
        };
        let mut marks: Vec<_> = (0..width)
            .map(|x| Span::raw(if x <= column(self.time_ms) { "━" } else { "─" }))
            .collect();
        for played in &self.recording.moves {
            if let Some((gamble, mark)) =
                played.gamble.zip(marks.get_mut(column(played.time_ms as f64)))
            {
                let is_forced = gamble.safe.is_none() && gamble.risk < 1.0;
                *mark = if is_forced {
                    Span::styled("?", theme::WARNING)
                } else {
                    Span::styled("!", theme::BAD)
                };
            }
        }
        marks.into()
    }

    fn caption(&self) -> String {
        let Some(played) = self.latest() else { return String::new() };
        let name = self
            .recording
            .result
            .shares
            .iter()
            .find(|it| it.player == played.by)
            .map_or("someone", |it| &it.name);
        let verb = match played.action {
            Action::Reveal => "revealed",
            Action::Chord => "chorded",
            Action::Flag => "flagged",
            Action::Question => "put a question mark on",
            Action::Unmark => "unmarked",
        };
        let verdict = if played.unjudged {
            "This position was too complex to analyse.".to_owned()
        } else {
            played.gamble.map(news::verdict).unwrap_or_default()
        };
        let count = format!(
            "{}/{}{}",
            self.shown,
            self.recording.moves.len(),
            if self.recording.truncated { "+" } else { "" }
        );
        format!("Move {count}: {} {verb} {}. {verdict}", printable(name), Pos::from(played.at))
    }
}
