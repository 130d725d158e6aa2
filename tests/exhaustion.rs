//! A server that runs out of disk or of files. The tests lower its limits from outside as it runs.

use std::net::TcpStream;

use rlimit::{INFINITY, Resource, prlimit};
use serde_json::json;

use crate::common::{Server, assert_refused, eventually};

fn set_limit(server: &Server, resource: Resource, soft: u64) {
    let (process, mut soft_before, mut hard) = (server.process.id() as i32, 0, 0);
    prlimit(process, resource, None, Some((&mut soft_before, &mut hard))).unwrap();
    prlimit(process, resource, Some((soft.min(hard), hard)), None).unwrap();
}

#[test]
fn a_full_disk_refuses_changes_loses_nothing_and_recovers() {
    let server = Server::on_sqlite(&[]);
    let mut host = server.host(&["*....", ".....", "....*"]);
    let (mut guest, leaver) = (server.join(&host), server.join(&host));
    host.flag(1, 1);
    set_limit(&server, Resource::FSIZE, 0);

    // Even the `ok` would have told of the flag before it.
    let mark = json!({"row": 3, "col": 5, "mark": "flag"});
    let doomed = [
        ("mark", mark.clone()),
        ("mark", mark),
        ("chat", json!({"text": "hi"})),
        ("restart", json!({})),
        ("leave", json!({})),
    ];
    for id in doomed.map(|(kind, fields)| host.send(kind, fields)) {
        assert_refused(&host.answer(id), "overloaded");
    }
    assert_refused(&host.ask("remove", json!({"player": 2})), "overloaded");
    assert_refused(
        &server.connect().ask("join", json!({"room": host.room(), "name": "a"})),
        "overloaded",
    );
    assert_refused(
        &server.connect().ask("create", json!({"name": "a", "board": {"preset": "expert"}})),
        "overloaded",
    );
    assert!(server.get("/healthz").starts_with("HTTP/1.1 503"));
    let looker = server.resume(&leaver.joined);
    assert_eq!(
        (looker.seq, &looker.grid[2][..], looker.joined["players"].as_array().unwrap().len()),
        (1, "#####", 3)
    );
    drop(looker);

    set_limit(&server, Resource::FSIZE, INFINITY);
    assert_eq!(host.reveal(2, 1)["seq"], 2);
    let mut heard = Vec::new();
    while guest.seq < 2 {
        heard.push(guest.receive()["type"].take());
    }
    assert!(heard.iter().all(|kind| kind == "diff" || kind == "member"), "{heard:?}");
    assert!(server.get("/healthz").starts_with("HTTP/1.1 200"));
    assert_eq!(server.metric("rooms"), 1.0);
    assert_eq!(server.crash().resume(&guest.joined).grid, ["F####", "1####", "#####"]);
}

#[test]
fn nobody_is_told_of_a_removal_that_could_not_be_stored() {
    let server = Server::on_sqlite(&[]);
    let mut host = server.host(&["*.."]);
    let seat = server.join(&host).joined;
    let mut guest = server.connect();
    set_limit(&server, Resource::FSIZE, 0);
    let removal = host.send("remove", json!({"player": 2}));
    eventually(|| server.metric("failed_commits_total") > 0.0);
    let answer = guest.ask("resume", json!({"room": seat["room"], "token": seat["token"]}));
    assert!(answer["type"] == "joined" || answer["code"] == "overloaded", "{answer}");
    assert_refused(&host.answer(removal), "overloaded");
}

#[test]
fn running_out_of_files_stops_only_new_connections() {
    let mut server = Server::on_sqlite(&[]);
    let mut host = server.host(&["*.."]);
    set_limit(&server, Resource::NOFILE, 40);
    let crowd: Vec<_> = (0..60).map(|_| TcpStream::connect(&server.address).unwrap()).collect();
    server.process.stderr.line_with("can't accept connections");
    assert_eq!(host.reveal(1, 2)["type"], "diff");
    drop(crowd);
    eventually(|| server.get("/healthz").ends_with("ok\n"));
}
