//! Cosweep's messages, and the view of a room that a client builds from them.
//!
//! ```
//! use cosweep_protocol::{Event, Pos, RoomView};
//!
//! let joined = r#"{"type":"joined","room":"K7QF2M9X","you":1,"seq":0,"mode":"coop","lives":1,
//!     "token":"5f0c1d9e-7b1a-4c55-9d0e-0a1b2c3d4e5f","players":[{"player":1,"name":"ada"}],
//!     "game":{"number":1,"rows":1,"cols":4,"mines":1,"status":"ready",
//!             "mines_left":1,"lives_left":1,"time_ms":0,"cells":[]}}"#;
//! let Some(Event::Joined(joined)) = Event::decode(joined)? else { unreachable!() };
//! let mut room = RoomView::new(&joined)?;
//!
//! let diff = r#"{"type":"diff","seq":1,"by":1,"at":[1,1],"status":"playing","cells":[[1,1,"01"]]}"#;
//! room.apply(&Event::decode(diff)?.expect("a known type"))?;
//! assert_eq!(room.game.board.to_string(), "01##\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod advice;
mod board_spec;
mod board_view;
pub mod close;
pub mod daily;
mod decode;
mod envelope;
pub mod event;
pub mod game;
mod numbers;
pub mod records;
mod refusal;
pub mod request;
pub mod results;
mod room_code;
mod room_view;
mod schema;
mod server_url;
pub mod standings;
pub mod statistics;
mod table_csv;
pub mod text;
pub mod tournament;

pub use board_spec::BoardSpec;
pub use board_view::BoardView;
pub use cosweep_engine::{Board, Cell, Lives, Mark, Move, Pos, Preset, Size, Start, Status};
pub use decode::Undecodable;
pub use event::Event;
pub use numbers::{PlayerId, RequestId, Whole};
pub use refusal::{ErrorCode, Refusal};
pub use request::{Command, Mode, Request, Strength};
pub use room_code::RoomCode;
pub use room_view::{GameView, RoomView, ViewError};
pub use schema::schema;
pub use server_url::{Invitation, Reach, ServerUrl, UrlError};

/// The port that a server listens on unless told otherwise.
pub const DEFAULT_PORT: u16 = 7878;
/// Where the WebSocket is served.
pub const SOCKET_PATH: &str = "/v1/ws";
/// A larger request closes the connection.
pub const MAX_REQUEST_BYTES: usize = 256 << 10;
/// No message from the server is larger.
pub const MAX_EVENT_BYTES: usize = 2 << 20;
/// The most teams in a race.
pub const MOST_TEAMS: u8 = 8;
/// A room passes cursors on at most this often, so sending them more often gains nothing.
pub const CURSOR_INTERVAL: std::time::Duration = std::time::Duration::from_millis(50);
