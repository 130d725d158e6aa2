//! Black-box tests: the two binaries, over real sockets on loopback. They share one executable, so
//! that it is linked once.

mod common;

mod chat;
mod commands;
mod documentation;
mod page;
mod play;
mod reconnection;
mod replay;
mod replay_faults;
mod rooms;
mod seats;
mod sockets;
#[cfg(unix)]
mod terminal_play;
#[cfg(unix)]
mod terminal_screen;
mod tls;
mod verdicts;
