//! Who is in which team.

use cosweep_protocol::RoomView;
use ratatui::text::Line;

use crate::tui::theme::{self, team_colour};
use crate::tui::widgets::wrapped;
use crate::width::shortened;

/// The names of the players in `team`.
pub fn names(room: &RoomView, team: u8) -> String {
    let members = room.members.values().filter(|member| member.team == Some(team));
    let names =
        members.map(|member| member.name.clone()).reduce(|all, name| format!("{all}, {name}"));
    names.unwrap_or_else(|| "nobody yet".to_owned())
}

/// The team's number, with the size of the team and whether it is the player's own.
pub fn title(room: &RoomView, team: u8) -> String {
    let members = room.members.values().filter(|member| member.team == Some(team));
    let own = if members.clone().any(|member| member.player == room.you) { ", you" } else { "" };
    format!("Team {team} ({}{own})", members.count())
}

/// Every team, with as many of its players as fit in `height` lines.
pub fn lines(room: &RoomView, width: usize, height: usize) -> Vec<Line<'static>> {
    let teams = room.teams.unwrap_or(0);
    let name_lines = (height / usize::from(teams.max(1))).saturating_sub(1);
    let entry = |team| {
        let title = Line::styled(
            shortened(&title(room, team), width),
            theme::player(team_colour(team)).bold(),
        );
        [title]
            .into_iter()
            .chain(wrapped(&names(room, team), width as u16).into_iter().take(name_lines))
    };
    (1..=teams).flat_map(entry).collect()
}
