//! Judges the moves of a finished game: which of them could have hit a mine, and how likely that was.

use std::collections::BTreeMap;

use cosweep_engine::{Cell, Move, Pos, Status};
use cosweep_protocol::advice::Gamble;
use cosweep_protocol::game::Run;
use cosweep_protocol::{Mode, Refusal};
use cosweep_solver::{Position, Unsolved};
use serde::{Deserialize, Serialize};

use crate::moves::{self, PlayedMove};
use crate::permissions::not_allowed;
use crate::solver_job::unsolved;
use crate::stored::format::StoredPos;
use crate::{Damaged, GameLog, Playback, stored};

/// What playing a move costs, and taking in one of the cells that it changed, in the solver's units.
const WORK_PER_MOVE: usize = 50;
const WORK_PER_CELL: usize = 10;

/// The verdicts on a game's moves. The order of fields and variants is its stored format.
#[derive(Default, Serialize, Deserialize)]
pub struct Analysis {
    /// By the move's index. A move that was certain to be safe has none.
    verdicts: BTreeMap<u32, Verdict>,
    /// The move at which the analysis ran out of work, if it did.
    stopped_at: Option<u32>,
}

#[derive(Serialize, Deserialize)]
enum Verdict {
    Risky(Risk),
    TooHard,
}

#[derive(Serialize, Deserialize)]
struct Risk {
    mine: f64,
    safe_instead: Option<StoredPos>,
}

impl From<&Risk> for Gamble {
    fn from(risk: &Risk) -> Self {
        Self { risk: risk.mine, safe: risk.safe_instead.map(|pos| Pos::from(pos).into()) }
    }
}

impl Analysis {
    /// Whether it reached the game's last move.
    pub fn is_complete(&self) -> bool {
        self.stopped_at.is_none()
    }

    /// The analysis as the archive keeps it.
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        stored::append(self, &mut bytes);
        bytes
    }

    /// Reads what [`Analysis::encode`] wrote.
    pub fn decode(bytes: &[u8]) -> Result<Self, Damaged> {
        Ok(postcard::from_bytes(bytes)?)
    }

    /// The risk of the move at `index`, or `None` if the move was certain to be safe.
    pub(crate) fn risk(&self, index: u32) -> Result<Option<Gamble>, Unsolved> {
        match self.verdicts.get(&index) {
            Some(Verdict::Risky(risk)) => Ok(Some(risk.into())),
            None if self.stopped_at.is_none_or(|stop| index < stop) => Ok(None),
            _ => Err(Unsolved::TooHard),
        }
    }
}

/// Plays a game again, and keeps track of what its players could know at each move.
pub struct Analyzer {
    playback: Playback,
    position: Position,
    first: Option<Pos>,
    /// The first reveal is safe wherever it is: the mines avoid it, or the server makes it.
    opens_safely: bool,
    /// Whether a mine is a risk at all. In a duel it is what the players are looking for.
    mines_are_risks: bool,
    work: usize,
    most_work: usize,
    analysis: Analysis,
}

impl Analyzer {
    /// It stops once it has done `most_work`, in units of a few nanoseconds. `None` if the log is damaged.
    pub fn new(log: &GameLog, most_work: usize) -> Option<Self> {
        let board = log.0.setup.board()?;
        let mode = Mode::from(log.0.setup.mode);
        Some(Self {
            playback: Playback::of(log)?,
            position: Position::new(board.size(), board.mine_count()),
            first: board.first(),
            opens_safely: match mode {
                Mode::Race => true,
                Mode::Coop | Mode::Duel => board.start().is_some(),
            },
            mines_are_risks: crate::modes::profile(mode).mine != cosweep_engine::Mine::Prize,
            work: 0,
            most_work,
            analysis: Analysis::default(),
        })
    }

    /// Whether more of the game's moves would add to the analysis.
    pub fn wants_more(&self) -> bool {
        self.mines_are_risks && self.analysis.is_complete()
    }

    /// Judges the next part of the game's moves. `None` if the part is damaged.
    pub fn judge(&mut self, part: &[u8]) -> Option<()> {
        for played in moves::decode(part) {
            let index = self.playback.played;
            if self.work > self.most_work {
                self.analysis.stopped_at = Some(index);
                break;
            }
            let verdict =
                self.risk(played).map_or(Some(Verdict::TooHard), |risk| risk.map(Verdict::Risky));
            self.analysis.verdicts.extend(verdict.map(|verdict| (index, verdict)));
            self.apply(played)?;
        }
        Some(())
    }

    /// The verdicts on the parts that it has been given.
    pub fn finish(self) -> Analysis {
        self.analysis
    }

    fn apply(&mut self, played: PlayedMove) -> Option<()> {
        self.work += WORK_PER_MOVE;
        for (pos, cell) in self.playback.apply(played)?.iter().flat_map(Run::cells) {
            self.position.see(pos, cell);
            self.work += WORK_PER_CELL;
        }
        Some(())
    }

    /// The risk of a move that is about to be played, or `None` if it is certain to be safe.
    fn risk(&mut self, played: PlayedMove) -> Result<Option<Risk>, Unsolved> {
        let game = &self.playback.game;
        let starts_safely = self.opens_safely || self.first == Some(played.pos);
        let opens = |&pos: &Pos| game.cell(pos).is_some_and(Cell::is_revealable);
        let cells: Vec<Pos> = match played.action {
            _ if game.status() == Status::Ready && starts_safely => return Ok(None),
            Move::Mark(_) => return Ok(None),
            Move::Reveal => vec![played.pos],
            Move::Chord => game.size().block(played.pos).filter(opens).collect(),
        };
        if self.position.are_plainly_safe(&cells)? {
            return Ok(None);
        }
        let risk = self.position.risk(&cells, &mut self.work)?;
        // A layout's first cell is shown to its players as safe.
        let marked = self.first.filter(|_| game.status() == Status::Ready);
        let safe_instead = marked.or(risk.safe_instead).map(Into::into);
        Ok((risk.mine > 0.0).then_some(Risk { mine: risk.mine, safe_instead }))
    }
}

/// The risk that the last move of a short game took.
pub(crate) fn risk_of_last_move(log: &GameLog) -> Result<Gamble, Refusal> {
    let damaged =
        || not_allowed("this game can't be reviewed, because its stored moves are damaged");
    let mut analyzer = Analyzer::new(log, usize::MAX).ok_or_else(damaged)?;
    let mut moves: Vec<_> = moves::decode(log.last_part()).collect();
    let last = moves.pop().ok_or_else(damaged)?;
    for played in moves {
        analyzer.apply(played).ok_or_else(damaged)?;
    }
    let risk = analyzer.risk(last).map_err(unsolved)?;
    risk.as_ref().map(Gamble::from).ok_or_else(damaged)
}
