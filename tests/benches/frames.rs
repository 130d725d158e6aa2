//! Times the terminal client from a key to the finished frame, through a pseudo-terminal.

#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../common/mod.rs"]
mod common;

use std::thread::sleep;
use std::time::{Duration, Instant};

use common::{Server, Terminal, cosweep};
use serde_json::json;

const FRAMES: usize = 200;
/// Longer than the client's frame interval, so that no key waits for it.
const PAUSE: Duration = Duration::from_millis(70);

fn main() {
    let server = Server::on_sqlite(&[]);
    for (rows, cols, mines, window) in
        [(16, 30, 99, (80, 24)), (1000, 1000, 80_000, (80, 24)), (1000, 1000, 80_000, (240, 67))]
    {
        let mut host =
            server.create(json!({"board": {"rows": rows, "cols": cols, "mines": mines}}));
        host.reveal(rows / 2, cols / 2);
        let mut terminal = Terminal::open(&cosweep(&["join", &server.link(&host)]));
        terminal.resize(window.0, window.1);
        terminal.sees("q quit");

        // From edge to edge, so that on a large board every cell in view changes.
        let mut times: Vec<Duration> = (0..FRAMES)
            .map(|frame| {
                sleep(PAUSE);
                let (key, col) = if frame % 2 == 0 { ("H", 1) } else { ("L", cols) };
                let (start, written) = (Instant::now(), terminal.raw.len());
                terminal.press(key);
                let position = format!("col {col}/");
                terminal.wait_until("a frame", |it| {
                    it.raw[written..].ends_with(b"\x1b[?25l")
                        && it.screen().contents().contains(&position)
                });
                start.elapsed()
            })
            .collect();
        times.sort();
        let (median, p99) = (times[FRAMES / 2], times[FRAMES * 99 / 100]);
        println!("{rows}x{cols} in {}x{}: median {median:.2?}, p99 {p99:.2?}", window.0, window.1);
    }
}
