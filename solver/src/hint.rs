//! Advice for a player, and a verdict on a move that they made.

use std::collections::BTreeSet;

use cosweep_engine::Pos;

use crate::count::Counter;
use crate::lattice::Id;
use crate::position::{Kind, Reason, Spot};
use crate::{Player, Position, Unsolved};

/// The simplest proof is sought among this many safe cells, the nearest to the player.
const PROOFS_TO_COMPARE: usize = 30;
/// A proof lists about this many numbers at most: those nearest to its conclusion.
const LONGEST_PROOF: usize = 200;

const MOST_WORK_TO_SHORTEN: usize = 50_000_000;

/// What to do next.
#[derive(Clone, Debug, PartialEq)]
pub enum Advice {
    /// Reveal this cell, which is safe for this reason.
    Safe(Pos, Proof),
    /// No cell is certain. This is the best guess, and its chance of being a mine.
    Guess(Pos, f64),
}

/// Why a cell is safe.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Proof {
    /// The open cells that show it.
    pub numbers: Vec<Pos>,
    /// The mines that they show on the way.
    pub mines: Vec<Pos>,
    /// The numbers aren't enough without the count of the mines that are left.
    pub needs_total: bool,
}

/// What a player took on by revealing some cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Risk {
    /// The highest chance of a mine among them.
    pub mine: f64,
    /// A cell that was certain to be safe, if they weren't.
    pub safe_instead: Option<Pos>,
}

impl Position {
    /// Advice for a player who is looking at `near`; `None` if only mines are closed. The position
    /// must be fresh, since a proof is noted while it is found.
    pub fn advise(mut self, near: Pos) -> Result<Option<Advice>, Unsolved> {
        let lattice = self.lattice;
        self.reasons = vec![Reason::default(); self.spots.len()];
        self.deduce()?;
        let mut safe = self.safe.clone();
        if !safe.is_empty() {
            safe.sort_by_cached_key(|&id| lattice.pos(id).distance(near));
            let proved = safe.into_iter().take(PROOFS_TO_COMPARE).map(|id| {
                let Reason { order, numbers } = self.reasons[id];
                (id, self.proof(numbers.map(|number| number as Id), order))
            });
            let simplest = proved.min_by_key(|(_, proof)| proof.numbers.len());
            return Ok(simplest.map(|(id, proof)| Advice::Safe(lattice.pos(id), proof)));
        }
        let mut player = Player::default();
        let safe = player.safe_cells(&mut self.clone())?;
        match safe.into_iter().min_by_key(|pos| pos.distance(near)) {
            Some(pos) => Ok(Some(Advice::Safe(pos, self.proof_by_count(lattice.id(pos))?))),
            None => {
                self.reasons = Vec::new();
                Ok(player.guess(&mut self)?.map(|(pos, mine)| Advice::Guess(pos, mine)))
            }
        }
    }

    /// The numbers of the cell's region that it takes to rule out a mine there.
    fn proof_by_count(&mut self, id: Id) -> Result<Proof, Unsolved> {
        let mut counter = Counter::default();
        let cells = &counter.count(self)?.frontier;
        let region = cells.iter().find(|cell| cell.id == id).map(|cell| cell.region);
        let cells = cells.iter().filter(|cell| Some(cell.region) == region);
        let numbers = cells.flat_map(|cell| self.lattice.each(cell.id, self.open_around(cell.id)));
        let mut numbers: Vec<Id> = numbers.collect::<BTreeSet<_>>().into_iter().collect();
        numbers.sort_by_key(|&number| self.lattice.pos(number).distance(self.lattice.pos(id)));

        let mut rules_out = |numbers: &[Id]| {
            if counter.work > MOST_WORK_TO_SHORTEN {
                return false;
            }
            let mut supposed = self.with_only(numbers);
            supposed.decide(id, Kind::Mine);
            matches!(counter.count(&mut supposed), Err(Unsolved::Contradiction(_)))
        };
        let needs_total = !rules_out(&numbers);
        if !needs_total && numbers.len() <= LONGEST_PROOF {
            for index in (0..numbers.len()).rev() {
                let number = numbers.remove(index);
                if !rules_out(&numbers) {
                    numbers.insert(index, number);
                }
            }
        }
        numbers.truncate(LONGEST_PROOF);
        Ok(Proof { needs_total, ..self.proof(numbers, u32::MAX) })
    }

    /// As if no other number could be read.
    fn with_only(&self, numbers: &[Id]) -> Self {
        let mut position = Self { reasons: Vec::new(), frontier: numbers.to_vec(), ..self.clone() };
        for &id in self.frontier.iter().filter(|id| !numbers.contains(id)) {
            position.spots[id] = Spot::MARGIN;
        }
        position
    }

    /// `numbers`, and those that decided their neighbours before deduction number `order`.
    fn proof(&self, numbers: impl IntoIterator<Item = Id>, order: u32) -> Proof {
        let mut steps: Vec<(Id, u32)> = numbers.into_iter().map(|number| (number, order)).collect();
        let (mut numbers, mut decided, mut next) = (BTreeSet::new(), BTreeSet::new(), 0);
        while let Some(&(number, order)) = steps.get(next).filter(|_| numbers.len() < LONGEST_PROOF)
        {
            numbers.insert(number);
            for cell in self.lattice.neighbours(number) {
                let reason = self.reasons[cell];
                if (1..order).contains(&reason.order) && decided.insert(cell) {
                    steps.extend(reason.numbers.map(|number| (number as Id, reason.order)));
                }
            }
            next += 1;
        }
        decided.retain(|&cell| self.kind(cell) == Kind::Mine);
        let places =
            |cells: BTreeSet<Id>| cells.into_iter().map(|id| self.lattice.pos(id)).collect();
        Proof { numbers: places(numbers), mines: places(decided), needs_total: false }
    }

    /// Whether the rules alone prove all of `cells` safe, which is far quicker than [`Position::risk`].
    pub fn are_plainly_safe(&mut self, cells: &[Pos]) -> Result<bool, Unsolved> {
        self.apply_rules()?;
        Ok(cells.iter().all(|&pos| self.kind(self.lattice.id(pos)) == Kind::Safe))
    }

    /// The risk of revealing `cells` at once. What that cost is added to `work`, even on failure,
    /// in units of a few nanoseconds.
    pub fn risk(&mut self, cells: &[Pos], work: &mut usize) -> Result<Risk, Unsolved> {
        let size = self.lattice.size;
        let mut counter = Counter::default();
        let odds = self.probabilities_by(&mut counter);
        *work += counter.work + size.area();
        let odds = odds?;
        let mine = cells.iter().filter_map(|&pos| odds[size.index(pos)]).fold(0.0, f64::max);
        let safe = (0..size.area()).filter(|&index| mine > 0.0 && odds[index] == Some(0.0));
        let distance = |pos: &Pos| cells.iter().map(|cell| cell.distance(*pos)).min();
        Ok(Risk { mine, safe_instead: safe.map(|index| size.pos(index)).min_by_key(distance) })
    }
}
