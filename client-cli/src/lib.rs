//! A client library for Cosweep: a bare [`Connection`], and a [`Session`] that holds a seat
//! through dropped connections. It also reads [judge] input.
//!
//! ```no_run
//! use cosweep::Session;
//! use cosweep_protocol::request::Join;
//! use cosweep_protocol::{Command, Move, Pos, ServerUrl};
//!
//! # async fn example() -> Result<(), cosweep::Error> {
//! let join = Join { room: "K7QF2M9X".into(), name: "ada".into(), ..Join::default() };
//! let (mut session, joined) = Session::enter(ServerUrl::default(), Command::Join(join)).await?;
//! session.send(Command::for_move(Pos::new(3, 4), Move::Reveal, Some(joined.game.number)));
//! while !session.is_idle() {
//!     println!("{:?}", session.next().await?);
//! }
//! session.leave().await;
//! # Ok(()) }
//! ```

mod connection;
mod download;
mod error;
pub mod judge;
mod lines;
mod session;

pub use connection::Connection;
pub use download::download_recording;
pub use error::Error;
pub use lines::{Lines, decoded};
pub use session::{Session, Update};
