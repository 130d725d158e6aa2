//! Perfect play, once the layouts that are left can be listed.

use std::collections::HashMap;

use crate::Position;
use crate::count::{Budget, Odds};
use crate::lattice::{Id, bits};

/// The unknown cells, a bit each.
type Cells = u64;
/// What a cell shows in a layout: the mines among its unknown neighbours, or this.
const MINE: usize = 9;
/// A step takes a few nanoseconds.
const MOST_STEPS: usize = 8_000_000;

/// The guess that wins in the most layouts, if the search ends within its budget.
pub(super) fn best_guess(position: &Position, odds: &Odds) -> Option<Id> {
    if position.unknown_cells > Cells::BITS as usize {
        return None;
    }
    // In the order of the count, a wrong choice shows soon.
    let mut ids: Vec<Id> = odds.frontier.iter().map(|cell| cell.id).collect();
    ids.extend(position.interior());
    let around = |id: Id| -> Cells {
        position
            .unknown_around(id)
            .filter_map(|near| ids.iter().position(|&it| it == near))
            .map(|bit| 1 << bit)
            .sum()
    };
    let numbers_of = |&id: &Id| {
        let numbers = position.lattice.each(id, position.open_around(id));
        numbers.map(|number| (around(number), position.spots[number].need as u32)).collect()
    };
    let mut search = Search {
        numbers: ids.iter().map(numbers_of).collect(),
        neighbours: ids.iter().map(|&id| around(id)).collect(),
        layouts: Vec::new(),
        shown: Vec::new(),
        wins: HashMap::new(),
        budget: Budget(MOST_STEPS),
    };
    search.list(0, 0, position.unknown_mines as usize)?;
    let all: Vec<u16> = (0..search.layouts.len() as u16).collect();
    let (_, cell) = search.best(&all, Cells::MAX >> (Cells::BITS as usize - ids.len()))?;
    cell.map(|cell| ids[cell])
}

struct Search {
    /// By cell: the cells and the need of each number beside it.
    numbers: Vec<Vec<(Cells, u32)>>,
    neighbours: Vec<Cells>,
    layouts: Vec<Cells>,
    /// By layout and cell.
    shown: Vec<[u8; Cells::BITS as usize]>,
    wins: HashMap<Vec<u16>, usize>,
    budget: Budget,
}

impl Search {
    /// Lists the layouts that agree with `mines` on the cells before `cell`.
    fn list(&mut self, cell: usize, mines: Cells, mines_left: usize) -> Option<()> {
        self.budget.spend(4).ok()?;
        if cell == self.numbers.len() {
            let mut shown = [MINE as u8; Cells::BITS as usize];
            for (cell, neighbours) in
                self.neighbours.iter().enumerate().filter(|it| mines >> it.0 & 1 == 0)
            {
                shown[cell] = (neighbours & mines).count_ones() as u8;
            }
            self.layouts.push(mines);
            self.shown.push(shown);
            return Some(());
        }
        for is_mine in [0, 1] {
            let (mines, later) = (mines | (is_mine as Cells) << cell, !1 << cell);
            let can_be_met = |&(cells, need): &(Cells, u32)| {
                ((cells & mines).count_ones()..=(cells & (mines | later)).count_ones())
                    .contains(&need)
            };
            if let Some(left) = mines_left.checked_sub(is_mine)
                && left < self.numbers.len() - cell
                && self.numbers[cell].iter().all(can_be_met)
            {
                self.list(cell + 1, mines, left)?;
            }
        }
        Some(())
    }

    /// How many of `layouts` perfect play wins. Only `cells` can tell them apart.
    fn wins(&mut self, layouts: &[u16], cells: Cells) -> Option<usize> {
        if layouts.len() == 1 {
            return Some(1);
        }
        if let Some(&wins) = self.wins.get(layouts) {
            return Some(wins);
        }
        let (wins, _) = self.best(layouts, cells)?;
        self.wins.insert(layouts.to_vec(), wins);
        Some(wins)
    }

    /// Also returns the cell to reveal, unless none can tell anything, and all are as good.
    fn best(&mut self, layouts: &[u16], cells: Cells) -> Option<(usize, Option<usize>)> {
        self.budget.spend(50 + layouts.len() * cells.count_ones() as usize).ok()?;
        let mut telling = Vec::new();
        for cell in bits(cells) {
            let (mut numbers, mut safe) = (0_u16, 0);
            for &layout in layouts {
                let shown = self.shown[usize::from(layout)][cell];
                (numbers, safe) = (numbers | 1 << shown, safe + usize::from(shown != MINE as u8));
            }
            if (numbers & !(1 << MINE)).count_ones() > 1 {
                telling.push((safe, cell));
            }
        }
        let cells = telling.iter().map(|&(_, cell)| 1 << cell).sum();
        telling.sort_unstable_by(|a, b| b.cmp(a));

        let mut best = (1, None);
        let mut sorted = layouts.to_vec();
        for (safe, cell) in telling {
            if safe <= best.0 {
                break;
            }
            sorted.sort_unstable_by_key(|&layout| (self.shown[usize::from(layout)][cell], layout));
            let (mut at_most, mut rest) = (safe, &sorted[..safe]);
            while let [first, ..] = *rest
                && at_most > best.0
            {
                let shows = |layout: u16| self.shown[usize::from(layout)][cell];
                let (alike, others) =
                    rest.split_at(rest.partition_point(|&it| shows(it) == shows(first)));
                at_most -= alike.len() - self.wins(alike, cells)?;
                rest = others;
            }
            if at_most > best.0 {
                best = (at_most, Some(cell));
            }
            // A safe cell costs nothing, so no other order can do better.
            if safe == layouts.len() {
                break;
            }
        }
        Some(best)
    }
}
