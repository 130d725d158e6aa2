//! The `seq` of each member's messages.
//!
//! Every `diff` or `game` that a member gets must have a `seq` one above the last. Racers get
//! different numbers of them, so each member's `seq` is the shared board's plus an offset.

use std::collections::BTreeMap;

use cosweep_protocol::PlayerId;

use crate::board::{LiveBoard, SHARED};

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
}
