//! A room's one order of events: a log of encoded messages, which each connection reads at its own
//! pace. Publishing never waits for a reader, and costs nothing for one who is already behind.

use std::task::Waker;

use cosweep_protocol::{PlayerId, close};
use cosweep_room::Audience;
use cosweep_socket::Frames;
use slab::Slab;

use super::log::{CAPACITY_BYTES, Log, Position};
use super::wakes::Wakes;
use super::{Dismissal, Parting};

const TOO_SLOW: Dismissal =
    Dismissal { code: close::TOO_SLOW, reason: "too far behind; resume to catch up" };

pub(super) type ReaderId = usize;

#[derive(Default)]
pub(super) struct Feed {
    log: Log,
    pub readers: Slab<Reader>,
    pub wakes: Wakes,
}

/// One connection's place in the room.
pub(super) struct Reader {
    /// Whom it acts for, until it is parted from the room.
    pub player: Option<PlayerId>,
    /// The size of its answers that wait for a commit.
    pub held_bytes: usize,
    /// Its `joined`, or the answer to its `leave`, waits for a commit.
    pub is_entering_or_leaving: bool,
    /// Its place in the log, once it follows that.
    next: Option<Position>,
    /// What is for it alone, each after the log up to a position.
    letters: Vec<(Position, Result<String, Parting>)>,
    letter_bytes: usize,
}

impl Feed {
    /// A reader that gets nothing of the log until it [follows](Feed::follow).
    pub fn add(&mut self, player: PlayerId) -> ReaderId {
        let (player, letters) = (Some(player), Vec::new());
        let id = self.readers.insert(Reader {
            player,
            held_bytes: 0,
            is_entering_or_leaving: true,
            next: None,
            letters,
            letter_bytes: 0,
        });
        self.wakes.add(id);
        id
    }

    pub fn follow(&mut self, id: ReaderId) {
        self.readers[id].next = Some(self.log.follow());
    }

    pub fn remove(&mut self, id: ReaderId) -> Reader {
        self.wakes.remove(id);
        let reader = self.readers.remove(id);
        if let Some(next) = reader.next {
            self.log.unfollow(next);
        }
        reader
    }

    pub fn publish(&mut self, text: &str) {
        self.log.push(text);
        self.wakes.note_news();
    }

    /// Gives one reader a message, after all that has been published.
    pub fn send(&mut self, id: ReaderId, text: String) {
        let reader = &mut self.readers[id];
        reader.letter_bytes += text.len();
        if reader.letter_bytes <= CAPACITY_BYTES {
            reader.letters.push((self.log.end(), Ok(text)));
        } else if reader.letters.last().is_none_or(|(_, letter)| letter.is_ok()) {
            reader.letters = vec![(0, Err(Parting::Dismissed(TOO_SLOW)))];
        }
        self.wakes.wake(id);
    }

    /// The same, for each reader that follows the room as a member of `audience`.
    pub fn send_to(&mut self, audience: &Audience, text: &str) {
        let is_meant = |reader: &Reader| {
            reader.next.is_some() && reader.player.is_some_and(|player| audience.includes(player))
        };
        let meant: Vec<ReaderId> =
            self.readers.iter().filter(|(_, reader)| is_meant(reader)).map(|(id, _)| id).collect();
        for id in meant {
            self.send(id, text.to_owned());
        }
    }

    /// Ends the reading of those that `is_meant` picks, after all that they have been given.
    pub fn part(&mut self, parting: Parting, is_meant: impl Fn(ReaderId, &Reader) -> bool) {
        for (id, reader) in &mut self.readers {
            if is_meant(id, reader) && reader.player.take().is_some() {
                reader.letters.push((self.log.end(), Err(parting)));
                self.wakes.wake(id);
            }
        }
    }

