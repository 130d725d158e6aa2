//! A strong player: safe cells first, then the guess most likely to win the game.

mod endgame;
mod guess;
mod tosses;

use cosweep_engine::{Pos, Size, Start};

use crate::count::Counter;
use crate::position::Kind;
use crate::{Position, Unsolved};

/// Chooses moves. It keeps only buffers, so one serves any number of games.
#[derive(Default)]
pub struct Player {
    counter: Counter,
}

impl Player {
    /// The best first reveal. A corner is likeliest to be a `0`; if that is promised, more room is better.
    pub fn first_reveal(size: Size, start: Option<Start>) -> Pos {
        match start {
            Some(Start::Safe) | None => Pos::new(1, 1),
            Some(Start::Opening) => Pos::new(size.centre().row.min(4), size.centre().col.min(4)),
            Some(Start::NoGuess) => size.centre(),
        }
    }

    /// Every closed cell that the rules prove safe or, if they prove none, that counting does.
    pub fn safe_cells(&mut self, position: &mut Position) -> Result<Vec<Pos>, Unsolved> {
        position.deduce()?;
        if position.safe.is_empty() {
            let odds = self.counter.count(position)?;
            let mut certain: Vec<_> =
                odds.frontier.iter().map(|cell| (cell.id, cell.mine)).collect();
            if odds.interior_cells > 0 && odds.interior == 0.0 {
                certain.extend(position.interior().map(|id| (id, 0.0)));
            }
            for (id, mine) in certain {
                if mine == 0.0 || mine == 1.0 {
                    position.decide(id, if mine == 0.0 { Kind::Safe } else { Kind::Mine });
                }
            }
        }
        Ok(position.safe.iter().map(|&id| position.lattice.pos(id)).collect())
    }

    /// The cells to reveal next: all that are safe, or else one guess. None, if the game is won.
    pub fn reveals(&mut self, position: &mut Position) -> Result<Vec<Pos>, Unsolved> {
        match self.safe_cells(position) {
            Ok(safe) if safe.is_empty() => {
                Ok(self.guess(position)?.map(|it| it.0).into_iter().collect())
            }
            Err(Unsolved::TooHard) => Ok(guess::rough(position).into_iter().collect()),
            outcome => outcome,
        }
    }

    /// A guess that takes no counting: the cell whose neediest number needs the least.
    pub fn rough_guess(position: &Position) -> Option<Pos> {
        guess::rough(position)
    }

    /// The best guess in a position with no safe cell, and its chance of being a mine.
    pub(crate) fn guess(
        &mut self,
        position: &mut Position,
    ) -> Result<Option<(Pos, f64)>, Unsolved> {
        let odds = self.counter.count(position)?.clone();
        let id = guess::best(position, &odds, &mut self.counter);
        Ok(id.map(|id| (position.lattice.pos(id), odds.of(id))))
    }
}
