//! The full-screen client does nothing that the player didn't mean.
//!
//! To show that an input sent nothing, a test follows it with a flag, and looks at that flag's `seq`.

use serde_json::json;

use crate::common::input::*;
use crate::common::{Client, Server, Terminal, cosweep};
use crate::terminal_play::{WALL, guest_of};

/// Flags the top right cell, and checks that this is change number `seq` in the room.
#[track_caller]
fn assert_next_change(seq: u64, terminal: &mut Terminal, other: &mut Client) {
    terminal.click(RIGHT_BUTTON, 1, 5);
    let diff =
        std::iter::repeat_with(|| other.next_of("diff")).find(|it| it["at"] == json!([1, 5]));
    assert_eq!(diff.unwrap()["seq"], seq);
}

/// A terminal that hosts a running game, and its guest.
fn hosting_a_guest() -> (Server, Client, Terminal) {
    let server = Server::with(&["--no-limits"]);
    let mut terminal = Terminal::host(&server.address, WALL, &[]);
    let mut guest = terminal.invite(&server, "guest");
    guest.reveal(1, 1);
    terminal.sees("(·)");
    (server, guest, terminal)
}

#[test]
fn a_press_only_shows_and_a_release_on_another_cell_does_nothing() {
    let (_server, mut host, mut terminal) = guest_of(WALL);
    terminal.hold(LEFT_BUTTON, 1, 3);
    terminal.sees("[□]").release(LEFT_BUTTON, 2, 3);
    terminal.lacks("□");
    assert_next_change(1, &mut terminal, &mut host);
}

#[test]
fn a_press_does_not_carry_over_into_a_new_game() {
    let (_server, mut host, mut terminal) = guest_of(WALL);
    terminal.hold(LEFT_BUTTON, 1, 3);
    terminal.sees("[□]");
    host.ask("restart", json!({}));
    terminal.sees("host started a new game").release(LEFT_BUTTON, 1, 3);
    assert_next_change(2, &mut terminal, &mut host);
}

#[test]
fn a_reveal_does_not_become_a_chord_when_a_teammate_gets_there_first() {
    let (_server, mut host, mut terminal) = guest_of(&["*...*", "....."]);
    host.flag(2, 1);
    terminal.sees("Mines 1").hold(LEFT_BUTTON, 1, 2);
    terminal.sees("[□]");
    host.reveal(1, 2);
    terminal.sees("[1]").release(LEFT_BUTTON, 1, 2);
    assert_next_change(3, &mut terminal, &mut host);
}

#[test]
fn both_buttons_chord_and_neither_release_does_more() {
    let (_server, mut host, mut terminal) = guest_of(&["*.*.*", "....."]);
    host.reveal(2, 1);
    host.flag(1, 1);
    terminal.sees("Mines 2");
    terminal.hold(RIGHT_BUTTON, 2, 1);
    terminal.click(LEFT_BUTTON, 2, 1);
    terminal.release(RIGHT_BUTTON, 2, 1);
    terminal.sees("[1]2");
    assert_next_change(4, &mut terminal, &mut host);
}

#[test]
fn the_second_click_of_a_double_click_reaches_nothing() {
    let (_server, mut guest, mut terminal) = hosting_a_guest();
    terminal.press("p");
    terminal.sees("Esc goes back").click_on("Locked", 2).sees("[x] Locked");
    terminal.click_on("guest", 2).sees("Remove guest from the room?").click_on("No", 2);
    terminal.sees("q quit").sees("Players (2)").sees(&format!("Locked {}", guest.room()));
    assert_next_change(2, &mut terminal, &mut guest);
}

#[test]
fn a_double_click_on_new_game_opens_no_cell() {
    let mut terminal = Terminal::open(&cosweep(&[]));
    // In this window an expert board comes to lie where the row was.
    terminal.click_on("Expert", 1).sees("16x30").click_on("New game", 2);
    terminal.sees("Mines 99").click(RIGHT_BUTTON, 16, 1);
    terminal.sees("Mines 98");
    assert_eq!(terminal.screen().contents().matches('■').count(), 479);
}

#[test]
fn text_typed_at_the_board_becomes_chat() {
    let (_server, mut guest, mut terminal) = hosting_a_guest();
    for text in [
        "nice one",
        "brb",
        "quick question",
        "yes please",
        "I agree",
        "please wait",
        "hello",
        "gg wp",
        "haha yes",
        "3 more",
        "gg!",
        ":)",
        "gl hf",
        "a mine",
        "was that safe",
        "sad face",
        "what now",
        "me too",
    ] {
        terminal.press(&format!("{text}\r"));
        assert_eq!(guest.next_of("chat")["text"], text);
    }
    terminal.sees("Players (2)");
    assert_next_change(2, &mut terminal, &mut guest);
}

