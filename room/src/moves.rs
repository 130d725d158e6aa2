//! A game's moves, in order: with its layout, all that a recording needs.

use std::time::Duration;

use cosweep_engine::{Mark, Move, Pos};
use cosweep_protocol::PlayerId;
use cosweep_protocol::records::Action;
use serde::{Deserialize, Serialize};

use crate::table::millis;

/// Later moves still count, and are as safe as any, but aren't listed.
const MOST_MOVES: u32 = 10_000;

/// A move that changed the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayedMove {
    /// Who made it.
    pub player: PlayerId,
    row: u32,
    col: u32,
    /// What they did.
    pub action: Action,
    /// The clock when it was made.
    pub time_ms: u64,
}

impl PlayedMove {
    pub(crate) fn new(player: PlayerId, pos: Pos, action: Move, time: Duration) -> Self {
        let action = match action {
            Move::Reveal => Action::Reveal,
            Move::Chord => Action::Chord,
            Move::Mark(Mark::Flag) => Action::Flag,
            Move::Mark(Mark::Question) => Action::Question,
            Move::Mark(Mark::None) => Action::Unmark,
        };
        Self { player, row: pos.row, col: pos.col, action, time_ms: millis(time) }
    }

    /// The cell.
    pub fn pos(&self) -> Pos {
        Pos::new(self.row, self.col)
    }

    /// What was done to it.
    pub fn action(&self) -> Move {
        match self.action {
            Action::Reveal => Move::Reveal,
            Action::Chord => Move::Chord,
            Action::Flag => Move::Mark(Mark::Flag),
            Action::Question => Move::Mark(Mark::Question),
            Action::Unmark => Move::Mark(Mark::None),
        }
    }
}

/// Held in their stored form, which takes about seven bytes a move.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Moves {
    /// Those that aren't listed too.
    pub count: u32,
    pub bytes: Vec<u8>,
}

impl Moves {
    pub fn push(&mut self, played: &PlayedMove) {
        self.count = self.count.saturating_add(1);
        if !self.is_truncated() {
            crate::saved::append(played, &mut self.bytes);
        }
    }

    pub fn is_truncated(&self) -> bool {
        self.count > MOST_MOVES
    }

    pub fn iter(&self) -> impl Iterator<Item = PlayedMove> {
        crate::saved::each(&self.bytes).map_while(Result::ok)
    }
}
