//! The daily boards: one no-guess board a day for each preset, with one attempt for each identity.

use std::ops::Not;

use cosweep_engine::{Preset, Status};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::records::Page;

/// The fields of `daily`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EnterDaily {
    /// What the leaderboard calls the sender.
    pub name: String,
    /// Which of today's boards.
    pub preset: Preset,
    /// The secret that the attempt belongs to.
    pub identity: Uuid,
}

/// The fields of `daily_top`, as a request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AskDailyTop {
    /// Which of the day's boards.
    pub preset: Preset,
    /// A day in UTC, as in `2027-01-31`. Today if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub day: Option<String>,
    /// A player's secret, to get their own attempt and streak.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<Uuid>,
    /// From 1, the default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
}

/// The fields of `daily_top`, as an event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DailyTop {
    /// The day in UTC, as in `2027-01-31`.
    pub day: String,
    /// Which of the day's boards.
    pub preset: Preset,
    /// The time until the day ends and its recordings open. It is 0 for an earlier day.
    pub seconds_left: u64,
    /// How many players have finished their attempt, won or lost.
    pub players: u64,
    /// On how many days in a row the identity that asked has cleared this preset's board. A streak
    /// lasts until a day's attempt is lost, or a day ends without one.
    pub streak: u32,
    /// Its longest streak.
    pub best_streak: u32,
    /// Its attempt, once that has had its first reveal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own: Option<DailyAttempt>,
    /// Those who cleared the board, fastest first.
    #[serde(flatten)]
    pub leaders: Page<DailyLeader>,
}

/// One player's attempt at a daily board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DailyAttempt {
    /// `playing`, `won` or `lost`.
    pub status: Status,
    /// Present once it is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_ms: Option<u64>,
    /// Its recording, once it is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<Uuid>,
    /// Its place on the leaderboard, from 1, if it was won.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<u64>,
    /// Once it is over: a few lines to paste into a chat, which tell nothing of the board.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<String>,
}

/// An entry on a daily leaderboard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DailyLeader {
    /// From 1.
    pub place: u64,
    /// The player's name at the time.
    pub name: String,
    /// Eight characters that follow from their identity, and tell namesakes apart.
    pub tag: String,
    /// From the first reveal to the end.
    pub time_ms: u64,
    /// Its recording, which is refused until the day ends.
    pub game: Uuid,
    /// The entry belongs to the identity that asked.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub yours: bool,
}
