//! How a race or a duel stands, in words.

use cosweep_protocol::standings::{Phase, Standing, Standings};
use cosweep_protocol::{Mode, PlayerId, RoomView, Status};

use super::{percent_of, results, rough_seconds, side_name, tournament};

/// A team, or a player who has none.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    /// Teammates have the same figures, and only the first has the cells.
    pub first: &'a Standing,
    pub players: &'a [Standing],
}

impl Side<'_> {
    pub fn name(self) -> String {
        side_name(self.first.team, &self.first.name)
    }

    pub fn has(self, player: PlayerId) -> bool {
        self.players.iter().any(|it| it.player == player)
    }
}

/// The sides of a match, best first.
pub fn sides(standings: &Standings) -> impl Iterator<Item = Side<'_>> {
    let groups = standings.players.chunk_by(|a, b| a.team.is_some() && a.team == b.team);
    groups.map(|players| Side { first: &players[0], players })
}

/// Where a race or a duel stands, as a clause.
pub fn contest(standings: &Standings, room: &RoomView) -> String {
    let side = |player| sides(standings).find(|side| side.has(player));
    let name = |player| side(player).map_or_else(|| room.name(player).to_owned(), Side::name);
    let is_yours = |player| side(player).is_some_and(|side| side.has(room.you));
    let you = if room.teams.is_some() { "Your team" } else { "You" };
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
        (Phase::Running, Some(winner), _) if is_yours(winner) => {
            format!("{you} won; others are finishing")
        }
        (Phase::Running, Some(winner), _) => format!("{} won; others are finishing", name(winner)),
        (_, Some(winner), _) if is_yours(winner) => format!("{you} won"),
        (_, Some(winner), _) => format!("{} won", name(winner)),
        (Phase::Over, ..) if standings.players.is_empty() => "The round is over".to_owned(),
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
        _ if tournament::has_bye(room) => "You have a bye".to_owned(),
        _ if room.mode == Mode::Duel => "The duels are on".to_owned(),
        _ if room.is_watching() && room.host == Some(room.you) => "The race is on".to_owned(),
        _ if !room.is_entered() => "You are watching this race".to_owned(),
        _ => "The race is on".to_owned(),
    }
}

/// Why a player who joined during a race can't play. A tournament has its own sentence.
pub fn late_arrival(room: &RoomView) -> Option<String> {
    let is_running = room.standings.as_ref()?.phase == Phase::Running;
    let is_left_out = is_running && !room.is_entered() && !room.is_watching();
    (is_left_out && room.mode == Mode::Race && room.table.is_none())
        .then(|| "This race began without you. You can play in the next.".to_owned())
}

/// An entrant's time or progress, in a few characters.
pub fn progress(entrant: &Standing, standings: &Standings, mode: Mode) -> String {
    match (entrant.time_ms, mode) {
        (Some(time_ms), _) => rough_seconds(time_ms),
        (_, Mode::Duel) => format!("{}/{}", entrant.score, standings.goal),
        _ => percent_of(entrant.score, standings.goal),
    }
}

/// An entrant's [progress], and whether they are out of the race.
pub fn score(entrant: &Standing, standings: &Standings, mode: Mode) -> String {
    let is_out = mode == Mode::Race && entrant.status == Status::Lost && entrant.time_ms.is_none();
    progress(entrant, standings, mode) + if is_out { " out" } else { "" }
}

/// Every side's score.
pub fn scores(standings: &Standings, mode: Mode) -> String {
    let entry = |side: Side<'_>| {
        let hint = if side.first.assisted { " (hint)" } else { "" };
        // Without the colon, "Team 1 70%" reads as 170%.
        let colon = if side.first.team.is_some() { ":" } else { "" };
        format!("{}{colon} {}{hint}", side.name(), score(side.first, standings, mode))
    };
    sides(standings).map(entry).collect::<Vec<_>>().join(", ")
}
