//! The parts that several screens are made of.

mod choice;
mod field;
mod menu;
mod page;
mod rows;
mod stepper;
mod targets;

use crossterm::event::KeyCode;
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Padding};

use crate::config::Key;
pub use choice::Choice;
pub use field::Field;
pub use menu::Menu;
pub use page::Page;
pub use rows::{Rows, text_area};
pub use stepper::Stepper;
pub use targets::Targets;

/// The border around a screen, with the keys that work there.
pub fn frame_with(title: &str, keys: &str) -> Block<'static> {
    Block::bordered()
        .border_type(BorderType::Rounded)
        .padding(Padding::horizontal(1))
        .title(format!(" {title} ").bold())
        .title_bottom(Line::from(format!(" {keys} ")).centered())
}

pub fn wrapped(text: &str, width: u16) -> Vec<Line<'static>> {
    textwrap::wrap(text, usize::from(width)).into_iter().map(|it| it.into_owned().into()).collect()
}

/// Whether `key` only moves through a list or a text, and so may repeat while it is held.
pub fn is_scrolling(key: Key) -> bool {
    page::step(key.to_lowercase().code, 1).is_some()
}

/// Whether `key` may repeat while it is held in a text field.
pub fn is_editing(key: Key) -> bool {
    !matches!(key.code, KeyCode::Enter | KeyCode::Esc) && key != Key::INTERRUPT
}
