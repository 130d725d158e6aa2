//! The solver's work, which a room hands out rather than keep its members waiting.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use cosweep_engine::{Board, Layout, Move, MoveError, Pos, Size, Status};
use cosweep_protocol::advice::{Gamble, Hint, Review};
use cosweep_protocol::event::Assisted;
use cosweep_protocol::game::{At, Run};
use cosweep_protocol::request::AskHint;
use cosweep_protocol::{ErrorCode, Event, Mode, PlayerId, Refusal, RequestId};
use cosweep_solver::{Advice, Player, Position, Proof, Unsolved};
use rand::{CryptoRng, RngExt, SeedableRng};
use rand_chacha::ChaCha12Rng;

use crate::Message;
use crate::output::{Change, audience};
use crate::requests::{Reply, allow};
use crate::{GameLog, Room};

const RACE_REDRAWS: usize = 50;

/// Work that takes up to a second or two, and needs nothing more from its room.
pub struct SolverJob {
    game: u32,
    size: Size,
    task: Task,
}

enum Task {
    /// Without a first reveal, it picks one.
    Lay {
        board: Board,
        first: Option<Pos>,
        seed: [u8; 32],
        is_needless: Arc<AtomicBool>,
    },
    Advise {
        mines: u32,
        cells: Vec<Run>,
        near: Pos,
    },
    Review(GameLog),
}

/// What came of an [`SolverJob`].
pub struct SolverResult {
    pub(crate) game: u32,
    outcome: Result<Finding, Refusal>,
}

enum Finding {
    Layout(Layout, Pos),
    Advice(Advice),
    Gamble(Gamble),
}

impl SolverJob {
    /// The number of cells that it deals with.
    pub fn area(&self) -> usize {
        self.size.area()
    }

    /// Does the work, on the calling thread.
    pub fn run(&self) -> SolverResult {
        let outcome = match &self.task {
            Task::Lay { is_needless, .. } if is_needless.load(Relaxed) => {
                Err(MoveError::NoLayout.into())
            }
            Task::Lay { board, first, seed, .. } => {
                lay(board, *first, &mut ChaCha12Rng::from_seed(*seed))
            }
            Task::Advise { mines, cells, near } => {
                let mut position = Position::new(self.size, *mines);
                cells.iter().flat_map(Run::cells).for_each(|(pos, cell)| position.see(pos, cell));
                let advice = position.advise(*near).map_err(unsolved);
                advice.and_then(|it| {
                    it.map(Finding::Advice).ok_or_else(|| MoveError::GameOver.into())
                })
            }
            Task::Review(tape) => tape.last_gamble().map(Finding::Gamble),
        };
        SolverResult { game: self.game, outcome }
    }
}

pub(crate) fn unsolved(cause: Unsolved) -> Refusal {
    Refusal::new(ErrorCode::NotAllowed, cause.to_string())
}

fn lay(board: &Board, first: Option<Pos>, rng: &mut ChaCha12Rng) -> Result<Finding, Refusal> {
    let size = board.size();
    let wanted = first.unwrap_or_else(|| size.pos(rng.random_range(0..size.area())));
    let mut draw = || cosweep_solver::lay(board, wanted, rng).map_err(|_| MoveError::NoLayout);
    let mut layout = draw()?;
    // A race needs something left to do after its opening.
    for _ in 0..if first.is_none() { RACE_REDRAWS } else { 0 } {
        if layout.bbbv() > 1 {
            break;
        }
        layout = draw()?;
    }
    // A given layout promises nothing of that cell.
    let first = if board.start().is_some() { wanted } else { layout.opening_near(wanted) };
    Ok(Finding::Layout(layout, first))
}

impl Room {
    fn job(&self, task: Task) -> Reply {
        Reply::NeedsSolver(Box::new(SolverJob {
            game: self.table.number,
            size: self.table.game.size(),
            task,
        }))
    }

