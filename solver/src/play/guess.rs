//! Which guess is best. The safest cell often isn't: what matters is to get through the guess after
//! it too, and best of all is to need none. The weights were tuned on expert games.

use cosweep_engine::Pos;

use super::endgame;
use super::tosses::{self, Toss};
use crate::Position;
use crate::count::{Big, Counter, Odds};
use crate::lattice::Id;

/// Up to this many layouts, perfect play is searched for.
const ENDGAME_LAYOUTS: f64 = 5000.0;
/// Looking ahead copies and counts the position many times, so a larger board takes the safest cell.
const LARGEST_TO_LOOK_AHEAD: usize = 10_000;
/// A guess stops looking ahead once its counts have cost this much.
const MOST_WORK: usize = 50_000_000;
/// A cell is considered if it is at least this safe, beside the safest.
const SAFETY_MARGIN: f64 = 0.9;
const INTERIOR_CANDIDATES: usize = 8;
/// The worth of having a safe cell to go on with, and of having many.
const PROGRESS: f64 = 0.01;
const MUCH_PROGRESS: f64 = 0.08;
const BEST_PROSPECT: f64 = 1.0 + PROGRESS + MUCH_PROGRESS;
/// The worth of a reveal that took no guess.
const FREE_REVEAL: f64 = 0.04;
/// The weight of the second-safest cell in the next guess, since a choice is worth having.
const SECOND_CHOICE: f64 = 0.2;
/// Closer than this, two chances differ by rounding alone.
const ROUNDING: f64 = 1e-9;

struct Candidate {
    id: Id,
    safety: f64,
    /// For the tosses that it settles.
    bonus: f64,
}

impl Candidate {
    fn promise(&self) -> f64 {
        self.safety * self.bonus
    }
}

pub(super) fn best(position: &Position, odds: &Odds, counter: &mut Counter) -> Option<Id> {
    let is_endgame = odds.layouts.share_of(odds.layouts + Big::new(ENDGAME_LAYOUTS)) <= 0.5;
    if is_endgame && let Some(id) = endgame::best_guess(position, odds) {
        return Some(id);
    }
    if position.lattice.size.area() > LARGEST_TO_LOOK_AHEAD {
        return candidates(position, odds, &[]).first().map(|safest| safest.id);
    }
    let limit = counter.work + MOST_WORK;
    let candidates = candidates(position, odds, &tosses::possible(position, odds, counter, limit));
    let first = candidates.first()?;
    // Its only risk is a toss that has to be made anyway.
    if first.promise() > 1.0 - ROUNDING {
        return Some(first.id);
    }
    let (mut best, mut best_score, mut floor) = (first.id, 0.0, 0.0_f64);
    for candidate in &candidates {
        if candidate.promise() < floor || counter.work > limit {
            break;
        }
        if let Some(score) = score(position, odds, candidate, best_score, counter) {
            floor = floor.max(candidate.promise() * SAFETY_MARGIN);
            if score > best_score {
                (best, best_score) = (candidate.id, score);
            }
        }
    }
    Some(best)
}

/// From the most promising.
fn candidates(position: &Position, odds: &Odds, tosses: &[Toss]) -> Vec<Candidate> {
    let mut interior: Vec<Id> = position.interior().collect();
    // A number tells the most where it has few cells to speak of that no other number does.
    interior.sort_by_cached_key(|&id| {
        let unheard_of =
            position.unknown_around(id).filter(|&near| position.open_around(near) == 0);
        (unheard_of.count(), position.spots[id].unknown.count_ones())
    });
    let interior = interior.into_iter().take(INTERIOR_CANDIDATES).map(|id| (id, odds.interior));
    let candidate = |(id, mine): (Id, f64)| {
        let settled = tosses.iter().filter(|toss| toss.cells.contains(&id));
        let toss: f64 = settled.map(|toss| toss.chance).sum();
        Candidate { id, safety: 1.0 - mine, bonus: 1.0 / (1.0 - toss.min(1.0) / 2.0) }
    };
    let cells = odds.frontier.iter().map(|cell| (cell.id, cell.mine)).chain(interior);
    let mut all: Vec<_> = cells.filter(|&(_, mine)| mine < 1.0).map(candidate).collect();
    all.sort_by(|a, b| b.promise().total_cmp(&a.promise()));
    all
}

