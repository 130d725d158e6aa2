//! Text in a frame, which scrolls if it doesn't fit.

use crossterm::event::{KeyCode, MouseEventKind};
use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

use super::frame_with;
use crate::tui::grid::draw_scrollbar;
use crate::tui::terminal::Input;

const WHEEL_STEP: isize = 3;

#[derive(Default)]
pub struct Page {
    skipped: usize,
    height: u16,
}

impl Page {
    /// How wide the text of a page in `area` can be.
    pub fn text_width(area: Rect) -> u16 {
        area.width.saturating_sub(4)
    }

    /// Returns whether `input` scrolls.
    pub fn handle(&mut self, input: &Input) -> bool {
        let lines = lines_scrolled(input, self.height);
        self.skipped = self.skipped.saturating_add_signed(lines.unwrap_or(0));
        lines.is_some()
    }

    pub fn draw(
        &mut self,
        frame: &mut Frame<'_>,
        area: Rect,
        title: &str,
        mut lines: Vec<Line<'_>>,
    ) {
        let inside = area.inner(Margin::new(1, 1));
        let total = lines.len();
        let hidden = total.saturating_sub(inside.height.into());
        self.height = inside.height;
        self.skipped = self.skipped.min(hidden);
        lines.drain(..self.skipped);
        let keys = if hidden > 0 { "Arrows scroll · Esc goes back" } else { "Esc goes back" };
        frame.render_widget(Paragraph::new(lines).block(frame_with(title, keys)), area);
        draw_scrollbar(frame.buffer_mut(), inside, self.skipped, total);
    }
}

/// How many lines down `input` goes, in a view that is `height` lines high.
pub(super) fn lines_scrolled(input: &Input, height: u16) -> Option<isize> {
    match input {
        Input::Mouse(mouse) if mouse.kind == MouseEventKind::ScrollUp => Some(-WHEEL_STEP),
        Input::Mouse(mouse) if mouse.kind == MouseEventKind::ScrollDown => Some(WHEEL_STEP),
        _ => step(input.code()?, height),
    }
}

pub(super) fn step(code: KeyCode, height: u16) -> Option<isize> {
    Some(match code {
        KeyCode::Up | KeyCode::Char('k') => -1,
        KeyCode::Down | KeyCode::Char('j') => 1,
        KeyCode::PageUp => -(height as isize),
        KeyCode::PageDown => height as isize,
        KeyCode::Home => isize::MIN,
        KeyCode::End => isize::MAX,
        _ => return None,
    })
}
