//! Draws a board in its frame. The work depends on the window's size, not the board's.

use cosweep_protocol::{BoardView, Cell, Pos};
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Widget};

use super::theme::{self, Theme};
use super::viewport::{Axis, Viewport};

pub struct Grid<'a> {
    pub board: &'a BoardView,
    pub title: String,
    /// The colour of the flag on a cell.
    pub owner: &'a dyn Fn(Pos) -> Option<u8>,
}

pub fn inside(area: Rect) -> Rect {
    area.inner(Margin::new(1, 1))
}

impl Grid<'_> {
    /// The viewport has been placed [inside] `area`.
    pub fn draw(self, buffer: &mut Buffer, area: Rect, theme: Theme, viewport: &Viewport) {
        let border = Block::bordered().border_type(BorderType::Rounded).style(theme::BOARD);
        border.title(Line::from(self.title).right_aligned()).render(area, buffer);
        draw_scrollbars(buffer, inside(area), viewport);
        for (pos, spot) in viewport.cells().filter_map(|pos| Some((pos, viewport.spot(pos)?))) {
            let cell = self.board.cell(pos).unwrap_or(Cell::UNTOUCHED);
            let (symbol, style) =
                theme.cell(cell, (cell == Cell::FLAG).then(|| (self.owner)(pos)).flatten());
            buffer[spot].set_char(symbol).set_style(style);
        }
    }
}

pub fn highlight(
    buffer: &mut Buffer,
    viewport: &Viewport,
    cells: impl IntoIterator<Item = Pos>,
    style: Style,
) {
    for spot in cells.into_iter().filter_map(|pos| viewport.spot(pos)) {
        buffer[spot].set_style(style);
    }
}

pub fn draw_cursor(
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
