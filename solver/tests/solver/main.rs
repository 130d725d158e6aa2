//! The solver against methods that share nothing with it: trying every layout, and backtracking.

mod counting;
mod hints;
mod no_guess;
mod playing;

use std::time::Duration;

use cosweep_engine::{Board, Cell, Game, Lives, Move, Pos, Seed, Size, Start};
use cosweep_solver::Position;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A board as a player sees it.
#[derive(Clone, Debug)]
struct View {
    size: Size,
    mines: u32,
    cells: Vec<Cell>,
}

impl View {
    fn of(game: &Game) -> Self {
        let size = game.size();
        let cells = all(size).map(|pos| game.cell(pos).unwrap()).collect();
        Self { size, mines: game.mine_count(), cells }
    }

    fn parse(rows: &[&str], mines: u32) -> Self {
        let cells = rows.concat().bytes().map(|glyph| Cell::from_glyph(glyph).unwrap()).collect();
        Self { size: Size::new(rows.len() as u32, rows[0].len() as u32), mines, cells }
    }

    /// A small game after a few reveals, some of which may have hit mines.
    fn random(seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let rows = rng.random_range(1..=4);
        let size = Size::new(rows, rng.random_range(3..=20 / rows));
        let board =
            Board::random(size, rng.random_range(1..=size.area() as u32 / 3), Start::Safe).unwrap();
        let mut game =
            Game::new(&board, Lives::new(99).unwrap(), Seed::from(rng.random::<[u8; 32]>()));
        let mut view = Self::of(&game);
        for _ in 0..rng.random_range(0..9) {
            reveal(&mut game, size.pos(rng.random_range(0..size.area())));
            if !game.status().is_over() {
                view = Self::of(&game);
            }
        }
        view
    }

    fn position(&self) -> Position {
        Position::showing(self.size, self.mines, self.cells.iter().copied())
    }

    fn around(&self, pos: Pos) -> u32 {
        self.size.block(pos).map(|near| 1 << self.size.index(near)).sum()
    }

    /// Every layout, as bits, that has the right `total` and agrees with the numbers that `counts` picks.
    fn layouts(&self, total: Option<u32>, counts: impl Fn(Pos) -> bool) -> Vec<u32> {
        let bits = |is: fn(&Cell) -> bool| {
            (0..).zip(&self.cells).filter(|it| is(it.1)).map(|it| 1 << it.0).sum::<u32>()
        };
        let (closed, hits) =
            (bits(|cell| matches!(cell, Cell::Closed(_))), bits(|&cell| cell == Cell::Hit));
        let numbers = all(self.size).zip(&self.cells).filter_map(|(pos, cell)| match *cell {
            Cell::Open(number) if counts(pos) => Some((self.around(pos), u32::from(number))),
            _ => None,
        });
        let numbers: Vec<_> = numbers.collect();
        let subsets =
            std::iter::successors(Some(closed), |&set| set.checked_sub(1).map(|it| it & closed));
        let fits = |layout: &u32| {
            total.is_none_or(|total| layout.count_ones() == total)
                && numbers.iter().all(|&(around, number)| (layout & around).count_ones() == number)
        };
        subsets.map(|mines| mines | hits).filter(fits).collect()
    }
}

fn all(size: Size) -> impl Iterator<Item = Pos> {
    (0..size.area()).map(move |index| size.pos(index))
}

fn reveal(game: &mut Game, pos: Pos) {
    _ = game.play(pos, Move::Reveal, Duration::ZERO);
}

fn share_with_mine(layouts: &[u32], index: usize) -> f64 {
    layouts.iter().filter(|&layout| layout >> index & 1 == 1).count() as f64 / layouts.len() as f64
}
