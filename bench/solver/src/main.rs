//! Times the solver beside `ms_toollib`, taking turns on one thread, and prints Markdown.

use std::hint::black_box;
use std::time::{Duration, Instant};

use cosweep_engine::{Board, Cell, Game, Layout, Lives, Move, Pos, Seed, Size, Start, Status};
use cosweep_solver::{Player, Position, lay};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// How the peer writes a closed cell, and a mine.
const CLOSED: i32 = 10;
const MINE: i32 = -1;

fn main() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    println!(
        "| No-guess board | Median | p99 | Mean 3BV | Peer's median | Its 3BV | It failed | Ratio |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for (rows, cols, mines, count) in [
        (16, 30, 99, 1000),
        (16, 30, 130, 1000),
        (16, 30, 170, 1000),
        (100, 100, 2000, 30),
        (1000, 1000, 200_000, 10),
    ] {
        no_guess(&Board::random(Size::new(rows, cols), mines, Start::NoGuess).unwrap(), count, rng);
    }
    println!(
        "\n| Probabilities, mid-game | Median | p99 | Peer's median | Largest difference | Ratio |"
    );
    println!("|---|---|---|---|---|---|");
    for (rows, cols, mines, count) in
        [(16, 30, 99, 500), (100, 100, 2000, 20), (316, 316, 20_000, 5)]
    {
        probabilities(
            &Board::random(Size::new(rows, cols), mines, Start::Opening).unwrap(),
            count,
            rng,
        );
    }
}

#[derive(Default)]
struct Times(Vec<Duration>);

impl Times {
    fn of<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let outcome = black_box(work());
        self.0.push(started.elapsed());
        outcome
    }

    fn at(&mut self, percent: usize) -> Option<Duration> {
        self.0.sort_unstable();
        self.0.get(self.0.len() * percent / 100).copied()
    }
}

/// The peer takes minutes over a larger board.
fn suits_peer(board: &Board) -> bool {
    board.size().area() <= 10_000
}

fn row(board: &Board, ours: &mut Times, middle: String) {
    let [median, p99] = [50, 99].map(|percent| ours.at(percent).unwrap());
    println!(
        "| {}, {} mines | {median:.2?} | {p99:.2?} | {middle} |",
        board.size(),
        board.mine_count()
    );
}

fn no_guess(board: &Board, count: u32, rng: &mut ChaCha8Rng) {
    let (size, mines) = (board.size(), board.mine_count() as usize);
    let (rows, cols, first) =
        (size.rows as usize, size.cols as usize, Player::first_reveal(size, board.start()));
    let (row0, col0) = (first.row as usize - 1, first.col as usize - 1);
    let ([mut ours, mut repaired, mut drawn], mut bbbv, mut peer_bbbvs) =
        (<[Times; 3]>::default(), 0, Vec::new());
    for _ in 0..count {
        bbbv += ours.of(|| lay(board, first, rng)).unwrap().bbbv();
        if !suits_peer(board) {
            continue;
        }
        let (cells, is_solvable) =
            repaired.of(|| ms_toollib::laymine_solvable_adjust(rows, cols, mines, row0, col0));
        let is_mine = |pos: &Pos| cells[pos.row as usize - 1][pos.col as usize - 1] == MINE;
        peer_bbbvs.extend(
            is_solvable.then(|| Layout::from_mines(size, all(size).filter(is_mine)).bbbv()),
        );
        // Its other method, rejection, is an option only at this density.
        if mines == 99 {
            drawn.of(|| ms_toollib::laymine_solvable(rows, cols, mines, row0, col0, 1_000_000));
        }
    }
    let peer =
        repaired.at(50).into_iter().chain(drawn.at(50)).min().map_or("| | |".to_owned(), |peer| {
            let (made, ratio) =
                (peer_bbbvs.len() as u32, peer.div_duration_f64(ours.at(50).unwrap()));
            format!(
                "{peer:.2?} | {} | {} of {count} | {ratio:.0}x",
                peer_bbbvs.iter().sum::<u32>() / made.max(1),
                count - made
            )
        });
    row(board, &mut ours, format!("{} | {peer}", bbbv / count));
}

fn probabilities(board: &Board, count: u32, rng: &mut ChaCha8Rng) {
    let (size, mines) = (board.size(), board.mine_count());
    let ([mut ours, mut theirs], mut difference) = (<[Times; 2]>::default(), 0.0_f64);
    for _ in 0..count {
        let cells = std::iter::repeat_with(|| mid_game(board, rng)).flatten().next().unwrap();
        let odds = ours
            .of(|| Position::showing(size, mines, cells.iter().copied()).probabilities())
            .unwrap();
        if suits_peer(board) {
            let number =
                |cell: &Cell| if let Cell::Open(number) = *cell { number.into() } else { CLOSED };
            let mut grid = cells
                .chunks(size.cols as usize)
                .map(|row| row.iter().map(number).collect())
                .collect();
            // Its counting is quickest after its own deductions.
            let (edge, ..) = theirs.of(|| {
                ms_toollib::mark_board(&mut grid, false).unwrap();
                ms_toollib::cal_probability_csp(&grid, mines.into()).unwrap()
            });
            let gap = |((row, col), mine): ((usize, usize), f64)| {
                (odds[row * size.cols as usize + col].unwrap() - mine).abs()
            };
            difference = edge.into_iter().map(gap).fold(difference, f64::max);
        }
    }
    let peer = theirs.at(50).map_or("| |".to_owned(), |peer| {
        format!(
            "{peer:.2?} | {difference:.0e} | {:.0}x",
            peer.div_duration_f64(ours.at(50).unwrap())
        )
    });
    row(board, &mut ours, peer);
}

/// The player's game once half of the safe cells are open, if it gets that far.
fn mid_game(board: &Board, rng: &mut ChaCha8Rng) -> Option<Vec<Cell>> {
    let (size, mut player) = (board.size(), Player::default());
    let mut game = Game::new(board, Lives::ONE, Seed::from(rng.random::<[u8; 32]>()));
    let (half, mut reveals) =
        (game.safe_left() / 2, vec![Player::first_reveal(size, Some(Start::NoGuess))]);
    loop {
        reveals.into_iter().for_each(|pos| _ = game.play(pos, Move::Reveal, Duration::ZERO));
        let cells: Vec<Cell> = all(size).filter_map(|pos| game.cell(pos)).collect();
        if game.status() != Status::Playing || game.safe_left() <= half {
            return (game.status() == Status::Playing).then_some(cells);
        }
        reveals = player.reveals(&mut Position::showing(size, board.mine_count(), cells)).ok()?;
    }
}

fn all(size: Size) -> impl Iterator<Item = Pos> {
    (0..size.area()).map(move |index| size.pos(index))
}
