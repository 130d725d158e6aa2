//! The grid that a client keeps.

use std::fmt;
use std::slice::ChunksExact;

use cosweep_engine::{Board, Cell, Pos, Size};

use crate::ViewError;
use crate::game::Run;

/// A character for each cell. It displays as bare rows, each ending in a newline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardView {
    size: Size,
    glyphs: Vec<u8>,
}

impl BoardView {
    /// A board with every cell closed.
    pub fn new(size: Size) -> Result<Self, ViewError> {
        if !size.fits(Board::LONGEST_SIDE) {
            return Err(ViewError::Size(size));
        }
        Ok(Self { size, glyphs: vec![Cell::UNTOUCHED.glyph(); size.area()] })
    }

    /// The board's dimensions.
    pub fn size(&self) -> Size {
        self.size
    }

    /// What shows at `pos`, if it is on the board.
    pub fn cell(&self, pos: Pos) -> Option<Cell> {
        self.size.contains(pos).then(|| Cell::from_glyph(self.glyphs[self.size.index(pos)]))?
    }

    /// Whether `pos` is on the board, closed and without a flag.
    pub fn is_revealable(&self, pos: Pos) -> bool {
        self.cell(pos).is_some_and(Cell::is_revealable)
    }

    /// Shows `cell` at `pos`, if that is on the board.
    pub fn set(&mut self, pos: Pos, cell: Cell) {
        if self.size.contains(pos) {
            self.glyphs[self.size.index(pos)] = cell.glyph();
        }
    }

    /// In reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.glyphs.iter().map(|&glyph| Cell::from_glyph(glyph).unwrap_or(Cell::UNTOUCHED))
    }

    /// The rows from the top, in ASCII.
    pub fn rows(&self) -> ChunksExact<'_, u8> {
        self.glyphs.chunks_exact(self.size.cols as usize)
    }

    /// Writes `runs` over the cells that they cover.
    pub fn apply(&mut self, runs: &[Run]) -> Result<(), ViewError> {
        for Run(row, col, text) in runs {
            let start = Pos::new(*row, *col);
            let fits =
                self.size.contains(start) && text.len() <= (self.size.cols - col + 1) as usize;
            if !fits
                || !text.bytes().fold(true, |all, glyph| all & Cell::from_glyph(glyph).is_some())
            {
                return Err(ViewError::Run(start));
            }
            self.glyphs[self.size.index(start)..][..text.len()].copy_from_slice(text.as_bytes());
        }
        Ok(())
    }
}

impl fmt::Display for BoardView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rows().try_for_each(|row| writeln!(f, "{}", String::from_utf8_lossy(row)))
    }
}
