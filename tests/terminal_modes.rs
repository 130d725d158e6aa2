//! Hints, races, duels, the lobby and playback in the full-screen client.

use serde_json::json;

use crate::common::{Server, Terminal, cosweep, folder};

fn hosting(server: &str, layout: &str, options: &[&str]) -> Terminal {
    let files = folder(&[("board", layout)]);
    let mut command = cosweep(&["play", "--server", server, "--name", "ada", "--layout"]);
    let mut terminal = Terminal::open(command.arg(files.path().join("board")).args(options));
    terminal.sees("q quit");
    terminal
}

#[test]
fn a_hint_a_verdict_and_the_recording() {
    let server = Server::start();
    let mut terminal = hosting(&server.address, "*...", &[]);
    terminal.press(" x");
    terminal.sees("Safe: row 1, column 4").sees(" 1,4 ").press("H ");
    terminal.sees("Avoidable: that move risked 50.0%").sees("assisted").sees("/g/").press("r");
    terminal.sees("Move 2/2: ada revealed row 1, column 1. Avoidable").press("h");
    terminal.sees("Move 1/2").sees("A forced guess").press("q");
    terminal.sees("n new game");
}

#[test]
fn a_race_with_a_bot_its_boards_and_a_rematch() {
    let server = Server::start();
    let mut terminal = hosting(&server.address, "..*.\n", &["--mode", "race"]);
    terminal.sees("Ready when you begin").press("b3");
    terminal.sees("Hard bot joined").press(" ");
    terminal.sees("Get ready").sees("Hard bot won").press("L ");
    terminal
        .sees("You cleared the board")
        .sees("2nd ada")
        .sees("Not ranked")
        .sees("n rematch")
        .press("v");
    terminal.sees("'s board").press("n");
    terminal.sees("Get ready").sees("Hard bot, 1 win");
}

#[test]
fn a_duel_goes_on_after_the_server_is_killed() {
    let server = Server::start();
    let mut host = server.create(json!({"mode": "duel", "board": {"layout": ["*.**."]}}));
    let mut terminal = Terminal::open(&cosweep(&["join", &server.link(&host), "--name", "bob"]));
    terminal.sees("Waiting for the host");
    host.ask("begin", json!({}));
    host.standings("running");
    terminal.sees("host's turn");
    host.reveal(1, 2);
    terminal.sees("Your turn").press(" ");
    terminal.sees("1/2");

    let (address, store) = (server.address.clone(), server.kill());
    terminal.sees("reconnecting");
    let _server = Server::whole(store, &address, &[]);
    terminal.press("l ");
    terminal.sees("You won");
}

#[test]
fn the_start_screen_leads_to_a_public_room() {
    let server = Server::start();
    let mut host = server.create(json!({"public": true, "board": {"preset": "expert"}}));
    let mut terminal = Terminal::open(&cosweep(&[]));
    terminal.sees("Lobby").press(&format!("{}\x15{}\r", "\x1b[A".repeat(7), server.address));
    terminal.sees("16x30/99").press("jw");
    assert_eq!(host.next_of("member")["watch"], true);
}

#[test]
fn quick_play_begins_by_itself_and_a_forfeit_reads_as_one() {
    let server = Server::start();
    let mut host = server.connect().enter("quick", json!({"name": "ada", "mode": "duel"}));
    let quick = ["play", "--quick", "--mode", "duel", "--server", &server.address];
    let mut terminal = Terminal::open(&cosweep(&quick));
    terminal.sees("Starting soon").sees("ada's turn").press("q");
    terminal.sees("You forfeit this match").press("e");
    host.ask("leave", json!({}));
    terminal.sees("You won by forfeit").sees("2nd ada (0 mines, forfeited)").press("r");
    terminal.sees("tester won by forfeit;").press("q");
    terminal.sees("n rematch").press("n");
    terminal.sees("Waiting for another player");
}
