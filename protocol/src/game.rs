//! A game as events describe it. No type here can hold a running game's mines or seed.

use std::ops::Not;

use cosweep_engine::{Cell, Pos, Start, Status};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::PlayerId;
use crate::records::Rates;
use crate::results::{MatchResult, Unranked};

/// A whole game, as its players see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Snapshot {
    /// Counts the room's games from 1.
    pub number: u32,
    /// The board's height.
    pub rows: u32,
    /// The board's width.
    pub cols: u32,
    /// How many mines the board has.
    pub mines: u32,
    /// The rule for the first reveal. A given layout has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Start>,
    /// The safe cell that a given layout is meant to start from, if it names one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first: Option<At>,
    /// Present if the mines have been played before, or come from a seed. The game isn't ranked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeat: Option<Repeat>,
    /// Present on a daily board: its day in UTC, as in `2027-01-31`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub daily: Option<String>,
    /// How far the game has come.
    pub status: Status,
    /// The mine counter: mines less flags and hits. It can be negative.
    pub mines_left: i32,
    /// How many more mines it takes to lose.
    pub lives_left: u32,
    /// The clock when this was sent.
    pub time_ms: u64,
    /// Covers every cell that isn't `#`.
    pub cells: Vec<Run>,
    /// Who planted which flag, for up to 10,000 flags.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<PlayerAt>,
    /// Someone has taken a hint.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub assisted: bool,
    /// The clock stands still. Clients hide the board meanwhile.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub paused: bool,
    /// Present once the game is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<BoardResult>,
}

/// What is known of the earlier game on a board that is played again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Repeat {
    /// The time to beat, if that game cleared the board.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_ms: Option<u64>,
    /// Who played most of that game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

/// A cell's row and column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct At(pub u32, pub u32);

impl From<Pos> for At {
    fn from(pos: Pos) -> Self {
        Self(pos.row, pos.col)
    }
}

impl From<At> for Pos {
    fn from(At(row, col): At) -> Self {
        Self::new(row, col)
    }
}

/// A player's number, and a cell's row and column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PlayerAt(pub PlayerId, pub u32, pub u32);

impl PlayerAt {
    /// `player` at `pos`.
    pub fn new(player: PlayerId, pos: Pos) -> Self {
        Self(player, pos.row, pos.col)
    }

    /// The cell.
    pub fn pos(self) -> Pos {
        Pos::new(self.1, self.2)
    }
}

/// Row, column and text: the characters go left to right from that cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Run(pub u32, pub u32, pub String);

impl Run {
    /// Each cell, and what it shows.
    pub fn cells(&self) -> impl Iterator<Item = (Pos, Cell)> {
        Cell::in_row(Pos::new(self.0, self.1), &self.2)
    }
}

impl From<cosweep_engine::Run> for Run {
    fn from(run: cosweep_engine::Run) -> Self {
        Self(run.start.row, run.start.col, run.text)
    }
}

/// The figures of a finished game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BoardResult {
    /// From the first reveal to the end.
    pub time_ms: u64,
    /// The board's 3BV: the fewest reveals that clear it.
    pub bbbv: u32,
    /// Present if the board was lost: how much of its 3BV had been opened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bbbv_solved: Option<u32>,
    /// How long clearing a lost board would have taken at the same pace. Absent if nothing was solved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub projected_ms: Option<u64>,
    /// Present if the board was cleared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rates: Option<Rates>,
    /// In a race or a duel, once there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winner: Option<PlayerId>,
    /// Present once the match is over for everyone.
    #[serde(flatten)]
    pub match_result: Option<MatchResult>,
    /// Someone took a hint.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub assisted: bool,
    /// Whether the game counts for a leaderboard.
    #[serde(default)]
    pub ranked: bool,
    /// Why it doesn't.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unranked: Option<Unranked>,
    /// Present if the game is stored. A racer gets theirs once the race is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recording: Option<Uuid>,
    /// Who opened how much, most first, for up to 100 players.
    pub shares: Vec<Share>,
    /// The mines that were hit, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hits: Vec<Hit>,
}

/// One player's part in a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Share {
    /// Their number. They may have left since.
    pub player: PlayerId,
    /// Their name when they last moved.
    pub name: String,
    /// How many safe cells they opened.
    pub cells: u32,
    /// How many of their flags stood on mines at the end.
    pub flags: u32,
    /// The mines that they hit, and their flags that stood on safe cells.
    pub mistakes: u32,
}

/// A mine that cost a life.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Hit {
    /// Who hit it.
    pub player: PlayerId,
    /// Their name at the time.
    pub name: String,
    /// The mine.
    pub at: At,
    /// The number that they chorded, misled by a wrong flag. Absent if they revealed the mine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chord: Option<At>,
}
