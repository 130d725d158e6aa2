//! The config file.

use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

use crate::common::input::*;
use crate::common::{Server, Terminal, cosweep, fixture, folder, project_file, run, utf16};

const FILE: &str = "cosweep/config.toml";

fn config(text: &str) -> TempDir {
    folder(&[(FILE, text)])
}

/// `cosweep` with the config in `folder`, and no name in its environment.
fn configured(folder: &TempDir, args: &[&str]) -> Command {
    let mut command = cosweep(args);
    command.env("XDG_CONFIG_HOME", folder.path()).env("COSWEEP_NAME", "");
    command
}

fn greeting(command: &mut Command) -> String {
    let finished = run(command, "");
    assert_eq!(finished.status, 0, "{}", finished.stderr);
    finished.stderr
}

#[test]
fn options_and_variables_outrank_the_file() {
    let folder = config("name = 'ada'\nboard = '12x20/30'");
    assert!(
        greeting(&mut configured(&folder, &["play"])).contains("12x20 with 30 mines. Here: ada.")
    );
    let mut command = configured(&folder, &["play", "--preset", "expert"]);
    assert!(
        greeting(command.env("COSWEEP_NAME", "bob")).contains("16x30 with 99 mines. Here: bob.")
    );
    assert!(greeting(command.args(["--name", "eve"])).contains("Here: eve."));
}

#[test]
fn the_default_server_is_only_for_commands_that_need_a_separate_one() {
    let server = Server::on_sqlite(&[]);
    let host = server.create(json!({"public": true, "board": {"preset": "expert"}}));
    let folder = config(&format!("server = '{}'", server.address));
    assert!(run(&mut configured(&folder, &["rooms"]), "").stdout.contains(host.room()));
    assert!(greeting(&mut configured(&folder, &["join", host.room()])).contains("16x30"));
    Terminal::open(&configured(&folder, &[])).sees("[Server]").sees(&server.address);

    server.kill();
    greeting(&mut configured(&folder, &["play"]));
    greeting(&mut configured(&folder, &["bot", "--games", "1"]));
    assert_eq!(run(&mut configured(&folder, &["replay"]), fixture("sample.in")).status, 0);
}

#[test]
fn keys_marks_chords_and_the_theme_follow_the_file() {
    let folder = config(
        "question_marks = false\nchord = 'separate'\ntheme = 'light'\n[keys]\nflag = ['ж', 'x']",
    );
    let server = Server::start();
    let mut host = server.host(&["*....", "....*", "....."]);
    host.reveal(2, 2);
    let mut terminal = Terminal::at_board(&configured(&folder, &["join", &server.link(&host)]));
    assert_eq!(terminal.cell(3, 5).bgcolor(), vt100::Color::Idx(255));
    terminal.sees("ж flag").press("ж");
    terminal.sees("[⚑]").press("x");
    // With the flag on the mine, revealing the number would chord it in the default style.
    terminal.sees("[■]").press("KHxjl ");
    terminal.sees("Mines 1").click(LEFT_BUTTON, 2, 2);
    terminal.click(RIGHT_BUTTON, 2, 5);
    terminal.sees("Mines 0").click(MIDDLE_BUTTON, 2, 2);
    let moves = [(); 5].map(|()| host.next_of("diff")["at"].take());
    assert_eq!(json!(moves), json!([[2, 3], [2, 3], [1, 1], [2, 5], [2, 2]]));
}

#[test]
fn a_mistake_is_reported_with_its_file_line_and_cause() {
    for (text, line, cause) in [
        ("name = 'ada'\ncolour = 'red'", 2, "unknown setting `colour`"),
        ("\n\ntheme = 'blue'", 3, "expected one of `auto`, `light`, `dark`"),
        ("name = ada", 1, "quoted"),
        ("name = ''", 1, "1 to 32 characters"),
        ("board = 'huge'", 1, "30x50/300"),
        ("board = '3x3/9'", 1, "1 to 8 mines"),
        ("server = 'ftp://example'", 1, "a server is HOST:PORT"),
        ("[keys]\nflag = 'f'\nfly = 'g'", 3, "unknown choice `fly`"),
        ("[keys]\nflag = ['f', 'spacebar']", 2, "\"spacebar\" is not a key"),
        ("[keys]\nquit = 'ctrl-z'", 2, "Ctrl-z has a fixed meaning"),
        ("[keys]\nflag = 'u'\nchord = 'u'", 1, "the key \"u\" is given twice"),
    ] {
        let folder = config(text);
        let refused = run(&mut configured(&folder, &["play"]), "");
        let place = format!("{}, line {line}: ", folder.path().join(FILE).display());
        assert_eq!(refused.status, 2, "{text}");
        assert!(
            refused.stderr.contains(&place) && refused.stderr.contains(cause),
            "{}",
            refused.stderr
        );
    }
}

#[test]
fn the_manuals_example_works_however_an_editor_saves_it() {
    let manual = std::fs::read_to_string(project_file("docs/terminal.md")).unwrap();
    let example = manual.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let windows = example.replace('\n', "\r\n");
    for bytes in [
        example.into(),
        format!("\u{feff}{windows}").into_bytes(),
        utf16(&windows, u16::to_le_bytes),
    ] {
        let folder = config("");
        std::fs::write(folder.path().join(FILE), bytes).unwrap();
        assert!(greeting(&mut configured(&folder, &["play"])).contains("99 mines. Here: ada."));
    }
}
