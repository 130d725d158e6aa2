//! Everything that a room makes known, on its way out.
//!
//! Nobody may hear of a change that could yet be undone. So while the room has anything uncommitted,
//! its messages and its lobby entry wait here, in order. They go on if the commit succeeds, and the
//! answers among them turn into refusals if it fails.

use std::collections::VecDeque;

use cosweep_protocol::event::Refused;
use cosweep_protocol::{Event, PlayerId, Refusal, RequestId};
use cosweep_room::{Audience, LobbyUpdate, Message};

use super::feed::{Feed, Stage, Text};
use super::{ConnectionId, Dismissal, Exit};
use crate::budget::Cost;

#[derive(Default)]
pub(super) struct Outgoing {
    pub feed: Feed,
    /// Whether new entries must wait for a commit.
    pub is_holding: bool,
    /// The latest committed change to the lobby that hasn't been made yet.
    pub lobby: Option<LobbyUpdate>,
    /// What the room has caused since this was last taken.
    pub cost: Cost,
    uncommitted: VecDeque<Entry>,
    is_listed: bool,
}

/// The request that a message answers.
#[derive(Clone, Copy)]
pub(super) struct Asker {
    pub connection: ConnectionId,
    pub id: Option<RequestId>,
}

enum Entry {
    Message { text: Text, kind: Kind, asker: Option<Asker> },
    Lobby(LobbyUpdate),
}

pub(super) enum Kind {
    Broadcast,
    /// A broadcast about a member's presence or name.
    Member(PlayerId),
    /// A broadcast that ends a member's stay.
    Left(PlayerId),
    /// For some members, whether or not they asked.
    Private(Audience),
    /// For the asker alone.
    Answer,
    /// The `joined` that begins the asker's stay.
    Joined,
    /// An answer that puts the asker outside the room: to a `leave`, or a refusal to let them in.
    Last,
}

impl Outgoing {
    /// Sends one of the room's messages. `asker` made the request that the room was handling.
    pub fn send(&mut self, Message { event, audience, is_answer }: Message, asker: Option<Asker>) {
        let asker = asker.filter(|_| is_answer);
        let text = Text::Whole(event.encode());
        let recipients = match &audience {
            // Cursors go out at a bounded rate, whoever moves them.
            _ if matches!(event, Event::Cursors(_)) => 0,
            Audience::Everyone => self.feed.readers.len(),
            Audience::Viewers(viewers) => viewers.len(),
            Audience::Member(_) => 1,
        };
        if recipients > 1 {
            let large = (recipients - 1) * (text.len() >> 14) + text.len() / 200;
            self.cost.deliveries += (recipients - 1 + large) as u64;
        }
        let is_leaving = |it: Asker| self.feed.readers[it.connection].stage == Stage::Leaving;
        let kind = match (audience, event) {
            (Audience::Everyone, Event::Member(member)) => Kind::Member(member.player),
            (Audience::Everyone, Event::Left(left)) => Kind::Left(left.player),
            (Audience::Everyone, _) => Kind::Broadcast,
            (Audience::Member(_), _) if asker.is_some_and(is_leaving) => Kind::Last,
            (Audience::Member(_), _) if asker.is_some() => Kind::Answer,
            (audience, _) => Kind::Private(audience),
        };
        self.post(text, kind, asker);
    }

    pub fn refuse(&mut self, asker: Asker, kind: Kind, refusal: Refusal) {
        self.post(error(asker, refusal), kind, Some(asker));
    }

    pub fn post(&mut self, text: Text, kind: Kind, asker: Option<Asker>) {
        self.cost.sent_bytes += text.len() as u64;
        if !self.is_holding {
            return self.deliver(text, kind, asker);
        }
        if let Some(asker) = asker {
            self.feed.readers[asker.connection].uncommitted_bytes += text.len();
        }
        self.uncommitted.push_back(Entry::Message { text, kind, asker });
    }

