//! What is behind a live room's lock, and the gate between its changes and its members.
//!
//! While a commit is under way, everything that the room says is held at the gate, in order. It
//! goes on to the feed if the commit succeeds, and turns into refusals if it fails.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use cosweep_protocol::event::Refused;
use cosweep_protocol::{ErrorCode, Event, PlayerId, Refusal, RequestId, close};
use cosweep_room::{Audience, Message, Room};
use tokio::task::AbortHandle;

use super::feed::{Feed, ReaderId};
use super::journal::Journal;
use super::{Dismissal, Parting};
use crate::budget::{Budget, Cost};

/// After a burst, the gate gives back its space beyond this many notices.
const RESTING_NOTICES: usize = 4;
const REMOVED: Dismissal = Dismissal { code: close::REMOVED, reason: "the host removed you" };

#[derive(Default)]
pub(super) struct State {
    /// `None` until it is loaded, and once it has left memory.
    pub room: Option<Box<Room>>,
    pub feed: Feed,
    /// Only a stored room has one.
    pub journal: Option<Journal>,
    /// The gate is shut.
    pub is_committing: bool,
    pub held: VecDeque<Notice>,
    /// When the last connection went, or else when the room came into memory.
    pub idle_since: Duration,
    /// When the last connection went.
    pub last_used: Duration,
    pub alarm: Option<Alarm>,
    /// Who pays for the room's background jobs: the host, or until they come, the first to enter.
    pub sponsor: Option<Arc<Budget>>,
    pub is_listed: bool,
}

/// A task that will let the room know that time has passed.
pub(super) struct Alarm {
    pub at: Duration,
    pub task: AbortHandle,
}

impl Drop for Alarm {
    fn drop(&mut self) {
        self.task.abort();
    }
}

/// The request that a message answers.
#[derive(Clone, Copy)]
pub(super) struct Asker {
    pub reader: ReaderId,
    pub id: Option<RequestId>,
}

pub(super) struct Notice {
    text: String,
    asker: Option<Asker>,
    kind: Kind,
}

pub(super) enum Kind {
    /// For every member.
    News,
    /// News of a member's presence or name.
    Member(PlayerId),
    /// News that ends a member's stay.
    Removal(PlayerId),
    /// For some members, whether or not they asked.
    Private(Audience),
    /// For the asker alone, as are the rest.
    Answer,
    Welcome,
    /// The refusal of a way in.
    Refusal,
    Farewell,
}

impl State {
    /// Sends a room's message, once any commit under way is done. `asker` made the latest request.
    pub fn send(&mut self, message: Message, asker: Option<Asker>, cost: &mut Cost) {
        let Message { event, audience, is_answer } = message;
        let asker = asker.filter(|_| is_answer);
        let text = event.encode();
        cost.bytes += text.len();
        // Cursors go out at a bounded rate, whoever moves them.
        if audience == Audience::Everyone && !matches!(event, Event::Cursors(_)) {
            cost.broadcasts += 1;
            cost.broadcast_bytes += text.len();
        } else if audience != Audience::Everyone && !is_answer {
            cost.broadcast_bytes += text.len();
        }
        let is_pass_over_board = match &event {
            Event::Diff(diff) => diff.status.is_some(),
            other => matches!(other, Event::Game(_)),
        };
        if is_pass_over_board {
            cost.cells += self.room.as_ref().map_or(0, |room| room.area());
        }
        let is_leaving =
            asker.is_some_and(|it| self.feed.readers[it.reader].is_entering_or_leaving);
        let kind = match (audience, event) {
            (Audience::Everyone, Event::Member(member)) => Kind::Member(member.player),
            (Audience::Everyone, Event::Left(left)) => Kind::Removal(left.player),
            (Audience::Everyone, _) => Kind::News,
            (Audience::Member(_), _) if is_leaving => Kind::Farewell,
            (Audience::Member(_), _) if asker.is_some() => Kind::Answer,
            (audience, _) => Kind::Private(audience),
        };
        self.post(Notice { text, asker, kind });
    }

