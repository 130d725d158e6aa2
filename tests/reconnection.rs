//! A client whose connection breaks: every move applies once.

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
