//! Boards that the deduction core clears from the first reveal.
//!
//! Where such boards are common, layouts are drawn until one is: a uniform choice among them.
//! Elsewhere one layout is played, and mended wherever the play gets stuck. A mend can spoil an
//! earlier deduction, so that is repeated until a whole game needs none.

use cosweep_engine::{Board, Layout, Pos, Seed, Start};
use rand::{Rng, RngExt};

use crate::Position;
use crate::lattice::{Id, Lattice};
use crate::position::{Due, Kind};

/// Layouts are drawn if one is expected to get stuck in at most this many places.
const MOST_SNAGS_TO_DRAW: f64 = 3.5;
const MOST_DRAWS: usize = 500;
/// The search gives up after playing this many cells, or making this many mends.
const MOST_WORK: usize = 100_000_000;
const MOST_MENDS: usize = 10_000_000;
const LARGEST_TO_MEND_THRICE: usize = 2500;
const ROUNDS_PER_LAYOUT: usize = 100;
/// How far mends may take the count of mines: enough to settle any one number.
const SLACK: i64 = 4;

/// The search ran out of its budget, which no board within the stated limits is known to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no board without a guess was found")]
pub struct NotFound;

/// Lays the mines of `board` for a reveal at `first`, under any start rule. The same state of `rng`
/// gives the same layout on any platform.
pub fn lay(board: &Board, first: Pos, rng: &mut impl Rng) -> Result<Layout, NotFound> {
    if board.start() != Some(Start::NoGuess) {
        return Ok(draw(board, first, rng));
    }
    let mut attempt = Attempt::new(board, first);
    if expected_snags(board) <= MOST_SNAGS_TO_DRAW {
        for _ in 0..MOST_DRAWS {
            let layout = draw(board, first, rng);
            attempt.lay(&layout);
            if attempt.play_anew() {
                return Ok(layout);
            }
        }
    }
    // Mending makes a board easier. Taking the hardest of a few makes up for that.
    let tries = if board.size().area() <= LARGEST_TO_MEND_THRICE { 3 } else { 1 };
    let layouts = (0..tries).map_while(|_| mend(&mut attempt, board, rng));
    layouts.max_by_key(Layout::bbbv).ok_or(NotFound)
}

fn mend(attempt: &mut Attempt, board: &Board, rng: &mut impl Rng) -> Option<Layout> {
    for round in 0..MOST_WORK / (board.size().area() + 1000) {
        // A layout can be mended in circles.
        if round % ROUNDS_PER_LAYOUT == 0 {
            attempt.lay(&draw(board, attempt.first, rng));
        }
        if attempt.play_anew() {
            return Some(attempt.layout());
        }
        attempt.mend_to_the_end(rng)?;
    }
    None
}

fn draw(board: &Board, first: Pos, rng: &mut impl Rng) -> Layout {
    Layout::draw(board, first, &Seed::from(rng.random::<[u8; 32]>()))
}

/// A fit to measurements: a layout needs no guess about once in e to this power.
fn expected_snags(board: &Board) -> f64 {
    let density = f64::from(board.mine_count()) / board.size().area() as f64;
    13.0 * f64::from(board.mine_count()) * (density * density) * (density * density)
}

struct Attempt {
    lattice: Lattice,
    first: Pos,
    is_mine: Vec<bool>,
    numbers: Vec<u8>,
    /// Mines beyond the board's count.
    surplus: i64,
    mends_left: usize,
    position: Position,
}

impl Attempt {
    fn new(board: &Board, first: Pos) -> Self {
        let position = Position::new(board.size(), board.mine_count());
        let lattice = position.lattice;
        let (is_mine, numbers) = (vec![false; lattice.len()], vec![0; lattice.len()]);
        Self { lattice, first, is_mine, numbers, surplus: 0, mends_left: MOST_MENDS, position }
    }

    fn lay(&mut self, layout: &Layout) {
        self.is_mine.fill(false);
        self.numbers.fill(0);
        layout.mines().for_each(|pos| self.flip(self.lattice.id(pos)));
        self.surplus = 0;
    }

