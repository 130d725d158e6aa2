//! What an organiser sees in place of a board, for a projector: the room's link before the start,
//! every live board during a game, and a tournament's table between its rounds.

use cosweep_protocol::standings::Phase;
use cosweep_protocol::tournament::Table;
use cosweep_protocol::{Mode, RoomView};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Text};
use tui_big_text::BigText;

use super::state::RoomState;
use super::teams;
use crate::news::table::{self, Columns};
use crate::tile::Tile;
use crate::tui::theme::Theme;
use crate::tui::widgets::wrapped;
use crate::tui::{self, tiles};
use crate::{invitation, news};

/// The columns and lines of a room's code in large letters.
const LARGE_CODE: (u16, u16) = (64, 8);
/// From this width on, the table is beside the boards.
const WIDE: u16 = 150;
const TABLE_WIDTH: u16 = 56;

/// Whether the room has boards that only the wall shows. A single duel is on the ordinary board.
pub fn is_shown(room: &RoomView) -> bool {
    room.sees_wall() && (room.mode == Mode::Race || room.table.is_some())
}

pub fn draw(frame: &mut Frame<'_>, area: Rect, theme: Theme, state: &RoomState) {
    let room = state.room();
    let is_starting = matches!(state.phase(), Some(Phase::Waiting | Phase::Countdown));
    let inner = area.inner(Margin::new(1, 0));
    match room.table.as_deref().filter(|table| !table.played.is_empty()) {
        None if is_starting => draw_invitation(frame, inner, state),
        Some(table) if is_starting || room.wall.is_empty() => {
            let rest = draw_footer(frame, inner, table, state);
            draw_table(frame, rest, table);
        }
        Some(table) if area.width >= WIDE => {
            let rest = draw_footer(frame, inner, table, state);
            let [boards, side] =
                Layout::horizontal([Fill(1), Length(TABLE_WIDTH)]).spacing(2).areas(rest);
            draw_boards(frame, boards, theme, room);
            draw_table(frame, side, table);
        }
        Some(table) if news::tournament::is_round_over(room) => {
            let rest = draw_footer(frame, inner, table, state);
            draw_table(frame, rest, table);
        }
        _ => draw_boards(frame, area, theme, room),
    }
}

fn draw_boards(frame: &mut Frame<'_>, area: Rect, theme: Theme, room: &RoomView) {
    // A board whose cells don't fit is left out, and the rest of the room goes on.
    let boards: Vec<_> = room.wall.values().flat_map(|live| Tile::live(live, room)).collect();
    tiles::draw(frame.buffer_mut(), area, theme, &boards);
}

fn draw_table(frame: &mut Frame<'_>, area: Rect, table: &Table) {
    let columns = Columns::new(table, area.width.into(), table.played.len());
    let mut lines = vec![
        format!("{}.", table::stage(table)).bold().into(),
        columns.heading(table.mode).bold().into(),
    ];
    lines.extend(tui::table::lines(table, &columns, None));
    let text = Text::from(lines);
    frame.render_widget(&text, area.centered_horizontally(Length(text.width() as u16)));
}

/// Draws the scoring and a link, which needs the whole width to stay on one line. Returns the area above.
fn draw_footer(frame: &mut Frame<'_>, area: Rect, table: &Table, state: &RoomState) -> Rect {
    let link = match state.seated.table_reference().filter(|_| table.finished) {
        Some(link) => link,
        None => format!("Join at {}", state.seated.invitation),
    };
    let footer = Text::from_iter(
        [table::scoring(table.mode), &link].map(|it| wrapped(it, area.width)).concat(),
    );
    let [top, bottom] = Layout::vertical([Fill(1), Length(footer.height() as u16)]).areas(area);
    frame.render_widget(footer.centered(), bottom);
    top
}

fn draw_invitation(frame: &mut Frame<'_>, area: Rect, state: &RoomState) {
    let (room, link) = (state.room(), &state.seated.invitation);
    let (width, height) = LARGE_CODE;
    let code_height = if area.width >= width && area.height >= 2 * height { height } else { 0 };
    let [_, code, rest] =
        Layout::vertical([Length(area.height / 8), Length(code_height), Fill(1)]).areas(area);
    let letters = BigText::builder().lines([Line::from(room.code.to_string())]).build();
    frame.render_widget(letters, code.centered_horizontally(Length(width)));

    let mut lines = wrapped(
        &format!("{}, in a browser or with cosweep join:", invitation::audience(link)),
        rest.width,
    );
    lines.extend(wrapped(&link.to_string(), rest.width).into_iter().map(Stylize::bold));
    lines.extend(state.seated.advice.iter().flat_map(|advice| wrapped(advice, rest.width)));
    lines.push(Line::default());
    if room.teams.is_some() {
        lines.extend(teams::lines(
            room,
            rest.width.into(),
            usize::from(rest.height).saturating_sub(lines.len()),
        ));
    } else {
        let players = room.members.values().filter(|member| !member.watch && !member.away);
        let names: Vec<_> = players.map(|member| &*member.name).collect();
        lines.push(
            news::count(names.len() as u64, "player is here", "players are here").bold().into(),
        );
        lines.extend(wrapped(&names.join(", "), rest.width));
    }
    frame.render_widget(Text::from(lines).centered(), rest);
}
