//! Which key does what at the board.

use std::collections::BTreeMap;
use std::fmt;

use crossterm::event::KeyCode;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Key;

/// What a key can do. The names are those of the config file's `[keys]` table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KeyAction {
    Reveal,
    Flag,
    Chord,
    // `is_movement` takes the actions from here to `PreviousClosed`.
    Up,
    Down,
    Left,
    Right,
    TopEdge,
    BottomEdge,
    LeftEdge,
    RightEdge,
    PageUp,
    PageDown,
    NextClosed,
    PreviousClosed,
    Teammate,
    Hint,
    Pause,
    NewGame,
    Restart,
    Retry,
    Beginner,
    Intermediate,
    Expert,
    Result,
    Boards,
    Playback,
    RacePlayback,
    Challenge,
    Table,
    Chat,
    Invite,
    CopyLink,
    Players,
    AddBot,
    Help,
    Quit,
}

/// Each action with its default keys and its line in the help.
const ACTIONS: [(KeyAction, &str, &str); 37] = [
    (KeyAction::Reveal, "space enter", "reveal a cell, or begin a race or a duel"),
    (KeyAction::Flag, "f", "place, change or remove a flag"),
    (KeyAction::Chord, "c", "chord: reveal the cells around a number"),
    (KeyAction::Up, "up k w", "move up"),
    (KeyAction::Down, "down j s", "move down"),
    (KeyAction::Left, "left h a", "move left"),
    (KeyAction::Right, "right l d", "move right"),
    (KeyAction::TopEdge, "shift-up K W g", "go to the top edge"),
    (KeyAction::BottomEdge, "shift-down J S G", "go to the bottom edge"),
    (KeyAction::LeftEdge, "shift-left H A home 0", "go to the left edge"),
    (KeyAction::RightEdge, "shift-right L D end $", "go to the right edge"),
    (KeyAction::PageUp, "pageup", "go up one screen"),
    (KeyAction::PageDown, "pagedown", "go down one screen"),
    (KeyAction::NextClosed, "tab .", "go to the next closed cell"),
    (KeyAction::PreviousClosed, "shift-tab ,", "go to the previous closed cell"),
    (KeyAction::Teammate, "m", "go to the next teammate"),
    (KeyAction::Hint, "x", "ask for a hint"),
    (KeyAction::Pause, "z", "pause a solo game, or continue it"),
    (KeyAction::NewGame, "n", "start a new game or a rematch"),
    (KeyAction::Restart, "f2", "start a new solo game without being asked"),
    (KeyAction::Retry, "R f3", "retry the finished board, unranked"),
    (KeyAction::Beginner, "1", "start a beginner game"),
    (KeyAction::Intermediate, "2", "start an intermediate game"),
    (KeyAction::Expert, "3", "start an expert game"),
    (KeyAction::Result, "e", "show the full result or standings"),
    (KeyAction::Boards, "v", "after a race, show the next racer's board"),
    (KeyAction::Playback, "r", "watch the finished game again"),
    (KeyAction::RacePlayback, "V", "watch the whole race again, side by side"),
    (KeyAction::Challenge, "!", "challenge a friend to the finished board"),
    (KeyAction::Table, "#", "show the tournament's table"),
    (KeyAction::Chat, "t /", "chat"),
    (KeyAction::Invite, "i", "show the invitation"),
    (KeyAction::CopyLink, "y", "copy a link, or your daily result"),
    (KeyAction::Players, "p", "show the players, teams and settings"),
    (KeyAction::AddBot, "b", "add a bot"),
    (KeyAction::Help, "? f1", "show this help"),
    (KeyAction::Quit, "q", "quit"),
];

impl KeyAction {
    /// Every action, with what it does.
    pub fn described() -> impl Iterator<Item = (Self, &'static str)> {
        ACTIONS.into_iter().map(|(action, _, meaning)| (action, meaning))
    }

    /// Whether it only moves the cursor, and so may repeat while its key is held.
    pub fn is_movement(self) -> bool {
        (Self::Up..=Self::PreviousClosed).contains(&self)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "BTreeMap<KeyAction, Keys>")]
pub struct Bindings(Vec<(Key, KeyAction)>);

impl Bindings {
    pub fn action(&self, key: Key) -> Option<KeyAction> {
        self.0.iter().find(|(bound, _)| *bound == key).map(|&(_, action)| action)
    }

    /// The keys for `action`, the main one first.
    pub fn keys(&self, action: KeyAction) -> impl Iterator<Item = Key> {
        self.0.iter().filter(move |(_, bound)| *bound == action).map(|&(key, _)| key)
    }

    /// What to call the main key for `action` in a sentence.
    pub fn name(&self, action: KeyAction) -> String {
        self.keys(action).next().map_or_else(|| "(no key)".to_owned(), |key| key.to_string())
    }
}

impl Default for Bindings {
    fn default() -> Self {
        let bind = |(action, names, _): (KeyAction, &'static str, &str)| {
            names
                .split(' ')
                .map(move |name| (name.parse().expect("a default key is valid"), action))
        };
        Self(ACTIONS.into_iter().flat_map(bind).collect())
    }
}

impl TryFrom<BTreeMap<KeyAction, Keys>> for Bindings {
    type Error = String;

    /// The chosen keys replace an action's default keys, and lose their own default meaning.
    fn try_from(chosen: BTreeMap<KeyAction, Keys>) -> Result<Self, String> {
        let mut bindings = Self(Vec::new());
        for (&action, keys) in &chosen {
            for &key in &keys.0 {
                if bindings.action(key).is_some() {
                    return Err(format!("the key \"{key}\" is given twice under [keys]"));
                }
                bindings.0.push((key, action));
            }
        }
        for (key, action) in Self::default().0 {
            if !chosen.contains_key(&action) && bindings.action(key).is_none() {
                bindings.0.push((key, action));
            }
        }
        Ok(bindings)
    }
}

/// One key or a list of keys. An untagged enum would read both, but lose the cause of a mistake.
struct Keys(Vec<Key>);

impl<'de> Deserialize<'de> for Keys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Keys {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key in quotes, or a list of keys")
    }

    fn visit_str<E: Error>(mut self, name: &str) -> Result<Self, E> {
        let key: Key = name.parse().map_err(E::custom)?;
        if key.code == KeyCode::Esc || [Key::INTERRUPT, Key::REDRAW, Key::SUSPEND].contains(&key) {
            return Err(E::custom(format!("{key} has a fixed meaning, and can't be changed")));
        }
        self.0.push(key);
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut names: A) -> Result<Self, A::Error> {
        while let Some(name) = names.next_element::<String>()? {
            self = self.visit_str(&name)?;
        }
        Ok(self)
    }
}
