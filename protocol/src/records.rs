//! What a server tells outside any room: the lobby, results and recordings. It is the same over the
//! socket and over HTTP.

use std::ops::Not;

use cosweep_engine::{Preset, Start, Status};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::advice::Gamble;
use crate::game::{At, BoardResult, Run};
use crate::results::{MatchResult, Outcome, Unranked};
use crate::{Mode, PlayerId, RequestId, RoomCode};

/// The entries on a page.
pub const PAGE_LENGTH: usize = 50;

/// The fields of `rooms`, as a request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AskRooms {
    /// From 1, the default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
}

/// The fields of `top`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AskTop {
    /// The board.
    pub preset: Preset,
    /// `opening` if absent.
    #[serde(default)]
    pub start: Start,
    /// Games of several players, rather than of one.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub team: bool,
    /// A player's secret, to have their entries marked as `yours`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<Uuid>,
    /// From 1, the default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
}

/// The fields of `history`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AskHistory {
    /// The secret that the games were played under.
    pub identity: Uuid,
    /// From 1, the default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
}

/// The fields of `recording`, as a request.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AskRecording {
    /// From the game's result.
    pub game: Uuid,
}

/// The fields of `match`, as a request.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AskMatch {
    /// The `match` of a race's result.
    #[serde(rename = "match")]
    pub race: Uuid,
}

/// The fields of `match`, as an event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MatchGames {
    /// The request that this answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
    /// How the match ended.
    pub result: MatchResult,
    /// One for each board, in the order of their places. They don't repeat the match's result.
    pub games: Vec<GameSummary>,
}

/// The fields of `rooms` and `results`, as events.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Page<T> {
    /// The request that this answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
    /// From 1.
    pub page: u32,
    /// Whether there is a page after this one.
    pub more: bool,
    /// Up to 50.
    pub entries: Vec<T>,
}

impl<T> Page<T> {
    /// How many entries come before `page`.
    pub fn skipped(page: Option<u32>) -> usize {
        page.unwrap_or(1).saturating_sub(1) as usize * PAGE_LENGTH
    }

    /// The page that `entries` start.
    pub fn of(page: Option<u32>, entries: impl IntoIterator<Item = T>) -> Self {
        let mut entries = entries.into_iter().fuse();
        let listed = entries.by_ref().take(PAGE_LENGTH).collect();
        Self {
            id: None,
            page: page.unwrap_or(1).max(1),
            more: entries.next().is_some(),
            entries: listed,
        }
    }
}

/// A room in the lobby.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PublicRoom {
    /// Its code.
    pub room: RoomCode,
    /// The host's name.
    pub host: String,
    /// How its members play together.
    pub mode: Mode,
    /// The board's height.
    pub rows: u32,
    /// The board's width.
    pub cols: u32,
    /// How many mines the board has.
    pub mines: u32,
    /// How far its game has come.
    pub status: Status,
    /// Those who are connected, bots included.
    pub players: u32,
    /// Those who are connected.
    pub watchers: u32,
}

/// A finished game, on a leaderboard or in a history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GameSummary {
    /// Its recording.
    pub game: Uuid,
    /// When it ended, in seconds since 1970.
    pub finished: u64,
    /// How it was played.
    pub mode: Mode,
    /// The board's height.
    pub rows: u32,
    /// The board's width.
    pub cols: u32,
    /// How many mines the board has.
    pub mines: u32,
    /// Present on a daily board: its day in UTC. The recording is refused until that day ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub daily: Option<String>,
    /// The board's status, `won` or `lost`. It doesn't say who won a race or a duel.
    pub status: Status,
    /// Absent only from a recording that release 0.1.0 saved to a file.
    #[serde(flatten)]
    pub match_result: Option<MatchResult>,
    /// In a history: what the match was for the identity that asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    /// In a history, after a race or a duel: the place of the identity that asked, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<u32>,
    /// On a leaderboard: the identity that asked is among the `players`.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub yours: bool,
    /// From the first reveal to the end.
    pub time_ms: u64,
    /// The board's 3BV.
    pub bbbv: u32,
    /// Present if the board was cleared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rates: Option<Rates>,
    /// Someone took a hint.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub assisted: bool,
    /// Whether the game counts for a leaderboard.
    #[serde(default)]
    pub ranked: bool,
    /// Why it doesn't.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unranked: Option<Unranked>,
    /// Up to 20 of those who played.
    pub players: Vec<Credited>,
}

/// How well a board was cleared.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rates {
    /// 3BV a second.
    pub bbbv_per_s: f64,
    /// 3BV for each reveal, chord and mark that was sent. Above 1 takes chords. Without `clicks`,
    /// this only repeats the throughput.
    pub efficiency: f64,
    /// 3BV for each click that changed the board. A recording that release 0.1.0 saved lacks this.
    #[serde(default)]
    pub throughput: f64,
    /// How many reveals, chords and marks were sent. Release 0.1.0 didn't count them, so a game
    /// that began under it has only its throughput.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clicks: Option<u32>,
}

/// Someone who played in a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Credited {
    /// Their number in the room.
    pub player: PlayerId,
    /// Their name at the time.
    pub name: String,
    /// Eight characters that follow from their identity, and tell namesakes apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
}

/// A finished game, with all that it takes to show it again. It needs no rules to play back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Recording {
    /// The request that this answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
    /// The version of this format: 1.
    pub format: u32,
    /// What was played, and by whom.
    pub summary: GameSummary,
    /// The rule for the first reveal. A given layout has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Start>,
    /// How many lives the game started with.
    pub lives: u32,
    /// Rows of `*` and `.`. A duel that ended before its first reveal has none.
    pub layout: Vec<String>,
    /// The cell to start from when the layout is played again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first: Option<At>,
    /// The game was played under release 0.1.0, which kept only its first 10,000 moves.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub truncated: bool,
    /// As the players saw it.
    pub result: BoardResult,
    /// The moves that changed the board, in order.
    // They come last, so that a server can send them a part at a time.
    pub moves: Vec<RecordedMove>,
}

impl Recording {
    /// The cell to start from: the one that the recording names, or else its first safe reveal.
    pub fn first_cell(&self) -> Option<At> {
        let is_safe = |&At(row, col): &At| {
            let row = self.layout.get((row as usize).wrapping_sub(1));
            row.and_then(|row| row.as_bytes().get((col as usize).wrapping_sub(1))) == Some(&b'.')
        };
        let reveals = self.moves.iter().filter(|it| it.action == Action::Reveal).map(|it| it.at);
        self.first.into_iter().chain(reveals).find(is_safe)
    }
}

/// One move of a recording.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RecordedMove {
    /// The clock when it was made.
    pub time_ms: u64,
    /// Who made it.
    pub by: PlayerId,
    /// What they did.
    pub action: Action,
    /// To which cell.
    pub at: At,
    /// Covers the cells that changed.
    pub cells: Vec<Run>,
    /// The mine counter afterwards.
    pub mines_left: i32,
    /// Present if the move wasn't certain to be safe.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gamble: Option<Gamble>,
    /// The position was too costly to judge, so a missing `gamble` says nothing.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub unjudged: bool,
}

/// A kind of move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "they are named for the requests")]
pub enum Action {
    Reveal,
    Chord,
    Flag,
    Question,
    Unmark,
}
