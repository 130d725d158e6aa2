//! A key with its modifiers, in one form whichever terminal reported it.

use std::fmt;
use std::str::FromStr;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub code: KeyCode,
    /// Never has Shift for a character, because the character itself shows it.
    pub modifiers: KeyModifiers,
}

impl Key {
    pub const INTERRUPT: Self = Self::control('c');
    pub const REDRAW: Self = Self::control('l');
    pub const SUSPEND: Self = Self::control('z');

    const fn control(letter: char) -> Self {
        Self { code: KeyCode::Char(letter), modifiers: KeyModifiers::CONTROL }
    }

    /// The key that types `character`.
    pub fn typing(character: char) -> Self {
        Self { code: KeyCode::Char(character), modifiers: KeyModifiers::NONE }
    }

    /// The character that this key types, if any.
    pub fn character(self) -> Option<char> {
        self.code.as_char().filter(|_| self.modifiers.is_empty())
    }

    pub fn to_lowercase(self) -> Self {
        match self.code {
            KeyCode::Char(c) => {
                Self { code: KeyCode::Char(c.to_lowercase().next().unwrap_or(c)), ..self }
            }
            _ => self,
        }
    }
}

impl From<KeyEvent> for Key {
    fn from(KeyEvent { code, modifiers, .. }: KeyEvent) -> Self {
        let has_shift = modifiers.contains(KeyModifiers::SHIFT);
        let code = match code {
            KeyCode::Char(c) if has_shift => KeyCode::Char(c.to_uppercase().next().unwrap_or(c)),
            KeyCode::Tab if has_shift => KeyCode::BackTab,
            KeyCode::Char(_) | KeyCode::BackTab => code,
            _ => return Self { code, modifiers },
        };
        Self { code, modifiers: modifiers - KeyModifiers::SHIFT }
    }
}

impl FromStr for Key {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        // crokey reads only ASCII characters, and ignores their case.
        if let Ok(character) = name.parse() {
            return Ok(Self::typing(character));
        }
        match crokey::parse(name) {
            Ok(key) if key.is_ansi_compatible() => Ok(Into::<KeyEvent>::into(key).into()),
            _ => Err(format!(
                r#"{name:?} is not a key; write a character, or a name such as "space" or "ctrl-n""#
            )),
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use KeyModifiers as Held;
        for (modifier, name) in
            [(Held::CONTROL, "Ctrl"), (Held::ALT, "Alt"), (Held::SHIFT, "Shift")]
        {
            if self.modifiers.contains(modifier) {
                write!(f, "{name}-")?;
            }
        }
        match self.code {
            KeyCode::BackTab => f.write_str("Shift-Tab"),
            KeyCode::PageUp => f.write_str("PageUp"),
            KeyCode::PageDown => f.write_str("PageDown"),
            code => write!(f, "{code}"),
        }
    }
}
