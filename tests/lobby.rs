//! Public rooms, and quick play.

use std::collections::HashMap;

use serde_json::json;

use crate::common::{Client, Server, assert_refused, cosweep, eventually, run};

#[test]
fn only_public_open_rooms_with_someone_in_them_are_listed() {
    let server = Server::start();
    let listed = |server: &Server| server.json("/v1/rooms")["entries"].as_array().unwrap().len();
    let mut host = server.host(&["*.."]);
    let mut guest = server.join(&host);
    assert_eq!(listed(&server), 0);
    assert_refused(&guest.ask("settings", json!({"public": true})), "not_allowed");
    host.ask("settings", json!({"public": true}));
    let entry = json!({"room": host.room(), "host": "host", "mode": "coop", "rows": 1, "cols": 3, "mines": 1, "status": "ready", "players": 2, "watchers": 0});
    assert_eq!(server.json("/v1/rooms")["entries"], json!([entry]));
    let printed = run(&mut cosweep(&["rooms", "--server", &server.address]), "").stdout;
    assert!(printed.starts_with(&server.link(&host)) && printed.contains("2 players"), "{printed}");
    host.ask("lock", json!({"locked": true}));
    assert_eq!(listed(&server), 0);
    host.ask("lock", json!({"locked": false}));

    let server = server.crash();
    let host = server.resume(&host.joined);
    // In a cluster the room now has another owner, whose listing takes a moment to reach this node.
    eventually(|| listed(&server) == 1);
    drop(host);
    eventually(|| listed(&server) == 0);
}

#[test]
fn the_lobby_is_paged_with_the_fullest_first() {
    let server = Server::with(&["--memory"]);
    let hosts: Vec<_> = (0..53)
        .map(|_| server.create(json!({"public": true, "board": {"preset": "beginner"}})))
        .collect();
    let _guest = server.join(&hosts[30]);
    let [first, second] = [1, 2].map(|page| server.json(&format!("/v1/rooms?page={page}")));
    assert_eq!(
        (&first["entries"][0]["room"], &first["more"]),
        (&json!(hosts[30].room()), &json!(true))
    );
    assert_eq!((second["entries"].as_array().unwrap().len(), &second["more"]), (3, &json!(false)));
}

#[test]
fn quick_play_fills_a_room_before_it_opens_another() {
    let server = Server::start();
    let [one, two, three, racer] = ["duel", "duel", "duel", "race"]
        .map(|mode| server.connect().enter("quick", json!({"name": "q", "mode": mode})));
    assert_eq!((one.room(), &one.joined["game"]["mines"]), (two.room(), &json!(51)));
    assert!(three.room() != one.room() && racer.room() != three.room());
}

#[test]
fn a_crowd_that_asks_at_once_is_paired_off_and_its_duels_begin() {
    let server = Server::start();
    let mut crowd = pair_off(&server);
    crowd.iter_mut().for_each(|client| _ = client.standings("running"));
}

#[test]
fn so_is_one_on_a_server_that_stores_nothing() {
    let server = Server::with(&["--memory"]);
    let _crowds: Vec<_> = (0..5).map(|_| pair_off(&server)).collect();
}

/// Has 40 players ask for a duel at once, and checks that each gets one opponent.
fn pair_off(server: &Server) -> Vec<Client> {
    let mut crowd: Vec<_> = (0..40).map(|_| server.connect()).collect();
    for client in &mut crowd {
        client.send("quick", json!({"name": "q", "mode": "duel"}));
    }
    let mut seats: HashMap<String, u32> = HashMap::new();
    for client in &mut crowd {
        assert_eq!(client.next_of("joined")["quick"], true);
        *seats.entry(client.room().to_owned()).or_default() += 1;
    }
    assert_eq!(seats.into_values().collect::<Vec<_>>(), [2; 20]);
    crowd
}

#[test]
fn quick_play_passes_over_a_full_room() {
    let server = Server::with(&["--limit", "members=2"]);
    let host = server.create(json!({"public": true, "board": {"preset": "beginner"}}));
    let _watcher = server.watch(&host);
    assert_ne!(server.connect().enter("quick", json!({"name": "q"})).room(), host.room());
}
