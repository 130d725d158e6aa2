//! The solver through the socket and the commands.

use serde_json::{Value, json};

use crate::common::{
    Running, Server, assert_contains, assert_refused, cosweep, recording_path, run,
};

#[test]
fn a_no_guess_game_is_won_by_its_hints_alone_and_is_then_assisted() {
    let server = Server::start();
    let mut host =
        server.create(json!({"board": {"rows": 12, "cols": 12, "mines": 45, "start": "no_guess"}}));
    // Requests behind one that waits for the solver keep their order.
    let ids = [
        host.send("reveal", json!({"row": 1, "col": 1})),
        host.send("ping", json!({})),
        host.send("hint", json!({})),
    ];
    assert_eq!(ids.map(|id| host.answer(id)["type"].clone()), ["diff", "ok", "hint"]);

    let server = server.crash();
    let mut host = server.resume(&host.joined);
    assert_eq!(host.joined["game"]["assisted"], true);
    let result = loop {
        let hint = host.ask("hint", json!({}));
        assert_eq!(hint["risk"], 0.0);
        let diff = host.reveal(hint["at"][0].as_i64().unwrap(), hint["at"][1].as_i64().unwrap());
        if diff.get("result").is_some() {
            break diff;
        }
    };
    assert_eq!((&result["status"], &result["result"]["assisted"]), (&json!("won"), &json!(true)));
}

#[test]
fn a_no_guess_board_past_the_limits_is_refused_when_the_room_is_created() {
    let server = Server::start();
    for (rows, cols, mines) in [(16, 30, 173), (4, 30, 5), (1000, 1000, 220_001)] {
        let board = json!({"rows": rows, "cols": cols, "mines": mines, "start": "no_guess"});
        assert_refused(
            &server.connect().ask("create", json!({"name": "a", "board": board})),
            "bad_board",
        );
    }
}

#[test]
fn the_host_turns_hints_off_and_a_loss_is_reviewed_all_the_same() {
    let server = Server::start();
    let mut host = server.host(&["*..."]);
    host.ask("settings", json!({"hints": false}));
    host.reveal(1, 2);
    for kind in ["hint", "review"] {
        assert_refused(&host.ask(kind, json!({})), "not_allowed");
    }
    host.reveal(1, 1);
    assert_eq!(host.ask("review", json!({}))["gamble"], json!({"risk": 0.5, "safe": [1, 4]}));

    let mut host = server.host(&["*..*"]);
    host.reveal(1, 2);
    host.flag(1, 3);
    host.ask("chord", json!({"row": 1, "col": 2}));
    assert_eq!(host.ask("review", json!({}))["gamble"], json!({"risk": 0.5}));
}

#[test]
fn a_loss_keeps_its_review_and_its_figures_through_a_kill() {
    let server = Server::start();
    let mut host = server.host(&["*.*..."]);
    host.reveal(1, 2);
    let diff = host.reveal(1, 1);
    let result = &diff["result"];
    let projected_ms = 2 * result["time_ms"].as_u64().unwrap();
    assert_contains(result, &json!({"bbbv": 2, "bbbv_solved": 1, "projected_ms": projected_ms}));
    let verdict = host.ask("review", json!({}))["gamble"].take();
    assert_eq!(verdict["risk"], 1.0);

    let server = server.crash();
    let mut host = server.resume(&host.joined);
    assert_eq!(&host.joined["game"]["result"], result);
    assert_eq!(host.ask("review", json!({}))["gamble"], verdict);
    assert_eq!(&server.json(&recording_path(&diff))["result"], result);
}

/// The text is pinned, since a seed must give the same file everywhere.
#[test]
fn generate_follows_its_seed_under_every_start_rule() {
    let generate = |start, mines| {
        let args = [
            "generate", "--size", "5x9", "--mines", mines, "--start", start, "--count", "1",
            "--seed", "7",
        ];
        run(&mut cosweep(&args), "").stdout.replace('\n', "/")
    };
    let boards = [
        generate("safe", "5"),
        generate("opening", "5"),
        generate("no-guess", "5"),
        generate("no-guess", "16"),
    ];
    assert_eq!(
        boards,
        [
            "1/3 1/*......../........./..*.*..../........./....*.*../",
            "1/3 1/*......../........./........./........*/.*...**../",
            "1/3 1/*......../........./........./........*/.*...**../",
            "1/3 1/**....***/..*...*.*/...*....*/...**..../....**.**/"
        ]
    );
}

#[test]
fn analyze_reads_what_replay_makes_of_generated_boards() {
    let boards = run(&mut cosweep(&["generate", "--preset", "expert", "--count", "3"]), "").stdout;
    let grids = run(&mut cosweep(&["replay"]), boards).stdout;
    let analysis = run(&mut cosweep(&["analyze", "--mines", "99", "--json"]), grids).stdout;
    assert_eq!(analysis.lines().count(), 3);
    for line in analysis.lines() {
        let odds: Vec<Vec<Option<f64>>> = serde_json::from_value(
            serde_json::from_str::<Value>(line).unwrap()["probabilities"].clone(),
        )
        .unwrap();
        assert!((odds.iter().flatten().flatten().sum::<f64>() - 99.0).abs() < 1e-9);
    }
}

#[test]
fn analyze_draws_the_odds_and_names_what_it_cant_take() {
    let analyze = |grid| run(&mut cosweep(&["analyze", "--mines", "1"]), grid);
    assert_eq!(analyze("#1##\r\n").stdout, "50  1 50  S \n");
    for (grid, cause) in [
        (
            "##\n\n#3#",
            "line 3, grid 2: the position is impossible: no layout agrees with the number at row 1, column 2",
        ),
        ("##\n#", "the row has 1"),
        ("#9", "'9' is no cell"),
        ("", "no grid"),
    ] {
        let refused = analyze(grid);
        assert!(refused.status == 2 && refused.stderr.contains(cause), "{refused:?}");
    }
}

#[test]
fn the_bot_wins_every_no_guess_game_over_the_socket() {
    let bot = |more: &[&str]| {
        run(
            cosweep(&["bot", "--preset", "beginner", "--start", "no-guess", "--games", "20"])
                .args(more),
            "",
        )
        .stdout
    };
    assert_eq!(bot(&["--json"]), "{\"games\":20,\"wins\":20}\n");
    assert_eq!(bot(&[]), "Won 20 of 20: 100.0%, with 95% confidence 83.9% to 100.0%.\n");
}

#[test]
fn the_bot_joins_a_room_and_opens_what_is_safe() {
    let server = Server::start();
    let mut host = server.host(&["*..."]);
    let _bot =
        Running::start(&mut cosweep(&["bot", "--join", &server.link(&host), "--strength", "hard"]));
    assert_eq!(host.next_of("member")["bot"], true);
    host.reveal(1, 2);
    let last = host.next_of("diff");
    assert_eq!((&last["by"], &last["status"]), (&json!(2), &json!("won")));
}
