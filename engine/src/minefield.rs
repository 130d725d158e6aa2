//! Where the mines are: laying them, and the numbers that follow from them.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha12Rng;

use crate::board::Start;
use crate::cell_set::{CellSet, bits};
use crate::flood::Flood;
use crate::grid::{Bit, Grid, Pos};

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
        let candidates = (size.area() - spared.len()) as u32;
        let candidate = |nth: u32| {
            let skip = |index, &spare| index + usize::from(index >= spare);
            grid.bit(size.pos(spared.iter().fold(nth as usize, skip)))
        };

        // Floyd's sampling: one draw per mine at any density.
        let mut rng = ChaCha12Rng::from_seed(seed.0);
        let mut mines = CellSet::empty(grid);
        for newest in candidates - mine_count..candidates {
            let drawn = candidate(rng.random_range(0..=newest));
            mines.set(if mines.contains(drawn) { candidate(newest) } else { drawn }, true);
        }
        Self::new(grid, mines)
    }

    pub fn mines_around(&self, bit: Bit) -> u8 {
        self.grid.neighbours(bit).into_iter().map(|near| u8::from(self.mines.contains(near))).sum()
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