    pub(crate) fn job_to_lay(&mut self, first: Option<Pos>, rng: &mut impl CryptoRng) -> Reply {
        let (board, is_needless) =
            (self.table.board.clone(), self.laying.get_or_insert_default().clone());
        self.job(Task::Lay { board, first, seed: rng.random(), is_needless })
    }

    /// Of many first reveals at once, only one needs its layout.
    pub(crate) fn call_off_laying(&mut self) {
        if let Some(is_needless) = self.laying.take() {
            is_needless.store(true, Relaxed);
        }
    }

    /// Returns the first reveal that the mines were laid for.
    pub(crate) fn lay(&mut self, found: SolverResult) -> Result<Pos, Refusal> {
        let Finding::Layout(layout, first) = found.outcome? else {
            return Err(MoveError::NoLayout.into());
        };
        self.call_off_laying();
        self.table.game.lay(layout).map(|()| first).map_err(|_| MoveError::NoLayout.into())
    }

    pub(crate) fn hint(
        &mut self,
        player: PlayerId,
        id: Option<RequestId>,
        ask: &AskHint,
        found: Option<SolverResult>,
    ) -> Result<Reply, Refusal> {
        allow(self.settings.hints, "hints are off in this room")?;
        self.check_entrant(player, Move::Reveal)?;
        let table = self.table_of(player);
        let (game, size) = (&table.game, table.game.size());
        if table.status().is_over() {
            return Err(MoveError::GameOver.into());
        }
        let advice = match (found.map(|found| found.outcome).transpose()?, table.board.start()) {
            (Some(Finding::Advice(advice)), _) => advice,
            // The first reveal is safe by the rules, which is no secret and no assistance.
            (_, start @ Some(_)) if game.status() == Status::Ready => {
                let advice = Advice::Safe(Player::first_reveal(size, start), Proof::default());
                return Ok(Reply::Answer(Event::Hint(hint(id, advice))));
            }
            _ => {
                let near = ask.near.map_or(Pos::new(1, 1), Pos::from);
                let cells = game.snapshot().map(Run::from).collect();
                return Ok(self.job(Task::Advise { mines: game.mine_count(), cells, near }));
            }
        };
        if self.assist(player) {
            let to = (self.table.mode == Mode::Race).then_some(player);
            self.output.events.push(Message {
                event: Event::Assisted(Assisted { player }),
                audience: audience(to),
                is_answer: false,
            });
            self.output.changes.push(Change::Assisted(player));
        }
        Ok(Reply::Answer(Event::Hint(hint(id, advice))))
    }

    /// Returns whether this is the first hint on `player`'s board.
    pub(crate) fn assist(&mut self, player: PlayerId) -> bool {
        !std::mem::replace(&mut self.table_of_mut(player).notes.is_assisted, true)
    }

    pub(crate) fn review(
        &self,
        player: PlayerId,
        id: Option<RequestId>,
        found: Option<SolverResult>,
    ) -> Result<Reply, Refusal> {
        let table = self.table_of(player);
        allow(
            table.game.status() == Status::Lost,
            "only a game that a mine has ended is reviewed",
        )?;
        match (found.map(|found| found.outcome).transpose()?, GameLog::of(table)) {
            (Some(Finding::Gamble(gamble)), _) => {
                Ok(Reply::Answer(Event::Review(Review { id, gamble })))
            }
            (_, tape) => Ok(self.job(Task::Review(tape.ok_or(MoveError::NoLayout)?))),
        }
    }
}

fn hint(id: Option<RequestId>, advice: Advice) -> Hint {
    let (at, risk, proof) = match advice {
        Advice::Safe(pos, proof) => (pos.into(), 0.0, proof),
        Advice::Guess(pos, risk) => (pos.into(), risk, Proof::default()),
    };
    let cells = |cells: Vec<Pos>| cells.into_iter().map(At::from).collect();
    Hint {
        id,
        at,
        risk,
        numbers: cells(proof.numbers),
        mines: cells(proof.mines),
        needs_total: proof.needs_total,
    }
}
