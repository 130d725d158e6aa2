//! Which guess is best. The safest cell often isn't: what matters is to get through the guess after
//! it too, and best of all is to need none.

use cosweep_engine::Pos;

use super::{endgame, tosses};
use crate::Position;
use crate::count::{Big, Counter, Odds};
use crate::lattice::Id;

pub static P: std::sync::LazyLock<[f64; 16]> = std::sync::LazyLock::new(|| {
    let mut p = [1000.0, 1e6, 0.9, 0.01, 0.2, 6.0, 1.0, 0.0, 0.08, 0.0, 2.0, 0.5, 1.0, 0.0, 0.0, 0.0];
    for kv in std::env::var("P").unwrap_or_default().split(',').filter(|s| !s.is_empty()) { let (k, v) = kv.split_once('=').unwrap(); p[k.parse::<usize>().unwrap()] = v.parse().unwrap(); }
    p
});

/// Looking ahead copies and counts the position many times, so a larger board takes the safest cell.
const LARGEST_TO_LOOK_AHEAD: usize = 10_000;

pub(super) fn best(position: &Position, odds: &Odds, counter: &mut Counter) -> Option<Id> {
    let is_endgame = odds.layouts.share_of(odds.layouts + Big::new(P[0])) <= 0.5;
    if is_endgame && let Some(id) = endgame::best_guess(position, odds, P[1] as usize) {
        return Some(id);
    }
    if position.lattice.size.area() > LARGEST_TO_LOOK_AHEAD {
        return candidates(position, odds, &[]).first().map(|safest| safest.id);
    }
    let tosses = tosses::possible(position, odds, counter);
    look_ahead(position, odds, &candidates(position, odds, &tosses), P[13] as u32, counter).map(|it| it.0)
}

fn look_ahead(position: &Position, odds: &Odds, candidates: &[Candidate], depth: u32, counter: &mut Counter) -> Option<(Id, f64)> {
    let (mut best, mut floor) = ((candidates.first()?.id, 0.0), 0.0_f64);
    for candidate in candidates {
        // Its only risk is a toss that has to be made anyway.
        if P[6] > 0.0 && candidate.safety * candidate.bonus > 1.0 - 1e-9 && P[11] == 0.5 && P[14] > 0.0 {
            return Some((candidate.id, candidate.safety));
        }
        if candidate.safety * candidate.bonus < floor {
            break;
        }
        if let Some(score) = score(position, odds, candidate.id, candidate.safety, best.1 / candidate.bonus, depth, counter) {
            floor = floor.max(candidate.safety * candidate.bonus * P[2]);
            if score * candidate.bonus > best.1 {
                best = (candidate.id, score * candidate.bonus);
            }
        }
    }
    Some(best)
}

struct Candidate {
    id: Id,
    safety: f64,
    /// For the tosses that it settles.
    bonus: f64,
}

/// Cells and their chances of being safe, from the safest.
fn candidates(position: &Position, odds: &Odds, tosses: &[(Vec<Id>, f64)]) -> Vec<Candidate> {
    let is_interior = |id: &Id| position.open_around(*id) == 0;
    let mut interior: Vec<Id> = position.unknown().filter(is_interior).collect();
    // A number tells the most where it has few cells to speak of that no other number does.
    interior.sort_by_cached_key(|&id| {
        let all = position.spots[id].unknown.count_ones() as usize;
        (position.unknown_around(id).filter(is_interior).count() * 10 + all * P[7] as usize, all)
    });
    interior.truncate(P[5] as usize);
    let frontier = odds.frontier.iter().map(|cell| (cell.id, 1.0 - cell.mine));
    let mut all: Vec<_> = frontier.chain(interior.into_iter().map(|id| (id, 1.0 - odds.interior))).collect();
    all.retain(|&(_, safety)| safety > 0.0);
    let candidate = |(id, safety)| {
        let settled = tosses.iter().filter(|(cells, _)| cells.contains(&id));
        let toss: f64 = settled.map(|(_, chance)| chance).sum();
        Candidate { id, safety, bonus: 1.0 / (1.0 - P[11] * toss.min(1.0)) }
    };
    let mut all: Vec<_> = all.into_iter().map(candidate).collect();
    all.sort_by(|a, b| (b.safety * b.bonus).total_cmp(&(a.safety * a.bonus)));
    all
}

/// The mean prospect over all that the cell could show. It stops early at one that can't beat
/// `to_beat`, and is `None` for a cell that can show only one number, which is never worth a risk.
fn score(position: &Position, odds: &Odds, id: Id, safety: f64, to_beat: f64, depth: u32, counter: &mut Counter) -> Option<f64> {
    let spot = position.spots[id];
    let (mut score, mut unseen) = (0.0, safety);
    for mines in 0..=spot.unknown.count_ones() as i8 {
        if unseen < 1e-9 || score + unseen * (1.0 + P[3] + P[8]) <= to_beat {
            break;
        }
        let mut next = position.clone();
        next.open(id, (mines - spot.need) as u8);
        let Ok(then) = counter.count(&mut next) else { continue };
        let chance = then.layouts.share_of(odds.layouts);
        if chance > safety * (1.0 - 1e-9) {
            return None;
        }
        let mut value = prospect(&next, then);
        if depth > 0 && value < 1.0 {
            let then = then.clone();
            let deeper = look_ahead(&next, &then, &candidates(&next, &then, &[]), depth - 1, counter).map_or(0.0, |it| it.1);
            if deeper > 0.0 { value = value * (1.0 - P[15]) + P[15] * deeper * P[9]; }
        }
        score += chance * value;
        unseen -= chance;
    }
    Some(score)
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
        1.0 + P[3] + P[8] * (1.0 - 1.0 / safe.max(1) as f64)
    } else {
        1.0 - (least * (1.0 - P[4]) + second * P[4])
    }
}

pub(super) fn rough(position: &Position) -> Option<Pos> {
    let density = position.unknown_mines as f64 / position.unknown_cells as f64;
    let risk = |&id: &Id| {
        let numbers = position.lattice.each(id, position.open_around(id)).map(|it| position.spots[it]);
        let risks = numbers.map(|spot| f64::from(spot.need) / f64::from(spot.unknown.count_ones()));
        risks.reduce(f64::max).unwrap_or(density)
    };
    let safest = position.unknown().min_by(|a, b| risk(a).total_cmp(&risk(b)));
    safest.map(|id| position.lattice.pos(id))
}
