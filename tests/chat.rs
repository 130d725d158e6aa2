//! Chat, names and cursors on the wire.

use serde_json::json;

use crate::common::{Server, assert_refused, cosweep, run};

#[test]
fn everyone_chats_and_a_newcomer_sees_the_last_fifty_lines() {
    let server = Server::with(&["--no-limits"]);
    let mut host = server.host(&["*.."]);
    let mut watcher = server.watch(&host);
    for line in 1..=60 {
        watcher.ask("chat", json!({"text": format!("line {line}")}));
    }
    assert_eq!(host.next_of("chat")["text"], "line 1");
    let history = server.join(&host).joined["chat"].take();
    assert_eq!(history.as_array().unwrap().len(), 50);
    assert_eq!(history[0], json!({"by": 2, "name": "fan", "text": "line 11"}));
}

#[test]
fn chat_and_new_names_are_short_text() {
    let server = Server::start();
    let mut host = server.host(&["*.."]);
    for text in ["", "a\u{1b}[2J", "a\u{9b}2J", &"x".repeat(301)] {
        assert_refused(&host.ask("chat", json!({"text": text})), "bad_request");
        assert_refused(&host.ask("rename", json!({"name": text})), "bad_request");
    }
    assert_eq!(host.ask("chat", json!({"text": "地".repeat(300)}))["type"], "chat");
}

#[test]
fn a_cursor_belongs_to_a_player_and_to_the_board() {
    let server = Server::start();
    let mut host = server.host(&["*.."]);
    let mut watcher = server.watch(&host);
    assert_refused(&watcher.ask("cursor", json!({"row": 1, "col": 1})), "not_allowed");
    assert_refused(&host.ask("cursor", json!({"row": 2, "col": 1})), "out_of_bounds");
    assert_eq!(host.ask("cursor", json!({"row": 1, "col": 3}))["type"], "ok");
    assert_eq!(watcher.next_of("cursors")["cursors"], json!([[1, 1, 3]]));
    assert_eq!(server.resume(&host.joined).joined["last_id"], json!(null));
}

#[test]
fn plain_mode_chats_too() {
    let server = Server::start();
    let mut host = server.host(&["*.."]);
    assert_eq!(run(&mut cosweep(&["join", &server.link(&host)]), "say Is #1 safe?\n").status, 0);
    assert_eq!(host.next_of("chat")["text"], "Is #1 safe?");
}
