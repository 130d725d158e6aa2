//! Coming and going: presence, resuming, leaving, and the host's role.

use serde_json::json;

use crate::common::{Server, assert_refused};

const LAYOUT: &[&str] = &["*..", "...", "..*"];

#[test]
fn members_hear_who_comes_and_goes() {
    let server = Server::start();
    let mut host = server.host(LAYOUT);
    let guest = server.join(&host);
    let here = json!({"type": "member", "player": 2, "name": "guest", "colour": 1});
    assert_eq!(host.receive(), here);

    let seat = guest.joined.clone();
    drop(guest);
    assert_eq!(
        host.receive(),
        json!({"type": "member", "player": 2, "name": "guest", "colour": 1, "away": true})
    );
    let mut guest = server.resume(&seat);
    assert_eq!(host.receive(), here);

    assert_eq!(guest.ask("leave", json!({}))["type"], "ok");
    assert_eq!(host.receive(), json!({"type": "left", "player": 2}));
    assert_refused(&guest.reveal(2, 2), "not_in_room");
    let resume = json!({"room": seat["room"], "token": seat["token"]});
    assert_refused(&guest.ask("resume", resume), "bad_token");
}

#[test]
fn a_resume_takes_the_seat_and_the_old_connection_cannot_take_it_back() {
    let server = Server::start();
    let host = server.host(LAYOUT);
    let mut old = server.join(&host);
    let applied = old.flag(1, 1)["id"].clone();
    assert_eq!(old.flag(1, 1)["type"], "ok");

    let mut new = server.resume(&old.joined);
    assert_eq!((&new.joined["you"], &new.joined["last_id"]), (&json!(2), &applied));
    assert_eq!(old.close_code(), 4000);
    drop(old);
    assert_eq!(new.flag(3, 3)["by"], 2);
    assert_eq!(
        server.watch(&host).joined["players"][1],
        json!({"player": 2, "name": "guest", "colour": 1})
    );
}

#[test]
fn the_role_of_host_survives_a_dropped_connection_but_not_a_leave() {
    let server = Server::start();
    let host = server.host(LAYOUT);
    let (mut watcher, mut guest) = (server.watch(&host), server.join(&host));
    let seat = host.joined.clone();
    drop(host);
    assert_eq!(guest.next_of("member")["away"], true);
    assert_refused(&guest.ask("restart", json!({})), "not_allowed");

    let mut host = server.resume(&seat);
    assert_eq!(host.ask("restart", json!({}))["type"], "game");
    host.ask("leave", json!({}));
    assert_eq!(watcher.next_of("host"), json!({"type": "host", "player": 3}));
    assert_eq!(guest.ask("restart", json!({}))["type"], "game");
    guest.ask("leave", json!({}));
    assert_eq!(watcher.next_of("host"), json!({"type": "host", "player": null}));
    assert_eq!(server.join(&watcher).joined["host"], 4);
}

#[test]
fn only_a_scratch_room_ends_with_its_last_member() {
    let server = Server::start();
    for (scratch, answer) in [(false, "joined"), (true, "error")] {
        let mut host = server.create(json!({"board": {"layout": LAYOUT}, "scratch": scratch}));
        let join = json!({"room": host.room().to_lowercase(), "name": "again"});
        host.ask("leave", json!({}));
        assert_eq!(host.ask("join", join)["type"], answer);
    }
}

#[test]
fn a_connection_is_in_one_room_at_a_time() {
    let server = Server::start();
    let (mut host, other) = (server.host(LAYOUT), server.host(LAYOUT));
    assert_refused(&host.ask("join", json!({"room": other.room(), "name": "a"})), "not_allowed");
    assert_eq!(host.reveal(2, 2)["by"], 1);
}

#[test]
fn a_name_is_short_text_in_any_script() {
    let server = Server::start();
    let host = server.host(LAYOUT);
    let join =
        |name: &str| server.connect().ask("join", json!({"room": host.room(), "name": name}));
    for name in ["", "  ", &"x".repeat(33), "a\u{1b}[2J", "a\nb", "a\u{202e}b"] {
        assert_refused(&join(name), "bad_request");
    }
    assert_eq!(join(" 小明 <b> ")["players"][1]["name"], "小明 <b>");
}

#[test]
fn a_polite_resume_leaves_a_connected_member_alone() {
    let server = Server::start();
    let mut host = server.host(LAYOUT);
    let guest = server.join(&host);
    let resume = json!({"room": host.room(), "token": guest.joined["token"], "if_away": true});
    assert_refused(&server.connect().ask("resume", resume.clone()), "not_allowed");
    drop(guest);
    while host.next_of("member")["away"] != true {}
    assert_eq!(server.connect().ask("resume", resume)["you"], 2);
}

#[test]
fn a_colour_is_used_again_only_once_it_is_free() {
    let server = Server::start();
    let host = server.host(LAYOUT);
    let (mut first, _second, _watcher) =
        (server.join(&host), server.join(&host), server.watch(&host));
    first.ask("leave", json!({}));
    let players = server.join(&host).joined["players"].clone();
    let colours: Vec<_> =
        players.as_array().unwrap().iter().map(|it| it["colour"].as_u64()).collect();
    assert_eq!(colours, [Some(0), Some(2), None, Some(1)]);
}

#[test]
fn the_host_removes_a_member_for_good_and_locks_the_door() {
    let server = Server::start();
    let mut host = server.host(LAYOUT);
    let (mut guest, stayer) = (server.join(&host), server.join(&host));
    assert_refused(&guest.ask("remove", json!({"player": 3})), "not_allowed");
    assert_refused(&guest.ask("lock", json!({"locked": true})), "not_allowed");
    host.ask("lock", json!({"locked": true}));
    assert_eq!(host.ask("remove", json!({"player": 2}))["type"], "ok");
    assert_eq!(guest.close_code(), 4001);

    let (resume, join) = (
        json!({"room": host.room(), "token": guest.joined["token"]}),
        json!({"room": host.room(), "name": "a"}),
    );
    assert_refused(&server.connect().ask("resume", resume), "bad_token");
    assert_refused(&server.connect().ask("join", join), "not_allowed");
    assert_eq!(server.resume(&stayer.joined).joined["locked"], true);
    host.ask("lock", json!({"locked": false}));
    server.join(&host);
}

#[test]
fn requests_sent_ahead_across_rooms_keep_their_order() {
    for options in [&[][..], &["--memory"]] {
        let server = Server::with(options);
        let (other, mut client) = (server.host(LAYOUT), server.connect());
        let mark = json!({"row": 1, "col": 1, "mark": "flag"});
        let script = [
            ("create", json!({"name": "a", "board": {"layout": LAYOUT}}), "joined"),
            ("mark", mark.clone(), "diff"),
            ("dance", json!({}), "error"),
            ("mark", mark.clone(), "ok"),
            ("leave", json!({}), "ok"),
            ("mark", mark.clone(), "error"),
            ("join", json!({"room": other.room(), "name": "a"}), "joined"),
            ("mark", mark, "diff"),
        ];
        for (id, answer) in script.map(|(kind, fields, answer)| (client.send(kind, fields), answer))
        {
            assert_eq!(client.answer(id)["type"], answer);
        }
    }
}
