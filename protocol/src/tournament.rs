//! A tournament's table, and the wall of live boards that its organiser may see.

use std::ops::Not;

use cosweep_engine::Status;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::game::Run;
use crate::results::Outcome;
use crate::{Mode, PlayerId, RequestId};

/// The most rounds that a tournament can have.
pub const MOST_ROUNDS: u32 = 20;

/// The fields of `table`, as a request.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AskTable {
    /// From the table that a room has sent.
    pub tournament: Uuid,
}

/// The fields of `table`, as an event. Each replaces the last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Table {
    /// The request that this answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
    /// Names the tournament in its link.
    pub tournament: Uuid,
    /// `race` or `duel`.
    pub mode: Mode,
    /// How many rounds the host has set.
    pub rounds: u32,
    /// Those that have started, in order. The last may still be running.
    pub played: Vec<Round>,
    /// The last round is over, or the host has ended the tournament.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub finished: bool,
    /// The server keeps the table, so its link works once a round has started.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub stored: bool,
    /// Everyone who has been in a round, best first.
    pub rows: Vec<TableRow>,
}

/// A round that has started.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Round {
    /// Every game of the round has its result.
    pub over: bool,
    /// Once a stored race is over: its id, for playing it back.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub race: Option<Uuid>,
}

/// One player's line in a table. Players are ranked by `points`, and then by the tie-breaks of the
/// tournament's mode, in the order of the fields here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TableRow {
    /// From 1. Players whom no tie-break separates share a place.
    pub place: u32,
    /// Their number in the room. They may have left since.
    pub player: PlayerId,
    /// Their name at the start of their latest round.
    pub name: String,
    /// The sum over their rounds.
    pub points: u32,
    /// In races: how many boards they cleared. More is better.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cleared: Option<u32>,
    /// In races: their total time on those boards. Less is better.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_ms: Option<u64>,
    /// In duels: the sum of their opponents' points, known as the Buchholz score. More is better.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opponents_points: Option<u32>,
    /// In duels: how many mines they found. More is better.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mines_found: Option<u32>,
    /// One for each round that has started, and null for a round that they weren't in.
    pub results: Vec<Option<RoundResult>>,
}

/// How one player did in one round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoundResult {
    /// What it earned them. It is 0 until their match is over.
    pub points: u32,
    /// Absent until their match is over. A bye counts as `won`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    /// They had no opponent.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub bye: bool,
    /// They left or walked away, which earns nothing.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub forfeit: bool,
    /// Their place in a race, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<u32>,
    /// Their time, if they cleared a race's board.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_ms: Option<u64>,
    /// The `player` of their opponent's row, in a duel.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opponent: Option<PlayerId>,
    /// They had the first turn of their duel.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub first_turn: bool,
    /// The mines that they found, once their duel is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mines_found: Option<u32>,
    /// Their duel's recording, once it is over and if it is stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recording: Option<Uuid>,
}

/// The fields of `wall`: the boards of a race, or of a tournament's duels, that have changed.
/// After a `joined`, it has them all.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Wall {
    /// The number of the game. The boards of an earlier game are to be forgotten.
    pub game: u32,
    /// Each replaces any earlier board with its `index`. They have the size of the room's board.
    pub boards: Vec<WallBoard>,
}

/// One board on the wall, as its players see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WallBoard {
    /// Its place on the wall, which is the same throughout a game.
    pub index: u32,
    /// One racer, a team, or two duellists.
    pub players: Vec<WallPlayer>,
    /// The team that plays it, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<u8>,
    /// How far its game has come.
    pub status: Status,
    /// Covers every cell that isn't `#`.
    pub cells: Vec<Run>,
}

/// Someone who plays a board on the wall.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WallPlayer {
    /// Their number in the room.
    pub player: PlayerId,
    /// Their name at the start.
    pub name: String,
    /// Safe cells that their side has opened in a race; mines that they have found in a duel.
    pub score: u32,
}
