//! What a player sees of one cell, and the character that stands for it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Pos;

/// What a player has put on a closed cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    /// Held to be a mine: reveals, chords and floods pass it by.
    Flag,
    /// A reminder. The cell opens like an unmarked one.
    Question,
    /// Nothing.
    None,
}

/// A cell as the players see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// `#`, `F` or `?`.
    Closed(Mark),
    /// `0` to `8`: open, with that many mines around it.
    Open(u8),
    /// `X`: a mine that was hit.
    Hit,
    /// `*`: an unflagged mine, after a loss.
    Mine,
    /// `!`: a flag on a safe cell, after a loss.
    WrongFlag,
}

impl Cell {
    /// How every cell starts.
    pub const UNTOUCHED: Self = Self::Closed(Mark::None);
    /// A closed cell with a flag.
    pub const FLAG: Self = Self::Closed(Mark::Flag);

    /// Whether a reveal would open it: it is closed, and has no flag.
    pub const fn is_revealable(self) -> bool {
        matches!(self, Self::Closed(Mark::None | Mark::Question))
    }

    /// The ASCII character for this cell, on the wire and in a printed grid.
    #[inline]
    pub const fn glyph(self) -> u8 {
        match self {
            Self::Closed(Mark::None) => b'#',
            Self::Closed(Mark::Flag) => b'F',
            Self::Closed(Mark::Question) => b'?',
            Self::Open(mines) => b'0' + mines,
            Self::Hit => b'X',
            Self::Mine => b'*',
            Self::WrongFlag => b'!',
        }
    }

    /// The cells that `glyphs` show, from `start` to the right.
    pub fn in_row(start: Pos, glyphs: &str) -> impl Iterator<Item = (Pos, Self)> {
        let cells = (start.col..).zip(glyphs.bytes());
        cells.filter_map(move |(col, glyph)| {
            Some((Pos::new(start.row, col), Self::from_glyph(glyph)?))
        })
    }

    /// The inverse of [`Cell::glyph`].
    #[inline]
    pub const fn from_glyph(glyph: u8) -> Option<Self> {
        Some(match glyph {
            b'#' => Self::Closed(Mark::None),
            b'F' => Self::Closed(Mark::Flag),
            b'?' => Self::Closed(Mark::Question),
            b'0'..=b'8' => Self::Open(glyph - b'0'),
            b'X' => Self::Hit,
            b'*' => Self::Mine,
            b'!' => Self::WrongFlag,
            _ => return None,
        })
    }
}
