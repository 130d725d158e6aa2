#![allow(missing_docs)]
use std::time::*;
use cosweep_engine::*;
use cosweep_solver::*;
use rand::*;
fn main() {
    let a: Vec<String> = std::env::args().collect();
    let n = |i: usize| a[i].parse::<u32>().unwrap();
    if a[1] == "ng" {
        let size = Size::new(n(2), n(3));
        let board = Board::random(size, n(4), Start::NoGuess).unwrap();
        let mut rng = rand_chacha::ChaCha12Rng::seed_from_u64(1);
        let (mut t, mut b, mut f) = (vec![], 0.0, 0);
        for _ in 0..n(5) { let first = size.pos(rng.random_range(0..size.area())); let s = Instant::now(); let l = lay(&board, first, &mut rng); t.push(s.elapsed()); match l { Ok(l) => { b += l.bbbv() as f64; if a.len() > 6 { println!("{}", l.rows().join("\n")); } }, _ => f += 1 } }
        t.sort();
        println!("{size}/{}: median {:?} p99 {:?} max {:?} 3bv {:.1} fail {f}", n(4), t[t.len() / 2], t[t.len() * 99 / 100], t[t.len() - 1], b / n(5) as f64);
    } else if a[1] == "pr" {
        let mut t = vec![]; let mut worst = 0.0f64;
        for line in std::fs::read_to_string("../shared/data/probabilities_expert.jsonl").unwrap().lines() {
            let cells: Vec<Cell> = line[9..line.find(']').unwrap()].bytes().filter_map(Cell::from_glyph).collect();
            let r = &line[line.find("\"probabilities\"").unwrap() + 16..];
            let want: Vec<Option<f64>> = r.split(',').map(|x| x.trim_matches(['[', ']', '}']).parse().ok()).collect();
            let mut ts = vec![];
            for _ in 0..5 { let s = Instant::now(); let p = Position::showing(Size::new(16, 30), 99, cells.iter().copied()).probabilities().unwrap(); ts.push(s.elapsed());
            for (a, b) in p.iter().zip(&want) { assert_eq!(a.is_some(), b.is_some()); worst = worst.max((a.unwrap_or(0.0) - b.unwrap_or(0.0)).abs()); } }
            t.push(ts[0]);
        }
        t.sort(); println!("{:?} {:?} err {worst:e}", t[25], t[49]);
    } else {
        let start = if a[1] == "safe" { Start::Safe } else { Start::Opening };
        let (size, mines) = Preset::Expert.shape();
        let board = Board::random(size, mines, start).unwrap();
        let (mut wins, mut player, s) = (0, Player::default(), Instant::now());
        for seed in 0..n(2) {
            let mut bytes = [7; 32]; bytes[..4].copy_from_slice(&seed.to_le_bytes());
            let mut game = Game::new(&board, Lives::ONE, Seed::from(bytes));
            let (mut p, mut todo) = (Position::new(size, mines), vec![Player::first_reveal(size, Some(start))]);
            loop {
                for pos in todo { if let Ok(Some(c)) = game.play(pos, Move::Reveal, Duration::ZERO) { for r in c.runs() { Cell::in_row(r.start, &r.text).for_each(|(pos, c)| p.see(pos, c)); } } }
                if game.status().is_over() { break; }
                todo = player.reveals(&mut p).unwrap();
                assert!(!todo.is_empty());
            }
            wins += (game.status() == Status::Won) as u32;
        }
        println!("{} P={} {:.2}% {:?}/game", a[1], std::env::var("P").unwrap_or_default(), 100.0 * wins as f64 / n(2) as f64, s.elapsed() / n(2));
    }
}
