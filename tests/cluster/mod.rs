//! Several nodes on a real PostgreSQL. They are ignored unless asked for:
//! `tests/postgres/with cargo test cluster:: -- --ignored`.

mod checker;
mod failures;
mod harness;
mod import;
mod operation;
mod player;
mod sharing;
