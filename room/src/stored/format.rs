//! Format 2, which is written today.
//!
//! A room's log is [`ROOM_LOG_HEADER`], a [`StoredRoom`], and then a [`Record`] for each change
//! since. A record states what happened, and never depends on a mode's rules: a move goes to its
//! board alone, and whatever the mode made of the move has a record of its own.
//!
//! A player is their number, and times are in milliseconds.

use cosweep_engine::Preset;
use cosweep_engine::saved::{Bitmap, SavedBoard, SavedGame};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

pub(crate) use super::format1::{
    StoredChatLine, StoredEntrant, StoredHit, StoredModeName, StoredMove, StoredPlayerKind,
    StoredPos, StoredStatus,
};
use crate::Durability;

/// The format's number. A room's log in format 1 starts with a 0.
pub(super) const ROOM_LOG_HEADER: &[u8] = &[2];
/// A game log in format 1 starts with its number of rows, which is never 0.
pub(super) const GAME_LOG_HEADER: &[u8] = &[0, 2];

#[derive(Serialize, Deserialize)]
pub(crate) enum Record {
    /// A new seat, or a change to one.
    Seat(StoredSeat),
    Presence {
        player: u32,
        away_since_ms: Option<u64>,
    },
    Left {
        player: u32,
    },
    Access {
        host: Option<u32>,
        absent_organiser: Option<u32>,
        is_locked: bool,
    },
    Chat {
        player: u32,
        id: Option<i128>,
        text: String,
    },
    Settings {
        hints: bool,
        public: bool,
        wall: bool,
    },
    /// The mines of the player's board. It comes just before the board's first reveal.
    Mines {
        player: u32,
        mines: Option<Bitmap>,
    },
    Move {
        played: StoredMove,
        id: Option<i128>,
    },
    /// The moves so far on the player's board have gone to the archive.
    MovesArchived {
        player: u32,
    },
    /// How many clicks on the player's board have changed nothing.
    WastedClicks {
        player: u32,
        count: u32,
    },
    /// The first hint on the player's board.
    Hint {
        player: u32,
    },
    /// Replaces the state of the mode.
    Mode(StoredMode),
    /// The clock of the player's board stops, or starts again.
    Pause {
        player: u32,
        paused: bool,
        time_ms: u64,
    },
    /// The mode has ended the game on the board with this index, while others go on.
    Stop {
        board: u32,
        stop: Option<StoredStop>,
        /// Its viewers got the board again, which counts in their `seq`.
        was_sent: bool,
    },
    /// Replaces the state of the duel on the board with this index, in a round of many.
    RoundDuel {
        board: u32,
        duel: StoredRoundDuel,
    },
}

