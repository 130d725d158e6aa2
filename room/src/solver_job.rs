//! The solver's work. A room hands it out as jobs, so that its members never wait for it.

use std::sync::Weak;

use cosweep_engine::{Board, Layout, MoveError, Pos, Size, Status};
use cosweep_protocol::advice::{Gamble, Hint};
use cosweep_protocol::game::{At, Run};
use cosweep_protocol::{Refusal, RequestId};
use cosweep_solver::{Advice, Player, Position, Proof, Unsolved};
use rand::{CryptoRng, RngExt, SeedableRng};
use rand_chacha::ChaCha12Rng;

use crate::GameLog;
use crate::board::LiveBoard;
use crate::permissions::not_allowed;
use crate::setup::Setup;

/// How often a race's layout is drawn again if its opening would clear it.
const RACE_REDRAWS: usize = 50;

/// Work that takes up to a second or two, and needs nothing more from its room.
pub struct SolverJob {
    match_number: u32,
    size: Size,
    task: Task,
}

enum Task {
    Lay { board: Board, first: Option<Pos>, seed: [u8; 32], is_wanted: Weak<()> },
    Advise { mines: u32, cells: Vec<Run>, near: Pos },
    Review(GameLog),
}

/// What a [`SolverJob`] has found.
pub struct SolverResult {
    pub(crate) match_number: u32,
    // Boxed, since every request carries an optional result.
    finding: Box<Result<Finding, Refusal>>,
}

enum Finding {
    /// The mines, and the first reveal that they were laid for.
    Layout(Layout, Pos),
    Advice(Advice),
    Risk(Gamble),
}

impl SolverJob {
    fn new(setup: &Setup, task: Task) -> Box<Self> {
        Box::new(Self { match_number: setup.number, size: setup.board.size(), task })
    }

    /// Lays the mines of `board` for a reveal at `first`. Without `first`, the job picks the cell.
    pub(crate) fn lay(
        setup: &Setup,
        board: &mut LiveBoard,
        first: Option<Pos>,
        rng: &mut dyn CryptoRng,
    ) -> Box<Self> {
        let is_wanted = board.ask_for_mines();
        Self::new(
            setup,
            Task::Lay { board: setup.board.clone(), first, seed: rng.random(), is_wanted },
        )
    }

    /// Finds a hint close to `near`, from nothing but what the players can see.
    pub(crate) fn advise(setup: &Setup, board: &LiveBoard, near: Option<At>) -> Box<Self> {
        let cells = board.game.snapshot().map(Run::from).collect();
        let near = near.map_or(Pos::new(1, 1), Pos::from);
        Self::new(setup, Task::Advise { mines: board.game.mine_count(), cells, near })
    }

    /// Works out the risk that the last move in `log` took.
    pub(crate) fn review(setup: &Setup, log: GameLog) -> Box<Self> {
        Self::new(setup, Task::Review(log))
    }

    /// The number of cells that the job deals with.
    pub fn area(&self) -> usize {
        self.size.area()
    }

    /// Does the work, on the calling thread.
    pub fn run(&self) -> SolverResult {
        let finding = match &self.task {
            Task::Lay { is_wanted, .. } if is_wanted.strong_count() == 0 => {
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
            Task::Review(log) => crate::analysis::risk_of_last_move(log).map(Finding::Risk),
        };
        SolverResult { match_number: self.match_number, finding: Box::new(finding) }
    }
}

impl SolverResult {
    /// The mines, and the first reveal that they were laid for.
    pub(crate) fn layout(self) -> Result<(Layout, Pos), Refusal> {
        let Finding::Layout(layout, first) = (*self.finding)? else { return Err(wrong_job()) };
        Ok((layout, first))
    }

    pub(crate) fn hint(self, id: Option<RequestId>) -> Result<Hint, Refusal> {
        let Finding::Advice(advice) = (*self.finding)? else { return Err(wrong_job()) };
        Ok(hint(id, advice))
    }

    pub(crate) fn risk(self) -> Result<Gamble, Refusal> {
        let Finding::Risk(risk) = (*self.finding)? else { return Err(wrong_job()) };
        Ok(risk)
    }
}

fn wrong_job() -> Refusal {
    not_allowed("something went wrong on the server; try again")
}

pub(crate) fn unsolved(cause: Unsolved) -> Refusal {
    match cause {
        Unsolved::TooHard => not_allowed("this position is too complex to work out the odds"),
        // A real game's board always has a layout.
        _ => not_allowed(&cause.to_string()),
    }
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
    // A given layout opens at the same cell every time.
    let given_opening = || board.first().unwrap_or_else(|| layout.opening_near(size.centre()));
    let first = if board.start().is_some() { wanted } else { given_opening() };
    Ok(Finding::Layout(layout, first))
}

/// The hint for a board whose first reveal is known to be safe. That is no secret, so it needs no
/// solver and doesn't make the game assisted.
pub(crate) fn opening_hint(
    setup: &Setup,
    board: &LiveBoard,
    id: Option<RequestId>,
) -> Option<Hint> {
    if board.game.status() != Status::Ready {
        return None;
    }
    let dealt = setup.board.start().map(|it| Player::first_reveal(setup.board.size(), Some(it)));
    let first = dealt.or(setup.board.first())?;
    Some(hint(id, Advice::Safe(first, Proof::default())))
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
