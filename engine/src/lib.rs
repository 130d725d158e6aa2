//! The rules of Minesweeper. The engine does no I/O, and is handed its time and its randomness.
//!
//! ```
//! use std::time::Duration;
//! use cosweep_engine::{Board, Game, Lives, Move, Pos, Seed, Status};
//!
//! let board = Board::from_layout(&["*..", "...", "..."])?;
//! let mut game = Game::new(&board, Lives::ONE, Seed::from([0; 32]));
//!
//! let change = game.play(Pos::new(3, 3), Move::Reveal, Duration::ZERO)?.expect("a closed cell");
//! let rows: Vec<String> = change.runs().map(|run| run.text).collect();
//! assert_eq!(rows, ["F10", "110", "000"]);
//! assert_eq!(game.status(), Status::Won);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod cell;
mod cell_set;
mod flood;
mod game;
mod grid;
mod layout;
mod minefield;
mod runs;
pub mod saved;

pub use board::{Board, BoardError, Lives, Preset, Start};
pub use cell::{Cell, Mark};
pub use game::{Change, Game, Mine, Move, MoveError, Status};
pub use grid::{Pos, Size};
pub use layout::{Layout, Seed};
pub use minefield::Bbbv;
pub use runs::Run;
