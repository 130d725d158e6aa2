//! Recordings, leaderboards and histories.

use std::collections::HashSet;
use std::io::Write;
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::common::{
    Client, Server, assert_contains, assert_refused, cosweep, eventually, folder, recording_path,
    run,
};

const ADA: &str = "00000000-0000-4000-8000-00000000000a";
const IMPOSTOR: &str = "00000000-0000-4000-8000-00000000000b";
const TOP: &str = "/v1/top?preset=beginner&start=no_guess";

pub fn beginner(server: &Server, mut fields: Value) -> Client {
    fields["board"] = json!({"preset": "beginner", "start": "no_guess"});
    server.create(fields)
}

/// Clears a no-guess board with the help of `analyze`, the players taking turns. Returns the result.
pub fn win(players: &mut [&mut Client]) -> Value {
    let (mut last, mut turn) = (players[0].reveal(5, 5), 0);
    while last.get("result").is_none() {
        let grid = players[turn % players.len()].grid.join("\n");
        let analysis = run(&mut cosweep(&["analyze", "--mines", "10", "--json"]), grid).stdout;
        let odds: Value = serde_json::from_str(&analysis).unwrap();
        for index in (0..81).filter(|index| odds["probabilities"][index / 9][index % 9] == 0.0) {
            turn += 1;
            last = players[turn % players.len()].reveal(index as i64 / 9 + 1, index as i64 % 9 + 1);
            if last.get("result").is_some() {
                break;
            }
        }
    }
    assert_eq!(last["status"], "won");
    // Now and then a board is too easy to count, or to share.
    if last["result"]["bbbv"].as_u64() < Some(2)
        || last["result"]["shares"].as_array().unwrap().len() < players.len()
    {
        players[0].ask("restart", json!({}));
        return win(players);
    }
    last["result"].clone()
}

fn win_together(server: &Server, [first, second]: [Option<&str>; 2]) -> Value {
    let mut host = beginner(server, json!({"identity": first}));
    let join = json!({"room": host.room(), "name": "guest", "identity": second});
    win(&mut [&mut host, &mut server.connect().enter("join", join)])
}

fn games(page: &Value) -> Vec<Value> {
    page["entries"].as_array().unwrap().iter().map(|entry| entry["game"].clone()).collect()
}

#[test]
fn a_paused_game_keeps_its_time_through_a_kill_and_is_not_ranked() {
    let server = Server::start();
    let mut host = beginner(&server, json!({"identity": ADA}));
    // Now and then the first reveal clears the board.
    while host.reveal(5, 5)["status"] == "won" {
        host.ask("restart", json!({}));
    }
    host.send("pause", json!({"paused": true}));
    let time_ms = host.next_of("pause")["time_ms"].take();

    let server = server.crash();
    let mut host = server.resume(&host.joined);
    assert_contains(&host.joined["game"], &json!({"paused": true, "time_ms": time_ms}));
    host.send("pause", json!({"paused": false}));
    assert_contains(&host.next_of("pause"), &json!({"paused": false, "time_ms": time_ms}));
    host.next_of("ok");

    let result = win(&mut [&mut host]);
    assert_contains(&result, &json!({"ranked": false, "unranked": "paused"}));
    assert!(games(&server.json(TOP)).is_empty());
}

#[test]
fn a_leaderboard_holds_each_identitys_best_whatever_the_name_and_survives_a_kill() {
    let server = Server::start();
    let results = [ADA, ADA, IMPOSTOR]
        .map(|identity| win(&mut [&mut beginner(&server, json!({"identity": identity}))]));
    let server = server.crash();

    let best = results[..2].iter().min_by_key(|it| it["time_ms"].as_u64()).unwrap();
    let mut expected = [best, &results[2]];
    expected.sort_by_key(|it| it["time_ms"].as_u64());
    let top = server.json(TOP);
    assert_eq!(games(&top), expected.map(|it| it["recording"].clone()));
    assert_eq!(top["entries"][0]["rates"], expected[0]["rates"]);
    assert_ne!(top["entries"][0]["players"][0]["tag"], top["entries"][1]["players"][0]["tag"]);
    let history = games(&server.connect().ask("history", json!({"identity": ADA})));
    assert!(history[0] == results[1]["recording"] && history.contains(&results[0]["recording"]));

    let uuid = best["recording"].as_str().unwrap();
    let printed =
        run(&mut cosweep(&["top", "--start", "no-guess", "--server", &server.address]), "").stdout;
    assert!(printed.contains("3BV/s") && printed.contains(&format!("/g/{uuid}")), "{printed}");
    let remove = || run(&mut server.store.command(&["--remove-game", uuid]), "").status;
    assert_eq!([remove(), remove()], [0, 2]);
    // The owner's other win takes the place of the one that is gone.
    let mut rest: Vec<_> = results.iter().filter(|&it| it != best).collect();
    rest.sort_by_key(|it| it["time_ms"].as_u64());
    assert_eq!(games(&server.json(TOP)), [0, 1].map(|place| rest[place]["recording"].clone()));
    assert_refused(&server.json(&format!("/v1/recordings/{uuid}")), "no_such_game");
}

