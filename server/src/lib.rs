//! The Cosweep server, as a library: the `cosweep-server` binary runs it, and so does `cosweep`
//! when it needs a server of its own.
//!
//! ```
//! use cosweep_server::{Config, Server};
//!
//! # #[tokio::main] async fn main() -> std::io::Result<()> {
//! let server = Server::bind(([127, 0, 0, 1], 0).into(), Config::default())?;
//! println!("clients connect to {}", server.url().socket_url());
//! server.run_until(async { /* a signal, say */ }).await;
//! # Ok(()) }
//! ```

mod config;
mod connection;
mod http;
mod lan;
mod live;
mod page;
mod room;
mod server;
mod session;
mod signal;

pub use config::{Config, Limits};
pub use server::Server;
pub use signal::stop_signal;
