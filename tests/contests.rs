//! Races and duels through a server. The room's own tests cover their rules and clocks.

use serde_json::{Value, json};

use crate::common::{
    Client, Running, Server, assert_contains, assert_refused, cosweep, eventually, folder, run,
};

/// Its one `0` is where a race opens. Three cells are then left to open.
const TRACK: &[&str] = &["..*.*.*."];

fn begun(server: &Server, mode: &str, layout: &[&str]) -> [Client; 3] {
    let mut host = server.create(json!({"mode": mode, "board": {"layout": layout}}));
    let (guest, fan) = (server.join(&host), server.watch(&host));
    assert_refused(&host.reveal(1, 1), "not_allowed");
    assert_eq!(host.ask("begin", json!({}))["type"], "ok");
    assert_refused(&host.reveal(1, 1), "not_allowed");
    [host, guest, fan].map(|mut member| {
        let game = member.next_of("game");
        assert_eq!((&game["game"]["status"], game.get("id")), (&json!("playing"), None));
        member
    })
}

fn column(standings: &Value, field: &str) -> Value {
    standings["players"].as_array().unwrap().iter().map(|it| it[field].clone()).collect()
}

#[test]
fn a_race_keeps_its_secrets_through_a_crash_and_shows_every_board_at_the_end() {
    let server = Server::start();
    let [mut host, mut guest, mut fan] = begun(&server, "race", TRACK);
    assert_eq!([&host.grid[0], &guest.grid[0], &fan.grid[0]], ["01######"; 3]);
    assert_refused(&host.ask("hint", json!({})), "not_allowed");
    host.reveal(1, 4);
    let out = guest.reveal(1, 5);
    assert_eq!(
        (&out["status"], &guest.grid[0], out["result"].get("recording")),
        (&json!("lost"), &"01##X###".into(), None)
    );
    while column(&fan.standings("running"), "score") != json!([3, 2]) {}
    assert_eq!(fan.grid, ["01######"]);

    let server = server.crash();
    let [mut host, mut guest, mut fan] =
        [host, guest, fan].map(|member| server.resume(&member.joined));
    assert_eq!([&host.grid[0], &guest.grid[0], &fan.grid[0]], ["01#2####", "01##X###", "01######"]);
    let mut late = server.join(&host);
    assert_refused(&late.reveal(1, 4), "not_allowed");
    host.reveal(1, 6);
    assert_eq!(host.reveal(1, 8)["result"]["winner"], 1);
    let end = fan.standings("over");
    assert_eq!((&end["winner"], column(&end, "wins")), (&json!(1), json!([1, 0])));
    assert_eq!(column(&end, "cells"), json!([[[1, 1, "01F2F2F1"]], [[1, 1, "01*#X#*"]]]));
    let recording = server
        .json(&format!("/v1/recordings/{}", end["players"][1]["recording"].as_str().unwrap()));
    assert_eq!(recording["summary"]["status"], "lost");

    assert_refused(&guest.ask("restart", json!({})), "not_allowed");
    host.ask("restart", json!({}));
    host.ask("begin", json!({}));
    assert_eq!(column(&late.standings("countdown"), "wins"), json!([1, 0, 0]));
    late.standings("running");
    assert_eq!(late.reveal(1, 4)["type"], "diff");
}

#[test]
fn a_race_that_a_crash_interrupted_runs_on_although_nobody_returns() {
    let server = Server::start();
    let (_racers, _waiting) = (begun(&server, "race", TRACK), server.host(TRACK));
    let server = server.crash();
    eventually(|| server.metric_of_all("rooms_in_memory") == 1.0);
    assert_eq!(server.metric("rooms"), 2.0);
}

#[test]
fn a_race_needs_no_guess_by_default_where_the_board_allows_that() {
    let server = Server::start();
    let start = |board| {
        server.create(json!({"mode": "race", "board": board})).joined["game"]["start"].clone()
    };
    assert_eq!(start(json!({"preset": "expert"})), "no_guess");
    assert_eq!(start(json!({"rows": 9, "cols": 9, "mines": 40})), "opening");
    let huge =
        json!({"name": "a", "mode": "race", "board": {"rows": 101, "cols": 100, "mines": 9}});
    assert_refused(&server.connect().ask("create", huge), "bad_board");
}

