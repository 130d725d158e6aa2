//! A game's moves, in order. Together with its layout, they are all that a recording needs.

use std::time::Duration;

use cosweep_engine::{Move, Pos};
use cosweep_protocol::PlayerId;

use crate::stored::{self, format::StoredMove};

/// Later moves still count, and are as safe as any, but aren't listed.
const MOST_MOVES: u32 = 10_000;

/// A move that changed a board.
#[derive(Clone, Copy)]
pub(crate) struct PlayedMove {
    pub player: PlayerId,
    pub pos: Pos,
    pub action: Move,
    pub time: Duration,
}

#[derive(Clone, Default)]
pub(crate) struct MoveList {
    /// Every move that changed the board.
    pub count: u32,
    /// The moves in their stored form, which takes about seven bytes each.
    pub bytes: Vec<u8>,
}

impl MoveList {
    pub fn push(&mut self, played: PlayedMove) {
        self.count = self.count.saturating_add(1);
        if !self.is_truncated() {
            stored::append(&StoredMove::from(played), &mut self.bytes);
        }
    }

    pub fn is_truncated(&self) -> bool {
        self.count > MOST_MOVES
    }
}

/// The moves that `bytes` hold, up to the first that can't be read.
pub(crate) fn decode(bytes: &[u8]) -> impl Iterator<Item = PlayedMove> {
    stored::each::<StoredMove>(bytes).map_while(Result::ok).map(PlayedMove::from)
}
