//! A choice among too many options to show side by side.

use crossterm::event::KeyCode;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;

use super::Targets;
use crate::tui::terminal::Input;

#[derive(Default)]
pub struct Stepper {
    pub index: usize,
    /// Each stands for an arrow key.
    targets: Targets<KeyCode>,
}

impl Stepper {
    /// Takes a click, and the left and right arrows. Returns whether `input` chose one of `count` options.
    pub fn handle(&mut self, input: &Input, count: usize) -> bool {
        match self.targets.clicked(input).or(input.code()) {
            Some(KeyCode::Left) if count > 0 => self.index = (self.index + count - 1) % count,
            Some(KeyCode::Right) if count > 0 => self.index = (self.index + 1) % count,
            _ => return false,
        }
        true
    }

    /// Draws the chosen option's `label`. A click on it goes on to the next.
    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, label: &str) {
        frame.render_widget(format!("‹ {label} ›").bold(), area);
        let [back, onward] = Layout::horizontal([Length(2), Fill(1)]).areas(area);
        self.targets.place([(back, KeyCode::Left), (onward, KeyCode::Right)]);
    }
}
