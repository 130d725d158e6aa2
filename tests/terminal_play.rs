//! Playing in the full-screen client.

use serde_json::json;

use crate::common::input::*;
use crate::common::{Client, Server, Terminal, cosweep};

/// The cursor starts on row 2, column 3.
pub const WALL: &[&str] = &["..*..", "..*..", "..*.."];

/// A terminal in a room that a scripted client hosts.
pub fn guest_of(layout: &[&str]) -> (Server, Client, Terminal) {
    let server = Server::start();
    let host = server.host(layout);
    let terminal = Terminal::join(&server, &host);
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
    terminal.press(&format!("n{YES}"));
    terminal.sees("Mines 3").press(&format!("q{YES}"));
    assert_eq!(terminal.exit_status(), 0);
    assert_eq!(host.next_of("left")["player"], 2);
}

#[test]
fn the_mouse_reveals_marks_and_chords() {
    let (_server, mut host, mut terminal) = guest_of(&["*....*", "......", "*....*"]);
    for (button, row, col, cells) in [
        (LEFT_BUTTON, 1, 2, json!([[1, 2, "1"]])),
        (RIGHT_BUTTON, 1, 1, json!([[1, 1, "F"]])),
        (SHIFT_LEFT_BUTTON, 3, 1, json!([[3, 1, "F"]])),
        (LEFT_BUTTON, 3, 6, json!([[1, 6, "*"], [3, 6, "X"]])),
    ] {
        terminal.click(button, row, col);
        assert_eq!(host.next_of("diff")["cells"], cells);
    }
    // Otherwise the counts below could be read from this game's frames.
    terminal.sees("LOST");
    for button in [LEFT_BUTTON, MIDDLE_BUTTON] {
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
        .sees("Lost after")
        .sees("host hit the mine at row 1, column 1, by chording row 2, column 2");
    terminal.sees("wrong flag");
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
fn the_host_locks_the_room_and_removes_a_member() {
    let (server, mut host, mut terminal) = guest_of(WALL);
    let mut guest = server.join(&host);
    host.ask("leave", json!({}));
    terminal.sees("You are the host now.").press("pkkk\r");
    assert_eq!(guest.next_of("lock")["locked"], true);
    terminal.sees("[x] Locked").press(&format!("{END}\r"));
    terminal.sees("from the room?").press(YES);
    assert_eq!(guest.close_code(), 4001);
}

#[test]
fn the_result_leaves_an_expert_board_in_view_and_has_a_screen_of_its_own() {
    let server = Server::start();
    let mut layout = vec![".".repeat(30); 16];
    layout[7] = "*.".repeat(15);
    let mut host = server.create(json!({"board": {"layout": layout}, "lives": 3}));
    host.ask("rename", json!({"name": "雷".repeat(32)}));
    let mut terminal = Terminal::join(&server, &host);
    for col in [1, 3, 5] {
        host.reveal(8, col);
    }
    terminal.sees("Lost after").sees("A forced guess").sees("full result");
    let screen = terminal.screen().contents();
    let board: String = screen.lines().skip(2).take(16).collect();
    assert_eq!(board.matches(['■', 'X', '✱', '✓']).count(), 480, "{screen}");
    terminal.press("e");
    terminal.sees("Result").sees("row 8, column 1.").sees("Not ranked").press("e");
    terminal.sees("│ X ■ X ■");
}

#[test]
fn a_hint_names_a_wrong_flag_and_goes_when_cells_open() {
    let (_server, mut host, mut terminal) = guest_of(&["*.*..", ".....", "....."]);
    host.reveal(3, 1);
    for col in 1..=5 {
        host.flag(1, col);
    }
    terminal.sees("⚑ ⚑").sees("Mines -1").press("x");
    terminal.sees("Safe: row 1").sees("The flag there is wrong.").press("f");
    terminal.sees("[?]").lacks("The flag there is wrong.").sees("Safe: row 1");
    host.ask("restart", json!({}));
    terminal.lacks("Safe:").press("x");
    terminal.sees("No cell is certain");
    host.reveal(1, 2);
    terminal.lacks("No cell is certain");
}

#[test]
fn the_verdict_and_its_safe_cell_return_after_a_rejoin() {
    let server = Server::start();
    let mut host = server.host(&["*..."]);
    host.reveal(1, 2);
    let mut terminal = Terminal::join(&server, &host);
    terminal.press("H ");
    terminal.sees("Avoidable").sees("3BV 0 of 1 solved").signal("TERM");
    terminal.exit_status();
    let mut terminal = Terminal::join(&server, &host);
    terminal.sees("row 1, column 4 was safe");
    assert_eq!(terminal.cell(1, 4).contents(), "✓");
}

#[test]
fn a_loss_shows_the_solved_3bv_and_the_projected_time() {
    let (_server, _host, mut terminal) = guest_of(WALL);
    terminal.press("H ll ");
    terminal.sees("3BV 1 of 2 solved, projected time");
}

#[test]
fn a_paused_game_hides_its_board_and_is_not_ranked() {
    let server = Server::start();
    let mut terminal = Terminal::host(&server.address, WALL, &[]);
    terminal.press("H ");
    terminal.sees("z pause").press("z");
    // On the hidden board, Space continues the game instead of revealing the mine.
    terminal.sees("Paused").lacks("■").press("ll ");
    terminal.sees("3[■]").press("L ");
    terminal.sees("Cleared in").sees("Not ranked");
}

#[test]
fn solo_play_mentions_no_invitation_and_no_other_player() {
    let mut terminal = Terminal::at_board(&cosweep(&["play", "--size", "1x3", "--mines", "2"]));
    terminal.press(" ");
    terminal.sees("Cleared in").press("n");
    terminal.lacks("Cleared in").press(" ");
    terminal.sees("Cleared in");
    let written = String::from_utf8_lossy(&terminal.raw);
    for word in ["join", "--host", "invite", "started", "Room"] {
        assert!(!written.contains(word), "{word}");
    }
}

#[test]
fn a_large_board_has_a_minimap_and_a_key_that_finds_a_teammate() {
    let server = Server::start();
    let mut host = server.create(json!({"board": {"rows": 200, "cols": 200, "mines": 9000}}));
    let mut terminal = Terminal::join(&server, &host);
    host.flag(190, 20);
    terminal.sees("░●░").press("m");
    terminal.sees("row 190/200 · col 20/200").sees("host is here").click_on("░", 1);
    terminal.sees("row 14/200 · col 7/200");
    assert_eq!(host.seq, 1);
}
