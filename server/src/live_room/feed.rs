//! What a room's connections have yet to be sent, in the room's one order, and whose turn it is.
//!
//! A write costs the kernel far more than a move costs the room, so the aim is few writes. Each
//! connection gets all that has gathered for it in one. A small room is flushed at once. A crowd is
//! flushed a part at a time, so that nobody's answer waits behind a thousand others.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use bytes::Bytes;
use cosweep_protocol::PlayerId;
use cosweep_room::Audience;
use cosweep_socket::Frames;
use slab::Slab;

use super::broadcasts::{Broadcasts, CAPACITY_BYTES, Position};
use super::{ConnectionId, Dismissal, Exit};

/// A room with more connections is a crowd.
const SMALL_ROOM: usize = 32;
/// The time from one part of a crowd to the next.
const PART_INTERVAL: Duration = Duration::from_millis(3);
/// This many parts reach every member of any crowd.
const MOST_PARTS: usize = 17;

#[derive(Default)]
pub(super) struct Feed {
    pub readers: Slab<Reader>,
    broadcasts: Broadcasts,
    /// The readers that have an answer or an exit to read. They wait for no turn.
    urgent: Vec<ConnectionId>,
    /// Every reader, the one whose turn is next first.
    turns: VecDeque<ConnectionId>,
    /// How many of those haven't had a turn since the latest message.
    behind: usize,
    left_in_part: usize,
    next_part: Option<Instant>,
}

/// One connection's place in the room.
pub(super) struct Reader {
    /// The member that the connection acts for.
    pub player: Option<PlayerId>,
    pub stage: Stage,
    /// The size of its answers that wait for a commit.
    pub uncommitted_bytes: usize,
    /// Its place among the broadcasts, from its `joined` on.
    next: Option<Position>,
    /// Private messages and its exit, each with the position of the broadcast that it must precede.
    private: Vec<(Position, Private)>,
    private_bytes: usize,
    is_urgent: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// Its `joined`, or its refusal, waits for a commit.
    Entering,
    Inside,
    /// The answer to its `leave` waits for a commit.
    Leaving,
    /// Only its exit and what precedes that are left to read.
    Gone,
}

/// An encoded event.
#[derive(Clone)]
pub(super) enum Text {
    Whole(String),
    /// Pieces that other messages may share.
    Pieces(Vec<Bytes>),
}

enum Private {
    Message(Text),
    Exit(Exit),
}

impl Text {
    pub fn len(&self) -> usize {
        match self {
            Self::Whole(text) => text.len(),
            Self::Pieces(pieces) => pieces.iter().map(Bytes::len).sum(),
        }
    }

    pub fn write(self, out: &mut Frames) {
        match self {
            Self::Whole(text) => out.push(&text),
            Self::Pieces(pieces) => out.push_pieces(pieces),
        }
    }
}

impl Feed {
    /// A reader that gets no broadcast until it is [let in](Feed::let_in).
    pub fn add(&mut self, player: Option<PlayerId>) -> ConnectionId {
        let id = self.readers.insert(Reader {
            player,
            stage: Stage::Entering,
            uncommitted_bytes: 0,
            next: None,
            private: Vec::new(),
            private_bytes: 0,
            is_urgent: false,
        });
        self.turns.push_back(id);
        id
    }

    pub fn let_in(&mut self, id: ConnectionId) {
        let reader = &mut self.readers[id];
        if reader.stage == Stage::Entering {
            reader.stage = Stage::Inside;
            reader.next = Some(self.broadcasts.follow());
        }
    }

    pub fn remove(&mut self, id: ConnectionId) -> Reader {
        self.urgent.retain(|&other| other != id);
        self.turns.retain(|&other| other != id);
        self.behind = self.behind.min(self.turns.len());
        let reader = self.readers.remove(id);
        if let Some(next) = reader.next {
            self.broadcasts.unfollow(next);
        }
        reader
    }

    pub fn publish(&mut self, text: Text) {
        self.broadcasts.push(text);
        self.behind = self.turns.len();
    }

