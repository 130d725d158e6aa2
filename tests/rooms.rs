//! Playing together: one board, one order of events, and who may do what.

use std::thread;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::common::{Client, Server, assert_refused};

const CORNERS: &[&str] = &["*..", "...", "..*"];

#[test]
fn a_diff_names_its_author_and_reaches_everyone() {
    let server = Server::start();
    let mut host = server.host(CORNERS);
    let (mut guest, mut watcher) = (server.join(&host), server.watch(&host));
    let diff = json!({
        "type": "diff", "seq": 1, "by": 2, "id": 2, "at": [1, 1], "mines_left": 1,
        "cells": [[1, 1, "F"]],
    });
    assert_eq!(guest.flag(1, 1), diff);
    assert_eq!((host.next_of("diff"), watcher.next_of("diff")), (diff.clone(), diff));
    assert_eq!(host.flag(1, 1), json!({"type": "ok", "id": 2}));
}

/// Sends random moves ahead, and returns the diffs heard up to the last answer.
fn play_blindly(client: &mut Client, seed: u64) -> Vec<Value> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let ids: Vec<u64> = (0..300)
        .map(|_| {
            let kind = ["reveal", "chord", "mark", "mark"][rng.random_range(0..4)];
            let mark = ["flag", "question", "none"][rng.random_range(0..3)];
            let (row, col) = (rng.random_range(1..=40), rng.random_range(1..=70));
            client.send(kind, json!({"row": row, "col": col, "mark": mark}))
        })
        .collect();
    ids.into_iter().map(|id| client.answer(id)).filter(|answer| answer["type"] == "diff").collect()
}

#[test]
fn players_who_act_at_once_end_with_one_board_and_one_counter() {
    let server = Server::start();
    let host =
        server.create(json!({"board": {"rows": 40, "cols": 70, "mines": 600}, "lives": 999}));
    let mut watcher = server.watch(&host);
    let mut players = [server.join(&host), server.join(&host), server.join(&host), host];
    let mut diffs: Vec<Value> = thread::scope(|scope| {
        let play = |(seed, player)| scope.spawn(move || play_blindly(player, seed));
        let threads: Vec<_> = (0..).zip(&mut players).map(play).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });

    diffs.sort_by_key(|diff| diff["seq"].as_u64());
    diffs.iter().for_each(|diff| assert_eq!(watcher.next_of("diff"), *diff));
    let late = server.watch(&watcher);
    let claimed = late.grid.concat().matches(['F', 'X']).count() as i64;
    assert_eq!((late.seq, late.mines_left), (diffs.len() as u64, 600 - claimed));
    for member in players.iter_mut().chain([&mut watcher]) {
        member.catch_up(late.seq);
        assert_eq!((&member.grid, member.mines_left), (&late.grid, late.mines_left));
    }
}

#[test]
fn rooms_keep_to_themselves() {
    let server = Server::start();
    let mut hosts: Vec<Client> = (0..40).map(|_| server.host(&[&".".repeat(40)])).collect();
    for (col, host) in (1..).zip(&mut hosts) {
        host.flag(1, col);
    }
    for (index, host) in hosts.iter().enumerate() {
        let flags: Vec<usize> =
            server.watch(host).grid[0].match_indices('F').map(|it| it.0).collect();
        assert_eq!(flags, [index]);
    }
}

#[test]
fn live_boards_differ() {
    let server = Server::start();
    let layout = || {
        let mut host = server.create(json!({"board": {"rows": 30, "cols": 30, "mines": 450}}));
        (1..=30)
            .flat_map(|row| [(row, 15), (row, 1)])
            .find(|&(row, col)| host.reveal(row, col)["status"] == "lost");
        assert_eq!(host.grid.concat().matches(['*', 'X']).count(), 450);
        host.grid
    };
    assert_ne!(layout(), layout());
}

