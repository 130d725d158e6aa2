//! Sets of cells, a bit each, so that whole-board work takes 64 cells at a step.

use std::iter;
use std::ops::{Index, IndexMut, Range};

use crate::grid::{Bit, Grid, Size, WORD_BITS};

/// A bit plane, laid out by a [`Grid`]. Indexing gives its words.
#[derive(Clone)]
pub(crate) struct CellSet(Box<[u64]>);

impl CellSet {
    pub fn empty(grid: Grid) -> Self {
        Self(vec![0; grid.word_count()].into())
    }

    pub fn full(grid: Grid) -> Self {
        let mut set = Self::empty(grid);
        let last_word = (1 << (grid.size.cols as usize % WORD_BITS)) - 1;
        for row in set.0[grid.words()].chunks_exact_mut(grid.stride) {
            row.fill(u64::MAX);
            row[grid.stride - 1] = last_word;
        }
        set
    }

    /// An empty set whose bits count the cells in reading order, with no gaps between rows.
    pub fn unbroken(size: Size) -> Self {
        Self(vec![0; size.area() / WORD_BITS + 2].into())
    }

    /// The cells of an [unbroken](CellSet::unbroken) set, as `grid` lays them out.
    pub fn broken_into_rows(&self, grid: Grid) -> Self {
        let mut set = Self::full(grid);
        for (row, words) in set.0[grid.words()].chunks_exact_mut(grid.stride).enumerate() {
            let start = row * grid.size.cols as usize;
            for (word, from) in words.iter_mut().zip(start / WORD_BITS..) {
                let pair = u128::from(self[from + 1]) << WORD_BITS | u128::from(self[from]);
                *word &= (pair >> (start % WORD_BITS)) as u64;
            }
        }
        set
    }

    /// For each of the eight directions, which cells of `word` have a neighbour there in this set.
    pub fn seen_from(&self, grid: Grid, word: usize) -> [u64; 8] {
        let left = |word: usize| self[word] << 1 | self[word - 1] >> 63;
        let right = |word: usize| self[word] >> 1 | self[word + 1] << 63;
        let (up, down) = (word - grid.stride, word + grid.stride);
        [
            left(up),
            self[up],
            right(up),
            left(word),
            right(word),
            left(down),
            self[down],
            right(down),
        ]
    }

    pub fn contains(&self, bit: Bit) -> bool {
        let (word, mask) = locate(bit);
        self[word] & mask != 0
    }

    pub fn set(&mut self, bit: Bit, present: bool) {
        let (word, mask) = locate(bit);
        self[word] = if present { self[word] | mask } else { self[word] & !mask };
    }

    pub fn clear(&mut self, words: Range<usize>) {
        self.0[words].fill(0);
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// The board's other cells.
    pub fn complement(&self, grid: Grid) -> Self {
        let mut others = Self::full(grid);
        others.0.iter_mut().zip(&self.0).for_each(|(others, these)| *others &= !these);
        others
    }

    /// The cells that are neither in this set nor touch it.
    pub fn out_of_reach(&self, grid: Grid) -> Self {
        let mut clear = Self::full(grid);
        for word in grid.words() {
            let reach = widen(self[word]) | self[word - 1] >> 63 | self[word + 1] << 63;
            for near in [word - grid.stride, word, word + grid.stride] {
                clear[near] &= !reach;
            }
        }
        clear
    }
}

impl Index<usize> for CellSet {
    type Output = u64;

    fn index(&self, word: usize) -> &u64 {
        &self.0[word]
    }
}

impl IndexMut<usize> for CellSet {
    fn index_mut(&mut self, word: usize) -> &mut u64 {
        &mut self.0[word]
    }
}

/// The word that holds `bit`, and its mask there.
pub(crate) fn locate(bit: Bit) -> (usize, u64) {
    (bit / WORD_BITS, 1 << (bit % WORD_BITS))
}

/// Adds the left and right neighbours of each cell, within one word.
pub(crate) fn widen(cells: u64) -> u64 {
    cells | cells << 1 | cells >> 1
}

/// The bits of `mask`, taken as word number `word`, in ascending order.
pub(crate) fn bits(word: usize, mut mask: u64) -> impl Iterator<Item = Bit> {
    iter::from_fn(move || {
        let lowest = (mask != 0).then(|| word * WORD_BITS + mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

/// The unbroken stretches of [`bits`].
pub(crate) fn stretches(word: usize, mask: u64) -> impl Iterator<Item = Range<Bit>> {
    let (firsts, lasts) = (mask & !(mask << 1), mask & !(mask >> 1));
    bits(word, firsts).zip(bits(word, lasts)).map(|(first, last)| first..last + 1)
}
