//! When a room's connections are woken for its news. A write costs the kernel far more than a move
//! costs the room, so the aim is few writes, and no answer that waits for a clock.
//!
//! - A small room is woken as soon as the requests that have already come are carried out.
//! - A crowd is woken in turns. Each member gets all that has gathered since their last turn in one
//!   write, and no actor's answer waits behind a thousand others.

use std::collections::VecDeque;
use std::task::Waker;
use std::time::Duration;

use super::feed::ReaderId;

/// A room with more connections is a crowd.
const SMALL_ROOM: usize = 32;
/// The time between a crowd's turns.
pub(super) const TURN: Duration = Duration::from_millis(3);
/// This many turns reach every member of any crowd.
const TURNS_FOR_ALL: usize = 17;

#[derive(Default)]
pub(super) struct Wakes {
    by_reader: Vec<Sleeper>,
    readers: usize,
    /// The readers that had read everything, longest ago first.
    waiting: VecDeque<ReaderId>,
    /// How many of those have news by now.
    behind: usize,
    /// How many have spoken since they were last woken.
    speakers: usize,
    is_taking_turns: bool,
}

#[derive(Default)]
struct Sleeper {
    waker: Option<Waker>,
    is_waiting: bool,
    has_spoken: bool,
}

impl Wakes {
    pub fn add(&mut self, id: ReaderId) {
        self.by_reader.resize_with(self.by_reader.len().max(id + 1), Sleeper::default);
        self.readers += 1;
    }

    /// Any place in the queue stays, for the next reader with this id.
    pub fn remove(&mut self, id: ReaderId) {
        self.by_reader[id].waker = None;
        self.speakers -= usize::from(std::mem::take(&mut self.by_reader[id].has_spoken));
        self.readers -= 1;
    }

    pub fn wait(&mut self, id: ReaderId, waker: &Waker) {
        let sleeper = &mut self.by_reader[id];
        sleeper.waker.get_or_insert_with(|| waker.clone());
        if !std::mem::replace(&mut sleeper.is_waiting, true) {
            self.waiting.push_back(id);
        }
    }

    /// Spares a reader whose task is running the wake-up for its own request.
    pub fn stop_waiting(&mut self, id: ReaderId) {
        self.by_reader[id].waker = None;
    }

    /// Wakes one reader, whatever its turn.
    pub fn wake(&mut self, id: ReaderId) {
        if let Some(waker) = self.by_reader[id].waker.take() {
            waker.wake();
        }
    }

    pub fn note_news(&mut self) {
        self.behind = self.waiting.len();
    }

    /// A reader's request has made news, and other requests may be about to.
    pub fn note_speaker(&mut self, id: ReaderId) {
        self.speakers += usize::from(!std::mem::replace(&mut self.by_reader[id].has_spoken, true));
    }

    /// Whether a reader is about to be woken with the rest of its room, and should write only then.
    pub fn puts_off(&self, id: ReaderId) -> bool {
        let Sleeper { is_waiting, has_spoken, .. } = self.by_reader[id];
        is_waiting && has_spoken && self.behind > 0 && !self.is_crowd()
    }

    pub fn is_crowd(&self) -> bool {
        self.readers > SMALL_ROOM
    }

    /// Acts on any news. Returns whether the caller is to start calling [`Wakes::take_turn`].
    pub fn dispatch(&mut self) -> bool {
        if self.behind == 0 {
            return false;
        }
        let expects_more = (1..self.readers).contains(&self.speakers);
        if self.is_crowd() || expects_more {
            return !std::mem::replace(&mut self.is_taking_turns, true);
        }
        self.wake_next(self.waiting.len());
        false
    }

    /// Wakes a small room, or the next few of a crowd. Returns whether another turn is needed.
    pub fn take_turn(&mut self) -> bool {
        let share = self.readers.div_ceil(TURNS_FOR_ALL).max(SMALL_ROOM);
        match self.behind {
            0 => {}
            behind if self.is_crowd() => self.wake_next(share.min(behind)),
            _ => self.wake_next(self.waiting.len()),
        }
        self.is_taking_turns = self.behind > 0;
        self.is_taking_turns
    }

    fn wake_next(&mut self, count: usize) {
        self.behind = self.behind.saturating_sub(count);
        for id in self.waiting.drain(..count) {
            let Sleeper { waker, has_spoken, .. } = std::mem::take(&mut self.by_reader[id]);
            self.speakers -= usize::from(has_spoken);
            waker.into_iter().for_each(Waker::wake);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::task::Wake;

    use super::*;

    struct Count(AtomicUsize);

    impl Wake for Count {
        fn wake(self: Arc<Self>) {
            self.0.fetch_add(1, Relaxed);
        }
    }

    /// How many turns it takes to wake a room in which `speakers` have made news.
    fn turns(members: usize, speakers: usize) -> usize {
        let (mut wakes, woken) = (Wakes::default(), Arc::new(Count(0.into())));
        for id in 0..members {
            wakes.add(id);
            wakes.wait(id, &Arc::clone(&woken).into());
        }
        (0..speakers).for_each(|id| wakes.note_speaker(id));
        wakes.note_news();
        let (mut turns, mut needs_turn) = (0, wakes.dispatch());
        while needs_turn {
            (turns, needs_turn) = (turns + 1, wakes.take_turn());
        }
        assert_eq!(woken.0.load(Relaxed), members);
        turns
    }

    #[test]
    fn a_small_room_is_woken_together_and_at_once_if_nobody_else_can_be_about_to_speak() {
        assert_eq!([turns(4, 0), turns(4, 4), turns(1, 1)], [0; 3]);
        assert_eq!([turns(4, 1), turns(SMALL_ROOM, 3)], [1; 2]);
    }

    #[test]
    fn any_crowd_is_woken_within_a_fixed_number_of_turns() {
        assert_eq!([turns(100, 1), turns(1000, 0), turns(9999, 50)], [4, 17, 17]);
    }
}
