//! Random games, played on the engine and on the model side by side.

use std::time::Duration;

use cosweep_engine::{Mark, Move, Pos, Run};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::model::Model;
use crate::{game_on, grid};

/// Widths on both sides of each word boundary, at densities from empty to crowded.
fn layouts() -> impl Strategy<Value = Vec<String>> {
    let widths = select(vec![1, 2, 3, 5, 9, 30, 62, 63, 64, 65, 127, 128, 130]);
    (1..8usize, widths, select(vec![0.0, 0.02, 0.08, 0.2, 0.6]))
        .prop_flat_map(|(rows, cols, density)| {
            let cell = prop::bool::weighted(density).prop_map(|mine| if mine { '*' } else { '.' });
            let row = prop::collection::vec(cell, cols).prop_map(String::from_iter);
            prop::collection::vec(row, rows)
        })
        .prop_filter("a layout needs a safe cell", |rows| rows.concat().contains('.'))
}

fn moves() -> impl Strategy<Value = Vec<(Index, Index, Move, bool)>> {
    let action = prop_oneof![
        4 => Just(Move::Reveal),
        3 => Just(Move::Chord),
        3 => select(vec![Mark::Flag, Mark::Question, Mark::None]).prop_map(Move::Mark),
    ];
    let is_careful = prop::bool::weighted(0.9);
    prop::collection::vec((any::<Index>(), any::<Index>(), action, is_careful), 1..120)
}

/// Also checks that no run starts or ends on a cell that it leaves as it was.
fn apply(view: &mut [Vec<char>], runs: impl Iterator<Item = Run>) {
    for Run { start, text } in runs {
        let cells = &mut view[start.row as usize - 1][start.col as usize - 1..][..text.len()];
        let new: Vec<char> = text.chars().collect();
        assert!(cells.first() != new.first() && cells.last() != new.last(), "{text} at {start}");
        cells.copy_from_slice(&new);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(11082),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_engine_agrees_with_the_model(layout in layouts(), lives in 1..4u32, moves in moves()) {
        let (mut game, mut model) = (game_on(&layout, lives), Model::new(&layout, lives));
        let untouched = model.shown.clone();
        let mut view = untouched.clone();
        for (row, col, action, is_careful) in moves {
            let at = (row.index(layout.len()), col.index(layout[0].len()));
            let spares_a_mine = is_careful && action == Move::Reveal && model.is_mine(at);
            let action = if spares_a_mine { Move::Mark(Mark::Flag) } else { action };
            let before = model.clone();
            model.play(at, action);

            let pos = Pos::new(at.0 as u32 + 1, at.1 as u32 + 1);
            let change = game.play(pos, action, Duration::ZERO).unwrap();
            prop_assert_eq!(change.is_some(), model.shown != before.shown);
            if let Some(change) = change {
                let more = |glyphs| model.count(glyphs) - before.count(glyphs);
                prop_assert_eq!(change.opened as usize, more("012345678"));
                prop_assert_eq!(change.hits.len(), more("X"));
                apply(&mut view, change.runs());
            }
            prop_assert_eq!(&view, &model.shown);
            prop_assert_eq!(
                (game.status(), game.lives_left(), game.mines_left()),
                (model.status, model.lives, model.mines_left())
            );
            if row.index(8) == 0 || model.status.is_over() {
                game = game_on(&layout, lives).restore(&game.save()).unwrap();
            }
            if model.status.is_over() {
                break;
            }
        }

        let mut newcomer = untouched;
        apply(&mut newcomer, game.snapshot());
        prop_assert_eq!(&newcomer, &model.shown);
        prop_assert_eq!(grid(&game), view.iter().map(String::from_iter).collect::<Vec<_>>());
        prop_assert_eq!(game.bbbv(), Some(model.bbbv()));
    }
}
