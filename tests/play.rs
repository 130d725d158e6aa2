//! `play` and `join` in plain mode.

use crate::common::{Running, Server, cosweep, run, utf16};

#[test]
fn two_clients_clear_a_board_together() {
    let server = Server::start();
    let link = server.link(&server.host(&["..*..", "..*..", "..*.."]));
    let mut ada = Running::start(&mut cosweep(&["join", &link, "--name", "ada"]));
    ada.type_in("r 1 1\nwait\n");
    ada.stdout.line_with("03###");

    let grace = run(&mut cosweep(&["join", &link, "--name", "grace"]), "f 2 3\nr 3 5\n");
    let grids = ["02###\n03###\n02###\n", "02###\n03F##\n02###\n", "02F20\n03F30\n02F20\n"];
    assert_eq!((grace.status, &grace.stdout), (0, &grids.join("\n")));

    let ada = ada.finish();
    assert_eq!((ada.status, ada.stdout), (0, format!("#####\n#####\n#####\n\n{}", grace.stdout)));
    for news in ["grace joined.", "grace flagged row 2, column 3.", "Mines left: 2.", "Game won in"]
    {
        assert!(ada.stderr.contains(news), "{}", ada.stderr);
    }
}

#[test]
fn the_printed_command_brings_a_friend_in() {
    let server = Server::start();
    for options in [&[][..], &["--server", &server.address]] {
        let mut host =
            Running::start(cosweep(&["play", "--size", "1x4", "--mines", "1"]).args(options));
        let line = host.stderr.line_with("cosweep join");
        let link = line.strip_prefix("On this machine only: cosweep join ").unwrap();
        host.stderr.line_with("To let other machines in");

        assert_eq!(run(&mut cosweep(&["join", link]), "? 1 2\n").stdout, "####\n\n#?##\n");
        host.stdout.line_with("#?##");
        host.stderr.line_with("tester left.");
        assert_eq!(host.finish().status, 0);
    }
}

#[test]
fn an_invitation_uses_the_public_url() {
    let server = Server::with(&["--public-url", "https://example.com/mines/"]);
    let stderr = run(&mut cosweep(&["play", "--server", &server.address]), "").stderr;
    assert!(stderr.contains("Friends: cosweep join https://example.com/mines/r/"), "{stderr}");
    assert!(!stderr.contains("127.0.0.1"), "{stderr}");
}

#[test]
fn a_script_may_be_saved_in_any_usual_way() {
    let script = "# marks\r\nF 1,1\r\n\r\n\t?\u{a0}1 2 # unsure\r\nunmark 1 1";
    for bytes in [format!("\u{feff}{script}").into_bytes(), utf16(script, u16::to_le_bytes)] {
        let played = run(&mut cosweep(&["play", "--size", "1x3", "--mines", "1"]), bytes);
        assert_eq!((played.status, &*played.stdout), (0, "###\n\nF##\n\nF?#\n\n#?#\n"));
    }
}

#[test]
fn a_bad_line_is_named_and_the_script_goes_on() {
    let script = "dance\nr 1\nr 2 1\nf 1 3\n";
    let played = run(&mut cosweep(&["play", "--size", "1x3", "--mines", "1"]), script);
    assert_eq!((played.status, played.stdout.lines().last()), (2, Some("##F")));
    for fault in
        ["line 1: \"dance\" is no command", "line 2: r takes a row", "line 3: that cell is off"]
    {
        assert!(played.stderr.contains(fault), "{}", played.stderr);
    }
}

#[test]
fn a_script_outlives_its_game() {
    let played =
        run(&mut cosweep(&["play", "--size", "1x2", "--mines", "1"]), "r 1 1\nr 1 2\nn\nr 1 2");
    assert_eq!((played.status, &*played.stdout), (0, "##\n\n1F\n\n1F\n\n##\n\nF1\n"));
    assert!(played.stderr.contains("Not played: the game is over."), "{}", played.stderr);
}

#[test]
fn a_watcher_sees_moves_and_makes_none() {
    let server = Server::start();
    let mut host = server.host(&["*.."]);
    let mut watcher = Running::start(&mut cosweep(&[
        "join",
        host.room(),
        "--watch",
        "--server",
        &server.address,
    ]));
    watcher.type_in("r 1 3\nwait\n");
    watcher.stderr.line_with("you are watching, so you can't make moves");
    host.reveal(1, 1);
    watcher.stderr.line_with("host revealed row 1, column 1 and hit a mine.");
    assert!(watcher.finish().stdout.ends_with("X##\n"));
}

#[test]
fn a_host_removes_a_member_by_name() {
    let server = Server::start();
    let mut host = Running::start(&mut cosweep(&["play", "--server", &server.address]));
    let link = host.stderr.line_with("cosweep join").rsplit(' ').next().unwrap().to_owned();
    let mut guest = Running::start(&mut cosweep(&["join", &link, "--name", "A Pest"]));
    host.stderr.line_with("A Pest joined.");
    host.type_in("lock\nremove A Pest\n");
    let guest = guest.wait();
    assert!(guest.status == 3 && guest.stderr.ends_with("the host removed you\n"), "{guest:?}");
    assert!(run(&mut cosweep(&["join", &link]), "").stderr.contains("locked"));
}
