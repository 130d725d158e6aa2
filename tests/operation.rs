//! What an operator relies on: options, origins, logs, metrics and an orderly stop.

use serde_json::{Value, json};

use crate::common::{Running, Server, Store, binary, eventually};

#[test]
fn only_the_servers_own_pages_and_named_ones_may_connect() {
    let server = Server::with(&[
        "--public-url",
        "https://mines.example/play",
        "--allow-origin",
        "https://friend.example:8443/",
    ]);
    for (origin, status) in [
        (&*format!("http://{}", server.address), None),
        ("https://mines.example", None),
        ("https://friend.example:8443", None),
        ("https://friend.example", Some(403)),
        ("http://127.0.0.1:1", Some(403)),
        ("null", Some(403)),
    ] {
        assert_eq!(server.connect_with(&[("origin", origin)]).err(), status, "{origin}");
    }
}

#[test]
fn options_come_from_the_environment_too() {
    let data = tempfile::tempdir().unwrap();
    let mut command = binary("cosweep-server", &[]);
    command.env("COSWEEP_LISTEN", "127.0.0.1:0").env("COSWEEP_DATA", data.path());
    let mut server = Running::start(
        command.env("COSWEEP_PUBLIC_URL", "https://mines.example").env("COSWEEP_NO_LIMITS", "1"),
    );
    server.stdout.line_with("cosweep join https://mines.example/r/CODE");
    server.stdout.line_with(&format!("Rooms are stored in {}", data.path().display()));
}

#[test]
fn metrics_count_what_happens() {
    let server = Server::start();
    let mut host = server.host(&["*.."]);
    host.reveal(1, 2);
    assert_eq!(
        ["sockets", "rooms", "rooms_in_memory", "requests_total"].map(|name| server.metric(name)),
        [1.0, 1.0, 1.0, 2.0]
    );
    assert!(server.metric("commit_seconds_count") >= 2.0);
}

#[test]
fn rooms_spread_over_a_worker_for_each_core() {
    let server = Server::with(&["--memory", "--no-limits"]);
    let cores = std::thread::available_parallelism().unwrap().get();
    let has_worked =
        |worker| server.metric(&format!("worker_requests_total{{worker=\"{worker}\"}}")) > 0.0;
    eventually(|| {
        server.host(&["*.."]).reveal(1, 2);
        (0..cores).all(has_worked)
    });
}

#[cfg(unix)]
#[test]
fn logs_are_structured_and_hold_no_token_at_any_level() {
    let mut server = Server::with(&["--log-level", "trace", "--log-format", "json"]);
    let mut host = server.host(&["*.."]);
    drop(server.resume(&host.joined));
    assert_eq!(host.close_code(), 4000);
    let token = host.joined["token"].as_str().unwrap().to_owned();
    server.connect().ask("resume", json!({"room": "?", "token": token}));
    drop(host);
    server.process.signal("TERM");
    let logs = server.process.wait().stderr;
    assert!(
        logs.lines().all(|line| serde_json::from_str::<Value>(line).unwrap()["level"].is_string())
    );
    assert!(logs.contains(r#""code":4000"#) && !logs.contains(&token), "{logs}");
}

#[cfg(unix)]
#[test]
fn a_stop_answers_every_request_that_it_applied() {
    let mut server = Server::with(&["--no-limits"]);
    let mut host = server.host(&["*.."]);
    let mark = |turn: usize| json!({"row": 1, "col": 1, "mark": if turn.is_multiple_of(2) { "flag" } else { "none" }});
    (0..20_000).for_each(|turn| _ = host.send("mark", mark(turn)));
    server.process.signal("TERM");
    // If a commit is too slow for the handover, a node stops waiting and closes with 1011.
    let (code, is_node) = (host.close_code(), matches!(server.store, Store::Database(_)));
    assert!(code == 1012 || (is_node && code == 1011), "{code}");
    let (seat, heard) = (host.joined.clone(), host.seq);
    drop(host);
    assert_eq!(server.process.wait().status, 0);
    assert_eq!(server.crash().resume(&seat).seq, heard);
}
