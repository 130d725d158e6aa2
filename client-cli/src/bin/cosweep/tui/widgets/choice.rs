//! A row of options, of which one is chosen.

use crossterm::event::KeyCode;
use ratatui::Frame;
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;

use super::Targets;
use crate::tui::terminal::Input;

pub struct Choice<T> {
    options: Vec<(&'static str, T)>,
    chosen: usize,
    targets: Targets<usize>,
}

impl<T: Copy + PartialEq> Choice<T> {
    /// The first option is chosen.
    pub fn new(options: &[(&'static str, T)]) -> Self {
        Self { options: options.to_vec(), chosen: 0, targets: Targets::default() }
    }

    pub fn value(&self) -> T {
        self.options[self.chosen].1
    }

    pub fn label(&self) -> &'static str {
        self.options[self.chosen].0
    }

    pub fn choose(&mut self, value: T) {
        self.chosen = self.options.iter().position(|it| it.1 == value).unwrap_or(self.chosen);
    }

    pub fn step(&mut self, by: isize) {
        self.chosen = self.index_after(by);
    }

    fn index_after(&self, steps: isize) -> usize {
        (self.chosen as isize + steps).rem_euclid(self.options.len() as isize) as usize
    }

    /// Takes a click, and the left and right arrows if it `has_focus`. Returns whether `input` chose.
    pub fn handle(&mut self, input: &Input, has_focus: bool) -> bool {
        match (self.targets.clicked(input), input.code()) {
            (Some(clicked), _) => self.chosen = clicked,
            (_, Some(KeyCode::Left)) if has_focus => self.step(-1),
            (_, Some(KeyCode::Right)) if has_focus => self.step(1),
            _ => return false,
        }
        true
    }

    /// No click reaches the options until they are drawn again.
    pub fn hide(&mut self) {
        self.targets.place([]);
    }

    /// The columns that all the options take side by side.
    pub fn width(&self) -> u16 {
        self.widths().sum()
    }

    fn widths(&self) -> impl Iterator<Item = u16> {
        self.options.iter().map(|(label, _)| label.len() as u16 + 2)
    }

    /// Where the options don't fit, only the chosen one shows, and a click goes on to the next.
    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect) {
        if self.width() > area.width {
            frame.render_widget(format!("‹ {} ›", self.label()).bold(), area);
            return self.targets.place([(area, self.index_after(1))]);
        }
        let areas = Layout::horizontal(self.widths()).split(area);
        for (index, ((label, _), &area)) in self.options.iter().zip(areas.iter()).enumerate() {
            let is_chosen = index == self.chosen;
            let text =
                if is_chosen { format!("[{label}]").bold() } else { format!(" {label} ").into() };
            frame.render_widget(text, area);
        }
        self.targets.place(areas.iter().copied().zip(0..));
    }
}
