//! What a restart brings back, and what time takes away.

use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::common::{Relay, Running, Server, assert_refused, cosweep, eventually};

/// What a `joined` says, less what depends on when it was sent.
fn timeless(joined: &Value) -> Value {
    let mut joined = joined.clone();
    joined["game"]["time_ms"].take();
    for member in joined["players"].as_array_mut().unwrap() {
        member.as_object_mut().unwrap().remove("away");
    }
    joined
}

#[test]
fn a_crash_loses_nothing_of_a_room_at_any_stage() {
    let mut server = Server::start();
    let mut host =
        server.create(json!({"board": {"rows": 20, "cols": 70, "mines": 700}, "lives": 30}));
    let (guest, mut leaver) = (server.join(&host).joined, server.watch(&host));
    leaver.ask("leave", json!({}));
    for (kind, fields) in [
        ("mark", json!({"row": 1, "col": 65, "mark": "flag"})),
        ("reveal", json!({"row": 10, "col": 10})),
        ("mark", json!({"row": 20, "col": 70, "mark": "question"})),
        ("chat", json!({"text": "still here?"})),
        ("rename", json!({"name": "地雷"})),
        ("lock", json!({"locked": true})),
        ("lose", json!({})),
        ("restart", json!({"board": {"layout": ["*..", "..."]}})),
        ("reveal", json!({"row": 1, "col": 3})),
    ] {
        if kind == "lose" {
            (0..700)
                .find(|cell| host.reveal(2 + cell / 70, 1 + cell % 70)["status"] == "lost")
                .unwrap();
        } else {
            assert_ne!(host.ask(kind, fields)["type"], "error");
        }
        let before = server.resume(&host.joined).joined;
        server = server.crash();
        host = server.resume(&before);
        assert_eq!(timeless(&host.joined), timeless(&before), "after {kind}");
    }
    assert_eq!(server.resume(&guest).joined["host"], 1);
}

#[test]
fn the_mines_stay_where_they_were() {
    let server = Server::on_sqlite(&[]);
    let mut host = server.create(json!({"board": {"rows": 30, "cols": 30, "mines": 400}}));
    host.reveal(15, 15);
    let copy = std::sync::Arc::new(tempfile::tempdir().unwrap());
    let server = server.crash_and(|data| {
        for file in std::fs::read_dir(data.folder()).unwrap().map(Result::unwrap) {
            std::fs::copy(file.path(), copy.path().join(file.file_name())).unwrap();
        }
    });
    let [one, other] = [server, Server::on(copy, &[])].map(|server| {
        let mut host = server.resume(&host.joined);
        (1..=30).find(|&col| host.reveal(1, col)["status"] == "lost").unwrap();
        host.grid
    });
    assert_eq!(one, other);
}

#[test]
fn a_clock_stands_still_while_the_server_is_down() {
    const DOWNTIME: Duration = Duration::from_secs(1);
    let server = Server::start();
    let mut host = server.host(&["*.*."]);
    let started = Instant::now();
    host.reveal(1, 2);
    sleep(Duration::from_millis(300));
    let told = server.resume(&host.joined).joined["game"]["time_ms"].as_u64().unwrap();

    let server = server.crash_and(|_| sleep(DOWNTIME));
    let time = server.resume(&host.joined).reveal(1, 4)["result"]["time_ms"].as_u64().unwrap();
    let uptime = (started.elapsed() - DOWNTIME).as_millis() as u64;
    assert!((told..=uptime + 1).contains(&time) && told >= 299, "{told} <= {time} <= {uptime}");
}

#[test]
fn a_client_resumes_unaided_after_a_restart() {
    let server = Server::start();
    let (host, relay) = (server.host(&["*..."]), Relay::to(&server.address));
    let mut guest =
        Running::start(&mut cosweep(&["join", host.room(), "--server", &relay.address]));
    guest.type_in("f 1 1\n");
    guest.stdout.line_with("F###");
    let server = server.crash_and(|_| guest.type_in("r 1 4\n"));
    relay.redirect(&server.address);
    let guest = guest.finish();
    assert_eq!((guest.status, guest.stdout.lines().last()), (0, Some("F100")));
}

