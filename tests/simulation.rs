//! Seeded crowds that drop, resume and resend, over real sockets.

use std::collections::{BTreeMap, BTreeSet};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::common::{Client, Server};

const SIDE: u32 = 24;

struct Player {
    client: Client,
    unanswered: BTreeMap<u64, (&'static str, Value)>,
}

impl Player {
    fn hear_one(&mut self) {
        let event = self.client.receive();
        if event.get("id").is_some()
            && event.get("by").is_none_or(|by| *by == self.client.joined["you"])
        {
            assert_eq!(
                event["id"],
                self.unanswered.pop_first().unwrap().0,
                "one answer each, in order"
            );
        }
    }

    /// Resumes without reading what is left, and before the old connection has closed.
    fn resume(&mut self, server: &Server) -> Client {
        let old =
            std::mem::replace(&mut self.client, Client::connect(&server.address, &[]).unwrap());
        self.client.last_id = old.last_id;
        let joined =
            self.client.ask("resume", json!({"room": old.room(), "token": old.joined["token"]}));
        self.unanswered.retain(|&id, _| id > joined["last_id"].as_u64().unwrap_or(0));
        for (&id, (kind, fields)) in &self.unanswered {
            let mut request = fields.clone();
            (request["type"], request["id"]) = (json!(kind), json!(id));
            self.client.send_text(&request.to_string());
        }
        old
    }
}

fn random_move(rng: &mut ChaCha8Rng, last_col: u32) -> (&'static str, Value) {
    let (row, col) = (rng.random_range(1..=SIDE), rng.random_range(1..=last_col));
    let mark = ["flag", "question", "none"][rng.random_range(0..3)];
    (
        ["reveal", "chord", "mark", "mark"][rng.random_range(0..4)],
        json!({"row": row, "col": col, "mark": mark}),
    )
}

#[test]
fn every_view_ends_as_the_servers_and_no_request_applies_twice() {
    for seed in 0..6 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let server = Server::with(if seed % 2 == 0 { &[] } else { &["--memory"] });
        let board = json!({"rows": SIDE, "cols": SIDE, "mines": 120});
        let mut witness = server.create(json!({"board": board, "lives": 20, "watch": true}));
        let mut players: Vec<_> = (0..12)
            .map(|_| Player { client: server.join(&witness), unanswered: BTreeMap::new() })
            .collect();
        let mut lingering = Vec::new();
        for _ in 0..2500 {
            let player = &mut players[rng.random_range(0..12)];
            match rng.random_range(0..100) {
                0..3 => lingering.push(player.resume(&server)),
                3..5 => lingering.clear(),
                5..40 if !player.unanswered.is_empty() => player.hear_one(),
                roll => {
                    let (kind, fields) = if roll > 96 {
                        ("restart", json!({}))
                    } else {
                        random_move(&mut rng, SIDE)
                    };
                    player
                        .unanswered
                        .insert(player.client.send(kind, fields.clone()), (kind, fields));
                }
            }
        }
        for player in &mut players {
            while !player.unanswered.is_empty() {
                player.hear_one();
            }
        }

        let truth = server.watch(&witness);
        let mut applied = BTreeSet::new();
        while witness.seq < truth.seq {
            let event = witness.receive();
            let is_new = event.get("seq").is_none()
                || applied.insert((event["by"].as_u64(), event["id"].as_u64()));
            assert!(is_new, "seed {seed}: {event} was applied twice");
        }
        for client in players.iter_mut().map(|player| &mut player.client).chain([&mut witness]) {
            client.catch_up(truth.seq);
            assert_eq!(
                (&client.grid, client.mines_left),
                (&truth.grid, truth.mines_left),
                "seed {seed}"
            );
        }
        assert!(
            truth.joined["players"]
                .as_array()
                .unwrap()
                .iter()
                .all(|member| member["away"].is_null())
        );
        assert!(applied.len() > 200);
    }
}

/// Two boards differ only behind a wall of mines that play never crosses. If all that is sent is
/// the same for both, then none of it says where those mines are.
#[test]
fn nothing_sent_during_a_game_depends_on_mines_that_are_still_hidden() {
    const WALL: u32 = 12;
    let transcript = |seed: u64, hidden_seed: u64| {
        let (mut rng, mut hidden) =
            (ChaCha8Rng::seed_from_u64(seed), ChaCha8Rng::seed_from_u64(hidden_seed));
        let row = |_| {
            let mut row: Vec<char> =
                (1..WALL).map(|_| if rng.random_bool(0.2) { '*' } else { '.' }).collect();
            let lone_mine = hidden.random_range(WALL + 1..=SIDE);
            row.extend(
                (WALL..=SIDE).map(|col| if col == WALL || col == lone_mine { '*' } else { '.' }),
            );
            String::from_iter(row)
        };
        let layout: Vec<String> = (0..SIDE).map(row).collect();
        let mut server = Server::start();
        let mut client = server.create(json!({"board": {"layout": layout}, "lives": 999}));
        let mut heard = Vec::new();
        for step in 0..400 {
            let (kind, fields) = random_move(&mut rng, WALL - 1);
            heard.push(client.ask(kind, fields));
            if step % 100 == 0 {
                server = server.crash();
                client = server.resume(&client.joined);
                heard.extend([client.joined.clone(), server.watch(&client).joined]);
            }
        }
        for joined in heard.iter_mut().filter(|event| event["type"] == "joined") {
            _ = (joined["room"].take(), joined["token"].take(), joined["game"]["time_ms"].take());
        }
        heard
    };
    for seed in 0..3 {
        assert_eq!(transcript(seed, 100), transcript(seed, 200));
    }
}

#[test]
fn a_public_number_is_no_credential_and_no_token_is_passed_on() {
    let server = Server::start();
    let mut host = server.host(&["*.."]);
    let mut guest = server.join(&host);
    for token in [json!(1), json!("1"), json!("00000000-0000-0000-0000-000000000001")] {
        assert_eq!(
            server.connect().ask("resume", json!({"room": host.room(), "token": token}))["code"],
            "bad_token"
        );
    }
    let token = host.joined["token"].as_str().unwrap().to_owned();
    host = server.resume(&host.joined);
    host.reveal(1, 2);
    assert!(!format!("{}{}", guest.joined.clone(), guest.receive()).contains(&token));
}
