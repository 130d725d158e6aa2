use std::collections::{BTreeMap, BTreeSet};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use super::*;
use crate::common::assert_refused;

/// The odd columns are mines. Three of the four win, and two each are a tie.
const FIELD: &str = "*.*.*.*.";

struct Duel {
    /// Each player with the mines that they have found. The one to move comes first.
    players: [(u64, i64); 2],
    closed_columns: Vec<i64>,
}

impl Duel {
    fn is_decided(&self) -> bool {
        let [(_, one), (_, other)] = self.players;
        one.max(other) == 3 || one + other == 4
    }

    /// Makes the next move, unless the duel is decided or one of its players has gone.
    fn step(&mut self, class: &mut Class) {
        if self.is_decided() || self.players.iter().any(|it| !class.pupils.contains_key(&it.0)) {
            return;
        }
        let col = self.closed_columns.pop().unwrap();
        assert_eq!(class.pupil(self.players[0].0).reveal(1, col)["type"], "diff");
        if col % 2 == 1 {
            self.players[0].1 += 1;
        } else {
            self.players.reverse();
        }
    }
}

#[derive(Default)]
struct Record {
    points: i64,
    opponents: Vec<u64>,
    mines: i64,
}

/// The duels that `table` announces for `round`, and who has the bye.
fn pairings(table: &Value, round: usize, rng: &mut ChaCha8Rng) -> (Vec<Duel>, Option<u64>) {
    let (mut duels, mut bye) = (Vec::new(), None);
    for row in table["rows"].as_array().unwrap() {
        let (player, result) = (row["player"].as_u64().unwrap(), &row["results"][round - 1]);
        if result["bye"] == true {
            assert_eq!(bye.replace(player), None);
        } else if result["first_turn"] == true {
            let mut closed_columns: Vec<i64> = (1..=8).collect();
            closed_columns.shuffle(rng);
            let players = [(player, 0), (result["opponent"].as_u64().unwrap(), 0)];
            duels.push(Duel { players, closed_columns });
        }
    }
    (duels, bye)
}

#[test]
fn a_class_duels_five_rounds() {
    let rules = json!({"mode": "duel", "rounds": ROUNDS, "board": {"layout": [FIELD]}});
    let mut class = Class::gather(rules, PUPILS);
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    let mut records: BTreeMap<u64, Record> = BTreeMap::new();
    let mut byes = BTreeSet::new();
    for round in 1..=ROUNDS {
        let (mut duels, bye) = pairings(&class.start_round(round), round, rng);
        let mut entered: Vec<u64> =
            duels.iter().flat_map(|duel| duel.players.map(|it| it.0)).chain(bye).collect();
        entered.sort_unstable();
        assert!(entered.iter().eq(class.pupils.keys()));
        if let Some(bye) = bye {
            assert!(byes.insert(bye), "a second bye");
            assert_refused(&class.pupil(bye).reveal(1, 1), "not_allowed");
            records.entry(bye).or_default().points += 2;
        }

        // Every duel makes a move before any makes its next.
        for step in 0..FIELD.len() {
            duels.iter_mut().for_each(|duel| duel.step(&mut class));
            let dropout = duels[0].players[0].0;
            match (round, step) {
                (LEAVING_ROUND, 1) => {
                    _ = class.pupils.remove(&dropout).unwrap().ask("leave", json!({}));
                }
                (CRASHING_ROUND, 1) => class = class.crash(dropout),
                (LATE_ROUND, 1) => _ = class.admit(),
                _ => {}
            }
        }

        for duel in &duels {
            let [first, second] = duel.players;
            for ((player, mines), (opponent, their_mines)) in [(first, second), (second, first)] {
                let record = records.entry(player).or_default();
                assert!(!record.opponents.contains(&opponent), "a pairing was repeated");
                record.opponents.push(opponent);
                record.mines += mines;
                record.points += match duel.is_decided() {
                    true => 1 + (mines - their_mines).signum(),
                    false => 2 * i64::from(class.pupils.contains_key(&player)),
                };
            }
        }
        let figures = records.iter().map(|(&player, record)| {
            let opponents_points = record.opponents.iter().map(|it| records[it].points).sum();
            (player, [record.points, opponents_points, record.mines])
        });
        let fields = ["points", "opponents_points", "mines_found"];
        assert_table(&class.finish_round(round), fields, &figures.collect());
    }
    assert_eq!((records.len(), byes.len()), (PUPILS + 1, 2));
}
