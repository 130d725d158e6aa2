//! Each limit refuses clearly, and hits only whom it should.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::common::{
    Client, Server, assert_refused, binary, cosweep, eventually, project_file, run,
};

fn limited(limits: &str) -> Server {
    Server::with(&["--trust-proxy", "127.0.0.1", "--limit", limits])
}

fn from(server: &Server, address: &str) -> Result<Client, u16> {
    server.connect_with(&[("x-forwarded-for", address)])
}

fn create(client: &mut Client, side: u32) -> Value {
    client.ask("create", json!({"name": "a", "board": {"rows": side, "cols": side, "mines": 1}}))
}

#[track_caller]
fn assert_over(answer: &Value, limit: &str) {
    assert_refused(answer, "overloaded");
    assert_eq!(answer["limit"], limit, "{answer}");
    assert!(!answer["message"].as_str().unwrap().contains("limit:"), "{answer}");
}

#[test]
fn the_manual_has_every_limit_with_its_default() {
    let listing = run(&mut binary("cosweep-server", &["--limit", "?"]), "").stderr;
    let manual = std::fs::read_to_string(project_file("docs/limits.md")).unwrap().replace(',', "");
    let limits: Vec<_> =
        listing.lines().filter_map(|line| line.strip_prefix("  ")?.split_once('=')).collect();
    assert!(limits.len() > 10, "{listing}");
    for (name, default) in limits {
        assert!(manual.contains(&format!("| `{name}` | {default} |")), "{name}={default}");
    }
}

#[test]
fn a_connection_that_dawdles_is_closed() {
    let server = limited("handshake_seconds=1,join_seconds=1");
    let (mut seated, mut outside) = (server.host(&["*.."]), server.connect());
    let mut stream = TcpStream::connect(&server.address).unwrap();
    stream.write_all(b"GET /v1/ws HTTP/1.1\r\n").unwrap();
    stream.read_to_end(&mut Vec::new()).unwrap();
    assert_eq!(outside.close_code(), 1008);
    assert_eq!(seated.reveal(1, 2)["type"], "diff");
}

#[test]
fn a_room_that_refuses_a_connection_gives_it_no_more_time() {
    let server = limited("join_seconds=1");
    let (host, mut outside) = (server.host(&["*.."]), server.connect());
    let resume = json!({"room": host.room(), "token": "00000000-0000-4000-8000-000000000000"});
    eventually(|| {
        outside.send("resume", resume.clone());
        outside.try_receive() == Err(1008)
    });
}

#[test]
fn rooms_and_cells_are_bounded_for_the_server() {
    for limit in ["rooms", "rooms_in_memory", "cells", "cells_in_memory"] {
        let server =
            limited(&format!("{limit}={}", if limit.starts_with("rooms") { 1 } else { 15_000 }));
        assert_eq!(create(&mut from(&server, "192.0.2.1").unwrap(), 100)["type"], "joined");
        assert_over(&create(&mut from(&server, "192.0.2.2").unwrap(), 100), limit);
        assert_eq!(server.metric(&format!("limit_refusals_total{{limit=\"{limit}\"}}")), 1.0);
    }
}

#[test]
fn and_for_each_address_with_an_ipv6_network_as_one() {
    for (limit, value) in [("address_rooms", 1), ("address_cells", 15_000)] {
        let server = limited(&format!("{limit}={value}"));
        assert_eq!(create(&mut from(&server, "2001:db8:0:1::1").unwrap(), 100)["type"], "joined");
        assert_over(&create(&mut from(&server, "2001:db8:0:1::2").unwrap(), 100), limit);
        assert_eq!(create(&mut from(&server, "2001:db8:0:2::1").unwrap(), 100)["type"], "joined");
    }
}

