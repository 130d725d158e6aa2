//! How a bot chooses its moves. It is given a player's view of the game, and no more.

use std::time::Duration;

use cosweep_engine::{Cell, Mark, Move, Pos};
use cosweep_protocol::{Command, GameView, Mode, Strength};
use cosweep_solver::{Player, Position};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

/// How long a bot takes over a move.
pub fn bot_pause(strength: Strength, mode: Mode) -> Duration {
    Duration::from_millis(match (mode, strength) {
        (Mode::Duel, _) => 900,
        (Mode::Coop | Mode::Race, Strength::Easy) => 1500,
        (Mode::Coop | Mode::Race, Strength::Medium) => 700,
        (Mode::Coop | Mode::Race, Strength::Hard) => 250,
    })
}

/// The move that a bot makes in `game`, having last played at `near`.
///
/// In co-op it leaves guesses to the people in the room, unless it `is_alone`.
pub fn bot_move(
    game: &GameView,
    mode: Mode,
    strength: Strength,
    near: Pos,
    is_alone: bool,
    rng: &mut impl Rng,
) -> Option<Command> {
    let is_careless = rng.random_bool(match strength {
        Strength::Easy => 0.5,
        Strength::Medium => 0.15,
        Strength::Hard => 0.0,
    });
    let guess = if is_careless { Guess::Rough } else { Guess::Best };
    let pos = match mode {
        Mode::Coop => safe_cell(game, near, is_alone.then_some(guess)),
        Mode::Race => safe_cell(game, near, Some(guess)),
        Mode::Duel => likely_mine(game, guess, rng),
    }?;
    let is_flagged = game.board.cell(pos) == Some(Cell::FLAG);
    let action = if is_flagged { Move::Mark(Mark::None) } else { Move::Reveal };
    Some(Command::for_move(pos, action, Some(game.number)))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Guess {
    Best,
    Rough,
}

/// The safe cell closest to `near`, or else a guess, if the bot may make one.
fn safe_cell(game: &GameView, near: Pos, guess: Option<Guess>) -> Option<Pos> {
    let mut position = Position::showing(game.board.size(), game.mines, game.board.cells());
    let mut player = Player::default();
    let safe = player.safe_cells(&mut position).unwrap_or_default();
    safe.into_iter().min_by_key(|pos| pos.distance(near)).or_else(|| match guess? {
        Guess::Rough => Player::rough_guess(&position),
        Guess::Best => player.reveals(&mut position).ok()?.first().copied(),
    })
}

fn likely_mine(game: &GameView, guess: Guess, rng: &mut impl Rng) -> Option<Pos> {
    let size = game.board.size();
    // In a duel, a flag is a mine that has been found.
    let cells = game.board.cells().map(|cell| if cell == Cell::FLAG { Cell::Hit } else { cell });
    let mut position = Position::showing(size, game.mines, cells);
    let is_closed = |pos: &Pos| game.board.is_revealable(*pos);
    let mut closed: Vec<Pos> =
        (0..size.area()).map(|index| size.pos(index)).filter(is_closed).collect();
    if let (Guess::Best, Ok(odds)) = (guess, position.probabilities()) {
        let chance = |pos: &Pos| odds[size.index(*pos)].unwrap_or(0.0);
        let best = closed.iter().map(chance).fold(0.0, f64::max);
        closed.retain(|pos| chance(pos) == best);
    }
    closed.choose(rng).copied()
}
