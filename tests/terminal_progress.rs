//! Retries, challenges, statistics and the daily board in the full-screen client.

use tempfile::tempdir;

use crate::common::input::*;
use crate::common::{Server, Terminal, cosweep, run};
use crate::record::{ONE_CLICK, word_with};
use crate::solo::at_home;

/// After a reveal in the first cell, the last is safe or the game is won. Only in the first case is
/// the board hard enough for its time to count.
const THREE_CELLS: &[&str] = &["play", "--size", "1x3", "--mines", "1", "--start", "safe"];

#[test]
fn a_result_names_a_personal_best_and_the_board_can_be_retried() {
    let home = tempdir().unwrap();
    let mut terminal = Terminal::at_board(&at_home(&home, THREE_CELLS));
    loop {
        terminal.sees("■[■]■").press("H ");
        terminal.wait_until("an open cell", |it| it.find("[1]").or(it.find("[·]")).is_some());
        if terminal.find("[1]").is_some() {
            break;
        }
        terminal.sees("n new game").press("nl");
    }
    terminal.press("L ");
    terminal.sees("Personal best!").sees("R retry").press("!");
    terminal.sees("no lasting link").sees("--json > game.json").press(&format!("{ESC}R"));
    terminal.sees("Start at row 1, column 1").sees("To beat").press(" l ");
    terminal.sees("[X]").sees("The time to beat is still").sees("the board was a repeat");
    terminal.sees("R retry  n different board");
}

#[test]
fn a_challenge_link_is_copied_and_opens_from_the_start_screen() {
    let server = Server::start();
    let mut terminal = Terminal::host(&server.address, &["*."], &[]);
    terminal.press("l ");
    terminal.sees("! challenge").press("!");
    let screen = terminal.sees("/c/").screen().contents();
    terminal.press("y");
    terminal.sees("Copied");

    let mut friend = Terminal::open(&cosweep(&[]));
    friend.sees("New game").press(&format!("\x1b[200~{}\x1b[201~\r", word_with(&screen, "/c/")));
    friend.sees("by ada.").sees("Start at row 1, column 2");
}

#[test]
fn the_statistics_have_a_chart_and_lead_to_a_playback_and_its_retry() {
    let home = tempdir().unwrap();
    run(&mut at_home(&home, ONE_CLICK), "r 1 1\n");
    run(&mut at_home(&home, THREE_CELLS), "r 1 1\nr 1 3\nn\n".repeat(30));
    let mut terminal = Terminal::open(at_home(&home, &[]).env("LC_ALL", "C"));
    terminal.click_on("Statistics", 1).sees("In all: 31 games, 31 won (100%)");
    terminal.press_until("\x1b[C", "the board with 30 games", |it| {
        it.find("30 games, 30 won").is_some()
    });
    terminal.click_on("Win rate", 1).sees("100% |# # #").press("\r");
    terminal.sees("Move 2/2").press("R");
    terminal.sees("The time to beat").sees("Start at row 1, column 1");
}

#[test]
fn the_start_screen_lists_the_games_on_this_computer() {
    let home = tempdir().unwrap();
    run(&mut at_home(&home, ONE_CLICK), "r 1 1\n");
    let mut terminal = Terminal::open(&at_home(&home, &[]));
    terminal.click_on("Your games", 1).sees("Your games on this computer").sees("1x2/1");
}

#[test]
fn the_daily_board_offers_no_second_game_and_ends_in_a_result_to_copy() {
    crate::daily::avoid_midnight();
    let home = tempdir().unwrap();
    let mut terminal = Terminal::open(&at_home(&home, &[]));
    terminal
        .click_on("Daily board", 1)
        .sees("Daily board on")
        .click_on("Expert", 1)
        .sees("expert: 0 players")
        .click_on("Play today", 1);
    terminal.sees("You have one attempt").sees("Mines 99").press(" ");
    terminal.lacks("Start at").press(F2);
    terminal.sees("The daily board has one attempt").press(CTRL_C);
    assert_eq!(terminal.exit_status(), 0);

    let mut terminal = Terminal::at_board(&at_home(&home, &["daily", "--preset", "expert"]));
    terminal.press_until("\t \t \t \t ", "a loss", |it| it.find("LOST").is_some());
    terminal.sees("y copy your result").sees("Press e for the rest").lacks("retry").press(CTRL_C);
    assert_eq!(terminal.exit_status(), 0);
    let mut terminal = Terminal::open(&at_home(&home, &[]));
    terminal
        .click_on("Daily board", 1)
        .sees("Daily board on")
        .click_on("Expert", 1)
        .sees("1 player has finished");
    terminal.click_on("Copy your result", 1).sees("Copied");
}

#[test]
fn taking_another_identity_asks_first_if_yours_has_games() {
    let (server, home) = (Server::start(), tempdir().unwrap());
    let on_server = ["--server", &server.address];
    run(at_home(&home, ONE_CLICK).args(on_server), "r 1 1\n");
    let code = run(cosweep(&["identity"]).args(on_server), "").stdout;
    for (answer, outcome) in [("\r", "the code is unused"), ("y\r", "now plays under")] {
        let mut terminal =
            Terminal::open(at_home(&home, &["identity", code.trim()]).args(on_server));
        terminal.sees("has 1 game").sees("[y/N]").press(answer);
        terminal.sees(outcome);
    }
}
