//! Coordinates, and where each cell sits in a board's bit planes.

use std::fmt;
use std::ops::Range;

use crate::MoveError;

/// A cell's place. Rows and columns count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pos {
    /// From the top.
    pub row: u32,
    /// From the left.
    pub col: u32,
}

impl Pos {
    /// The cell in `row` and `col`.
    pub const fn new(row: u32, col: u32) -> Self {
        Self { row, col }
    }

    /// In steps of a chess king, so a neighbour is 1 away.
    pub fn distance(self, other: Self) -> u32 {
        self.row.abs_diff(other.row).max(self.col.abs_diff(other.col))
    }
}

impl fmt::Display for Pos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", self.row, self.col)
    }
}

/// A board's dimensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// The height.
    pub rows: u32,
    /// The width.
    pub cols: u32,
}

impl Size {
    /// A board `rows` high and `cols` wide.
    pub const fn new(rows: u32, cols: u32) -> Self {
        Self { rows, cols }
    }

    /// The number of cells.
    pub const fn area(self) -> usize {
        self.rows as usize * self.cols as usize
    }

    /// The middle cell, or the one above and to the left of the middle.
    pub const fn centre(self) -> Pos {
        Pos::new(self.rows.div_ceil(2), self.cols.div_ceil(2))
    }

    /// Whether `pos` is on the board.
    pub fn contains(self, pos: Pos) -> bool {
        (1..=self.rows).contains(&pos.row) && (1..=self.cols).contains(&pos.col)
    }

    /// [`Size::contains`], as a result.
    pub fn check(self, pos: Pos) -> Result<(), MoveError> {
        self.contains(pos).then_some(()).ok_or(MoveError::OutOfBounds(self))
    }

    /// Whether both sides are between 1 and `longest`.
    pub fn fits(self, longest: u32) -> bool {
        Self::new(longest, longest).contains(Pos::new(self.rows, self.cols))
    }

    /// The place of `pos` in reading order, from 0.
    pub const fn index(self, pos: Pos) -> usize {
        (pos.row as usize - 1) * self.cols as usize + pos.col as usize - 1
    }

    /// The inverse of [`Size::index`].
    pub const fn pos(self, index: usize) -> Pos {
        Pos::new(index as u32 / self.cols + 1, index as u32 % self.cols + 1)
    }

    /// `pos` and the cells that touch it, in reading order.
    pub fn block(self, pos: Pos) -> impl Iterator<Item = Pos> {
        let near = |centre: u32| centre.saturating_sub(1)..=centre.saturating_add(1);
        near(pos.row)
            .flat_map(move |row| near(pos.col).map(move |col| Pos::new(row, col)))
            .filter(move |&pos| self.contains(pos))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}

pub(crate) const WORD_BITS: usize = u64::BITS as usize;

/// A cell's index in a bit plane.
pub(crate) type Bit = usize;

/// The shape of a board's bit planes.
///
/// Each row starts a word and ends in at least one spare bit, and there is a spare row and word at
/// both ends. Every cell so has eight neighbours at fixed offsets, and no code treats edges apart.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    pub size: Size,
    /// Words per row.
    pub stride: usize,
}

impl Grid {
    pub fn new(size: Size) -> Self {
        Self { size, stride: size.cols as usize / WORD_BITS + 1 }
    }

    pub fn word_count(self) -> usize {
        self.first_word(self.size.rows + 2) + 1
    }

    pub fn first_word(self, row: u32) -> usize {
        row as usize * self.stride + 1
    }

    /// The words that hold cells.
    pub fn words(self) -> Range<usize> {
        self.first_word(1)..self.first_word(self.size.rows + 1)
    }

    pub fn bit(self, pos: Pos) -> Bit {
        self.first_word(pos.row) * WORD_BITS + pos.col as usize - 1
    }

    pub fn pos(self, bit: Bit) -> Pos {
        let (offset, row_bits) = ((bit - WORD_BITS) as u32, (self.stride * WORD_BITS) as u32);
        Pos::new(offset / row_bits, offset % row_bits + 1)
    }

    /// The eight bits around `bit`. Those off the board are in no set.
    pub fn neighbours(self, bit: Bit) -> [Bit; 8] {
        let (above, below) = (bit - self.stride * WORD_BITS, bit + self.stride * WORD_BITS);
        [above - 1, above, above + 1, bit - 1, bit + 1, below - 1, below, below + 1]
    }
}
