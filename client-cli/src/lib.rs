//! A client library for Cosweep.
//!
//! Start with [`Session`]: it holds a seat in a room through dropped and silent connections, and
//! applies each request at most once. [`Connection`] is one bare WebSocket, for queries and for
//! programs that would rather fail than resume. The library also reads [judge] input.
//!
//! # A program that plays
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
//!
//! # A user interface
//!
//! The server holds all the rules, so a move takes a round trip. To feel instant anyway, an interface
//! keeps the server's state in a [`RoomView`](cosweep_protocol::RoomView), and draws that state with
//! the unanswered requests laid over it. A refused request simply stops being shown.
//!
//! ```no_run
//! use cosweep::{Action, Change, ConnectionState, Session, Shown, Update};
//! use cosweep_protocol::event::Joined;
//! use cosweep_protocol::{Pos, RoomView};
//!
//! # fn draw(_: &Shown<'_>, _: ConnectionState) {}
//! # async fn next_click() -> (Pos, Action) { std::future::pending().await }
//! async fn run(mut session: Session, joined: &Joined) -> Result<(), cosweep::Error> {
//!     let mut room = RoomView::new(joined)?;
//!     loop {
//!         draw(&session.shown(&room), session.connection());
//!         tokio::select! {
//!             change = session.next_change() => {
//!                 if let Change::Update(Update::Event { event, .. }) = change? {
//!                     room.apply(&event)?;
//!                 }
//!             }
//!             (pos, action) = next_click() => {
//!                 if let Err(reason) = session.play(&room, pos, action)
//!                     && reason.needs_explaining()
//!                 {
//!                     eprintln!("Not sent: {reason}.");
//!                 }
//!             }
//!         }
//!     }
//! }
//! ```
//!
//! To keep unanswered moves and chat through a crash, store [`Session::save`] with the seat's token,
//! and return to the seat with [`Session::enter_with`].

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
pub use session::{
    Action, Change, ConnectionState, MarkCycle, NotSent, SavedRequests, Session, Shown, Update,
};
