//! Counts the layouts of one region: unknown cells that numbers tie together.
//!
//! The sweep assigns mines to one group of cells after another. Two partial layouts that leave each
//! number with the same need have the same future, so they are merged, and the work follows the
//! width of the region and not its length. A second sweep, backwards, gives each group's odds.

use std::ops::Range;

use super::Budget;
use crate::lattice::{Around, Id, NEIGHBOUR_BITS, bits, window};
use crate::{Position, Unsolved};

/// What each number that the sweep is in the middle of still needs, in four bits.
type Needs = u128;
const SLOTS: usize = Needs::BITS as usize / 4;
/// Beyond this, a weight could overflow or lose its precision.
const MOST_LAYOUTS: f64 = 1e60;

/// `CHOOSE[n][k]`.
const CHOOSE: [[f64; 9]; 9] = {
    let (mut table, mut index) = ([[0.0; 9]; 9], 0);
    while index < 81 {
        let (n, k) = (index / 9, index % 9);
        table[n][k] = match (n, k) {
            (_, 0) => 1.0,
            (0, _) => 0.0,
            _ => table[n - 1][k - 1] + table[n - 1][k],
        };
        index += 1;
    }
    table
};

/// Partial layouts with the same needs. `ways[at + k]` of them have `fewest + k` mines.
#[derive(Clone, Copy)]
struct State {
    needs: Needs,
    fewest: u32,
    at: u32,
    len: u32,
}

impl State {
    fn range(self) -> Range<usize> {
        self.at as usize..(self.at + self.len) as usize
    }
}

/// From one state to the next, by putting so many mines in a group.
#[derive(Clone, Copy)]
struct Edge {
    from: u32,
    to: u32,
    mines: u8,
}

/// Cells that touch the same numbers, and so have the same odds.
pub(super) struct Group {
    pub number: Id,
    pub cells: Around,
    edges: Range<usize>,
}

pub(super) struct Region {
    pub groups: Range<usize>,
    end: State,
}

#[derive(Default)]
pub(super) struct Sweep {
    pub groups: Vec<Group>,
    states: Vec<State>,
    edges: Vec<Edge>,
    ways: Vec<f64>,
    /// Beside `ways`: the weight of all that can follow.
    futures: Vec<f64>,
    /// By number: its cells that are in no group yet, and its slot in the needs.
    unswept: Vec<Around>,
    slots: Vec<u8>,
    /// The numbers that have a slot.
    active: Vec<Id>,
    used_slots: u32,
    successors: Vec<(Needs, u32, u8)>,
}

impl Sweep {
    pub fn begin(&mut self, position: &Position) {
        self.groups.clear();
        self.states.clear();
        self.edges.clear();
        self.ways.clear();
        self.futures.clear();
        self.active.clear();
        self.used_slots = 0;
        self.unswept.resize(position.spots.len(), 0);
        self.slots.resize(position.spots.len(), 0);
        for &number in &position.frontier {
            self.unswept[number] = position.spots[number].unknown;
        }
    }

    pub fn has_swept(&self, number: Id) -> bool {
        self.unswept[number] == 0
    }

    /// Counts the region that `number` belongs to.
    pub fn forwards(
        &mut self,
        position: &Position,
        mut number: Id,
        budget: &mut Budget,
    ) -> Result<Region, Unsolved> {
        let (first_group, mut layer) = (self.groups.len(), self.states.len());
        self.states.push(State { needs: 0, fewest: 0, at: self.ways.len() as u32, len: 1 });
        self.ways.push(1.0);
        loop {
            let (cells, next_layer) = (self.next_group(position, number), self.states.len());
            self.find_successors(position, number, cells, layer..next_layer)?;
            let first_edge = self.edges.len();
            self.merge_successors(cells.count_ones() as usize, budget)?;
            self.groups.push(Group { number, cells, edges: first_edge..self.edges.len() });
            layer = next_layer;
            // Finishing the number that is nearest its end keeps the sweep narrow.
            match self.active.iter().rev().min_by_key(|&&id| self.unswept[id].count_ones()) {
                Some(&next) => number = next,
                None => break,
            }
        }
        let end = self.states[layer];
        if self.ways[end.range()].iter().sum::<f64>() > MOST_LAYOUTS {
            return Err(Unsolved::TooHard);
        }
        Ok(Region { groups: first_group..self.groups.len(), end })
    }

    fn next_group(&self, position: &Position, number: Id) -> Around {
        let neighbours = position.lattice.neighbours(number);
        let numbers_of =
            |way: usize| window(position.open_around(neighbours[way]), NEIGHBOUR_BITS[way]);
        let first = self.unswept[number].trailing_zeros() as usize;
        let (numbers, others) = (numbers_of(first), self.unswept[number] & !(1 << first));
        let alike = bits(others.into()).filter(|&way| numbers_of(way) == numbers);
        alike.fold(1 << first, |group, way| group | 1 << way)
    }

