//! A room as a state machine without I/O.
//!
//! A [`Room`] is its members, their chat, its settings and one match. Each call to it takes an
//! input and the time, and returns all of its [`Effects`]: what to store, what to send, what to give
//! the solver, and when to call again. The room never waits, and leaves the board to the engine.
//!
//! ```
//! use std::time::Duration;
//! use cosweep_protocol::request::Create;
//! use cosweep_protocol::{BoardSpec, Command, Event, Move, Pos, Preset, Request, RoomCode};
//! use cosweep_room::{Guest, Room, Storage};
//!
//! let now = Duration::ZERO;
//! let mut rng = rand::rng();
//! let code = RoomCode::random(&mut rng);
//! let board = BoardSpec::preset(Preset::Expert);
//! let create = Create { name: "ada".into(), board, ..Create::default() };
//! let mut room = Room::new(code, &create, Storage::Stored, &mut rng)?;
//! let (joined, _) = room.join(Guest::try_from(&create)?, 10, now)?;
//!
//! let command = Command::for_move(Pos::new(8, 15), Move::Reveal, None);
//! let effects = room.request(joined.you, &Request { command, id: None }, None, now, &mut rng);
//! std::assert_matches!(effects.messages[0].event, Event::Diff(_));
//!
//! let restored = Room::restore(code, &room.save(), now, &mut rng)?;
//! assert_eq!(restored.member(joined.you).map(|ada| ada.away), Some(true));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Where to read
//!
//! | Module | Job |
//! |---|---|
//! | `room` | Start here. It passes each request to the part that it concerns. |
//! | `permissions`, `roster`, `seat`, `chat`, `cursors` | Who may do what, who is here, and what they say. |
//! | `settings`, `teams` | What the host has chosen, and who plays with whom. |
//! | `setup`, `restart`, `deal` | The rules and the board of a match, and where they come from. |
//! | `matches`, `publish` | One match in any mode, and the messages and records for what its mode does. |
//! | `modes` | The rules of co-op, races and duels, in a module each. |
//! | `tournament`, `wall` | A series of matches with its table, and the organiser's view of every board. |
//! | `board`, `credit`, `moves`, `pause` | One side's board, who did what on it, its moves and its pauses. |
//! | `report`, `ranking`, `recording`, `analysis` | A match as players and the archive see it. |
//! | `advice`, `bots`, `solver_job`, `background` | Hints and bots, and the work that they leave to other threads. |
//! | `listing`, `quick_play` | How strangers find a room. |
//! | `stored` | The formats on disk, and loading them. |

mod advice;
mod analysis;
mod background;
mod board;
mod bots;
mod chat;
mod credit;
mod cursors;
mod deal;
mod effects;
mod listing;
mod matches;
mod modes;
mod moves;
mod outbox;
mod pause;
mod permissions;
mod publish;
mod quick_play;
mod ranking;
mod recording;
mod report;
mod restart;
mod room;
mod roster;
mod seat;
mod sequence;
mod settings;
mod setup;
mod side;
mod solver_job;
mod stored;
mod strategy;
mod teams;
mod throttle;
mod tournament;
mod wall;

pub use analysis::{Analysis, Analyzer};
pub use background::{BackgroundJob, JobResult};
pub use deal::{DailySetup, Deal, SeededBoards, lay_daily_board};
pub use effects::{
    ArchiveWrite, Audience, Durability, Effects, Listing, LobbyUpdate, Message, Records,
};
pub use ranking::Leaderboard;
pub use recording::{GameLog, Playback};
pub use report::{FinishedGame, FinishedMatch};
pub use room::Room;
pub use seat::{Guest, Identity};
pub use setup::Storage;
pub use solver_job::{SolverJob, SolverResult};
pub use stored::{Damaged, OldGame};
pub use strategy::{bot_move, bot_pause};

/// A time as the whole milliseconds that messages and records carry.
fn millis(time: std::time::Duration) -> u64 {
    time.as_millis() as u64
}
