//! A room's one order of events: a log of encoded messages, which each connection reads at its own
//! pace. Publishing never waits for a reader, and costs nothing for one who is already behind.

use std::collections::VecDeque;
use std::task::Waker;

use cosweep_protocol::{MAX_EVENT_BYTES, PlayerId, close};
use cosweep_socket::Utf8Bytes;
use slab::Slab;

use super::{Dismissal, Outbox, Parting};

/// The most that the log holds for its slowest reader.
const CAPACITY_BYTES: usize = 4 * MAX_EVENT_BYTES;
/// After a burst, a queue gives back its space beyond this many items.
pub(super) const RESTING_ITEMS: usize = 16;
const TOO_SLOW: Dismissal =
    Dismissal { code: close::TOO_SLOW, reason: "too far behind; resume to catch up" };

pub(super) type ReaderId = usize;

#[derive(Default)]
pub(super) struct Feed {
    log: Log,
    pub readers: Slab<Reader>,
    /// The readers to wake at the next message to all.
    waiting: Vec<ReaderId>,
}

#[derive(Default)]
struct Log {
    entries: VecDeque<Entry>,
    /// The position of `entries[0]`.
    first: u64,
    bytes: usize,
    followers: usize,
}

struct Entry {
    text: Utf8Bytes,
    unread_by: usize,
}

/// One connection's place in the room.
pub(super) struct Reader {
    /// Whom it acts for, until it is parted from the room.
    pub player: Option<PlayerId>,
    /// The size of its answers that wait for a commit.
    pub held_bytes: usize,
    /// Its `joined`, or the answer to its `leave`, waits for a commit.
    pub is_in_doorway: bool,
    /// Its place in the log, once it follows that.
    next: Option<u64>,
    /// What is for it alone, each after the log up to a position.
    letters: VecDeque<(u64, Result<Utf8Bytes, Parting>)>,
    waker: Option<Waker>,
    is_waiting: bool,
}

impl Feed {
    /// A reader that gets nothing of the log until it [follows](Feed::follow).
    pub fn add(&mut self, player: PlayerId) -> ReaderId {
        let (next, letters, waker) = Default::default();
        let player = Some(player);
        self.readers.insert(Reader {
            player,
            held_bytes: 0,
            is_in_doorway: true,
            next,
            letters,
            waker,
            is_waiting: false,
        })
    }

    pub fn follow(&mut self, id: ReaderId) {
        self.readers[id].next = Some(self.log.end());
        self.log.followers += 1;
    }

    pub fn remove(&mut self, id: ReaderId) -> Reader {
        let reader = self.readers.remove(id);
        if let Some(next) = reader.next {
            self.log.followers -= 1;
            self.log.read(next, self.log.end(), &mut drop);
        }
        reader
    }

    pub fn publish(&mut self, text: Utf8Bytes) {
        self.log.bytes += text.len();
        self.log.entries.push_back(Entry { text, unread_by: self.log.followers });
        self.log.trim();
        for id in self.waiting.drain(..) {
            if let Some(reader) = self.readers.get_mut(id) {
                reader.is_waiting = false;
                reader.wake();
            }
        }
    }

    /// Gives one reader a message, after all that has been published.
    pub fn send(&mut self, id: ReaderId, text: Utf8Bytes) {
        self.readers[id].post(self.log.end(), Ok(text));
    }

    /// Ends the reading of those that `is_meant` picks, after all that they have been given.
    pub fn part(&mut self, parting: Parting, is_meant: impl Fn(ReaderId, &Reader) -> bool) {
        for (id, reader) in &mut self.readers {
            if is_meant(id, reader) && reader.player.take().is_some() {
                reader.post(self.log.end(), Err(parting));
            }
        }
    }

