//! Draws the board. The work depends on the window's size, not the board's.

use cosweep_protocol::{Cell, Mark, Pos};
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Widget};

use super::state::RoomScreen;
use super::viewport::{Axis, Viewport};
use crate::tui::theme::{self, Theme};

pub fn draw(buffer: &mut Buffer, area: Rect, theme: Theme, screen: &mut RoomScreen) {
    let inner = area.inner(Margin::new(1, 1));
    screen.viewport.place(screen.seated.room.game.board.size(), inner);
    let (game, viewport) = (&screen.room().game, &screen.viewport);
    let border = Block::bordered().border_type(BorderType::Rounded).style(theme::BOARD);
    border.title(Line::from(position(screen, area.width)).right_aligned()).render(area, buffer);
    draw_scrollbars(buffer, inner, viewport);

    for (pos, spot) in viewport.cells().filter_map(|pos| Some((pos, viewport.spot(pos)?))) {
        let cell = game.board.cell(pos).unwrap_or(Cell::UNTOUCHED);
        let owner = (cell == Cell::FLAG).then(|| screen.colour(*game.flags.get(&pos)?)).flatten();
        let (symbol, style) = theme.cell(cell, owner);
        buffer[spot].set_char(symbol).set_style(style);
    }
    for pos in screen.flash.iter().flat_map(|&(number, _)| game.board.size().block(number)) {
        if let (Some(Cell::Closed(Mark::None | Mark::Question)), Some(spot)) =
            (game.board.cell(pos), viewport.spot(pos))
        {
            buffer[spot].set_style(theme::FLASH);
        }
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

fn draw_cursor(
    buffer: &mut Buffer,
    viewport: &Viewport,
    pos: Pos,
    brackets: [char; 2],
    style: Style,
) {
    let Some(spot) = viewport.spot(pos) else { return };
    buffer[(spot.x - 1, spot.y)].set_char(brackets[0]).set_style(style);
    buffer[(spot.x + 1, spot.y)].set_char(brackets[1]).set_style(style);
    if Some(buffer[spot].bg) == theme::BOARD.bg {
        buffer[spot].set_style(Style { bg: style.bg, ..Style::new() });
    }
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

/// Thickens the right and bottom borders along the part of the board that is in view.
fn draw_scrollbars(buffer: &mut Buffer, inner: Rect, viewport: &Viewport) {
    let thumb = |Axis { skipped, shown, total }: Axis, track: u16| {
        if shown == total || shown == 0 {
            return 0..0;
        }
        let length = (u32::from(track) * shown).div_ceil(total);
        let start = ((u32::from(track) - length) * skipped / (total - shown)) as u16;
        start..start + length as u16
    };
    let (rows, cols) = viewport.axes();
    for y in thumb(rows, inner.height) {
        buffer[(inner.right(), inner.y + y)].set_char('┃').set_style(theme::player(None));
    }
    for x in thumb(cols, inner.width) {
        buffer[(inner.x + x, inner.bottom())].set_char('━').set_style(theme::player(None));
    }
}
