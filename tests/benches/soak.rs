//! Well-behaved rooms on a default server, beside churn, stalled readers, flooders and huge boards.
//! It runs for `COSWEEP_SOAK_SECONDS`, 600 by default, and reports ten times. It reads Linux's `/proc`.

#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../common/mod.rs"]
mod common;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::{TcpSocket, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{WebSocketStream, client_async};

const GOOD_ROOMS: u8 = 100;
const MOVE_INTERVAL: Duration = Duration::from_millis(250);
const CHURN_INTERVAL: Duration = Duration::from_millis(50);

type Stream = WebSocketStream<TcpStream>;

struct World {
    server: String,
    latencies: Mutex<Vec<Duration>>,
    flooded: AtomicU64,
    stalls: AtomicU64,
    churned: AtomicU64,
}

impl World {
    /// Connects from `127.0.GROUP.MEMBER`, and returns the room's code.
    async fn enter(&self, [group, member]: [u8; 2], request: Value) -> (Stream, Value) {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind(([127, 0, group, member], 0).into()).unwrap();
        let stream = socket.connect(self.server.parse().unwrap()).await.unwrap();
        stream.set_nodelay(true).unwrap();
        let (mut stream, _) =
            client_async(format!("ws://{}/v1/ws", self.server), stream).await.unwrap();
        stream.send(Message::text(request.to_string())).await.unwrap();
        let mut joined: Value = serde_json::from_str(&text(&mut stream).await).unwrap();
        assert_eq!(joined["type"], "joined", "{joined}");
        (stream, joined["room"].take())
    }

    async fn create(&self, from: [u8; 2], side: u32, mines: u32) -> (Stream, Value) {
        self.enter(from, json!({"type": "create", "name": "a", "board": {"rows": side, "cols": side, "mines": mines}})).await
    }

