use std::collections::BTreeMap;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::*;
use crate::common::assert_refused;

/// The opening leaves the even columns from 4 on.
const TRACK: &str = "..*.*.*.*.";
const SAFE_COLUMNS: [i64; 4] = [4, 6, 8, 10];
const MINE_COLUMN: i64 = 3;

/// What became of one side in one round. The lowest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Finish {
    Cleared { is_runner_up: bool, time_ms: i64 },
    Out { cells_left: usize },
    Forfeit,
}

/// The players of a side take turns to open some cells, and hit a mine unless that clears the board.
fn race(class: &mut Class, side: &[u64], has_winner: &mut bool, rng: &mut ChaCha8Rng) -> Finish {
    let cells = rng.random_range(0..8).min(SAFE_COLUMNS.len());
    let mut turns = side.iter().cycle();
    let mut reveal = |col| class.pupil(*turns.next().unwrap()).reveal(1, col);
    let diffs: Vec<_> = SAFE_COLUMNS[..cells].iter().map(|&col| reveal(col)).collect();
    if cells < SAFE_COLUMNS.len() {
        assert_eq!(reveal(MINE_COLUMN)["status"], "lost");
        return Finish::Out { cells_left: SAFE_COLUMNS.len() - cells };
    }
    let time_ms = diffs[cells - 1]["result"]["time_ms"].as_i64().unwrap();
    Finish::Cleared { is_runner_up: std::mem::replace(has_winner, true), time_ms }
}

fn play_tournament(teams: u64) {
    let rules =
        json!({"mode": "race", "rounds": ROUNDS, "teams": teams, "board": {"layout": [TRACK]}});
    let mut class = Class::gather(rules, PUPILS);
    let rng = &mut ChaCha8Rng::seed_from_u64(teams);
    let mut figures: BTreeMap<u64, [i64; 3]> = BTreeMap::new();
    for round in 1..=ROUNDS {
        class.start_round(round);
        let mut by_team: BTreeMap<u64, Vec<u64>> = BTreeMap::new();
        for (&number, pupil) in &class.pupils {
            let members = pupil.joined["players"].as_array().unwrap();
            let own = members.iter().find(|member| member["player"] == number).unwrap();
            by_team.entry(own["team"].as_u64().unwrap_or(number)).or_default().push(number);
        }
        let mut sides: Vec<Vec<u64>> = by_team.into_values().collect();
        sides.shuffle(rng);
        let dropout = sides[sides.len() - 1][0];
        if round == LEAVING_ROUND {
            class.pupils.remove(&dropout).unwrap().ask("leave", json!({}));
        } else if round == LATE_ROUND {
            let latecomer = class.admit();
            assert_refused(&class.pupil(latecomer).reveal(1, 4), "not_allowed");
        }

        let (mut finishes, mut has_winner) = (Vec::new(), false);
        for (index, side) in sides.iter().enumerate() {
            if round == CRASHING_ROUND && index == sides.len() / 2 {
                class = class.crash(dropout);
            }
            let present: Vec<u64> =
                side.iter().copied().filter(|it| class.pupils.contains_key(it)).collect();
            finishes.push(match present[..] {
                [] => Finish::Forfeit,
                _ => race(&mut class, &present, &mut has_winner, rng),
            });
        }
        for (side, &finish) in sides.iter().zip(&finishes) {
            let not_ahead = finishes.iter().filter(|&&other| other >= finish).count() as i64;
            for &player in side {
                let [points, cleared, total_ms] = figures.entry(player).or_default();
                *points += if finish == Finish::Forfeit { 0 } else { not_ahead };
                if let Finish::Cleared { time_ms, .. } = finish {
                    *cleared += 1;
                    *total_ms += time_ms;
                }
            }
        }
        let table = class.finish_round(round);
        assert_table(&table, ["points", "cleared", "time_ms"], &figures);
        assert_eq!(table["finished"] == true, round == ROUNDS);
        let race = table["played"][round - 1]["match"].as_str().unwrap();
        let games = class.server.json(&format!("/v1/matches/{race}"));
        assert_eq!(games["games"].as_array().unwrap().len(), sides.len());
    }
    assert_eq!(figures.len(), PUPILS + 1);
}

#[test]
fn a_class_races_five_rounds() {
    play_tournament(0);
}

#[test]
fn a_class_races_five_rounds_in_teams() {
    play_tournament(6);
}
