//! Draws a room's board, with what its members are doing to it.

use cosweep::Shown;
use cosweep_protocol::advice::Hint;
use cosweep_protocol::{GameView, Pos};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::pane::teammates;
use super::screen::RoomScreen;
use crate::tui::grid::{self, Grid, draw_cursor, highlight};
use crate::tui::theme::{self, Theme};
use crate::tui::viewport::Viewport;

/// The viewport has been placed inside `area`.
pub fn draw(
    buffer: &mut Buffer,
    area: Rect,
    theme: Theme,
    shown: &Shown<'_>,
    screen: &RoomScreen<'_>,
) {
    let RoomScreen { state, pane, .. } = screen;
    let (game, viewport) = (&*shown.game, &pane.viewport);
    if game.paused {
        grid::border().render(area, buffer);
        let middle = grid::inside(area).centered_vertically(Constraint::Length(1));
        return Line::from("Paused")
            .centered()
            .style(theme::player(None).bold())
            .render(middle, buffer);
    }
    if let Some((_, name, board)) = &pane.racer {
        let title = format!(" {name} ");
        return Grid { cell: &|pos| board.cell(pos), title, owner: &|_| None }
            .draw(buffer, area, theme, viewport);
    }
    let owner = &|pos| state.colour(*game.flags.get(&pos)?);
    Grid { cell: &|pos| game.board.cell(pos), title: position(game, screen, area.width), owner }
        .draw(buffer, area, theme, viewport);

    if !shown.is_restarting() {
        let around_flash =
            state.flash.iter().flat_map(|&(number, _)| game.board.size().block(number));
        let is_unflagged = |&pos: &Pos| game.board.is_revealable(pos);
        highlight(buffer, viewport, around_flash.filter(is_unflagged), theme::FLASH);
        state.hint().inspect(|hint| draw_hint(buffer, viewport, hint));
        grid::replace(
            buffer,
            viewport,
            state.gamble.and_then(|it| it.safe).map(Pos::from),
            Theme::SAFE,
        );
    }
    if !game.status.is_over() {
        let pressed = shown.pressed.iter().copied().chain(screen.mouse.pressed(&game.board));
        grid::replace(buffer, viewport, pressed, Theme::PRESSED);
    }
    for (player, pos) in teammates(state.room()) {
        draw_cursor(buffer, viewport, pos, ['(', ')'], theme::player(state.colour(player)).bold());
    }
    let own = theme::player(state.colour(state.room().you)).bg(theme::CURSOR_BACKGROUND);
    draw_cursor(buffer, viewport, pane.cursor, ['[', ']'], own.bold());
}

fn draw_hint(buffer: &mut Buffer, viewport: &Viewport, hint: &Hint) {
    highlight(buffer, viewport, hint.numbers.iter().map(|&at| at.into()), theme::EVIDENCE);
    highlight(buffer, viewport, hint.mines.iter().map(|&at| at.into()), theme::BAD.underlined());
    let style = if hint.risk > 0.0 { theme::WARNING } else { theme::GOOD };
    highlight(buffer, viewport, [hint.at.into()], style);
}

/// Where the cursor is, in the fullest form that fits.
fn position(game: &GameView, screen: &RoomScreen<'_>, width: u16) -> String {
    let cursor @ Pos { row, col } = screen.pane.cursor;
    let (room, size) = (screen.state.room(), game.board.size());
    let place = format!(" row {row}/{} · col {col}/{} ", size.rows, size.cols);
    let owner = game.flags.get(&cursor).filter(|_| room.members.len() > 1);
    let forms = [
        owner.map(|&owner| format!(" {}'s flag ·{place}", room.name(owner))),
        Some(place),
        Some(format!(" {row},{col} ")),
    ];
    let fits = |form: &String| Line::from(&**form).width() + 2 <= width.into();
    forms.into_iter().flatten().find(fits).unwrap_or_default()
}
