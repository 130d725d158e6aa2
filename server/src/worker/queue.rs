//! Rooms that wait for one of their worker's tasks. It all happens on one thread, so there is no lock.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::task::{Context, Poll, Waker};

use super::owned_room::RoomRef;

#[derive(Default)]
pub(super) struct RoomQueue {
    rooms: RefCell<Vec<RoomRef>>,
    task: Cell<Option<Waker>>,
}

impl RoomQueue {
    pub fn push(&self, room: RoomRef) {
        if self.is_empty() {
            self.wake();
        }
        self.rooms.borrow_mut().push(room);
    }

    pub fn wake(&self) {
        self.task.take().into_iter().for_each(Waker::wake);
    }

    /// Ready if there is a room. Either way, the task is woken by the next [`RoomQueue::wake`].
    pub fn poll_ready(&self, cx: &Context<'_>) -> Poll<()> {
        self.task.set(Some(cx.waker().clone()));
        if self.is_empty() { Poll::Pending } else { Poll::Ready(()) }
    }

    /// Waits for a room, and takes all that there are.
    pub async fn next(&self) -> Vec<RoomRef> {
        poll_fn(|cx| self.poll_ready(cx)).await;
        self.take()
    }

    pub fn take(&self) -> Vec<RoomRef> {
        self.task.take();
        self.rooms.take()
    }

    pub fn is_empty(&self) -> bool {
        self.rooms.borrow().is_empty()
    }
}
