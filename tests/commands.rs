//! What every command has in common: help, versions, and one clear line when it can't run.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::common::{Finished, Server, binary, cosweep, fixture, run};

#[track_caller]
fn assert_fails(finished: &Finished, status: i32, cause: &str) {
    assert_eq!((finished.status, &*finished.stdout), (status, ""), "{finished:?}");
    assert!(finished.stderr.contains(cause), "{finished:?}");
}

#[test]
fn help_has_examples_and_both_binaries_know_their_version() {
    let commands = ["play", "join", "replay", "daily", "stats", "identity", "table"];
    let commands = commands.map(|command| format!("cosweep {command}"));
    for words in
        ["cosweep-server", "cosweep"].into_iter().chain(commands.iter().map(String::as_str))
    {
        let words: Vec<&str> = words.split(' ').collect();
        let help = run(binary(words[0], &words[1..]).arg("--help"), "").stdout;
        assert!(help.contains(&format!("Examples:\n  {}", words.join(" "))), "{help}");
    }
    for name in ["cosweep", "cosweep-server"] {
        let version = run(&mut binary(name, &["--version"]), "").stdout;
        assert_eq!(version, format!("{name} {}\n", env!("CARGO_PKG_VERSION")));
    }
}

#[test]
fn a_server_that_does_not_answer_as_one_gives_one_line_and_status_3() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let hangs_up = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let server = Server::start();
    for address in [hangs_up, format!("http://{}/elsewhere", server.address)] {
        for command in [&["play"][..], &["join", "K7QF2M9X"], &["replay"]] {
            let finished = run(cosweep(command).args(["--server", &address]), fixture("sample.in"));
            assert_fails(&finished, 3, "cosweep: can't reach a server at http://127.0.0.1:");
            assert_eq!(finished.stderr.lines().count(), 1);
        }
    }
}

#[test]
fn a_balancer_without_a_working_server_is_not_taken_for_a_wrong_address() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            BufReader::new(&stream).lines().map(Result::unwrap).find(String::is_empty);
            write!(stream, "HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\n\r\n")
                .unwrap();
        }
    });
    let finished = run(&mut cosweep(&["rooms", "--server", &address]), "");
    assert_fails(&finished, 3, "out of service (HTTP 503); try again soon");
}

#[test]
fn bad_usage_gives_its_cause_and_status_2() {
    let server = Server::start();
    for (args, cause) in [
        (&["play", "--size", "3x3", "--mines", "9"][..], "a 3x3 board must have 1 to 8 mines"),
        (&["play", "--size", "1001x3", "--mines", "9"], "1 to 1000 rows"),
        (&["play", "--size", "nine", "--mines", "9"], "as in 16x30"),
        (&["play", "--size", "3x3"], "--mines"),
        (&["play", "--lives", "1000"], "1 to 999 lives"),
        (&["play", "--name", " "], "a name must have 1 to 32 characters"),
        (&["play", "--teams", "9"], "2..=8"),
        (&["play", "--wall"], "--watch"),
        (&["play", "--seed", "1", "--continue"], "--continue"),
        (&["table", "results"], "ends in /t/ and a uuid"),
        (&["daily", "--day", "yesterday"], "--day"),
        (&["identity", "--back", "--server", &server.address], "no other identity"),
        (&["join", "K7QF"], "8 letters and digits"),
        (&["join", "K7QF2M9X", "--server", &server.address], "no room K7QF2M9X"),
        (&["playback", &format!("http://{}/r/K7QF2M9X", server.address)], "ends in /g/ and a uuid"),
        (&["replay", "no-such-file.in"], "can't read no-such-file.in"),
    ] {
        assert_fails(&run(&mut cosweep(args), ""), 2, cause);
    }
}

#[test]
fn a_server_says_how_to_get_in_or_why_it_cannot_listen() {
    let mut server = Server::start();
    server.process.stdout.line_with(&format!("cosweep play --server http://{}", server.address));
    server.process.stdout.line_with("--listen 0.0.0.0:");
    let second = run(&mut binary("cosweep-server", &["--memory", "--listen", &server.address]), "");
    assert_fails(&second, 2, &format!("can't listen on {}", server.address));
}
