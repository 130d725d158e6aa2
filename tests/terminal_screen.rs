//! The full-screen client on every kind of terminal, and the terminal afterwards.

use std::process::Command;

use serde_json::json;

use crate::common::input::*;
use crate::common::{Server, Terminal, cosweep, fixture, folder};

#[test]
fn expert_fits_80x24_with_everything_around_it() {
    let mut terminal = Terminal::open(&cosweep(&["play", "--preset", "expert", "--lives", "3"]));
    terminal.sees("q quit");
    let screen = terminal.screen().contents();
    assert_eq!(screen.matches('■').count(), 480, "{screen}");
    for text in ["Mines 99", "Time 0:00", "Lives 3/3", "connected", "tester"] {
        assert!(screen.contains(text), "{text} in\n{screen}");
    }
    terminal.press(" ");
    // On a busy machine, any one second can pass unseen.
    let clock_has_moved = |it: &Terminal| !it.screen().contents().contains("Time 0:00");
    terminal.wait_until("a running clock", clock_has_moved).press("?");
    terminal.sees("Help").press(END);
    terminal.sees("Wheel").press("?y");
    terminal
        .wait_until("a copy", |it| String::from_utf8_lossy(&it.raw).contains("\x1b]52;c;aHR0cDov"));
}

#[test]
fn a_huge_board_scrolls_by_keys_and_wheel() {
    let mut terminal =
        Terminal::open(&cosweep(&["play", "--size", "1000x1000", "--mines", "200000"]));
    terminal.sees("row 500/1000 · col 500/1000").sees("┃").sees("━").press("LJf");
    terminal.sees("row 1000/1000 · col 1000/1000").sees("[⚑]┃");
    terminal.press("KH");
    // Two notches of the wheel.
    terminal.sees("row 1/1000 · col 1/1000").click(65, 1, 1);
    terminal.sees("row 7/1000 · col 1/1000");
}

#[test]
fn any_size_is_survived_on_every_screen() {
    let server = Server::start();
    let mut host = server.create(json!({"board": {"rows": 40, "cols": 60, "mines": 2391}}));
    host.ask("rename", json!({"name": "地雷".repeat(16)}));
    host.ask("chat", json!({"text": "地雷 ".repeat(100)}));
    let mut start = Terminal::open(&cosweep(&[]));
    let mut room = Terminal::open(&cosweep(&["join", &server.link(&host)]));
    let shake = |terminal: &mut Terminal, landmark: &str| {
        terminal.sees(landmark);
        for (cols, rows) in
            [(1, 1), (2, 50), (200, 2), (20, 10), (21, 11), (33, 14), (60, 10), (300, 90), (80, 24)]
        {
            let written = terminal.raw.len();
            terminal.resize(cols, rows);
            terminal.wait_until("a redraw", |it| {
                it.raw[written..].windows(4).any(|code| code == b"\x1b[2J")
            });
        }
        terminal.sees(landmark);
    };
    shake(&mut start, "New game");
    start.click_on("127.0.0.1", 1).press(&format!("\x15{}", server.address));
    start.click_on("Leaderboards", 1);
    shake(&mut start, "Nobody is on");
    shake(&mut room, "q quit");
    for (keys, landmark) in [
        ("?", "Help"),
        ("i", "Invitation"),
        ("p", "Locked"),
        ("t", "Say:"),
        (" ", "Cleared in"),
        ("e", "Result"),
        ("q", "Quit?"),
    ] {
        room.press(&format!("{ESC}{keys}"));
        shake(&mut room, landmark);
    }
    room.press(YES);
    assert_eq!(room.exit_status(), 0);
}

#[test]
fn wide_names_and_chat_leave_the_board_in_place() {
    let server = Server::start();
    let mut host = server.create(json!({"board": {"preset": "expert"}}));
    host.ask("rename", json!({"name": "扫雷💣".repeat(10)}));
    host.ask("chat", json!({"text": "💣地雷".repeat(100)}));
    let mut terminal = Terminal::open(&cosweep(&["join", &server.link(&host)]));
    terminal.sees("q quit").sees("…").sees("cosweep join");
    assert!(
        (1..=16).all(|row| terminal.cell(row, 30).contents() == "■"
            && terminal.cell(row, 31).contents() == "│")
    );
}

#[test]
fn no_color_and_ascii_are_honoured() {
    let game = ["play", "--size", "1x3", "--mines", "2"];
    let mut colourless = Terminal::open(cosweep(&game).env("NO_COLOR", "1"));
    colourless.sees("■[■]■").press(" ");
    colourless.sees("Cleared in");
    assert!(!String::from_utf8_lossy(&colourless.raw).contains("8;5;"));

    for command in [cosweep(&game).arg("--ascii"), cosweep(&game).env("LC_ALL", "C")] {
        let mut terminal = Terminal::open(command);
        terminal.sees("| #[#]# |").press(" ");
        terminal.sees("F[2]F").sees("Cleared in");
        assert!(terminal.raw.is_ascii());
    }
}

#[test]
fn the_terminal_is_restored_after_a_signal_and_the_seat_is_kept() {
    let server = Server::start();
    let host = server.host(&["*.."]);
    for signal in ["TERM", "INT", "HUP", "QUIT"] {
        let mut terminal = Terminal::open(&cosweep(&["join", &server.link(&host)]));
        terminal.sees("Players (2)").signal(signal);
        assert_eq!(terminal.exit_status(), 0);
    }
}

#[test]
fn ctrl_z_returns_to_the_shell_and_fg_returns_to_the_game() {
    let game = cosweep(&[]);
    let mut shell = Command::new("sh");
    shell.arg("-i").env("GAME", game.get_program()).env("PS1", "shell>").env("ENV", "");
    shell.envs(game.get_envs().map(|(name, value)| (name, value.unwrap())));
    let mut terminal = Terminal::open(&shell);
    terminal.sees("shell>").press("\"$GAME\" play\r");
    terminal.sees("q quit").press("f");
    terminal.sees("[⚑]").press("\x1a");
    terminal.sees("Stopped");
    assert!(!terminal.screen().alternate_screen() && !terminal.screen().hide_cursor());
    terminal.press("fg\r");
    terminal.sees("[⚑]").sees("q quit").click(RIGHT_BUTTON, 1, 1);
    terminal.sees("Mines 8").press("q");
    terminal.wait_until("the shell", |it| !it.screen().alternate_screen());
}

#[test]
fn plain_mode_takes_short_lines_on_a_terminal() {
    let mut terminal = Terminal::open(&cosweep(&["play", "--plain"]));
    terminal.sees("#########").press("q\r");
    assert_eq!(terminal.exit_status(), 0);
}

#[test]
fn a_replay_shows_progress() {
    let files = folder(&[("answer", &fixture("sample.ans"))]);
    let answer = files.path().join("answer");
    let mut terminal = Terminal::open(cosweep(&["replay", "-", "--expect"]).arg(answer));
    let input = fixture("sample.in");
    let (first, second) = input.split_once("\n\n").unwrap();
    terminal.press(&format!("{first}\n"));
    terminal.sees("1/2 cases").press(&format!("{second}\x04"));
    terminal.sees("accepted, 2 cases");
}