#[test]
fn a_restart_cannot_grow_a_room_past_the_limit_and_a_smaller_board_frees_space() {
    let server = limited("cells=15000");
    let mut host = server.create(json!({"board": {"rows": 100, "cols": 100, "mines": 1}}));
    assert_over(
        &host.ask("restart", json!({"board": {"rows": 200, "cols": 100, "mines": 1}})),
        "cells",
    );
    assert_eq!(create(&mut server.connect(), 50)["type"], "joined", "a small board always fits");
    host.ask("restart", json!({"board": {"layout": ["*."]}}));
    assert_eq!(create(&mut server.connect(), 120)["type"], "joined");
}

#[test]
fn connections_are_counted_by_the_address_that_a_trusted_proxy_saw() {
    let server = limited("address_connections=1");
    let first = from(&server, "192.0.2.1").unwrap();
    assert_eq!(from(&server, "198.51.100.9, 192.0.2.1").err(), Some(429));
    from(&server, "192.0.2.1, 192.0.2.2").unwrap();
    drop(first);
    eventually(|| from(&server, "192.0.2.1").is_ok());
}

#[test]
fn anyone_else_cannot_choose_an_address() {
    let server = Server::with(&["--limit", "address_rooms=1"]);
    create(&mut from(&server, "192.0.2.1").unwrap(), 5);
    assert_over(&create(&mut from(&server, "192.0.2.2").unwrap(), 5), "address_rooms");

    let server = Server::with(&["--limit", "address_connections=1"]);
    let (_only, mut refusal) = (server.connect(), String::new());
    TcpStream::connect(&server.address).unwrap().read_to_string(&mut refusal).unwrap();
    assert!(
        refusal.starts_with("HTTP/1.1 429") && refusal.contains("address_connections"),
        "{refusal}"
    );
}

#[test]
fn new_sockets_and_new_rooms_have_a_rate() {
    let server = Server::with(&["--memory", "--limit", "address_connect_rate=1"]);
    let mut client = server.connect();
    let scratch = json!({"name": "a", "board": {"layout": ["."]}, "scratch": true});
    let mut answers = (0..2000)
        .map(|_| (client.ask("create", scratch.clone()), client.ask("leave", json!({}))).0);
    assert_over(&answers.find(|answer| answer["type"] == "error").unwrap(), "address_create_rate");
    assert_eq!((0..400).find_map(|_| server.connect_with(&[]).err()), Some(429));
}

#[test]
fn a_class_gets_in_by_default_however_much_one_pupil_mistypes() {
    // The pupil stays outside for a thousand lookups, which are slow on a busy database.
    let server = Server::with(&["--limit", "join_seconds=600"]);
    let (teacher, mut pupil) = (server.host(&["*.."]), server.connect());
    let mut answers =
        (0..5000).map(|_| pupil.ask("join", json!({"room": "ZZZZZZZZ", "name": "a"})));
    assert_over(
        &answers.find(|answer| answer["code"] != "no_such_room").unwrap(),
        "address_failure_rate",
    );

    let class: Vec<Client> = (0..100).map(|_| server.join(&teacher)).collect();
    assert_eq!(class[99].joined["you"], 101);
}

#[test]
fn chat_has_a_rate() {
    let server = Server::start();
    let mut host = server.host(&["*.."]);
    let ids: Vec<u64> = (0..200).map(|_| host.send("chat", json!({"text": "again"}))).collect();
    let answers: Vec<Value> = ids.into_iter().map(|id| host.answer(id)).collect();
    assert!(answers[..20].iter().all(|answer| answer["type"] == "chat"));
    assert_over(answers.iter().find(|answer| answer["type"] == "error").unwrap(), "chat_rate");
    assert_eq!(host.reveal(1, 2)["type"], "diff");
}

