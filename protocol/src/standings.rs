//! How a race or a duel stands.

use std::ops::Not;

use cosweep_engine::Status;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::PlayerId;
use crate::game::Run;
use crate::results::MatchResult;

/// How far a race or a duel has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// The match hasn't been begun.
    #[default]
    Waiting,
    /// The players are chosen, and play starts in a moment.
    Countdown,
    /// At least one of them is still playing.
    Running,
    /// The match has its result.
    Over,
}

/// The fields of `standings`. Each replaces the last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Standings {
    /// How far it has come.
    pub phase: Phase,
    /// The time left of the countdown, of the turn, or to finish a race that has a winner. While
    /// quick play is waiting, it is the time until the countdown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ms_left: Option<u64>,
    /// Whose turn it is in a duel.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<PlayerId>,
    /// In a duel room with more than two players: who is first in line to play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<PlayerId>,
    /// Absent in a tie, and if nobody clears the board.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winner: Option<PlayerId>,
    /// Present once the match is over.
    #[serde(flatten)]
    pub match_result: Option<MatchResult>,
    /// The score that wins.
    pub goal: u32,
    /// Best first. Until the countdown: those who would play.
    pub players: Vec<Standing>,
}

/// One entrant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Standing {
    /// Their number. They may have left since.
    pub player: PlayerId,
    /// Their name at the start.
    pub name: String,
    /// Their team, from 1, in a race between teams. Teammates follow each other and have the same
    /// figures, but only the first has the `cells`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<u8>,
    /// Safe cells opened in a race; mines found in a duel.
    pub score: u32,
    /// How their own game stands.
    pub status: Status,
    /// The games that they have won in this room.
    pub wins: u32,
    /// The racer has taken a hint.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub assisted: bool,
    /// How long a racer took to clear the board.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_ms: Option<u64>,
    /// Once a race is over: the racer's board.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<Run>,
    /// Once a stored race is over: its recording.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recording: Option<Uuid>,
}