#[test]
fn words_made_of_keys_are_chat_from_someone_who_plays_with_the_mouse() {
    let (_server, mut guest, mut terminal) = hosting_a_guest();
    terminal.click(RIGHT_BUTTON, 2, 3);
    guest.next_of("diff");
    for text in ["kk then", "can you help"] {
        terminal.press(&format!("{text}\r"));
        assert_eq!(guest.next_of("chat")["text"], text);
    }
    assert_next_change(3, &mut terminal, &mut guest);
}

#[test]
fn enter_after_a_short_word_reveals_nothing_and_esc_makes_letters_moves() {
    let (_server, mut guest, mut terminal) = hosting_a_guest();
    for text in ["k", "gj", "..."] {
        terminal.press(&format!("{text}\r\r"));
        assert_eq!(guest.next_of("chat")["text"], text);
    }
    terminal.press("WD ");
    terminal.sees("Say: WD").press(ESC);
    terminal.lacks("Say:").press("WD ");
    let diff = guest.next_of("diff");
    assert_eq!((&diff["seq"], &diff["at"]), (&json!(2), &json!([1, 5])));
}

#[test]
fn text_typed_alone_is_ignored() {
    let server = Server::start();
    let mut terminal = Terminal::host(&server.address, WALL, &[]);
    terminal.press("H ");
    // The second sentence leaves the cursor on a mine before its space.
    terminal.sees("[·]").press("nice one\rllo world\r");
    terminal.sees("That looks like typing");
    let mut guest = terminal.invite(&server, "guest");
    assert_next_change(2, &mut terminal, &mut guest);
}

#[test]
fn a_new_game_for_others_takes_an_arrow_and_enter() {
    let (_server, mut guest, mut terminal) = hosting_a_guest();
    terminal.press("n");
    terminal.sees("That ends this game for everyone").press("\r");
    assert_next_change(2, terminal.lacks("for everyone"), &mut guest);
    terminal.press(&format!("1{YES}"));
    assert_eq!(guest.next_of("game")["game"]["mines"], 10);
}

#[test]
fn a_held_key_moves_on_but_acts_once() {
    let (_server, mut host, mut terminal) = guest_of(WALL);
    terminal.press(&("h".repeat(9) + &"f".repeat(9)));
    terminal.sees("│[⚑]");
    // Kitty's protocol reports the same thing as a press, repeats and a release.
    terminal.press(&format!("j\x1b[102u{}\x1b[102;1:3u", "\x1b[102;1:2u".repeat(4)));
    terminal.sees("Mines 1");
    assert_next_change(3, &mut terminal, &mut host);
}

#[test]
fn caps_lock_breaks_no_key() {
    let (_server, _host, mut terminal) = guest_of(&["........."; 9]);
    terminal.press("FLJ");
    terminal.sees("⚑").sees("row 6/9 · col 6/9").press("THI\r");
    // A small letter shows that Caps Lock is off again, so a capital means Shift.
    terminal.sees("tester: HI").press("kH");
    terminal.sees("row 5/9 · col 1/9");
}

#[test]
fn quitting_a_duel_asks_first_from_its_countdown_on() {
    let server = Server::start();
    let mut host = server.create(json!({"mode": "duel", "board": {"preset": "beginner"}}));
    let mut terminal = Terminal::join(&server, &host);
    host.ask("begin", json!({}));
    terminal.lacks("Waiting for the host").press("q");
    terminal.sees("You forfeit this match").press("q\r");
    terminal.sees("tester: q").sees("host's turn").press(CTRL_C);
    terminal.sees("You forfeit this match").press(YES);
    assert_eq!(terminal.exit_status(), 0);
    assert_eq!(host.standings("over")["ending"], "forfeit");
}

#[test]
fn the_board_stays_put_through_a_whole_race() {
    let server = Server::start();
    let mut host = server.create(
        json!({"mode": "race", "lives": 3, "board": {"layout": ["..*."], "first": [1, 1]}}),
    );
    host.ask("rename", json!({"name": "a winner with a very long name"}));
    let mut terminal = Terminal::join(&server, &host);
    let corner = terminal.find("╭");
    host.ask("begin", json!({}));
    host.standings("running");
    assert_eq!(terminal.sees("The race is on").find("╭"), corner);
    host.reveal(1, 4);
    assert_eq!(terminal.sees("you can still finish").find("╭"), corner);
    terminal.press("L ");
    assert_eq!(terminal.sees("2nd of 2").find("╭"), corner);
}
