//! `bot`: an ordinary client, whose moves the solver chooses.

mod guest;
mod series;

use crate::args::BotArgs;
use crate::config::Config;
use crate::failure::Failure;

pub async fn run(args: BotArgs) -> Result<(), Failure> {
    match &args.join {
        Some(room) => {
            guest::run(room.on(args.server.as_ref(), &Config::load()?), args.strength).await
        }
        None => series::run(args).await,
    }
}
