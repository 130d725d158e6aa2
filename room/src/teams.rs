//! Which player is on which team. Teams are numbered from 1.

use std::collections::BTreeMap;

use cosweep_protocol::{ErrorCode, PlayerId, Refusal, Whole};
use rand::CryptoRng;
use rand::seq::SliceRandom;

use crate::outbox::Outbox;
use crate::roster::Roster;
use crate::seat::Seat;
use crate::setup::Setup;
use crate::side::{Entrant, Side};

/// The team for a newcomer: the one with the fewest connected players.
pub(crate) fn smallest(roster: &Roster, teams: u8) -> Option<u8> {
    let size = |&team: &u8| roster.connected_players().filter(|it| it.team == Some(team)).count();
    (1..=teams).min_by_key(size)
}

pub(crate) fn pick(
    roster: &mut Roster,
    player: PlayerId,
    team: Whole,
    setup: &Setup,
    out: &mut Outbox,
) -> Result<(), Refusal> {
    let teams = setup.teams.unwrap_or(0);
    let team = (1..=teams).find(|&it| u32::from(it) == team.0).ok_or_else(|| {
        Refusal::new(ErrorCode::BadRequest, format!("this room's teams are 1 to {teams}"))
    })?;
    roster.set_team(player, Some(team), out);
    Ok(())
}

/// Deals the players into even teams at random. If `setup` has no teams, it takes them out of theirs.
pub(crate) fn shuffle(
    roster: &mut Roster,
    setup: &Setup,
    rng: &mut dyn CryptoRng,
    out: &mut Outbox,
) {
    let mut players: Vec<&Seat> = roster.seats.iter().filter(|seat| !seat.watch).collect();
    players.shuffle(rng);
    // Those who are away come last, so that the teams are even without them.
    players.sort_by_key(|seat| !seat.is_connected());
    let mut numbers = (1..=setup.teams.unwrap_or(0)).cycle();
    let teams: BTreeMap<_, _> = players.iter().map(|seat| (seat.player, numbers.next())).collect();
    for (player, team) in teams {
        roster.set_team(player, team, out);
    }
}

/// One side for each team that any of `players` is on.
pub(crate) fn sides<'a>(players: impl Iterator<Item = &'a Seat>) -> Vec<Side> {
    let mut teams: BTreeMap<Option<u8>, Vec<Entrant>> = BTreeMap::new();
    for seat in players {
        teams.entry(seat.team).or_default().push(seat.into());
    }
    teams.into_iter().map(|(team, entrants)| Side { team, entrants }).collect()
}
