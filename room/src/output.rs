//! What a room has to say, and to store, since it was last asked.

use std::time::Duration;

use cosweep_engine::{Move, Pos};
use cosweep_protocol::{Event, PlayerId, RequestId};

#[derive(Default)]
pub(crate) struct Output {
    /// For every member, in this order.
    pub events: Vec<Event>,
    pub changes: Vec<Change>,
}

/// A part of the room that has changed. It only points there, so it costs a room that isn't stored
/// next to nothing.
#[derive(Clone, Copy)]
pub(crate) enum Change {
    Seat(PlayerId),
    Presence(PlayerId),
    Left(PlayerId),
    Door,
    Chat(PlayerId),
    Laid,
    Move { player: PlayerId, id: Option<RequestId>, pos: Pos, action: Move, now: Duration },
    Everything,
}

impl Output {
    pub fn push(&mut self, event: Event, change: Change) {
        self.events.push(event);
        self.changes.push(change);
    }
}
