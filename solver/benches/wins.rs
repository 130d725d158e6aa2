//! How many expert games the player wins, and how long it takes over one.
//!
//! `cargo bench -p cosweep-solver -- [GAMES] [FIRST_SEED]`. The weights were tuned on other boards.

use std::time::{Duration, Instant};

use cosweep_engine::{Board, Cell, Game, Lives, Move, Preset, Seed, Start, Status};
use cosweep_solver::{Player, Position};

fn main() {
    let mut numbers = std::env::args().filter_map(|argument| argument.parse::<u32>().ok());
    let (games, first_seed) = (numbers.next().unwrap_or(200_000), numbers.next().unwrap_or(0));
    std::thread::scope(|scope| {
        for start in [Start::Safe, Start::Opening] {
            scope.spawn(move || {
                let (size, mines) = Preset::Expert.shape();
                let board = Board::random(size, mines, start).expect("expert is a board");
                let (mut player, started) = (Player::default(), Instant::now());
                let wins = (first_seed..first_seed + games)
                    .filter(|&seed| wins(&mut player, &board, seed));
                let rate = wins.count() as f64 / f64::from(games);
                let margin = 1.96 * (rate * (1.0 - rate) / f64::from(games)).sqrt();
                let time = started.elapsed() / games;
                println!(
                    "{start:?}: {:.2}% ± {:.2} of {games}, {time:.2?} a game",
                    100.0 * rate,
                    100.0 * margin
                );
            });
        }
    });
}

fn wins(player: &mut Player, board: &Board, seed: u32) -> bool {
    let mut bytes = [0; 32];
    bytes[..4].copy_from_slice(&seed.to_le_bytes());
    let mut game = Game::new(board, Lives::ONE, Seed::from(bytes));
    let mut position = Position::new(board.size(), board.mine_count());
    let mut reveals = vec![Player::first_reveal(board.size(), board.start())];
    loop {
        for pos in reveals {
            let change = game.play(pos, Move::Reveal, Duration::ZERO).unwrap_or(None);
            for run in change.iter().flat_map(cosweep_engine::Change::runs) {
                Cell::in_row(run.start, &run.text).for_each(|(pos, cell)| position.see(pos, cell));
            }
        }
        if game.status().is_over() {
            return game.status() == Status::Won;
        }
        reveals = player.reveals(&mut position).expect("a real game is possible");
    }
}
