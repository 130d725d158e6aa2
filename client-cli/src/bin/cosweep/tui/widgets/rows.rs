//! The labelled rows of a form, one of which has the focus.

use crossterm::event::KeyCode;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;

use super::Targets;
use crate::tui::terminal::Input;

const LABEL_WIDTH: u16 = 16;

pub struct Rows<R> {
    pub focus: R,
    /// How many lines are above the view, in a window that is too short for all the rows.
    skipped: usize,
    targets: Targets<R>,
}

impl<R: Copy + PartialEq> Rows<R> {
    pub fn new(focus: R) -> Self {
        Self { focus, skipped: 0, targets: Targets::default() }
    }

    /// Moves the focus among `lines`, and returns the row that `input` clicks.
    pub fn handle(&mut self, input: &Input, lines: &[Option<(R, &str)>]) -> Option<R> {
        let rows: Vec<R> = lines.iter().flatten().map(|&(row, _)| row).collect();
        let index = rows.iter().position(|&row| row == self.focus).unwrap_or(0);
        let step = match input.code() {
            Some(KeyCode::Down | KeyCode::Tab) => 1,
            Some(KeyCode::Up | KeyCode::BackTab) => rows.len() - 1,
            _ => 0,
        };
        let clicked = self.targets.clicked(input);
        self.focus = clicked.unwrap_or(rows[(index + step) % rows.len()]);
        clicked
    }

    /// Draws the labels of `lines`, where `None` is an empty line. Returns the area for the value of
    /// each row that is in view.
    pub fn draw(
        &mut self,
        frame: &mut Frame<'_>,
        area: Rect,
        lines: &[Option<(R, &str)>],
    ) -> Vec<(Rect, R)> {
        let height = usize::from(area.height);
        let focus =
            lines.iter().position(|line| line.is_some_and(|it| it.0 == self.focus)).unwrap_or(0);
        let hidden = lines.len().saturating_sub(height);
        self.skipped = self.skipped.min(focus).min(hidden).max((focus + 1).saturating_sub(height));
        let in_view = area.rows().zip(lines.iter().skip(self.skipped));
        let placed: Vec<_> = in_view.filter_map(|(area, &line)| Some((area, line?))).collect();
        self.targets.place(placed.iter().map(|&(area, (row, _))| (area, row)));
        let draw = |(area, (row, label)): (Rect, (R, &str))| {
            let has_focus = row == self.focus;
            let [label_area, value] =
                Layout::horizontal([Length(LABEL_WIDTH), Fill(1)]).areas(area);
            let label = format!("{} {label:13}", if has_focus { '›' } else { ' ' }).bold();
            frame.render_widget(if has_focus { label.reversed() } else { label }, label_area);
            (value, row)
        };
        placed.into_iter().map(draw).collect()
    }
}

/// Where text goes in a row's `value`. It lines up with options, which start with a bracket or a space.
pub fn text_area(value: Rect) -> Rect {
    let [_, text] = Layout::horizontal([Length(1), Fill(1)]).areas(value);
    text
}
