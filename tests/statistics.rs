//! A player's statistics, and how one game compares with others.

use serde_json::{Value, json};

use crate::archive::{beginner, win};
use crate::common::{
    Client, Server, assert_contains, assert_refused, data_folder, eventually, run,
};

const ADA: &str = "00000000-0000-4000-8000-00000000000a";
const BOB: &str = "00000000-0000-4000-8000-00000000000b";

pub fn stats(server: &Server, identity: &str) -> Value {
    server.other_node().connect().ask("stats", json!({"identity": identity}))
}

fn placing(server: &Server, identity: &str, result: &Value) -> Value {
    server.connect().ask("placing", json!({"identity": identity, "game": result["recording"]}))
}

fn play(server: &Server, layout: &[&str], moves: &[[i64; 2]]) -> Client {
    let mut player = server.create(json!({"board": {"layout": layout}, "identity": ADA}));
    for &[row, col] in moves {
        player.reveal(row, col);
    }
    player
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

/// Wins that are ranked, fastest first.
fn ranked_wins(server: &Server, identity: &str, count: usize) -> Vec<Value> {
    let one_win = || win(&mut [&mut beginner(server, json!({"identity": identity}))]);
    let mut wins: Vec<_> = std::iter::repeat_with(one_win).take(count).collect();
    wins.sort_by_key(|result| number(&result["time_ms"]));
    wins
}

fn best_games(server: &Server) -> Vec<Value> {
    let board = stats(server, ADA)["boards"][0].take();
    board["best_games"].as_array().unwrap().iter().map(|it| it["game"].clone()).collect()
}

#[test]
fn wins_streaks_and_avoidable_losses_are_counted_at_once_and_survive_a_kill() {
    let server = Server::start();
    assert_contains(&stats(&server, ADA), &json!({"type": "stats", "games": 0, "boards": []}));
    for _ in 0..3 {
        play(&server, &["*."], &[[1, 2]]);
    }
    // The 1 places the only mine, so the last cell was safe.
    play(&server, &[".*."], &[[1, 1], [1, 2]]);
    assert_contains(&stats(&server, ADA), &json!({"games": 4, "streak": 0, "avoidable_losses": 1}));
    // Either neighbour of this 1 may be the mine.
    play(&server, &["*.."], &[[1, 2], [1, 1]]);
    play(&server, &["*."], &[[1, 2]]);

    let expected = json!({
        "games": 6, "wins": 4, "streak": 1, "best_streak": 3, "avoidable_losses": 1, "forced_losses": 1,
        "boards": [
            {"cols": 2, "games": 4, "streak": 4, "best_games": [], "mean": null},
            {"cols": 3, "games": 2, "wins": 0, "progress": [{"games": 1}, {"games": 1}]},
        ],
    });
    let server = server.crash();
    assert_contains(&stats(&server, ADA), &expected);
    assert_eq!(stats(&server, BOB)["games"], 0);
}

#[test]
fn nodes_that_are_asked_at_once_count_each_game_once() {
    let server = Server::with(&["--no-limits"]);
    let mut player = play(&server, &["*."], &[]);
    let mut askers = [&server, server.other_node()]
        .repeat(3)
        .into_iter()
        .map(Server::connect)
        .collect::<Vec<_>>();
    for games in 1..=25 {
        player.reveal(1, 1 + games % 2);
        player.ask("restart", json!({}));
        let ids: Vec<_> =
            askers.iter_mut().map(|it| it.send("stats", json!({"identity": ADA}))).collect();
        for (asker, id) in askers.iter_mut().zip(ids) {
            assert_contains(
                &asker.answer(id),
                &json!({"games": games, "boards": [{"games": games}]}),
            );
        }
    }
}

#[test]
fn a_result_has_its_place_among_the_players_own_games_and_on_the_leaderboard() {
    let server = Server::start();
    let first = &ranked_wins(&server, BOB, 1)[0];
    let alone = json!({"personal_best": true, "own_rank": 1, "other_best_ms": null, "rank": 1});
    assert_contains(&placing(&server, BOB, first), &alone);
    assert_refused(&placing(&server, ADA, first), "no_such_game");

    let wins = ranked_wins(&server, ADA, 2);
    let [fast, slow] = [0, 1].map(|index| number(&wins[index]["time_ms"]));
    let bob_is_ahead = u64::from(number(&first["time_ms"]) <= fast);
    let best = json!({"personal_best": true, "other_best_ms": slow, "rank": 1 + bob_is_ahead});
    assert_contains(&placing(&server, ADA, &wins[0]), &best);
    let second =
        json!({"own_rank": 1 + u64::from(fast < slow), "other_best_ms": fast, "rank": null});
    assert_contains(&placing(&server, ADA, &wins[1]), &second);

    let unfair = win(&mut [&mut beginner(&server, json!({"identity": ADA, "lives": 2}))]);
    let unplaced = json!({"personal_best": null, "own_rank": null, "rank": null});
    assert_contains(&placing(&server, ADA, &unfair), &unplaced);
    let figures = json!({"start": "no_guess", "best": {"time_ms": fast}, "mean": {"time_ms": (fast + slow).div_ceil(2)}});
    assert_contains(&stats(&server, ADA)["boards"][0], &figures);
}

#[test]
fn the_figures_and_the_five_best_games_outlive_the_recordings_but_not_a_removal() {
    let server = Server::with(&["--limit", "recording_seconds=1"]);
    let wins = ranked_wins(&server, ADA, 6);
    let games: Vec<_> = wins.iter().map(|result| result["recording"].clone()).collect();
    eventually(|| server.store.count("games") == 5);
    assert_eq!(best_games(&server), games[..5]);
    assert!(number(&stats(&server, ADA)["wins"]) >= 6);
    assert_eq!(server.connect().ask("recording", json!({"game": games[4]}))["type"], "recording");

    let removal =
        run(&mut server.store.command(&["--remove-game", games[0].as_str().unwrap()]), "");
    assert_eq!(removal.status, 0, "{removal:?}");
    assert_eq!(best_games(&server), games[1..5]);
    assert_eq!(stats(&server, ADA)["boards"][0]["best"]["time_ms"], wins[1]["time_ms"]);
}

#[test]
fn the_games_of_a_released_database_are_counted() {
    let server = Server::on(data_folder("matches-v2.db").into(), &[]);
    let boards =
        json!([{"mode": "duel"}, {"mode": "duel"}, {"mode": "race", "games": 2, "wins": 1}]);
    assert_contains(
        &stats(&server, BOB),
        &json!({"games": 5, "wins": 3, "best_streak": 2, "boards": boards}),
    );
    let ranked = stats(&server, "00000000-0000-4000-8000-00000000000d");
    assert_eq!(ranked["boards"][0]["best"]["time_ms"], 31);
}

#[test]
fn a_races_games_are_listed_by_place_and_count_for_each_racer() {
    let server = Server::start();
    let mut ada =
        server.create(json!({"board": {"layout": ["..*.*."]}, "mode": "race", "identity": ADA}));
    let mut bob =
        server.connect().enter("join", json!({"room": ada.room(), "name": "bob", "identity": BOB}));
    ada.send("begin", json!({}));
    for racer in [&mut ada, &mut bob] {
        racer.standings("running");
    }
    ada.send("reveal", json!({"row": 1, "col": 3}));
    bob.send("reveal", json!({"row": 1, "col": 4}));
    bob.send("reveal", json!({"row": 1, "col": 6}));
    ada.standings("over");

    assert_contains(&stats(&server, ADA), &json!({"games": 1, "wins": 0}));
    assert_contains(&stats(&server, BOB), &json!({"games": 1, "wins": 1}));
    let id =
        server.connect().ask("history", json!({"identity": ADA}))["entries"][0]["match"].take();
    let listed = server.json(&format!("/v1/matches/{}", id.as_str().unwrap()));
    assert_contains(
        &listed,
        &json!({"result": {"match": id}, "games": [{"status": "won"}, {"status": "lost"}]}),
    );
    assert_refused(&server.connect().ask("match", json!({"match": ADA})), "no_such_game");
}

#[test]
fn a_server_without_a_store_says_so() {
    let server = Server::with(&["--memory"]);
    let fields = json!({"identity": ADA, "game": ADA, "name": "ada", "preset": "expert", "code": "x", "tournament": ADA});
    for kind in
        ["stats", "placing", "daily", "daily_top", "share_identity", "claim_identity", "table"]
    {
        assert_refused(&server.connect().ask(kind, fields.clone()), "not_allowed");
    }
}