impl Record {
    pub fn durability(&self) -> Durability {
        if matches!(self, Self::Presence { .. } | Self::WastedClicks { .. }) {
            Durability::BestEffort
        } else {
            Durability::Required
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredRoom {
    pub hints: bool,
    pub public: bool,
    pub wall: bool,
    pub begins_by_itself: bool,
    pub host: Option<u32>,
    pub absent_organiser: Option<u32>,
    pub is_locked: bool,
    pub arrivals: u32,
    pub seats: Vec<StoredSeat>,
    pub chat: Vec<StoredChatLine>,
    pub seq: u64,
    pub seq_offsets: Vec<(u32, i64)>,
    pub match_id: Uuid,
    pub match_number: u32,
    pub setup: StoredSetup,
    pub origin: StoredOrigin,
    pub teams: Option<u8>,
    pub rounds: Option<u32>,
    pub tournament: Option<StoredTournament>,
    /// The shared board comes first.
    pub boards: Vec<StoredBoard>,
    pub mode: StoredMode,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredSeat {
    pub player: u32,
    pub name: String,
    pub colour: Option<u8>,
    pub team: Option<u8>,
    pub watch: bool,
    pub token_hash: [u8; 32],
    pub last_id: Option<i128>,
    pub last_chat_id: Option<i128>,
    pub away_since_ms: Option<u64>,
    pub identity: Option<[u8; 32]>,
    pub kind: StoredPlayerKind,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredSetup {
    pub mode: StoredModeName,
    pub board: SavedBoard,
    pub first: Option<StoredPos>,
    pub lives: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum StoredOrigin {
    Room,
    Repeat {
        time_ms: Option<u64>,
        name: Option<String>,
        usual: SavedBoard,
        first: Option<StoredPos>,
    },
    Daily {
        day: String,
        preset: Preset,
        identity: [u8; 32],
        closes_at_ms: u64,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredBoard {
    pub owner: Option<StoredSide>,
    pub game: SavedGame,
    /// The mines of a board that has been dealt but not opened. `game` has those of an open board.
    pub dealt_mines: Option<Bitmap>,
    pub moves: StoredMoveList,
    pub wasted_clicks: Option<u32>,
    /// Who planted which flag.
    pub flags: Vec<(u32, StoredPos)>,
    /// Each player, and the safe cells that they opened.
    pub players: Vec<(StoredEntrant, u32)>,
    pub hits: Vec<StoredHit>,
    pub recording: Option<Uuid>,
    pub is_assisted: bool,
    pub has_bot: bool,
    pub has_started: bool,
    pub stop: Option<StoredStop>,
    pub pauses: Option<StoredPauses>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct StoredSide {
    pub team: Option<u8>,
    pub entrants: Vec<StoredEntrant>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredMoveList {
    pub count: u32,
    /// How many of the moves are in the archive, and in how many parts.
    pub archived: u32,
    pub parts: u32,
    /// The other moves as [`StoredMove`]s, one after another. A part has the same form.
    pub bytes: Vec<u8>,
    pub is_truncated: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredStop {
    pub status: StoredStatus,
    pub ending: StoredEnding,
    pub elapsed_ms: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredPauses {
    pub total_ms: u64,
    pub since_ms: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum StoredMode {
    Coop,
    Race(StoredRace),
    Duel(StoredDuel),
    DuelRound(StoredDuelRound),
}

/// Each player who has won in the room, and how often.
pub(crate) type StoredWins = Vec<(u32, u32)>;

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredRace {
    pub phase: StoredRacePhase,
    pub wins: StoredWins,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum StoredRacePhase {
    Waiting,
    Countdown { ends_at_ms: u64, opening: StoredPos },
    Racing,
    Finishing { winner: u32, ends_at_ms: u64 },
    Over(StoredResult),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredDuel {
    pub phase: StoredDuelPhase,
    pub duellists: Vec<StoredDuellist>,
    pub wins: StoredWins,
    pub rotation: StoredRotation,
    pub last_opener: Option<u32>,
}

/// A side, and the turns that it has missed in a row. In a list, the side to move comes first.
pub(crate) type StoredDuellist = (StoredSide, u8);

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredDuelRound {
    /// The duel on each board after the shared one.
    pub duels: Vec<StoredRoundDuel>,
    pub bye: Option<u32>,
    /// Those of the earlier rounds.
    pub wins: StoredWins,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredRoundDuel {
    pub id: Uuid,
    pub phase: StoredDuelPhase,
    pub duellists: Vec<StoredDuellist>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredTournament {
    pub id: Uuid,
    pub entrants: Vec<StoredEntrant>,
    /// The rounds before the current match.
    pub past: Vec<StoredRound>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredRound {
    pub race: Option<Uuid>,
    pub results: Vec<(u32, StoredRoundResult)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredRoundResult {
    pub points: u32,
    pub outcome: Option<StoredOutcome>,
    pub is_bye: bool,
    pub is_forfeit: bool,
    pub place: Option<u32>,
    pub time_ms: Option<u64>,
    pub opponent: Option<u32>,
    pub had_first_turn: bool,
    pub mines_found: Option<u32>,
    pub recording: Option<Uuid>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct StoredRotation {
    pub champion: Option<u32>,
    /// Each player who has had a turn, and the number of that match.
    pub last_turns: Vec<(u32, u32)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum StoredDuelPhase {
    Waiting,
    Countdown { ends_at_ms: u64 },
    Running { turn_ends_at_ms: Option<u64> },
    Over(StoredResult),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredResult {
    pub id: Option<Uuid>,
    pub ending: StoredEnding,
    pub places: Vec<StoredPlace>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredPlace {
    pub player: u32,
    pub name: String,
    pub team: Option<u8>,
    pub place: u32,
    pub outcome: StoredOutcome,
    pub ending: StoredEnding,
    pub score: u32,
    pub assisted: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum StoredEnding {
    Cleared,
    Mine,
    Score,
    Time,
    Forfeit,
    Abandoned,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum StoredOutcome {
    Won,
    Lost,
    Tied,
    Abandoned,
}

/// A finished game in the archive, after [`GAME_LOG_HEADER`].
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredGameLog {
    pub setup: StoredSetup,
    /// A duel that ended before its first reveal has none.
    pub mines: Option<Bitmap>,
    pub moves: StoredMoveList,
}
