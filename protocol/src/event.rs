//! What a server sends. No type here can hold a running game's mines or seed.

use std::ops::Not;

use cosweep_engine::{Pos, Start, Status};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{Mode, PlayerId, Refusal, RequestId, RoomCode, ServerUrl};

/// A message from the server.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// To a client that has entered a room: everything that it needs to follow along.
    Joined(Box<Joined>),
    /// To the room: a move changed the board.
    Diff(Diff),
    /// To the room: a new game replaced the old one.
    Game(NewGame),
    /// To the room: a member arrived, lost the connection or came back.
    Member(Member),
    /// To the room: a member's seat is gone.
    Left(Left),
    /// To the room: the host's role passed on.
    Host(Host),
    /// To the sender: the request was accepted, and changed no board.
    Ok(Accepted),
    /// To the sender: the request was refused.
    Error(Refused),
}

impl Event {
    /// The event as one line of JSON.
    pub fn encode(&self) -> String {
        serde_json::to_string(self).expect("an event has only string keys")
    }

    /// The id of the request from member `you` that this answers, if any.
    pub fn answers(&self, you: PlayerId) -> Option<RequestId> {
        match self {
            Self::Joined(joined) => joined.id,
            Self::Diff(Diff { by, id, .. }) | Self::Game(NewGame { by, id, .. }) => {
                id.filter(|_| *by == you)
            }
            Self::Ok(Accepted { id }) | Self::Error(Refused { id, .. }) => *id,
            Self::Member(_) | Self::Left(_) | Self::Host(_) => None,
        }
    }
}

/// The fields of `joined`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Joined {
    /// The request that this answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
    /// The code that others join with.
    pub room: RoomCode,
    /// The receiver's public number.
    pub you: PlayerId,
    /// The secret that resumes this seat.
    pub token: Uuid,
    /// The id of this member's last request that changed a board.
    pub last_id: Option<RequestId>,
    /// The next `diff` or `game` has this plus one.
    pub seq: u64,
    /// How the members play together.
    pub mode: Mode,
    /// How many lives each game starts with.
    pub lives: u32,
    /// Null while the room has no player.
    pub host: Option<PlayerId>,
    /// Every member, watchers too, in the order of their arrival.
    pub players: Vec<Member>,
    /// The current game.
    pub game: Snapshot,
    /// The address that the operator wants in invitations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub public_url: Option<ServerUrl>,
    /// For a client on the server's own machine: where the local network reaches the server.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lan_url: Option<ServerUrl>,
}

/// Someone with a seat in a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Member {
    /// Their public number.
    pub player: PlayerId,
    /// Their own choice, and so not unique.
    pub name: String,
    /// They make no moves.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub watch: bool,
    /// They aren't connected, and may resume.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub away: bool,
}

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
    /// Present once the game is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Outcome>,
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

/// Row, column and text: the characters go left to right from that cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Run(pub u32, pub u32, pub String);

impl From<cosweep_engine::Run> for Run {
    fn from(run: cosweep_engine::Run) -> Self {
        Self(run.start.row, run.start.col, run.text)
    }
}

/// The figures of a finished game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Outcome {
    /// From the first reveal to the end.
    pub time_ms: u64,
    /// The board's 3BV: the fewest reveals that clear it.
    pub bbbv: u32,
}

/// The fields of `diff`. Those that are optional come when they change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Diff {
    /// One above the last.
    pub seq: u64,
    /// Who made the move.
    pub by: PlayerId,
    /// The id that `by` gave the request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
    /// The cell that was revealed, chorded or marked.
    pub at: At,
    /// How far the game has come.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    /// The mine counter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mines_left: Option<i32>,
    /// How many more mines it takes to lose.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lives_left: Option<u32>,
    /// Covers the cells that changed.
    pub cells: Vec<Run>,
    /// Present if the move ended the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Outcome>,
}

/// The fields of `game`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NewGame {
    /// One above the last.
    pub seq: u64,
    /// Who restarted.
    pub by: PlayerId,
    /// The id that `by` gave the request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
    /// The new game.
    pub game: Snapshot,
}

/// The fields of `left`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Left {
    /// Who is gone. The number is never used again.
    pub player: PlayerId,
}

/// The fields of `host`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Host {
    /// The new host; null if no player is left.
    pub player: Option<PlayerId>,
}

/// The fields of `ok`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Accepted {
    /// The request that this answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
}

/// The fields of `error`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Refused {
    /// The request that this answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
    /// Why.
    #[serde(flatten)]
    pub refusal: Refusal,
}
