//! Turns a terminal's events into the input that the user meant.
//!
//! A held key sends its press again and again, and a double click sends a second press that may land
//! on a new screen. Both are dropped here, once for every screen.

use std::collections::VecDeque;
use std::time::Duration;

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, MouseButton, MouseEvent, MouseEventKind,
};
use tokio::time::Instant;

use crate::config::Key;

/// A held key starts to repeat within this time.
const REPEAT_DELAY: Duration = Duration::from_millis(700);
/// A held key repeats faster than this, and a finger taps more slowly.
const REPEAT_INTERVAL: Duration = Duration::from_millis(100);
const DOUBLE_CLICK: Duration = Duration::from_millis(400);

#[derive(Debug, PartialEq)]
pub enum Input {
    Key(Key),
    Paste(String),
    Mouse(MouseEvent),
    /// The window has a new size, or has to be drawn again.
    Redraw,
}

impl Input {
    pub fn key(&self) -> Option<Key> {
        if let Self::Key(key) = *self { Some(key) } else { None }
    }

    /// The key, for screens where Caps Lock and Shift make no difference. Shortcuts have no code.
    pub fn code(&self) -> Option<KeyCode> {
        let key = self.key()?;
        (key.code.as_char() == key.character()).then(|| key.to_lowercase().code)
    }

    /// Whether a mouse button goes down or up.
    pub fn is_button(&self) -> bool {
        use MouseEventKind::{Down, Up};
        matches!(self, Self::Mouse(MouseEvent { kind: Down(_) | Up(_), .. }))
    }

    pub fn is_interrupt(&self) -> bool {
        self.key().map(Key::to_lowercase) == Some(Key::INTERRUPT)
    }

    /// Whether it asks to leave a screen on which no text is typed.
    pub fn is_back(&self) -> bool {
        self.is_interrupt() || matches!(self.code(), Some(KeyCode::Esc | KeyCode::Char('q')))
    }
}

#[derive(Debug, PartialEq)]
pub enum Next {
    /// An input, and when it arrived.
    Ready(Input, Instant),
    /// Only what arrives until then can tell whether the next key is being held.
    Undecided(Instant),
    Nothing,
}

#[derive(Default)]
pub struct InputQueue {
    events: VecDeque<(Event, Instant)>,
    last_key: Option<LastKey>,
    last_click: Option<(MouseEvent, Instant)>,
}

#[derive(Clone, Copy)]
struct LastKey {
    key: Key,
    at: Instant,
    /// Decided at the first press, so that a key that opens a text field doesn't go on to fill it.
    may_repeat: bool,
    is_held: bool,
}

impl InputQueue {
    pub fn push(&mut self, event: Event, at: Instant) {
        self.events.push_back((event, at));
    }

    /// `may_repeat` says which keys go on acting while they are held.
    pub fn next(&mut self, now: Instant, may_repeat: impl Fn(Key) -> bool) -> Next {
        while let Some((event, at)) = self.events.pop_front() {
            let input = match event {
                Event::Key(key) if key.is_release() || is_modifier(key.code) => {
                    self.last_key = None;
                    continue;
                }
                Event::Key(key) => {
                    let Some(press) = self.judge(key, at, now, &may_repeat) else {
                        self.events.push_front((event, at));
                        return Next::Undecided(at + REPEAT_INTERVAL);
                    };
                    self.last_key = Some(press);
                    self.last_click = None;
                    if press.is_held {
                        continue;
                    }
                    Input::Key(press.key)
                }
                Event::Mouse(mouse) if self.is_second_click(mouse, at) => continue,
                Event::Mouse(mouse) => Input::Mouse(mouse),
                Event::Paste(text) => Input::Paste(text),
                Event::Resize(..) | Event::FocusGained | Event::FocusLost => Input::Redraw,
            };
            return Next::Ready(input, at);
        }
        Next::Nothing
    }