#[test]
fn only_fair_games_count_and_only_those_outlive_the_stated_time() {
    let server = Server::with(&["--limit", "recording_seconds=1"]);
    let mut hinted = beginner(&server, json!({}));
    while hinted.reveal(5, 5)["status"] == "won" {
        hinted.ask("restart", json!({}));
    }
    hinted.ask("hint", json!({}));
    let assisted = win(&mut [&mut hinted]);
    assert_contains(&assisted, &json!({"assisted": true, "ranked": false, "unranked": "hint"}));
    for (unfair, reason) in [
        (json!({"lives": 2}), "lives"),
        (json!({"bot": true}), "bot"),
        (json!({"scratch": true}), "not_stored"),
    ] {
        assert_eq!(win(&mut [&mut beginner(&server, unfair)])["unranked"], reason);
    }
    let team = win_together(&server, [Some(ADA), Some(IMPOSTOR)]);
    assert_eq!((&team["ranked"], team.get("unranked")), (&json!(true), None));

    let kind = |result: &Value| {
        server.json(&format!("/v1/recordings/{}", result["recording"].as_str().unwrap()))["type"]
            .clone()
    };
    eventually(|| kind(&assisted) == "error");
    assert_eq!(games(&server.json(TOP)), [Value::Null; 0]);
    assert_eq!(games(&server.json(&format!("{TOP}&team=true"))), [team["recording"].clone()]);
    assert_eq!(kind(&team), "recording");
}

#[test]
fn a_team_needs_two_identities() {
    let server = Server::start();
    let two_tabs = win_together(&server, [Some(ADA), Some(ADA)]);
    for identities in [[Some(ADA), None], [None, None]] {
        assert_eq!(win_together(&server, identities)["unranked"], "no_identity");
    }
    assert_eq!(games(&server.json(TOP)), [two_tabs["recording"].clone()]);
    assert_eq!(games(&server.json(&format!("{TOP}&team=true"))), [Value::Null; 0]);
}

#[test]
fn a_recording_marks_its_gambles_and_travels_as_a_file() {
    let server = Server::start();
    let mut host = server.host(&["*...", "...*"]);
    host.reveal(1, 2);
    host.flag(2, 4);
    let result = host.reveal(1, 1)["result"].clone();
    let link = format!("http://{}/g/{}", server.address, result["recording"].as_str().unwrap());

    let exported = run(&mut cosweep(&["playback", &link, "--json"]), "").stdout;
    let recording: Value = serde_json::from_str(&exported).unwrap();
    assert_eq!((&recording["layout"], &recording["result"]), (&json!(["*...", "...*"]), &result));
    let moves = recording["moves"].as_array().unwrap();
    assert_eq!(
        moves.iter().map(|it| it["gamble"].clone()).collect::<Value>(),
        json!([{"risk": 0.25}, null, {"risk": 0.2}])
    );
    assert_eq!(moves[2]["cells"], json!([[1, 1, "X"]]));

    let files = folder(&[("game.json", &format!("\u{feff}{exported}"))]);
    let judge = run(cosweep(&["playback", "--judge"]).arg(files.path().join("game.json")), "");
    assert_eq!(judge.stdout, "1\n1 2\n*...\n...*\n");
}

