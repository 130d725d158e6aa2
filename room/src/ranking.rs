//! Which games count for a leaderboard.

use cosweep_engine::{Lives, Preset, Start, Status};
use cosweep_protocol::Mode;

use crate::board::LiveBoard;
use crate::setup::Setup;

/// Each ranked preset, and its least 3BV. An easier board is cleared by luck rather than by speed.
const RANKED: [(Preset, u32); 3] =
    [(Preset::Beginner, 2), (Preset::Intermediate, 30), (Preset::Expert, 100)];

/// One leaderboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields are those of the `top` request")]
pub struct Leaderboard {
    pub preset: Preset,
    pub start: Start,
    pub team: bool,
}

pub(crate) fn leaderboard(setup: &Setup, board: &LiveBoard, bbbv: u32) -> Option<Leaderboard> {
    let shape = (board.game.size(), board.game.mine_count());
    let (preset, least_bbbv) = RANKED.into_iter().find(|(preset, _)| preset.shape() == shape)?;
    let is_fair = setup.lives == Lives::ONE && !board.is_assisted && !board.has_bot;
    let counts =
        is_fair && setup.mode == Mode::Coop && board.status() == Status::Won && bbbv >= least_bbbv;
    counts.then_some(Leaderboard {
        preset,
        start: setup.board.start()?,
        team: board.credit.players.len() > 1,
    })
}
