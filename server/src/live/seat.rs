//! One connection's hold on a room.

use std::sync::Arc;
use std::task::Waker;

use cosweep_protocol::{Event, Request, close};

use super::feed::{Cursor, Lagged};
use super::live_room::{LiveRoom, State};
use super::{Dismissal, Outbox};
use crate::room::{Room, Visit};

/// Dropping it marks the member as away, unless they have left or resumed elsewhere.
pub(crate) struct Seat {
    live: Arc<LiveRoom>,
    visit: Visit,
    cursor: Cursor,
}

impl Seat {
    pub(super) fn new(live: Arc<LiveRoom>, visit: Visit, cursor: Cursor) -> Self {
        Self { live, visit, cursor }
    }

    /// Carries out `request`, and gives `out` the room's events up to and including its own.
    /// Returns the answer if it is for this connection alone.
    pub fn request(
        &mut self,
        request: &Request,
        out: &mut Outbox,
    ) -> Result<Option<Event>, Dismissal> {
        let (mut state, now) = self.live.lock();
        let room = held_room(&mut state, self.visit)?;
        let reply = room.handle(self.visit, request, now, &mut rand::rng());
        let deadline = room.cursor_deadline();
        self.live.set_alarm(&mut state, deadline);
        state.publish(Some(&self.cursor));
        read(&mut state, &mut self.cursor, out)?;
        Ok(reply)
    }

    /// Gives `out` the room's events, and has `waker` woken by the next one.
    pub fn follow(&mut self, waker: &Waker, out: &mut Outbox) -> Result<(), Dismissal> {
        let (mut state, _) = self.live.lock();
        held_room(&mut state, self.visit)?;
        read(&mut state, &mut self.cursor, out)?;
        state.feed.wait(&mut self.cursor, waker);
        Ok(())
    }
}

fn held_room(state: &mut State, visit: Visit) -> Result<&mut Room, Dismissal> {
    let (code, reason) = match &mut state.room {
        Some(room) if room.is_current(visit) => return Ok(room),
        Some(_) => (close::SEAT_TAKEN_OVER, "the seat was resumed elsewhere"),
        None => (close::INTERNAL_ERROR, "the room has ended"),
    };
    Err(Dismissal { code, reason })
}

fn read(state: &mut State, cursor: &mut Cursor, out: &mut Outbox) -> Result<(), Dismissal> {
    let too_slow =
        Dismissal { code: close::TOO_SLOW, reason: "too far behind; resume to catch up" };
    state.feed.read(cursor, out).map_err(|Lagged| too_slow)
}

impl Drop for Seat {
    fn drop(&mut self) {
        let (mut state, now) = self.live.lock();
        state.feed.unsubscribe(&mut self.cursor);
        if let Some(room) = &mut state.room {
            room.disconnect(self.visit, now);
        }
        self.live.settle(&mut state, now);
    }
}
