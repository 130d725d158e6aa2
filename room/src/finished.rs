//! A game that has ended: what is kept of it, and the recording that this unfolds into.

use std::time::Duration;

use cosweep_engine::saved::{Bitmap, SavedBoard};
use cosweep_engine::{Board, Cell, Game, Lives, Mine, Move, Pos, Preset, Seed, Start, Status};
use cosweep_protocol::advice::Gamble;
use cosweep_protocol::game::{BoardResult, Run, Share};
use cosweep_protocol::records::{Credited, GameSummary, RecordedMove, Recording};
use cosweep_protocol::{ErrorCode, Mode, Refusal};
use cosweep_solver::{Position, Unsolved};
use serde::{Deserialize, Serialize};

use crate::moves::{Moves, PlayedMove};
use crate::requests::allow;
use crate::solver_job::unsolved;
use crate::table::Table;
use crate::{Identity, Room};

const MOST_CREDITED: usize = 20;
/// Judging a recording stops after counting positions with this many cells in all.
const MOST_JUDGED_CELLS: usize = 20_000_000;
/// A board with a lower 3BV is cleared by luck rather than by speed.
const RANKED: [(Preset, u32); 3] =
    [(Preset::Beginner, 2), (Preset::Intermediate, 30), (Preset::Expert, 100)];

/// A game for the archive.
pub struct Finished {
    /// The store fills in when it ended.
    pub summary: GameSummary,
    /// As the players saw it.
    pub outcome: BoardResult,
    /// Its layout and its moves.
    pub log: GameLog,
    /// Whose histories it belongs to, sorted.
    pub identities: Vec<Identity>,
    /// The leaderboard that it competes for.
    pub ranking: Option<Ranking>,
}

/// One leaderboard.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the fields are those of the `top` request")]
pub struct Ranking {
    pub preset: Preset,
    pub start: Start,
    pub team: bool,
}

/// All that it takes to play a game again. The order of the fields is part of the stored format.
#[derive(Serialize, Deserialize)]
pub struct GameLog {
    board: SavedBoard,
    mines: Bitmap,
    lives: u32,
    mode: Mode,
    moves: Moves,
}

impl Room {
    pub(crate) fn record_games(&mut self) {
        let own = self.contest.iter().flat_map(|contest| contest.boards.values());
        let games: Vec<_> = own.chain([&self.table]).filter_map(finished).collect();
        self.output.finished.extend(games);
    }
}

fn finished(table: &Table) -> Option<Finished> {
    let (game, outcome) = (table.recording()?, table.outcome.as_deref()?.clone());
    let identity = |share: &Share| table.notes.identities.get(&share.player).copied();
    let credited = |share: &Share| Credited {
        player: share.player,
        name: share.name.clone(),
        tag: identity(share).map(Identity::tag),
    };
    let mut identities: Vec<_> = outcome.shares.iter().filter_map(identity).collect();
    identities.sort_unstable();
    identities.dedup();
    let summary = GameSummary {
        game,
        finished: 0,
        mode: table.mode,
        rows: table.game.size().rows,
        cols: table.game.size().cols,
        mines: table.game.mine_count(),
        status: table.status(),
        time_ms: outcome.time_ms,
        bbbv: outcome.bbbv,
        rates: outcome.rates,
        assisted: outcome.assisted,
        players: outcome.shares.iter().take(MOST_CREDITED).map(credited).collect(),
    };
    Some(Finished {
        summary,
        ranking: ranking(table, &outcome),
        outcome,
        log: GameLog::of(table)?,
        identities,
    })
}

fn ranking(table: &Table, outcome: &BoardResult) -> Option<Ranking> {
    let shape = (table.game.size(), table.game.mine_count());
    let (preset, least_bbbv) = RANKED.into_iter().find(|(preset, _)| preset.shape() == shape)?;
    let is_fair = table.lives == Lives::ONE && !table.notes.is_assisted && !table.notes.has_bot;
    let counts = is_fair
        && table.mode == Mode::Coop
        && table.status() == Status::Won
        && outcome.bbbv >= least_bbbv;
    counts.then_some(Ranking {
        preset,
        start: table.board.start()?,
        team: outcome.shares.len() > 1,
    })
}

impl GameLog {
    pub(crate) fn of(table: &Table) -> Option<Self> {
        let (board, mines, moves) =
            (table.board.save(), table.game.save_mines()?, table.moves.clone());
        Some(Self { board, mines, lives: table.lives.get(), mode: table.mode, moves })
    }

