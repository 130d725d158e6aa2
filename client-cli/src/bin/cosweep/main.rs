//! The `cosweep` command.

mod args;
mod built_in;
mod failure;
mod invitation;
mod lines;
mod news;
mod plain;
mod play;
mod replay;

use std::process::ExitCode;

use clap::Parser;

use crate::args::{Args, Subcommand};
use crate::failure::Failure;

fn main() -> ExitCode {
    let outcome = match Args::parse().command {
        Subcommand::Play(args) => block_on(play::play(args)),
        Subcommand::Join(args) => block_on(play::join(args)),
        Subcommand::Replay(args) => replay::run(args),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

/// Runs `work` on a runtime of its own, on this thread.
fn block_on<T>(work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(work);
    // A name lookup that timed out may still be running.
    runtime.shutdown_background();
    outcome
}
