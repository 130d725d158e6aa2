//! The full-screen client on a link that is slow, silent or broken.

use serde_json::json;

use crate::common::input::*;
use crate::common::{Client, Relay, Server, Terminal, cosweep};
use crate::terminal_play::WALL;

fn through(relay: &Relay, host: &Client) -> Terminal {
    Terminal::at_board(&cosweep(&["join", host.room(), "--server", &relay.address]))
}

#[test]
fn moves_and_chat_show_before_the_server_has_them() {
    let server = Server::start();
    let (mut host, relay) = (server.host(WALL), Relay::to(&server.address));
    let mut terminal = through(&relay, &host);
    relay.stall();
    terminal.press("f");
    terminal.sees("[⚑]").sees("Mines 2").press("f");
    terminal.sees("[?]").sees("Mines 3").press("H thello\r");
    terminal.sees("[□]").sees("Sending: hello").lacks("● connected");

    relay.delay(Default::default());
    assert_eq!(host.next_of("chat")["text"], "hello");
    assert_eq!(host.seq, 3);
    terminal.sees("[·]3 ?").sees("tester: hello").lacks("Sending").sees("● connected");
}

#[test]
fn a_link_that_goes_silent_is_replaced() {
    let server = Server::start();
    let (mut host, relay) = (server.host(WALL), Relay::to(&server.address));
    let mut terminal = through(&relay, &host);
    relay.stall();
    terminal.press("f");
    terminal.sees("reconnecting").press("kf");
    relay.delay(Default::default());
    assert_eq!([(); 2].map(|()| host.next_of("diff")["at"].take()), [json!([2, 3]), json!([1, 3])]);
    terminal.sees("● connected").sees("Mines 1");
}

#[test]
fn the_clock_stands_still_while_the_server_does() {
    let server = Server::start();
    let host = server.host(WALL);
    let mut terminal = Terminal::join(&server, &host);
    terminal.press("H ");
    terminal.sees("[·]");
    let (address, store) = (server.address.clone(), server.kill());
    let header = |it: &Terminal| it.screen().contents()[.." Mines 3  Time 0:00".len()].to_owned();
    let before = header(terminal.sees("reconnecting"));
    std::thread::sleep(std::time::Duration::from_secs(2));
    terminal.press("k");
    assert_eq!(header(terminal.sees(" 1,1 ")), before);
    let _server = Server::whole(store, &address, &[]);
    terminal.sees("● connected").wait_until("a running clock", |it| header(it) != before);
}

#[test]
fn what_waits_survives_a_killed_client() {
    let server = Server::start();
    let (mut host, relay) = (server.host(WALL), Relay::to(&server.address));
    let mut terminal = through(&relay, &host);
    relay.lose_requests();
    terminal.press("ftstill here\r");
    terminal.sees("Sending: still here").signal("KILL");
    drop(terminal);
    relay.cut();

    through(&relay, &host).sees("tester: still here").sees("Mines 2").sees("Players (2)");
    host.next_of("chat");
    assert_eq!(host.seq, 1);
}

#[test]
fn a_click_right_after_a_restart_lands_on_the_new_board() {
    let server = Server::start();
    let relay = Relay::to(&server.address);
    let mut terminal = Terminal::host(&relay.address, WALL, &[]);
    terminal.press(" ");
    terminal.sees("LOST");
    relay.stall();
    terminal.press("n");
    terminal.lacks("LOST").click(LEFT_BUTTON, 1, 1);
    terminal.sees("[□]");
    relay.delay(Default::default());
    // F2 starts over at once, also in a running game.
    terminal.sees("[·]2").press(F2);
    let guest = terminal.sees("[■]■").invite(&server, "guest");
    assert_eq!(guest.joined["game"]["number"], 3);
}

#[test]
fn refused_chat_goes_back_into_the_chat_box() {
    let server = Server::start();
    let mut terminal = Terminal::join(&server, &server.host(WALL));
    // The server refuses a line in which nothing shows.
    terminal.press("t\u{3164}\r");
    terminal.sees("Not sent, but kept in the chat box").press("tok\r");
    terminal.sees("tester: \u{3164}").sees("ok");
}