    /// What its moves take.
    pub fn stored_bytes(&self) -> usize {
        self.moves.bytes.len()
    }

    /// Plays the moves again, and judges each. `None` if the tape is damaged.
    pub fn unfold(&self, summary: GameSummary, result: BoardResult) -> Option<Recording> {
        let mut replay = Replay::of(self)?;
        let (layout, start) = (replay.game.layout()?.rows(), replay.start);
        let mut judged_cells = 0;
        let recorded = |played: PlayedMove| {
            let gamble = match self.mode {
                Mode::Duel => Ok(None),
                _ if judged_cells > MOST_JUDGED_CELLS => Err(Unsolved::TooHard),
                _ => replay.judge(&played, &mut judged_cells),
            };
            Some(RecordedMove {
                time_ms: played.time_ms,
                by: played.player,
                action: played.action,
                at: played.pos().into(),
                cells: replay.play(&played)?,
                mines_left: replay.game.mines_left(),
                gamble: gamble.unwrap_or(None),
                unjudged: gamble.is_err(),
            })
        };
        let (moves, truncated) =
            (self.moves.iter().map(recorded).collect::<Option<_>>()?, self.moves.is_truncated());
        Some(Recording {
            id: None,
            format: 1,
            summary,
            start,
            lives: self.lives,
            layout,
            moves,
            truncated,
            result,
        })
    }

    pub(crate) fn last_gamble(&self) -> Result<Gamble, Refusal> {
        allow(!self.moves.is_truncated(), "the game had too many moves to review")?;
        let damaged =
            || Refusal::new(ErrorCode::NotAllowed, "the game's moves can't be played again");
        let (mut replay, mut moves) =
            (Replay::of(self).ok_or_else(damaged)?, self.moves.iter().collect::<Vec<_>>());
        let last = moves.pop().ok_or_else(damaged)?;
        moves.iter().try_for_each(|played| replay.play(played).map(drop)).ok_or_else(damaged)?;
        replay.judge(&last, &mut 0).map_err(unsolved)?.ok_or_else(damaged)
    }
}

/// A game, and what could be known of it, move by move.
struct Replay {
    game: Game,
    start: Option<Start>,
    position: Position,
}

impl Replay {
    fn of(tape: &GameLog) -> Option<Self> {
        let board = Board::restore(&tape.board).ok()?;
        let game = Game::new(&board, Lives::new(tape.lives).ok()?, Seed::from([0; 32]));
        let mut game =
            game.with_mines_as(if tape.mode == Mode::Duel { Mine::Prize } else { Mine::Hazard });
        game.restore_mines(&tape.mines).ok()?;
        let start = board.start();
        Some(Self { game, start, position: Position::new(board.size(), board.mine_count()) })
    }

    fn play(&mut self, played: &PlayedMove) -> Option<Vec<Run>> {
        let change = self.game.play(played.pos(), played.action(), Duration::ZERO).ok()??;
        let runs: Vec<Run> = change.runs().map(Run::from).collect();
        runs.iter().flat_map(Run::cells).for_each(|(pos, cell)| self.position.see(pos, cell));
        Some(runs)
    }

    /// What a move that is about to be played takes on. Adds to `judged_cells` what that cost.
    fn judge(
        &mut self,
        played: &PlayedMove,
        judged_cells: &mut usize,
    ) -> Result<Option<Gamble>, Unsolved> {
        let size = self.game.size();
        let opens = |&pos: &Pos| self.game.cell(pos).is_some_and(Cell::is_revealable);
        let cells: Vec<Pos> = match played.action() {
            _ if self.game.status() == Status::Ready && self.start.is_some() => return Ok(None),
            Move::Mark(_) => return Ok(None),
            Move::Reveal => vec![played.pos()],
            Move::Chord => size.block(played.pos()).filter(opens).collect(),
        };
        if self.position.are_plainly_safe(&cells)? {
            return Ok(None);
        }
        // A count that runs into its bound takes as long as one of a million cells.
        let risk = self.position.risk(&cells).inspect_err(|_| *judged_cells += 1_000_000)?;
        *judged_cells += size.area();
        Ok((risk.mine > 0.0)
            .then(|| Gamble { risk: risk.mine, safe: risk.safe_instead.map(Into::into) }))
    }
}
