//! Boards and games as plain data, for storage. These hold the mines, and must never reach a client.
//!
//! A set of cells is a bitmap: rows from the top, each padded to whole bytes, with the leftmost cell
//! in the lowest bit. The order of the fields here is part of the stored format.

use serde::{Deserialize, Serialize};

use crate::board::{Board, Mines, Start};
use crate::cell_set::CellSet;
use crate::grid::{Grid, Size};

/// Saved data that describes no possible board or game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the saved game is impossible")]
pub struct Impossible;

/// A set of cells.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub struct Bitmap(Vec<u8>);

impl Bitmap {
    pub(crate) fn of(set: &CellSet, grid: Grid) -> Self {
        let row_bytes = grid.size.cols.div_ceil(8) as usize;
        let row =
            |row| (grid.first_word(row)..).flat_map(|word| set[word].to_le_bytes()).take(row_bytes);
        Self((1..=grid.size.rows).flat_map(row).collect())
    }

    pub(crate) fn to_set(&self, grid: Grid) -> Result<CellSet, Impossible> {
        let row_bytes = grid.size.cols.div_ceil(8) as usize;
        if self.0.len() != row_bytes * grid.size.rows as usize {
            return Err(Impossible);
        }
        let mut set = CellSet::full(grid);
        for (row, bytes) in (1..).zip(self.0.chunks(row_bytes)) {
            for (word, bytes) in (grid.first_word(row)..).zip(bytes.chunks(8)) {
                set[word] &= bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            }
        }
        Ok(set)
    }
}

/// A [`Board`], apart from its [first cell](Board::first).
#[derive(Serialize, Deserialize)]
pub struct SavedBoard {
    rows: u32,
    cols: u32,
    mines: SavedMines,
}

#[derive(Serialize, Deserialize)]
enum SavedMines {
    Random(u32, Start),
    Given(Bitmap),
}

impl Board {
    /// The board as plain data.
    pub fn save(&self) -> SavedBoard {
        let mines = match &self.mines {
            Mines::Random(start) => SavedMines::Random(self.mine_count, *start),
            Mines::Given(mines) => SavedMines::Given(Bitmap::of(mines, Grid::new(self.size))),
        };
        SavedBoard { rows: self.size.rows, cols: self.size.cols, mines }
    }

    /// The inverse of [`Board::save`].
    pub fn restore(saved: &SavedBoard) -> Result<Self, Impossible> {
        let size = Size::new(saved.rows, saved.cols);
        match &saved.mines {
            SavedMines::Random(count, start) => Self::random(size, *count, *start).ok(),
            SavedMines::Given(mines) if size.fits(Self::LONGEST_SIDE) => {
                Self::given(size, mines.to_set(Grid::new(size))?).ok()
            }
            SavedMines::Given(_) => None,
        }
        .ok_or(Impossible)
    }
}

/// What has been done in a [`Game`](crate::Game). A set that is absent is empty.
#[derive(Serialize, Deserialize)]
pub struct SavedGame {
    pub(crate) mines: Option<Bitmap>,
    pub(crate) open: Option<Bitmap>,
    pub(crate) flags: Option<Bitmap>,
    pub(crate) questions: Option<Bitmap>,
    pub(crate) first_reveal_ms: u64,
    pub(crate) latest_move_ms: u64,
}
