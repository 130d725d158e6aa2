//! Sends a board's changes to its viewers, each with their own `seq`.
//!
//! Every `diff` or `game` that a member gets must have a `seq` one above the last. Racers get
//! different numbers of them, so each member's `seq` is the shared board's plus an offset.

use std::collections::BTreeMap;

use cosweep_protocol::{Event, PlayerId};

use crate::board::{self, LiveBoard, SHARED};
use crate::matches::Call;
use crate::{Audience, Message};

#[derive(Default)]
pub(crate) struct Sequence {
    pub shared: u64,
    /// Only members who have had a board of their own are here.
    pub offsets: BTreeMap<PlayerId, i64>,
}

impl Sequence {
    /// The `seq` of the last `diff` or `game` sent to `player`.
    pub fn of(&self, player: PlayerId) -> u64 {
        self.shared.saturating_add_signed(self.offsets.get(&player).copied().unwrap_or(0))
    }

    /// Counts one message for the viewers of each board whose index is in `changed`.
    pub fn advance(&mut self, boards: &[LiveBoard], changed: &[usize]) {
        let shared_step = changed.contains(&SHARED);
        self.shared += u64::from(shared_step);
        for (index, board) in boards.iter().enumerate() {
            let difference = i64::from(changed.contains(&index)) - i64::from(shared_step);
            if let Some(owner) = board.owner.as_ref().filter(|_| difference != 0) {
                for player in owner.players() {
                    *self.offsets.entry(player).or_default() += difference;
                }
            }
        }
    }

    /// Sends the `diff` or `game` that was just counted to the viewers of board number `index`.
    /// It answers the request of `sender`, if there is one.
    pub fn send(
        &self,
        boards: &[LiveBoard],
        index: usize,
        event: Event,
        sender: Option<PlayerId>,
        call: &mut Call<'_>,
    ) {
        if boards.len() == 1 && self.offsets.is_empty() {
            let event = with_seq(event, self.shared);
            let is_answer = sender.is_some();
            return call.out.send(Message { event, audience: Audience::Everyone, is_answer });
        }
        let mut by_seq: BTreeMap<u64, Vec<PlayerId>> = BTreeMap::new();
        for viewer in board::viewers(boards, index, call.roster) {
            by_seq.entry(self.of(viewer)).or_default().push(viewer);
        }
        for (seq, viewers) in by_seq {
            let audience = match viewers[..] {
                [only] => Audience::Member(only),
                _ => Audience::Viewers(viewers),
            };
            let is_answer = sender.is_some_and(|sender| audience.includes(sender));
            call.out.send(Message { event: with_seq(event.clone(), seq), audience, is_answer });
        }
    }
}

fn with_seq(mut event: Event, seq: u64) -> Event {
    match &mut event {
        Event::Diff(diff) => diff.seq = seq,
        Event::Game(new) => new.seq = seq,
        _ => {}
    }
    event
}