#[test]
fn a_board_is_imported_from_text_or_mbf() {
    let mbf = "\x03\x02\x00\x01\x02\x00";
    let files = folder(&[
        ("a.txt", ". . *\r\n. . .\r\n\r\n"),
        ("a.MBF", mbf),
        ("short.mbf", &mbf[..5]),
        ("bad.txt", "..\n.x\n"),
    ]);
    let play = |name| run(cosweep(&["play", "--layout"]).arg(files.path().join(name)), "r 1 1\n");
    for name in ["a.txt", "a.MBF"] {
        assert_eq!(play(name).stdout, "###\n###\n\n01#\n01#\n");
    }
    for (name, cause) in
        [("short.mbf", "should have 6 bytes"), ("bad.txt", "'x' at row 2, column 2")]
    {
        let refused = play(name);
        assert!(refused.status == 2 && refused.stderr.contains(cause), "{refused:?}");
    }
}

#[test]
fn a_board_keeps_its_first_click_through_a_file_a_crash_and_a_recording() {
    let server = Server::start();
    let saved = |result: &Value| {
        let link = format!("http://{}/g/{}", server.address, result["recording"].as_str().unwrap());
        run(&mut cosweep(&["playback", &link, "--judge"]), "").stdout
    };
    let no_guess = saved(&win(&mut [&mut beginner(&server, json!({}))]));
    let files = folder(&[
        ("won.in", &no_guess),
        ("mine.in", "1\n1 1\n*.\n"),
        ("two.in", "2\n1 2\n*.\n1 2\n*.\n"),
    ]);
    let play = |name| run(cosweep(&["play", "--layout"]).arg(files.path().join(name)), "");
    assert!(play("won.in").stderr.contains("Start at row 5, column 5"));
    for (name, cause) in [("mine.in", "is a mine"), ("two.in", "has 2 cases")] {
        let refused = play(name);
        assert!(refused.status == 2 && refused.stderr.contains(cause), "{refused:?}");
    }

    let mut host = server.create(json!({"board": {"layout": ["*..."], "first": [1, 4]}}));
    host.reveal(1, 2);
    assert_eq!(saved(&host.reveal(1, 1)["result"]), "1\n1 4\n*...\n");
    let server = server.crash();
    let mut host = server.resume(&host.joined);
    assert_eq!(host.ask("restart", json!({}))["game"]["first"], json!([1, 4]));
    for board in
        [json!({"layout": ["*."], "first": [1, -1]}), json!({"preset": "expert", "first": [1, 1]})]
    {
        assert_refused(&host.ask("restart", json!({"board": board})), "bad_board");
    }
}

/// Changes the mark on one cell `count` times.
fn mark_often(player: &mut Client, count: usize) {
    let marks = ["flag", "none"];
    for _ in 0..count / 500 {
        let send = |index: usize| {
            player.send("mark", json!({"row": 1, "col": 1, "mark": marks[index % 2]}))
        };
        let ids: Vec<u64> = (0..500).map(send).collect();
        ids.into_iter().for_each(|id| assert_eq!(player.answer(id)["type"], "diff"));
    }
}

#[test]
fn the_moves_of_an_unfinished_game_expire_with_its_room() {
    let server = Server::with(&["--no-limits", "--limit", "expiry_seconds=1"]);
    let mut host = server.host(&["*.."]);
    mark_often(&mut host, 10_000);
    assert_eq!(server.store.count("move_parts"), 1);
    // The store applies a deletion with a later commit, and commits while anyone is connected.
    let _other = server.host(&["*."]);
    drop(host);
    eventually(|| server.store.count("move_parts") == 0);
}

#[test]
fn a_recording_keeps_every_move_and_its_parts_go_with_it() {
    let server = Server::with(&["--no-limits"]);
    let mut host = server.host(&["*.."]);
    mark_often(&mut host, 10_500);
    host.ask("restart", json!({}));
    mark_often(&mut host, 15_000);
    let server = server.crash();
    let mut host = server.resume(&host.joined);
    mark_often(&mut host, 20_000);
    let uuid = host.reveal(1, 3)["result"]["recording"].as_str().unwrap().to_owned();

    let exported =
        run(&mut cosweep(&["playback", &format!("http://{}/g/{uuid}", server.address)]), "");
    let recording: Value = serde_json::from_str(&exported.stdout).unwrap();
    let moves = recording["moves"].as_array().unwrap();
    assert_eq!((moves.len(), recording.get("truncated")), (35_001, None));
    assert_eq!(moves[35_000]["cells"], json!([[1, 1, "F10"]]));
    assert_refused(&server.connect().ask("recording", json!({"game": uuid})), "not_allowed");

    assert_eq!(server.store.count("move_parts"), 3);
    run(&mut server.store.command(&["--remove-game", &uuid]), "");
    assert_eq!(server.store.count("move_parts"), 0);
}

