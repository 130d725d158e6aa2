//! Rooms whose first board comes from a seed or from a recording.

use serde_json::{Value, json};

use crate::archive::{beginner, win};
use crate::common::{Client, Server, assert_contains, assert_refused, cosweep, run};

/// Reveals the first cell, and then every other safe cell of `layout`. Returns the result.
pub fn clear(player: &mut Client, layout: &Value) -> Value {
    let first = &player.joined["game"]["first"];
    let [row, col] = [0, 1].map(|index| first[index].as_i64().unwrap());
    let mut last = player.reveal(row, col);
    for (row, col) in cells(layout, '.') {
        if last.get("result").is_none()
            && player.grid[row as usize - 1].as_bytes()[col as usize - 1] == b'#'
        {
            last = player.reveal(row, col);
        }
    }
    assert_eq!(last["status"], "won");
    last["result"].take()
}

/// The row and column of each cell of `layout` that is a `kind`.
pub fn cells(layout: &Value, kind: char) -> impl Iterator<Item = (i64, i64)> {
    (1..).zip(layout.as_array().unwrap()).flat_map(move |(row, text)| {
        text.as_str().unwrap().match_indices(kind).map(move |(index, _)| (row, index as i64 + 1))
    })
}

fn refusal(server: &Server, board: &Value) -> Value {
    server.connect().ask("create", json!({"name": "ada", "board": board}))
}

#[test]
fn a_seed_gives_the_first_board_that_generate_does() {
    let generated =
        run(&mut cosweep(&["generate", "--preset", "beginner", "--count", "1", "--seed", "7"]), "")
            .stdout;
    let lines: Vec<_> = generated.lines().collect();
    let first: Vec<u32> = lines[1].split(' ').map(|number| number.parse().unwrap()).collect();

    let server = Server::start();
    let mut player = server.create(json!({"board": {"preset": "beginner", "seed": 7}}));
    assert_contains(&player.joined["game"], &json!({"first": first, "repeat": {}}));
    assert_eq!(clear(&mut player, &json!(lines[2..]))["unranked"], "repeat");
}

#[test]
fn a_challenge_has_the_mines_the_first_cell_and_the_time_of_its_recording() {
    let server = Server::start();
    let result = win(&mut [&mut beginner(&server, json!({}))]);
    let layout =
        server.connect().ask("recording", json!({"game": result["recording"]}))["layout"].take();
    let friend = server.other_node().create(json!({"board": {"challenge": result["recording"]}}));

    let server = server.crash();
    let mut friend = server.resume(&friend.joined);
    let repeat = json!({"time_ms": result["time_ms"], "name": "host"});
    assert_contains(&friend.joined["game"], &json!({"first": [5, 5], "repeat": repeat}));
    assert_eq!(clear(&mut friend, &layout)["unranked"], "repeat");
}

#[test]
fn a_challenge_counts_against_the_quota_by_its_real_size() {
    let server = Server::with(&["--limit", "address_cells=300000"]);
    let layout = vec![format!("*{}", ".".repeat(399)); 400];
    let mut player = server.create(json!({"board": {"layout": layout}}));
    let game = player.reveal(1, 1)["result"]["recording"].take();
    assert_eq!(refusal(&server, &json!({"challenge": game}))["limit"], "address_cells");
}

#[test]
fn a_mix_of_fields_and_an_unknown_recording_are_refused() {
    let server = Server::start();
    let unknown = "00000000-0000-4000-8000-000000000001";
    assert_refused(&refusal(&server, &json!({"challenge": unknown})), "no_such_game");
    for board in [
        json!({"challenge": unknown, "preset": "expert"}),
        json!({"challenge": unknown, "seed": 1}),
        json!({"seed": 1, "layout": ["*."]}),
        json!({"seed": 1}),
    ] {
        assert_refused(&refusal(&server, &board), "bad_board");
    }
}
