//! A room as a plain state machine: requests, the time and randomness go in; events and records for
//! storage come out. It decides who may do what, never waits, and leaves the moves to the engine.
//!
//! ```
//! use std::time::Duration;
//! use cosweep_protocol::request::Create;
//! use cosweep_protocol::{BoardSpec, Command, Event, Move, Pos, Preset, Request};
//! use cosweep_room::{Guest, Room};
//!
//! let (now, mut rng) = (Duration::ZERO, rand::rng());
//! let create = Create { board: BoardSpec::preset(Preset::Expert), ..Create::default() };
//! let mut room = Room::new(&create, false, &mut rng)?;
//! let pass = room.admit(Guest::new("ada", false)?, 10, now)?;
//!
//! let command = Command::for_move(Pos::new(8, 15), Move::Reveal, None);
//! room.handle(pass.player, &Request { command, id: None }, None, now, &mut rng);
//! assert!(matches!(room.take_events().last().map(|message| message.event), Some(Event::Diff(_))));
//!
//! let restored = Room::restore(&room.save(), now, &mut rng)?;
//! assert_eq!(restored.member(pass.player).map(|ada| ada.away), Some(true));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bot;
mod contest;
mod credit;
mod cursors;
mod finished;
mod moves;
mod output;
mod requests;
mod room;
mod roster;
mod saved;
mod solver_job;
mod table;

pub use bot::{BotMove, BotTurn, bot_move, bot_pause};
pub use finished::{Finished, GameLog, Ranking};
pub use moves::PlayedMove;
pub use output::Message;
pub use requests::Reply;
pub use room::Room;
pub use roster::{Guest, Identity, Pass};
pub use saved::{Damaged, Durability};
pub use solver_job::{SolverJob, SolverResult};
