//! Times the queries among a million varied results, of which one player has 100,000, and with a million
//! more on today's daily board. With `COSWEEP_TEST_POSTGRES` it then does the same on PostgreSQL.

#[path = "../common/mod.rs"]
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
mod common;

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use common::{Client, Server, Store};

const ROOMS: usize = 10_000;
const RESULTS: usize = 1_000_000;
const IDENTITY: &str = "00000000-0000-4000-8000-00000000000a";
const OPTIONS: [&str; 3] = ["--no-limits", "--limit", "join_seconds=3600"];

fn main() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let server = Server::on_sqlite(&OPTIONS);
    let mut player = server.create(json!({"board": {"layout": [".*."]}, "identity": IDENTITY}));
    player.reveal(1, 1);
    player.reveal(1, 2);
    let server = server.crash_and(multiply);
    measure("SQLite", &server);

    #[cfg(unix)]
    if std::env::var_os("COSWEEP_TEST_POSTGRES").is_some() {
        let folder = server.kill();
        let database = Store::Database(common::postgres::new_database());
        let import = database.command(&["--import", folder.folder().to_str().unwrap()]).status();
        assert!(import.unwrap().success());
        let server = Server::node(database, &OPTIONS);
        measure("PostgreSQL", &server);
    }
}

/// Copies the one real game's recording, and gives each copy a result of its own for the server to count.
/// Every tenth is the player's, on one of 200 boards, and 9,000 others share the rest on three boards. The
/// player has also cleared the daily board for ten years, and is among the slowest today.
fn multiply(store: &Store) {
    let sql = format!(
        r#"PRAGMA synchronous = OFF; PRAGMA cache_size = -500000; BEGIN;
        CREATE TEMP TABLE player AS SELECT identity FROM plays;
        CREATE TEMP TABLE results AS
            WITH RECURSIVE numbers(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM numbers WHERE n < {RESULTS})
            SELECT n, unhex(printf('%032x', n)) AS uuid, 5000 + abs(random() % 300000) AS time_ms,
                abs(random() % 100) AS luck,
                iif(n % 10, unhex(printf('%064x', n % 10000)), (SELECT identity FROM player)) AS identity,
                json_array('coop', 16, 30, 99 - abs(random() % iif(n % 10, 3, 200)) + iif(n % 10, 0, 150), 'opening') AS board
            FROM numbers;
        INSERT INTO games SELECT n, results.uuid, finished,
                json_set(summary, '$.time_ms', time_ms, '$.rows', 16, '$.cols', 30, '$.mines', board -> 3),
                result, crc, log, NULL
            FROM (SELECT * FROM games LIMIT 1), results;
        INSERT INTO plays SELECT identity, n, 1 FROM results;
        INSERT INTO pending_games (identity, game, board, played) SELECT identity, uuid, board, json_object(
                'finished', unixepoch() - {RESULTS} + n,
                'outcome', iif(luck < 45, 'won', iif(luck < 55, 'lost', 'abandoned')),
                'ended_on_mine', json(iif(luck BETWEEN 45 AND 54, 'true', 'false')),
                'performance', json(iif(luck < 45, json_object('time_ms', time_ms,
                    'bbbv_per_s', round(170000.0 / time_ms, 3), 'efficiency', (50 + luck) / 100.0), 'null')))
            FROM results;
        INSERT INTO ranked_wins SELECT n, '["expert","opening",false]', uuid, time_ms FROM results WHERE n % 1000 = 0;
        INSERT INTO leaders SELECT * FROM ranked_wins;
        INSERT INTO daily_attempts SELECT unhex(printf('%064x', n)), 'expert', unixepoch() / 86400, 'AAAAAAAA', 0,
                iif(luck < 80, '"won"', '"lost"'), 'player', time_ms, 100, iif(luck < 80, time_ms, 86400000), uuid, 0
            FROM results;
        INSERT INTO daily_attempts SELECT player.identity, 'expert', unixepoch() / 86400 + 2 - n, 'AAAAAAAA', 0,
                '"won"', 'player', 300000, 100, 300000, randomblob(16), 0
            FROM player, results WHERE n < 3652;
        COMMIT;"#
    );
    let database = rusqlite::Connection::open(store.folder().join("rooms.db")).unwrap();
    database.execute_batch(&sql).unwrap();
}

fn measure(store: &str, server: &Server) {
    let started = Instant::now();
    for left in ["pending_games", "daily_attempts WHERE tally = 0"] {
        while server.store.count(&format!("(SELECT 1 FROM {left} LIMIT 1) AS one")) > 0 {
            std::thread::sleep(Duration::from_secs(1));
        }
    }
    println!("{store}: all results were counted after {:.0?}", started.elapsed());
    if let Store::Database(_) = server.store {
        // Results that come in over a day leave autovacuum the time for this.
        server.store.sql("VACUUM ANALYZE");
    }

    let mut asker = server.connect();
    let own = json!({"identity": IDENTITY});
    let ranked_game = format!("00000000-0000-0000-0000-{:012x}", RESULTS / 2);
    for (kind, mut fields, expected) in [
        ("stats", own.clone(), "best_games"),
        ("placing", json!({"game": ranked_game}), "rank"),
        ("daily_top", json!({"preset": "expert"}), "Streak: 3650"),
        ("daily_top", json!({"preset": "expert", "page": 20}), "Streak: 3650"),
        ("top", json!({"preset": "expert"}), "mines"),
        ("top", json!({"preset": "expert", "page": 20}), "mines"),
        ("history", json!({"page": 1}), "mines"),
        ("history", json!({"page": 200}), "mines"),
    ] {
        let what = format!("{kind} {fields}");
        fields["identity"] = json!(IDENTITY);
        report(&what, || time_answer(&mut asker, kind, &fields, expected));
    }

    let board = json!({"layout": ["*."]});
    let mut player = server.create(json!({"board": board, "identity": IDENTITY}));
    let mut nobody = server.create(json!({"board": board}));
    report("a last move without an identity", || time_last_move(&mut nobody));
    report("a last move with an identity", || time_last_move(&mut player));
    report("stats just after a game", || {
        time_last_move(&mut player);
        time_answer(&mut asker, "stats", &own, "best_games")
    });

    let create = || server.create(json!({"board": {"preset": "expert"}, "public": true}));
    let _hosts: Vec<_> = std::iter::repeat_with(create).take(ROOMS).collect();
    // The server may have dropped the first connection for its silence meanwhile.
    let mut asker = server.connect();
    for page in [1, 200] {
        let fields = json!({"page": page});
        report(&format!("rooms {fields}"), || time_answer(&mut asker, "rooms", &fields, "mines"));
    }
}

/// The time until the whole answer has arrived. Decoding it is left out.
fn time_answer(asker: &mut Client, kind: &str, fields: &Value, expected: &str) -> Duration {
    let started = Instant::now();
    asker.send(kind, fields.clone());
    let answer = std::iter::repeat_with(|| asker.socket.read().unwrap()).find(Message::is_text);
    let time = started.elapsed();
    let answer = answer.unwrap().into_text().unwrap();
    assert!(answer.contains(expected), "{answer}");
    time
}

fn time_last_move(player: &mut Client) -> Duration {
    player.ask("restart", json!({}));
    let started = Instant::now();
    assert_eq!(player.reveal(1, 2)["status"], "won");
    started.elapsed()
}

fn report(what: &str, once: impl FnMut() -> Duration) {
    let mut times: Vec<_> = std::iter::repeat_with(once).take(200).collect();
    times.sort_unstable();
    println!("  {what}: median {:.2?}, p99 {:.2?}", times[100], times[198]);
}
