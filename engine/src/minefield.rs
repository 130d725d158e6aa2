//! The numbers that follow from where the mines are.

use crate::cell_set::{CellSet, bits};
use crate::flood::Flood;
use crate::grid::{Bit, Grid, WORD_BITS};

#[derive(Clone)]
pub(crate) struct Minefield {
    grid: Grid,
    pub mines: CellSet,
    /// The safe cells that show `0`.
    pub blank: CellSet,
}

impl Minefield {
    pub fn new(grid: Grid, mines: CellSet) -> Self {
        Self { grid, blank: mines.out_of_reach(grid), mines }
    }

    /// The numbers on the cells of `word`.
    pub fn numbers(&self, word: usize) -> Numbers {
        let mut numbers = Numbers([0; 4]);
        for mut carry in self.mines.seen_from(self.grid, word) {
            for digit in &mut numbers.0 {
                (*digit, carry) = (*digit ^ carry, *digit & carry);
            }
        }
        numbers
    }

    pub fn mines_around(&self, bit: Bit) -> u8 {
        self.numbers(bit / WORD_BITS).eight_from(bit % WORD_BITS)[0]
    }

    /// The board's 3BV, and how much of it is solved while the cells in `closed` are still closed.
    pub fn bbbv(&self, closed: &CellSet) -> Bbbv {
        let no_flags = CellSet::empty(self.grid);
        let mut unflooded = CellSet::full(self.grid);
        let mut flood = Flood::new(self.grid, &self.blank, &no_flags, &mut unflooded, |_, _| {});
        // An opening floods only once, so the second count leaves out what the first has found.
        let mut count_openings = |among: &dyn Fn(usize) -> u64| {
            let starts = self.grid.words().flat_map(|word| {
                let blanks = self.blank[word] & among(word);
                bits(word, blanks & !(blanks << 1))
            });
            starts.filter(|&bit| flood.spread_from(bit)).count() as u32
        };
        let unsolved_openings = count_openings(&|word| closed[word]);
        let solved_openings = count_openings(&|word| !closed[word]);

        let mut bbbv = Bbbv { total: unsolved_openings + solved_openings, solved: solved_openings };
        for word in self.grid.words() {
            let lone_numbers = unflooded[word] & !self.mines[word];
            bbbv.total += lone_numbers.count_ones();
            bbbv.solved += (lone_numbers & !closed[word]).count_ones();
        }
        bbbv
    }
}

/// A board's 3BV, and how much of it a game has solved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bbbv {
    /// The fewest reveals that clear the board: one per opening, and one per cell that none opens.
    pub total: u32,
    /// The openings whose every `0` is open, and the open cells that belong to no opening.
    pub solved: u32,
}

/// The numbers on a word of cells, as a word for each binary digit.
pub(crate) struct Numbers([u64; 4]);

impl Numbers {
    /// Those of the cell at `offset` and the seven after it.
    pub fn eight_from(&self, offset: usize) -> [u8; 8] {
        const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);
        const NTH_BIT_OF_NTH_BYTE: u64 = u64::from_le_bytes([1, 2, 4, 8, 16, 32, 64, 128]);
        let byte_for_each_bit = |bits: u64| {
            let isolated = ((bits & 0xff) * EACH_BYTE) & NTH_BIT_OF_NTH_BYTE;
            (isolated + 0x7f * EACH_BYTE) >> 7 & EACH_BYTE
        };
        let digits = self.0.iter().rev().map(|digit| byte_for_each_bit(digit >> offset));
        digits.fold(0, |numbers, digit| numbers << 1 | digit).to_le_bytes()
    }
}
