//! A room's board, with what its members are doing to it.

use cosweep_protocol::{Cell, Pos};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::text::Line;

use super::state::RoomScreen;
use crate::tui::grid::{self, Grid, draw_cursor, highlight};
use crate::tui::theme::{self, Theme};

pub fn draw(buffer: &mut Buffer, area: Rect, theme: Theme, screen: &mut RoomScreen) {
    screen.viewport.place(screen.seated.room.game.board.size(), grid::inside(area));
    let (game, viewport) = (&screen.room().game, &screen.viewport);
    if let Some((_, name, board)) = &screen.rival {
        let title = format!(" {name}'s board ");
        return Grid { board, title, owner: &|_| None }.draw(buffer, area, theme, viewport);
    }
    let owner = &|pos| screen.colour(*game.flags.get(&pos)?);
    Grid { board: &game.board, title: position(screen, area.width), owner }
        .draw(buffer, area, theme, viewport);

    let around_flash = screen.flash.iter().flat_map(|&(number, _)| game.board.size().block(number));
    let is_unflagged = |&pos: &Pos| game.board.cell(pos).is_some_and(Cell::is_revealable);
    highlight(buffer, viewport, around_flash.filter(is_unflagged), theme::FLASH);
    if let Some(hint) = &screen.hint {
        highlight(buffer, viewport, hint.numbers.iter().map(|&at| at.into()), theme::EVIDENCE);
        highlight(
            buffer,
            viewport,
            hint.mines.iter().map(|&at| at.into()),
            theme::BAD.underlined(),
        );
        highlight(
            buffer,
            viewport,
            [hint.at.into()],
            if hint.risk > 0.0 { theme::WARNING } else { theme::GOOD },
        );
    }
    for (player, &pos) in &game.cursors {
        if let Some(member) =
            screen.room().members.get(player).filter(|it| !it.away && *player != screen.room().you)
        {
            draw_cursor(buffer, viewport, pos, ['(', ')'], theme::player(member.colour).bold());
        }
    }
    let own = theme::player(screen.colour(screen.room().you)).bg(Color::Indexed(239));
    draw_cursor(buffer, viewport, screen.cursor, ['[', ']'], own.bold());
}

/// Where the cursor is, in the fullest form that fits.
fn position(screen: &RoomScreen, width: u16) -> String {
    let (game, Pos { row, col }) = (&screen.room().game, screen.cursor);
    let size = game.board.size();
    let place = format!(" row {row}/{} · col {col}/{} ", size.rows, size.cols);
    let owner = game.flags.get(&screen.cursor).map(|&owner| screen.room().name(owner));
    let forms = [
        owner.map(|name| format!(" {name}'s flag ·{place}")),
        Some(place),
        Some(format!(" {row},{col} ")),
    ];
    let fits = |form: &String| Line::from(&**form).width() + 2 <= width.into();
    forms.into_iter().flatten().find(fits).unwrap_or_default()
}
