//! A room's rules, without sockets and on a clock that the tests turn.

mod coop;
mod duel;
mod harness;
mod pause;
mod quick_play;
mod race;
mod random_play;
