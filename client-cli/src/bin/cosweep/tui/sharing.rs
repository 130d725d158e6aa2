//! The page that shows how to challenge a friend, in a room and in a playback.

use ratatui::style::Stylize;
use ratatui::text::Line;

use super::widgets::wrapped;
use crate::challenge::Challenge;

pub fn lines(challenge: &Challenge, copy_key: &str, width: u16) -> Vec<Line<'static>> {
    let text = wrapped(&challenge.text, width).into_iter().map(Stylize::bold).collect();
    let how = wrapped(&format!("Press {copy_key} to copy it, or select it with the mouse."), width);
    let parts =
        [wrapped(challenge.introduction, width), text, wrapped(challenge.advice, width), how];
    parts.join(&Line::default())
}