/// The mean prospect over all that the cell could show. It stops early at one that can't beat
/// `to_beat`, and is `None` for a cell that can show only one number, which is never worth a risk.
fn score(
    position: &Position,
    odds: &Odds,
    &Candidate { id, safety, bonus }: &Candidate,
    to_beat: f64,
    counter: &mut Counter,
) -> Option<f64> {
    let (mut score, mut unseen) = (0.0, safety);
    for mut next in outcomes(position, id) {
        if unseen < ROUNDING || (score + unseen * BEST_PROSPECT) * bonus <= to_beat {
            break;
        }
        let Ok(then) = counter.count(&mut next) else { continue };
        let (layouts, mut worth) = (then.layouts, prospect(&next, then));
        let chance = layouts.share_of(odds.layouts);
        if chance > safety * (1.0 - ROUNDING) {
            return None;
        }
        // A safe cell or two may well lead nowhere, so what they could show is looked at too.
        if let [safe] | [safe, _] = safe_cells(&next, then).take(3).collect::<Vec<_>>()[..] {
            let later = outcomes(&next, safe).filter_map(|mut last| {
                let odds = counter.count(&mut last).ok()?;
                Some(odds.layouts.share_of(layouts) * prospect(&last, odds))
            });
            worth = worth.midpoint((later.sum::<f64>() + FREE_REVEAL).min(BEST_PROSPECT));
        }
        score += chance * worth;
        unseen -= chance;
    }
    Some(score * bonus)
}

/// The position after each number that a cell might show.
fn outcomes(position: &Position, id: Id) -> impl Iterator<Item = Position> {
    let spot = position.spots[id];
    (0..=spot.unknown.count_ones() as i8).map(move |mines| {
        let mut next = position.clone();
        next.open(id, (mines - spot.need) as u8);
        next
    })
}

fn safe_cells(position: &Position, odds: &Odds) -> impl Iterator<Item = Id> {
    let counted = odds.frontier.iter().filter(|cell| cell.mine == 0.0).map(|cell| cell.id);
    position.safe.iter().copied().chain(counted)
}

/// About the chance of surviving the next move, with a bonus if that is certain.
fn prospect(position: &Position, odds: &Odds) -> f64 {
    let interior = std::iter::repeat_n(odds.interior, odds.interior_cells.min(2));
    let (mut least, mut second, mut safe) = (1.0, 1.0, position.safe.len());
    for mine in odds.frontier.iter().map(|cell| cell.mine).chain(interior) {
        (least, second) = (mine.min(least), mine.max(least).min(second));
        safe += usize::from(mine == 0.0);
    }
    if safe > 0 || least == 1.0 {
        1.0 + PROGRESS + MUCH_PROGRESS * (1.0 - 1.0 / safe.max(1) as f64)
    } else {
        1.0 - (least * (1.0 - SECOND_CHOICE) + second * SECOND_CHOICE)
    }
}

pub(super) fn rough(position: &Position) -> Option<Pos> {
    let density = position.unknown_mines as f64 / position.unknown_cells as f64;
    let risk = |&id: &Id| {
        let numbers =
            position.lattice.each(id, position.open_around(id)).map(|it| position.spots[it]);
        let risks = numbers.map(|spot| f64::from(spot.need) / f64::from(spot.unknown.count_ones()));
        risks.reduce(f64::max).unwrap_or(density)
    };
    let safest = position.unknown().min_by(|a, b| risk(a).total_cmp(&risk(b)));
    safest.map(|id| position.lattice.pos(id))
}
