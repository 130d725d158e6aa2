//! A client whose connection breaks: every move applies once.

use std::time::Duration;

use serde_json::json;

use crate::common::{Client, Relay, Running, Server, cosweep};

fn guest_behind(relay: &Relay, host: &Client) -> Running {
    let mut guest =
        Running::start(&mut cosweep(&["join", host.room(), "--server", &relay.address]));
    guest.stdout.line_with("###");
    guest
}

#[test]
fn a_move_that_was_lost_is_sent_again() {
    let server = Server::start();
    let (mut host, relay) = (server.host(&["*.."]), Relay::to(&server.address));
    let mut guest = guest_behind(&relay, &host);
    relay.lose_requests();
    guest.type_in("f 1 1\n");
    relay.wait_for_a_loss();
    relay.cut();

    assert_eq!(host.next_of("diff")["by"], 2);
    let guest = guest.finish();
    assert_eq!((guest.status, guest.stdout.lines().last()), (0, Some("F##")));
}

#[test]
fn a_move_whose_answer_was_lost_is_not() {
    let server = Server::start();
    let (mut host, relay) = (server.host(&["*.."]), Relay::to(&server.address));
    let mut guest = guest_behind(&relay, &host);
    relay.lose_answers();
    guest.type_in("f 1 1\n? 1 3\n");
    host.next_of("diff");
    host.ask("mark", json!({"row": 1, "col": 1, "mark": "none"}));
    relay.cut();

    let guest = guest.finish();
    assert_eq!((guest.status, guest.stdout.lines().last()), (0, Some("##?")));
    assert!(guest.stderr.contains("Connected again."), "{}", guest.stderr);
}

#[test]
fn a_connection_that_goes_silent_is_replaced() {
    let server = Server::start();
    let (mut host, relay) = (server.host(&["*.."]), Relay::to(&server.address));
    let mut guest = guest_behind(&relay, &host);
    relay.stall();
    guest.type_in("f 1 1\n");
    // The socket's own heartbeat, which is far slower, gives another reason.
    guest.stderr.line_with("it stopped answering");
    relay.delay(Duration::ZERO);

    assert_eq!(host.next_of("diff")["by"], 2);
    let guest = guest.finish();
    assert_eq!((guest.status, guest.stdout.lines().last()), (0, Some("F##")));
    assert_eq!(server.watch(&host).joined["seq"], 1);
}

#[test]
fn a_server_that_is_gone_ends_the_client_with_status_3() {
    let server = Server::start();
    let mut player = Running::start(&mut cosweep(&["play", "--server", &server.address]));
    player.stdout.line_with("#");
    drop(server);
    player.stderr.line_with("Reconnecting");
    let player = player.finish();
    assert_eq!(player.status, 3);
    assert!(
        player.stderr.ends_with("cosweep: lost the server: the connection broke\n"),
        "{player:?}"
    );
}

#[test]
fn chat_whose_answer_was_lost_is_said_once() {
    let server = Server::start();
    let (mut host, relay) = (server.host(&["*.."]), Relay::to(&server.address));
    let mut guest = guest_behind(&relay, &host);
    relay.lose_answers();
    guest.type_in("say hello\n");
    host.next_of("chat");
    relay.cut();
    assert_eq!(guest.finish().status, 0);
    assert_eq!(server.watch(&host).joined["chat"].as_array().unwrap().len(), 1);
}

#[test]
fn join_returns_to_a_crashed_seat_but_not_to_one_in_use() {
    let server = Server::start();
    let mut host = server.host(&["*....."]);
    let link = server.link(&host);
    let mut flag = |col: u32| {
        let mut guest = Running::start(&mut cosweep(&["join", &link]));
        guest.type_in(&format!("f 1 {col}\n"));
        (host.next_of("diff")["by"].as_u64().unwrap(), guest)
    };
    let ((first, crashing), (second, _running)) = (flag(1), flag(2));
    drop(crashing);
    let (third, leaving) = flag(3);
    assert_eq!(leaving.finish().status, 0);
    assert_eq!([first, second, third, flag(4).0], [2, 3, 2, 4]);
}
