//! Gives the store all of a worker's changes, one batch at a time.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::pin;
use std::task::{Poll, ready};
use std::time::{Duration, Instant};

use tokio::time::{sleep, sleep_until, timeout};

use super::owned_room::{OwnedRoom, RoomRef};
use super::queue::RoomQueue;
use crate::store::RoomLogs;

/// A commit costs about as much as ten moves, so batches start at least this far apart. People don't
/// notice that. A program that waits for each answer would, so its requests [hurry](Commits::hurry).
const WINDOW: Duration = Duration::from_millis(3);
/// How long a worker that is ending waits for the store to note that its members have gone.
const LAST_COMMITS: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(super) struct Commits {
    queue: RoomQueue,
    is_urgent: Cell<bool>,
    is_under_way: Cell<bool>,
}

impl Commits {
    pub fn push(&self, room: RoomRef) {
        self.queue.push(room);
    }

    /// Lets the next batch start without waiting for the window.
    pub fn hurry(&self) {
        self.is_urgent.set(true);
        self.queue.wake();
    }

    pub async fn run(&self, logs: &dyn RoomLogs) -> ! {
        let mut window_ends = Instant::now();
        loop {
            let mut window = pin!(sleep_until(window_ends.into()));
            poll_fn(|cx| {
                ready!(self.queue.poll_ready(cx));
                let is_due = self.is_urgent.take() || window_ends <= Instant::now();
                if is_due { Poll::Ready(()) } else { window.as_mut().poll(cx) }
            })
            .await;
            window_ends = Instant::now() + WINDOW;

            let mut rooms = self.queue.take();
            let mut batch = Vec::with_capacity(rooms.len());
            rooms.retain(|room| {
                room.with(OwnedRoom::take_append).flatten().map(|it| batch.push(it)).is_some()
            });
            self.is_under_way.set(true);
            let results = logs.append(batch).await;
            self.is_under_way.set(false);
            let now = Instant::now();
            for (room, result) in rooms.iter().zip(results) {
                room.with(|room| room.live.handle_appended(result, now));
            }
        }
    }

    /// Waits a short while for every change to be committed.
    pub async fn finish(&self) {
        let all_committed = async {
            while self.is_under_way.get() || !self.queue.is_empty() {
                self.hurry();
                sleep(Duration::from_millis(1)).await;
            }
        };
        _ = timeout(LAST_COMMITS, all_committed).await;
        self.queue.take();
    }
}