#[test]
fn an_unread_download_holds_its_place_until_its_connection_ends() {
    let server = Server::with(&["--no-limits", "--limit", "address_downloads=1"]);
    let mut host = server.host(&["*.."]);
    // Its recording is larger than both of the kernel's buffers.
    mark_often(&mut host, 120_000);
    let long = recording_path(&host.reveal(1, 3));
    let short = recording_path(&server.host(&["*."]).reveal(1, 2));

    let mut unread = TcpStream::connect(&server.address).unwrap();
    write!(unread, "GET {long} HTTP/1.1\r\nHost: here\r\n\r\n").unwrap();
    unread.peek(&mut [0]).unwrap();
    assert_eq!(server.json(&short)["limit"], "address_downloads");
    drop(unread);
    assert_eq!(server.json(&short)["type"], "recording");
}

#[test]
fn a_game_is_analysed_once() {
    let server = Server::start();
    let path = recording_path(&server.host(&["*...", "...*"]).reveal(1, 1));
    assert_eq!(server.store.count("analyses"), 0);
    let first = server.json(&path);
    eventually(|| server.store.count("analyses") == 1);
    assert_eq!(server.crash().json(&path), first);
}

#[test]
fn every_game_that_ended_is_recorded_once_wherever_the_server_is_killed() {
    let mut server = Server::with(&["--no-limits"]);
    let mut host = server.create(json!({"board": {"layout": ["*."]}, "identity": ADA}));
    for heard in [1, 40, 7, 90, 23] {
        for _ in 0..150 {
            host.send("restart", json!({}));
            host.send("reveal", json!({"row": 1, "col": 2}));
        }
        (0..heard).for_each(|_| _ = host.next_of("diff"));
        server = server.crash();
        host = server.resume(&host.joined);
        // The next restart must not abandon a game, so that each number is one finished game.
        host.reveal(1, 2);
    }
    let mut asker = server.connect();
    let pages =
        (1..).map(|page| games(&asker.ask("history", json!({"identity": ADA, "page": page}))));
    let recorded: Vec<String> =
        pages.take_while(|it| !it.is_empty()).flatten().map(|it| it.to_string()).collect();
    let played = host.joined["game"]["number"].as_u64().unwrap() as usize - 1;
    assert_eq!((recorded.len(), recorded.iter().collect::<HashSet<_>>().len()), (played, played));
}

#[test]
fn a_tournaments_table_outlives_a_kill_as_json_and_as_csv() {
    let server = Server::start();
    let mut host =
        server.create(json!({"board": {"layout": ["..*.*."]}, "mode": "race", "rounds": 1}));
    let id = host.joined["table"]["tournament"].as_str().unwrap().to_owned();
    let path = format!("/v1/tournaments/{id}");
    assert_refused(&server.json(&path), "no_such_game");
    let mut guest = server.join(&host);
    host.send("begin", json!({}));
    for (racer, col) in [(&mut host, 3), (&mut guest, 5)] {
        racer.standings("running");
        racer.send("reveal", json!({"row": 1, "col": col}));
    }
    let mut tables = std::iter::repeat_with(|| host.next_of("table"));
    let last = tables.find(|table| table["finished"] == true).unwrap();

    let server = server.crash();
    assert_eq!(server.json(&path), last);
    assert_contains(&server.connect().ask("table", json!({"tournament": id})), &last);
    let csv = server.get(&format!("{path}.csv"));
    let expected =
        ["content-type: text/csv", "content-disposition: attachment", ",host,", ",guest,"];
    assert!(expected.iter().all(|text| csv.contains(text)), "{csv}");
    assert_refused(&server.json("/v1/tournaments/nonsense.csv"), "bad_request");
}