    async fn join(&self, from: [u8; 2], room: &Value) -> Stream {
        self.enter(from, json!({"type": "join", "name": "b", "room": room})).await.0
    }
}

async fn text(stream: &mut Stream) -> String {
    loop {
        if let Message::Text(text) = stream.next().await.unwrap().unwrap() {
            return text.to_string();
        }
    }
}

fn mark(id: u64, row: u64) -> Message {
    let mark = ["flag", "question", "none"][id as usize % 3];
    Message::text(format!(r#"{{"type":"mark","row":{row},"col":1,"mark":"{mark}","id":{id}}}"#))
}

async fn behave(world: Arc<World>, mut stream: Stream, you: u64) {
    for id in 0..=u64::MAX {
        _ = timeout(MOVE_INTERVAL, async { while stream.next().await.is_some() {} }).await;
        let (sent, answer) = (Instant::now(), format!(r#""by":{you},"id":{id},"#));
        stream.send(mark(id, you)).await.unwrap();
        while !text(&mut stream).await.contains(&answer) {}
        world.latencies.lock().unwrap().push(sent.elapsed());
    }
}

/// Sends `request` as fast as the server takes it, and reads every answer.
async fn flood(world: Arc<World>, stream: Stream, request: fn(u64) -> Message) {
    let (mut sink, mut answers) = stream.split();
    tokio::spawn(async move {
        sink.send_all(&mut futures::stream::iter((0..).map(request).map(Ok))).await
    });
    while let Message::Text(_) | Message::Ping(_) | Message::Pong(_) =
        answers.next().await.unwrap().unwrap()
    {
        world.flooded.fetch_add(1, Relaxed);
    }
    panic!("a flooder was dropped");
}

/// A restart, then a reveal that opens a million cells.
fn sweep(turn: u64) -> Message {
    Message::text(
        [r#"{"type":"restart"}"#, r#"{"type":"reveal","row":500,"col":500}"#][turn as usize % 2],
    )
}

async fn stall(world: Arc<World>, room: Value) {
    loop {
        let _never_read = world.join([4, 1], &room).await;
        world.stalls.fetch_add(1, Relaxed);
        sleep(Duration::from_secs(50)).await;
    }
}

/// Rooms that are made, played in for a move, and abandoned or left.
async fn churn(world: Arc<World>) {
    for turn in 0..=u64::MAX {
        let from = [5, 1 + (turn % 200) as u8];
        let (mut host, room) = world.create(from, 16, 40).await;
        let mut guest = world.join(from, &room).await;
        host.send(Message::text(r#"{"type":"reveal","row":8,"col":8}"#)).await.unwrap();
        guest.send(Message::text(r#"{"type":"leave"}"#)).await.unwrap();
        world.churned.fetch_add(1, Relaxed);
        sleep(CHURN_INTERVAL).await;
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let seconds =
        std::env::var("COSWEEP_SOAK_SECONDS").map_or(600, |seconds| seconds.parse().unwrap());
    let server = common::Server::on_sqlite(&[]);
    let (latencies, flooded, stalls, churned) = Default::default();
    let world =
        Arc::new(World { server: server.address.clone(), latencies, flooded, stalls, churned });

    // The ill-behaved get a thread of their own, so that their work isn't timed as the server's.
    let rough =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
    let mut tasks = tokio::task::JoinSet::new();
    for group in 1..=GOOD_ROOMS {
        let (host, room) = world.create([1, group], 16, 40).await;
        tasks.spawn(behave(Arc::clone(&world), host, 1));
        for you in 2..=4 {
            tasks.spawn(behave(Arc::clone(&world), world.join([1, group], &room).await, you));
        }
    }
    tasks.spawn_on(churn(Arc::clone(&world)), rough.handle());
    // Some share their address with well-behaved rooms.
    for (from, side, request, stalled) in [
        ([1, 1], 16, (|id| mark(id, 1)) as fn(u64) -> Message, 0),
        ([1, 1], 16, |id| mark(id, 1), 0),
        ([2, 1], 16, |id| mark(id, 1), 10),
        ([1, 2], 1000, sweep, 0),
        ([3, 1], 1000, sweep, 10),
    ] {
        let (world, handle) = (Arc::clone(&world), rough.handle());
        let flooding = async move {
            let (stream, room) = world.create(from, side, side).await;
            (0..stalled).for_each(|_| _ = tokio::spawn(stall(Arc::clone(&world), room.clone())));
            flood(world, stream, request).await;
        };
        tasks.spawn_on(flooding, handle);
    }

    println!(
        "seconds  memory MiB  disk MiB  moves  p50 ms  p99 ms  max ms  flooded  stalls  churned"
    );
    for report in 1..=10 {
        let ended = timeout(Duration::from_secs(seconds / 10), tasks.join_next()).await;
        assert!(ended.is_err(), "a client failed: {ended:?}");
        let mut times = std::mem::take(&mut *world.latencies.lock().unwrap());
        times.sort();
        let [p50, p99, max] =
            [500, 990, 1000].map(|rank| times[(times.len() - 1) * rank / 1000].as_secs_f64() * 1e3);
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
        let memory: u64 = status
            .split("VmRSS:")
            .nth(1)
            .unwrap()
            .split_whitespace()
            .next()
            .unwrap()
            .parse()
            .unwrap();
        let disk: u64 = std::fs::read_dir(server.data())
            .unwrap()
            .map(|file| file.unwrap().metadata().unwrap().len())
            .sum();
        let [flooded, stalls, churned] =
            [&world.flooded, &world.stalls, &world.churned].map(|count| count.load(Relaxed));
        let (time, memory, disk, moves) =
            (report * seconds / 10, memory >> 10, disk >> 20, times.len());
        println!(
            "{time:7}  {memory:10}  {disk:8}  {moves:5}  {p50:6.1}  {p99:6.1}  {max:6.1}  {flooded:7}  {stalls:6}  {churned:7}"
        );
    }
    rough.shutdown_background();
}
