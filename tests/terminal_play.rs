//! Playing in the full-screen client.

use serde_json::json;

use crate::common::{Client, Relay, Server, Terminal, cosweep};

const LEFT: u8 = 0;
const MIDDLE: u8 = 1;
const RIGHT: u8 = 2;
const SHIFT_LEFT: u8 = 4;

/// The cursor starts on row 2, column 3.
const WALL: &[&str] = &["..*..", "..*..", "..*.."];

fn guest_of(layout: &[&str]) -> (Server, Client, Terminal) {
    let server = Server::start();
    let host = server.host(layout);
    let mut terminal = Terminal::open(&cosweep(&["join", &server.link(&host)]));
    terminal.sees("q quit");
    (server, host, terminal)
}

#[test]
fn every_set_of_keys_moves_the_cursor() {
    let (_server, mut host, mut terminal) = guest_of(&["........."; 9]);
    for (keys, row, col) in [
        ("\x1b[A", 4, 5),
        ("\x1b[C", 4, 6),
        ("\x1b[B", 5, 6),
        ("\x1b[D", 5, 5),
        ("kkl", 3, 6),
        ("jhh", 4, 4),
        ("wdd", 3, 6),
        ("ssa", 5, 5),
        ("\x1b[H", 5, 1),
        ("\x1b[F", 5, 9),
        ("g", 1, 9),
        ("G", 9, 9),
        ("H", 9, 1),
        ("\x1b[1;2A", 1, 1),
        ("kkhhl", 1, 2),
    ] {
        terminal.press(keys);
        terminal.sees(&format!("row {row}/9 · col {col}/9"));
    }
    while host.next_of("cursors")["cursors"] != json!([[2, 1, 2]]) {}
}

#[test]
fn keys_win_a_game_and_the_result_shows_the_shares() {
    let (_server, mut host, mut terminal) = guest_of(WALL);
    for shown in ["[⚑]", "[?]", "[■]", "[⚑]"] {
        terminal.press("f");
        terminal.sees(shown);
    }
    terminal.sees("Mines 2").press("H ");
    terminal.sees("[·]3 ⚑").press("\t");
    terminal.sees("⚑[■]").press("\r");
    terminal.sees("⚑[3]");
    host.reveal(1, 5);
    terminal
        .sees("WON")
        .sees("Cleared in")
        .sees("3BV 2")
        .sees("58%  tester, 7 cells")
        .sees("42%  host, 5 cells");
    terminal.press("n");
    terminal.sees("tester started a new game.").sees("Mines 3").press("q");
    assert_eq!(terminal.exit_status(), 0);
    assert_eq!(host.next_of("left")["player"], 2);
}

#[test]
fn the_mouse_reveals_marks_and_chords() {
    let (_server, mut host, mut terminal) = guest_of(&["*....*", "......", "*....*"]);
    for (button, row, col, cells) in [
        (LEFT, 1, 2, json!([[1, 2, "1"]])),
        (RIGHT, 1, 1, json!([[1, 1, "F"]])),
        (SHIFT_LEFT, 3, 1, json!([[3, 1, "F"]])),
        (LEFT, 3, 6, json!([[1, 6, "*"], [3, 6, "X"]])),
    ] {
        terminal.click(button, row, col);
        assert_eq!(host.next_of("diff")["cells"], cells);
    }
    // Otherwise the counts below could be read from this game's frames.
    terminal.sees("LOST");
    for button in [LEFT, MIDDLE] {
        host.ask("restart", json!({}));
        terminal.sees("Mines 4");
        host.reveal(1, 2);
        host.flag(1, 1);
        terminal.sees("Mines 3").click(button, 1, 2);
        assert_eq!(host.next_of("diff")["at"], json!([1, 2]));
        terminal.sees("· ·");
    }
}

#[test]
fn a_chord_without_its_flags_flashes_the_neighbours() {
    let (_server, mut host, mut terminal) = guest_of(WALL);
    host.reveal(2, 4);
    terminal.sees("3)").press("l");
    terminal.press_until("c", "a flash", |it| it.cell(1, 3).inverse() && it.cell(3, 5).inverse());
    assert!(!terminal.cell(1, 2).inverse());
    terminal.wait_until("its end", |it| !it.cell(1, 3).inverse());
}

#[test]
fn a_loss_says_who_hit_what_and_why() {
    let (_server, mut host, mut terminal) = guest_of(&["*...*", ".....", "....."]);
    host.reveal(2, 2);
    host.flag(3, 3);
    host.ask("chord", json!({"row": 2, "col": 2}));
    terminal
        .sees("LOST")
        .sees("A mine ended the game")
        .sees("host hit the mine at row 1, column 1, chording row 2, column 2");
    terminal.sees("wrong flag").press("e");
    terminal.wait_until("no result", |it| !it.screen().contents().contains("life is gone"));
    let symbols = [(1, 1), (1, 5), (3, 3)].map(|(row, col)| terminal.cell(row, col).contents());
    assert_eq!(symbols, ["X", "✱", "!"]);
}

