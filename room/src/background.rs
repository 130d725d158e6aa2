//! Solver work that the room asks for by itself, such as choosing a bot's move.

use cosweep_protocol::{Command, PlayerId};
use rand::Rng;

use crate::bots::BotTurn;
use crate::{SolverJob, SolverResult};

/// Work that no connection waits for. It needs nothing more from its room.
pub struct BackgroundJob {
    pub(crate) bot: PlayerId,
    pub(crate) work: Work,
}

pub(crate) enum Work {
    ChooseMove(Box<BotTurn>),
    /// A command, and the job that it needs done first.
    Prepare(Command, Box<SolverJob>),
}

/// The command that a [`BackgroundJob`] has arrived at, if any.
pub struct JobResult {
    pub(crate) bot: PlayerId,
    pub(crate) command: Option<Command>,
    pub(crate) solved: Option<SolverResult>,
}

impl BackgroundJob {
    /// Does the work, on the calling thread.
    pub fn run(&self, rng: &mut impl Rng) -> JobResult {
        let (command, solved) = match &self.work {
            Work::ChooseMove(turn) => (turn.choose_move(rng), None),
            Work::Prepare(command, job) => (Some(command.clone()), Some(job.run())),
        };
        JobResult { bot: self.bot, command, solved }
    }
}
