//! The places and outcomes of a race that is over, and the points that they earn in a tournament.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use cosweep_protocol::PlayerId;
use cosweep_protocol::results::{Ending, MatchResult, Outcome};
use cosweep_protocol::tournament::RoundResult;
use uuid::Uuid;

use crate::board::LiveBoard;
use crate::side::{self, Finish, Side};

/// What decides one side's place in a race that is over.
pub(crate) struct Racer<'a> {
    pub side: &'a Side,
    pub ending: Ending,
    pub time: Duration,
    pub opened_cells: u32,
    pub assisted: bool,
}

impl<'a> Racer<'a> {
    pub fn of(side: &'a Side, board: &LiveBoard) -> Self {
        let ending = board.ending().unwrap_or(Ending::Abandoned);
        Self {
            side,
            ending,
            time: board.final_time(),
            opened_cells: board.opened_cells(),
            assisted: board.is_assisted,
        }
    }
}

/// Places the winner first, then the other finishers by time, then the rest by how far they got,
/// and last those who forfeited.
pub(crate) fn of_race<'a>(
    id: Uuid,
    winner: Option<PlayerId>,
    racers: impl Iterator<Item = Racer<'a>>,
) -> MatchResult {
    let finish = |Racer { side, ending, time, opened_cells, assisted }| {
        let is_winner = winner.is_some_and(|winner| Side::includes(side, winner));
        let clear_time = if ending == Ending::Cleared { time } else { Duration::MAX };
        let outcome = match ending {
            _ if is_winner => Outcome::Won,
            // The opening alone has cleared every board.
            Ending::Cleared if winner.is_none() => Outcome::Tied,
            Ending::Abandoned => Outcome::Abandoned,
            Ending::Cleared | Ending::Mine | Ending::Score | Ending::Time | Ending::Forfeit => {
                Outcome::Lost
            }
        };
        let key = (!is_winner, clear_time, ending == Ending::Forfeit, Reverse(opened_cells));
        Finish { side, key, outcome, ending, score: opened_cells, assisted }
    };
    let places = side::places(racers.map(finish).collect());
    let is_undecided = winner.is_none() && places.iter().any(|it| it.ending == Ending::Abandoned);
    let best = places.first().filter(|_| !is_undecided);
    MatchResult { id: Some(id), ending: best.map_or(Ending::Abandoned, |best| best.ending), places }
}

/// How each player has done in a race that is a round of a tournament. Last place earns one point,
/// and each place above it one more. Until the race has its `result`, nobody has any.
pub(super) fn of_round(
    racers: &[(&Side, &LiveBoard)],
    result: Option<&MatchResult>,
) -> BTreeMap<PlayerId, RoundResult> {
    let mut results = BTreeMap::new();
    for (side, board) in racers {
        let own = result.and_then(|result| result.place_of(side.captain().player));
        let result = own.map_or_else(RoundResult::default, |own| {
            let forfeit = own.ending == Ending::Forfeit;
            RoundResult {
                points: if forfeit {
                    0
                } else {
                    (racers.len() as u32 + 1).saturating_sub(own.place)
                },
                outcome: Some(own.outcome),
                forfeit,
                place: Some(own.place),
                time_ms: board.clear_time_ms(),
                ..RoundResult::default()
            }
        });
        results.extend(side.players().map(|player| (player, result)));
    }
    results
}
