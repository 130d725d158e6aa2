//! Tells text that was typed at the board from keys that are meant as moves.
//!
//! A character without a function is plainly text. But "a", "was" and "haha" are also moves, and the
//! space after them would reveal a cell. Such words are judged by how the player has played so far.

use std::time::Duration;

use crossterm::event::KeyCode;
use tokio::time::Instant;

use crate::config::{Bindings, Key, KeyAction};

/// A longer pause than this ends a word or a sentence.
const PAUSE: Duration = Duration::from_millis(1500);

/// How the player moves the cursor.
#[derive(Clone, Copy, Default, PartialEq)]
enum Steering {
    #[default]
    Unknown,
    ArrowsOrMouse,
    Hjkl,
    Wasd,
    /// The player pressed Esc when their moves were taken for text, so they aren't doubted again.
    AnyLetters,
}

#[derive(Default)]
pub struct Typing {
    /// The characters since the last pause, reveal or other key, up to the one before the latest key.
    word: String,
    latest: Option<(Key, Instant)>,
    /// The word has a key whose function doesn't apply just now, such as `e` before there is a result.
    pub has_idle_key: bool,
    /// A player who is alone has started a sentence, and the rest of it makes no moves.
    pub is_ignoring: bool,
    /// A word was taken for text, and Esc would say that this was a mistake.
    is_doubted: bool,
    steering: Steering,
    reveals_with_enter: bool,
}

impl Typing {
    pub fn note_key(&mut self, key: Key, at: Instant) {
        let previous = self.latest.replace((key, at)).filter(|&(_, then)| at - then <= PAUSE);
        match previous.and_then(|(key, _)| key.character()) {
            Some(character) => self.word.push(character),
            None => self.forget_word(),
        }
        if matches!(key.code, KeyCode::Up | KeyCode::Down | KeyCode::Left | KeyCode::Right) {
            self.note_pointing();
        } else if key.character().is_none() && key.code != KeyCode::Enter {
            self.forget_word();
        }
    }

    /// The player has used an arrow key, or clicked on the board.
    pub fn note_pointing(&mut self) {
        self.end_word();
        self.learn(Steering::ArrowsOrMouse);
    }

    /// The word so far and the latest key have revealed a cell.
    pub fn note_reveal(&mut self, bindings: &Bindings) {
        match self.letter_sets(bindings) {
            (true, false) => self.learn(Steering::Hjkl),
            (false, true) => self.learn(Steering::Wasd),
            _ => {}
        }
        self.reveals_with_enter |= self.is_enter();
        self.end_word();
    }

    /// The player has sent the chat line that was started for them, or else thrown it away.
    pub fn note_chat_end(&mut self, is_sent: bool) {
        if std::mem::take(&mut self.is_doubted) && !is_sent {
            self.steering = Steering::AnyLetters;
        }
    }

    fn learn(&mut self, steering: Steering) {
        if self.steering != Steering::AnyLetters {
            self.steering = steering;
        }
    }

    /// Whether letters have been of no use to this player for moving.
    pub fn steers_without_letters(&self) -> bool {
        self.steering == Steering::ArrowsOrMouse
    }

    /// Whether other characters came right before the latest key.
    pub fn is_in_word(&self) -> bool {
        !self.word.trim().is_empty()
    }

    /// Whether the characters before the latest key are likelier a word than moves.
    ///
    /// Someone who is alone has nobody to write to, and is doubted only in the plainest cases.
    pub fn doubt_word(&mut self, bindings: &Bindings, has_company: bool) -> bool {
        let (has_hjkl, has_wasd) = self.letter_sets(bindings);
        let word = self.word.trim().to_lowercase();
        let is_plain = has_hjkl && has_wasd || word == "gg";
        let has_unusual_letters = match self.steering {
            Steering::AnyLetters => return false,
            Steering::ArrowsOrMouse => has_hjkl || has_wasd,
            // Many words are made of `wasd`, and hardly any of `hjkl`.
            Steering::Unknown | Steering::Hjkl => has_wasd,
            Steering::Wasd => has_hjkl,
        };
        // As in "gl", "gj" and "xD".
        let is_abbreviation = word.len() > 1 && word.starts_with('g') || word == "xd";
        let is_sent = self.is_in_word() && self.is_enter() && !self.reveals_with_enter;
        let is_likely = has_unusual_letters || is_abbreviation || is_sent || self.has_idle_key;
        self.is_doubted = is_plain || has_company && is_likely;
        self.is_doubted
    }

    /// Whether the word has one of `hjkl` that moves the cursor, and whether it has one of `wasd`.
    fn letter_sets(&self, bindings: &Bindings) -> (bool, bool) {
        let word = self.word.to_lowercase();
        let moves =
            |letter| bindings.action(Key::typing(letter)).is_some_and(KeyAction::is_movement);
        let has = |letters: &str| letters.chars().any(|it| word.contains(it) && moves(it));
        (has("hjkl"), has("wasd"))
    }

    fn is_enter(&self) -> bool {
        self.latest.is_some_and(|(key, _)| key.code == KeyCode::Enter)
    }

    /// The word with the latest key.
    pub fn text(&self) -> String {
        let latest = self.latest.and_then(|(key, _)| key.character());
        self.word.trim_start().chars().chain(latest).collect()
    }

    /// Makes the next key the first of a word.
    pub fn end_word(&mut self) {
        self.latest = None;
        self.forget_word();
    }

    fn forget_word(&mut self) {
        self.word.clear();
        self.has_idle_key = false;
        self.is_ignoring = false;
    }
}
