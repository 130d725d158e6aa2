//! A room's rules, without sockets and on a clock that the tests turn.

mod harness;
mod random_play;
