//! What a client sends.

use std::ops::Not;

use cosweep_engine::{Mark, Move, Pos, Preset, Size};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::daily::{AskDailyTop, EnterDaily};
use crate::game::At;
use crate::records::{AskHistory, AskMatch, AskRecording, AskRooms, AskTop};
use crate::statistics::{AskOwn, AskPlacing, ClaimIdentity};
use crate::tournament::AskTable;
use crate::{BoardSpec, PlayerId, RequestId, Whole};

/// A message from a client.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Request {
    /// What is asked for.
    #[serde(flatten)]
    pub command: Command,
    /// If present, exactly one answer carries it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
}

impl Request {
    /// The request as one line of JSON.
    pub fn encode(&self) -> String {
        serde_json::to_string(self).expect("a request has only string keys")
    }
}

/// What a client can ask for.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Command {
    /// Opens a room, with the sender as its host.
    Create(Create),
    /// Takes a new seat in a room.
    Join(Join),
    /// Returns to a seat, and takes it from any other connection.
    Resume(Resume),
    /// Takes a seat in a public room where the sender will get to play, or else opens one.
    Quick(Quick),
    /// Enters the sender's own room for one of today's daily boards.
    Daily(EnterDaily),
    /// Opens a cell.
    Reveal(Target),
    /// Opens the neighbours of a number whose mines are all accounted for.
    Chord(Target),
    /// Sets the mark on a closed cell.
    Mark(SetMark),
    /// Replaces the room's game with a new one.
    Restart(Restart),
    /// Starts a game that waits for its host. A co-op game never does.
    Begin,
    /// Stops the clock of a co-op game that the sender plays alone, or starts it again.
    Pause(SetPause),
    /// Gives up the seat.
    Leave,
    /// Says something to the room.
    Chat(Say),
    /// Shows the others which cell the sender is on.
    Cursor(Point),
    /// Changes the sender's name.
    Rename(Rename),
    /// The host takes a member's seat away.
    Remove(Remove),
    /// The host closes the room to newcomers, or opens it again.
    Lock(Lock),
    /// The host changes the room's settings.
    Settings(ChangeSettings),
    /// The host hands the role to another member.
    Host(HandOver),
    /// Makes the sender a watcher, or a player again.
    Watch(SetWatch),
    /// Moves the sender to another team.
    Team(PickTeam),
    /// The host deals the players into even teams at random.
    Shuffle,
    /// The host seats a bot.
    AddBot(AddBot),
    /// Asks for a safe cell, or else the best guess. The game is then assisted.
    Hint(AskHint),
    /// Asks whether the move that lost the game could have been avoided.
    Review(AskHint),
    /// Outside a room: asks for the public rooms.
    Rooms(AskRooms),
    /// Outside a room: asks for a leaderboard.
    Top(AskTop),
    /// Outside a room: asks for one's own games.
    History(AskHistory),
    /// Outside a room: asks for a finished game.
    Recording(AskRecording),
    /// Outside a room: asks for the games of a finished race.
    Match(AskMatch),
    /// Outside a room: asks for one's own statistics.
    Stats(AskOwn),
    /// Outside a room: asks whether a game is a personal best, and for its rank.
    Placing(AskPlacing),
    /// Outside a room: asks for a daily leaderboard.
    DailyTop(AskDailyTop),
    /// Outside a room: asks for a tournament's table.
    Table(AskTable),
    /// Outside a room: asks for a code that gives another device the sender's identity.
    ShareIdentity(AskOwn),
    /// Outside a room: exchanges such a code for its identity.
    ClaimIdentity(ClaimIdentity),
    /// Asks for nothing but an answer, in or out of a room.
    Ping,
}

impl Command {
    /// The request for a move in game number `game`.
    pub fn for_move(pos: Pos, action: Move, game: Option<u32>) -> Self {
        let (row, col, game) = (Whole(pos.row), Whole(pos.col), game.map(Whole));
        match action {
            Move::Reveal => Self::Reveal(Target { row, col, game }),
            Move::Chord => Self::Chord(Target { row, col, game }),
            Move::Mark(mark) => Self::Mark(SetMark { row, col, mark, game }),
        }
    }

    /// The inverse of [`Command::for_move`].
    pub fn as_move(&self) -> Option<(Pos, Move, Option<Whole>)> {
        let (row, col, action, game) = match *self {
            Self::Reveal(Target { row, col, game }) => (row, col, Move::Reveal, game),
            Self::Chord(Target { row, col, game }) => (row, col, Move::Chord, game),
            Self::Mark(SetMark { row, col, mark, game }) => (row, col, Move::Mark(mark), game),
            _ => return None,
        };
        Some((Pos::new(row.0, col.0), action, game))
    }
}

/// How a room's members play together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// One board and one pool of lives for everyone.
    #[default]
    Coop,
    /// One layout, and a board for each player. The first to clear theirs wins.
    Race,
    /// Two players take turns on one board, and the one who finds most of the mines wins.
    Duel,
}

impl Mode {
    /// The board that clients offer first.
    pub fn usual_board(self) -> BoardSpec {
        match self {
            Self::Coop | Self::Race => BoardSpec::preset(Preset::Intermediate),
            Self::Duel => BoardSpec::custom(Size::new(16, 16), 51),
        }
    }
}

