use std::collections::HashMap;

use cosweep_engine::{Board, Cell, Game, Lives, Preset, Seed, Start, Status};
use cosweep_solver::Player;

use crate::{View, reveal};

/// How many of `layouts` the best play wins after revealing cell number `index`.
fn wins_after(view: &View, layouts: &[u32], index: usize, opened: u32) -> usize {
    let mut by_number = HashMap::<_, Vec<u32>>::new();
    for &layout in layouts.iter().filter(|&layout| layout >> index & 1 == 0) {
        by_number
            .entry((layout & view.around(view.size.pos(index))).count_ones())
            .or_default()
            .push(layout);
    }
    by_number.values().map(|layouts| most_wins(view, layouts, opened | 1 << index)).sum()
}

fn most_wins(view: &View, layouts: &[u32], opened: u32) -> usize {
    if layouts.len() == 1 {
        return 1;
    }
    let closed = (0..view.cells.len())
        .filter(|&it| view.cells[it] == Cell::UNTOUCHED && opened >> it & 1 == 0);
    closed.map(|index| wins_after(view, layouts, index, opened)).max().unwrap()
}

#[test]
fn an_endgame_is_played_perfectly() {
    let is_short =
        |view: &View| view.cells.iter().filter(|&&cell| cell == Cell::UNTOUCHED).count() <= 7;
    let (mut player, mut guesses) = (Player::default(), 0);
    for view in (0..2000).map(View::random).filter(is_short) {
        let layouts = view.layouts(Some(view.mines), |_| true);
        let choice = view.size.index(player.reveals(&mut view.position()).unwrap()[0]);
        assert_eq!(
            wins_after(&view, &layouts, choice, 0),
            most_wins(&view, &layouts, 0),
            "{view:?}"
        );
        guesses += usize::from(layouts.iter().any(|layout| layout >> choice & 1 == 1));
    }
    assert!(guesses > 100);
}

#[test]
fn it_wins_about_two_in_five_on_expert() {
    let (size, mines) = Preset::Expert.shape();
    let (board, mut player) = (Board::random(size, mines, Start::Safe).unwrap(), Player::default());
    let wins = (0..150).filter(|&seed| {
        let mut game = Game::new(&board, Lives::ONE, Seed::from([seed; 32]));
        reveal(&mut game, Player::first_reveal(size, board.start()));
        while !game.status().is_over() {
            player
                .reveals(&mut View::of(&game).position())
                .unwrap()
                .into_iter()
                .for_each(|pos| reveal(&mut game, pos));
        }
        game.status() == Status::Won
    });
    assert!((45..=80).contains(&wins.count()));
}
