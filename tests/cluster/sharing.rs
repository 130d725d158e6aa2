//! What the nodes of a cluster have in common, whichever of them a client asks.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::common::postgres::new_database;
use crate::common::{Client, Server, Store, assert_refused, eventually, recording_path};

fn nodes<const N: usize>(options: &[&str]) -> [Server; N] {
    let store = Store::Database(new_database());
    let nodes = std::array::from_fn(|_| Server::node(store.clone(), options));
    eventually(|| nodes.iter().all(|node: &Server| node.metric("nodes") == N as f64));
    nodes
}

fn create(client: &mut Client, board: &Value) -> Value {
    client.ask("create", json!({"name": "a", "board": board}))
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_lobby_results_and_scratch_rooms_are_the_same_on_every_node() {
    let [one, other] = nodes(&[]);
    let identity = "00000000-0000-4000-8000-00000000000a";
    let mut host =
        one.create(json!({"board": {"layout": ["*."]}, "public": true, "identity": identity}));
    let fuller = other.create(json!({"board": {"preset": "expert"}, "public": true}));
    let _guest = one.join(&fuller);
    let listed = |node: &Server| node.json("/v1/rooms")["entries"].take();
    eventually(|| listed(&one)[0]["players"] == 2 && listed(&one) == listed(&other));
    assert_eq!(listed(&other)[1]["room"], host.room());

    let won = host.reveal(1, 2);
    assert_eq!(other.json(&recording_path(&won))["layout"], json!(["*."]));
    let history = other.connect().ask("history", json!({"identity": identity}));
    assert_eq!(history["entries"][0]["game"], won["result"]["recording"]);

    let scratch = one.create(json!({"board": {"preset": "expert"}, "scratch": true}));
    assert_eq!(other.watch(&scratch).room(), scratch.room());
    drop(one);
    eventually(|| listed(&other).as_array().unwrap().len() == 1);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn strangers_who_ask_different_nodes_at_once_fill_the_same_duels() {
    let nodes: [_; 3] = nodes(&[]);
    let mut players: Vec<_> = nodes.iter().cycle().take(30).map(Server::connect).collect();
    players.iter_mut().for_each(|it| _ = it.send("quick", json!({"name": "a", "mode": "duel"})));
    players.iter_mut().for_each(|player| assert_eq!(player.answer(1)["type"], "joined"));
    let mut rooms: Vec<_> = players.iter().map(Client::room).collect();
    rooms.sort_unstable();
    assert_eq!(rooms.chunk_by(PartialEq::eq).map(<[_]>::len).collect::<Vec<_>>(), [2; 15]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn one_connection_goes_from_room_to_room_wherever_they_are() {
    let nodes: [_; 3] = nodes(&[]);
    let mut hosts = nodes.each_ref().map(|node| node.host(&["*.*.*"]));
    let mut visitor = nodes[0].connect();
    // It waits for no answer, so each node is sent requests that are for the next.
    for (col, index) in (1..).zip([1, 2, 0, 2, 1]) {
        visitor.send("join", json!({"room": hosts[index].room(), "name": "a"}));
        visitor.send("mark", json!({"row": 1, "col": col, "mark": "flag"}));
        visitor.send("leave", json!({}));
    }
    let kinds: Vec<_> = (1..=15).map(|id| visitor.answer(id)["type"].take()).collect();
    assert_eq!(kinds, ["joined", "diff", "ok"].repeat(5));
    hosts.iter_mut().zip([1, 2, 2]).for_each(|(host, seq)| host.catch_up(seq));
    assert_eq!(hosts.map(|host| host.grid.concat()), ["##F##", "F###F", "#F#F#"]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn each_relayed_stay_counts_as_a_new_connection_since_it_gets_new_allowances() {
    let [owner, other] = nodes(&["--limit", "address_connect_rate=1"]);
    let (host, mut visitor) = (owner.host(&["*."]), other.connect());
    let answers = (0..1000).map(|_| {
        let answer = visitor.ask("join", json!({"room": host.room(), "name": "a"}));
        visitor.ask("leave", json!({}));
        answer
    });
    let refusal = answers.filter_map(|mut it| it.get_mut("limit").map(Value::take)).next().unwrap();
    assert_eq!(refusal, "address_connect_rate");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn new_rooms_spread_although_all_are_created_through_one_node() {
    let nodes: [_; 3] = nodes(&[]);
    let _hosts: Vec<_> = (0..60).map(|_| nodes[0].host(&["*."])).collect();
    let owned = || nodes.each_ref().map(|node| node.metric("owned_rooms"));
    eventually(|| owned().iter().sum::<f64>() == 60.0);
    assert!(owned().iter().all(|&rooms| rooms >= 10.0), "{:?}", owned());
    assert!(nodes[0].metric("commit_seconds_count") > 0.0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn quotas_count_the_rooms_of_all_nodes_and_outlive_them() {
    let limits =
        ["--trust-proxy", "127.0.0.1", "--limit", "rooms=3,address_rooms=2,address_cells=15000"];
    let [one, other] = nodes(&limits);
    let from = |node: &Server, address| node.connect_with(&[("x-forwarded-for", address)]).unwrap();
    let (small, large) =
        (json!({"preset": "beginner"}), json!({"rows": 100, "cols": 100, "mines": 9}));
    let limit = |answer: Value| answer["limit"].clone();

    assert_eq!(create(&mut from(&one, "192.0.2.1"), &large)["type"], "joined");
    assert_eq!(limit(create(&mut from(&other, "192.0.2.1"), &large)), "address_cells");
    let mut host = from(&other, "192.0.2.1");
    assert_eq!(create(&mut host, &small)["type"], "joined");
    assert_eq!(limit(host.ask("restart", json!({"board": large}))), "address_cells");
    assert_eq!(create(&mut from(&other, "192.0.2.2"), &small)["type"], "joined");

    let one = one.crash();
    assert_eq!(limit(create(&mut from(&one, "192.0.2.1"), &small)), "address_rooms");
    assert_eq!(limit(create(&mut from(&one, "192.0.2.3"), &small)), "rooms");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_owner_sees_a_clients_own_address_and_nobody_can_claim_another() {
    let store = Store::Database(new_database());
    let mut owner = Server::node(store.clone(), &["--limit", "address_connections=4"]);
    let behind_proxy = Server::node(store.clone(), &["--trust-proxy", "127.0.0.1"]);
    let in_the_open = Server::node(store, &[]);
    let host = owner.host(&["*."]);
    let join = |node: &Server, address: &str| {
        let mut client = node.connect_with(&[("x-forwarded-for", address)]).unwrap();
        (client.ask("join", json!({"room": host.room(), "name": "a"})), client)
    };
    let inside: Vec<_> = (0..4).map(|_| join(&behind_proxy, "192.0.2.1")).collect();
    assert!(inside.iter().all(|(answer, _)| answer["type"] == "joined"));
    assert_refused(&join(&behind_proxy, "192.0.2.1").0, "overloaded");
    assert_eq!(join(&behind_proxy, "192.0.2.2").0["type"], "joined");
    // Its header counts for nothing, so it isn't charged to the address that is full.
    assert_eq!(join(&in_the_open, "192.0.2.1").0["type"], "joined");

    let mut stranger = TcpStream::connect(owner.peer_port()).unwrap();
    let greeting = br#"{"nonce":1,"to":1,"visitor":{"address":"192.0.2.3","quick_room":null}}"#;
    stranger.write_all(&[&[0, greeting.len() as u8][..], greeting, &[0; 32]].concat()).unwrap();
    let mut told = Vec::new();
    stranger.read_to_end(&mut told).unwrap();
    assert_eq!(told.len(), 16, "it was told more than the challenge");
    assert_eq!(owner.metric(r#"limit_refusals_total{limit="peer_proof"}"#), 1.0);
}
