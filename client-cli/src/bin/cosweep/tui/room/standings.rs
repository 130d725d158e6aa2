//! The scores of a race or a duel.

use cosweep_protocol::standings::{Phase, Standing, Standings};
use cosweep_protocol::text::printable;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::panels::shortened;
use super::state::RoomScreen;
use crate::news;
use crate::tui::theme;

const LONGEST_BAR: usize = 16;
/// What follows a bar: "100% out".
const SCORE_WIDTH: usize = 9;

/// Draws the standings once a match has begun or has players in line, and returns what is left of `area`.
pub fn draw(frame: &mut Frame<'_>, area: Rect, screen: &RoomScreen) -> Rect {
    let room = screen.room();
    let Some(standings) =
        room.standings.as_ref().filter(|it| it.phase != Phase::Waiting || it.next.is_some())
    else {
        return area;
    };
    if area.height == 1 {
        frame.render_widget(news::scores(standings, room.mode), area);
        return Rect::ZERO;
    }
    let width = usize::from(area.width.saturating_sub(1));
    let mut entrants: Vec<_> = standings.players.iter().enumerate().collect();
    // Your own place stays in view, however many are ahead.
    let fit = usize::from(area.height / 2);
    entrants.retain(|(place, it)| {
        place + 1 < fit || it.player == room.you || standings.players.len() <= fit
    });
    let lines: Vec<_> = entrants
        .into_iter()
        .flat_map(|(place, it)| entry(place, it, standings, width, screen))
        .collect();
    let height = (lines.len() as u16 + 1).min(area.height);
    frame.render_widget(
        Paragraph::new(lines),
        Rect { x: area.x + 1, width: width as u16, height, ..area },
    );
    let rest = Rect { y: area.y + height, height: area.height - height, ..area };
    if rest.height > 2 { rest } else { Rect::ZERO }
}

fn entry(
    place: usize,
    entrant: &Standing,
    standings: &Standings,
    width: usize,
    screen: &RoomScreen,
) -> [Line<'static>; 2] {
    let mark = if standings.turn == Some(entrant.player) {
        "›".to_owned()
    } else {
        let result = standings.match_result.as_ref().and_then(|it| it.place_of(entrant.player));
        format!("{}.", result.map_or(place + 1, |it| it.place as usize))
    };
    let wins = if entrant.wins > 0 {
        format!(", {}", news::count(entrant.wins, "win", "wins"))
    } else {
        String::new()
    };
    let wins = if entrant.assisted { wins + ", hint" } else { wins };
    let name =
        shortened(&printable(&entrant.name), width.saturating_sub(mark.len() + wins.len() + 1));
    let title = Line::from(format!("{mark} {name}{wins}"));
    let length = width.saturating_sub(SCORE_WIDTH).min(LONGEST_BAR);
    let full = (length * entrant.score as usize / standings.goal.max(1) as usize).min(length);
    let bar = Span::styled(
        "█".repeat(full) + &"░".repeat(length - full),
        theme::player(screen.colour(entrant.player)),
    );
    let score = format!(" {}", news::score(entrant, standings, screen.room().mode));
    [
        if entrant.player == screen.room().you { title.bold() } else { title },
        Line::from(vec![bar, score.into()]),
    ]
}
