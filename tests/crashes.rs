//! Kills at random moments under load. `COSWEEP_KILLS=200` makes it the long version.

use std::thread;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::common::{Client, Server};

const ROOMS: usize = 6;
const PLAYERS: u64 = 3;
const COLS: u64 = 7;
const SENT_AHEAD: u64 = 16;

/// A player whose request number `id` takes the next cell of their own row to its next mark. Every
/// request so changes the board, and the row tells exactly how many have been applied.
struct Player {
    seat: Value,
    acknowledged: u64,
    sent: u64,
    seq_heard: u64,
}

impl Player {
    fn row_after(requests: u64) -> String {
        let turns = |col: u64| (requests + COLS - 1 - col) / COLS;
        (0..COLS).map(|col| ['#', 'F', '?'][turns(col) as usize % 3]).collect()
    }

    fn request(&self, client: &mut Client) {
        let nth = client.last_id;
        let mark = ["flag", "question", "none"][(nth / COLS) as usize % 3];
        client.send("mark", json!({"row": self.seat["you"], "col": nth % COLS + 1, "mark": mark}));
    }

    /// Checks what the server has kept, and returns a client that goes on from there.
    fn resume(&mut self, server: &Server) -> Client {
        let mut client = server.resume(&self.seat);
        let applied = client.joined["last_id"].as_u64().unwrap_or(0);
        assert!(
            (self.acknowledged..=self.sent).contains(&applied),
            "an acknowledged action is missing"
        );
        assert!(client.seq >= self.seq_heard, "an action that others had heard of is missing");
        assert_eq!(
            client.grid[self.seat["you"].as_u64().unwrap() as usize - 1],
            Self::row_after(applied)
        );
        (client.last_id, self.acknowledged) = (applied, applied);
        client
    }

    fn play_until_killed(&mut self, mut client: Client) {
        (0..SENT_AHEAD).for_each(|_| self.request(&mut client));
        while let Ok(event) = client.try_receive() {
            assert!(event["type"] == "diff" || event["type"] == "member", "{event}");
            if event["by"] == self.seat["you"] {
                self.acknowledged += 1;
                assert_eq!(event["id"], self.acknowledged);
                self.request(&mut client);
            }
        }
        (self.sent, self.seq_heard) = (client.last_id, client.seq);
    }
}

#[test]
fn no_acknowledged_action_is_lost_and_none_applies_twice() {
    let kills = std::env::var("COSWEEP_KILLS").map_or(8, |kills| kills.parse().unwrap());
    let (mut rng, mut server) = (ChaCha8Rng::seed_from_u64(9), Server::with(&["--no-limits"]));
    let mut players = Vec::new();
    for _ in 0..ROOMS {
        let host = server.create(json!({"board": {"rows": PLAYERS, "cols": COLS, "mines": 1}}));
        let seats = [host.joined.clone()]
            .into_iter()
            .chain((1..PLAYERS).map(|_| server.join(&host).joined));
        players.extend(seats.map(|seat| Player { seat, acknowledged: 0, sent: 0, seq_heard: 0 }));
    }

    for kill in 0..=kills {
        let clients: Vec<Client> =
            players.iter_mut().map(|player| player.resume(&server)).collect();
        for (players, clients) in
            players.chunks(PLAYERS as usize).zip(clients.chunks(PLAYERS as usize))
        {
            let applied: u64 = players.iter().map(|player| player.acknowledged).sum();
            assert_eq!(clients[0].seq, applied, "an action was applied twice");
        }
        if kill == kills {
            break;
        }
        server = thread::scope(|scope| {
            for (player, client) in players.iter_mut().zip(clients) {
                scope.spawn(|| player.play_until_killed(client));
            }
            thread::sleep(Duration::from_micros(rng.random_range(0..400_000)));
            server.crash()
        });
    }
    let actions: u64 = players.iter().map(|player| player.acknowledged).sum();
    println!("{kills} kills, {actions} actions");
    assert!(actions > 0);
}