    fn find_successors(
        &mut self,
        position: &Position,
        number: Id,
        cells: Around,
        layer: Range<usize>,
    ) -> Result<(), Unsolved> {
        let lattice = position.lattice;
        // For each number that the group touches: where its need is, and the room left for that.
        let (mut touched, mut count) = ([(0, 0); 8], 0);
        let (mut new_needs, mut one_each, mut freed): (Needs, Needs, u32) = (0, 0, 0);
        let first = lattice.neighbours(number)[cells.trailing_zeros() as usize];
        let numbers = position.open_around(first);
        for id in lattice.each(first, numbers) {
            if self.unswept[id] == position.spots[id].unknown {
                let slot = self.used_slots.trailing_ones();
                if slot as usize == SLOTS {
                    return Err(Unsolved::TooHard);
                }
                (self.slots[id], self.used_slots) = (slot as u8, self.used_slots | 1 << slot);
                self.active.push(id);
                new_needs |= (position.spots[id].need as Needs) << (4 * slot);
            }
        }
        for cell in lattice.each(number, cells) {
            for (way, near) in lattice.neighbours(cell).into_iter().enumerate() {
                self.unswept[near] &= !(0x80 >> way);
            }
        }
        for id in lattice.each(first, numbers) {
            let (slot, room) = (self.slots[id], self.unswept[id].count_ones() as u8);
            (touched[count], count) = ((4 * slot, room), count + 1);
            one_each |= 1 << (4 * slot);
            freed |= u32::from(room == 0) << slot;
        }
        self.used_slots &= !freed;
        self.active.retain(|&id| self.unswept[id] != 0);

        self.successors.clear();
        for from in layer {
            let needs = self.states[from].needs | new_needs;
            let (mut fewest, mut most) = (0, cells.count_ones() as u8);
            for &(shift, room) in &touched[..count] {
                let need = (needs >> shift) as u8 & 15;
                (fewest, most) = (fewest.max(need.saturating_sub(room)), most.min(need));
            }
            for mines in fewest..most + 1 {
                self.successors.push((needs - one_each * Needs::from(mines), from as u32, mines));
            }
        }
        if self.successors.is_empty() { Err(position.contradiction_at(number)) } else { Ok(()) }
    }

    fn merge_successors(&mut self, cells: usize, budget: &mut Budget) -> Result<(), Unsolved> {
        let Self { states, edges, ways, successors, .. } = self;
        successors.sort_unstable_by_key(|successor| successor.0);
        for alike in successors.chunk_by(|a, b| a.0 == b.0) {
            let (mut fewest, mut end) = (u32::MAX, 0);
            for &(_, from, mines) in alike {
                let State { fewest: before, len, .. } = states[from as usize];
                fewest = fewest.min(before + u32::from(mines));
                end = end.max(before + u32::from(mines) + len);
            }
            let to = State { needs: alike[0].0, fewest, at: ways.len() as u32, len: end - fewest };
            budget.spend(alike.len() * (to.len as usize + 8))?;
            ways.resize(to.range().end, 0.0);
            for &(_, from, mines) in alike {
                edges.push(Edge { from, to: states.len() as u32, mines });
                for (source, target) in follow(states[from as usize], mines, to) {
                    ways[target] += ways[source] * CHOOSE[cells][usize::from(mines)];
                }
            }
            states.push(to);
        }
        Ok(())
    }

    /// The fewest mines that the region can have, and its layouts with that many, one more, and so on.
    pub fn layouts(&self, region: &Region) -> (usize, &[f64]) {
        (region.end.fewest as usize, &self.ways[region.end.range()])
    }

    /// Given the weight of each of the region's counts of mines, tells `report` each group's odds.
    pub fn backwards(
        &mut self,
        region: &Region,
        weights: impl Iterator<Item = f64>,
        mut report: impl FnMut(&Group, f64),
    ) {
        let Self { groups, states, edges, ways, futures, .. } = self;
        futures.resize(ways.len(), 0.0);
        futures[region.end.range()].iter_mut().zip(weights).for_each(|(future, it)| *future = it);
        for group in groups[region.groups.clone()].iter().rev() {
            let (cells, mut mined, mut safe) = (group.cells.count_ones() as u8, 0.0, 0.0);
            for &Edge { from, to, mines } in &edges[group.edges.clone()] {
                let mut weight = 0.0;
                for (source, target) in follow(states[from as usize], mines, states[to as usize]) {
                    let future = futures[target] * CHOOSE[usize::from(cells)][usize::from(mines)];
                    futures[source] += future;
                    weight += ways[source] * future;
                }
                mined += weight * f64::from(mines);
                safe += weight * f64::from(cells - mines);
            }
            report(group, mined / (mined + safe));
        }
    }
}

/// Pairs each count of `from` with the count of `to` that `mines` more make of it.
fn follow(from: State, mines: u8, to: State) -> impl Iterator<Item = (usize, usize)> {
    from.range().zip((to.at + from.fewest + u32::from(mines) - to.fewest) as usize..)
}
