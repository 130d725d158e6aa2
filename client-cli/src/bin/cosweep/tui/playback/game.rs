//! Plays a recording back.

use std::collections::BTreeMap;

use cosweep_protocol::records::{Action, RecordedMove, Recording};
use cosweep_protocol::text::printable;
use cosweep_protocol::{BoardView, Mode, PlayerId, Pos, Size, ViewError};
use crossterm::event::KeyCode;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};

use super::controls::{self, Controls, Step};
use crate::archive::Archive;
use crate::entrance::Entrance;
use crate::failure::Failure;
use crate::tui::grid::{self, Grid, draw_cursor, highlight};
use crate::tui::terminal::{Input, Terminal};
use crate::tui::theme::{self, Theme};
use crate::tui::viewport::Viewport;
use crate::{lists, news};

/// The most lines that a match's places take from the board.
const MOST_DETAIL_LINES: usize = 3;
/// The title, the board's frame, the timeline, the caption and the keys.
const ROWS_AROUND_BOARD: u16 = 7;
const KEYS: &str =
    " Space play  arrows step  0-9 jump  g guess  +- speed  R retry  ! share  q back";

struct Playback<'a> {
    recording: &'a Recording,
    board: BoardView,
    /// Who last played each cell.
    owners: BTreeMap<Pos, PlayerId>,
    /// How many moves the board shows.
    shown: usize,
    controls: Controls<'a>,
    viewport: Viewport,
}

/// `archive` is where the recording came from, unless that was a file. Returns the way to its board,
/// if the user wants to retry that.
pub async fn run(
    terminal: &mut Terminal,
    recording: &Recording,
    archive: Option<&Archive>,
) -> Result<Option<Entrance>, Failure> {
    let mut playback = Playback {
        recording,
        board: BoardView::new(Size::new(recording.summary.rows, recording.summary.cols))?,
        owners: BTreeMap::new(),
        shown: 0,
        controls: Controls::new(controls::length_ms(recording), recording, archive),
        viewport: Viewport::default(),
    };
    loop {
        terminal.draw(|frame, theme| playback.draw(frame, theme))?;
        let was_running = !playback.controls.is_paused;
        match playback.controls.next(terminal).await? {
            Step::Seek => playback.seek()?,
            Step::Other(input) => {
                if was_running {
                    playback.seek()?;
                }
                playback.step(&input)?;
            }
            Step::Leave(retry) => return Ok(retry),
        }
    }
}

impl Playback<'_> {
    fn seek(&mut self) -> Result<(), ViewError> {
        let time_ms = self.controls.time_ms;
        self.show(self.recording.moves.partition_point(|it| it.time_ms as f64 <= time_ms))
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
        Ok(())
    }

    fn latest(&self) -> Option<&RecordedMove> {
        self.recording.moves[..self.shown].last()
    }

    /// Handles the keys that go from move to move.
    fn step(&mut self, input: &Input) -> Result<(), ViewError> {
        let moves = &self.recording.moves;
        let step_to = match input.code() {
            Some(code) if let Some(moves) = controls::steps(code) => {
                self.shown.saturating_add_signed(moves)
            }
            Some(KeyCode::Home) => 0,
            Some(KeyCode::End) => moves.len(),
            Some(KeyCode::Char('g')) => {
                let mut onward = (self.shown..moves.len()).chain(0..self.shown);
                onward
                    .find(|&index| moves[index].gamble.is_some())
                    .map_or(self.shown, |index| index + 1)
            }
            _ => return Ok(()),
        };
        self.show(step_to)?;
        self.controls.is_paused = true;
        self.controls.set_time(self.latest().map_or(0.0, |latest| latest.time_ms as f64));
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
        self.viewport.place(self.board.size(), grid::inside(area));

        let colour = |player: PlayerId| Some(player.0.wrapping_sub(1) as u8);
        let owner = &|pos| colour(*self.owners.get(&pos)?);
        let clock = format!(" {} ", self.controls.clock());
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
            news::date(summary.finished)
        );
        frame.render_widget(Line::from(heading).style(theme::BAR), title);
        frame.render_widget(Paragraph::new(detail).wrap(Wrap { trim: true }), details);
        frame.render_widget(self.timeline(timeline), timeline);
        frame.render_widget(Paragraph::new(self.caption()).wrap(Wrap { trim: true }), caption);
        frame.render_widget(Line::from(KEYS).style(theme::BAR), keys);
    }

    /// `?` marks a forced guess, and `!` a risk that could have been avoided.
    fn timeline(&mut self, area: Rect) -> Line<'static> {
        let mut marks = self.controls.timeline(area);
        for played in &self.recording.moves {
            if let Some((gamble, mark)) =
                played.gamble.zip(marks.get_mut(self.controls.column(played.time_ms as f64)))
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
