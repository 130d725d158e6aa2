//! What a room has to say, and to store, since it was last asked.

use std::time::Duration;

use cosweep_engine::{Move, Pos};
use cosweep_protocol::{Event, PlayerId, RequestId};

use crate::{Audience, BackgroundJob, Finished, Message};

#[derive(Default)]
pub(crate) struct Output {
    pub events: Vec<Message>,
    pub changes: Vec<Change>,
    pub finished: Vec<Finished>,
    pub jobs: Vec<BackgroundJob>,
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
    Settings,
    Assisted(PlayerId),
    Move { player: PlayerId, id: Option<RequestId>, pos: Pos, action: Move, now: Duration },
    Everything,
}

impl Output {
    pub fn push(&mut self, event: Event, change: Change) {
        self.tell(event);
        self.changes.push(change);
    }

    pub fn tell(&mut self, event: Event) {
        self.events.push(Message { event, audience: Audience::Everyone, is_answer: false });
    }

    pub fn answer(&mut self, event: Event, to: Option<PlayerId>, change: Change) {
        self.events.push(Message { event, audience: audience(to), is_answer: true });
        self.changes.push(change);
    }
}

pub(crate) fn audience(to: Option<PlayerId>) -> Audience {
    to.map_or(Audience::Everyone, Audience::Member)
}
