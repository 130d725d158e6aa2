//! The part of the board that is on screen, and where.

use cosweep_protocol::{Pos, Size};
use ratatui::layout::{Position, Rect};

/// A cell takes a gap and a symbol. The gaps on both sides of a symbol hold a cursor's brackets.
const CELL_WIDTH: u16 = 2;
/// The cursor stays this far from an edge that can scroll, so that its neighbours are in view.
const MARGIN: u32 = 2;

#[derive(Default)]
pub struct Viewport {
    area: Rect,
    rows: Axis,
    cols: Axis,
    /// Brought into view at the next frame, when the area is known.
    wanted: Option<Pos>,
}

#[derive(Clone, Copy, Default)]
pub struct Axis {
    /// Cells before the first that is shown.
    pub skipped: u32,
    pub shown: u32,
    pub total: u32,
}

impl Axis {
    fn resize(&mut self, total: u32, room: u16, wanted: Option<u32>) {
        let is_new = std::mem::replace(&mut self.total, total) != total;
        self.shown = total.min(room.into());
        if is_new {
            self.skipped = (total - self.shown) / 2;
        }
        if let Some(at) = wanted {
            let margin = MARGIN.min(self.shown.saturating_sub(1) / 2);
            self.skipped = self.skipped.min(at.saturating_sub(margin + 1));
            self.skipped = self.skipped.max((at + margin).saturating_sub(self.shown));
        }
        self.scroll(0);
    }

    fn scroll(&mut self, by: i64) {
        self.skipped =
            (i64::from(self.skipped) + by).clamp(0, (self.total - self.shown).into()) as u32;
    }

    fn offset(self, at: u32) -> Option<u16> {
        at.checked_sub(self.skipped + 1)
            .filter(|&offset| offset < self.shown)
            .map(|offset| offset as u16)
    }
}

impl Viewport {
    /// The columns and lines that `size` needs, as far as `room` allows.
    pub fn extent(size: Size, room: (u16, u16)) -> (u16, u16) {
        let cols = (size.cols as u16).min(room.0.saturating_sub(1) / CELL_WIDTH);
        (cols * CELL_WIDTH + 1, (size.rows as u16).min(room.1))
    }

    pub fn place(&mut self, size: Size, area: Rect) {
        let wanted = self.wanted.take();
        self.area = area;
        self.rows.resize(size.rows, area.height, wanted.map(|pos| pos.row));
        self.cols.resize(
            size.cols,
            area.width.saturating_sub(1) / CELL_WIDTH,
            wanted.map(|pos| pos.col),
        );
    }

    pub fn bring_into_view(&mut self, pos: Pos) {
        self.wanted = Some(pos);
    }

    /// No click reaches the board until it is [placed](Self::place) again.
    pub fn hide(&mut self) {
        self.area = Rect::ZERO;
    }

    /// Whether `pos` is in view, or will be in the next frame.
    pub fn will_show(&self, pos: Pos) -> bool {
        !self.area.is_empty() && (self.wanted == Some(pos) || self.spot(pos).is_some())
    }

    pub fn scroll(&mut self, rows: i64, cols: i64) {
        self.rows.scroll(rows);
        self.cols.scroll(cols);
    }

    pub fn axes(&self) -> (Axis, Axis) {
        (self.rows, self.cols)
    }

    /// Whether a part of the board is out of view.
    pub fn scrolls(&self) -> bool {
        self.rows.shown < self.rows.total || self.cols.shown < self.cols.total
    }

    pub fn shown(&self) -> Size {
        Size::new(self.rows.shown, self.cols.shown)
    }

    /// Every cell in view.
    pub fn cells(&self) -> impl Iterator<Item = Pos> {
        let range = |axis: Axis| axis.skipped + 1..=axis.skipped + axis.shown;
        range(self.rows).flat_map(move |row| range(self.cols).map(move |col| Pos::new(row, col)))
    }

    /// Where the symbol of `pos` goes, if it is in view.
    pub fn spot(&self, pos: Pos) -> Option<Position> {
        let (row, col) = (self.rows.offset(pos.row)?, self.cols.offset(pos.col)?);
        Some(Position::new(self.area.x + col * CELL_WIDTH + 1, self.area.y + row))
    }

    /// The cell under the mouse. A gap counts for the cell to its left, whose symbol may spill into it.
    pub fn cell_at(&self, spot: Position) -> Option<Pos> {
        if !self.area.contains(spot) {
            return None;
        }
        let col = (spot.x - self.area.x).saturating_sub(1) / CELL_WIDTH;
        let pos = Pos::new(
            self.rows.skipped + u32::from(spot.y - self.area.y) + 1,
            self.cols.skipped + u32::from(col) + 1,
        );
        self.spot(pos).map(|_| pos)
    }
}
