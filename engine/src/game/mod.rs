//! One game, from the first mark to the win or the loss.

mod storage;
mod view;

use std::ops::Range;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::board::{Board, Lives, Mines, Start};
use crate::cell::{Cell, Mark};
use crate::cell_set::{CellSet, locate};
use crate::flood::Flood;
use crate::grid::{Bit, Grid, Pos, Size};
use crate::layout::{Layout, Seed};
use crate::minefield::{Bbbv, Minefield};
use crate::runs::Run;
use crate::saved::Impossible;

/// How far a game has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Nothing has been revealed, and the clock stands at zero.
    Ready,
    /// The clock runs.
    Playing,
    /// Every safe cell is open.
    Won,
    /// No life is left.
    Lost,
}

impl Status {
    /// Whether the game is won or lost.
    pub const fn is_over(self) -> bool {
        matches!(self, Self::Won | Self::Lost)
    }
}

/// What revealing a mine means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mine {
    /// It costs a life, and a loss shows the other mines.
    Hazard,
    /// It costs a life, but others still play the layout, so a loss shows nothing.
    Secret,
    /// It shows as a flag and costs nothing. The game never ends by itself.
    Prize,
}

/// What a player does to a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// Opens it, unless it is flagged.
    Reveal,
    /// Reveals its neighbours, if it is open and as many are flagged or hit as its number says.
    Chord,
    /// Sets its mark, if it is closed.
    Mark(Mark),
}

/// Why a move can't be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum MoveError {
    #[error("that cell is off the board, which has rows 1 to {} and columns 1 to {}", .0.rows, .0.cols)]
    OutOfBounds(Size),
    #[error("the game is over")]
    GameOver,
    #[error("the server couldn't make a no-guess board in time; try again")]
    NoLayout,
}

/// A game of Minesweeper. Apart from what it saves for storage, nothing that it returns tells where
/// a mine is until it is hit or the game is over.
#[derive(Clone)]
pub struct Game {
    grid: Grid,
    mine_count: u32,
    /// Empty while `unlaid` is set.
    field: Minefield,
    unlaid: Option<(Start, Seed)>,
    closed: CellSet,
    flags: CellSet,
    questions: CellSet,
    changed: Changed,
    flag_count: u32,
    hit_count: u32,
    safe_left: u32,
    lives: Lives,
    mine: Mine,
    status: Status,
    /// From the first reveal to the latest move.
    played: Range<Duration>,
}

impl Game {
    /// A game on `board` with every cell closed. A given layout makes no use of `seed`.
    pub fn new(board: &Board, lives: Lives, seed: Seed) -> Self {
        let grid = Grid::new(board.size);
        let (mines, unlaid) = match &board.mines {
            Mines::Random(start) => (CellSet::empty(grid), Some((*start, seed))),
            Mines::Given(mines) => (mines.clone(), None),
        };
        Self {
            grid,
            mine_count: board.mine_count,
            field: Minefield::new(grid, mines),
            unlaid,
            closed: CellSet::full(grid),
            flags: CellSet::empty(grid),
            questions: CellSet::empty(grid),
            changed: Changed { cells: CellSet::empty(grid), words: 0..0 },
            flag_count: 0,
            hit_count: 0,
            safe_left: board.size.area() as u32 - board.mine_count,
            lives,
            mine: Mine::Hazard,
            status: Status::Ready,
            played: Duration::ZERO..Duration::ZERO,
        }
    }

    /// The same game, under another rule for mines.
    #[must_use]
    pub fn with_mines_as(self, mine: Mine) -> Self {
        Self { mine, ..self }
    }

