//! Boards whose mines are settled before their game: from a seed, from an earlier game, or today's.

use std::time::Duration;

use cosweep_engine::{Board, Layout, Move, MoveError, Pos, Preset, Start};
use cosweep_protocol::Refusal;
use cosweep_protocol::game::Repeat;
use rand::{CryptoRng, RngExt, SeedableRng};
use rand_chacha::ChaCha12Rng;

use crate::{GameLog, Identity, Playback, moves};

/// The mines of a room's first game, with its first cell, and where they came from.
pub struct Deal {
    pub(crate) board: Board,
    pub(crate) origin: Origin,
}

/// Where a match's mines came from.
#[derive(Clone)]
pub(crate) enum Origin {
    /// The mines follow from the room's own board.
    Room,
    /// The mines have been played before, or anyone can work them out from a seed.
    Repeat {
        earlier: Repeat,
        /// The board that the room goes back to for its next game.
        usual: Board,
    },
    Daily(DailySetup),
}

/// Which daily board a room has, and whose attempt it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DailySetup {
    /// The day in UTC, as in `2027-01-31`.
    pub day: String,
    /// Which of the day's boards.
    pub preset: Preset,
    /// Nobody else may enter the room.
    pub identity: Identity,
    /// When the day ends, on the room's clock. The mines are public from then on, so a later win
    /// isn't ranked.
    pub closes_at: Duration,
}

/// The boards of `cosweep generate`, each with the first click that it was laid for.
pub struct SeededBoards(ChaCha12Rng);

impl SeededBoards {
    /// The same seed always gives the same boards.
    pub fn new(seed: u64) -> Self {
        Self(ChaCha12Rng::seed_from_u64(seed))
    }

    /// The next layout. A no-guess layout can take the solver a second.
    pub fn lay(&mut self, board: &Board) -> Result<(Layout, Pos), Refusal> {
        let size = board.size();
        let first = size.pos(self.0.random_range(0..size.area() as u32) as usize);
        let layout =
            cosweep_solver::lay(board, first, &mut self.0).map_err(|_| MoveError::NoLayout)?;
        Ok((layout, first))
    }
}

/// A random no-guess board with its first cell, hard enough to be ranked. This runs the solver.
pub fn lay_daily_board(preset: Preset, rng: &mut impl CryptoRng) -> Result<Board, Refusal> {
    let (size, mines) = preset.shape();
    let board = Board::random(size, mines, Start::NoGuess)?;
    let mut boards = SeededBoards(ChaCha12Rng::from_seed(rng.random()));
    loop {
        let (layout, first) = boards.lay(&board)?;
        if layout.bbbv() >= crate::ranking::least_bbbv(preset) {
            return Ok(Board::of(layout)?.with_first(first)?);
        }
    }
}

impl Deal {
    /// The first board that `seed` gives. This runs the solver.
    pub fn seeded(usual: Board, seed: u64) -> Result<Self, Refusal> {
        let (layout, first) = SeededBoards::new(seed).lay(&usual)?;
        let board = Board::of(layout)?.with_first(first)?;
        Ok(Self { board, origin: Origin::Repeat { earlier: Repeat::default(), usual } })
    }

    /// An attempt at a board from [`lay_daily_board`].
    pub fn daily(board: Board, attempt: DailySetup) -> Self {
        Self { board, origin: Origin::Daily(attempt) }
    }

    /// The board of a recorded game. `None` if the game ended before its mines were laid, or its log
    /// is damaged.
    pub fn challenge(log: &GameLog, earlier: Repeat) -> Option<Self> {
        let played = log.0.setup.board()?;
        let start = played.start().unwrap_or_default();
        let layout = Playback::of(log)?.game.layout()?;
        let first_moves = if log.archived_parts() == 0 { log.last_part() } else { &[] };
        let board = board_again(&played, layout, first_moves)?;
        let usual = Board::random(played.size(), played.mine_count(), start).unwrap_or(played);
        Some(Self { board, origin: Origin::Repeat { earlier, usual } })
    }
}

/// The board that plays `layout` again. It starts where the game on `played` did, so that a no-guess
/// board still needs no guess. `first_moves` is empty if those moves have gone to the archive.
pub(crate) fn board_again(played: &Board, layout: Layout, first_moves: &[u8]) -> Option<Board> {
    let opening = layout.opening_near(played.size().centre());
    let board = Board::of(layout).ok()?;
    let first_reveal = moves::decode(first_moves).find(|it| it.action == Move::Reveal);
    let candidates = [played.first(), first_reveal.map(|it| it.pos), Some(opening)];
    candidates.into_iter().flatten().find_map(|first| board.clone().with_first(first).ok())
}
