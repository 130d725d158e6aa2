//! A list that scrolls, from which one entry is picked.

use crossterm::event::KeyCode;
use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::{List, ListState};

use super::Targets;
use super::page::lines_scrolled;
use crate::tui::grid::draw_scrollbar;
use crate::tui::terminal::Input;

/// The selection follows its entry, so a list that changes can't change where Enter leads.
pub struct Menu<T> {
    selected: Option<T>,
    entries: Vec<T>,
    view: ListState,
    height: u16,
    targets: Targets<T>,
}

impl<T: Copy + PartialEq> Menu<T> {
    /// Without a `selected` entry, the first one that the list gets is selected.
    pub fn new(selected: Option<T>) -> Self {
        Self {
            selected,
            entries: Vec::new(),
            view: ListState::default(),
            height: 0,
            targets: Targets::default(),
        }
    }

    pub fn set_entries(&mut self, entries: impl IntoIterator<Item = T>) {
        self.entries = entries.into_iter().collect();
        self.selected = self.selected.or(self.entries.first().copied());
    }

    /// The selected entry, unless it has left the list.
    pub fn selected(&self) -> Option<T> {
        self.selected.filter(|it| self.entries.contains(it))
    }

    pub fn index(&self) -> Option<usize> {
        self.entries.iter().position(|&it| Some(it) == self.selected)
    }

    /// Moves the selection, and returns the entry that Enter or a click picks.
    pub fn handle(&mut self, input: &Input) -> Option<T> {
        if let Some(lines) = lines_scrolled(input, self.height) {
            let index = self.index().map_or(0, |index| index.saturating_add_signed(lines));
            self.selected = self.entries.get(index).or(self.entries.last()).copied();
        }
        let clicked = self.targets.clicked(input);
        self.selected = clicked.or(self.selected);
        self.selected().filter(|_| clicked.is_some() || input.code() == Some(KeyCode::Enter))
    }

    /// `lines` has a line for each entry. The scrollbar goes on the frame around `area`.
    pub fn draw<'a>(
        &mut self,
        frame: &mut Frame<'_>,
        area: Rect,
        lines: impl IntoIterator<Item = Line<'a>>,
    ) {
        self.height = area.height;
        self.view.select(self.index());
        let list = List::new(lines).highlight_symbol("› ").highlight_style(Style::new().reversed());
        let list = list.highlight_spacing(ratatui::widgets::HighlightSpacing::Always);
        frame.render_stateful_widget(list, area, &mut self.view);
        let skipped = self.view.offset();
        self.targets.place(area.rows().zip(self.entries.iter().copied().skip(skipped)));
        draw_scrollbar(
            frame.buffer_mut(),
            area.outer(Margin::new(1, 0)),
            skipped,
            self.entries.len(),
        );
    }
}
