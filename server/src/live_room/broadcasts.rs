//! What a room has said to all, framed once, and kept until the slowest follower has read it.

use std::collections::VecDeque;

use bytes::Buf;
use cosweep_protocol::MAX_EVENT_BYTES;
use cosweep_socket::Frames;

use super::feed::Text;

/// The most that is kept for the slowest follower.
pub(super) const CAPACITY_BYTES: usize = 4 * MAX_EVENT_BYTES;

/// A number of bytes from the first that the room ever said.
pub(super) type Position = u64;

#[derive(Default)]
pub(super) struct Broadcasts {
    frames: Frames,
    start: Position,
    /// How many followers stand where, in order. A read so costs the same for any number of messages.
    followers: VecDeque<(Position, u32)>,
}

impl Broadcasts {
    pub fn start(&self) -> Position {
        self.start
    }

    pub fn end(&self) -> Position {
        self.start + self.frames.len() as u64
    }

    pub fn push(&mut self, text: Text) {
        text.write(&mut self.frames);
        self.trim();
    }

    pub fn copy(&self, from: Position, until: Position, out: &mut Frames) {
        out.push_from(&self.frames, (from - self.start) as usize..(until - self.start) as usize);
    }

    /// Keeps for one more follower all that comes from now on.
    pub fn follow(&mut self) -> Position {
        let end = self.end();
        match self.followers.back_mut() {
            Some((position, count)) if *position == end || *count == 0 => {
                (*position, *count) = (end, *count + 1);
            }
            _ => self.followers.push_back((end, 1)),
        }
        end
    }

    /// Undoes the [`Broadcasts::follow`] that returned `position`.
    pub fn unfollow(&mut self, position: Position) {
        if let Ok(index) = self.followers.binary_search_by_key(&position, |place| place.0) {
            self.followers[index].1 -= 1;
        }
        self.trim();
    }

    fn trim(&mut self) {
        let (end, oldest) = (self.end(), self.end().saturating_sub(CAPACITY_BYTES as u64));
        while self.followers.pop_front_if(|&mut (at, count)| count == 0 || at < oldest).is_some() {}
        let start = self.followers.front().map_or(end, |place| place.0);
        self.frames.advance((start - self.start) as usize);
        self.start = start;
    }
}
