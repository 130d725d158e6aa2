//! Times a start after a kill, with many rooms stored: until the first line, and the first resume.

#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../common/mod.rs"]
mod common;

use std::thread;
use std::time::Instant;

use common::Server;
use serde_json::json;

const CREATORS: usize = 50;

fn main() {
    for rooms in [10_000, 100_000] {
        let mut server = Server::on_sqlite(&["--no-limits", "--limit", "idle_seconds=1"]);
        let seat = server.host(&["*.."]).joined;
        thread::scope(|scope| {
            for mut client in (0..CREATORS).map(|_| server.connect()) {
                scope.spawn(move || {
                    for _ in 0..rooms / CREATORS {
                        client.ask("create", json!({"name": "a", "board": {"preset": "expert"}}));
                        client.reveal(8, 15);
                        client.ask("leave", json!({}));
                    }
                });
            }
        });
        for _ in 0..3 {
            let mut started = Instant::now();
            server = server.crash_and(|_| started = Instant::now());
            let ready = started.elapsed();
            server.resume(&seat);
            let resumed = started.elapsed();
            let size = std::fs::metadata(server.data().join("rooms.db")).unwrap().len() >> 20;
            println!(
                "{} rooms, {size} MiB: ready in {ready:.0?}, resumed in {resumed:.0?}",
                server.metric("rooms")
            );
        }
    }
}
