//! A room's rules, without sockets and on a clock that the tests turn.

mod coop;
mod deals;
mod duel;
mod harness;
mod hosting;
mod pause;
mod quick_play;
mod race;
mod random_play;
mod teams;
mod tournament;
