//! The daily board, in words.

use cosweep_protocol::daily::{DailyLeader, DailyTop};
use cosweep_protocol::text::printable;

use super::{count, preset, seconds};

/// What a player should know before their first reveal.
pub fn rules(day: &str) -> String {
    format!("The daily board of {}. You have one attempt, and it needs no guess.", printable(day))
}

/// The lines to paste into a chat, once the player's attempt is over.
pub fn share(top: &DailyTop) -> Vec<String> {
    let text = top.own.as_ref().and_then(|own| own.share.as_deref()).unwrap_or_default();
    text.lines().map(|line| printable(line).into_owned()).collect()
}

pub fn streak(top: &DailyTop) -> String {
    let days = |days| count(days, "day", "days");
    format!("Your streak is {}, and your best is {}.", days(top.streak), days(top.best_streak))
}

/// Which board it is, how many have played it, and when the next one comes.
pub fn summary(top: &DailyTop) -> String {
    let players = count(top.players, "player has", "players have");
    let minutes = top.seconds_left.div_ceil(60);
    let next =
        (minutes > 0).then(|| format!(" Next board in {} h {} min.", minutes / 60, minutes % 60));
    format!(
        "{}, {}: {players} finished.{}",
        printable(&top.day),
        preset(top.preset),
        next.unwrap_or_default()
    )
}

pub fn leader(leader: &DailyLeader) -> String {
    let mark = if leader.yours { "you" } else { "" };
    let name = format!("{}#{}", leader.name, leader.tag);
    format!("{:4}. {:>10}  {mark:4}{}", leader.place, seconds(leader.time_ms), printable(&name))
}
