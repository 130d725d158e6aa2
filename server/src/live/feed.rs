//! A room's one order of events: a log of encoded messages, which each connection reads at its own
//! pace. Publishing never waits for a reader, and costs nothing for one who is already behind.

use std::collections::VecDeque;
use std::task::Waker;

use cosweep_protocol::MAX_EVENT_BYTES;
use cosweep_socket::Utf8Bytes;

use super::Outbox;

/// The most that the log holds for its slowest reader.
const CAPACITY_BYTES: usize = 4 * MAX_EVENT_BYTES;
/// After a burst, the log gives back the room for entries beyond this many.
const RESTING_ENTRIES: usize = 64;

#[derive(Default)]
pub(super) struct Feed {
    log: VecDeque<Entry>,
    /// The position of `log[0]`.
    first: u64,
    bytes: usize,
    readers: usize,
    waiting: Vec<Waker>,
    /// Counts how often `waiting` has been emptied.
    round: u64,
}

struct Entry {
    text: Utf8Bytes,
    unread_by: usize,
}

/// One reader's place. It must be given back with [`Feed::unsubscribe`].
pub(super) struct Cursor {
    next: u64,
    /// The round in which the reader's waker joined `waiting`, and its index there.
    waiting: Option<(u64, usize)>,
}

/// The log has dropped messages that a reader hadn't read.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Lagged;

impl Feed {
    /// A cursor at the end of the log.
    pub fn subscribe(&mut self) -> Cursor {
        self.readers += 1;
        Cursor { next: self.end(), waiting: None }
    }

    pub fn unsubscribe(&mut self, cursor: &mut Cursor) {
        self.readers -= 1;
        self.advance(cursor, &mut drop);
    }

    pub fn publish(&mut self, text: Utf8Bytes) {
        self.bytes += text.len();
        self.log.push_back(Entry { text, unread_by: self.readers });
        self.trim();
    }

    /// Wakes the readers that wait, but for `awake`, whose task is the one that is running.
    pub fn wake(&mut self, awake: Option<&Cursor>) {
        let skipped = awake.and_then(|cursor| cursor.waiting);
        for (index, waker) in self.waiting.drain(..).enumerate() {
            if skipped != Some((self.round, index)) {
                waker.wake();
            }
        }
        self.round += 1;
    }

    /// Gives `out` all that `cursor` hasn't read, unless some of it is gone.
    pub fn read(&mut self, cursor: &mut Cursor, out: &mut Outbox) -> Result<(), Lagged> {
        if cursor.next < self.first {
            return Err(Lagged);
        }
        self.advance(cursor, out);
        Ok(())
    }

    /// Has the next [`Feed::wake`] wake `waker`. A cursor stays with one task.
    pub fn wait(&mut self, cursor: &mut Cursor, waker: &Waker) {
        if cursor.waiting.is_none_or(|(round, _)| round != self.round) {
            cursor.waiting = Some((self.round, self.waiting.len()));
            self.waiting.push(waker.clone());
        }
    }

    fn end(&self) -> u64 {
        self.first + self.log.len() as u64
    }

    fn advance(&mut self, cursor: &mut Cursor, out: &mut Outbox) {
        for entry in self.log.range_mut(cursor.next.saturating_sub(self.first) as usize..) {
            entry.unread_by -= 1;
            out(entry.text.clone());
        }
        cursor.next = self.end();
        self.trim();
    }

    fn trim(&mut self) {
        while let Some(entry) =
            self.log.pop_front_if(|entry| entry.unread_by == 0 || self.bytes > CAPACITY_BYTES)
        {
            self.bytes -= entry.text.len();
            self.first += 1;
        }
        if self.log.is_empty() {
            self.log.shrink_to(RESTING_ENTRIES);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(feed: &mut Feed, cursor: &mut Cursor) -> Result<Vec<Utf8Bytes>, Lagged> {
        let mut texts = Vec::new();
        feed.read(cursor, &mut |text| texts.push(text)).map(|()| texts)
    }

    #[test]
    fn readers_share_the_bytes_and_the_log_keeps_only_what_is_unread() {
        let mut feed = Feed::default();
        let mut early = feed.subscribe();
        feed.publish(String::from("one").into());
        let (mut late, mut leaver) = (feed.subscribe(), feed.subscribe());
        feed.publish(String::from("two").into());

        let early = read(&mut feed, &mut early).unwrap();
        let late = read(&mut feed, &mut late).unwrap();
        assert_eq!((early.len(), late.len(), feed.bytes), (2, 1, 3));
        assert_eq!(early[1].as_ptr(), late[0].as_ptr());
        feed.unsubscribe(&mut leaver);
        assert_eq!((feed.log.len(), feed.bytes), (0, 0));
    }

    #[test]
    fn a_stalled_reader_is_told_rather_than_skipped_ahead() {
        let mut feed = Feed::default();
        let (mut quick, mut stalled) = (feed.subscribe(), feed.subscribe());
        for _ in 0..10 {
            feed.publish("x".repeat(MAX_EVENT_BYTES).into());
            assert_eq!(read(&mut feed, &mut quick).unwrap().len(), 1);
            assert!(feed.bytes <= CAPACITY_BYTES);
        }
        assert_eq!(read(&mut feed, &mut stalled), Err(Lagged));
        feed.unsubscribe(&mut stalled);
        assert_eq!(feed.bytes, 0);
    }
}
