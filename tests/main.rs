//! Black-box tests: the two binaries, over real sockets on loopback. They share one executable, so
//! that it is linked once.

mod common;

mod archive;
mod challenges;
mod chat;
#[cfg(target_os = "linux")]
mod cluster;
mod commands;
mod contests;
mod crashes;
mod daily;
mod databases;
mod documentation;
#[cfg(target_os = "linux")]
mod exhaustion;
mod identities;
mod limits;
mod lobby;
mod operation;
mod organising;
mod page;
mod play;
mod reconnection;
mod record;
mod replay;
mod replay_faults;
mod rooms;
mod seats;
mod simulation;
mod sockets;
mod solo;
mod solving;
mod statistics;
mod storage;
#[cfg(unix)]
mod terminal_accidents;
#[cfg(unix)]
mod terminal_config;
#[cfg(unix)]
mod terminal_connection;
#[cfg(unix)]
mod terminal_modes;
#[cfg(unix)]
mod terminal_play;
#[cfg(unix)]
mod terminal_progress;
#[cfg(unix)]
mod terminal_screen;
#[cfg(unix)]
mod terminal_start;
#[cfg(unix)]
mod terminal_tournaments;
mod tls;
mod tournaments;
mod upgrade;
mod verdicts;