/// How well and how fast a bot plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Strength {
    /// Slow, and careless when it has to guess.
    Easy,
    /// About as fast as a regular player.
    #[default]
    Medium,
    /// Fast, and it guesses as well as it can.
    Hard,
}

impl Strength {
    /// What a bot of this strength is called in a room.
    pub fn bot_name(self) -> String {
        format!("{self:?} bot")
    }
}

/// The fields of `create`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Create {
    /// What the others see the sender as.
    pub name: String,
    /// The first game's board.
    pub board: BoardSpec,
    /// `coop` if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
    /// From 1 to 999; 1 if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lives: Option<Whole>,
    /// From 2 to 8 makes a race one between teams.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub teams: Option<Whole>,
    /// From 1 to 20 makes a race or a duel a tournament.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounds: Option<Whole>,
    /// A host who only watches sees every board live.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub wall: bool,
    /// The room ends as soon as nobody is connected to it.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub scratch: bool,
    /// The sender makes no moves.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub watch: bool,
    /// Whether players may ask for hints. If absent, only in co-op.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hints: Option<bool>,
    /// The lobby lists the room.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub public: bool,
    /// A secret that the client keeps. Results belong to it, not to the name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<Uuid>,
    /// The sender is a program, so no game that it plays in is ranked.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub bot: bool,
}

/// The fields of `join`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Join {
    /// The room's code, in any letter case.
    pub room: String,
    /// What the others see the sender as.
    pub name: String,
    /// The sender makes no moves.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub watch: bool,
    /// A secret that the client keeps. Results belong to it, not to the name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<Uuid>,
    /// The sender is a program, so no game that it plays in is ranked.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub bot: bool,
}

/// The fields of `quick`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Quick {
    /// What the others see the sender as.
    pub name: String,
    /// `coop` if absent.
    #[serde(default)]
    pub mode: Mode,
    /// A secret that the client keeps. Results belong to it, not to the name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<Uuid>,
}

/// The fields of `resume`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Resume {
    /// The room's code, in any letter case.
    pub room: String,
    /// The secret from the seat's `joined`.
    pub token: Uuid,
    /// Refuse, rather than take the seat from a connection that is still there.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub if_away: bool,
}

/// The fields of `reveal` and `chord`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Target {
    /// From 1 at the top.
    pub row: Whole,
    /// From 1 at the left.
    pub col: Whole,
    /// The number of the game that the move is meant for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<Whole>,
}

/// The fields of `mark`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SetMark {
    /// From 1 at the top.
    pub row: Whole,
    /// From 1 at the left.
    pub col: Whole,
    /// What the cell shows afterwards.
    pub mark: Mark,
    /// The number of the game that the move is meant for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<Whole>,
}

/// The fields of `restart`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Restart {
    /// The same as before if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<BoardSpec>,
    /// The new game has the mines of the finished one, and isn't ranked.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub retry: bool,
    /// The same as before if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
    /// The same as before if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lives: Option<Whole>,
    /// From 2 to 8, or 0 for no teams. If absent, a race keeps its teams.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub teams: Option<Whole>,
    /// From 1 to 20 starts a new tournament, and 0 ends the one under way. If absent, a tournament
    /// goes on to its next round.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounds: Option<Whole>,
    /// The number of the game to replace, so that two players don't restart twice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<Whole>,
}

/// The fields of `pause`, as a request.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SetPause {
    /// Whether the clock is to stand still. A game that has been paused is not ranked.
    pub paused: bool,
    /// The number of the game that is meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<Whole>,
}

/// The fields of `chat`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Say {
    /// One line, of up to 300 characters.
    pub text: String,
}

/// The fields of `cursor`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Point {
    /// From 1 at the top.
    pub row: Whole,
    /// From 1 at the left.
    pub col: Whole,
}

/// The fields of `rename`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rename {
    /// What the others see the sender as.
    pub name: String,
}

/// The fields of `remove`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Remove {
    /// Who has to go.
    pub player: PlayerId,
}

/// The fields of `host`, as a request.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HandOver {
    /// The new host, who must be connected. They may be a watcher.
    pub player: PlayerId,
}

/// The fields of `watch`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SetWatch {
    /// Whether the sender makes no moves from now on. A host who watches stays the host.
    pub watch: bool,
}

/// The fields of `team`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PickTeam {
    /// From 1.
    pub team: Whole,
}

/// The fields of `lock`, as a request and as an event.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Lock {
    /// Whether `join` is refused. Members can always resume.
    pub locked: bool,
}

/// The fields of `settings`, as a request. One that is absent stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ChangeSettings {
    /// Whether players may ask for hints.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hints: Option<bool>,
    /// Whether the lobby lists the room.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub public: Option<bool>,
    /// Whether a host who only watches sees every board live.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wall: Option<bool>,
}

/// The fields of `add_bot`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AddBot {
    /// `medium` if absent.
    #[serde(default)]
    pub strength: Strength,
}

/// The fields of `hint` and `review`, as requests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AskHint {
    /// Where the player is looking, so that a hint is near.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub near: Option<At>,
    /// The number of the game that is meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<Whole>,
}
