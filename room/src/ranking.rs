//! Which games count for a leaderboard, and why the others don't.

use std::collections::BTreeSet;
use std::time::Duration;

use cosweep_engine::{Board, Lives, Preset, Start, Status};
use cosweep_protocol::Mode;
use cosweep_protocol::results::Unranked;

use crate::deal::Origin;
use crate::{Identity, Storage};

/// The least 3BV of a ranked board. An easier one is cleared by luck rather than by speed.
pub(crate) fn least_bbbv(preset: Preset) -> u32 {
    match preset {
        Preset::Beginner => 2,
        Preset::Intermediate => 30,
        Preset::Expert => 100,
    }
}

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
    pub origin: &'a Origin,
    /// When the game ended, on the room's clock.
    pub ended_at: Duration,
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
    /// The leaderboard that the game counts for, or the first reason why it counts for none. A daily
    /// board has a leaderboard of its own, which is `None` here.
    pub fn leaderboard(&self) -> Result<Option<Leaderboard>, Unranked> {
        match self.mode {
            Mode::Coop => {}
            Mode::Race | Mode::Duel => return Err(Unranked::Mode),
        }
        match self.origin {
            Origin::Room => {}
            Origin::Repeat { .. } => return Err(Unranked::Repeat),
            Origin::Daily(_) => return self.check_play().map(|()| None),
        }
        let start = self.board.start().ok_or(Unranked::Layout)?;
        let preset = self.preset().ok_or(Unranked::CustomBoard)?;
        self.check_play()?;
        require(self.storage == Storage::Stored, Unranked::NotStored)?;
        Ok(Some(Leaderboard { preset, start, team: self.is_team()? }))
    }

    /// Whether the time counts in its player's statistics: one person has cleared a board that they
    /// hadn't seen, by the rules of a ranked game. Unlike a ranked game, it may be a race or any size.
    pub fn has_comparable_time(&self) -> bool {
        let is_unseen = self.board.start().is_some() || matches!(self.origin, Origin::Daily(_));
        let is_cleared_to_win = match self.mode {
            Mode::Coop | Mode::Race => true,
            Mode::Duel => false,
        };
        is_unseen && is_cleared_to_win && self.check_play().is_ok() && self.is_team() == Ok(false)
    }

    fn preset(&self) -> Option<Preset> {
        Preset::of_shape(self.board.size(), self.board.mine_count())
    }

    /// The conditions on how the game was played.
    fn check_play(&self) -> Result<(), Unranked> {
        require(self.lives == Lives::ONE, Unranked::Lives)?;
        require(self.status == Status::Won, Unranked::NotWon)?;
        require(!self.is_assisted, Unranked::Hint)?;
        require(!self.was_paused, Unranked::Paused)?;
        require(!self.has_bot, Unranked::Bot)?;
        // On any board, a single click takes no time at all.
        require(self.bbbv >= self.preset().map_or(2, least_bbbv), Unranked::TooEasy)?;
        let is_late = matches!(self.origin, Origin::Daily(it) if it.closes_at <= self.ended_at);
        require(!is_late, Unranked::Late)
    }

    /// A team has two identities or more. One person in two tabs is still one person.
    fn is_team(&self) -> Result<bool, Unranked> {
        let identities: BTreeSet<_> = self.players.iter().flatten().collect();
        let is_team = identities.len() > 1;
        let is_unclear = !is_team && self.players.len() > 1 && self.players.contains(&None);
        if is_unclear { Err(Unranked::NoIdentity) } else { Ok(is_team) }
    }
}

fn require(condition: bool, otherwise: Unranked) -> Result<(), Unranked> {
    condition.then_some(()).ok_or(otherwise)
}
