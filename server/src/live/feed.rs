//! A room's one order of events: a log of encoded messages, which each connection reads at its own
//! pace. Publishing never waits for a reader, and costs nothing for one who is already behind.

use std::collections::VecDeque;
use std::task::Waker;
use std::time::Duration;

use cosweep_protocol::{PlayerId, close};
use cosweep_socket::Frames;
use slab::Slab;

use super::log::{Log, Position};
use super::{Dismissal, Parting};

/// A room of up to this many connections tells all of them at once.
const SMALL_ROOM: usize = 32;
/// A crowd is told in turns, one every so often. Each member then gets in one write all that has
/// gathered since their last turn, and no actor's answer waits behind a thousand writes.
pub(super) const TURN: Duration = Duration::from_millis(2);
/// This many turns reach every member of the largest crowd.
const TURNS_FOR_ALL: usize = 20;

const TOO_SLOW: Dismissal =
    Dismissal { code: close::TOO_SLOW, reason: "too far behind; resume to catch up" };

pub(super) type ReaderId = usize;

#[derive(Default)]
pub(super) struct Feed {
    log: Log,
    pub readers: Slab<Reader>,
    /// The readers that had read everything, longest ago first.
    waiting: VecDeque<ReaderId>,
    /// How many of those have news by now.
    behind: usize,
    /// [`Feed::take_turn`] is to be called after each [`TURN`].
    pub is_taking_turns: bool,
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
    next: Option<Position>,
    /// What is for it alone, each after the log up to a position.
    letters: Vec<(Position, Result<String, Parting>)>,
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
        self.readers[id].next = Some(self.log.follow());
    }

    pub fn remove(&mut self, id: ReaderId) -> Reader {
        let reader = self.readers.remove(id);
        if let Some(next) = reader.next {
            self.log.unfollow(next);
        }
        reader
    }

    pub fn publish(&mut self, text: &str) {
        self.log.push(text);
        self.behind = self.waiting.len();
        if self.readers.len() <= SMALL_ROOM {
            self.wake_next(self.behind);
        } else {
            self.is_taking_turns = true;
        }
    }

    /// Wakes the next few of a crowd, and returns whether there were any.
    pub fn take_turn(&mut self) -> bool {
        self.is_taking_turns = self.behind > 0;
        self.wake_next(self.readers.len().div_ceil(TURNS_FOR_ALL).max(SMALL_ROOM).min(self.behind));
        self.is_taking_turns
    }

    fn wake_next(&mut self, count: usize) {
        self.behind -= count;
        for id in self.waiting.drain(..count) {
            if let Some(reader) = self.readers.get_mut(id) {
                reader.is_waiting = false;
                reader.wake();
            }
        }
    }

    /// Gives one reader a message, after all that has been published.
    pub fn send(&mut self, id: ReaderId, text: String) {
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
    pub fn read(&mut self, id: ReaderId, out: &mut Frames) -> Result<(), Parting> {
        let Self { log, readers, .. } = self;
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

    /// Has `waker` woken when there is more for a reader.
    pub fn wait(&mut self, id: ReaderId, waker: &Waker) {
        let reader = &mut self.readers[id];
        reader.waker.get_or_insert_with(|| waker.clone());
        if !std::mem::replace(&mut reader.is_waiting, true) {
            self.waiting.push_back(id);
        }
    }

    /// Spares a reader whose task is running the wake-up for its own request.
    pub fn stop_waiting(&mut self, id: ReaderId) {
        self.readers[id].waker = None;
    }
}

impl Reader {
    fn post(&mut self, position: Position, letter: Result<String, Parting>) {
        self.letters.push((position, letter));
        self.wake();
    }

    pub fn wake(&mut self) {
        if let Some(waker) = self.waker.take() {
            waker.wake();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::task::Wake;

    use cosweep_protocol::MAX_EVENT_BYTES;

    use super::*;
    use crate::live::log::CAPACITY_BYTES;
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

    struct Wakes(AtomicUsize);

    impl Wake for Wakes {
        fn wake(self: Arc<Self>) {
            self.0.fetch_add(1, Relaxed);
        }
    }

    #[test]
    fn a_small_room_is_woken_at_once_and_a_crowd_in_turns() {
        for (members, turns) in [(SMALL_ROOM, 0), (100, 4), (1000, TURNS_FOR_ALL)] {
            let (mut feed, wakes) = (Feed::default(), Arc::new(Wakes(0.into())));
            for _ in 0..members {
                let id = follower(&mut feed);
                feed.wait(id, &Arc::clone(&wakes).into());
            }
            feed.publish("news");
            let later = std::iter::from_fn(|| feed.take_turn().then_some(())).count();
            assert_eq!((later, wakes.0.load(Relaxed)), (turns, members));
        }
    }
}
