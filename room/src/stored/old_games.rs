//! Works out the results of the games that release 0.1.0 archived.
//!
//! That release kept each board's status and the winner's number, but no matches, places or endings.

use std::collections::BTreeMap;
use std::time::Duration;

use cosweep_engine::{Lives, Status};
use cosweep_protocol::game::{BoardResult, Share};
use cosweep_protocol::records::{Credited, GameSummary, Rates};
use cosweep_protocol::results::{Ending, MatchResult, Unranked};
use cosweep_protocol::{Mode, PlayerId};

use super::upgrade::duel_ending;
use crate::deal::Origin;
use crate::modes::duel;
use crate::modes::race::result::{self as race_result, Racer};
use crate::ranking::Candidate;
use crate::side::{self, Entrant, Side};
use crate::{GameLog, Identity, Leaderboard, Storage};

/// A game as release 0.1.0 archived it.
pub struct OldGame {
    /// Its line in a list.
    pub summary: GameSummary,
    /// Its result as the players saw it.
    pub result: BoardResult,
    /// Its layout and moves.
    pub log: GameLog,
    /// Whose histories it belongs to, in ascending order.
    pub identities: Vec<Identity>,
}

impl OldGame {
    /// Whether `next`, which was archived right after this game, is from the same race. A race's
    /// games were archived at one moment, in the order of their players' numbers.
    pub fn shares_race_with(&self, next: &Self) -> bool {
        let racer = |game: &Self| game.result.shares.first().map(|share| share.player);
        let winners = self.result.winner.zip(next.result.winner);
        [self, next].iter().all(|game| game.summary.mode == Mode::Race)
            && self.summary.finished.abs_diff(next.summary.finished) <= 1
            && self.log.0.mines == next.log.0.mines
            && racer(self) < racer(next)
            && winners.is_none_or(|(one, other)| one == other)
    }

    /// The result of the match that `games` make up. It takes the uuid of the first as its id.
    pub fn match_result(games: &[Self]) -> Option<MatchResult> {
        let first = games.first()?;
        let winner = games.iter().find_map(|game| game.result.winner);
        let shares =
            games.iter().flat_map(|game| game.result.shares.iter().map(move |it| (game, it)));
        let sides: Vec<_> = shares.map(|(game, share)| (game, share, side_of(share))).collect();
        Some(match first.summary.mode {
            Mode::Coop => MatchResult::of_coop(first.ending()),
            Mode::Race => {
                let racers = sides.iter().map(|(game, share, side)| Racer {
                    side,
                    ending: game.ending(),
                    time: Duration::from_millis(game.summary.time_ms),
                    opened_cells: share.cells,
                    assisted: game.summary.assisted,
                });
                race_result::of_race(first.summary.game, winner, racers)
            }
            Mode::Duel => {
                let winners_share = first.result.shares.iter().find(|it| Some(it.player) == winner);
                let ending = duel_ending(winners_share.map(|it| it.flags), first.summary.mines);
                let scores = sides.iter().map(|(_, share, side)| (side, share.flags));
                duel::result(first.summary.game, winner, ending, scores)
            }
        })
    }

    /// A racer who left can't be told from one whose time ran out.
    fn ending(&self) -> Ending {
        if self.summary.status == Status::Won {
            Ending::Cleared
        } else if self.result.hits.len() >= self.log.0.setup.lives as usize {
            Ending::Mine
        } else {
            Ending::Time
        }
    }

    /// Which player each identity was.
    pub fn players(&self, result: &MatchResult) -> BTreeMap<Identity, PlayerId> {
        let seats = self.summary.players.iter();
        side::best_seats(seats.filter_map(|it| Some((self.identity_of(it)?, it.player))), result)
    }

    fn identity_of(&self, player: &Credited) -> Option<Identity> {
        self.identities.iter().copied().find(|identity| Some(identity.tag()) == player.tag)
    }

    /// The leaderboard that the game counts for if no bot moved in it. The archive didn't record bots.
    pub fn leaderboard_without_bots(&self) -> Result<Leaderboard, Unranked> {
        let setup = &self.log.0.setup;
        // The summary names only the first players, so the identities stand in for the rest.
        let named = self.summary.players.iter().map(|player| self.identity_of(player));
        let candidate = Candidate {
            mode: self.summary.mode,
            board: &setup.board().ok_or(Unranked::Unknown)?,
            origin: &Origin::Room,
            ended_at: Duration::ZERO,
            lives: Lives::new(setup.lives).map_err(|_| Unranked::Unknown)?,
            storage: Storage::Stored,
            status: self.summary.status,
            bbbv: self.summary.bbbv,
            is_assisted: self.summary.assisted,
            was_paused: false,
            has_bot: false,
            players: named.chain(self.identities.iter().copied().map(Some)).collect(),
        };
        candidate.leaderboard()?.ok_or(Unranked::Unknown)
    }

    /// Adds what the game's summary and result lack.
    pub fn complete(&mut self, result: &MatchResult, unranked: Option<Unranked>) {
        // What release 0.1.0 called efficiency is the throughput.
        let rates = self.summary.rates.map(|old| Rates { throughput: old.efficiency, ..old });
        self.summary.rates = rates;
        self.summary.ranked = unranked.is_none();
        self.summary.unranked = unranked;
        self.result.rates = rates;
        self.result.ranked = unranked.is_none();
        self.result.unranked = unranked;
        self.result.winner = result.winner().map(|place| place.player).or(self.result.winner);
    }
}

fn side_of(share: &Share) -> Side {
    Side {
        team: None,
        entrants: vec![Entrant { player: share.player, name: share.name.clone(), identity: None }],
    }
}