    pub fn update_lobby(&mut self, update: LobbyUpdate) {
        let is_listed = matches!(update, LobbyUpdate::List(_));
        if self.is_holding {
            self.uncommitted.push_back(Entry::Lobby(update));
        } else if std::mem::replace(&mut self.is_listed, is_listed) || is_listed {
            self.lobby = Some(update);
        }
    }

    fn deliver(&mut self, text: Text, kind: Kind, asker: Option<Asker>) {
        let feed = &mut self.feed;
        let asker = asker.map(|asker| asker.connection).inspect(|&id| feed.hurry(id));
        match (kind, asker) {
            (Kind::Broadcast | Kind::Member(_), _) => feed.publish(text),
            (Kind::Left(player), _) => {
                feed.publish(text);
                // A member who is leaving has their `ok` still to come.
                let removed = feed.connection_of(player);
                if let Some(id) = removed.filter(|&id| feed.readers[id].stage == Stage::Inside) {
                    feed.dismiss(id, Exit::Close(Dismissal::REMOVED));
                }
            }
            (Kind::Private(audience), _) => feed.publish_to(&audience, &text),
            (_, None) => {}
            (Kind::Answer, Some(id)) => feed.send(id, text),
            (Kind::Joined, Some(id)) => {
                feed.let_in(id);
                feed.send(id, text);
            }
            (Kind::Last, Some(id)) => {
                feed.send(id, text);
                feed.dismiss(id, Exit::Outside);
            }
        }
    }

    /// How many entries wait for a commit.
    pub fn uncommitted(&self) -> usize {
        self.uncommitted.len()
    }

    /// Lets the first `count` entries out, or all of them unless the room `has_more` to commit.
    pub fn release(&mut self, count: usize, has_more: bool) {
        self.is_holding = false;
        for _ in 0..if has_more { count } else { self.uncommitted.len() } {
            match self.uncommitted.pop_front() {
                Some(Entry::Message { text, kind, asker }) => {
                    if let Some(asker) = asker {
                        self.feed.readers[asker.connection].uncommitted_bytes -= text.len();
                    }
                    self.deliver(text, kind, asker);
                }
                Some(Entry::Lobby(update)) => self.update_lobby(update),
                None => break,
            }
        }
        self.is_holding = has_more;
        if !has_more {
            self.uncommitted = VecDeque::new();
        }
    }

    /// Drops all that is uncommitted, and answers its requests with `refusal`, if there is one.
    /// Returns the members who came or went meanwhile, which the others have yet to hear.
    pub fn discard(&mut self, refusal: Option<&Refusal>) -> Vec<PlayerId> {
        self.is_holding = false;
        let mut changed = Vec::new();
        for entry in std::mem::take(&mut self.uncommitted) {
            let Entry::Message { kind, asker, .. } = entry else { continue };
            if let Kind::Member(player) = kind {
                changed.push(player);
            }
            let Some(asker) = asker else { continue };
            let reader = &mut self.feed.readers[asker.connection];
            reader.uncommitted_bytes = 0;
            let Some(refusal) = refusal else { continue };
            let kind = match (kind, reader.stage) {
                (_, Stage::Entering) => {
                    changed.extend(reader.player);
                    Kind::Last
                }
                (Kind::Last, Stage::Leaving) => {
                    reader.stage = Stage::Inside;
                    Kind::Answer
                }
                _ => Kind::Answer,
            };
            self.refuse(asker, kind, refusal.clone());
        }
        changed.sort_unstable();
        changed.dedup();
        changed
    }

    /// Forgets a connection, and returns the member that it still acted for.
    pub fn remove(&mut self, connection: ConnectionId) -> Option<PlayerId> {
        for entry in &mut self.uncommitted {
            if let Entry::Message { asker, .. } = entry {
                asker.take_if(|asker| asker.connection == connection);
            }
        }
        self.feed.remove(connection).player
    }
}

fn error(Asker { id, .. }: Asker, refusal: Refusal) -> Text {
    Text::Whole(Event::Error(Refused { id, refusal }).encode())
}
