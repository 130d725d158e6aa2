//! Passes cursors on at a bounded rate, however many players move them and however fast.

use std::collections::BTreeMap;
use std::time::Duration;

use cosweep_engine::Pos;
use cosweep_protocol::event::Cursors;
use cosweep_protocol::game::PlayerAt;
use cosweep_protocol::{CURSOR_INTERVAL, Event, PlayerId};

use crate::outbox::Outbox;

/// A crowd gets cursors less often, which bounds the messages a second in any room.
const MEMBERS_PER_INTERVAL: usize = 50;

/// Holds each cursor that has moved until it is passed on.
#[derive(Default)]
pub(crate) struct CursorRelay {
    moved: BTreeMap<PlayerId, Pos>,
    quiet_until: Duration,
}

impl CursorRelay {
    pub fn point(&mut self, player: PlayerId, pos: Pos) {
        self.moved.insert(player, pos);
    }

    pub fn forget(&mut self) {
        self.moved.clear();
    }

    pub fn deadline(&self) -> Option<Duration> {
        (!self.moved.is_empty()).then_some(self.quiet_until)
    }

    /// Sends the cursors that have moved, if it is time for them.
    pub fn release(&mut self, now: Duration, members: usize, out: &mut Outbox) {
        if self.deadline().is_none_or(|deadline| now < deadline) {
            return;
        }
        self.quiet_until = now + CURSOR_INTERVAL * members.div_ceil(MEMBERS_PER_INTERVAL) as u32;
        let moved = std::mem::take(&mut self.moved).into_iter();
        let cursors = moved.map(|(player, pos)| PlayerAt::new(player, pos)).collect();
        out.broadcast(Event::Cursors(Cursors { cursors }));
    }
}
