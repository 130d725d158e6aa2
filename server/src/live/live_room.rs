//! A room behind a short lock, with its feed and its alarm.

use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::Duration;

use cosweep_protocol::event::Joined;
use cosweep_protocol::{Refusal, RoomCode};
use tokio::task::AbortHandle;
use tokio::time::{Instant, sleep_until};

use super::feed::{Cursor, Feed};
use super::rooms::no_such_room;
use super::{Rooms, Seat};
use crate::room::{Room, Visit};

pub(crate) struct LiveRoom {
    code: RoomCode,
    opened: Instant,
    rooms: Weak<Rooms>,
    /// Never held across an `await` or a system call that can block.
    state: Mutex<State>,
}

pub(super) struct State {
    /// `None` once the room has ended, so that a join that races with the end is refused.
    pub room: Option<Room>,
    pub feed: Feed,
    alarm: Option<Alarm>,
}

/// A task that will let the room know that time has passed.
struct Alarm {
    at: Duration,
    task: AbortHandle,
}

impl Drop for Alarm {
    fn drop(&mut self) {
        self.task.abort();
    }
}

impl LiveRoom {
    pub(super) fn new(code: RoomCode, room: Room, rooms: Weak<Rooms>) -> Arc<Self> {
        let state = Mutex::new(State { room: Some(room), feed: Feed::default(), alarm: None });
        Arc::new(Self { code, opened: Instant::now(), rooms, state })
    }

    /// Seats whomever `admit` lets in. Their `joined` and their cursor are of the same moment, so
    /// they miss no event and see none twice.
    pub fn enter(
        self: Arc<Self>,
        admit: impl FnOnce(&mut Room, Duration) -> Result<Visit, Refusal>,
    ) -> Result<(Seat, Joined), Refusal> {
        let (mut state, now) = self.lock();
        let room = state.room.as_mut().ok_or_else(|| no_such_room(self.code))?;
        let visit = admit(room, now)?;
        let joined = room.welcome(self.code, visit, now);
        self.settle(&mut state, now);
        // A connection whose seat was taken over has no message coming that would wake it.
        state.feed.wake(None);
        let cursor = state.feed.subscribe();
        drop(state);
        Ok((Seat::new(self, visit, cursor), joined))
    }

    /// The state, and the room's time, which is read under the lock so that it never runs backwards.
    pub(super) fn lock(&self) -> (MutexGuard<'_, State>, Duration) {
        let state = self.state.lock().unwrap_or_else(|poisoned| {
            // A panic may have left the room half changed.
            let mut state = poisoned.into_inner();
            self.end(&mut state);
            state
        });
        (state, self.opened.elapsed())
    }

    /// Follows up on a change to who is in the room.
    pub(super) fn settle(self: &Arc<Self>, state: &mut State, now: Duration) {
        let Some(room) = &mut state.room else { return };
        room.tick(now);
        let (is_over, deadline) = (room.is_over(now), room.deadline(now));
        state.publish(None);
        if is_over {
            self.end(state);
        } else {
            self.set_alarm(state, deadline);
        }
    }

    /// Makes sure that the room is ticked by `deadline`.
    pub(super) fn set_alarm(self: &Arc<Self>, state: &mut State, deadline: Option<Duration>) {
        if let Some(at) = deadline.filter(|&at| state.alarm.as_ref().is_none_or(|set| at < set.at))
        {
            let task = tokio::spawn(ring(Arc::downgrade(self), self.opened + at)).abort_handle();
            state.alarm = Some(Alarm { at, task });
        }
    }

    fn end(&self, state: &mut State) {
        if state.room.take().is_some() {
            state.alarm = None;
            state.feed.wake(None);
            self.rooms.upgrade().inspect(|rooms| rooms.remove(self.code));
        }
    }
}

async fn ring(live: Weak<LiveRoom>, at: Instant) {
    sleep_until(at).await;
    if let Some(live) = live.upgrade() {
        let (mut state, now) = live.lock();
        state.alarm = None;
        live.settle(&mut state, now);
    }
}

impl State {
    /// Encodes each of the room's new events, once for all members.
    pub fn publish(&mut self, author: Option<&Cursor>) {
        let mut is_news = false;
        for event in self.room.iter_mut().flat_map(Room::take_events) {
            self.feed.publish(event.encode().into());
            is_news = true;
        }
        if is_news {
            self.feed.wake(author);
        }
    }
}
