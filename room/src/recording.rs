//! A finished game's log, and the recording that playing it again produces.

use std::time::Duration;

use cosweep_engine::{Cell, Game, Lives, Mark, Mine, Move, Pos, Seed, Start, Status};
use cosweep_protocol::advice::Gamble;
use cosweep_protocol::game::{BoardResult, Run};
use cosweep_protocol::records::{Action, GameSummary, RecordedMove, Recording};
use cosweep_protocol::{Mode, Refusal};
use cosweep_solver::{Position, Unsolved};

use crate::board::LiveBoard;
use crate::moves::{self, PlayedMove};
use crate::permissions::not_allowed;
use crate::setup::Setup;
use crate::solver_job::unsolved;
use crate::stored::format::StoredGameLog;
use crate::{Damaged, millis, modes, stored};

/// Judging a risky move costs the board's area. Past this total, a recording's moves go unjudged.
const MOST_JUDGED_CELLS: usize = 20_000_000;
/// The cost of a position that turns out to be too hard for the solver.
const CELLS_PER_FAILED_COUNT: usize = 1_000_000;

/// A game's settings, mines and moves: all that it takes to play the game again.
pub struct GameLog(pub(crate) StoredGameLog);

impl GameLog {
    pub(crate) fn of(setup: &Setup, board: &LiveBoard) -> Self {
        let mines = board.game.save_mines();
        Self(StoredGameLog { setup: setup.into(), mines, moves: board.moves.clone().into() })
    }

    /// The log as the archive keeps it.
    pub fn encode(&self) -> Vec<u8> {
        stored::encode_game_log(&self.0)
    }

    /// Reads what [`GameLog::encode`] wrote, in this or any earlier release.
    pub fn decode(bytes: &[u8]) -> Result<Self, Damaged> {
        stored::decode_game_log(bytes).map(Self)
    }

    /// How many moves the game had.
    pub fn move_count(&self) -> u32 {
        self.0.moves.count
    }

    /// How many parts of the game's moves went to the archive while it was played.
    pub fn archived_parts(&self) -> u32 {
        self.0.moves.parts
    }

    /// The moves that follow those parts.
    pub fn last_part(&self) -> &[u8] {
        &self.0.moves.bytes
    }

    /// The game's recording without its moves, and the playback that produces them. `None` if the
    /// log is damaged.
    pub fn play_back(
        &self,
        summary: GameSummary,
        result: BoardResult,
    ) -> Option<(Recording, Playback)> {
        let playback = Playback::of(&self.0)?;
        let recording = Recording {
            id: None,
            format: 1,
            summary,
            start: playback.start,
            lives: self.0.setup.lives,
            layout: playback.game.layout().map(|layout| layout.rows()).unwrap_or_default(),
            first: playback.first.map(Into::into),
            truncated: self.0.moves.is_truncated,
            result,
            moves: Vec::new(),
        };
        Some((recording, playback))
    }

    pub(crate) fn risk_of_last_move(&self) -> Result<Gamble, Refusal> {
        let damaged = || not_allowed("the game's moves can't be played again");
        let mut playback = Playback::of(&self.0).ok_or_else(damaged)?;
        let mut moves: Vec<_> = moves::decode(&self.0.moves.bytes).collect();
        let last = moves.pop().ok_or_else(damaged)?;
        for played in moves {
            playback.apply(played).ok_or_else(damaged)?;
        }
        playback.risk(last).map_err(unsolved)?.ok_or_else(damaged)
    }
}

/// A game that is being played again, and what its players could know at each move.
pub struct Playback {
    game: Game,
    start: Option<Start>,
    first: Option<Pos>,
    /// The first reveal is safe wherever it is: the mines avoid it, or the server makes it.
    opens_safely: bool,
    /// Whether a mine is a risk at all. In a duel it is what the players are looking for.
    mines_are_risks: bool,
    position: Position,
    /// What judging has cost so far.
    judged_cells: usize,
}

impl Playback {
    /// Plays the game's next part, and judges the risk of each move. `None` if the part is damaged.
    pub fn play(&mut self, part: &[u8]) -> Option<Vec<RecordedMove>> {
        moves::decode(part).map(|played| self.record(played)).collect()
    }

    fn of(log: &StoredGameLog) -> Option<Self> {
        let board = log.setup.board()?;
        let mode = Mode::from(log.setup.mode);
        // The game is over, so a loss may show the mines that a race kept secret.
        let mine = match modes::profile(mode).mine {
            Mine::Hazard | Mine::Secret => Mine::Hazard,
            Mine::Prize => Mine::Prize,
        };
        let lives = Lives::new(log.setup.lives).ok()?;
        let mut game = Game::new(&board, lives, Seed::from([0; 32])).with_mines_as(mine);
        if let Some(mines) = &log.mines {
            game.restore_mines(mines).ok()?;
        }
        Some(Self {
            game,
            start: board.start(),
            first: board.first(),
            opens_safely: match mode {
                Mode::Race => true,
                Mode::Coop | Mode::Duel => board.start().is_some(),
            },
            mines_are_risks: mine == Mine::Hazard,
            position: Position::new(board.size(), board.mine_count()),
            judged_cells: 0,
        })
    }

    /// Judges a move and plays it.
    fn record(&mut self, played: PlayedMove) -> Option<RecordedMove> {
        let risk = if !self.mines_are_risks {
            Ok(None)
        } else if self.judged_cells > MOST_JUDGED_CELLS {
            Err(Unsolved::TooHard)
        } else {
            self.risk(played)
        };
        let action = match played.action {
            Move::Reveal => Action::Reveal,
            Move::Chord => Action::Chord,
            Move::Mark(Mark::Flag) => Action::Flag,
            Move::Mark(Mark::Question) => Action::Question,
            Move::Mark(Mark::None) => Action::Unmark,
        };
        Some(RecordedMove {
            time_ms: millis(played.time),
            by: played.player,
            action,
            at: played.pos.into(),
            cells: self.apply(played)?,
            mines_left: self.game.mines_left(),
            gamble: risk.unwrap_or(None),
            unjudged: risk.is_err(),
        })
    }

    fn apply(&mut self, played: PlayedMove) -> Option<Vec<Run>> {
        let change = self.game.play(played.pos, played.action, Duration::ZERO).ok()??;
        let runs: Vec<Run> = change.runs().map(Run::from).collect();
        runs.iter().flat_map(Run::cells).for_each(|(pos, cell)| self.position.see(pos, cell));
        Some(runs)
    }

    /// The risk of a move that is about to be played, or `None` if it is certain to be safe.
    fn risk(&mut self, played: PlayedMove) -> Result<Option<Gamble>, Unsolved> {
        let size = self.game.size();
        let starts_safely = self.opens_safely || self.first == Some(played.pos);
        let opens = |&pos: &Pos| self.game.cell(pos).is_some_and(Cell::is_revealable);
        let cells: Vec<Pos> = match played.action {
            _ if self.game.status() == Status::Ready && starts_safely => return Ok(None),
            Move::Mark(_) => return Ok(None),
            Move::Reveal => vec![played.pos],
            Move::Chord => size.block(played.pos).filter(opens).collect(),
        };
        if self.position.are_plainly_safe(&cells)? {
            return Ok(None);
        }
        let risk = self
            .position
            .risk(&cells)
            .inspect_err(|_| self.judged_cells += CELLS_PER_FAILED_COUNT)?;
        self.judged_cells += size.area();
        Ok((risk.mine > 0.0)
            .then(|| Gamble { risk: risk.mine, safe: risk.safe_instead.map(Into::into) }))
    }
}
