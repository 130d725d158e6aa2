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

    /// The fewest reveals that clear the board: one per opening, and one per cell that none opens.
    pub fn bbbv(&self) -> u32 {
        let (no_flags, mut closed) = (CellSet::empty(self.grid), CellSet::full(self.grid));
        let mut flood = Flood::new(self.grid, &self.blank, &no_flags, &mut closed, |_, _| {});
        let mut openings = 0;
        for word in self.grid.words() {
            let blanks = self.blank[word];
            let firsts_of_stretches = blanks & !(blanks << 1);
            openings +=
                bits(word, firsts_of_stretches).filter(|&bit| flood.spread_from(bit)).count();
        }
        openings as u32 + closed.count() - self.mines.count()
    }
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