    fn layout(&self) -> Layout {
        let mines = self.lattice.cells().filter(|&id| self.is_mine[id]);
        Layout::from_mines(self.lattice.size, mines.map(|id| self.lattice.pos(id)))
    }

    fn flip(&mut self, id: Id) {
        self.is_mine[id] ^= true;
        let change = if self.is_mine[id] { 1 } else { -1 };
        self.surplus += i64::from(change);
        for near in self.lattice.neighbours(id) {
            self.numbers[near] = self.numbers[near].wrapping_add_signed(change);
        }
    }

    fn play_anew(&mut self) -> bool {
        self.position.reset();
        self.position.open(self.lattice.id(self.first), 0);
        self.play_on()
    }

    /// Opens all that can be proved safe, and returns whether that clears the board.
    fn play_on(&mut self) -> bool {
        while let Some(id) = self.position.take_safe() {
            self.position.open(id, self.numbers[id]);
        }
        let mines = self.position.unknown_mines + self.surplus;
        mines == 0 || mines == self.position.unknown_cells as i64
    }

    fn mend_to_the_end(&mut self, rng: &mut impl Rng) -> Option<()> {
        let mut unvisited = self.lattice.cells().peekable();
        loop {
            self.mends_left = self.mends_left.checked_sub(1)?;
            if let Some(number) = self.stuck_number(rng) {
                self.mend(number, rng);
            } else {
                let is_hidden =
                    |id: Id| self.position.kind(id) == Kind::Unknown && !self.is_mine[id];
                while unvisited.next_if(|&id| !is_hidden(id)).is_some() {}
                let Some(&walled_in) = unvisited.peek() else { break };
                self.breach(walled_in);
            }
            if self.play_on() {
                break;
            }
        }
        self.restore_count(rng);
        Some(())
    }

    fn stuck_number(&mut self, rng: &mut impl Rng) -> Option<Id> {
        let Position { frontier, spots, .. } = &mut self.position;
        while !frontier.is_empty() {
            let index = rng.random_range(0..frontier.len() as u32) as usize;
            if spots[frontier[index]].unknown != 0 {
                return Some(frontier[index]);
            }
            frontier.swap_remove(index);
        }
        None
    }

    /// Adds a mine beside `number`, or takes one away. What is taken from one place goes to the
    /// next, which keeps the density even, and changing one cell at a time keeps the board hard.
    fn mend(&mut self, number: Id, rng: &mut impl Rng) {
        let adds = rng.random_range(-SLACK..SLACK) >= self.surplus;
        let cells = self.position.unknown_around(number).filter(|&id| self.is_mine[id] != adds);
        let cells: Vec<Id> = cells.collect();
        let cell = cells[rng.random_range(0..cells.len() as u32) as usize];
        self.flip(cell);
        for number in self.lattice.each(cell, self.position.open_around(cell)) {
            self.position.spots[number].need += if adds { 1 } else { -1 };
            self.position.revisit(number);
        }
    }

    /// Takes out the first known mine on the way from a walled-in cell to the first reveal.
    fn breach(&mut self, mut id: Id) {
        let towards = |from: u32, to: u32| from + u32::from(from < to) - u32::from(from > to);
        while self.position.kind(id) == Kind::Unknown {
            let Pos { row, col } = self.lattice.pos(id);
            id = self
                .lattice
                .id(Pos::new(towards(row, self.first.row), towards(col, self.first.col)));
        }
        self.flip(id);
        let Position { spots, unknown_mines, safe, .. } = &mut self.position;
        (spots[id].kind, spots[id].due) = (Kind::Safe, Due::Never);
        *unknown_mines += 1;
        safe.push(id);
        for near in self.lattice.neighbours(id) {
            // An open cell's number falls with its known mines.
            spots[near].need += i8::from(spots[near].kind != Kind::Open);
        }
    }

    fn restore_count(&mut self, rng: &mut impl Rng) {
        let size = self.lattice.size;
        while self.surplus != 0 {
            let pos = size.pos(rng.random_range(0..size.area() as u32) as usize);
            let is_spared = pos.distance(self.first) <= 1;
            if !is_spared && self.is_mine[self.lattice.id(pos)] == (self.surplus > 0) {
                self.flip(self.lattice.id(pos));
            }
        }
    }
}
