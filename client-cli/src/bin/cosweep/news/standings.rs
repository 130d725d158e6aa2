//! How a race or a duel stands, in words.

use cosweep_protocol::standings::{Phase, Standing, Standings};
use cosweep_protocol::text::printable;
use cosweep_protocol::{Mode, RoomView, Status};

use super::results;

/// Where a race or a duel stands, as a clause.
pub fn contest(standings: &Standings, room: &RoomView) -> String {
    let name = |player| match standings.players.iter().find(|it| it.player == player) {
        Some(entrant) => printable(&entrant.name).into_owned(),
        None => room.name(player).to_owned(),
    };
    match (standings.phase, standings.winner, standings.turn) {
        _ if let Some(result) = &standings.match_result => results::winner(result, Some(room.you)),
        (Phase::Waiting, ..) if room.quick && standings.ms_left.is_some() => {
            "Starting soon".to_owned()
        }
        (Phase::Waiting, ..) if room.quick => "Waiting for another player".to_owned(),
        (Phase::Waiting, ..) if room.host == Some(room.you) => {
            "Waiting for you to begin".to_owned()
        }
        (Phase::Waiting, ..) => "Waiting for the host to begin".to_owned(),
        (Phase::Countdown, ..) => "Get ready".to_owned(),
        (Phase::Running, Some(winner), _) if room.is_your_move() => {
            format!("{} won; you can still finish", name(winner))
        }
        (Phase::Running, Some(winner), _) if winner == room.you => {
            "You won; others are finishing".to_owned()
        }
        (Phase::Running, Some(winner), _) => format!("{} won; others are finishing", name(winner)),
        (_, Some(winner), _) if winner == room.you => "You won".to_owned(),
        (_, Some(winner), _) => format!("{} won", name(winner)),
        (Phase::Over, ..) if room.mode == Mode::Duel || room.game.status == Status::Won => {
            "A tie".to_owned()
        }
        (Phase::Over, ..) => "Nobody cleared the board".to_owned(),
        (_, _, Some(turn)) if turn == room.you => "Your turn".to_owned(),
        (_, _, Some(turn)) if standings.next == Some(room.you) => {
            format!("You play next; {}'s turn", name(turn))
        }
        (_, _, Some(turn))
            if standings.next.is_some() && !room.is_entered() && !room.is_watching() =>
        {
            format!("You are in line; {}'s turn", name(turn))
        }
        (_, _, Some(turn)) => format!("{}'s turn", name(turn)),
        _ if !room.is_entered() => "You are watching this race".to_owned(),
        _ => "The race is on".to_owned(),
    }
}

/// An entrant's time or progress, in a few characters.
pub fn progress(entrant: &Standing, standings: &Standings, mode: Mode) -> String {
    match (entrant.time_ms, mode) {
        (Some(time_ms), _) => format!("{:.1} s", time_ms as f64 / 1e3),
        (_, Mode::Duel) => format!("{}/{}", entrant.score, standings.goal),
        _ => format!("{}%", u64::from(entrant.score) * 100 / u64::from(standings.goal.max(1))),
    }
}

/// An entrant's [progress], and whether they are out of the race.
pub fn score(entrant: &Standing, standings: &Standings, mode: Mode) -> String {
    let is_out = mode == Mode::Race && entrant.status == Status::Lost && entrant.time_ms.is_none();
    progress(entrant, standings, mode) + if is_out { " out" } else { "" }
}

/// Every entrant's score.
pub fn scores(standings: &Standings, mode: Mode) -> String {
    let entry = |it: &Standing| {
        let hint = if it.assisted { " (hint)" } else { "" };
        format!("{} {}{hint}", printable(&it.name), score(it, standings, mode))
    };
    standings.players.iter().map(entry).collect::<Vec<_>>().join(", ")
}
