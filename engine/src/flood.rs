//! The flood that a `0` sets off, a word of cells at a time.

use crate::cell_set::{CellSet, locate, widen};
use crate::grid::{Bit, Grid};

/// Opens cells, and tells `on_open` each word's newly opened ones.
pub(crate) struct Flood<'a, F> {
    grid: Grid,
    blank: &'a CellSet,
    flags: &'a CellSet,
    closed: &'a mut CellSet,
    on_open: F,
    /// Open blank cells whose neighbours are still to open. A cell enters once, as it opens, which
    /// keeps the work linear on any board.
    front: Vec<(usize, u64)>,
}

impl<'a, F: FnMut(usize, u64)> Flood<'a, F> {
    pub fn new(
        grid: Grid,
        blank: &'a CellSet,
        flags: &'a CellSet,
        closed: &'a mut CellSet,
        on_open: F,
    ) -> Self {
        Self { grid, blank, flags, closed, on_open, front: Vec::new() }
    }

    /// Opens `start` unless it is flagged or open, and everything that this leads to.
    /// Returns whether `start` opened.
    pub fn spread_from(&mut self, start: Bit) -> bool {
        let (word, mask) = locate(start);
        let opens = self.openable(word) & mask != 0;
        self.open(word, mask);
        while let Some((word, blanks)) = self.front.pop() {
            for near in [word - self.grid.stride, word, word + self.grid.stride] {
                self.open(near - 1, blanks << 63);
                self.open(near, widen(blanks));
                self.open(near + 1, blanks >> 63);
            }
        }
        opens
    }

    fn openable(&self, word: usize) -> u64 {
        self.closed[word] & !self.flags[word]
    }

    #[inline(always)]
    fn open(&mut self, word: usize, cells: u64) {
        let openable = self.openable(word);
        if cells & openable == 0 {
            return;
        }
        let blanks = fill(cells, openable & self.blank[word]);
        let opened = cells & openable | blanks;
        self.closed[word] &= !opened;
        (self.on_open)(word, opened);
        if blanks != 0 {
            self.front.push((word, blanks));
        }
    }
}

/// The unbroken stretches of `track` that hold a bit of `seeds`.
fn fill(seeds: u64, track: u64) -> u64 {
    let mut filled = seeds & track;
    let (mut upward, mut downward) = (track, track);
    for step in [1, 2, 4, 8, 16, 32] {
        filled |= upward & (filled << step) | downward & (filled >> step);
        upward &= upward << step;
        downward &= downward >> step;
    }
    filled
}
