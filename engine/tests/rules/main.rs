//! The rules, through the engine's public interface.

mod boards;
mod laying;
mod model;
mod moves;
mod random_games;

use std::time::Duration;

use cosweep_engine::{Board, Game, Lives, Move, Pos, Seed};

fn seed(number: u64) -> Seed {
    let mut bytes = [0; 32];
    bytes[..8].copy_from_slice(&number.to_le_bytes());
    Seed::from(bytes)
}

fn game_on(layout: &[impl AsRef<str>], lives: u32) -> Game {
    Game::new(&Board::from_layout(layout).unwrap(), Lives::new(lives).unwrap(), seed(0))
}

/// Returns whether the move changed anything.
fn play(game: &mut Game, action: Move, row: u32, col: u32) -> bool {
    game.play(Pos::new(row, col), action, Duration::ZERO).unwrap().is_some()
}

fn grid(game: &Game) -> Vec<String> {
    let glyph = |row, col| char::from(game.cell(Pos::new(row, col)).unwrap().glyph());
    let size = game.size();
    (1..=size.rows).map(|row| (1..=size.cols).map(|col| glyph(row, col)).collect()).collect()
}
