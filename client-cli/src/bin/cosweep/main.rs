//! The `cosweep` command.

mod analyze;
mod archive;
mod args;
mod bot;
mod built_in;
mod challenge;
mod config;
mod daily;
mod entrance;
mod examples;
mod failure;
mod generate;
mod identity;
mod invitation;
mod layout_file;
mod link;
mod lists;
mod news;
mod plain;
mod play;
mod playback;
mod progress;
mod record;
mod replay;
mod saved_game;
mod saved_seat;
mod seated;
mod source;
mod stats;
mod table;
mod tile;
mod transfer;
mod tui;
mod unfinished;
mod width;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::args::{Args, PlayerArgs, Subcommand};
use crate::config::Config;
use crate::failure::{Failure, say};

/// Replay spends a fifth of its time allocating, and frees on other threads, which this suits.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let outcome = match Args::parse().command {
        Some(Subcommand::Play(args)) => block_on(play::run(&args)),
        Some(Subcommand::Join(args)) => block_on(play::join(args)),
        Some(Subcommand::Daily(args)) => block_on(daily::run(&args)),
        Some(Subcommand::Replay(args)) => replay::run(args),
        Some(Subcommand::Generate(args)) => generate::run(&args),
        Some(Subcommand::Analyze(args)) => analyze::run(args),
        Some(Subcommand::Bot(args)) => block_on(bot::run(args)),
        Some(Subcommand::Rooms(args)) => block_on(lists::rooms(&args)),
        Some(Subcommand::Top(args)) => block_on(lists::top(&args)),
        Some(Subcommand::History(args)) => block_on(lists::history(&args)),
        Some(Subcommand::Stats(args)) => block_on(stats::run(&args)),
        Some(Subcommand::Identity(args)) => block_on(transfer::run(&args)),
        Some(Subcommand::Table(args)) => block_on(table::run(&args)),
        Some(Subcommand::Playback(args)) => block_on(playback::run(&args)),
        None if PlayerArgs::default().is_plain() => {
            say(Args::command().render_help());
            Err(Failure::Reported)
        }
        None => block_on(async { tui::start(&Config::load()?).await }),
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
