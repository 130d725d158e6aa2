//! A player's own record: their statistics, how one game compares, and moving their identity to
//! another device.

use std::ops::Not;

use cosweep_engine::Start;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{Mode, RequestId};

/// The fields of `stats` and `share_identity`, as requests.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AskOwn {
    /// The secret that the games were played under.
    pub identity: Uuid,
}

/// The fields of `stats`, as an event.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Statistics {
    /// The request that this answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
    /// Every game of the player, on any board.
    #[serde(flatten)]
    pub totals: Totals,
    /// Up to 50 boards, starting with the one that was played last.
    pub boards: Vec<BoardStatistics>,
}

/// How some games ended for a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Totals {
    /// How many there were, whatever their outcome.
    pub games: u64,
    /// How many the player won.
    pub wins: u64,
    /// How many were ended before they were decided.
    pub abandoned: u64,
    /// The wins since the last game that wasn't won.
    pub streak: u64,
    /// The most wins in a row.
    pub best_streak: u64,
    /// How many games a mine ended while another cell was certain to be safe.
    pub avoidable_losses: u64,
    /// How many games a mine ended when there was no choice but to guess.
    pub forced_losses: u64,
}

/// A player's games on one kind of board, in one mode.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BoardStatistics {
    /// How it was played.
    pub mode: Mode,
    /// The board's height.
    pub rows: u32,
    /// The board's width.
    pub cols: u32,
    /// How many mines the board has.
    pub mines: u32,
    /// The rule for the first reveal. Given and repeated layouts have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Start>,
    /// How the games ended.
    #[serde(flatten)]
    pub totals: Totals,
    /// The means over the games whose times count. Absent if there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean: Option<Performance>,
    /// The best of each figure over those games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best: Option<Performance>,
    /// The five fastest of those games, fastest first. Their recordings don't expire.
    pub best_games: Vec<BestGame>,
    /// All the games from first to last, in up to 40 groups, for a chart.
    pub progress: Vec<Period>,
}

/// How fast and how well boards were cleared.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Performance {
    /// From the first reveal to the end.
    pub time_ms: u64,
    /// 3BV a second.
    pub bbbv_per_s: f64,
    /// 3BV for each reveal, chord and mark that was sent.
    pub efficiency: f64,
}

/// One of a player's fastest games.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BestGame {
    /// Its recording.
    pub game: Uuid,
    /// When it ended, in seconds since 1970.
    pub finished: u64,
    /// Its figures.
    #[serde(flatten)]
    pub performance: Performance,
}

/// Some games that followed one another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Period {
    /// When the last of them ended, in seconds since 1970.
    pub finished: u64,
    /// How many there were.
    pub games: u64,
    /// How many the player won.
    pub wins: u64,
    /// The means over those whose times count. Absent if there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean: Option<Performance>,
}

/// The fields of `placing`, as a request.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AskPlacing {
    /// The `recording` of a game's result.
    pub game: Uuid,
    /// The secret that it was played under.
    pub identity: Uuid,
}

/// The fields of `placing`, as an event: how a game compares with the player's others, and with
/// other players' games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Placing {
    /// The request that this answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
    /// No game of the player on this kind of board is faster.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub personal_best: bool,
    /// Its place among the player's five fastest games on this kind of board, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own_rank: Option<u32>,
    /// The time of the fastest of the player's other games on this kind of board.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_best_ms: Option<u64>,
    /// Its place on its leaderboard, from 1. A leaderboard has only each player's best game, so
    /// a slower one has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank: Option<u32>,
}

/// The fields of `identity_code`, which answers `share_identity`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct IdentityCode {
    /// The request that this answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
    /// Whoever claims it first gets the identity. It is written for people to copy.
    pub code: String,
    /// How long the code works.
    pub seconds_left: u64,
}

/// The fields of `claim_identity`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ClaimIdentity {
    /// In any letter case, with or without spaces and hyphens.
    pub code: String,
}

/// The fields of `identity`, which answers `claim_identity`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ClaimedIdentity {
    /// The request that this answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
    /// The secret to play under from now on.
    pub identity: Uuid,
}