    /// Makes a move at the time `now`, on any clock that doesn't run backwards.
    /// Returns `None` if the rules make nothing of it.
    pub fn play(
        &mut self,
        pos: Pos,
        action: Move,
        now: Duration,
    ) -> Result<Option<Change<'_>>, MoveError> {
        if self.status.is_over() {
            return Err(MoveError::GameOver);
        }
        self.size().check(pos)?;
        if self.awaits_layout(pos, action) {
            return Err(MoveError::NoLayout);
        }
        self.changed.clear();
        let (bit, safe_before) = (self.grid.bit(pos), self.safe_left);
        let mut hits = Vec::new();
        match (action, self.cell_at(bit)) {
            (Move::Mark(mark), Cell::Closed(old)) if mark != old => self.mark(bit, old, mark),
            (Move::Reveal, cell) if cell.is_revealable() => {
                if self.status == Status::Ready {
                    self.begin(pos, now);
                }
                hits = self.open(&[bit]);
            }
            (Move::Chord, Cell::Open(number)) if self.claimed_around(bit) == number => {
                hits = self.open(&self.grid.neighbours(bit));
            }
            _ => {}
        }
        if self.changed.words.is_empty() {
            return Ok(None);
        }
        self.played.end = now;
        self.end_if_decided();
        Ok(Some(Change { game: self, opened: safe_before - self.safe_left, hits }))
    }

    /// Whether this is the first reveal of a no-guess game, whose mines a solver must [lay](Game::lay).
    pub fn awaits_layout(&self, pos: Pos, action: Move) -> bool {
        matches!(self.unlaid, Some((Start::NoGuess, _)))
            && action == Move::Reveal
            && self.cell(pos).is_some_and(|cell| cell != Cell::FLAG)
    }

    /// Lays these mines in a game that hasn't begun, if they suit its board.
    pub fn lay(&mut self, layout: Layout) -> Result<(), Impossible> {
        let suits = layout.size() == self.size() && layout.mines.count() == self.mine_count;
        if !suits || self.status != Status::Ready {
            return Err(Impossible);
        }
        (self.field, self.unlaid) = (Minefield::new(self.grid, layout.mines), None);
        Ok(())
    }

    fn begin(&mut self, first: Pos, now: Duration) {
        if let Some((start, seed)) = self.unlaid.take() {
            let layout = Layout::random(self.grid, self.mine_count, start, first, &seed);
            self.field = Minefield::new(self.grid, layout.mines);
        }
        self.status = Status::Playing;
        self.played.start = now;
    }

    fn mark(&mut self, bit: Bit, old: Mark, new: Mark) {
        self.flags.set(bit, new == Mark::Flag);
        self.questions.set(bit, new == Mark::Question);
        self.flag_count += u32::from(new == Mark::Flag);
        self.flag_count -= u32::from(old == Mark::Flag);
        let (word, mask) = locate(bit);
        self.changed.add(word, mask);
    }

    /// How many neighbours show `F` or `X`.
    fn claimed_around(&self, bit: Bit) -> u8 {
        let is_hit = |near| self.field.mines.contains(near) && !self.closed.contains(near);
        let is_claimed = |near| u8::from(self.flags.contains(near) || is_hit(near));
        self.grid.neighbours(bit).into_iter().map(is_claimed).sum()
    }

    /// Reveals `cells`, and returns the mines among them.
    fn open(&mut self, cells: &[Bit]) -> Vec<Pos> {
        let mut opened = 0;
        let note = |word, mask: u64| {
            self.changed.add(word, mask);
            opened += mask.count_ones();
        };
        let mut flood =
            Flood::new(self.grid, &self.field.blank, &self.flags, &mut self.closed, note);
        let mut hits = Vec::new();
        for &bit in cells {
            if flood.spread_from(bit) && self.field.mines.contains(bit) {
                hits.push(self.grid.pos(bit));
            }
        }
        self.hit_count += hits.len() as u32;
        self.safe_left -= opened - hits.len() as u32;
        hits
    }

    fn end_if_decided(&mut self) {
        self.status = match (self.lives_left(), self.safe_left) {
            _ if self.mine == Mine::Prize => return,
            (0, _) => Status::Lost,
            (_, 0) => Status::Won,
            _ => return,
        };
        for word in self.grid.words() {
            self.changed.add(word, self.exposed_by_the_end(word));
        }
    }

    /// The unflagged mines and wrong flags, which the end of the game shows for what they are.
    fn exposed_by_the_end(&self, word: usize) -> u64 {
        if self.shows_all() {
            self.closed[word] & (self.field.mines[word] ^ self.flags[word])
        } else {
            0
        }
    }

    fn shows_all(&self) -> bool {
        self.status == Status::Won || self.status == Status::Lost && self.mine == Mine::Hazard
    }

    /// The board's dimensions.
    pub fn size(&self) -> Size {
        self.grid.size
    }

    /// How many mines the board has.
    pub fn mine_count(&self) -> u32 {
        self.mine_count
    }

    /// The mine counter: mines less flags and hits. Too many flags make it negative.
    pub fn mines_left(&self) -> i32 {
        match self.status {
            Status::Won => 0,
            _ => self.mine_count as i32 - (self.flag_count + self.hit_count) as i32,
        }
    }

    /// How many more mines it takes to lose.
    pub fn lives_left(&self) -> u32 {
        self.lives.get().saturating_sub(if self.mine == Mine::Prize { 0 } else { self.hit_count })
    }

    /// How many safe cells are still closed.
    pub fn safe_left(&self) -> u32 {
        self.safe_left
    }

    /// How far the game has come.
    pub fn status(&self) -> Status {
        self.status
    }

    /// What the clock shows at the time `now`.
    pub fn elapsed(&self, now: Duration) -> Duration {
        match self.status {
            Status::Ready => Duration::ZERO,
            Status::Playing => now.saturating_sub(self.played.start),
            Status::Won | Status::Lost => self.played.end.saturating_sub(self.played.start),
        }
    }

    /// When the latest move was made, on the clock that [`Game::play`] was given.
    pub fn last_move_at(&self) -> Duration {
        self.played.end
    }

    /// The board's 3BV and how much of it is solved, once the mines are laid. Both say something of
    /// the mines, so keep them from a player whose game is still running.
    pub fn bbbv(&self) -> Option<Bbbv> {
        self.unlaid.is_none().then(|| self.field.bbbv(&self.closed))
    }
}

/// The cells that the latest move changed.
#[derive(Clone)]
struct Changed {
    cells: CellSet,
    /// Bounds the cells, so that a small move on a huge board costs little.
    words: Range<usize>,
}

impl Changed {
    fn add(&mut self, word: usize, mask: u64) {
        self.cells[word] |= mask;
        let first = if self.words.is_empty() { word } else { self.words.start.min(word) };
        self.words = first..self.words.end.max(word + 1);
    }

    fn clear(&mut self) {
        self.cells.clear(std::mem::take(&mut self.words));
    }
}

/// What a move did.
pub struct Change<'a> {
    game: &'a Game,
    /// How many safe cells it opened.
    pub opened: u32,
    /// The mines that it hit.
    pub hits: Vec<Pos>,
}

impl Change<'_> {
    /// Runs that cover every cell that looks different now.
    pub fn runs(&self) -> impl Iterator<Item = Run> {
        let changed = &self.game.changed;
        self.game.runs(changed.words.clone(), |word| changed.cells[word])
    }
}
