//! The start screen, and the lists that it leads to.

use std::fs;
use std::path::Path;

use serde_json::json;
use tempfile::tempdir;

use crate::archive::{beginner, win};
use crate::common::input::*;
use crate::common::{Server, Terminal, cosweep, run};
use crate::terminal_play::WALL;

/// The start screen, with `server` typed in.
fn start_screen(server: &Server, home: &Path) -> Terminal {
    let mut terminal = Terminal::open(cosweep(&[]).env("XDG_STATE_HOME", home));
    terminal.click_on("http://127.0.0.1:7878", 1).press(&format!("\x15{}", server.address));
    terminal.sees("[Server]").sees(&server.address);
    terminal
}

fn paste(text: &str) -> String {
    format!("\x1b[200~{text}\x1b[201~\r")
}

#[test]
fn keys_set_up_a_game_and_mistakes_are_explained() {
    let mut terminal = Terminal::open(&cosweep(&[]));
    terminal.sees("[Beginner]").press(&format!("{}\x1b[C\x1b[C{UP}{UP}0\r", UP.repeat(3)));
    terminal.sees("[Custom]").sees("A 9x9 board must have 1 to 80 mines.").press("\x7f\x7f2\r");
    terminal.sees("Mines 12").sees("Lives 3/3").press(CTRL_C);
    assert_eq!(terminal.exit_status(), 0);
}

#[test]
fn the_mouse_sets_up_a_game_on_a_server_and_a_mode_keeps_the_chosen_board() {
    let server = Server::start();
    let home = tempdir().unwrap();
    let mut terminal = start_screen(&server, home.path());
    terminal.click_on("Expert", 1).click_on("Duel", 1).sees("Take turns").click_on("New game", 1);
    let guest = terminal.invite(&server, "guest");
    assert_eq!(
        (&guest.joined["mode"], &guest.joined["game"]["mines"]),
        (&json!("duel"), &json!(99))
    );
}

#[test]
fn a_link_is_found_in_whatever_is_pasted() {
    let server = Server::start();
    let mut host = server.host(WALL);
    let link = server.link(&host);
    for text in [format!("cosweep join \"{link}\""), format!("Come and play at {link}.")] {
        let mut terminal = Terminal::open(&cosweep(&[]));
        terminal.sees("New game").press(&paste(&text));
        terminal.sees("Players (2)").press(CTRL_C);
        host.next_of("left");
    }
    for text in [format!("{link}."), format!("<{link}>"), format!("({link}),")] {
        assert_eq!(run(&mut cosweep(&["join", &text]), "").status, 0, "{text}");
    }
}

#[test]
fn a_recordings_link_plays_back_here_and_join_names_the_right_command() {
    let server = Server::start();
    let game = server.host(&["*."]).reveal(1, 2)["result"]["recording"].take();
    let link = format!("http://{}/g/{}", server.address, game.as_str().unwrap());
    let mut terminal = Terminal::open(&cosweep(&[]));
    terminal.sees("New game").press(&paste(&format!("{link}.")));
    terminal.sees("Move 1/1").signal("TERM");
    assert_eq!(terminal.exit_status(), 0);

    let refused = run(&mut cosweep(&["join", &link]), "");
    assert_eq!(refused.status, 2);
    assert!(refused.stderr.contains(&format!("cosweep playback {link}")), "{}", refused.stderr);
}

#[test]
fn a_public_room_can_be_watched() {
    let server = Server::start();
    let mut host = server.create(json!({"public": true, "board": {"preset": "expert"}}));
    let home = tempdir().unwrap();
    let mut terminal = start_screen(&server, home.path());
    terminal.click_on("Public rooms", 1).sees("16x30/99").press("jw");
    assert_eq!(host.next_of("member")["watch"], true);
}

#[test]
fn the_history_scrolls_past_its_first_page_and_plays_a_game_back() {
    let server = Server::with(&["--no-limits"]);
    let home = tempdir().unwrap();
    let play = |size, mines, script: &str| {
        let mut command =
            cosweep(&["play", "--server", &server.address, "--size", size, "--mines", mines]);
        run(command.env("XDG_STATE_HOME", home.path()), script)
    };
    play("1x3", "2", "r 1 2\n");
    // A history is ordered by the second in which a game ended.
    std::thread::sleep(std::time::Duration::from_secs(1));
    play("1x2", "1", &"r 1 1\nn\n".repeat(55));
    let mut terminal = start_screen(&server, home.path());
    terminal.click_on("Your games", 1).sees("1x2/1").lacks("1x3/2");
    terminal.press_until(END, "the oldest game", |it| it.find("1x3/2").is_some());
    terminal.click_on("1x3/2", 1).sees("Move 1/1: tester revealed row 1, column 2").press("q");
    terminal.sees("Your games on").press(ESC);
    terminal.sees("New game");
}

#[test]
fn a_leaderboard_marks_your_own_row_among_namesakes() {
    let (server, home) = (Server::start(), tempdir().unwrap());
    run(cosweep(&["history", "--server", &server.address]).env("XDG_STATE_HOME", home.path()), "");
    let file = fs::read_dir(home.path().join("cosweep/identities")).unwrap().next().unwrap();
    let own = fs::read_to_string(file.unwrap().path()).unwrap();
    let [own, _] = [own.trim(), "00000000-0000-4000-8000-00000000000a"]
        .map(|identity| win(&mut [&mut beginner(&server, json!({"identity": identity}))]));

    let mut terminal = start_screen(&server, home.path());
    terminal.click_on("Leaderboards", 1).sees("Nobody is on").click_on("No guessing", 1);
    let own_row = format!("{:.3} s  you host#", own["time_ms"].as_f64().unwrap() / 1e3);
    terminal.sees(&own_row).sees("2. ").sees("Ranked");
    assert_eq!(terminal.screen().contents().matches(" you ").count(), 1);
    terminal.press("\r");
    terminal.sees("Move ");
}
