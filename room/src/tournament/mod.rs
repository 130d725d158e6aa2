//! A tournament: a series of matches in one room, and the results of those that are over.
//!
//! The round in hand is the room's current match, which its mode plays and scores. Its results join
//! the tournament's when the next match replaces it.

mod announce;
pub(crate) mod swiss;
mod table;

use std::collections::BTreeMap;

use cosweep_protocol::tournament::RoundResult;
use cosweep_protocol::{PlayerId, Refusal};
use rand::CryptoRng;
use rand::seq::SliceRandom;
use uuid::Uuid;

use crate::modes::MOST_PLAYERS;
use crate::permissions::allow;
use crate::roster::Roster;
use crate::seat::Seat;
use crate::setup::random_uuid;
use crate::side::Entrant;
pub(crate) use announce::{archive_table, send_table};
use swiss::{Pairings, Past};
pub(crate) use table::table;

/// How many different players a tournament can have over all its rounds. It keeps the table within
/// one message.
const MOST_ENTRANTS: usize = 600;

#[derive(Clone)]
pub(crate) struct Tournament {
    pub id: Uuid,
    /// Everyone who has been there for the start of a round.
    pub entrants: BTreeMap<PlayerId, Entrant>,
    /// The rounds before the current match.
    pub past: Vec<PlayedRound>,
}

#[derive(Clone)]
pub(crate) struct PlayedRound {
    /// The id of a race that is over and was recorded.
    pub race: Option<Uuid>,
    pub results: BTreeMap<PlayerId, RoundResult>,
}

/// Those who would play in a round that began now.
pub(crate) fn lineup(roster: &Roster) -> impl Iterator<Item = &Seat> {
    roster.connected_players().take(MOST_PLAYERS)
}

impl Tournament {
    pub fn new(rng: &mut dyn CryptoRng) -> Self {
        Self { id: random_uuid(rng), entrants: BTreeMap::new(), past: Vec::new() }
    }

    /// The tournament with everyone who would play now among its entrants. Someone who has come back
    /// in a new seat keeps the results of their old one.
    pub fn with_lineup(&self, roster: &Roster) -> Result<Self, Refusal> {
        let mut tournament = self.clone();
        for seat in lineup(roster) {
            let is_old_seat = |entrant: &&Entrant| {
                let is_gone = roster.get(entrant.player).is_none_or(|it| !it.is_connected());
                seat.identity.is_some() && entrant.identity == seat.identity && is_gone
            };
            if !tournament.entrants.contains_key(&seat.player)
                && let Some(old) = tournament.entrants.values().find(is_old_seat)
            {
                tournament.move_results(old.player, seat.player);
            }
            tournament.entrants.insert(seat.player, seat.into());
        }
        let rule =
            format!("a tournament can have {MOST_ENTRANTS} different players; start a new one");
        allow(tournament.entrants.len() <= MOST_ENTRANTS, &rule)?;
        Ok(tournament)
    }

    fn move_results(&mut self, old: PlayerId, new: PlayerId) {
        self.entrants.remove(&old);
        for PlayedRound { results, .. } in &mut self.past {
            if let Some(result) = results.remove(&old) {
                results.insert(new, result);
            }
            for result in results.values_mut().filter(|result| result.opponent == Some(old)) {
                result.opponent = Some(new);
            }
        }
    }

    /// Pairs those who would play now for a round of duels. Chance orders players who stand equal.
    pub fn pair<'a>(&self, roster: &'a Roster, rng: &mut dyn CryptoRng) -> Pairings<&'a Seat> {
        let rounds: Vec<&PlayedRound> = self.past.iter().collect();
        let mut seats: Vec<&Seat> = lineup(roster).collect();
        seats.shuffle(rng);
        seats.sort_by_cached_key(|seat| table::Totals::of(seat.player, &rounds).rank());

        let ranks: BTreeMap<PlayerId, usize> = seats.iter().map(|it| it.player).zip(0..).collect();
        let past = |seat: &&Seat| {
            let results = || self.past.iter().filter_map(|round| round.results.get(&seat.player));
            Past {
                opponents: results().filter_map(|it| ranks.get(&it.opponent?).copied()).collect(),
                byes: results().filter(|result| result.bye).count(),
                first_turns: results().filter(|result| result.first_turn).count(),
            }
        };
        let Pairings { pairs, bye } = swiss::pair(&seats.iter().map(past).collect::<Vec<_>>());
        Pairings {
            pairs: pairs.into_iter().map(|pair| pair.map(|rank| seats[rank])).collect(),
            bye: bye.map(|rank| seats[rank]),
        }
    }
}
