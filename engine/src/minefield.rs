//! Where the mines are: laying them, and the numbers that follow from them.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha12Rng;

use crate::board::Start;
use crate::cell_set::{CellSet, bits};
use crate::flood::Flood;
use crate::grid::{Bit, Grid, Pos, WORD_BITS};

/// The secret that a board's mines come from. It can't be printed or serialised.
#[derive(Clone)]
pub struct Seed([u8; 32]);

impl From<[u8; 32]> for Seed {
    fn from(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }
}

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

    /// Picks uniformly among the layouts that keep the promise of `start` to a reveal at `first`.
    pub fn lay(grid: Grid, mine_count: u32, start: Start, first: Pos, seed: &Seed) -> Self {
        let size = grid.size;
        let mut spared: Vec<usize> = size.block(first).map(|pos| size.index(pos)).collect();
        if start == Start::Safe || spared.len() + mine_count as usize > size.area() {
            spared = vec![size.index(first)];
        }
        let candidates = size.area() - spared.len();

        // Floyd's sampling takes one draw per mine at any density. It picks among the first cells,
        // and a mine on a spared one then moves to that cell's stand-in among the last.
        let mut rng = ChaCha12Rng::from_seed(seed.0);
        let mut mines = CellSet::unbroken(size);
        for newest in candidates - mine_count as usize..candidates {
            let drawn = rng.random_range(0..=newest as u32) as usize;
            mines.set(if mines.contains(drawn) { newest } else { drawn }, true);
        }
        let stand_ins = (candidates..size.area()).filter(|index| !spared.contains(index));
        for (&spare, stand_in) in spared.iter().zip(stand_ins) {
            mines.set(stand_in, mines.contains(spare));
            mines.set(spare, false);
        }
        Self::new(grid, mines.broken_into_rows(grid))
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
