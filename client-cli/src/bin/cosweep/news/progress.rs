//! How a game compares with earlier ones, in words.

use cosweep_protocol::game::{BoardResult, Repeat};
use cosweep_protocol::statistics::Placing;
use cosweep_protocol::text::printable;

use super::results::ordinal;
use super::seconds;

/// Whether a game is among the player's best, and its place on a leaderboard.
pub fn placing(placing: &Placing, result: &BoardResult, is_daily: bool) -> Option<String> {
    let own = match (placing.personal_best, placing.other_best_ms) {
        (true, Some(other)) => {
            Some(format!("Personal best, by {}!", seconds(other.saturating_sub(result.time_ms))))
        }
        (true, None) => Some("Personal best!".to_owned()),
        (false, _) => placing.own_rank.map(|rank| format!("Your {} best.", ordinal(rank))),
    };
    let board = if is_daily { "the day's" } else { "the" };
    let rank = placing.rank.map(|rank| format!("{} on {board} leaderboard.", ordinal(rank)));
    own.into_iter().chain(rank).reduce(|own, rank| format!("{own} {rank}"))
}

/// What a player on a repeated board is up against.
pub fn to_beat(repeat: &Repeat) -> String {
    match (repeat.time_ms, &repeat.name) {
        (Some(time_ms), Some(name)) => {
            format!("The time to beat is {}, by {}.", seconds(time_ms), printable(name))
        }
        (Some(time_ms), None) => format!("The time to beat is {}.", seconds(time_ms)),
        (None, _) => "This board is a repeat, so it isn't ranked.".to_owned(),
    }
}

/// Whether there is a time to beat, and `result` didn't beat it.
pub fn is_unbeaten(repeat: &Repeat, result: &BoardResult) -> bool {
    repeat.time_ms.is_some_and(|earlier| result.rates.is_none() || result.time_ms >= earlier)
}

/// How `result` did against the time to beat, if there is one.
pub fn against(repeat: &Repeat, result: &BoardResult) -> Option<String> {
    let earlier = repeat.time_ms?;
    let (time, gap) = (seconds(earlier), seconds(earlier.abs_diff(result.time_ms)));
    Some(match result.rates {
        None => format!("The time to beat is still {time}."),
        Some(_) if result.time_ms < earlier => format!("You beat the time of {time} by {gap}."),
        Some(_) if result.time_ms == earlier => format!("You matched the time of {time}."),
        Some(_) => format!("That is {gap} slower than the time to beat, {time}."),
    })
}