    pub fn answer(&mut self, asker: Asker, kind: Kind, event: &Event, cost: &mut Cost) {
        let text = event.encode();
        cost.bytes += text.len();
        self.post(Notice { text, asker: Some(asker), kind });
    }

    fn post(&mut self, notice: Notice) {
        if !self.is_committing {
            if let (Kind::News, Some(asker)) = (&notice.kind, notice.asker) {
                self.feed.wakes.note_speaker(asker.reader);
            }
            return self.deliver(notice);
        }
        if let Some(asker) = notice.asker {
            self.feed.readers[asker.reader].held_bytes += notice.text.len();
        }
        self.held.push_back(notice);
    }

    fn deliver(&mut self, Notice { text, asker, kind }: Notice) {
        match (kind, asker) {
            (Kind::News | Kind::Member(_), _) => {
                // An answer waits for no crowd's turn.
                if let Some(Asker { reader, .. }) = asker {
                    self.feed.wakes.wake(reader);
                }
                self.feed.publish(&text);
            }
            (Kind::Removal(player), _) => {
                self.feed.publish(&text);
                // One who is leaving has their `ok` still to come.
                self.feed.part(Parting::Dismissed(REMOVED), |_, it| {
                    it.player == Some(player) && !it.is_entering_or_leaving
                });
            }
            (Kind::Private(audience), _) => self.feed.send_to(&audience, &text),
            (_, None) => {}
            (Kind::Answer, Some(Asker { reader, .. })) => self.feed.send(reader, text),
            (Kind::Welcome, Some(Asker { reader, .. })) => {
                self.feed.readers[reader].is_entering_or_leaving = false;
                self.feed.follow(reader);
                self.feed.send(reader, text);
            }
            (Kind::Farewell | Kind::Refusal, Some(Asker { reader, .. })) => {
                self.feed.send(reader, text);
                self.feed.part(Parting::Outside, |id, _| id == reader);
            }
        }
    }

    /// Lets the first `count` held notices through.
    pub fn release(&mut self, count: usize) {
        for _ in 0..count {
            let Some(notice) = self.held.pop_front() else { break };
            if let Some(asker) = notice.asker {
                self.feed.readers[asker.reader].held_bytes -= notice.text.len();
            }
            self.deliver(notice);
        }
        if self.held.is_empty() {
            self.held.shrink_to(RESTING_NOTICES);
        }
    }

    /// Refuses every held request, and goes back to `stored`, which is all that members have heard.
    pub fn roll_back(&mut self, mut stored: Option<Room>) {
        let mut unsettled = Vec::new();
        for Notice { asker, kind, .. } in std::mem::take(&mut self.held) {
            if let Kind::Member(player) = kind {
                unsettled.push(player);
            }
            let Some(Asker { reader, id }) = asker else { continue };
            let refusal =
                Refusal::new(ErrorCode::Overloaded, "the server can't store changes just now");
            self.feed.send(reader, Event::Error(Refused { id, refusal }).encode());
            self.feed.readers[reader].held_bytes = 0;
            match kind {
                Kind::Welcome | Kind::Refusal => {
                    unsettled.extend(self.feed.readers[reader].player);
                    self.feed.part(Parting::Outside, |id, _| id == reader);
                }
                Kind::Farewell => self.feed.readers[reader].is_entering_or_leaving = false,
                _ => {}
            }
        }
        if let Some(room) = &mut stored {
            self.feed
                .readers
                .iter()
                .filter_map(|(_, reader)| reader.player)
                .for_each(|it| room.reconnect(it));
            // Connections came and went all the same.
            unsettled.sort_unstable();
            unsettled.dedup();
            for member in unsettled.into_iter().filter_map(|player| room.member(player)) {
                self.feed.publish(&Event::Member(member).encode());
            }
        }
        self.room = stored.map(Box::new);
    }

    /// Returns whom the reader acted for, if it hadn't been parted from the room.
    pub fn remove_reader(&mut self, id: ReaderId) -> Option<PlayerId> {
        for notice in &mut self.held {
            notice.asker.take_if(|asker| asker.reader == id);
        }
        self.feed.remove(id).player
    }
}
