//! A class of 30 through five rounds of each kind, with drop-outs, a latecomer and a crash. The
//! expected tables are worked out here from the moves that were made, as the manual describes.

mod class;
mod duels;
mod races;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use class::Class;

const PUPILS: usize = 30;
const ROUNDS: usize = 5;
/// In these rounds a pupil leaves, the server is killed and a pupil doesn't return, and one arrives.
const LEAVING_ROUND: usize = 2;
const CRASHING_ROUND: usize = 3;
const LATE_ROUND: usize = 4;

/// Checks `table` against each player's expected `figures`. More of each is better, unless it is a time.
fn assert_table(table: &Value, fields: [&str; 3], figures: &BTreeMap<u64, [i64; 3]>) {
    let merit = |own: &[i64; 3]| -> Vec<i64> {
        own.iter()
            .zip(fields)
            .map(|(&it, field)| if field == "time_ms" { -it } else { it })
            .collect()
    };
    let mut expected: Vec<(usize, u64, Value)> = Vec::new();
    for (&player, own) in figures {
        let place = 1 + figures.values().filter(|other| merit(other) > merit(own)).count();
        expected.push((place, player, json!(own)));
    }
    expected.sort_by_key(|&(place, player, _)| (place, player));
    let row = |row: &Value| {
        let [place, player] = ["place", "player"].map(|field| row[field].as_u64().unwrap());
        (place as usize, player, json!(fields.map(|field| &row[field])))
    };
    assert_eq!(table["rows"].as_array().unwrap().iter().map(row).collect::<Vec<_>>(), expected);
}

#[test]
fn a_round_holds_two_hundred_players() {
    let rules = json!({"mode": "duel", "rounds": 1, "wall": true, "board": {"preset": "expert"}});
    let mut class = Class::gather(rules, 201);
    let table = class.start_round(1);
    assert_eq!(table["rows"].as_array().unwrap().len(), 200);
    assert_eq!(class.teacher.next_of("wall")["boards"].as_array().unwrap().len(), 100);
}

#[test]
fn the_largest_race_fits_the_limit_on_a_message() {
    let board = json!({"rows": 50, "cols": 50, "mines": 2000});
    let rules = json!({"mode": "race", "rounds": 1, "wall": true, "board": board});
    let mut class = Class::gather(rules, 200);
    class.start_round(1);
    assert_eq!(class.teacher.ask("restart", json!({}))["type"], "ok");
    // The client checks the size of each message.
    let mut teacher = class.server.resume(&class.teacher.joined);
    assert_eq!(teacher.joined["standings"]["places"].as_array().unwrap().len(), 200);
    assert_eq!(teacher.next_of("wall")["boards"].as_array().unwrap().len(), 200);
}

#[test]
fn the_table_outlives_its_room_and_its_names_stay_text_in_a_spreadsheet() {
    let rules = json!({"mode": "race", "rounds": 2, "board": {"layout": ["..*."]}});
    let mut class = Class::gather(rules, 3);
    for (number, name) in [(2, "=1+1"), (3, "Zoë, \"Z\""), (4, "a;@b")] {
        class.pupil(number).ask("rename", json!({"name": name}));
    }
    class.start_round(1);
    (2..=4).for_each(|number| _ = class.pupil(number).reveal(1, 3));
    assert_eq!(class.finish_round(1).get("finished"), None);
    class.teacher.ask("restart", json!({"mode": "coop", "rounds": 0}));

    let link = class.link();
    let server = class.server.crash();
    assert_eq!(server.json(&link)["finished"], true);
    let csv = "\u{feff}place,name,points,cleared,time_ms,round_1\n\
        1,'=1+1,3,0,0,3\n\
        1,\"Zoë, \"\"Z\"\"\",3,0,0,3\n\
        1,a;'@b,3,0,0,3\n";
    assert_eq!(server.get(&format!("{link}.csv")).split_once("\r\n\r\n").unwrap().1, csv);
}
