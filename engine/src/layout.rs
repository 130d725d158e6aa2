//! Where the mines are, and how they are drawn.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha12Rng;

use crate::board::{Board, Mines, Start};
use crate::cell_set::{CellSet, bits};
use crate::grid::{Grid, Pos, Size};
use crate::minefield::Minefield;

/// The secret that a board's mines come from. It can't be printed or serialised.
#[derive(Clone)]
pub struct Seed([u8; 32]);

impl From<[u8; 32]> for Seed {
    fn from(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }
}

/// The mines of one board. It must never reach a client while its game runs.
#[derive(Clone)]
pub struct Layout {
    pub(crate) grid: Grid,
    pub(crate) mines: CellSet,
}

impl Layout {
    /// Picks uniformly among the layouts that spare a reveal at `first` as `board` promises. For
    /// [`Start::NoGuess`] that is only the opening: the rest takes a solver.
    pub fn draw(board: &Board, first: Pos, seed: &Seed) -> Self {
        let grid = Grid::new(board.size);
        match &board.mines {
            Mines::Random(start) => Self::random(grid, board.mine_count, *start, first, seed),
            Mines::Given(mines) => Self { grid, mines: mines.clone() },
        }
    }

    pub(crate) fn random(
        grid: Grid,
        mine_count: u32,
        start: Start,
        first: Pos,
        seed: &Seed,
    ) -> Self {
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
        Self { grid, mines: mines.broken_into_rows(grid) }
    }

    /// A layout with these mines, which must be on the board.
    pub fn from_mines(size: Size, cells: impl IntoIterator<Item = Pos>) -> Self {
        let grid = Grid::new(size);
        let mut mines = CellSet::empty(grid);
        for pos in cells {
            assert!(size.contains(pos), "a mine at {pos} is off a {size} board");
            mines.set(grid.bit(pos), true);
        }
        Self { grid, mines }
    }

    /// The board's dimensions.
    pub fn size(&self) -> Size {
        self.grid.size
    }

    /// In reading order.
    pub fn mines(&self) -> impl Iterator<Item = Pos> {
        self.cells(&self.mines)
    }

    fn cells(&self, set: &CellSet) -> impl Iterator<Item = Pos> {
        self.grid.words().flat_map(|word| bits(word, set[word])).map(|bit| self.grid.pos(bit))
    }

    /// Rows of `*` and `.`.
    pub fn rows(&self) -> Vec<String> {
        let Size { rows, cols } = self.size();
        let glyph = |pos| if self.mines.contains(self.grid.bit(pos)) { '*' } else { '.' };
        (1..=rows).map(|row| (1..=cols).map(|col| glyph(Pos::new(row, col))).collect()).collect()
    }

    /// The `0` that is nearest to `pos`, or else the nearest safe cell.
    pub fn opening_near(&self, pos: Pos) -> Pos {
        let nearest = |set: CellSet| self.cells(&set).min_by_key(|cell| cell.distance(pos));
        let blank = nearest(self.mines.out_of_reach(self.grid));
        blank.or_else(|| nearest(self.mines.complement(self.grid))).unwrap_or(pos)
    }

    /// The fewest reveals that clear the board.
    pub fn bbbv(&self) -> u32 {
        Minefield::new(self.grid, self.mines.clone()).bbbv(&CellSet::full(self.grid)).total
    }
}