    /// Tells a press from a repeat, or returns `None` if it is too early to tell.
    ///
    /// Most terminals report neither repeats nor releases. There the first repeat looks like a second
    /// press, and only a third that follows at once shows that the key is held.
    fn judge(
        &self,
        event: KeyEvent,
        at: Instant,
        now: Instant,
        may_repeat: impl Fn(Key) -> bool,
    ) -> Option<LastKey> {
        let key = Key::from(event);
        let previous = self.last_key.filter(|last| last.key == key && at - last.at < REPEAT_DELAY);
        let may_repeat = previous.map_or_else(|| may_repeat(key), |last| last.may_repeat);
        let mut later_keys =
            self.events.iter().filter_map(|(it, at)| Some((it.as_key_event()?, *at)));
        let is_held = match (previous, later_keys.next()) {
            _ if may_repeat => false,
            _ if event.kind == KeyEventKind::Repeat => true,
            (None, _) => false,
            (Some(last), _) if last.is_held && at - last.at < REPEAT_INTERVAL => true,
            (Some(_), Some((next, next_at))) => {
                Key::from(next) == key && !next.is_release() && next_at - at < REPEAT_INTERVAL
            }
            (Some(_), None) if now < at + REPEAT_INTERVAL => return None,
            (Some(_), None) => false,
        };
        Some(LastKey { key, at, may_repeat, is_held })
    }

    fn is_second_click(&mut self, mouse: MouseEvent, at: Instant) -> bool {
        let MouseEventKind::Down(button) = mouse.kind else { return false };
        // A second right click, or one with a modifier, changes a flag to a question mark.
        let is_plain = button == MouseButton::Left && mouse.modifiers.is_empty();
        let is_second = self.last_click.take().is_some_and(|(first, first_at)| {
            match (first.row.abs_diff(mouse.row), first.column.abs_diff(mouse.column)) {
                (0, 0) => at - first_at < DOUBLE_CLICK,
                // The hand may slip by a column, but aiming at the next cell takes longer than this.
                (0, 1) => at - first_at < DOUBLE_CLICK / 2,
                _ => false,
            }
        });
        self.last_click = (is_plain && !is_second).then_some((mouse, at));
        is_plain && is_second
    }
}

/// A terminal that reports releases also reports these keys by themselves.
fn is_modifier(code: KeyCode) -> bool {
    matches!(code, KeyCode::Modifier(_) | KeyCode::CapsLock | KeyCode::NumLock)
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyModifiers;

    use super::*;

    /// How many times `f` acts, if a terminal that reports only presses sends it at these milliseconds.
    fn actions(times: &[u64]) -> usize {
        let start = Instant::now();
        let mut queue = InputQueue::default();
        let mut count = 0;
        for ms in 0..3000 {
            let now = start + Duration::from_millis(ms);
            if times.contains(&ms) {
                // A drifting mouse must make no difference.
                queue.push(mouse(MouseEventKind::Moved, 1), now);
                queue.push(Event::Key(KeyCode::Char('f').into()), now);
            }
            count +=
                usize::from(matches!(queue.next(now, |_| false), Next::Ready(Input::Key(_), _)));
        }
        count
    }

    /// How many presses get through, of left clicks at these milliseconds and columns.
    fn clicks(presses: &[(u64, u16)]) -> usize {
        let start = Instant::now();
        let mut queue = InputQueue::default();
        let gets_through = |&&(ms, column): &&(u64, u16)| {
            let now = start + Duration::from_millis(ms);
            queue.push(mouse(MouseEventKind::Down(MouseButton::Left), column), now);
            queue.next(now, |_| false) != Next::Nothing
        };
        presses.iter().filter(gets_through).count()
    }

    fn mouse(kind: MouseEventKind, column: u16) -> Event {
        Event::Mouse(MouseEvent { kind, column, row: 1, modifiers: KeyModifiers::NONE })
    }

    #[test]
    fn a_double_click_acts_once_but_quick_clicks_on_the_next_cells_all_act() {
        assert_eq!(clicks(&[(0, 5), (300, 5)]), 1);
        assert_eq!(clicks(&[(0, 5), (120, 6)]), 1);
        assert_eq!(clicks(&[(0, 5), (450, 5)]), 2);
        assert_eq!(clicks(&[(0, 5), (290, 6), (580, 7), (700, 9)]), 4);
    }

    #[test]
    fn a_held_key_acts_once_at_the_usual_repeat_rates() {
        assert_eq!(actions(&[0, 250, 283, 316, 349]), 1);
        assert_eq!(actions(&[0, 500, 590, 680, 770]), 1);
        assert_eq!(actions(&[0, 660, 700, 740, 780]), 1);
    }

    #[test]
    fn every_tap_acts_also_right_after_the_key_was_held() {
        assert_eq!(actions(&[0, 130, 260, 390]), 4);
        assert_eq!(actions(&[0, 500, 533, 566, 800]), 2);
    }
}
