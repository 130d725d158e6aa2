//! Exact odds, by counting every layout that agrees with a position.
//!
//! Regions that share no number are counted apart. Only the board's total ties them to each other,
//! and to the interior: the unknown cells that touch no number.

mod big;
mod sweep;

pub(crate) use big::Big;
use sweep::{Region, Sweep};

use crate::lattice::Id;
use crate::position::Kind;
use crate::{Position, Unsolved};

/// A unit takes a few nanoseconds, and at most 16 bytes.
const MOST_WORK: usize = 10_000_000;

pub(crate) struct Budget(pub usize);

impl Budget {
    pub fn spend(&mut self, work: usize) -> Result<(), Unsolved> {
        self.0.checked_sub(work).map(|left| self.0 = left).ok_or(Unsolved::TooHard)
    }
}

/// The chance of a mine in each unknown cell.
#[derive(Clone)]
pub(crate) struct Odds {
    pub layouts: Big,
    pub frontier: Vec<CellOdds>,
    pub interior_cells: usize,
    /// For each of those.
    pub interior: f64,
}

impl Odds {
    /// For an unknown cell.
    pub fn of(&self, id: Id) -> f64 {
        self.frontier.iter().find(|cell| cell.id == id).map_or(self.interior, |cell| cell.mine)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct CellOdds {
    pub id: Id,
    pub mine: f64,
    pub region: usize,
}

/// Keeps its buffers from one count to the next.
pub(crate) struct Counter {
    /// What all counts so far have cost.
    pub work: usize,
    odds: Odds,
    sweep: Sweep,
    regions: Vec<Region>,
    /// For each region in turn, the layouts of those before it, by their mines beyond the fewest.
    before: Vec<Big>,
    /// By the same measure, the layouts of all that comes after.
    after: Vec<Big>,
    weights: Vec<Big>,
}

impl Default for Counter {
    fn default() -> Self {
        let odds =
            Odds { layouts: Big::ZERO, frontier: Vec::new(), interior_cells: 0, interior: 0.0 };
        let (sweep, regions, before, after, weights) = Default::default();
        Self { work: 0, odds, sweep, regions, before, after, weights }
    }
}

impl Counter {
    /// Deduces what it can, and counts the rest.
    pub fn count(&mut self, position: &mut Position) -> Result<&Odds, Unsolved> {
        let mut budget = Budget(MOST_WORK);
        let outcome = self.count_within(position, &mut budget);
        self.work += MOST_WORK - budget.0 + position.spots.len() / 8;
        outcome.map(|()| &self.odds)
    }

    fn count_within(
        &mut self,
        position: &mut Position,
        budget: &mut Budget,
    ) -> Result<(), Unsolved> {
        position.deduce()?;
        self.sweep.begin(position);
        self.regions.clear();
        for &number in &position.frontier {
            if !self.sweep.has_swept(number) {
                self.regions.push(self.sweep.forwards(position, number, budget)?);
            }
        }
        let (fewest, width) = self.combine_regions(budget)?;
        self.weigh_interior(position, position.unknown_mines - fewest as i64, width)?;
        self.weigh_regions(position, width);
        Ok(())
    }

    /// Returns the fewest mines of all regions together, and how many totals they can have.
    fn combine_regions(&mut self, budget: &mut Budget) -> Result<(usize, usize), Unsolved> {
        let (before, mut fewest, mut width) = (&mut self.before, 0, 1);
        before.clear();
        before.push(Big::new(1.0));
        for region in &self.regions {
            let (own_fewest, ways) = self.sweep.layouts(region);
            let (last, next) = (before.len() - width, before.len());
            budget.spend(width * ways.len())?;
            before.resize(next + width + ways.len() - 1, Big::ZERO);
            for (extra, &ways) in ways.iter().enumerate() {
                for total in 0..width {
                    let sum = before[next + total + extra] + before[last + total] * ways;
                    before[next + total + extra] = sum;
                }
            }
            (fewest, width) = (fewest + own_fewest, width + ways.len() - 1);
        }
        Ok((fewest, width))
    }

    /// The interior gets whatever the regions leave of `spare_mines`.
    fn weigh_interior(
        &mut self,
        position: &Position,
        spare_mines: i64,
        width: usize,
    ) -> Result<(), Unsolved> {
        let swept: u32 = self.sweep.groups.iter().map(|group| group.cells.count_ones()).sum();
        let cells = position.unknown_cells - swept as usize;
        let (mut layouts, mut mined, mut safe) = (Big::ZERO, Big::ZERO, Big::ZERO);
        let mut next_ways = None;
        self.after.clear();
        for (total, &before) in self.before[self.before.len() - width..].iter().enumerate() {
            let mines = usize::try_from(spare_mines - total as i64).ok();
            let Some(mines) = mines.filter(|&mines| mines <= cells) else {
                self.after.push(Big::ZERO);
                continue;
            };
            let ways = next_ways.unwrap_or_else(|| Big::binomial(cells, mines));
            next_ways = Some(ways * (mines as f64 / (cells - mines + 1) as f64));
            self.after.push(ways);
            layouts = layouts + before * ways;
            mined = mined + before * ways * mines as f64;
            safe = safe + before * ways * (cells - mines) as f64;
        }
        if layouts.is_zero() {
            return Err(Unsolved::MineCount(position.mine_count));
        }
        self.odds.interior = if cells == 0 { 1.0 } else { mined.share_of(mined + safe) };
        (self.odds.layouts, self.odds.interior_cells) = (layouts, cells);
        Ok(())
    }

    fn weigh_regions(&mut self, position: &Position, mut width: usize) {
        let Self { odds, sweep, regions, before, after, weights, .. } = self;
        odds.frontier.clear();
        for (index, region) in regions.iter().enumerate().rev() {
            let ways = sweep.layouts(region).1;
            before.truncate(before.len() - width);
            width -= ways.len() - 1;
            let before = &before[before.len() - width..];
            let weight = |extra: usize| -> Big {
                before.iter().zip(&after[extra..]).map(|(&a, &b)| a * b).sum()
            };
            weights.clear();
            weights.extend(
                (0..ways.len())
                    .map(|extra| if ways[extra] > 0.0 { weight(extra) } else { Big::ZERO }),
            );
            for total in 0..width {
                after[total] =
                    after[total..].iter().zip(ways).map(|(&after, &ways)| after * ways).sum();
            }
            let all: Big = weights.iter().copied().sum();
            sweep.backwards(
                region,
                weights.iter().map(|weight| weight.share_of(all)),
                |group, mine| {
                    let cells = position.lattice.each(group.number, group.cells);
                    odds.frontier.extend(cells.map(|id| CellOdds { id, mine, region: index }));
                },
            );
        }
    }
}

impl Position {
    /// The exact chance of a mine in each cell, in reading order; `None` for an open one.
    pub fn probabilities(&mut self) -> Result<Vec<Option<f64>>, Unsolved> {
        self.probabilities_by(&mut Counter::default())
    }

    pub(crate) fn probabilities_by(
        &mut self,
        counter: &mut Counter,
    ) -> Result<Vec<Option<f64>>, Unsolved> {
        let lattice = self.lattice;
        let odds = counter.count(self)?;
        let mut probabilities = Vec::with_capacity(lattice.size.area());
        lattice.cells().for_each(|id| {
            probabilities.push(match self.kind(id) {
                Kind::Unknown => Some(odds.interior),
                Kind::Mine => Some(1.0),
                Kind::Safe => Some(0.0),
                Kind::Open | Kind::Margin => None,
            });
        });
        for cell in &odds.frontier {
            probabilities[lattice.size.index(lattice.pos(cell.id))] = Some(cell.mine);
        }
        Ok(probabilities)
    }
}
