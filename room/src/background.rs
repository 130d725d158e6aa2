//! Solver work that the room asks for by itself: a bot's move, or the board of a match that is due to begin.

use cosweep_protocol::{Command, PlayerId};
use rand::Rng;

use crate::bots::BotTurn;
use crate::{SolverJob, SolverResult};

/// Work that no connection waits for. It needs nothing more from its room.
pub struct BackgroundJob(pub(crate) Work);

pub(crate) enum Work {
    ChooseMove(PlayerId, Box<BotTurn>),
    /// A follow-up, and the solver job that must run before it, if any.
    Solve(FollowUp, Option<Box<SolverJob>>),
}

/// What the room does when a job is done.
#[derive(Clone)]
pub(crate) enum FollowUp {
    /// Make this bot's move, if it has found one.
    BotMove(PlayerId, Option<Command>),
    Begin,
}

/// What a [`BackgroundJob`] has arrived at.
pub struct JobResult {
    pub(crate) action: FollowUp,
    pub(crate) solved: Option<SolverResult>,
}

impl BackgroundJob {
    /// Whether the job is a bot's. Every other job deals one of quick play's small boards.
    pub fn is_for_bot(&self) -> bool {
        !matches!(self.0, Work::Solve(FollowUp::Begin, _))
    }

    /// Does the work, on the calling thread.
    pub fn run(&self, rng: &mut impl Rng) -> JobResult {
        match &self.0 {
            Work::ChooseMove(bot, turn) => {
                JobResult { action: FollowUp::BotMove(*bot, turn.choose_move(rng)), solved: None }
            }
            Work::Solve(action, job) => {
                JobResult { action: action.clone(), solved: job.as_ref().map(|job| job.run()) }
            }
        }
    }
}
