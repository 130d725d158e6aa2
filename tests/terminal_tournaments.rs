//! Teams, tournaments and the wall in the full-screen client.

use serde_json::json;

use crate::common::input::*;
use crate::common::{Client, Server, Terminal, cosweep, run};
use crate::record::word_with;

fn guests(server: &Server, room: &str, count: usize) -> Vec<Client> {
    let join = |number| json!({"room": room, "name": format!("p{number}")});
    (1..=count).map(|number| server.connect().enter("join", join(number))).collect()
}

#[test]
fn a_player_picks_a_team_sees_a_teammates_cursor_and_wins_with_them() {
    let server = Server::start();
    let board = json!({"layout": ["..*.*."], "first": [1, 1]});
    let mut host = server.create(json!({"mode": "race", "teams": 2, "board": board}));
    let mut terminal = Terminal::join(&server, &host);
    terminal.sees("Team 2 (1, you)").sees("p teams").press("p");
    terminal.click_on("Team 1 (1): host", 1).sees("Team 1 (2, you): host, tester").press(ESC);
    let mut rival = server.join(&host);
    host.ask("begin", json!({}));
    host.standings("running");
    host.reveal(1, 4);
    terminal.sees("(2)").sees("Team 1 (you)").press("L ");
    terminal.sees("Your team won");
    rival.standings("running");
    rival.reveal(1, 3);
    terminal
        .sees("Your team came 1st of 2")
        .sees("host + tester")
        .sees("V watch the race")
        .press("V");
    terminal.sees("Team 1 won ·").sees("1. Team 1").sees("2. Team 2").press(END);
    terminal.sees(" out").sees(" X ").press("0");
    terminal.press("h");
    terminal.lacks(" out");
}

#[test]
fn an_organiser_sees_the_link_then_every_board_then_the_table() {
    let server = Server::start();
    let mut terminal =
        Terminal::host(&server.address, &["..*.", "..**"], &["--rounds", "2", "--watch", "--wall"]);
    let mut ann = terminal.invite(&server, "ann");
    let mut player = Terminal::join(&server, &ann);
    player.sees("Wall on").sees("sees every board live").sees("Round 1/2");
    terminal.sees("2 players are here").sees("████").press(" ");
    ann.standings("running");
    ann.reveal(1, 3);
    terminal.sees("80% out").sees(" X ").sees("tester");
    assert_eq!(player.sees("80% out").cell(1, 3).contents(), "■");
    player.click(LEFT_BUTTON, 1, 4);
    terminal.sees("Round 1 of 2 is over").sees("1. tester").sees("n next round").press("n");
    terminal.sees("Start the next round?").press(YES);
    player.sees("Round 2/2").sees("Get ready");
}

#[test]
fn a_wall_of_200_has_a_place_for_everyone() {
    let server = Server::with(&["--no-limits"]);
    let mut terminal = Terminal::at_board(&cosweep(&[
        "play",
        "--server",
        &server.address,
        "--rounds",
        "1",
        "--watch",
        "--wall",
    ]));
    let first = terminal.invite(&server, "ann");
    let _others = guests(&server, first.room(), 199);
    terminal.sees("200 players are here").press(" ");
    let labels = |it: &Terminal| it.screen().contents().matches('%').count();
    terminal.wait_until("200 labels", |it| labels(it) == 200).resize(280, 90);
    terminal.wait_until("200 boards", |it| {
        labels(it) == 200 && it.find("p199").is_some() && it.find("■").is_some()
    });
}

#[test]
fn the_table_of_a_duel_tournament_scrolls_and_tells_a_latecomer_when_they_play() {
    let server = Server::with(&["--no-limits"]);
    let mut host = server.create(
        json!({"mode": "duel", "rounds": 3, "watch": true, "board": {"preset": "beginner"}}),
    );
    let _players = guests(&server, host.room(), 40);
    let mut terminal = Terminal::join(&server, &host);
    host.ask("begin", json!({}));
    terminal
        .wait_until("a pairing", |it| it.find("You play p").or(it.find("You have a bye")).is_some())
        .press("#");
    terminal.sees("Round 1 of 3 is under way").sees("Tie-breaks: the sum").sees("/t/");
    terminal.sees("tester     you").sees("Round 1: tester");
    let names = |it: &Terminal| {
        it.screen().contents().split(" p").skip(1).map(|it| it[..2].to_owned()).collect::<Vec<_>>()
    };
    terminal.press("\x1b[H");
    terminal.wait_until("the first row", |it| it.find("›").is_some_and(|(line, _)| line == 4));
    let top = names(&terminal);
    terminal.press(END);
    terminal
        .wait_until("other rows", |it| names(it).iter().filter(|it| !top.contains(it)).count() > 5);

    let mut latecomer =
        Terminal::at_board(&cosweep(&["join", &server.link(&host), "--name", "late"]));
    latecomer.sees("You enter at the next round").sees("Points").press(" ");
    latecomer.sees("You aren't in this game");
}

#[test]
fn the_host_changes_the_game_and_hands_over_only_after_a_question() {
    let server = Server::start();
    let mut terminal = Terminal::host(&server.address, &["*..."], &[]);
    let mut guest = terminal.invite(&server, "guest");
    terminal.sees("Players (2)").press("p");
    terminal
        .click_on("Change the mode", 1)
        .click_on("Race", 1)
        .sees("Rounds")
        .sees("1x4")
        .click_on("Intermediate", 1)
        .click_on("Rounds", 1)
        .press("\x1b[C\x1b[C\x1b[C\r");
    terminal.sees("Change the game?").press(YES);
    let rules = guest.next_of("rules");
    assert_eq!((&rules["mode"], &rules["rounds"]), (&json!("race"), &json!(3)));
    terminal.sees("Round 1/3").sees("Mines 40").press("p");
    terminal.click_on("Wall:", 1).sees("Switch the wall on?").press(YES);
    terminal.sees("Wall on").press("p");
    terminal.sees("Settings and players").click_on("guest", 1).click_on("Make host", 1);
    assert_eq!(guest.next_of("host")["player"], guest.joined["you"]);
}

