//! Where a tournament stands for one member of its room, in words.

use cosweep_protocol::standings::Phase;
use cosweep_protocol::tournament::{RoundResult, Table, TableRow};
use cosweep_protocol::{PlayerId, RoomView};

use super::results::ordinal;
use super::{count, table};

/// How many of the leaders a sentence names.
const NAMED_LEADERS: usize = 3;

pub const NO_CHANGE_IN_ROUND: &str = "the game can't change during a round. End the round first";

/// Whether the next round has yet to start. The table has it only from then on.
fn is_before_round(room: &RoomView) -> bool {
    room.standings.as_ref().is_some_and(|it| matches!(it.phase, Phase::Waiting | Phase::Countdown))
}

/// Whether the game is over for everyone. A member's own duel can end before the round does.
pub fn is_round_over(room: &RoomView) -> bool {
    let last = room.table.as_ref().and_then(|table| table.played.last());
    room.is_over() && last.is_none_or(|round| round.over)
}

/// Whether a tournament has had its first round, and has yet to finish its last.
pub fn is_under_way(room: &RoomView) -> bool {
    room.table.as_ref().is_some_and(|it| !it.finished && !it.played.is_empty())
}

/// While a round runs, a `restart` that keeps the tournament only ends that round.
pub fn is_round_running(room: &RoomView) -> bool {
    room.table.as_ref().and_then(|it| it.played.last()).is_some_and(|it| !it.over)
}

/// The round in hand, and how many there are.
pub fn round(room: &RoomView) -> Option<(usize, u32)> {
    let table = room.table.as_ref()?;
    let round = table.played.len() + usize::from(is_before_round(room));
    Some((round.clamp(1, table.rounds.max(1) as usize), table.rounds))
}

fn row_of(table: &Table, player: PlayerId) -> Option<&TableRow> {
    table.rows.iter().find(|row| row.player == player)
}

fn latest_result(table: &Table, player: PlayerId) -> Option<RoundResult> {
    *row_of(table, player)?.results.last()?
}

/// Whether `player` forfeited the latest round.
pub fn has_forfeited(table: &Table, player: PlayerId) -> bool {
    latest_result(table, player).is_some_and(|it| it.forfeit)
}

pub fn has_bye(room: &RoomView) -> bool {
    let latest = room.table.as_ref().and_then(|table| latest_result(table, room.you));
    !is_before_round(room) && latest.is_some_and(|it| it.bye)
}

/// The round in hand and this member's part in it, or the leaders once it is over.
pub fn situation(room: &RoomView) -> Option<String> {
    let (round, rounds) = round(room)?;
    if is_before_round(room) {
        return Some(format!("Round {round} of {rounds} is next."));
    }
    describe(room.table.as_ref()?, room)
}

/// A sentence on `new`, if a round has started or ended since the table that `room` has.
pub fn news(new: &Table, room: &RoomView) -> Option<String> {
    let stage = |it: &Table| {
        (it.tournament, it.played.len(), it.played.last().map(|it| it.over), it.finished)
    };
    if room.table.as_deref().map(stage) == Some(stage(new)) { None } else { describe(new, room) }
}

fn describe(table: &Table, room: &RoomView) -> Option<String> {
    let stage = table::stage(table);
    if table.played.last()?.over {
        let leader = |row: &TableRow| {
            format!("{} {} ({})", ordinal(row.place), table::name(table, row.player), row.points)
        };
        let leaders: Vec<_> = table.rows.iter().take(NAMED_LEADERS).map(leader).collect();
        let own = row_of(table, room.you).map(|row| {
            let points = count(row.points, "point", "points");
            format!(" You are {} of {}, with {points}.", ordinal(row.place), table.rows.len())
        });
        return Some(format!("{stage}: {}.{}", leaders.join(", "), own.unwrap_or_default()));
    }
    let part = match latest_result(table, room.you) {
        Some(own) if own.bye => " You have a bye, which counts as a win.".to_owned(),
        Some(own) if own.outcome.is_some() => " The others are still playing.".to_owned(),
        Some(RoundResult { opponent: Some(other), .. }) => {
            format!(" You play {}.", table::name(table, other))
        }
        None if room.is_watching() => String::new(),
        None if table.played.len() < table.rounds as usize => {
            " You enter at the next round.".to_owned()
        }
        None => " It began without you.".to_owned(),
        Some(_) => String::new(),
    };
    Some(format!("{stage}.{part}"))
}
