//! Text that one person writes and another's screen shows.

use std::borrow::Cow;

use crate::{ErrorCode, Refusal};

/// The most characters in a name.
pub const LONGEST_NAME: usize = 32;
/// The most characters in a line of chat.
pub const LONGEST_CHAT: usize = 300;

/// Whether a screen would obey `c` rather than show it: an escape code, a line break, or an
/// instruction to reorder the text around it.
pub fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// White space, and the characters of no width or no ink that are commonly pasted as such.
pub fn is_invisible(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{3164}' | '\u{feff}')
}

/// `text` with each [control](is_control) character replaced by `�`.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(is_control) {
        text.replace(is_control, "\u{fffd}").into()
    } else {
        text.into()
    }
}

/// A member's name without the space around it, if it is fit to show to others.
pub fn name(text: &str) -> Result<&str, Refusal> {
    checked(text, "a name", LONGEST_NAME)
}

/// A line of chat without the space around it, if it is fit to show to others.
pub fn chat(text: &str) -> Result<&str, Refusal> {
    checked(text, "a line of chat", LONGEST_CHAT)
}

fn checked<'a>(text: &'a str, what: &str, longest: usize) -> Result<&'a str, Refusal> {
    let text = text.trim();
    let fault = if !(1..=longest).contains(&text.chars().count()) {
        format!("{what} must have 1 to {longest} characters")
    } else if text.chars().all(is_invisible) {
        format!("{what} needs at least one visible character")
    } else if text.contains(is_control) {
        format!("{what} can't contain line breaks, tabs or other control characters")
    } else {
        return Ok(text);
    };
    Err(Refusal::new(ErrorCode::BadRequest, fault))
}
