//! The `cosweep` command.

mod analyze;
mod args;
mod bot;
mod built_in;
mod config;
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
mod playback;
mod progress;
mod replay;
mod saved_game;
mod saved_seat;
mod seated;
mod source;
mod tui;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::args::{Args, PlayerArgs, Subcommand};
use crate::config::Config;
use crate::failure::{Failure, say};
use crate::seated::{Entrance, Seated};

/// Replay spends a fifth of its time allocating, and frees on other threads, which this suits.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let outcome = match Args::parse().command {
        Some(Subcommand::Play(args)) => {
            block_on(play(&args.player, |config| Entrance::for_play(&args, config)))
        }
        Some(Subcommand::Join(args)) => {
            block_on(play(&args.player, |config| Ok(Entrance::for_join(&args, config))))
        }
        Some(Subcommand::Replay(args)) => replay::run(args),
        Some(Subcommand::Generate(args)) => generate::run(&args),
        Some(Subcommand::Analyze(args)) => analyze::run(args),
        Some(Subcommand::Bot(args)) => block_on(bot::run(args)),
        Some(Subcommand::Rooms(args)) => block_on(lists::rooms(&args)),
        Some(Subcommand::Top(args)) => block_on(lists::top(&args)),
        Some(Subcommand::History(args)) => block_on(lists::history(&args)),
        Some(Subcommand::Playback(args)) => block_on(playback::run(&args)),
        None if PlayerArgs::default().is_plain() => {
            say(Args::command().render_help());
            Err(Failure::Reported)
        }
        None => block_on(async { tui::start(&Config::load()?).await }),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

async fn play(
    player: &PlayerArgs,
    entrance: impl FnOnce(&Config) -> Result<Entrance, Failure>,
) -> Result<(), Failure> {
    let config = Config::load()?;
    let seated = Seated::enter(entrance(&config)?, player.name.as_deref(), &config).await?;
    if player.is_plain() {
        plain::run(seated).await
    } else {
        tui::play(seated, player.ascii, &config).await
    }
}

/// Runs `work` on a runtime of its own, on this thread.
fn block_on<T>(work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(work);
    // A name lookup that timed out may still be running.
    runtime.shutdown_background();
    outcome
}
