//! The stored form of a room: records in postcard's encoding, one after another.
//!
//! Users' databases hold these. The order of fields and variants is the format, so a change is a new
//! variant at the end of [`Record`], together with a new version of the database.

use cosweep_engine::saved::{Bitmap, SavedBoard, SavedGame};
use cosweep_protocol::game::{At, PlayerAt};
use cosweep_protocol::{Mode, PlayerId};
use serde::{Deserialize, Serialize};

use crate::contest;
use crate::moves::{Moves, PlayedMove};
use crate::roster::{Agent, Identity};
use crate::table::Notes;

#[derive(Serialize, Deserialize)]
pub(super) enum Record {
    /// The first record, which makes all earlier ones needless.
    Room(Box<SavedRoom>),
    Seat(SavedSeat),
    Presence {
        player: PlayerId,
        away_since_ms: Option<u64>,
    },
    Left(PlayerId),
    Door(Door),
    Chat {
        player: PlayerId,
        id: Option<i128>,
        text: String,
    },
    /// Comes before a game's first reveal.
    Laid(Bitmap),
    /// Its time is the server's, not the game's.
    Move {
        played: PlayedMove,
        id: Option<i128>,
    },
    /// Follows a seat that isn't that of a person without an identity.
    Agent {
        player: PlayerId,
        identity: Option<Identity>,
        agent: Agent,
    },
    Settings {
        hints: bool,
        public: bool,
    },
    /// Of the shared table.
    Notes(Notes),
    Assisted(PlayerId),
    Contest(Box<SavedContest>),
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedContest {
    pub state: contest::State,
    /// Each racer's table, and the mines of one that isn't opened yet.
    pub boards: Vec<(PlayerId, SavedTable, Notes, Option<Bitmap>)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedRoom {
    pub mode: Mode,
    pub door: Door,
    pub arrivals: u32,
    pub seats: Vec<SavedSeat>,
    /// Speaker, name and text.
    pub chat: Vec<(PlayerId, String, String)>,
    pub table: SavedTable,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Door {
    pub host: Option<PlayerId>,
    pub is_locked: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedSeat {
    pub player: PlayerId,
    pub name: String,
    pub colour: Option<u8>,
    pub watch: bool,
    pub token_hash: [u8; 32],
    pub last_id: Option<i128>,
    pub last_chat_id: Option<i128>,
    pub away_since_ms: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedTable {
    pub board: SavedBoard,
    pub lives: u32,
    pub number: u32,
    pub seq: u64,
    pub game: SavedGame,
    pub moves: Moves,
    pub flags: Vec<PlayerAt>,
    /// Player, name and cells.
    pub shares: Vec<(PlayerId, String, u32)>,
    /// Player, name, mine and chorded number.
    pub hits: Vec<(PlayerId, String, At, Option<At>)>,
}
