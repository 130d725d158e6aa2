//! What a server sends.

use std::ops::Not;

use cosweep_engine::Status;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::advice::{Hint, Review};
use crate::daily::DailyTop;
use crate::game::{At, BoardResult, PlayerAt, Run, Snapshot};
use crate::records::{GameSummary, MatchGames, Page, PublicRoom, Recording};
use crate::request::{Lock, Resume};
use crate::standings::Standings;
use crate::statistics::{ClaimedIdentity, IdentityCode, Placing, Statistics};
use crate::tournament::{Table, Wall};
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
    Game(Box<NewGame>),
    /// To the room: a member arrived, lost the connection, came back, or changed their name or team.
    Member(Member),
    /// To the room: a member's seat is gone.
    Left(Left),
    /// To the room: the host's role passed on.
    Host(Host),
    /// To the room: it was locked or unlocked.
    Lock(Lock),
    /// To the room: a member said something.
    Chat(Chat),
    /// To the room: players moved their cursors.
    Cursors(Cursors),
    /// To the room: the host changed its settings.
    Settings(Settings),
    /// To the room: the `game` that follows is played by other rules than the last.
    Rules(MatchRules),
    /// To the room, or to the sender: how a tournament stands.
    Table(Box<Table>),
    /// To a host who only watches: the players' boards.
    Wall(Wall),
    /// To the room: how its race or duel stands now.
    Standings(Standings),
    /// To the room: a player took the first hint on their board.
    Assisted(Assisted),
    /// To the room: the game was paused, or goes on again.
    Pause(Pause),
    /// To the sender: what to reveal next, and why.
    Hint(Hint),
    /// To the sender: whether the loss could have been avoided.
    Review(Review),
    /// To the sender: public rooms, the fullest first.
    Rooms(Page<PublicRoom>),
    /// To the sender: a leaderboard, the fastest first, or a history, the latest first.
    Results(Page<GameSummary>),
    /// To the sender: a finished game.
    Recording(Box<Recording>),
    /// To the sender: the games of a finished race.
    Match(Box<MatchGames>),
    /// To the sender: their statistics.
    Stats(Box<Statistics>),
    /// To the sender: how one of their games compares.
    Placing(Placing),
    /// To the sender: a daily leaderboard.
    DailyTop(Box<DailyTop>),
    /// To the sender: a code that gives another device their identity.
    IdentityCode(IdentityCode),
    /// To the sender: the identity that their code stood for.
    Identity(ClaimedIdentity),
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
            Self::Diff(Diff { by, id, .. }) | Self::Chat(Chat { by, id, .. }) => {
                id.filter(|_| *by == you)
            }
            Self::Game(new) => new.id.filter(|_| new.by == you),
            Self::Ok(Accepted { id })
            | Self::Error(Refused { id, .. })
            | Self::Hint(Hint { id, .. })
            | Self::Review(Review { id, .. })
            | Self::Placing(Placing { id, .. })
            | Self::IdentityCode(IdentityCode { id, .. })
            | Self::Identity(ClaimedIdentity { id, .. })
            | Self::Rooms(Page { id, .. })
            | Self::Results(Page { id, .. }) => *id,
            Self::Recording(recording) => recording.id,
            Self::Match(games) => games.id,
            Self::Stats(statistics) => statistics.id,
            Self::DailyTop(top) => top.leaders.id,
            Self::Table(table) => table.id,
            Self::Member(_)
            | Self::Left(_)
            | Self::Host(_)
            | Self::Lock(_)
            | Self::Cursors(_)
            | Self::Settings(_)
            | Self::Rules(_)
            | Self::Wall(_)
            | Self::Standings(_)
            | Self::Assisted(_)
            | Self::Pause(_) => None,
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
    /// The id of this member's last `chat`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_chat_id: Option<RequestId>,
    /// The next `diff` or `game` has this plus one.
    pub seq: u64,
    /// How the members play together.
    pub mode: Mode,
    /// How many lives each game starts with.
    pub lives: u32,
    /// How many teams a race has, if it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub teams: Option<u8>,
    /// Null while the room has no player.
    pub host: Option<PlayerId>,
    /// The room takes no newcomers.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub locked: bool,
    /// Quick play opened this race or duel. It begins by itself, and any player may ask for the rematch.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub quick: bool,
    /// What the host has chosen.
    #[serde(default)]
    pub settings: Settings,
    /// Present in a race or a duel.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standings: Option<Standings>,
    /// Present in a tournament.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<Box<Table>>,
    /// Every member, watchers too, in the order of their arrival.
    pub players: Vec<Member>,
    /// The current game.
    pub game: Snapshot,
    /// The room's latest chat, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub chat: Vec<Chat>,
    /// The address that the operator wants in invitations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub public_url: Option<ServerUrl>,
    /// For a client on the server's own machine: where the local network reaches the server.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lan_url: Option<ServerUrl>,
}

impl Joined {
    /// The request that returns to this seat.
    pub fn resume(&self) -> Resume {
        Resume { room: self.room.to_string(), token: self.token, if_away: false }
    }
}

/// Someone with a seat in a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Member {
    /// Their public number.
    pub player: PlayerId,
    /// Their own choice, and so not unique.
    pub name: String,
    /// Which of eight colours is theirs, from 0. A watcher has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colour: Option<u8>,
    /// Their team, from 1, if the room has teams and they play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<u8>,
    /// They make no moves.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub watch: bool,
    /// They aren't connected, and may resume.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub away: bool,
    /// They are a program.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub bot: bool,
}

impl Member {
    /// How many colours there are.
    pub const COLOURS: u8 = 8;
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
    pub result: Option<Box<BoardResult>>,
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

/// The fields of `settings`, as an event.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    /// Whether players may ask for hints.
    pub hints: bool,
    /// Whether the lobby lists the room.
    pub public: bool,
    /// Whether a host who only watches sees every board live.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub wall: bool,
}

/// The fields of `rules`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct MatchRules {
    /// How the members play together.
    pub mode: Mode,
    /// How many lives each game starts with.
    pub lives: u32,
    /// How many teams a race has, if it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub teams: Option<u8>,
    /// How many rounds the tournament has, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounds: Option<u32>,
}

/// The fields of `assisted`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Assisted {
    /// Who asked for the hint.
    pub player: PlayerId,
}

/// The fields of `pause`, as an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Pause {
    /// Whether the clock stands still. Clients hide the board meanwhile.
    pub paused: bool,
    /// What the clock shows.
    pub time_ms: u64,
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

/// The fields of `chat`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Chat {
    /// Who spoke.
    pub by: PlayerId,
    /// The id that `by` gave the request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
    /// Their name at the time.
    pub name: String,
    /// What they said.
    pub text: String,
}

/// The fields of `cursors`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Cursors {
    /// The latest place of each cursor that has moved.
    pub cursors: Vec<PlayerAt>,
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
