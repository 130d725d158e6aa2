//! A tournament's table: each player's points and tie-breaks, and the order that they give.

use std::cmp::Reverse;

use cosweep_protocol::standings::Phase;
use cosweep_protocol::tournament::{Round, Table, TableRow};
use cosweep_protocol::{Mode, PlayerId};

use super::PlayedRound;
use crate::Storage;
use crate::matches::Match;
use crate::side::Entrant;

/// One player's sums over some rounds. The tie-breaks of the other mode stay 0.
#[derive(Default)]
pub(super) struct Totals {
    points: u32,
    cleared: u32,
    time_ms: u64,
    opponents_points: u32,
    mines_found: u32,
}

impl Totals {
    pub fn of(player: PlayerId, rounds: &[&PlayedRound]) -> Self {
        let results = |player| rounds.iter().filter_map(move |round| round.results.get(&player));
        let points = |player| results(player).map(|result| result.points).sum::<u32>();
        let mut totals = Self { points: points(player), ..Self::default() };
        for result in results(player).filter(|result| result.outcome.is_some()) {
            totals.cleared += u32::from(result.time_ms.is_some());
            totals.time_ms += result.time_ms.unwrap_or(0);
            totals.opponents_points += result.opponent.map_or(0, points);
            totals.mines_found += result.mines_found.unwrap_or(0);
        }
        totals
    }

    /// The lowest comes first in the table.
    pub fn rank(&self) -> impl Ord + use<> {
        let in_races = (Reverse(self.cleared), self.time_ms);
        (Reverse(self.points), in_races, Reverse((self.opponents_points, self.mines_found)))
    }
}

/// The table of the tournament that `current` is a round of, if it is one.
pub(crate) fn table(current: &Match) -> Option<Table> {
    let tournament = current.tournament.as_ref()?;
    let setup = &current.setup;
    let in_hand = current.as_round();
    let rounds: Vec<&PlayedRound> = tournament.past.iter().chain(&in_hand).collect();
    let is_over = |index| index < tournament.past.len() || current.phase() == Phase::Over;

    let has_played =
        |it: &&Entrant| rounds.iter().any(|round| round.results.contains_key(&it.player));
    let entrants = tournament.entrants.values().filter(has_played);
    let mut ranked: Vec<_> = entrants.map(|it| (it, Totals::of(it.player, &rounds))).collect();
    ranked.sort_by_key(|(_, totals)| totals.rank());

    let is_duel = setup.mode == Mode::Duel;
    let row = |(entrant, totals): &(&Entrant, Totals)| TableRow {
        place: ranked.partition_point(|(_, other)| other.rank() < totals.rank()) as u32 + 1,
        player: entrant.player,
        name: entrant.name.clone(),
        points: totals.points,
        cleared: (!is_duel).then_some(totals.cleared),
        time_ms: (!is_duel).then_some(totals.time_ms),
        opponents_points: is_duel.then_some(totals.opponents_points),
        mines_found: is_duel.then_some(totals.mines_found),
        results: rounds.iter().map(|round| round.results.get(&entrant.player).copied()).collect(),
    };
    Some(Table {
        id: None,
        tournament: tournament.id,
        mode: setup.mode,
        rounds: setup.rounds?,
        played: (rounds.iter().enumerate())
            .map(|(index, round)| Round { over: is_over(index), race: round.race })
            .collect(),
        finished: current.ends_tournament(),
        stored: setup.storage == Storage::Stored,
        rows: ranked.iter().map(row).collect(),
    })
}
