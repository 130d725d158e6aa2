//! Mines laid at the first reveal.

use std::collections::BTreeMap;

use cosweep_engine::{Board, Game, Lives, Move, Pos, Size, Start};

use crate::{grid, play, seed};

/// Reveals `first` and then every other cell, and returns where the mines were.
fn mines_laid(size: Size, mines: u32, start: Start, first: Pos, number: u64) -> Vec<Pos> {
    let board = Board::random(size, mines, start).unwrap();
    let mut game = Game::new(&board, Lives::ONE, seed(number));
    for pos in [first].into_iter().chain((0..size.area()).map(|index| size.pos(index))) {
        if !game.status().is_over() {
            play(&mut game, Move::Reveal, pos.row, pos.col);
        }
    }
    let glyphs = grid(&game).concat();
    glyphs.match_indices(['X', '*', 'F']).map(|(index, _)| size.pos(index)).collect()
}

#[test]
fn every_count_of_mines_is_laid_in_full_and_keeps_the_promise() {
    let size = Size::new(4, 5);
    for first in (0..size.area()).map(|index| size.pos(index)) {
        let block: Vec<Pos> = size.block(first).collect();
        for count in 1..size.area() {
            for start in [Start::Safe, Start::Opening] {
                let mines = mines_laid(size, count as u32, start, first, count as u64);
                let opening_fits = start == Start::Opening && count + block.len() <= size.area();
                let spared = if opening_fits { &block[..] } else { &[first] };
                assert_eq!(mines.len(), count);
                assert!(!spared.iter().any(|pos| mines.contains(pos)), "{start:?} at {first}");
            }
        }
    }
}

#[test]
fn every_allowed_layout_is_equally_likely() {
    // 8 and 6 cells are free, so 2 mines lie in 28 and 15 ways. The bounds are the 99.9th
    // percentiles of chi-squared with 27 and 14 degrees of freedom.
    for (start, layouts, bound) in [(Start::Safe, 28, 55.5), (Start::Opening, 15, 36.1)] {
        let size = if start == Start::Safe { Size::new(3, 3) } else { Size::new(3, 4) };
        let mut tally = BTreeMap::<_, f64>::new();
        for number in 0..layouts * 200 {
            *tally.entry(mines_laid(size, 2, start, Pos::new(2, 1), number)).or_default() += 1.0;
        }
        let chi_squared: f64 = tally.values().map(|seen| (seen - 200.0).powi(2) / 200.0).sum();
        assert_eq!(tally.len() as u64, layouts);
        assert!(chi_squared < bound, "{start:?}: {chi_squared}");
    }
}

#[test]
fn the_seed_decides_the_layout() {
    let laid = |number| mines_laid(Size::new(16, 30), 99, Start::Opening, Pos::new(8, 8), number);
    assert_eq!(laid(1), laid(1));
    assert_ne!(laid(1), laid(2));
}

#[test]
fn the_fullest_board_has_its_one_safe_cell_under_the_first_reveal() {
    let mines = mines_laid(Size::new(1000, 1000), 999_999, Start::Opening, Pos::new(7, 900), 0);
    assert_eq!(mines.len(), 999_999);
    assert!(!mines.contains(&Pos::new(7, 900)));
}