/// Sends `count` marks ahead, checks that each is answered, and returns whether the server slowed any.
fn flood(server: &Server, client: &mut Client, count: usize) -> bool {
    let before = server.metric("slowdowns_total");
    let mark = |turn: usize| json!({"row": 1, "col": 1, "mark": if turn.is_multiple_of(2) { "flag" } else { "none" }});
    let ids: Vec<u64> = (0..count).map(|turn| client.send("mark", mark(turn))).collect();
    ids.into_iter().for_each(|id| assert_eq!(client.answer(id)["type"], "diff"));
    server.metric("slowdowns_total") > before
}

#[test]
fn a_flood_is_slowed_by_the_size_of_its_audience_and_never_dropped() {
    let server = limited("delivery_rate=500");
    let mut host = server.host(&["*.."]);
    assert!(!flood(&server, &mut host, 100));
    let _audience: Vec<Client> = (0..20).map(|_| server.watch(&host)).collect();
    assert!(flood(&server, &mut host, 100));
}

#[test]
fn an_address_that_has_spent_its_budget_slows_only_its_heavy_connections() {
    let huge = json!({"board": {"rows": 1000, "cols": 1000, "mines": 400_000}});
    for limit in ["address_work_rate=100", "address_store_rate=100"] {
        let server = limited(limit);
        let mut heavy = server.create(huge.clone());
        heavy.send("reveal", json!({"row": 1, "col": 1}));
        eventually(|| server.metric("slowdowns_total") > 0.0);
        assert!(!flood(&server, &mut server.host(&["*.."]), 20));

        // A new connection is no way around the wait.
        let resume = json!({"room": heavy.room(), "token": heavy.joined["token"]});
        assert_over(&server.connect().ask("resume", resume), limit.split('=').next().unwrap());
    }
}

#[test]
fn a_poller_is_slowed_before_it_gets_its_neighbours_refused() {
    let server = limited("address_work_rate=5000");
    let mut neighbour = server.host(&["*.."]);
    while server.metric("slowdowns_total") < 20.0 {
        (0..10).for_each(|_| assert_eq!(server.json("/v1/rooms")["type"], "rooms"));
    }
    assert_eq!(neighbour.ask("restart", json!({}))["type"], "game");
}

#[test]
fn requests_that_lead_nowhere_are_paid_for_too() {
    for futile in ["/nowhere", "/v1/ws"] {
        // The address may spend 40 µs at once, and no request counts for less than 30.
        let server = limited("address_work_rate=1");
        let mut stream = TcpStream::connect(&server.address).unwrap();
        for path in [futile, futile, "/v1/rooms"] {
            let headers = "Host: here\r\nX-Forwarded-For: 192.0.2.1";
            write!(stream, "GET {path} HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
        }
        eventually(|| server.metric("slowdowns_total") > 0.0);
    }
}

#[test]
fn creates_that_are_refused_halfway_leave_no_room_behind() {
    let server = limited("address_work_rate=10");
    let huge =
        json!({"name": "a", "scratch": true, "board": {"rows": 1000, "cols": 1000, "mines": 1}});
    let mut clients: Vec<Client> = (0..30).map(|_| server.connect()).collect();
    clients.iter_mut().for_each(|client| _ = client.send("create", huge.clone()));
    let answers: Vec<Value> = clients.into_iter().map(|mut client| client.receive()).collect();
    assert_over(answers.iter().find(|it| it["type"] == "error").unwrap(), "address_work_rate");
    eventually(|| server.metric("rooms") + server.metric("rooms_in_memory") == 0.0);
}

#[test]
fn a_long_replay_on_a_default_server_is_not_slowed() {
    let server = Server::start();
    let case = format!("1 1\n.{}\n{}", "*".repeat(29), format!("{}\n", ".".repeat(30)).repeat(15));
    let replayed = run(
        &mut cosweep(&["replay", "--server", &server.address]),
        format!("50000\n{}", case.repeat(50_000)),
    );
    assert_eq!((replayed.status, replayed.stdout.lines().count()), (0, 50_000 * 17 - 1));
    assert_eq!(server.metric("slowdowns_total"), 0.0);
}