#[test]
fn a_duel_goes_by_turns_through_a_crash_and_the_rematch_has_the_other_player_first() {
    let server = Server::start();
    let [mut host, mut guest, _] = begun(&server, "duel", TRACK);
    assert_refused(&guest.reveal(1, 3), "not_allowed");
    assert_refused(&host.flag(1, 3), "not_allowed");
    assert_eq!(host.reveal(1, 3)["cells"], json!([[1, 3, "F"]]));
    assert_eq!(host.reveal(1, 3)["type"], "ok");
    host.reveal(1, 4);

    let server = server.crash();
    let [mut host, mut guest] = [host, guest].map(|member| server.resume(&member.joined));
    assert_eq!(
        (&guest.joined["standings"]["turn"], &guest.joined["game"]["flags"]),
        (&json!(2), &json!([[1, 1, 3]]))
    );
    assert_refused(&host.reveal(1, 5), "not_allowed");
    guest.reveal(1, 5);
    let last = guest.reveal(1, 7);
    assert_eq!((&last["status"], &last["result"]["winner"]), (&json!("won"), &json!(2)));
    assert_refused(&guest.reveal(1, 1), "game_over");

    host.ask("restart", json!({}));
    host.ask("begin", json!({}));
    let rematch = host.standings("running");
    assert_eq!((&rematch["turn"], column(&rematch, "wins")), (&json!(2), json!([0, 1])));
    guest.ask("leave", json!({}));
    assert_eq!(host.standings("over")["winner"], 1);
}

#[test]
fn a_duel_with_the_mines_shared_equally_is_a_tie() {
    let server = Server::start();
    let [mut host, mut guest, _] = begun(&server, "duel", &["*.*"]);
    host.reveal(1, 1);
    host.reveal(1, 2);
    let last = guest.reveal(1, 3);
    assert_eq!((&last["status"], last["result"].get("winner")), (&json!("lost"), None));
}

#[test]
fn a_bot_plays_each_mode_and_goes_on_after_a_crash() {
    let server = Server::start();
    let [mut coop, mut race, mut duel] = ["coop", "race", "duel"].map(|mode| {
        let mut host = server
            .create(json!({"mode": mode, "board": {"layout": ["....", "*...", "..*.", "...."]}}));
        if mode == "duel" {
            assert_refused(&host.ask("begin", json!({})), "not_allowed");
        }
        host.ask("add_bot", json!({"strength": "hard"}));
        host.ask("begin", json!({}));
        host
    });
    coop.reveal(1, 4);
    let server = server.crash();
    [coop, race, duel] = [coop, race, duel].map(|host| server.resume(&host.joined));
    assert_eq!(
        race.joined["players"][1],
        json!({"player": 2, "name": "Hard bot", "colour": 1, "bot": true})
    );

    assert!(coop.joined["seq"] != 1 || coop.next_of("diff")["by"] == 2);
    let opening = race.standings("running")["players"][0]["score"].clone();
    while column(&race.next_of("standings"), "score") == json!([opening, opening]) {}
    duel.standings("running");
    duel.reveal(1, 4);
    assert_eq!(duel.next_of("diff")["by"], 2);
}

#[test]
fn leaving_erases_neither_a_win_nor_a_loss() {
    const LEAVER: &str = "00000000-0000-4000-8000-00000000000a";
    let server = Server::start();
    for (count, mode) in [(1, "race"), (2, "duel")] {
        let mut host = server.create(json!({"mode": mode, "board": {"layout": TRACK}}));
        let mut leaver = server
            .connect()
            .enter("join", json!({"room": host.room(), "name": "a", "identity": LEAVER}));
        host.ask("begin", json!({}));
        host.standings("running");
        host.reveal(1, 3);
        leaver.ask("leave", json!({}));
        assert_eq!(
            leaver.ask("history", json!({"identity": LEAVER}))["entries"].as_array().unwrap().len(),
            count
        );
    }
}

#[test]
fn the_loser_of_a_forfeit_reads_so_in_their_history_and_the_recording() {
    let server = Server::start();
    let mut winner = server.create(json!({"mode": "duel", "board": {"layout": TRACK}}));
    let state = folder(&[]);
    let client = |arguments: &[&str]| {
        let mut command = cosweep(arguments);
        command.env("XDG_STATE_HOME", state.path());
        command
    };
    let mut loser = Running::start(&mut client(&["join", &server.link(&winner), "--name", "bob"]));
    winner.next_of("member");
    winner.ask("begin", json!({}));
    winner.standings("running");
    winner.reveal(1, 4);
    loser.type_in("r 1 3\nq\n");
    let end = winner.standings("over");
    assert_contains(
        &end,
        &json!({"winner": 1, "ending": "forfeit", "places": [{"player": 1, "place": 1}, {"score": 1}]}),
    );

    let history = run(&mut client(&["history", "--server", &server.address]), "").stdout;
    assert!(history.contains("1. lost by forfeit, 2nd of 2;"), "{history}");
    assert!(history.contains("1st host (0 mines), 2nd bob (1 mine, forfeited)"), "{history}");
    let recording =
        server.json(&format!("/v1/recordings/{}", history.trim_end().rsplit('/').next().unwrap()));
    for part in ["summary", "result"] {
        assert_contains(
            &recording[part],
            &json!({"match": end["match"], "places": end["places"], "unranked": "mode"}),
        );
    }
}
