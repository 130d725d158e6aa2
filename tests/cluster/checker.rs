//! Lets a crowd play through a test's faults, and then holds what each player was told against what the
//! others were, and against what the cluster has kept.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::{self, JoinHandle};

use serde_json::{Value, json};

use super::harness::Cluster;
use super::player::{COLS, Player, Progress, Script, TRACK};
use crate::common::{Server, eventually};

pub struct Crowd(Vec<(JoinHandle<Player>, Arc<Progress>)>);

impl Crowd {
    /// Each node gets a room for each script. Its players connect wherever they can.
    pub fn gather(cluster: &Cluster) -> Self {
        let rooms = [
            (Script::Marks, 3, json!({"board": {"rows": 3, "cols": COLS, "mines": 1}})),
            (Script::Games, 1, json!({"board": {"layout": ["*."]}})),
            (Script::Races, 2, json!({"board": {"layout": [TRACK]}, "mode": "race"})),
        ];
        let mut players = Vec::new();
        for (script, members, settings) in rooms {
            for node in &cluster.nodes {
                let (mut kind, mut fields) = ("create", settings.clone());
                for _ in 0..members {
                    let identity = format!("00000000-0000-4000-8000-{:012}", players.len());
                    (fields["name"], fields["identity"]) = (json!("player"), json!(identity));
                    let seat = node.connect().enter(kind, fields).joined;
                    (kind, fields) = ("join", json!({"room": seat["room"]}));
                    players.push(Player::new(script, identity, seat));
                }
            }
        }
        let start = |mut player: Player| {
            let (progress, entrances) =
                (Arc::clone(&player.progress), Arc::clone(&cluster.entrances));
            let play = move || {
                player.play(&entrances);
                player
            };
            (thread::spawn(play), progress)
        };
        let crowd = Self(players.into_iter().map(start).collect());
        crowd.wait_until_all_play();
        crowd
    }

    /// Waits until each player has had answers since this was called.
    pub fn wait_until_all_play(&self) {
        let before: Vec<_> = self.0.iter().map(|(_, it)| it.answers.load(SeqCst)).collect();
        for ((thread, progress), before) in self.0.iter().zip(before) {
            eventually(|| {
                assert!(!thread.is_finished(), "a player has found a fault");
                progress.answers.load(SeqCst) > before + 4
            });
        }
    }

    /// Ends the play, checks it through `node`, and prints what was checked.
    pub fn check(mut self, node: &Server) {
        self.wait_until_all_play();
        self.report_longest_wait();
        self.stop();
        let players: Vec<_> = self.0.drain(..).map(|(thread, _)| thread.join().unwrap()).collect();
        let mut matches = 0;
        for members in players.chunk_by(|one, other| one.seat["room"] == other.seat["room"]) {
            members.iter().for_each(check_that_nothing_was_taken_back);
            match members[0].script {
                Script::Marks => check_marks(members, node),
                Script::Games => matches += check_games(&members[0], node),
                Script::Races => matches += check_races(members, node),
            }
        }
        let requests: u64 = players.iter().map(|player| player.last_sent).sum();
        println!("{}: {requests} requests, {matches} matches", thread::current().name().unwrap());
    }

    /// Prints the longest that any player has gone without an answer since the last report.
    pub fn report_longest_wait(&self) {
        let waits = self.0.iter().map(|(_, progress)| progress.longest_wait_ms.swap(0, SeqCst));
        println!("{}: longest wait {} ms", thread::current().name().unwrap(), waits.max().unwrap());
    }

    fn stop(&self) {
        self.0.iter().for_each(|(_, progress)| progress.should_stop.store(true, SeqCst));
    }
}

impl Drop for Crowd {
    fn drop(&mut self) {
        self.stop();
    }
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0)
}

/// Events come without a gap, and no `joined` shows less than the player had heard or been confirmed.
fn check_that_nothing_was_taken_back(player: &Player) {
    let (mut seq, mut confirmed) = (0, 0);
    for event in &player.heard {
        match event["type"].as_str().unwrap() {
            "joined" => {
                assert!(number(&event["seq"]) >= seq, "events after {seq} are lost: {event}");
                assert!(number(&event["last_id"]) >= confirmed, "{confirmed} is lost: {event}");
                (seq, confirmed) = (number(&event["seq"]), number(&event["last_id"]));
            }
            "diff" | "game" => {
                seq += 1;
                assert_eq!(event["seq"], seq);
                if event["by"] == player.seat["you"] {
                    confirmed = confirmed.max(number(&event["id"]));
                }
            }
            // A `begin` or a move that is sent again after a resume may come too late.
            "error" if player.script == Script::Races => assert_ne!(event["code"], "overloaded"),
            kind => assert_ne!(kind, "error", "{event}"),
        }
    }
}

/// All members saw one order, and each request is in it once.
fn check_marks(members: &[Player], node: &Server) {
    let (mut by_seq, mut by_request) = (HashMap::new(), HashMap::new());
    for diff in members.iter().flat_map(|it| &it.heard).filter(|event| event["type"] == "diff") {
        let change = (&diff["by"], &diff["cells"]);
        assert_eq!(*by_seq.entry(number(&diff["seq"])).or_insert(change), change, "two orders");
        if let Some(id) = diff["id"].as_u64() {
            let first = by_request.entry((number(&diff["by"]), id)).or_insert(&diff["seq"]);
            assert_eq!(**first, diff["seq"], "a request was applied twice");
        }
    }
    for player in members {
        let now = node.resume(&player.seat);
        let turns = |col: u64| (player.last_sent + COLS - 1 - col) / COLS;
        let row: String = (0..COLS).map(|col| ['#', 'F', '?'][turns(col) as usize % 3]).collect();
        assert_eq!(now.grid[number(&player.seat["you"]) as usize - 1], row);
        assert_eq!(now.joined["last_id"], player.last_sent);
        assert_eq!(now.seq, members.iter().map(|it| it.last_sent).sum::<u64>());
    }
}

fn check_games(player: &Player, node: &Server) -> usize {
    let told = player.heard.iter().filter_map(|event| event["result"]["recording"].as_str());
    let recorded = each_once(&history(player, node), "game", told);
    assert_eq!(recorded as u64, player.last_sent.div_ceil(2));
    recorded
}

/// Both racers always finish, so any other ending was lost to an outage.
fn check_races(members: &[Player], node: &Server) -> usize {
    let entries = history(&members[0], node);
    for entry in &entries {
        let places = entry["places"].as_array().unwrap();
        assert!(places.iter().all(|place| place["ending"] == "cleared"), "{entry}");
    }
    let events = members.iter().flat_map(|player| &player.heard);
    each_once(&entries, "match", events.filter_map(|event| event["match"].as_str()))
}

/// Checks that no two entries have the same `field`, and that one has each of `told`. Counts them.
fn each_once<'a>(entries: &[Value], field: &str, mut told: impl Iterator<Item = &'a str>) -> usize {
    let recorded: BTreeSet<_> = entries.iter().map(|it| it[field].as_str().unwrap()).collect();
    assert_eq!(recorded.len(), entries.len(), "a match was recorded twice");
    assert_eq!(told.find(|id| !recorded.contains(id)), None, "a match wasn't recorded");
    entries.len()
}

fn history(player: &Player, node: &Server) -> Vec<Value> {
    let mut entries = Vec::new();
    for page in 1..=u32::MAX {
        let mut answer =
            node.connect().ask("history", json!({"identity": player.identity, "page": page}));
        entries.append(answer["entries"].as_array_mut().unwrap());
        if answer["more"] != true {
            break;
        }
    }
    entries
}
