//! Saving a game, and taking it up again.

use std::time::Duration;

use super::{Game, Status};
use crate::cell_set::CellSet;
use crate::layout::Layout;
use crate::saved::{Bitmap, Impossible, SavedGame};

impl Game {
    /// The mines, once they are laid.
    pub fn layout(&self) -> Option<Layout> {
        self.unlaid.is_none().then(|| Layout { grid: self.grid, mines: self.field.mines.clone() })
    }

    /// Lays saved mines in a game that hasn't begun.
    pub fn restore_mines(&mut self, mines: &Bitmap) -> Result<(), Impossible> {
        self.lay(Layout { grid: self.grid, mines: mines.to_set(self.grid)? })
    }

    /// The layout is saved rather than its seed, so that a stored game doesn't depend on how mines
    /// are drawn.
    pub fn save_mines(&self) -> Option<Bitmap> {
        self.unlaid.is_none().then(|| Bitmap::of(&self.field.mines, self.grid))
    }

    /// The game as plain data.
    pub fn save(&self) -> SavedGame {
        let unless_empty = |set: &CellSet| (set.count() > 0).then(|| Bitmap::of(set, self.grid));
        SavedGame {
            mines: self.save_mines().filter(|_| self.status != Status::Ready),
            open: unless_empty(&self.closed.complement(self.grid)),
            flags: unless_empty(&self.flags),
            questions: unless_empty(&self.questions),
            first_reveal_ms: self.played.start.as_millis() as u64,
            latest_move_ms: self.played.end.as_millis() as u64,
        }
    }

    /// Brings a new game, on the same board and lives, to where a saved one stood.
    pub fn restore(mut self, saved: &SavedGame) -> Result<Self, Impossible> {
        saved.mines.as_ref().map(|mines| self.restore_mines(mines)).transpose()?;
        let grid = self.grid;
        let set = |bitmap: &Option<Bitmap>| {
            bitmap.as_ref().map_or(Ok(CellSet::empty(grid)), |it| it.to_set(grid))
        };
        let open = set(&saved.open)?;
        (self.flags, self.questions) = (set(&saved.flags)?, set(&saved.questions)?);
        self.closed = open.complement(grid);

        let open_among = |set: &CellSet| {
            grid.words().map(|word| (open[word] & set[word]).count_ones()).sum::<u32>()
        };
        self.flag_count = self.flags.count();
        self.hit_count = open_among(&self.field.mines);
        if open_among(&self.flags) > 0 || (open.count() > 0) != saved.mines.is_some() {
            return Err(Impossible);
        }
        self.safe_left -= open.count() - self.hit_count;
        self.played = Duration::from_millis(saved.first_reveal_ms)
            ..Duration::from_millis(saved.latest_move_ms);
        if saved.mines.is_some() {
            self.status = Status::Playing;
            self.end_if_decided();
        }
        Ok(self)
    }
}
