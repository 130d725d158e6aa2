//! Times the lobby with 10,000 public rooms, and leaderboards and a history among a million results.

#[path = "../common/mod.rs"]
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
mod common;

use std::time::Instant;

use serde_json::json;

use common::Server;

const ROOMS: usize = 10_000;
const RESULTS: usize = 1_000_000;
const IDENTITY: &str = "00000000-0000-4000-8000-00000000000a";

fn main() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let server = Server::on_sqlite(&["--no-limits"]);
    let mut player = server.create(json!({"board": {"layout": ["*."]}, "identity": IDENTITY}));
    player.reveal(1, 2);
    let started = std::cell::Cell::new(Instant::now());
    let server = server.crash_and(|data| {
        multiply(&rusqlite::Connection::open(data.folder().join("rooms.db")).unwrap());
        started.set(Instant::now());
    });
    println!("ready in {:.1?}", started.get().elapsed());
    let create = || server.create(json!({"board": {"preset": "expert"}, "public": true}));
    let _hosts: Vec<_> = std::iter::repeat_with(create).take(ROOMS).collect();

    for path in ["rooms", "rooms?page=200", "top?preset=expert", "top?preset=expert&page=20"] {
        time(path, || server.get(&format!("/v1/{path}")).matches("mines").count());
    }
    let mut asker = server.connect();
    for page in [1, 200] {
        let ask = || {
            asker.ask("history", json!({"identity": IDENTITY, "page": page}))["entries"]
                .as_array()
                .unwrap()
                .len()
        };
        time(&format!("history, page {page}"), ask);
    }
}

/// Copies the one real game. One copy in a hundred is the player's, and a leaderboard is full.
fn multiply(database: &rusqlite::Connection) {
    let sql = format!(
        r#"WITH RECURSIVE copies(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copies WHERE n < {RESULTS})
        INSERT INTO games SELECT n, randomblob(16), finished, summary, result, crc, log, NULL
            FROM copies, (SELECT * FROM games LIMIT 1);
        INSERT INTO plays SELECT iif(id % 100, randomblob(32), (SELECT identity FROM plays WHERE game = 1)), id, 1
            FROM games WHERE id > 1;
        INSERT INTO leaders SELECT id, '["expert","opening",false]', uuid, abs(random() % 99999)
            FROM games WHERE id % 1000 = 0;"#
    );
    database.execute_batch(&sql).unwrap();
}

fn time(what: &str, mut count_entries: impl FnMut() -> usize) {
    let once = |_| {
        let started = Instant::now();
        assert_eq!(count_entries(), 50);
        started.elapsed()
    };
    let mut times: Vec<_> = (0..200).map(once).collect();
    times.sort_unstable();
    println!("{what}: median {:.2?}, p99 {:.2?}", times[100], times[198]);
}
