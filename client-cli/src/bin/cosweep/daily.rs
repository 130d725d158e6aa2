//! `daily`: plays today's board, or shows how it went.

use std::io::{self, Write};

use cosweep_protocol::Event;
use cosweep_protocol::daily::DailyTop;

use crate::archive::Archive;
use crate::args::DailyArgs;
use crate::config::Config;
use crate::entrance::Entrance;
use crate::failure::Failure;
use crate::news::daily;
use crate::saved_game::DailyBoard;
use crate::{lists, play};

pub async fn run(args: &DailyArgs) -> Result<(), Failure> {
    let config = Config::load()?;
    let preset = args.preset.unwrap_or_else(|| config.default_preset());
    let archive = Archive::open(args.server.clone())?;
    let top = archive.daily(preset, args.day.map(|day| day.to_string()), args.page).await?;
    if args.json {
        return Ok(writeln!(io::stdout(), "{}", Event::DailyTop(top).encode())?);
    }
    let only_looks = args.top || args.day.is_some() || args.page.is_some();
    match entrance(&archive, &top).filter(|_| !only_looks) {
        Some(entrance) => {
            drop(archive);
            play::enter(entrance, &args.player, &config).await
        }
        None => show(&top, &archive, args.page),
    }
}

/// The way into the user's attempt at the board of `top`, unless that attempt is over.
pub fn entrance(archive: &Archive, top: &DailyTop) -> Option<Entrance> {
    let is_done = top.own.as_ref().is_some_and(|own| own.status.is_over());
    let board = DailyBoard { day: top.day.clone(), preset: top.preset };
    (!is_done).then(|| Entrance::Daily(archive.server(), board))
}

fn show(top: &DailyTop, archive: &Archive, page: Option<u32>) -> Result<(), Failure> {
    let mut lines = daily::share(top);
    lines.extend((!lines.is_empty()).then(String::new));
    lines.extend([
        daily::streak(top),
        format!("The daily leaderboard on {archive}:"),
        daily::summary(top),
    ]);
    lines.extend(top.leaders.entries.iter().map(daily::leader));
    lines.iter().try_for_each(|line| writeln!(io::stdout(), "{line}"))?;
    if top.leaders.more {
        lists::offer_next_page(page);
    }
    Ok(())
}
