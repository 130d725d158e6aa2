//! Pairing by the Swiss system: each player meets the nearest in rank whom they haven't met yet.
//!
//! Taking the nearest blindly can leave the last players with only old opponents. So a pair is
//! accepted only if the others can still be paired with as few repeats as before.

use std::cmp::Reverse;

use petgraph::algo::maximum_matching;
use petgraph::graph::UnGraph;

/// What one player has had in the earlier rounds. A player is their index in the ranking.
#[derive(Clone, Default)]
pub(super) struct Past {
    /// One entry for each duel against someone who is in this round.
    pub opponents: Vec<usize>,
    pub byes: usize,
    pub first_turns: usize,
}

/// A round's pairs, each with the player who has the first turn first.
pub(crate) struct Pairings<Player> {
    pub pairs: Vec<[Player; 2]>,
    /// The player who is left over, if their number is odd.
    pub bye: Option<Player>,
}

/// Pairs `players`, who are listed best first.
pub(super) fn pair(players: &[Past]) -> Pairings<usize> {
    let mut unpaired: Vec<usize> = (0..players.len()).collect();
    let bye = choose_bye(players, &unpaired);
    unpaired.retain(|&player| Some(player) != bye);
    let mut pairs = Vec::new();
    while let Some(opponent) = choose_opponent(players, &unpaired) {
        let best = unpaired.remove(0);
        unpaired.retain(|&player| player != opponent);
        let has_had_fewer = players[best].first_turns < players[opponent].first_turns;
        pairs.push(if has_had_fewer { [best, opponent] } else { [opponent, best] });
    }
    Pairings { pairs, bye }
}

/// The lowest of those with the fewest byes, unless another choice avoids a repeat.
fn choose_bye(players: &[Past], all: &[usize]) -> Option<usize> {
    if all.len().is_multiple_of(2) {
        return None;
    }
    let cost =
        |&bye: &usize| (fewest_repeats(players, all, &[bye]), players[bye].byes, Reverse(bye));
    all.iter().copied().min_by_key(cost)
}

/// The opponent of the best of the `unpaired`.
fn choose_opponent(players: &[Past], unpaired: &[usize]) -> Option<usize> {
    let (&best, others) = unpaired.split_first()?;
    let meetings = |other| players[best].opponents.iter().filter(|&&it| it == other).count();
    let unavoidable = fewest_repeats(players, unpaired, &[]);
    let mut candidates = others.to_vec();
    candidates.sort_by_key(|&other| meetings(other));
    candidates.into_iter().find(|&other| {
        meetings(other).min(1) + fewest_repeats(players, unpaired, &[best, other]) == unavoidable
    })
}

/// How many pairs must be repeats when `group` is paired off without those `left_out`.
fn fewest_repeats(players: &[Past], group: &[usize], left_out: &[usize]) -> usize {
    let group: Vec<usize> = group.iter().copied().filter(|it| !left_out.contains(it)).collect();
    // If everyone has yet to meet half of the group, it can be paired without a repeat (Dirac's
    // theorem). So only groups of under 40 need a search.
    if group.iter().all(|&player| 2 * (players[player].opponents.len() + 1) <= group.len()) {
        return 0;
    }
    let mut strangers = UnGraph::<(), ()>::default();
    let nodes: Vec<_> = group.iter().map(|&player| (player, strangers.add_node(()))).collect();
    for (index, &(player, node)) in nodes.iter().enumerate() {
        for &(other, other_node) in &nodes[..index] {
            if !players[player].opponents.contains(&other) {
                strangers.add_edge(node, other_node, ());
            }
        }
    }
    group.len() / 2 - maximum_matching(&strangers).len()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// The fewest repeats, by trying every pairing and every bye.
    fn fewest_by_trying_all(players: &[Past], group: &[usize]) -> usize {
        let without = |out: &[usize]| -> Vec<usize> {
            group.iter().copied().filter(|it| !out.contains(it)).collect()
        };
        let cost = |&other: &usize| match group.len() % 2 {
            1 => fewest_by_trying_all(players, &without(&[other])),
            _ if other == group[0] => usize::MAX,
            _ => {
                usize::from(players[group[0]].opponents.contains(&other))
                    + fewest_by_trying_all(players, &without(&[group[0], other]))
            }
        };
        group.iter().map(cost).min().unwrap_or(0)
    }

    #[test]
    fn no_pairing_is_repeated_while_another_is_possible() {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        for _ in 0..500 {
            let everyone: Vec<usize> = (0..rng.random_range(2..=9)).collect();
            let density = rng.random_range(0.0..1.0);
            let mut players = vec![Past::default(); everyone.len()];
            for one in 0..players.len() {
                for other in (0..one).filter(|_| rng.random_bool(density)) {
                    players[one].opponents.push(other);
                    players[other].opponents.push(one);
                }
            }
            let Pairings { pairs, bye } = pair(&players);
            let mut placed: Vec<usize> = pairs.iter().flatten().copied().chain(bye).collect();
            placed.sort_unstable();
            assert_eq!(placed, everyone);
            let repeats =
                pairs.iter().filter(|[one, other]| players[*one].opponents.contains(other));
            assert_eq!(repeats.count(), fewest_by_trying_all(&players, &everyone));
        }
    }

    #[test]
    fn neighbours_in_rank_meet_and_the_lowest_without_a_bye_gets_one() {
        let mut players = vec![Past::default(); 5];
        players[4].byes = 1;
        players[1].first_turns = 1;
        let Pairings { pairs, bye } = pair(&players);
        assert_eq!((pairs, bye), (vec![[0, 1], [4, 2]], Some(3)));
    }
}