#[test]
fn neither_a_token_nor_a_scratch_room_reaches_the_disk() {
    let server = Server::on_sqlite(&[]);
    let (stored, scratch) = (
        server.host(&["*."]),
        server.create(json!({"board": {"preset": "expert"}, "scratch": true})),
    );
    let files = std::fs::read_dir(server.data()).unwrap();
    let disk: Vec<u8> =
        files.flat_map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect();
    let holds = |bytes: &[u8]| disk.windows(bytes.len()).any(|window| window == bytes);
    let token = stored.joined["token"].as_str().unwrap();
    let raw_token = u128::from_str_radix(&token.replace('-', ""), 16).unwrap().to_be_bytes();
    assert!(holds(stored.room().as_bytes()));
    assert!(!holds(token.as_bytes()) && !holds(&raw_token) && !holds(scratch.room().as_bytes()));
}

#[test]
fn an_idle_room_leaves_memory_and_returns_on_a_join() {
    let server = Server::with(&["--limit", "idle_seconds=1"]);
    let mut host = server.host(&["*.."]);
    host.reveal(1, 2);
    let seat = host.joined.clone();
    drop(host);
    eventually(|| server.metric("rooms_in_memory") == 0.0);
    assert_eq!(server.metric("rooms"), 1.0);
    assert_eq!(server.resume(&seat).grid, ["#1#"]);
}

#[test]
fn wrong_tokens_do_not_make_a_room_load_again_and_again() {
    let server = Server::start();
    let mut resume = json!({"room": server.host(&["*.."]).room()});
    resume["token"] = json!("00000000-0000-4000-8000-000000000000");
    let server = server.crash();
    let mut stranger = server.connect();
    for _ in 0..20 {
        assert_refused(&stranger.ask_to_enter("resume", resume.clone()), "bad_token");
        assert_eq!(server.metric("rooms_in_memory"), 1.0);
    }
}

#[test]
fn an_abandoned_room_expires_and_stays_gone() {
    let server = Server::with(&["--limit", "expiry_seconds=1"]);
    let (used, abandoned) = (server.host(&["*.."]), server.host(&["*.."]).joined);
    eventually(|| server.metric("rooms") == 1.0);
    // Its commit comes after that of the deletion.
    let used = server.join(&used);
    let server = Server::whole(server.kill(), "127.0.0.1:0", &[]);
    server.resume(&used.joined);
    assert_refused(
        &server.connect().ask("join", json!({"room": abandoned["room"], "name": "a"})),
        "no_such_room",
    );
}

#[test]
fn what_is_stored_follows_the_room_and_not_its_history() {
    let server = Server::on_sqlite(&["--no-limits"]);
    let mut host = server.host(&["*.."]);
    let mark = |turn: usize| json!({"row": 1, "col": 1, "mark": if turn.is_multiple_of(2) { "flag" } else { "question" }});
    for _ in 0..30 {
        let ids: Vec<u64> = (0..1000).map(|turn| host.send("mark", mark(turn))).collect();
        ids.into_iter().for_each(|id| assert_eq!(host.answer(id)["type"], "diff"));
    }
    let seat = host.joined.clone();
    drop(host);
    let database = rusqlite::Connection::open(server.data().join("rooms.db")).unwrap();
    let number = |query: &str| database.query_row(query, [], |row| row.get::<_, i64>(0)).unwrap();
    eventually(|| number("SELECT count(*) FROM journal") == 1);
    // The game's first 10,000 moves, and a log of at most twice that behind them.
    assert!(number("SELECT sum(length(bytes)) FROM chunks") < 220_000);

    let mut host = server.resume(&seat);
    assert_eq!((host.seq, &host.grid[0][..]), (30_000, "?##"));
    host.ask("restart", json!({}));
    drop(host);
    eventually(|| number("SELECT sum(length(bytes)) FROM chunks") < 500);
}
