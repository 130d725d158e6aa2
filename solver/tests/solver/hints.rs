use cosweep_engine::{Cell, Pos};
use cosweep_solver::{Advice, Proof, Risk};

use crate::{View, share_with_mine};

#[test]
fn a_proof_holds_by_its_own_numbers_and_a_guess_is_advised_only_if_nothing_is_safe() {
    let mut seen = [0; 3];
    for view in (0..1500).map(View::random) {
        let layouts = view.layouts(Some(view.mines), |_| true);
        match view.position().advise(Pos::new(1, 1)).unwrap().unwrap() {
            Advice::Safe(pos, Proof { numbers, mines, needs_total }) => {
                let allowed = view.layouts(None, |number| numbers.contains(&number));
                let allowed = if needs_total { &layouts } else { &allowed };
                let chance = |pos| share_with_mine(allowed, view.size.index(pos));
                assert!(
                    chance(pos) == 0.0 && mines.into_iter().all(|mine| chance(mine) == 1.0),
                    "{view:?}"
                );
                seen[usize::from(needs_total)] += 1;
            }
            Advice::Guess(pos, risk) => {
                let mut closed =
                    (0..view.cells.len()).filter(|&it| view.cells[it] == Cell::UNTOUCHED);
                assert!(closed.all(|index| share_with_mine(&layouts, index) > 0.0), "{view:?}");
                assert!(
                    (risk - share_with_mine(&layouts, view.size.index(pos))).abs() < 1e-12
                        && risk < 1.0
                );
                seen[2] += 1;
            }
        }
    }
    assert!(seen.iter().all(|&count| count > 20), "{seen:?}");
}

#[test]
fn a_risk_names_the_safe_cell_that_was_passed_over() {
    let risk =
        |mines| View::parse(&["#1##"], mines).position().risk(&[Pos::new(1, 1)], &mut 0).unwrap();
    assert_eq!(risk(1), Risk { mine: 0.5, safe_instead: Some(Pos::new(1, 4)) });
    assert_eq!(risk(2), Risk { mine: 0.5, safe_instead: None });
}
