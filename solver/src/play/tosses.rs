//! Coin tosses: two layouts of a few cells that no number can ever tell apart.
//!
//! Where there is a toss, half the games are lost whenever it is made. So a cell that may be part of
//! one is a cheaper guess than it looks: most layouts in which it is a mine are worth only half.

use crate::Position;
use crate::count::{Counter, Odds};
use crate::lattice::Id;
use crate::position::Kind;

/// A toss that takes more mines than this to come about is too unlikely to matter.
const MOST_UNSETTLED: usize = 2;

pub(super) struct Toss {
    /// A guess on any of these makes it, or rules it out.
    pub cells: Vec<Id>,
    pub chance: f64,
}

/// Steps down and to the right of a cell.
type Cells = &'static [(isize, isize)];

/// One of the two layouts, and the cells that would show the difference unless they are mines.
struct Pattern {
    mines: Cells,
    safe: Cells,
    witnesses: Cells,
}

const PATTERNS: [Pattern; 3] = [
    Pattern {
        mines: &[(0, 0)],
        safe: &[(0, 1)],
        witnesses: &[(-1, -1), (0, -1), (1, -1), (-1, 2), (0, 2), (1, 2)],
    },
    Pattern {
        mines: &[(0, 0)],
        safe: &[(1, 0)],
        witnesses: &[(-1, -1), (-1, 0), (-1, 1), (2, -1), (2, 0), (2, 1)],
    },
    Pattern {
        mines: &[(0, 0), (1, 1)],
        safe: &[(0, 1), (1, 0)],
        witnesses: &[(-1, -1), (-1, 2), (2, -1), (2, 2)],
    },
];

/// The likely tosses that are found before the counter's work reaches `limit`.
pub(super) fn possible(
    position: &Position,
    odds: &Odds,
    counter: &mut Counter,
    limit: usize,
) -> Vec<Toss> {
    let mut tosses = Vec::new();
    for (id, pattern) in position.unknown().flat_map(|id| PATTERNS.iter().map(move |it| (id, it))) {
        let stride = position.lattice.stride as isize;
        let at = |cells: Cells| {
            cells.iter().map(move |(down, right)| id.wrapping_add_signed(down * stride + right))
        };
        let is_unknown = |&cell: &Id| position.kind(cell) == Kind::Unknown;
        let unsettled = || at(pattern.witnesses).filter(is_unknown);
        let is_likely = at(pattern.mines).chain(at(pattern.safe)).all(|cell| is_unknown(&cell))
            && at(pattern.witnesses).all(|cell| position.kind(cell) != Kind::Open)
            && unsettled().count() <= MOST_UNSETTLED;
        if !is_likely || counter.work > limit {
            continue;
        }
        let mut supposed = position.clone();
        at(pattern.mines).chain(unsettled()).for_each(|cell| supposed.decide(cell, Kind::Mine));
        at(pattern.safe).for_each(|cell| supposed.decide(cell, Kind::Safe));
        if let Ok(then) = counter.count(&mut supposed) {
            let cells = at(pattern.mines).chain(at(pattern.safe)).chain(unsettled()).collect();
            tosses.push(Toss { cells, chance: 2.0 * then.layouts.share_of(odds.layouts) });
        }
    }
    tosses
}
