//! Which games count for a leaderboard, and why the others don't.

use std::collections::BTreeSet;

use cosweep_engine::{Board, Lives, Preset, Start, Status};
use cosweep_protocol::Mode;
use cosweep_protocol::results::Unranked;

use crate::{Identity, Storage};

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

/// What decides whether a finished game is ranked.
pub(crate) struct Candidate<'a> {
    pub mode: Mode,
    pub board: &'a Board,
    pub lives: Lives,
    pub storage: Storage,
    pub status: Status,
    pub bbbv: u32,
    pub is_assisted: bool,
    pub was_paused: bool,
    pub has_bot: bool,
    /// The identity of each seat that moved, if it has one.
    pub players: Vec<Option<Identity>>,
}

impl Candidate<'_> {
    /// The leaderboard that the game counts for, or the first reason why it counts for none.
    pub fn leaderboard(&self) -> Result<Leaderboard, Unranked> {
        let require = |condition: bool, otherwise| condition.then_some(()).ok_or(otherwise);
        match self.mode {
            Mode::Coop => {}
            Mode::Race | Mode::Duel => return Err(Unranked::Mode),
        }
        let start = self.board.start().ok_or(Unranked::Layout)?;
        let shape = (self.board.size(), self.board.mine_count());
        let preset = RANKED.into_iter().find(|(preset, _)| preset.shape() == shape);
        let (preset, least_bbbv) = preset.ok_or(Unranked::CustomBoard)?;
        require(self.lives == Lives::ONE, Unranked::Lives)?;
        require(self.status == Status::Won, Unranked::NotWon)?;
        require(!self.is_assisted, Unranked::Hint)?;
        require(!self.was_paused, Unranked::Paused)?;
        require(!self.has_bot, Unranked::Bot)?;
        require(self.bbbv >= least_bbbv, Unranked::TooEasy)?;
        require(self.storage == Storage::Stored, Unranked::NotStored)?;
        Ok(Leaderboard { preset, start, team: self.is_team()? })
    }

    /// A team has two identities or more. One person in two tabs is still one person.
    fn is_team(&self) -> Result<bool, Unranked> {
        let identities: BTreeSet<_> = self.players.iter().flatten().collect();
        let is_team = identities.len() > 1;
        let is_unclear = !is_team && self.players.len() > 1 && self.players.contains(&None);
        if is_unclear { Err(Unranked::NoIdentity) } else { Ok(is_team) }
    }
}
