//! Who competes in a match.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cosweep_protocol::results::{Ending, MatchResult, Outcome, Place};
use cosweep_protocol::standings::Standing;
use cosweep_protocol::{PlayerId, Status};

use crate::Identity;
use crate::modes::Wins;
use crate::seat::Seat;

/// A player as they were when the match began. They stay in its result even if they leave.
#[derive(Clone)]
pub(crate) struct Entrant {
    pub player: PlayerId,
    pub name: String,
    pub identity: Option<Identity>,
}

impl From<&Seat> for Entrant {
    fn from(seat: &Seat) -> Self {
        Self { player: seat.player, name: seat.name.clone(), identity: seat.identity }
    }
}

/// The players who share a board or a turn, and a place in the result: one player, or a team.
#[derive(Clone)]
pub(crate) struct Side {
    /// Present in a race between teams.
    pub team: Option<u8>,
    /// Never empty.
    pub entrants: Vec<Entrant>,
}

impl Side {
    pub fn solo(seat: &Seat) -> Self {
        Self { team: None, entrants: vec![seat.into()] }
    }

    /// The player who stands for the side where a message has room for only one.
    pub fn captain(&self) -> &Entrant {
        &self.entrants[0]
    }

    pub fn players(&self) -> impl Iterator<Item = PlayerId> {
        self.entrants.iter().map(|entrant| entrant.player)
    }

    pub fn includes(&self, player: PlayerId) -> bool {
        self.players().any(|own| own == player)
    }

    /// The lines of the side's players in the standings, before they have played.
    pub fn standings(&self, wins: &Wins) -> impl Iterator<Item = Standing> {
        self.entrants.iter().map(|entrant| Standing {
            player: entrant.player,
            name: entrant.name.clone(),
            team: self.team,
            score: 0,
            status: Status::Ready,
            wins: wins.of(entrant.player),
            assisted: false,
            time_ms: None,
            cells: Vec::new(),
            recording: None,
        })
    }
}

/// The side that `host` plays on: that of their own seat, or else of another seat with their identity.
pub(crate) fn of_host<'a>(host: &Seat, sides: impl Iterator<Item = &'a Side>) -> Option<&'a Side> {
    let has_identity = |side: &Side| {
        host.identity.is_some() && side.entrants.iter().any(|it| it.identity == host.identity)
    };
    let own = sides.filter(|side| side.includes(host.player) || has_identity(side));
    own.max_by_key(|side| side.includes(host.player))
}

/// How one side did in a match that is over.
pub(crate) struct Finish<'a, Key> {
    pub side: &'a Side,
    /// The side with the lowest key comes first. Sides with equal keys share a place.
    pub key: Key,
    pub outcome: Outcome,
    pub ending: Ending,
    pub score: u32,
    pub assisted: bool,
}

/// Gives every player their side's place, best first.
pub(crate) fn places<Key: Ord>(mut finishes: Vec<Finish<'_, Key>>) -> Vec<Place> {
    finishes.sort_by_key(|finish| finish.side.captain().player);
    finishes.sort_by(|a, b| a.key.cmp(&b.key));
    let mut places = Vec::new();
    for &Finish { side, ref key, outcome, ending, score, assisted } in &finishes {
        let place = finishes.partition_point(|other| other.key < *key) as u32 + 1;
        let team = side.team;
        for Entrant { player, name, .. } in side.entrants.iter().cloned() {
            places.push(Place { player, name, team, place, outcome, ending, score, assisted });
        }
    }
    places
}

/// Which player each identity was in a match. An identity with several seats gets the best placed.
pub(crate) fn best_seats(
    seats: impl Iterator<Item = (Identity, PlayerId)>,
    result: &MatchResult,
) -> BTreeMap<Identity, PlayerId> {
    let mut worst_first: Vec<_> = seats.collect();
    worst_first.sort_by_key(|&(_, player)| Reverse(result.place_of(player).map(|it| it.place)));
    worst_first.into_iter().collect()
}
