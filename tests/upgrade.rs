//! What release 0.1.0 stored of races, duels and ranked wins.
//!
//! That release wrote `matches-v2.db`, and was killed. `matches-v2.jsonl` has the last `joined` of
//! each member of the three rooms that were still playing, all on the layout `..*.*.*.`.

use serde_json::{Value, json};

use crate::common::{
    Client, Server, assert_contains, assert_refused, binary, data_folder, fixture, run,
};

fn upgraded() -> Server {
    Server::on(data_folder("matches-v2.db").into(), &[])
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
    assert_eq!(result["rates"].get("clicks"), None);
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

/// The history of the identity that ends in `letter`, oldest first.
fn history(server: &Server, letter: char) -> Vec<Value> {
    let identity = format!("00000000-0000-4000-8000-00000000000{letter}");
    let page = server.connect().ask("history", json!({"identity": identity}));
    page["entries"].as_array().unwrap().iter().rev().cloned().collect()
}

#[test]
fn old_races_and_duels_get_their_outcomes_places_and_endings() {
    let server = upgraded();
    let [ada, bob, cy] = ['a', 'b', 'c'].map(|letter| history(&server, letter));
    let lines = |games: &[Value]| -> Value {
        games.iter().map(|it| json!([it["outcome"], it["place"], it["ending"]])).collect()
    };
    // Two races on one layout in the same second, and then three duels.
    let for_ada = json!([
        ["lost", 2, "cleared"],
        ["lost", 1, "mine"],
        ["lost", 2, "score"],
        ["lost", 2, "forfeit"],
        ["tied", 1, "score"]
    ]);
    let for_bob = json!([
        ["won", 1, "cleared"],
        ["lost", 2, "mine"],
        ["won", 1, "score"],
        ["won", 1, "forfeit"],
        ["tied", 1, "score"]
    ]);
    assert_eq!(
        [lines(&ada), lines(&bob), lines(&cy)],
        [for_ada, for_bob, json!([["lost", 3, "cleared"]])]
    );
    assert!((0..5).all(|index| ada[index]["match"] == bob[index]["match"]));
    assert!(ada[0]["match"] == cy[0]["match"] && ada[0]["match"] != ada[1]["match"]);

    let recording = server.json(&format!("/v1/recordings/{}", cy[0]["game"].as_str().unwrap()));
    assert_contains(&recording["result"], &json!({"winner": 2, "places": cy[0]["places"]}));
}

#[test]
fn old_wins_have_only_their_throughput_and_two_tabs_are_no_team() {
    let server = upgraded();
    let [two_tabs] = &history(&server, 'e')[..] else { panic!("eve has one game") };
    let rates = json!({"bbbv_per_s": 234.375, "efficiency": 0.882, "throughput": 0.882});
    assert_eq!((&two_tabs["rates"], &two_tabs["outcome"]), (&rates, &json!("won")));
    assert_eq!(times(&server, "&team=true"), json!([]));
    assert_eq!(times(&server, ""), json!([31, 64]));
}

#[test]
fn an_old_win_takes_the_place_of_a_removed_one_even_before_the_first_start() {
    let best = history(&upgraded(), 'd')[1]["game"].as_str().unwrap().to_owned();
    let data = data_folder("matches-v2.db");
    let removed =
        run(binary("cosweep-server", &["--remove-game", &best, "--data"]).arg(data.path()), "");
    assert_eq!(removed.status, 0, "{removed:?}");
    assert_eq!(times(&Server::on(data.into(), &[]), ""), json!([64, 73]));
}

fn times(server: &Server, query: &str) -> Value {
    let top = server.json(&format!("/v1/top?preset=beginner&start=no_guess{query}"));
    top["entries"].as_array().unwrap().iter().map(|entry| entry["time_ms"].clone()).collect()
}
