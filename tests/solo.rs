//! Games on the built-in server, quit and continued.

use std::process::Command;

use tempfile::TempDir;

use crate::common::{Running, cosweep, fixture, run};

const CROWDED: &[&str] = &["play", "--size", "20x20", "--mines", "200"];

pub fn at_home(home: &TempDir, args: &[&str]) -> Command {
    let mut command = cosweep(args);
    for folder in ["HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"] {
        command.env(folder, home.path());
    }
    command
}

pub fn last_grid(stdout: &str) -> &str {
    stdout.rsplit("\n\n").next().unwrap()
}

#[test]
fn a_game_that_is_quit_goes_on_where_it_was_until_it_is_over() {
    let home = tempfile::tempdir().unwrap();
    let first = run(&mut at_home(&home, CROWDED), "r 10 10\nf 1 1\n");
    assert!(first.stderr.ends_with("cosweep play --continue\n"), "{}", first.stderr);
    run(&mut at_home(&home, &["play"]), "");

    let every_cell: String =
        (2..=20).flat_map(|row| (1..=20).map(move |col| format!("r {row} {col}\n"))).collect();
    let second = run(&mut at_home(&home, &["play", "--continue"]), every_cell);
    assert!(
        second.stdout.starts_with(last_grid(&first.stdout)) && second.stderr.contains("Game lost")
    );

    let third = run(&mut at_home(&home, &["play", "--continue"]), "");
    assert_eq!(
        (third.status, &*third.stderr),
        (2, "cosweep: there is no unfinished game to continue\n")
    );
}

#[test]
fn games_run_side_by_side_and_one_that_was_killed_is_there_too() {
    let home = tempfile::tempdir().unwrap();
    let [killed, _running] = ["F#", "#F"].map(|flag| {
        let mut game = Running::start(&mut at_home(&home, CROWDED));
        game.type_in(&format!("f 1 {}\n", flag.find('F').unwrap() + 1));
        game.stdout.line_with(flag);
        game
    });
    drop(killed);
    assert!(run(&mut at_home(&home, &["play", "--continue"]), "").stdout.starts_with("F#"));
}

#[test]
fn a_replay_stores_nothing() {
    let home = tempfile::tempdir().unwrap();
    assert_eq!(run(&mut at_home(&home, &["replay"]), fixture("sample.in")).status, 0);
    assert_eq!(std::fs::read_dir(home.path()).unwrap().count(), 0);
}

#[test]
fn a_game_that_is_open_elsewhere_is_reported_as_that() {
    let home = tempfile::tempdir().unwrap();
    let mut game = Running::start(&mut at_home(&home, CROWDED));
    game.stdout.line_with("#");
    let second = run(&mut at_home(&home, &["play", "--continue"]), "");
    assert_eq!(second.status, 2);
    assert!(second.stderr.contains("open in another terminal"), "{}", second.stderr);
}

#[test]
fn a_paused_game_prints_a_closed_board_also_when_it_is_continued() {
    let home = tempfile::tempdir().unwrap();
    let first = run(&mut at_home(&home, CROWDED), "r 10 10\npause\n");
    let grids: Vec<_> = first.stdout.split("\n\n").map(str::trim_end).collect();
    assert_eq!(grids, [grids[0], grids[1], grids[0]]);
    assert!(first.stderr.contains("The game is paused"), "{}", first.stderr);

    let second = run(&mut at_home(&home, &["play", "--continue"]), "unpause\n");
    assert_eq!(second.stdout, format!("{}\n\n{}\n", grids[0], grids[1]));
}