#[test]
fn the_start_screen_offers_teams_and_rounds_only_for_a_contest() {
    let mut terminal = Terminal::open(&cosweep(&[]));
    terminal.sees("Lives").lacks("Teams").lacks("Rounds").click_on("Race", 1);
    terminal.click_on("Teams", 1).press("\x1b[C\x1b[C");
    terminal.sees("[3]").click_on("Organise with the wall", 1).press("\r");
    terminal.sees("Wall on").sees("Team 3 (0)");
}

/// An organiser's terminal and the only two players, in the one round of a tournament.
fn last_round(server: &Server) -> (Terminal, [Client; 2]) {
    let mut terminal =
        Terminal::host(&server.address, &["..*.", "..**"], &["--rounds", "1", "--watch", "--wall"]);
    let ann = terminal.invite(server, "ann");
    let mut players = [server.join(&ann), ann];
    terminal.sees("2 players are here").press(" ");
    players.iter_mut().for_each(|player| _ = player.standings("running"));
    terminal.sees("80%");
    (terminal, players)
}

#[test]
fn consent_to_end_a_round_that_has_ended_meanwhile_leaves_the_final_table() {
    let server = Server::start();
    let (mut terminal, mut players) = last_round(&server);
    terminal.press("n");
    terminal.sees("End the last round?");
    players.iter_mut().for_each(|player| _ = player.reveal(1, 3));
    terminal.sees("Points").lacks("80%").press(YES);
    terminal.sees("nothing was changed").sees("Points");
}

#[test]
fn a_final_table_is_replaced_only_after_a_question_and_can_be_exported_after_quitting() {
    let server = Server::start();
    let (mut terminal, mut players) = last_round(&server);
    players.iter_mut().for_each(|player| _ = player.reveal(1, 3));
    terminal.sees("Points").lacks("80%");
    players.iter_mut().for_each(|player| _ = player.send("leave", json!({})));
    players.iter_mut().for_each(|player| _ = player.close_code());
    terminal.press("n");
    terminal.sees("That replaces the final table").press(YES);
    terminal.lacks("That replaces").lacks("Points").press("\x03");
    terminal.sees("To export it: cosweep table");
    let shell = terminal.screen().contents();
    let exported = run(&mut cosweep(&["table", word_with(&shell, "/t/"), "--csv"]), "");
    assert!(exported.stdout.contains("ann"), "{exported:?}");
}

#[test]
fn ending_a_round_shows_its_result_and_starts_nothing() {
    let server = Server::start();
    let mut terminal =
        Terminal::host(&server.address, &["..*.", "..**"], &["--rounds", "2", "--watch", "--wall"]);
    let ann = terminal.invite(&server, "ann");
    let mut player = Terminal::join(&server, &ann);
    terminal.sees("2 players are here").press(" ");
    terminal.sees("n end the round").press("1");
    terminal.sees("can't change during a round").press("n");
    terminal.sees("End the round?").press(YES);
    terminal.sees("Round 1 of 2 is over").sees("n next round");
    player.sees("Round 1 of 2 is over").sees("You are 1st");
}

#[test]
fn a_host_becomes_the_organiser_and_a_watcher_joins_in() {
    let server = Server::start();
    let mut terminal = Terminal::host(&server.address, &["..*."], &["--mode", "race"]);
    let ann = terminal.invite(&server, "ann");
    terminal.sees("Players (2)").press("p");
    terminal.click_on("Organise, not play", 1).sees("Join in and play");
    terminal.click_on("Wall:", 1).sees("Switch the wall on?").press(YES);
    terminal.sees("1 player is here");

    let mut watcher = Terminal::at_board(&cosweep(&["join", &server.link(&ann), "--watch"]));
    watcher.sees("p join in").press("p");
    watcher.click_on("Join in and play", 1).sees("Watch, not play");
    terminal.sees("2 players are here");
}

#[test]
fn the_wall_tells_namesakes_apart_and_shows_a_forfeit() {
    let server = Server::start();
    let options = ["--mode", "duel", "--rounds", "1", "--watch", "--wall"];
    let mut terminal = Terminal::host(&server.address, &["..*.", "..**"], &options);
    let mut first = terminal.invite(&server, "ann");
    let _second = server.connect().enter("join", json!({"room": first.room(), "name": "ann"}));
    terminal.sees("2 players are here").press(" ");
    terminal.sees(" 0-0 ann #").resize(160, 40);
    first.send("leave", json!({}));
    terminal.sees("ann #2 (forfeit)").sees("1. ann #3").sees("/t/");
    let screen = terminal.screen().contents();
    assert_eq!(run(&mut cosweep(&["table", word_with(&screen, "/t/")]), "").status, 0);
}

#[test]
fn a_latecomer_to_a_race_that_has_a_winner_is_told_why_they_cannot_play() {
    let server = Server::start();
    let mut host =
        server.create(json!({"mode": "race", "board": {"layout": ["..*."], "first": [1, 1]}}));
    let _rival = server.join(&host);
    host.ask("begin", json!({}));
    host.standings("running");
    host.reveal(1, 4);
    Terminal::join(&server, &host).sees("This race began without you");
}
