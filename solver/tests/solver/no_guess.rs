use std::collections::HashMap;

use cosweep_engine::{Board, Cell, Game, Layout, Lives, Pos, Seed, Size, Start, Status};
use cosweep_solver::lay;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{all, reveal};

/// Plays through the engine. It settles a cell only if a search finds that the numbers within three
/// steps of it allow one value alone.
fn is_cleared_by_logic(board: &Board, layout: Layout, first: Pos) -> bool {
    let mut game = Game::new(board, Lives::ONE, Seed::from([0; 32]));
    game.lay(layout).unwrap();
    reveal(&mut game, first);
    assert_eq!(game.cell(first), Some(Cell::Open(0)));
    let (size, mut mines, mut has_progressed) = (board.size(), HashMap::new(), true);
    while std::mem::take(&mut has_progressed) {
        for pos in all(size) {
            if game.cell(pos) != Some(Cell::UNTOUCHED) || mines.contains_key(&pos) {
                continue;
            }
            let numbers = numbers_near(&game, pos);
            let is_all_found = mines.len() as u32 == board.mine_count();
            if is_all_found || !allows(&numbers, &mut mines, pos, true) {
                reveal(&mut game, pos);
            } else if !allows(&numbers, &mut mines, pos, false) {
                mines.insert(pos, true);
            } else {
                continue;
            }
            has_progressed = !game.status().is_over();
        }
    }
    game.status() == Status::Won
}

/// Each number, and its closed neighbours.
fn numbers_near(game: &Game, pos: Pos) -> Vec<(u8, Vec<Pos>)> {
    let size = game.size();
    let number = |at: Pos| match game.cell(at)? {
        Cell::Open(mines @ 1..) => Some((
            mines,
            size.block(at).filter(|&it| game.cell(it) == Some(Cell::UNTOUCHED)).collect(),
        )),
        _ => None,
    };
    let mut near: Vec<Pos> = all(size).filter(|it| it.distance(pos) <= 3).collect();
    near.sort_by_key(|it| it.distance(pos));
    near.into_iter().filter_map(number).collect()
}

fn allows(
    numbers: &[(u8, Vec<Pos>)],
    known: &mut HashMap<Pos, bool>,
    pos: Pos,
    is_mine: bool,
) -> bool {
    known.insert(pos, is_mine);
    let can_be_met = |(number, cells): &(u8, Vec<Pos>)| {
        let count = |value| cells.iter().filter(|cell| known.get(cell) == value).count() as u8;
        (count(Some(&true))..=count(Some(&true)) + count(None)).contains(number)
    };
    let open_question =
        numbers.iter().flat_map(|it| &it.1).find(|cell| !known.contains_key(cell)).copied();
    let is_allowed = numbers.iter().all(can_be_met)
        && open_question.is_none_or(|next| {
            [false, true].into_iter().any(|it| allows(numbers, known, next, it))
        });
    known.remove(&pos);
    is_allowed
}

#[test]
fn boards_are_cleared_without_a_guess_whether_drawn_or_mended() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for (rows, cols, mines, count) in
        [(5, 5, 9, 60), (9, 9, 10, 30), (16, 30, 99, 3), (16, 30, 170, 3), (5, 60, 108, 3)]
    {
        let board = Board::random(Size::new(rows, cols), mines, Start::NoGuess).unwrap();
        for _ in 0..count {
            let first = board.size().pos(rng.random_range(0..board.size().area()));
            let layout = lay(&board, first, &mut rng).unwrap();
            assert!(
                is_cleared_by_logic(&board, layout.clone(), first),
                "{first}: {:#?}",
                layout.rows()
            );
        }
    }
}

#[test]
fn the_check_rejects_most_ordinary_boards() {
    let board = Board::random(Size::new(8, 8), 20, Start::Opening).unwrap();
    let (first, mut rng) = (Pos::new(4, 4), ChaCha8Rng::seed_from_u64(1));
    let cleared = (0..20)
        .filter(|_| is_cleared_by_logic(&board, lay(&board, first, &mut rng).unwrap(), first));
    assert!(cleared.count() < 10);
}

#[test]
fn every_shape_is_laid_at_its_limit_from_any_first_reveal() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let small = (5..10).flat_map(|rows| (rows..12).map(move |cols| (rows, cols)));
    for (rows, cols) in
        small.chain([(5, 204), (32, 32), (5, 1000), (10, 1000), (100, 100), (11, 1000)])
    {
        let size = Size::new(rows, cols);
        for mines in [1, 2, Board::most_no_guess_mines(size)] {
            let board = Board::random(size, mines, Start::NoGuess).unwrap();
            let corner = all(size).filter(|pos| pos.row <= 3 && pos.col <= 3);
            for first in corner.step_by(if size.area() > 200 { 8 } else { 1 }) {
                assert_eq!(lay(&board, first, &mut rng).unwrap().mines().count(), mines as usize);
            }
        }
    }
}

/// Every layout that can come up does so about as often as any other.
#[test]
fn a_drawn_board_is_a_uniform_choice() {
    let board = Board::random(Size::new(5, 5), 2, Start::NoGuess).unwrap();
    let (mut rng, mut counts) = (ChaCha8Rng::seed_from_u64(3), HashMap::<_, f64>::new());
    for _ in 0..20_000 {
        *counts.entry(lay(&board, Pos::new(1, 1), &mut rng).unwrap().rows()).or_default() += 1.0;
    }
    let (kinds, mean) = (counts.len() as f64, 20_000.0 / counts.len() as f64);
    let chi_square: f64 = counts.values().map(|count| (count - mean).powi(2) / mean).sum();
    assert!(
        kinds > 150.0 && chi_square < kinds + 4.0 * (2.0 * kinds).sqrt(),
        "{kinds} {chi_square}"
    );
}
