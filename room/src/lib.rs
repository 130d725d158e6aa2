//! A room as a plain state machine: requests, the time and randomness go in; events and records for
//! storage come out. It decides who may do what, never waits, and leaves the moves to the engine.
//!
//! ```
//! use std::time::Duration;
//! use cosweep_protocol::request::Create;
//! use cosweep_protocol::{BoardSpec, Command, Event, Move, Pos, Preset, Request, RoomCode};
//! use cosweep_room::{Guest, Room};
//!
//! let (now, mut rng) = (Duration::ZERO, rand::rng());
//! let code = RoomCode::random(&mut rng);
//! let create = Create { board: BoardSpec::preset(Preset::Expert), ..Create::default() };
//! let mut room = Room::new(code, &create, true, &mut rng)?;
//! let (joined, _) = room.join(Guest::new("ada", false)?, 10, now)?;
//!
//! let command = Command::for_move(Pos::new(8, 15), Move::Reveal, None);
//! let effects = room.request(joined.you, &Request { command, id: None }, None, now, &mut rng);
//! assert!(matches!(effects.messages[0].event, Event::Diff(_)));
//!
//! let restored = Room::restore(code, &room.save(), now, &mut rng)?;
//! assert_eq!(restored.member(joined.you).map(|ada| ada.away), Some(true));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod background;
mod bot;
mod contest;
mod credit;
mod cursors;
mod effects;
mod finished;
mod moves;
mod output;
mod requests;
mod room;
mod roster;
mod saved;
mod solver_job;
mod table;

pub use background::{BackgroundJob, JobResult};
pub use bot::{bot_move, bot_pause};
pub use effects::{Audience, Durability, Effects, LobbyUpdate, Message, Records};
pub use finished::{Finished, GameLog, Ranking};
pub use room::Room;
pub use roster::{Guest, Identity};
pub use saved::Damaged;
pub use solver_job::{SolverJob, SolverResult};