    /// Gives `out` all that a reader hasn't read, unless some of it is gone.
    pub fn read(&mut self, id: ReaderId, out: &mut Outbox) -> Result<(), Parting> {
        let reader = &mut self.readers[id];
        loop {
            let letter = reader.letters.pop_front();
            let until = letter.as_ref().map_or(self.log.end(), |&(position, _)| position);
            if let Some(next) = &mut reader.next {
                if *next < self.log.first {
                    // It must not come back if it was meant to stay away.
                    let parting = letter
                        .into_iter()
                        .chain(reader.letters.drain(..))
                        .find_map(|it| it.1.err());
                    return Err(parting
                        .filter(|&it| it != Parting::Outside)
                        .unwrap_or(Parting::Dismissed(TOO_SLOW)));
                }
                self.log.read(std::mem::replace(next, until), until, out);
            }
            let Some((_, letter)) = letter else { break };
            out(letter?);
        }
        reader.letters.shrink_to(RESTING_ITEMS);
        Ok(())
    }

    /// Has `waker` woken when there is more for a reader.
    pub fn wait(&mut self, id: ReaderId, waker: &Waker) {
        let reader = &mut self.readers[id];
        reader.waker.get_or_insert_with(|| waker.clone());
        if !std::mem::replace(&mut reader.is_waiting, true) {
            self.waiting.push(id);
        }
    }

    /// Spares a reader whose task is running the wake-up for its own request.
    pub fn stop_waiting(&mut self, id: ReaderId) {
        self.readers[id].waker = None;
    }
}

impl Reader {
    fn post(&mut self, position: u64, letter: Result<Utf8Bytes, Parting>) {
        self.letters.push_back((position, letter));
        self.wake();
    }

    pub fn wake(&mut self) {
        if let Some(waker) = self.waker.take() {
            waker.wake();
        }
    }
}

impl Log {
    fn end(&self) -> u64 {
        self.first + self.entries.len() as u64
    }

    fn read(&mut self, from: u64, until: u64, out: &mut Outbox) {
        let index = |position: u64| position.saturating_sub(self.first) as usize;
        for entry in self.entries.range_mut(index(from)..index(until)) {
            entry.unread_by -= 1;
            out(entry.text.clone());
        }
        self.trim();
    }

    fn trim(&mut self) {
        while let Some(entry) =
            self.entries.pop_front_if(|entry| entry.unread_by == 0 || self.bytes > CAPACITY_BYTES)
        {
            self.bytes -= entry.text.len();
            self.first += 1;
        }
        if self.entries.is_empty() {
            self.entries.shrink_to(RESTING_ITEMS);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn follower(feed: &mut Feed) -> ReaderId {
        let id = feed.add(PlayerId(1));
        feed.follow(id);
        id
    }

    fn read(feed: &mut Feed, id: ReaderId) -> Result<Vec<Utf8Bytes>, Parting> {
        let mut texts = Vec::new();
        feed.read(id, &mut |text| texts.push(text)).map(|()| texts)
    }

    #[test]
    fn readers_share_the_bytes_and_the_log_keeps_only_what_is_unread() {
        let mut feed = Feed::default();
        let early = follower(&mut feed);
        feed.publish(String::from("one").into());
        feed.send(early, "private".into());
        let (late, leaver) = (follower(&mut feed), follower(&mut feed));
        feed.publish(String::from("two").into());

        let (early, late) = (read(&mut feed, early).unwrap(), read(&mut feed, late).unwrap());
        assert_eq!(early, ["one", "private", "two"]);
        assert_eq!((late.len(), late[0].as_ptr(), feed.log.bytes), (1, early[2].as_ptr(), 3));
        feed.remove(leaver);
        assert_eq!((feed.log.entries.len(), feed.log.bytes), (0, 0));
    }

    #[test]
    fn a_stalled_reader_is_told_rather_than_skipped_ahead() {
        let mut feed = Feed::default();
        let (quick, stalled) = (follower(&mut feed), follower(&mut feed));
        for _ in 0..10 {
            feed.publish("x".repeat(MAX_EVENT_BYTES).into());
            assert_eq!(read(&mut feed, quick).unwrap().len(), 1);
            assert!(feed.log.bytes <= CAPACITY_BYTES);
        }
        assert_eq!(read(&mut feed, stalled), Err(Parting::Dismissed(TOO_SLOW)));
        feed.remove(stalled);
        assert_eq!(feed.log.bytes, 0);
    }
}