    /// Gives `out` all that a reader hasn't read, unless some of it is gone.
    pub fn read(&mut self, id: ReaderId, out: &mut Frames) -> Result<(), Parting> {
        let Self { log, readers, .. } = self;
        readers[id].letter_bytes = 0;
        let (letters, next) = (std::mem::take(&mut readers[id].letters), &mut readers[id].next);
        if next.is_some_and(|next| next < log.start()) {
            // It must not come back if it was meant to stay away.
            let parting = letters.into_iter().find_map(|(_, letter)| letter.err());
            let dismissal = parting.filter(|&it| it != Parting::Outside);
            return Err(dismissal.unwrap_or(Parting::Dismissed(TOO_SLOW)));
        }
        let mut from = next.unwrap_or(log.end());
        for (position, letter) in letters {
            if position > from {
                log.copy(std::mem::replace(&mut from, position), position, out);
            }
            out.push(&letter?);
        }
        if let Some(next) = next.as_mut().filter(|next| **next < log.end()) {
            log.copy(from, log.end(), out);
            log.unfollow(*next);
            *next = log.follow();
        }
        Ok(())
    }

    /// Reads, unless that is better put off, and has `waker` woken when there is more.
    pub fn read_and_wait(
        &mut self,
        id: ReaderId,
        waker: &Waker,
        out: &mut Frames,
    ) -> Result<(), Parting> {
        let is_put_off = self.wakes.puts_off(id);
        self.wakes.wait(id, waker);
        if is_put_off { Ok(()) } else { self.read(id, out) }
    }
}

#[cfg(test)]
mod tests {
    use cosweep_protocol::MAX_EVENT_BYTES;

    use super::*;
    use crate::live::tests::texts;

    fn follower(feed: &mut Feed) -> ReaderId {
        let id = feed.add(PlayerId(1));
        feed.follow(id);
        id
    }

    fn read(feed: &mut Feed, id: ReaderId) -> Result<Vec<String>, Parting> {
        let mut frames = Frames::default();
        feed.read(id, &mut frames).map(|()| texts(frames))
    }

    fn kept_bytes(feed: &Feed) -> usize {
        (feed.log.end() - feed.log.start()) as usize
    }

    #[test]
    fn letters_keep_their_place_and_the_log_keeps_only_what_is_unread() {
        let mut feed = Feed::default();
        let early = follower(&mut feed);
        feed.publish("one");
        feed.send(early, "private".into());
        let (late, leaver) = (follower(&mut feed), follower(&mut feed));
        feed.publish("two");

        assert_eq!(read(&mut feed, early).unwrap(), ["one", "private", "two"]);
        assert_eq!(read(&mut feed, late).unwrap(), ["two"]);
        assert_eq!(kept_bytes(&feed), 2 + "two".len());
        feed.remove(leaver);
        assert_eq!(kept_bytes(&feed), 0);
    }

    #[test]
    fn letters_are_bounded_like_the_log() {
        let mut feed = Feed::default();
        let stalled = follower(&mut feed);
        (0..10).for_each(|_| feed.send(stalled, "x".repeat(MAX_EVENT_BYTES)));
        assert_eq!(feed.readers[stalled].letters.len(), 1);
        assert_eq!(read(&mut feed, stalled), Err(Parting::Dismissed(TOO_SLOW)));
    }

    #[test]
    fn a_stalled_reader_is_told_rather_than_skipped_ahead() {
        let mut feed = Feed::default();
        let (quick, stalled) = (follower(&mut feed), follower(&mut feed));
        for _ in 0..10 {
            feed.publish(&"x".repeat(MAX_EVENT_BYTES));
            assert_eq!(read(&mut feed, quick).unwrap().len(), 1);
            assert!(kept_bytes(&feed) <= CAPACITY_BYTES);
        }
        assert_eq!(read(&mut feed, stalled), Err(Parting::Dismissed(TOO_SLOW)));
        feed.remove(stalled);
        assert_eq!(kept_bytes(&feed), 0);
    }
}
