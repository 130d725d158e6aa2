//! Black-box tests: the two binaries, over real sockets on loopback. They share one executable, so
//! that it is linked once.

mod common;

mod commands;
mod documentation;
mod play;
mod reconnection;
mod replay;
mod replay_faults;
mod rooms;
mod seats;
mod sockets;
mod tls;
mod verdicts;
