use cosweep_engine::{Cell, Pos, Size};
use cosweep_solver::{Position, Unsolved};

use crate::{View, all, share_with_mine};

#[test]
fn probabilities_are_those_of_trying_every_layout() {
    let mut impossible = 0;
    for seed in 0..1500 {
        let mut view = View::random(seed);
        // A third are spoilt, by a wrong number or a wrong total.
        match (seed % 6, view.cells.iter_mut().rfind(|cell| matches!(cell, Cell::Open(_)))) {
            (0, Some(cell)) => *cell = Cell::Open((seed / 6 % 4) as u8),
            (1, _) => view.mines = (seed / 6 % 12) as u32,
            _ => {}
        }
        let layouts = view.layouts(Some(view.mines), |_| true);
        let Ok(odds) = view.position().probabilities() else {
            assert!(layouts.is_empty(), "{view:?}");
            impossible += 1;
            continue;
        };
        for (index, odds) in odds.into_iter().enumerate() {
            assert_eq!(odds.is_none(), matches!(view.cells[index], Cell::Open(_)));
            let (found, truth) = (odds.unwrap_or(0.0), share_with_mine(&layouts, index));
            assert!((found - truth).abs() < 1e-12 && (found == 0.0) == (truth == 0.0), "{view:?}");
        }
    }
    assert!(impossible > 100);
}

#[test]
fn flags_are_not_trusted() {
    let odds = |row| View::parse(&[row], 1).position().probabilities();
    assert_eq!(odds("F1?#"), odds("#1##"));
}

#[test]
fn an_impossible_position_names_its_cause() {
    let fault = |rows, mines| View::parse(rows, mines).position().probabilities().unwrap_err();
    assert_eq!(fault(&["##3#"], 3), Unsolved::Contradiction(Pos::new(1, 3)));
    assert_eq!(fault(&["#1##"], 3), Unsolved::MineCount(3));
}

/// Hundreds of regions, and more layouts than an `f64` holds.
#[test]
fn a_huge_position_adds_up_to_its_mines() {
    let size = Size::new(300, 300);
    for mines in [250, 20_000, 80_000] {
        let mut position = Position::new(size, mines);
        for pos in all(size).filter(|pos| pos.row % 20 == 5 && [5, 7].contains(&(pos.col % 20))) {
            position.see(pos, Cell::Open(1));
        }
        let total: f64 = position.probabilities().unwrap().into_iter().flatten().sum();
        assert!((total - f64::from(mines)).abs() < 1e-6, "{total}");
    }
}

#[test]
fn a_position_too_hard_to_count_says_so() {
    let size = Size::new(61, 61);
    let mut position = Position::new(size, 1000);
    for pos in all(size).filter(|pos| pos.row % 2 == 0 && pos.col % 2 == 0) {
        position.see(pos, Cell::Open(3));
    }
    assert_eq!(position.probabilities(), Err(Unsolved::TooHard));
}
