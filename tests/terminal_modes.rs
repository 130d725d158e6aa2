//! Races, duels and playback in the full-screen client.

use serde_json::json;

use crate::common::input::*;
use crate::common::{Server, Terminal, cosweep};

#[test]
fn a_hint_a_verdict_and_the_recording() {
    let server = Server::start();
    let mut terminal = Terminal::host(&server.address, &["*..."], &[]);
    terminal.press(" x");
    terminal.sees("Safe: row 1, column 4").sees(" 1,4 ").press("H ");
    terminal.sees("Avoidable: that move had a 50.0% risk").sees("assisted").sees("/g/").press("r");
    terminal.sees("Move 2/2: ada revealed row 1, column 1. Avoidable").press("h");
    terminal.sees("Move 1/2").sees("A forced guess").press("q");
    terminal.sees("n new game");
}

#[test]
fn a_race_with_a_bot_its_boards_and_a_rematch() {
    let server = Server::start();
    let mut terminal = Terminal::host(&server.address, &["..*."], &["--mode", "race"]);
    terminal.sees("Waiting for you to begin").press("b");
    terminal.click_on("Hard", 1);
    terminal.sees("Hard bot joined").press(" ");
    terminal.sees("Get ready").sees("Hard bot won").press("L ");
    terminal
        .sees("You cleared the board")
        .sees("2. ada")
        .sees("Not ranked")
        .sees("n rematch")
        .press("v");
    terminal.sees("Hard bot's board").lacks("Mines").press("n");
    terminal.sees("Get ready").sees("Hard bot, 1 win");
}

#[test]
fn a_duel_goes_on_after_the_server_is_killed() {
    let server = Server::start();
    let mut host = server.create(json!({"mode": "duel", "board": {"layout": ["*.**."]}}));
    let mut terminal = Terminal::open(&cosweep(&["join", &server.link(&host), "--name", "bob"]));
    terminal.sees("Waiting for the host").sees("A mine scores and keeps your turn").press("?");
    terminal.sees("Help").sees("Take turns to find the mines").lacks("flag").press(ESC);
    host.ask("begin", json!({}));
    host.standings("running");
    terminal.sees("host's turn").press(" ");
    terminal.sees("It is not your turn");
    host.reveal(1, 2);
    terminal.sees("Your turn").press(" ");
    terminal.sees("1/2");

    let (address, store) = (server.address.clone(), server.kill());
    terminal.sees("reconnecting");
    let _server = Server::whole(store, &address, &[]);
    terminal.press("l ");
    terminal.sees("You won").sees("2 of the 3 mines is more than half");
}

#[test]
fn quick_play_begins_by_itself_and_a_forfeit_reads_as_one() {
    let server = Server::start();
    let mut host = server.connect().enter("quick", json!({"name": "ada", "mode": "duel"}));
    let quick = ["play", "--quick", "--mode", "duel", "--server", &server.address];
    let mut terminal = Terminal::open(&cosweep(&quick));
    terminal.sees("Starting soon").sees("ada's turn").press("q");
    terminal.sees("You forfeit this match").press("\r");
    host.ask("leave", json!({}));
    terminal.sees("You won by forfeit").sees("ada forfeited and has left the room").press("e");
    terminal.sees("0 mines, forfeited").press("er");
    terminal.sees("tester won by forfeit ·").press("q");
    terminal.sees("n rematch").press("n");
    terminal.sees("Waiting for another player");
}

#[test]
fn the_standings_of_a_31_player_race_scroll() {
    let server = Server::with(&["--no-limits"]);
    let mut host = server.create(json!({"mode": "race", "board": {"preset": "expert"}}));
    let join = |number| json!({"room": host.room(), "name": format!("racer{number}")});
    let _racers: Vec<_> = (2..=30).map(|it| server.connect().enter("join", join(it))).collect();
    let mut terminal = Terminal::join(&server, &host);
    host.ask("begin", json!({}));
    terminal.sees("The race is on").sees("31. tester").sees("more").press("e");
    terminal.sees("Standings").sees("1. host").lacks("racer30").press(END);
    terminal.sees("30. racer30").sees("31. tester  you").press(ESC);
    terminal.sees("row ");
}

#[test]
fn a_racer_who_is_out_sees_the_mines_once_the_race_is_over() {
    let server = Server::start();
    let board = json!({"layout": ["..*.*"], "first": [1, 1]});
    let mut host = server.create(json!({"mode": "race", "board": board}));
    let mut terminal = Terminal::join(&server, &host);
    host.ask("begin", json!({}));
    host.standings("running");
    terminal.sees("[·]1").press("ll ");
    terminal.sees("out of the race").sees("[X]■ ■");
    host.reveal(1, 4);
    terminal.sees("[X]").sees("✱ │").sees("You came 2nd");
}
