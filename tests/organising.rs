//! Teams and tournaments, run by scripts in plain mode.

use std::time::Instant;

use serde_json::Value;

use crate::common::{PATIENCE, Running, Server, cosweep, folder, run};
use crate::record::word_with;

/// A host who doesn't play, and the room's link.
fn organiser(server: &Server, layout: &str, options: &[&str]) -> (Running, String) {
    let files = folder(&[("board", layout)]);
    let mut command = cosweep(&["play", "--watch", "--server", &server.address, "--layout"]);
    let mut host = Running::start(command.arg(files.path().join("board")).args(options));
    let link = word_with(&host.stderr.line_with("/r/"), "/r/").to_owned();
    (host, link)
}

fn player(host: &mut Running, link: &str, name: &str) -> Running {
    let player = Running::start(&mut cosweep(&["join", link, "--name", name]));
    host.stderr.line_with(&format!("{name} joined"));
    player
}

#[test]
fn scripts_play_a_tournament_of_races_and_export_its_table() {
    let server = Server::start();
    let (mut host, link) = organiser(&server, "..*.", &["--rounds", "2", "--wall"]);
    let [mut ada, mut bob] = ["ada", "=bob"].map(|name| player(&mut host, &link, name));
    ada.stderr.line_with("The wall is on");
    ada.type_in("w begin\nr 1 4\n");
    bob.type_in("w begin\nr 1 3\n");
    // A `w begin` here could be read after the quick players had finished, and would wait for ever.
    host.type_in("begin\n");
    host.stderr.line_with("Round 1 of 2 is over: 1st ada (2), 2nd =bob (1).");
    host.type_in("wall\nn\n");
    host.stdout.line_with("01X");
    for (player, line) in [(&mut ada, "r 1 4"), (&mut bob, "r 1 3")] {
        player.stderr.line_with("Round 1 of 2 is over");
        player.type_in(&format!("w begin\n{line}\n"));
    }
    bob.stderr.line_with(
        "The tournament is over, after 2 rounds: 1st ada (4), 2nd =bob (2). You are 2nd of 2",
    );

    ada.type_in("table\n");
    let link = word_with(&ada.stderr.line_with("Table: "), "/t/").to_owned();
    // The room shows a table before the archive has it.
    let deadline = Instant::now() + PATIENCE;
    while !run(&mut cosweep(&["table", &link]), "").stdout.contains("The tournament is over") {
        assert!(Instant::now() < deadline, "the final table wasn't stored");
    }
    let csv = run(&mut cosweep(&["table", &link, "--csv"]), "").stdout;
    assert!(csv.contains("\n1,ada,4,2,") && csv.contains("\n2,'=bob,2,0,"), "{csv}");
    let json: Value =
        serde_json::from_str(&run(&mut cosweep(&["table", &link, "--json"]), "").stdout).unwrap();
    assert_eq!(json["finished"], true);

    let text = run(&mut cosweep(&["table", &link]), "").stdout;
    assert!(text.contains("Tie-breaks: boards cleared"), "{text}");
    let race: Value =
        serde_json::from_str(&run(&mut cosweep(&["playback", word_with(&text, "/m/")]), "").stdout)
            .unwrap();
    assert_eq!(race["games"].as_array().unwrap().len(), 2);
    assert_eq!(host.finish().status, 0);
}

#[test]
fn a_script_picks_a_team_and_the_host_changes_the_rules_and_hands_over() {
    let server = Server::start();
    let (mut host, link) = organiser(&server, "..*.", &["--teams", "3"]);
    let [mut ada, mut bob, mut cy] =
        ["ada", "bob", "cy"].map(|name| player(&mut host, &link, name));
    cy.type_in("team 1\n");
    cy.stderr.line_with("You are in team 1 now.");
    host.type_in("begin\n");
    cy.type_in("w begin\nr 1 4\n");
    bob.type_in("w begin\nr 1 3\n");
    ada.stderr.line_with("Your team won: 1st Team 1 (cleared the board), 2nd Team 2 (hit a mine).");

    host.type_in("n mode=coop board=5x6/7 lives=3\nn size=9\nhost bob\n");
    ada.stderr.line_with("The game is now: co-op, 3 lives.");
    ada.stderr.line_with("Mines left: 7. Lives: 3.");
    bob.stderr.line_with("You are the host now.");
    let finished = host.finish();
    assert!(
        finished.status == 2 && finished.stderr.contains("line 3: \"size=9\" is no setting"),
        "{finished:?}"
    );
}

#[test]
fn a_script_switches_its_role_and_ends_a_round() {
    let server = Server::start();
    let (mut host, link) = organiser(&server, "..*.", &["--rounds", "2"]);
    let _players = ["ada", "bob"].map(|name| player(&mut host, &link, name));
    host.type_in("play\nwatch\nbegin\nw begin\n");
    host.stderr.line_with("You are a player now.");
    host.stderr.line_with("You are watching now.");
    host.stderr.line_with("Round 1 of 2 is under way");
    host.type_in("n board=expert\nend\n");
    host.stderr.line_with("can't change during a round");
    host.stderr.line_with("Round 1 of 2 is over");
}
