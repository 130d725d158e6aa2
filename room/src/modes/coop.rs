//! Co-op: everyone is on one side, with one board and one pool of lives.
//!
//! It has no clocks and no state of its own. The first reveal starts it, and the board ends it.

use std::time::Duration;

use cosweep_engine::{Mine, Move, Pos, Status};
use cosweep_protocol::results::{Ending, MatchResult};
use cosweep_protocol::standings::{Phase, Standings};
use cosweep_protocol::{PlayerId, Refusal};
use rand::CryptoRng;

use super::{AnyMode, Context, Departure, Profile, Rules};
use crate::board::LiveBoard;
use crate::roster::Roster;
use crate::setup::Setup;
use crate::stored::format::StoredMode;
use crate::{SolverJob, SolverResult};

pub(super) const PROFILE: Profile = Profile {
    mine: Mine::Hazard,
    is_competitive: false,
    quick_play_seats: 8,
    refuses_hints: None,
    check_board: |_| Ok(()),
};

pub(crate) struct Coop {
    board: LiveBoard,
}

impl Coop {
    pub fn new(setup: &Setup, rng: &mut dyn CryptoRng) -> Self {
        Self { board: LiveBoard::new(setup, rng) }
    }

    pub fn restore(mut boards: Vec<LiveBoard>) -> Option<Self> {
        Some(Self { board: boards.pop()? })
    }
}

impl Rules for Coop {
    fn boards(&self) -> &[LiveBoard] {
        std::slice::from_ref(&self.board)
    }

    fn boards_mut(&mut self) -> &mut [LiveBoard] {
        std::slice::from_mut(&mut self.board)
    }

    fn plays_shared_board(&self) -> bool {
        true
    }

    fn phase(&self) -> Phase {
        match self.board.status() {
            Status::Ready => Phase::Waiting,
            Status::Playing => Phase::Running,
            Status::Won | Status::Lost => Phase::Over,
        }
    }

    fn winner(&self, _: usize) -> Option<PlayerId> {
        None
    }

    fn result(&self, _: usize) -> Option<MatchResult> {
        self.board.ending().map(MatchResult::of_coop)
    }

    fn standings(&self, _: usize, _: &Setup, _: &Roster, _: Duration) -> Option<Standings> {
        None
    }

    fn begin(
        &mut self,
        _: Option<SolverResult>,
        _: &mut dyn CryptoRng,
        _: &mut Context<'_>,
    ) -> Result<Option<Box<SolverJob>>, Refusal> {
        Ok(None)
    }

    fn check_move(&self, _: PlayerId, _: Move) -> Result<(), Refusal> {
        Ok(())
    }

    fn after_move(&mut self, _: usize, _: Pos, _: &mut Context<'_>) {}

    fn after_departure(&mut self, _: PlayerId, _: Departure, _: &mut Context<'_>) {}

    fn abandon(&mut self, _: PlayerId, cx: &mut Context<'_>) {
        self.board.stop(Status::Lost, Ending::Abandoned, cx.now);
    }

    fn deadline(&self, _: &Setup, _: &Roster) -> Option<Duration> {
        None
    }

    fn tick(&mut self, _: &mut Context<'_>) {}

    fn next(&mut self, setup: &Setup, _: &Roster, rng: &mut dyn CryptoRng) -> AnyMode {
        AnyMode::Coop(Self::new(setup, rng).into())
    }

    fn save(&self) -> StoredMode {
        StoredMode::Coop
    }
}
