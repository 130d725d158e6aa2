//! The deduction core: the two rules that people use. A number is looked at only when something
//! next to it has changed, so clearing a board takes time in proportion to its area.

use crate::lattice::{CENTRE, Id, NEIGHBOUR_BITS, Window, bits, window};
use crate::position::{Due, Kind, Reason};
use crate::{Position, Unsolved};

impl Position {
    /// Takes a closed cell that is safe, after as little work as it takes to find one.
    pub(crate) fn take_safe(&mut self) -> Option<Id> {
        loop {
            match self.safe.pop() {
                Some(id) if self.kind(id) == Kind::Safe => return Some(id),
                None if !self.apply_a_rule() => return None,
                _ => {}
            }
        }
    }

    /// Draws every conclusion that the rules allow.
    pub(crate) fn apply_rules(&mut self) -> Result<(), Unsolved> {
        while self.apply_a_rule() {}
        self.contradiction.map_or(Ok(()), |id| Err(self.contradiction_at(id)))
    }

    /// The same, and then `frontier` and `safe` hold nothing that is out of date.
    pub(crate) fn deduce(&mut self) -> Result<(), Unsolved> {
        self.apply_rules()?;
        let Self { spots, frontier, safe, .. } = self;
        frontier.retain(|&id| spots[id].unknown != 0);
        safe.retain(|&id| spots[id].kind == Kind::Safe);
        Ok(())
    }

    fn apply_a_rule(&mut self) -> bool {
        if let Some(id) = self.due_single.pop_front() {
            self.look_at_single(id);
        } else if let Some(id) = self.due_pair.pop() {
            self.look_at_pairs(id);
        } else {
            return false;
        }
        true
    }

    /// A number that has all its mines, or needs all its unknown cells, decides them.
    fn look_at_single(&mut self, id: Id) {
        let spot = &mut self.spots[id];
        let (unknown, need) = (spot.unknown, spot.need);
        let room = unknown.count_ones() as i8;
        if 0 < need && need < room {
            spot.due = Due::Pair;
            return self.due_pair.push(id);
        }
        spot.due = Due::Never;
        if need != 0 && need != room {
            self.contradiction.get_or_insert(id);
        } else if unknown != 0 {
            let kind = if need == 0 { Kind::Safe } else { Kind::Mine };
            self.deductions += 1;
            self.conclude([id, id], window(unknown, CENTRE), kind);
        }
    }

    /// If one number needs more than another by all the cells that it has to itself, those are mines,
    /// and the cells that the other has to itself are safe.
    fn look_at_pairs(&mut self, id: Id) {
        let spot = self.spots[id];
        if spot.due != Due::Pair {
            return;
        }
        self.spots[id].due = Due::Resting;
        let ours = window(spot.unknown, CENTRE);
        let touching = bits(spot.unknown.into()).map(|way| window(u8::MAX, NEIGHBOUR_BITS[way]));
        let touching = touching.fold(0, |all, cells| all | cells) & !ours & !(1 << CENTRE);
        for (bit, other) in bits(touching).zip(self.lattice.each_in(id, touching)) {
            // One that is due for this rule will look this way itself.
            let partner = self.spots[other];
            if partner.due != Due::Resting {
                continue;
            }
            let theirs = window(partner.unknown, bit);
            let (only_ours, only_theirs) = (ours & !theirs, theirs & !ours);
            let (mines, safe) = match spot.need - partner.need {
                excess if excess == only_ours.count_ones() as i8 => (only_ours, only_theirs),
                excess if -excess == only_theirs.count_ones() as i8 => (only_theirs, only_ours),
                _ => continue,
            };
            if mines | safe != 0 {
                self.deductions += 1;
                self.conclude([id, other], mines, Kind::Mine);
                self.conclude([id, other], safe, Kind::Safe);
                return self.revisit(id);
            }
        }
    }

    /// The window is centred on the first number.
    fn conclude(&mut self, numbers: [Id; 2], cells: Window, kind: Kind) {
        for cell in self.lattice.each_in(numbers[0], cells) {
            self.decide(cell, kind);
            if let Some(reason) = self.reasons.get_mut(cell) {
                *reason = Reason { order: self.deductions, numbers: numbers.map(|id| id as u32) };
            }
        }
    }
}