    /// Gives a message to each reader that is in the room as a member of `audience`.
    pub fn publish_to(&mut self, audience: &Audience, text: &Text) {
        let end = self.broadcasts.end();
        for (_, reader) in &mut self.readers {
            if reader.has_entered() && reader.player.is_some_and(|it| audience.includes(it)) {
                reader.queue(end, text.clone());
            }
        }
        self.behind = self.turns.len();
    }

    /// Gives one reader a message, after all that has been published.
    pub fn send(&mut self, id: ConnectionId, text: Text) {
        self.readers[id].queue(self.broadcasts.end(), text);
    }

    /// Lets a reader skip the queue for its next flush.
    pub fn hurry(&mut self, id: ConnectionId) {
        if !std::mem::replace(&mut self.readers[id].is_urgent, true) {
            self.urgent.push(id);
        }
    }

    /// Ends a connection's stay, after all that it has been given.
    pub fn dismiss(&mut self, id: ConnectionId, exit: Exit) {
        let reader = &mut self.readers[id];
        if std::mem::replace(&mut reader.stage, Stage::Gone) != Stage::Gone {
            reader.player = None;
            reader.private.push((self.broadcasts.end(), Private::Exit(exit)));
            self.hurry(id);
        }
    }

    /// The connection that acts for `player`.
    pub fn connection_of(&self, player: PlayerId) -> Option<ConnectionId> {
        self.readers.iter().find(|(_, reader)| reader.player == Some(player)).map(|(id, _)| id)
    }

    /// Gives `out` all that a reader hasn't read, up to its exit if it has one.
    pub fn read(&mut self, id: ConnectionId, out: &mut Frames) -> Result<(), Exit> {
        let Self { broadcasts, readers, .. } = self;
        let Reader { next, private, private_bytes, .. } = &mut readers[id];
        let private = std::mem::take(private);
        let has_missed_some = next.is_some_and(|next| next < broadcasts.start());
        if std::mem::take(private_bytes) > CAPACITY_BYTES || has_missed_some {
            // It must not come back if it was meant to stay away.
            return Err(match private.last() {
                Some(&(_, Private::Exit(exit @ Exit::Close(_)))) => exit,
                _ => Exit::Close(Dismissal::TOO_SLOW),
            });
        }
        let mut from = next.unwrap_or(broadcasts.end());
        for (position, item) in private {
            if position > from {
                broadcasts.copy(std::mem::replace(&mut from, position), position, out);
            }
            match item {
                Private::Message(text) => text.write(out),
                Private::Exit(exit) => return Err(exit),
            }
        }
        if let Some(next) = next.as_mut().filter(|next| **next < broadcasts.end()) {
            broadcasts.copy(from, broadcasts.end(), out);
            broadcasts.unfollow(*next);
            *next = broadcasts.follow();
        }
        Ok(())
    }

    /// Whether any reader is due for a flush, whatever the time.
    pub fn wants_flush(&self) -> bool {
        !self.urgent.is_empty() || self.behind > 0 && (!self.is_crowd() || self.next_part.is_none())
    }

    /// When the next part of a crowd is due.
    pub fn deadline(&self) -> Option<Instant> {
        self.next_part.filter(|_| self.behind > 0 && self.is_crowd())
    }

    /// The next reader that is due for a flush.
    pub fn next_to_flush(&mut self, now: Instant) -> Option<ConnectionId> {
        if let Some(id) = self.urgent.pop() {
            self.readers[id].is_urgent = false;
            return Some(id);
        }
        if self.behind == 0 {
            self.left_in_part = 0;
            return None;
        }
        if self.is_crowd() {
            if self.left_in_part == 0 && self.next_part.is_none_or(|due| due <= now) {
                self.left_in_part = self.turns.len().div_ceil(MOST_PARTS).max(SMALL_ROOM);
                // A timer that rings a little late doesn't push the later parts back.
                let due = self.next_part.filter(|&due| now < due + PART_INTERVAL);
                self.next_part = Some(due.unwrap_or(now) + PART_INTERVAL);
            }
            self.left_in_part = self.left_in_part.checked_sub(1)?;
        }
        self.behind -= 1;
        self.turns.rotate_left(1);
        self.turns.back().copied()
    }

