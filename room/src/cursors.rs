//! Passes cursors on at a bounded rate, however many players move them and however fast.
//!
//! A cursor goes only to those who see its player's board. Where a racer points would give away
//! something of their board to a rival.

use std::collections::BTreeMap;
use std::time::Duration;

use cosweep_engine::Pos;
use cosweep_protocol::event::Cursors;
use cosweep_protocol::game::PlayerAt;
use cosweep_protocol::request::Point;
use cosweep_protocol::{CURSOR_INTERVAL, Event, PlayerId, Refusal};

use crate::board;
use crate::matches::{Call, Match};
use crate::throttle::Throttle;

/// A crowd gets cursors less often, which bounds the messages a second in any room.
const MEMBERS_PER_INTERVAL: usize = 50;

/// Holds each cursor that has moved until it is passed on.
#[derive(Default)]
pub(crate) struct CursorRelay {
    moved: BTreeMap<PlayerId, Pos>,
    throttle: Throttle,
}

impl CursorRelay {
    pub fn point(
        &mut self,
        player: PlayerId,
        point: Point,
        current: &Match,
        call: &mut Call<'_>,
    ) -> Result<(), Refusal> {
        let pos = Pos::new(point.row.0, point.col.0);
        current.setup.board.size().check(pos)?;
        let is_board_shared = match &current.board_of(player).owner {
            Some(side) => side.entrants.len() > 1,
            None => current.rules().plays_shared_board(),
        };
        if is_board_shared {
            self.moved.insert(player, pos);
            self.throttle.send_soon();
            self.release(current, call);
        }
        Ok(())
    }

    pub fn forget(&mut self) {
        self.moved.clear();
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.throttle.deadline()
    }

    /// Sends the cursors that have moved, if it is time for them.
    pub fn release(&mut self, current: &Match, call: &mut Call<'_>) {
        if !self.throttle.is_due(call.now) {
            return;
        }
        let intervals = call.roster.seats.len().div_ceil(MEMBERS_PER_INTERVAL) as u32;
        self.throttle.sent(call.now, CURSOR_INTERVAL * intervals);
        let boards = current.rules().boards();
        let mut by_board: BTreeMap<usize, Vec<PlayerAt>> = BTreeMap::new();
        for (player, pos) in std::mem::take(&mut self.moved) {
            let cursors = by_board.entry(board::seen_by(boards, player)).or_default();
            cursors.push(PlayerAt::new(player, pos));
        }
        for (index, cursors) in by_board {
            board::tell_viewers(boards, index, Event::Cursors(Cursors { cursors }), call);
        }
    }
}
