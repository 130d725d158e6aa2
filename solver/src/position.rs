//! What is known of each cell, kept current as cells open.

use std::collections::VecDeque;

use cosweep_engine::{Cell, Pos, Size};

use crate::Unsolved;
use crate::lattice::{Around, Id, Lattice};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Unknown,
    Mine,
    /// Still closed.
    Safe,
    Open,
    Margin,
}

#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub kind: Kind,
    pub unknown: Around,
    /// Its number, if it is open, less the known mines around it.
    pub need: i8,
    /// Which rule is still to look at it.
    pub due: Due,
}

impl Spot {
    pub const MARGIN: Self = Self { kind: Kind::Margin, unknown: 0, need: 0, due: Due::Never };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Due {
    /// It is no number, or has nothing more to tell.
    Never,
    /// Until something next to it changes.
    Resting,
    Single,
    Pair,
}

/// The numbers that decided a cell, and when.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reason {
    /// From 1; 0 if the cell was seen, not deduced.
    pub order: u32,
    pub numbers: [u32; 2],
}

/// A board as a player sees it, and what has been deduced from that. No flag is trusted.
#[derive(Clone)]
pub struct Position {
    pub(crate) lattice: Lattice,
    pub(crate) mine_count: u32,
    pub(crate) spots: Vec<Spot>,
    pub(crate) unknown_cells: usize,
    pub(crate) unknown_mines: i64,
    /// Holds every number with an unknown neighbour, and some that have none by now.
    pub(crate) frontier: Vec<Id>,
    /// Holds every cell that is safe and closed, and some that are open by now.
    pub(crate) safe: Vec<Id>,
    pub(crate) due_single: VecDeque<Id>,
    pub(crate) due_pair: Vec<Id>,
    pub(crate) contradiction: Option<Id>,
    /// By cell. Empty unless a hint has asked for them.
    pub(crate) reasons: Vec<Reason>,
    pub(crate) deductions: u32,
}

impl Position {
    /// A board with every cell closed.
    pub fn new(size: Size, mine_count: u32) -> Self {
        let mut position = Self {
            lattice: Lattice::new(size),
            mine_count,
            spots: Vec::new(),
            unknown_cells: 0,
            unknown_mines: 0,
            frontier: Vec::new(),
            safe: Vec::new(),
            due_single: VecDeque::new(),
            due_pair: Vec::new(),
            contradiction: None,
            reasons: Vec::new(),
            deductions: 0,
        };
        position.reset();
        position
    }

    /// Closes every cell again.
    pub(crate) fn reset(&mut self) {
        let (lattice, size) = (self.lattice, self.lattice.size);
        self.spots.clear();
        self.spots.resize(lattice.len(), Spot::MARGIN);
        for row in 1..=size.rows {
            let cells = &mut self.spots[lattice.id(Pos::new(row, 1))..][..size.cols as usize];
            let above = if row == 1 { 0b0000_0111 } else { 0 };
            let below = if row == size.rows { 0b1110_0000 } else { 0 };
            cells.fill(Spot { kind: Kind::Unknown, unknown: !(above | below), ..Spot::MARGIN });
            cells[0].unknown &= !0b0010_1001;
            cells[size.cols as usize - 1].unknown &= !0b1001_0100;
        }
        (self.unknown_cells, self.unknown_mines) = (size.area(), self.mine_count.into());
        self.contradiction = None;
        self.due_single.clear();
        [&mut self.frontier, &mut self.safe, &mut self.due_pair].into_iter().for_each(Vec::clear);
    }

    /// A board that shows `cells`, in reading order.
    pub fn showing(size: Size, mine_count: u32, cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut position = Self::new(size, mine_count);
        position.lattice.cells().zip(cells).for_each(|(id, cell)| position.note(id, cell));
        position
    }

    /// Takes in what a cell of the board shows now.
    pub fn see(&mut self, pos: Pos, cell: Cell) {
        self.note(self.lattice.id(pos), cell);
    }

    fn note(&mut self, id: Id, cell: Cell) {
        match (cell, self.spots[id].kind) {
            (Cell::Open(number), Kind::Unknown | Kind::Safe) => self.open(id, number),
            (Cell::Hit | Cell::Mine, Kind::Unknown) => self.decide(id, Kind::Mine),
            (Cell::Open(_), Kind::Mine) | (Cell::Hit | Cell::Mine, Kind::Safe) => {
                self.contradiction = Some(id);
            }
            _ => {}
        }
    }

    pub(crate) fn open(&mut self, id: Id, number: u8) {
        if self.spots[id].kind == Kind::Unknown {
            self.decide(id, Kind::Open);
        }
        let spot = &mut self.spots[id];
        (spot.kind, spot.need) = (Kind::Open, spot.need + number as i8);
        if spot.unknown != 0 || spot.need != 0 {
            spot.due = Due::Single;
            self.due_single.push_back(id);
            self.frontier.push(id);
        }
    }

    /// Settles an unknown cell, and has the numbers around it looked at again.
    pub(crate) fn decide(&mut self, id: Id, kind: Kind) {
        let is_mine = kind == Kind::Mine;
        self.spots[id].kind = kind;
        self.unknown_cells -= 1;
        self.unknown_mines -= i64::from(is_mine);
        if kind == Kind::Safe {
            self.safe.push(id);
        }
        for (direction, near) in self.lattice.neighbours(id).into_iter().enumerate() {
            let spot = &mut self.spots[near];
            spot.unknown &= !(0x80 >> direction);
            spot.need -= i8::from(is_mine);
            self.revisit(near);
        }
    }

    pub(crate) fn revisit(&mut self, id: Id) {
        if let due @ (Due::Resting | Due::Pair) = &mut self.spots[id].due {
            *due = Due::Single;
            self.due_single.push_back(id);
        }
    }

    pub(crate) fn kind(&self, id: Id) -> Kind {
        self.spots[id].kind
    }

    pub(crate) fn unknown_around(&self, id: Id) -> impl Iterator<Item = Id> + use<> {
        self.lattice.each(id, self.spots[id].unknown)
    }

    /// The numbers next to a cell.
    pub(crate) fn open_around(&self, id: Id) -> Around {
        let is_open = |near: Id| u8::from(self.kind(near) == Kind::Open);
        self.lattice.neighbours(id).into_iter().rev().fold(0, |set, near| set << 1 | is_open(near))
    }

    pub(crate) fn unknown(&self) -> impl Iterator<Item = Id> {
        self.lattice.cells().filter(|&id| self.kind(id) == Kind::Unknown)
    }

    /// The unknown cells that touch no number.
    pub(crate) fn interior(&self) -> impl Iterator<Item = Id> {
        self.unknown().filter(|&id| self.open_around(id) == 0)
    }

    pub(crate) fn contradiction_at(&self, id: Id) -> Unsolved {
        Unsolved::Contradiction(self.lattice.pos(id))
    }
}
