//! A game's moves, in order. Together with its layout, they are all that a recording needs.
//!
//! A long game hands its moves to the archive in parts, so its memory doesn't grow with them.

use std::time::Duration;

use cosweep_engine::{Move, Pos};
use cosweep_protocol::PlayerId;

use crate::stored::{self, format::StoredMove};

/// The moves in one part. They take about 80 kB.
const MOVES_PER_PART: u32 = 10_000;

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
    /// How many of them the archive has, and in how many parts.
    pub archived: u32,
    pub parts: u32,
    /// The rest, in their stored form.
    pub bytes: Vec<u8>,
    /// Release 0.1.0 dropped some of this game's moves, so the later ones can't be played back.
    pub is_truncated: bool,
}

impl MoveList {
    pub fn push(&mut self, played: PlayedMove) {
        self.count = self.count.saturating_add(1);
        if !self.is_truncated {
            stored::append(&StoredMove::from(played), &mut self.bytes);
        }
    }

    /// Whether the list holds every move of the game.
    pub fn is_whole(&self) -> bool {
        self.parts == 0 && !self.is_truncated
    }

    pub fn has_full_part(&self) -> bool {
        !self.is_truncated && self.count.saturating_sub(self.archived) >= MOVES_PER_PART
    }

    /// Gives up the moves that the list holds. Returns their part's index, and their stored form.
    pub fn take_part(&mut self) -> (u32, Vec<u8>) {
        self.archived = self.count;
        self.parts += 1;
        (self.parts - 1, std::mem::take(&mut self.bytes))
    }
}

/// The moves that `bytes` hold, up to the first that can't be read.
pub(crate) fn decode(bytes: &[u8]) -> impl Iterator<Item = PlayedMove> {
    stored::each::<StoredMove>(bytes).map_while(Result::ok).map(PlayedMove::from)
}
