//! What can be clicked on a screen.

use crossterm::event::{MouseButton, MouseEventKind};
use ratatui::layout::Rect;

use crate::tui::terminal::Input;

/// A click counts when the button is released over the target that it was pressed on. So it does
/// nothing if the pointer moves away, or if something else takes the target's place.
pub struct Targets<T> {
    areas: Vec<(Rect, T)>,
    pressed: Option<T>,
}

impl<T> Default for Targets<T> {
    fn default() -> Self {
        Self { areas: Vec::new(), pressed: None }
    }
}

impl<T: Copy + PartialEq> Targets<T> {
    /// Replaces the targets with those of a new frame.
    pub fn place(&mut self, areas: impl IntoIterator<Item = (Rect, T)>) {
        self.areas = areas.into_iter().collect();
    }

    /// The target that `input` finishes a click on.
    pub fn clicked(&mut self, input: &Input) -> Option<T> {
        let Input::Mouse(mouse) = input else { return None };
        let is_under = |(area, _): &&(Rect, T)| area.contains((mouse.column, mouse.row).into());
        let under = self.areas.iter().find(is_under).map(|&(_, target)| target);
        match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => self.pressed = under,
            MouseEventKind::Up(_) => return self.pressed.take().filter(|&it| Some(it) == under),
            _ => {}
        }
        None
    }
}
