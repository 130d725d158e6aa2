//! Format 1, which release 0.1.0 wrote. Users' databases hold it, so nothing here may change.
//!
//! A room's log is a series of [`Record`]s. It opens with a snapshot: `Room`, and then whichever of
//! `Notes`, `Settings`, `Agent`, `Contest` and `Laid` apply. A player is their number, and a cell
//! is its row and column. Format 2 shares the types whose names start with `Stored`.

use std::collections::BTreeMap;
use std::time::Duration;

use cosweep_engine::saved::{Bitmap, SavedBoard, SavedGame};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

#[derive(Deserialize)]
pub(super) enum Record {
    Room(Box<Room>),
    Seat(Seat),
    Presence {
        player: u32,
        away_since_ms: Option<u64>,
    },
    Left(u32),
    Access(Access),
    Chat {
        player: u32,
        id: Option<i128>,
        text: String,
    },
    /// The mines of the shared board.
    Laid(Bitmap),
    /// What the move did to a race or a duel isn't stored.
    Move {
        played: StoredMove,
        id: Option<i128>,
    },
    /// Follows the record of a seat that is a bot's or has an identity.
    Agent {
        player: u32,
        identity: Option<[u8; 32]>,
        kind: StoredPlayerKind,
    },
    Settings {
        hints: bool,
        public: bool,
    },
    /// The notes of the shared board.
    Notes(Notes),
    Assisted(u32),
    Contest(Box<Contest>),
}

#[derive(Deserialize)]
pub(super) struct Room {
    pub mode: StoredModeName,
    pub access: Access,
    pub arrivals: u32,
    pub seats: Vec<Seat>,
    pub chat: Vec<StoredChatLine>,
    pub board: Board,
}

#[derive(Deserialize)]
pub(super) struct Access {
    pub host: Option<u32>,
    pub is_locked: bool,
}

#[derive(Deserialize)]
pub(super) struct Seat {
    pub player: u32,
    pub name: String,
    pub colour: Option<u8>,
    pub watch: bool,
    pub token_hash: [u8; 32],
    pub last_id: Option<i128>,
    pub last_chat_id: Option<i128>,
    pub away_since_ms: Option<u64>,
}

#[derive(Deserialize)]
pub(super) struct Board {
    pub board: SavedBoard,
    pub lives: u32,
    pub number: u32,
    pub seq: u64,
    pub game: SavedGame,
    pub moves: Moves,
    pub flags: Vec<(u32, StoredPos)>,
    /// Player, name and cells opened.
    pub shares: Vec<(u32, String, u32)>,
    pub hits: Vec<StoredHit>,
}

/// The first 10,000 [`StoredMove`]s of a game, and how many it had in all.
#[derive(Deserialize)]
pub(super) struct Moves {
    pub count: u32,
    pub bytes: Vec<u8>,
}

#[derive(Default, Deserialize)]
pub(super) struct Notes {
    pub recording: Option<Uuid>,
    pub is_assisted: bool,
    pub has_bot: bool,
    pub has_started: bool,
    /// The status and the clock of a game that the room ended.
    pub stop: Option<(StoredStatus, Duration)>,
    pub _winner: Option<u32>,
    pub identities: BTreeMap<u32, [u8; 32]>,
}

/// A race or a duel.
#[derive(Default, Deserialize)]
pub(super) struct Contest {
    pub state: ContestState,
    /// Each racer's board, with its mines if it isn't open yet.
    pub boards: Vec<(u32, Board, Notes, Option<Bitmap>)>,
}

#[derive(Default, Deserialize)]
pub(super) struct ContestState {
    pub phase: Phase,
    /// In a duel, the player whose turn it is comes first.
    pub entrants: Vec<Entrant>,
    /// The end of the countdown, of the turn, or of the time to finish.
    pub clock: Option<Duration>,
    pub winner: Option<u32>,
    pub wins: BTreeMap<u32, u32>,
    pub last_opener: Option<u32>,
    pub opening: Option<StoredPos>,
    pub seq_offsets: BTreeMap<u32, i64>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
pub(super) enum Phase {
    #[default]
    Waiting,
    Countdown,
    Running,
    Over,
}

#[derive(Deserialize)]
pub(super) struct Entrant {
    pub entrant: StoredEntrant,
    pub missed_turns: u8,
    pub _idle_deadline: Option<Duration>,
}

/// A finished game in the archive.
#[derive(Deserialize)]
pub(super) struct GameLog {
    pub board: SavedBoard,
    pub mines: Bitmap,
    pub lives: u32,
    pub mode: StoredModeName,
    pub moves: Moves,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct StoredEntrant {
    pub player: u32,
    pub name: String,
    pub identity: Option<[u8; 32]>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredChatLine {
    pub player: u32,
    pub name: String,
    pub text: String,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredHit {
    pub player: u32,
    pub name: String,
    pub mine: StoredPos,
    pub chord: Option<StoredPos>,
}

/// A move. Its time is on the server's clock in a room's log, and on the game's clock in a game log.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct StoredMove {
    pub player: u32,
    pub pos: StoredPos,
    pub action: StoredAction,
    pub time_ms: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct StoredPos {
    pub row: u32,
    pub col: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum StoredAction {
    Reveal,
    Chord,
    Flag,
    Question,
    Unmark,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum StoredPlayerKind {
    Person,
    Program,
    ServerBot(StoredStrength),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum StoredStrength {
    Easy,
    Medium,
    Hard,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum StoredStatus {
    Ready,
    Playing,
    Won,
    Lost,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum StoredModeName {
    Coop,
    Race,
    Duel,
}