    fn is_crowd(&self) -> bool {
        self.turns.len() > SMALL_ROOM
    }
}

impl Reader {
    /// Whether it has been sent a `joined`.
    pub fn has_entered(&self) -> bool {
        self.next.is_some()
    }

    fn queue(&mut self, position: Position, text: Text) {
        if self.stage == Stage::Gone {
            return;
        }
        self.private_bytes += text.len();
        if self.private_bytes <= CAPACITY_BYTES {
            self.private.push((position, Private::Message(text)));
        } else {
            self.private = Vec::new();
        }
    }
}

#[cfg(test)]
mod tests {
    use cosweep_protocol::MAX_EVENT_BYTES;

    use super::*;
    use crate::live_room::harness::texts;

    const TOO_SLOW: Result<Vec<String>, Exit> = Err(Exit::Close(Dismissal::TOO_SLOW));

    fn member(feed: &mut Feed) -> ConnectionId {
        let id = feed.add(Some(PlayerId(1)));
        feed.let_in(id);
        id
    }

    fn text(text: &str) -> Text {
        Text::Whole(text.to_owned())
    }

    fn read(feed: &mut Feed, id: ConnectionId) -> Result<Vec<String>, Exit> {
        let mut frames = Frames::default();
        feed.read(id, &mut frames).map(|()| texts(frames))
    }

    fn kept_bytes(feed: &Feed) -> usize {
        (feed.broadcasts.end() - feed.broadcasts.start()) as usize
    }

    #[test]
    fn private_messages_keep_their_place_and_only_what_is_unread_is_kept() {
        let mut feed = Feed::default();
        let early = member(&mut feed);
        feed.publish(text("one"));
        feed.send(early, text("private"));
        let (late, leaver) = (member(&mut feed), member(&mut feed));
        feed.publish(text("two"));

        assert_eq!(read(&mut feed, early).unwrap(), ["one", "private", "two"]);
        assert_eq!(read(&mut feed, late).unwrap(), ["two"]);
        assert_eq!(kept_bytes(&feed), 2 + "two".len());
        feed.remove(leaver);
        assert_eq!(kept_bytes(&feed), 0);
    }

    #[test]
    fn private_messages_are_bounded_like_broadcasts() {
        let mut feed = Feed::default();
        let stalled = member(&mut feed);
        (0..10).for_each(|_| feed.send(stalled, text(&"x".repeat(MAX_EVENT_BYTES))));
        assert!(feed.readers[stalled].private.is_empty());
        assert_eq!(read(&mut feed, stalled), TOO_SLOW);
    }

    #[test]
    fn a_stalled_reader_is_told_rather_than_skipped_ahead() {
        let mut feed = Feed::default();
        let (quick, stalled) = (member(&mut feed), member(&mut feed));
        for _ in 0..10 {
            feed.publish(text(&"x".repeat(MAX_EVENT_BYTES)));
            assert_eq!(read(&mut feed, quick).unwrap().len(), 1);
            assert!(kept_bytes(&feed) <= CAPACITY_BYTES);
        }
        assert_eq!(read(&mut feed, stalled), TOO_SLOW);
        feed.remove(stalled);
        assert_eq!(kept_bytes(&feed), 0);
    }

    #[test]
    fn an_answer_goes_first_and_any_crowd_is_reached_in_a_fixed_number_of_parts() {
        for (members, expected_parts) in [(4, 1), (32, 1), (100, 4), (1000, 17), (9999, 17)] {
            let mut feed = Feed::default();
            let ids: Vec<_> = (0..members).map(|_| member(&mut feed)).collect();
            feed.publish(text("news"));
            feed.hurry(ids[3]);
            let mut flushed = Vec::new();
            let mut parts = 0;
            let mut due = Some(Instant::now());
            while let Some(now) = due {
                flushed.extend(std::iter::from_fn(|| feed.next_to_flush(now)));
                parts += 1;
                due = feed.deadline();
            }
            assert_eq!((flushed[0], &flushed[1..], parts), (ids[3], &ids[..], expected_parts));
        }
    }
}
