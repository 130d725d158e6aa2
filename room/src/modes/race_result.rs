//! The places and outcomes of a race that is over.

use std::cmp::Reverse;
use std::time::Duration;

use cosweep_protocol::PlayerId;
use cosweep_protocol::results::{Ending, MatchResult, Outcome};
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
pub(crate) fn result<'a>(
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
