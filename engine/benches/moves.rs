//! Times a first reveal: laying the mines, the flood, and with `diff` the runs that describe it.

#![allow(missing_docs, reason = "criterion's macros make undocumented functions")]

use std::time::Duration;

use cosweep_engine::{Board, Game, Lives, Move, Pos, Seed, Size, Start};
use criterion::{BatchSize, Criterion, criterion_group, criterion_main};

fn first_reveal(criterion: &mut Criterion) {
    let boards = [(16, 30, 99), (316, 316, 100), (1000, 1000, 1000), (1000, 1000, 50_000)];
    for (rows, cols, mines) in boards {
        let board = Board::random(Size::new(rows, cols), mines, Start::Opening).unwrap();
        let centre = Pos::new(rows / 2, cols / 2);
        let mut seeds = (0..=u8::MAX).cycle().map(|byte| Seed::from([byte; 32]));
        for (name, with_runs) in [("reveal", false), ("diff", true)] {
            criterion.bench_function(&format!("{name}/{rows}x{cols}/{mines}"), |bencher| {
                bencher.iter_batched_ref(
                    || Game::new(&board, Lives::ONE, seeds.next().unwrap()),
                    |game| {
                        let change = game.play(centre, Move::Reveal, Duration::ZERO).unwrap();
                        change.filter(|_| with_runs).map(|change| change.runs().collect::<Vec<_>>())
                    },
                    BatchSize::PerIteration,
                );
            });
        }
    }
}

criterion_group!(benches, first_reveal);
criterion_main!(benches);
