//! Tells keys that are meant for the board from text that was typed at it, and allows for Caps Lock.

use std::time::Duration;

use crossterm::event::KeyCode;
use tokio::time::Instant;

use crate::config::{Bindings, Key, KeyAction};

/// A longer pause than this ends a word or a sentence.
const PAUSE: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub struct Keyboard {
    /// The characters since the last pause, move or other key.
    word: String,
    last_key_at: Option<Instant>,
    /// A letter had no function, so the rest of the sentence is text as well.
    is_text: bool,
    has_caps_lock: bool,
}

impl Keyboard {
    /// Notes a key, and returns whether it belongs to a sentence that is [being ignored](Self::ignore_sentence).
    pub fn note(&mut self, key: Key, at: Instant) -> bool {
        if self.last_key_at.replace(at).is_none_or(|last| at - last > PAUSE) {
            self.take_word();
        }
        let is_enter = key.code == KeyCode::Enter;
        let Some(character) = key.character().or(is_enter.then_some(' ')) else {
            self.take_word();
            return false;
        };
        self.word.push(character);
        let is_ignored = self.is_text;
        self.is_text &= !is_enter;
        is_ignored
    }

    /// Whether the latest key came right after a letter.
    pub fn follows_a_letter(&self) -> bool {
        self.word.chars().nth_back(1).is_some_and(char::is_alphabetic)
    }

    /// Whether the letters so far, although each has a function, are likelier a word than moves.
    ///
    /// Nobody moves with both `hjkl` and `wasd` at once, as "haha" and "all" would, or types "gg".
    pub fn is_word(&self, bindings: &Bindings) -> bool {
        let word = self.word.to_lowercase();
        let moves_with = |letters: &str| {
            let moves =
                |letter| bindings.action(Key::typing(letter)).is_some_and(KeyAction::is_movement);
            letters.chars().any(|letter| word.contains(letter) && moves(letter))
        };
        moves_with("hjkl") && moves_with("wasd") || word.trim() == "gg"
    }

    /// Ends the word, and returns it.
    pub fn take_word(&mut self) -> String {
        self.is_text = false;
        std::mem::take(&mut self.word)
    }

    pub fn ignore_sentence(&mut self) {
        self.is_text = true;
    }

    /// What `key` is bound to.
    ///
    /// Most terminals send the same capital for Shift and for Caps Lock. A capital that has no function
    /// of its own shows that Caps Lock is on, and capitals then count as small letters until one comes.
    pub fn action(&mut self, key: Key, bindings: &Bindings) -> Option<KeyAction> {
        if key.code.as_char().is_some_and(char::is_alphabetic) {
            let is_capital = key != key.to_lowercase();
            self.has_caps_lock =
                is_capital && (self.has_caps_lock || bindings.action(key).is_none());
        }
        bindings.action(if self.has_caps_lock { key.to_lowercase() } else { key })
    }
}
