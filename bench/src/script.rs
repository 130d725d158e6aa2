//! What the generated players do.

use std::time::Duration;

use cosweep_engine::{Board, Cell, Game, Lives, Mark, Move, Pos, Preset, Seed, Size};
use cosweep_protocol::request::{Point, Restart};
use cosweep_protocol::{BoardSpec, Command, Whole};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Opening it sends each member about 40 kB.
const LARGE: Size = Size::new(200, 200);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Script {
    /// Each player cycles the mark on a cell of their own, so every action makes a diff.
    Marks,
    /// A room's players share the moves of an expert game, and its host then starts it again.
    Games,
    /// The host opens a large board, and goes back to expert.
    LargeMessage,
}

/// The first board of room number `room`.
pub fn board(script: Script, room: usize) -> BoardSpec {
    match script {
        Script::Games => {
            BoardSpec::layout(expert_layout(&mut ChaCha8Rng::seed_from_u64(room as u64)))
        }
        _ => BoardSpec::preset(Preset::Expert),
    }
}

pub fn marks(player: usize) -> Vec<Command> {
    let pos = Preset::Expert.shape().0.pos(player);
    [Mark::Flag, Mark::Question, Mark::None]
        .map(|mark| Command::for_move(pos, Move::Mark(mark), None))
        .into()
}

pub fn large_message() -> Vec<Command> {
    let reveal = Command::for_move(Pos::new(100, 100), Move::Reveal, None);
    vec![
        restart(Some(BoardSpec::custom(LARGE, 20))),
        reveal,
        restart(Some(BoardSpec::preset(Preset::Expert))),
    ]
}

pub fn restart(board: Option<BoardSpec>) -> Command {
    Command::Restart(Restart { board, ..Restart::default() })
}

/// A win as a flagger plays it: reveal a cell, flag around it, chord. A cursor leads to each reveal.
pub fn game(layout: &[String]) -> Vec<Command> {
    let board = Board::from_layout(layout).expect("the layout is valid");
    let mut game = Game::new(&board, Lives::ONE, Seed::from([0; 32]));
    let (size, mut commands) = (game.size(), Vec::new());
    let is_mine = |pos: &Pos| layout[pos.row as usize - 1].as_bytes()[pos.col as usize - 1] == b'*';
    for pos in (0..size.area()).map(|index| size.pos(index)).filter(|pos| !is_mine(pos)) {
        if game.cell(pos) != Some(Cell::UNTOUCHED) {
            continue;
        }
        commands.push(Command::Cursor(Point { row: Whole(pos.row), col: Whole(pos.col) }));
        let flags = size.block(pos).filter(is_mine).map(|mine| (mine, Move::Mark(Mark::Flag)));
        for (pos, action) in
            [(pos, Move::Reveal)].into_iter().chain(flags).chain([(pos, Move::Chord)])
        {
            if let Ok(Some(_)) = game.play(pos, action, Duration::ZERO) {
                commands.push(Command::for_move(pos, action, None));
            }
        }
    }
    commands
}

pub fn expert_layout(rng: &mut impl Rng) -> Vec<String> {
    let (size, mines) = Preset::Expert.shape();
    let mut cells = vec!['.'; size.area()];
    cells[..mines as usize].fill('*');
    cells.shuffle(rng);
    cells.chunks(size.cols as usize).map(String::from_iter).collect()
}
