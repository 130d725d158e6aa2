//! What release 0.1.0 stored of races, duels and ranked wins.
//!
//! That release wrote `matches-v2.db`, and was killed. `matches-v2.jsonl` has the last `joined` of
//! each member of the three rooms that were still playing, all on the layout `..*.*.*.`.

use serde_json::{Value, json};

use crate::common::{Client, Server, assert_contains, assert_refused, data_folder, fixture};

fn upgraded() -> Server {
    Server::on(data_folder("matches-v2.db").into(), "127.0.0.1:0", &[])
}

/// Resumes the seats from line `first` of the fixture on, and checks that each shows what it did.
fn resume<const N: usize>(server: &Server, first: usize) -> [Client; N] {
    let seats = fixture("matches-v2.jsonl");
    std::array::from_fn(|index| {
        let then: Value = serde_json::from_str(seats.lines().nth(first + index).unwrap()).unwrap();
        let client = server.resume(&then);
        for field in ["seq", "last_id", "game", "standings"] {
            assert_contains(&client.joined[field], &then[field]);
        }
        client
    })
}

#[test]
fn a_race_that_has_a_winner_goes_on() {
    let server = upgraded();
    let [mut ada, _bob, mut cy] = resume(&server, 0);
    assert_refused(&cy.reveal(1, 4), "game_over");
    ada.reveal(1, 6);

    let server = server.crash();
    let result = &server.resume(&ada.joined).reveal(1, 8)["result"];
    assert_contains(result, &json!({"winner": 2, "assisted": true}));
}

#[test]
fn a_duel_goes_on_with_the_same_turn_and_score() {
    let server = upgraded();
    let [mut ada, mut bob] = resume(&server, 3);
    assert_refused(&ada.reveal(1, 7), "not_allowed");
    assert_eq!(bob.reveal(1, 7)["result"]["winner"], 2);
}

#[test]
fn a_countdown_goes_on() {
    let server = upgraded();
    let [mut ada] = resume(&server, 5);
    ada.standings("running");
    assert_eq!(ada.grid, ["01######"]);
}