#[test]
fn others_show_by_their_colour_and_their_cursor() {
    let (_server, mut host, mut terminal) = guest_of(WALL);
    host.flag(1, 3);
    terminal.press("f");
    host.ask("cursor", json!({"row": 3, "col": 1}));
    terminal.sees("│(■)■").sees("Mines 1").sees("[⚑]").sees("host host");
    assert_ne!(terminal.cell(1, 3).fgcolor(), terminal.cell(2, 3).fgcolor());
}

#[test]
fn chat_goes_both_ways_and_its_keys_make_no_moves() {
    let (_server, mut host, mut terminal) = guest_of(WALL);
    terminal.press("tfq 你好\x1b[200~ a\tb\x1b[201~\r");
    assert_eq!(host.next_of("chat")["text"], "fq 你好 a b");
    host.ask("chat", json!({"text": "<b>نعم</b>"}));
    terminal.sees("tester: fq 你好 a b").sees("host: <b>نعم</b>");
    assert_eq!(host.seq, 0);
}

#[test]
fn a_lost_connection_shows_and_moves_made_meanwhile_arrive() {
    let server = Server::start();
    let (mut host, relay) = (server.host(WALL), Relay::to(&server.address));
    let mut terminal = Terminal::open(&cosweep(&["join", host.room(), "--server", &relay.address]));
    terminal.sees("● connected");
    relay.lose_requests();
    terminal.press("f");
    relay.wait_for_a_loss();
    relay.cut();
    terminal.sees("reconnecting").press("kf");
    assert_eq!([(); 2].map(|()| host.next_of("diff")["at"].take()), [json!([2, 3]), json!([1, 3])]);
    terminal.sees("● connected").sees("Mines 1");
}

#[test]
fn the_start_screen_sets_up_a_game_and_reports_mistakes() {
    let mut terminal = Terminal::open(&cosweep(&[]));
    terminal.sees("‹ Beginner ›").press("\x1b[D");
    terminal.sees("30x50").press("\x1b[A\x1b[A\x1b[C\x1b[C\x1b[A0\r");
    terminal.sees("a 30x50 board must have 1 to 1499 mines").press("\x7f\r");
    terminal
        .sees("Mines 300")
        .sees("Lives 3/3")
        .sees("On this machine only: cosweep join")
        .press("\x03");
    assert_eq!(terminal.exit_status(), 0);
}

#[test]
fn the_start_screen_joins_by_a_pasted_command() {
    let server = Server::start();
    let mut host = server.host(WALL);
    let mut terminal = Terminal::open(&cosweep(&[]));
    terminal
        .sees("New game")
        .press(&format!("\x1b[200~cosweep join {}\x1b[201~\r", server.link(&host)));
    assert_eq!(host.next_of("member")["name"], "tester");
    terminal.sees("Players (2)");
}

#[test]
fn a_host_is_asked_before_ending_what_others_are_in() {
    let server = Server::start();
    let mut terminal =
        Terminal::open(&cosweep(&["play", "--preset", "expert", "--server", &server.address]));
    let screen = terminal.sees("q quit").screen().contents();
    let room = &screen.split("/r/").nth(1).unwrap()[..8];
    let mut guest = server.connect().enter("join", json!({"room": room, "name": "guest"}));
    guest.reveal(1, 1);
    terminal.sees("(·)").press("n");
    // The guest's opening may reach the middle of the board, so the flag goes in the far corner.
    terminal.sees("Abandon this game?").press("xLJf");
    assert_eq!(guest.next_of("diff")["seq"], 2);
    terminal.press("1y");
    assert_eq!(guest.next_of("game")["game"]["mines"], 10);
}

#[test]
fn the_host_locks_the_room_and_removes_a_member() {
    let (server, mut host, mut terminal) = guest_of(WALL);
    let mut guest = server.join(&host);
    host.ask("leave", json!({}));
    terminal.sees("You are the host now.").press("pljx");
    assert_eq!(guest.next_of("lock")["locked"], true);
    assert_eq!(guest.close_code(), 4001);
    terminal.sees("Locked");
}

#[test]
fn the_result_never_covers_the_fatal_mine() {
    let server = Server::start();
    let mut layout = vec![".".repeat(30); 16];
    layout[7] = "*.".repeat(15);
    let mut host = server.create(json!({"board": {"layout": layout}, "lives": 3}));
    host.ask("rename", json!({"name": "雷".repeat(32)}));
    let mut terminal = Terminal::open(&cosweep(&["join", &server.link(&host)]));
    for col in [1, 3, 5] {
        host.reveal(8, col);
    }
    terminal.sees("lives are gone").sees("column 5").sees("│ X ■ X ■");
}
