//! How a match ended, in words.

use cosweep_protocol::records::{GameSummary, Recording};
use cosweep_protocol::results::{Ending, MatchResult, Outcome, Place, Unranked};
use cosweep_protocol::text::printable;
use cosweep_protocol::{Mode, PlayerId, RoomView, Status};

use super::{count, side_name};

/// Who won a race or a duel, and how, as a clause. `you` is the reader, if they are in the room.
pub fn winner(result: &MatchResult, you: Option<PlayerId>) -> String {
    let Some(winner) = result.winner() else {
        let is_tie = result.places.iter().any(|it| it.outcome == Outcome::Tied);
        return match result.ending {
            Ending::Abandoned => "Abandoned, with no winner",
            _ if is_tie => "A tie",
            _ => "Nobody cleared the board",
        }
        .to_owned();
    };
    let own = you.and_then(|you| result.place_of(you));
    let name = match own.filter(|own| own.outcome == Outcome::Won) {
        Some(own) if own.team.is_some() => "Your team".to_owned(),
        Some(_) => "You".to_owned(),
        None => side_name(winner.team, &winner.name),
    };
    let how = if result.ending == Ending::Forfeit { " by forfeit" } else { "" };
    format!("{name} won{how}")
}

/// Why a duel ended as it did, as a sentence.
pub fn duel_reason(result: &MatchResult, room: &RoomView) -> String {
    let mines = room.game.mines;
    match (result.ending, result.winner()) {
        (Ending::Abandoned, _) => "The host ended the duel before it was decided.".to_owned(),
        (Ending::Forfeit, _) if let [winner, loser] = &result.places[..] => {
            // A result doesn't keep the cause, but the other causes take one of the players out of the room.
            let cause = match [winner, loser].map(|it| room.members.contains_key(&it.player)) {
                [_, false] => "and has left the room",
                [true, true] => "by missing three turns in a row",
                [false, true] => "by missing three turns, or by removing the opponent while behind",
            };
            format!("{} forfeited {cause}.", printable(&loser.name))
        }
        (_, Some(winner)) => format!("{} of the {mines} mines is more than half.", winner.score),
        (_, None) => "Both players found the same number of mines.".to_owned(),
    }
}

/// Each player's or team's place, and how their own game ended.
pub fn places(result: &MatchResult, mode: Mode) -> Vec<String> {
    let entry = |it: &Place| {
        let detail = detail(it, mode);
        let hint = if it.assisted { ", took a hint" } else { "" };
        format!("{} {} ({detail}{hint})", ordinal(it.place), side_name(it.team, &it.name))
    };
    side_places(result).map(entry).collect()
}

/// One place for each team, or else for each player.
fn side_places(result: &MatchResult) -> impl Iterator<Item = &Place> {
    result.places.chunk_by(|a, b| a.team.is_some() && a.team == b.team).map(|side| &side[0])
}

/// How one player's part in a match ended.
pub fn detail(place: &Place, mode: Mode) -> String {
    match mode {
        Mode::Duel if place.ending == Ending::Forfeit && place.outcome == Outcome::Lost => {
            format!("{}, forfeited", count(place.score, "mine", "mines"))
        }
        Mode::Duel => count(place.score, "mine", "mines"),
        Mode::Coop | Mode::Race => racer_ending(place.ending).to_owned(),
    }
}

/// How one racer's game ended.
pub fn racer_ending(ending: Ending) -> &'static str {
    match ending {
        Ending::Cleared | Ending::Score => "cleared the board",
        Ending::Mine => "hit a mine",
        Ending::Time => "ran out of time",
        Ending::Forfeit => "forfeited",
        Ending::Abandoned => "didn't get to finish",
    }
}

/// A player's place among all, such as "2nd of 3".
pub fn place_among(place: u32, result: &MatchResult) -> String {
    format!("{} of {}", ordinal(place), side_places(result).count())
}

pub fn ordinal(number: u32) -> String {
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}

pub fn word(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Won => "won",
        Outcome::Lost => "lost",
        Outcome::Tied => "tied",
        Outcome::Abandoned => "abandoned",
    }
}

/// What a game in a history was for its reader, such as "lost, 2nd of 3".
pub fn own_outcome(game: &GameSummary) -> Option<String> {
    // A server of release 0.1.0 gives only the board's status.
    let Some(result) = &game.match_result else {
        return (game.status == Status::Lost).then(|| "lost".to_owned());
    };
    let outcome = game.outcome?;
    Some(
        game.place.map_or_else(|| word(outcome).to_owned(), |place| placed(outcome, place, result)),
    )
}

/// An outcome in a race or a duel, with its place. First place is no win if nobody cleared the board.
fn placed(outcome: Outcome, place: u32, result: &MatchResult) -> String {
    let how = match (outcome, result.winner()) {
        (Outcome::Abandoned, _) => return word(outcome).to_owned(),
        (Outcome::Lost, None) => " with no winner",
        _ if result.ending == Ending::Forfeit => " by forfeit",
        _ => "",
    };
    format!("{}{how}, {}", word(outcome), place_among(place, result))
}

/// How the recorded game ended: for the racer whose board it is, and for the match.
pub fn heading(Recording { summary, result: figures, .. }: &Recording) -> String {
    let own = summary.players.first();
    let Some(result) = &summary.match_result else {
        // Release 0.1.0 saved recordings with a winner's number, but no places.
        let winner = summary.players.iter().find(|it| Some(it.player) == figures.winner);
        return match (summary.mode, winner) {
            (_, Some(winner)) => format!("{} won", printable(&winner.name)),
            (Mode::Duel, None) => "A tie".to_owned(),
            (Mode::Coop, None) if summary.status == Status::Won => "won".to_owned(),
            (Mode::Coop | Mode::Race, None) => "lost".to_owned(),
        };
    };
    match (summary.mode, own.and_then(|own| result.place_of(own.player))) {
        (Mode::Coop, _) => word(result.outcome_for(None)).to_owned(),
        (Mode::Race, Some(it)) => {
            format!("{} {}", side_name(it.team, &it.name), placed(it.outcome, it.place, result))
        }
        (Mode::Race | Mode::Duel, _) => winner(result, None),
    }
}

/// Whether a game counts for a leaderboard, as a sentence. A server of release 0.1.0 doesn't say.
pub fn ranking(is_ranked: bool, unranked: Option<Unranked>, daily: Option<&str>) -> Option<String> {
    if is_ranked {
        let board = if daily.is_some() { "the day's" } else { "the" };
        return Some(format!("Ranked: it counts for {board} leaderboard."));
    }
    let reason = match unranked? {
        Unranked::Mode => "only co-op games have leaderboards",
        Unranked::Repeat => "the board was a repeat",
        Unranked::Late => "the day ended first",
        Unranked::Layout => "the board was loaded from a layout",
        Unranked::CustomBoard => "the board isn't a preset",
        Unranked::Lives => "it had more than one life",
        Unranked::NotWon => "the board wasn't cleared",
        Unranked::Hint => "a hint was taken",
        Unranked::Paused => "the game was paused",
        Unranked::Bot => "a bot played",
        Unranked::TooEasy => "the board's 3BV is too low",
        Unranked::NotStored => "the game isn't stored",
        Unranked::NoIdentity => "a team needs two different players",
        Unranked::Unknown => return Some("Not ranked.".to_owned()),
    };
    Some(format!("Not ranked: {reason}."))
}
