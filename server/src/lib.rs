//! The Cosweep server, as a library: the `cosweep-server` binary runs it, and so does `cosweep`
//! when it needs a server of its own.
//!
//! ```
//! use cosweep_server::{Config, Server};
//!
//! # #[tokio::main] async fn main() -> Result<(), cosweep_server::StartError> {
//! let server = Server::bind(([127, 0, 0, 1], 0).into(), Config::default())?;
//! println!("clients connect to {}", server.url().socket_url());
//! server.run_until(async { /* a signal, say */ }).await;
//! # Ok(()) }
//! ```

mod access;
mod admin;
mod admission;
mod api;
mod archive;
mod budget;
mod client;
mod clock;
mod cluster;
mod config;
mod daily;
mod deals;
mod http;
mod identity_codes;
mod lan;
mod limits;
mod live_room;
mod lobby;
mod metrics;
mod outside;
mod page;
mod postgres;
mod queries;
mod recordings;
mod server;
mod signal;
mod solver_pool;
mod sqlite;
mod statistics;
mod store;
mod upkeep;
mod worker;

pub use admin::{AdminError, import, remove_game};
pub use config::{ClusterConfig, Config, Storage, create_private_folder, default_data_folder};
pub use limits::Limits;
pub use postgres::{DatabaseError, DatabaseUrl, Imported};
pub use server::{Server, StartError};
pub use signal::stop_signal;
pub use sqlite::{OpenError, has_own_games};