#[test]
fn only_the_host_restarts_a_running_game_or_changes_the_board() {
    let server = Server::start();
    let mut host = server.host(CORNERS);
    let (mut guest, mut watcher) = (server.join(&host), server.watch(&host));
    let expert = json!({"board": {"preset": "expert"}});
    assert_refused(&guest.ask("restart", json!({})), "not_allowed");
    assert_refused(&guest.ask("begin", json!({})), "not_allowed");
    assert_refused(&watcher.reveal(2, 2), "not_allowed");

    assert_eq!(host.reveal(1, 1)["status"], "lost");
    assert_refused(&guest.reveal(2, 2), "game_over");
    assert_refused(&guest.ask("restart", expert.clone()), "not_allowed");
    assert_refused(&watcher.ask("restart", json!({})), "not_allowed");
    assert_eq!(guest.ask("restart", json!({"game": 1}))["game"]["number"], 2);

    assert_refused(&host.ask("restart", json!({"game": 1})), "stale_game");
    assert_refused(&host.ask("reveal", json!({"row": 2, "col": 2, "game": 1})), "stale_game");
    assert_eq!(host.ask("restart", expert)["game"]["mines"], 99);
    assert_eq!((host.seq, host.ask("begin", json!({}))["type"].as_str()), (3, Some("ok")));
}

#[test]
fn numbers_out_of_range_are_refused_as_such() {
    let server = Server::start();
    let mut host = server.host(CORNERS);
    for number in [json!(0), json!(-1), json!(65_537_000), json!(u64::MAX), json!(1e40)] {
        for field in ["rows", "cols", "mines"] {
            let mut board = json!({"rows": 9, "cols": 9, "mines": 9});
            board[field] = number.clone();
            assert_refused(&host.ask("restart", json!({"board": board})), "bad_board");
        }
        let create = json!({"name": "a", "board": {"preset": "expert"}, "lives": number});
        assert_refused(&server.connect().ask("create", create), "bad_board");
        assert_refused(&host.ask("chord", json!({"row": number, "col": 1})), "out_of_bounds");
    }
    let two_forms = json!({"board": {"preset": "expert", "mines": 5}});
    assert_refused(&host.ask("restart", two_forms), "bad_board");
    assert_eq!(host.reveal(2, 2)["seq"], 1);
}

#[test]
fn the_largest_boards_fit_their_messages() {
    let server = Server::start();
    let row = ".".repeat(500);
    assert_eq!(server.host(&[&*row; 500]).reveal(1, 1)["result"]["bbbv"], 1);

    // At this density the mines of a lost game make about the most runs.
    let board = json!({"rows": 1000, "cols": 1000, "mines": 70_000, "start": "safe"});
    let mut host = server.create(json!({"board": board}));
    (1..=1000).find(|&step| host.reveal(step, step)["status"] == "lost").unwrap();
    assert_eq!(server.watch(&host).grid, host.grid);
}

#[test]
fn the_result_credits_each_player_even_one_who_left() {
    let server = Server::start();
    let mut host = server.create(json!({"board": {"layout": CORNERS}, "lives": 2}));
    let mut guest = server.join(&host);
    guest.reveal(1, 2);
    guest.reveal(3, 3);
    guest.flag(1, 3);
    guest.ask("leave", json!({}));
    assert_eq!(server.watch(&host).joined["game"]["flags"], json!([[2, 1, 3]]));

    let result = host.ask("chord", json!({"row": 1, "col": 2}))["result"].take();
    let shares = json!([{"player": 1, "name": "host", "cells": 3, "flags": 0, "mistakes": 1},
        {"player": 2, "name": "guest", "cells": 1, "flags": 0, "mistakes": 2}]);
    let hits = json!([
        {"player": 2, "name": "guest", "at": [3, 3]},
        {"player": 1, "name": "host", "at": [1, 1], "chord": [1, 2]},
    ]);
    assert_eq!((&result["shares"], &result["hits"]), (&shares, &hits));
}
