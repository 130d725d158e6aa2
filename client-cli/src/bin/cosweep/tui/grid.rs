//! Draws a board in its frame. The work depends on the window's size, not the board's.

use std::ops::Range;

use cosweep_protocol::{Cell, Pos};
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Widget};

use super::theme::{self, Theme};
use super::viewport::{Axis, Viewport};

pub struct Grid<'a> {
    pub cell: &'a dyn Fn(Pos) -> Option<Cell>,
    pub title: String,
    /// The colour of the flag on a cell.
    pub owner: &'a dyn Fn(Pos) -> Option<u8>,
}

/// The frame around a board or a minimap.
pub fn border() -> Block<'static> {
    Block::bordered().border_type(BorderType::Rounded).style(theme::BOARD)
}

pub fn inside(area: Rect) -> Rect {
    area.inner(Margin::new(1, 1))
}

impl Grid<'_> {
    /// The viewport has been placed [inside] `area`.
    pub fn draw(self, buffer: &mut Buffer, area: Rect, theme: Theme, viewport: &Viewport) {
        border().title(Line::from(self.title).right_aligned()).render(area, buffer);
        draw_scrollbars(buffer, inside(area), viewport);
        for (pos, spot) in viewport.cells().filter_map(|pos| Some((pos, viewport.spot(pos)?))) {
            let cell = (self.cell)(pos).unwrap_or(Cell::UNTOUCHED);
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

/// Draws `symbol` in place of each of `cells`.
pub fn replace(
    buffer: &mut Buffer,
    viewport: &Viewport,
    cells: impl IntoIterator<Item = Pos>,
    (symbol, style): (char, Style),
) {
    for spot in cells.into_iter().filter_map(|pos| viewport.spot(pos)) {
        buffer[spot].set_char(symbol).set_style(style);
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
    let (rows, cols) = viewport.axes();
    draw_scrollbar(buffer, inner, rows.skipped as usize, rows.total as usize);
    for x in thumb(cols, inner.width) {
        buffer[(inner.x + x, inner.bottom())].set_char('━');
    }
}

/// Thickens the border to the right of `inner`, which shows `total` lines from line `skipped` on.
pub fn draw_scrollbar(buffer: &mut Buffer, inner: Rect, skipped: usize, total: usize) {
    let lines = Axis { skipped: skipped as u32, shown: inner.height.into(), total: total as u32 };
    for y in thumb(lines, inner.height) {
        buffer.cell_mut((inner.right(), inner.y + y)).map(|cell| cell.set_char('┃'));
    }
}

/// The part of a scrollbar's `track` that stands for what is in view.
fn thumb(Axis { skipped, shown, total }: Axis, track: u16) -> Range<u16> {
    if shown >= total || shown == 0 {
        return 0..0;
    }
    let length = (u32::from(track) * shown).div_ceil(total);
    let start = ((u32::from(track) - length) * skipped / (total - shown)) as u16;
    start..start + length as u16
}
