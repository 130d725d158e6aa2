//! The threads that do the solver's work, so that those on the network never do.

use std::sync::Arc;
use std::thread::available_parallelism;
use std::time::{Duration, Instant};

use cosweep_protocol::{ErrorCode, Refusal};
use tokio::sync::Semaphore;

use crate::budget::{Budget, Cost, Stopwatch};
use crate::metrics::Metrics;

/// Up to this many cells, a job usually takes under a millisecond.
const SMALL_BOARD: usize = 2500;
/// What it takes to wake another thread for a job, and this one for its result, about.
const HANDOVER_TIME: Duration = Duration::from_micros(50);

/// Each kind of work has a queue of its own, so that no ordinary game waits behind slow work.
#[derive(Clone, Copy)]
pub(crate) enum Lane {
    SmallBoards,
    LargeBoards,
    QuickStarts,
    Bots,
    Recordings,
    LongAnalyses,
    Losses,
}

impl Lane {
    pub const COUNT: usize = 7;

    pub fn for_board(area: usize) -> Self {
        if area <= SMALL_BOARD { Self::SmallBoards } else { Self::LargeBoards }
    }
}

pub(crate) struct SolverPool {
    lanes: [Arc<Semaphore>; Lane::COUNT],
    metrics: Arc<Metrics>,
}

impl SolverPool {
    pub fn new(metrics: Arc<Metrics>) -> Self {
        // An address has one job in a lane at most, so with two threads it can hold up nobody.
        let threads = (available_parallelism().map_or(1, usize::from) / 4).max(2);
        Self { lanes: std::array::from_fn(|_| Arc::new(Semaphore::new(threads))), metrics }
    }

    /// Work that is dropped before its turn isn't done. Once begun, it is paid for whoever still waits.
    pub fn run<T: Send + 'static, F: FnOnce() -> T + Send + 'static>(
        &self,
        lane: Lane,
        payer: Arc<Budget>,
        work: F,
    ) -> impl Future<Output = Result<T, Refusal>> + use<T, F> {
        let threads = Arc::clone(&self.lanes[lane as usize]);
        let metrics = Arc::clone(&self.metrics);
        async move {
            let place = Arc::clone(&payer.solver_places[lane as usize]).acquire_owned().await;
            match lane {
                // A player is waiting in a game, so a small debt is no reason to delay them.
                Lane::SmallBoards | Lane::LargeBoards => {
                    payer.check_debt().map_err(|exceeded| exceeded.refusal(&metrics))?;
                }
                // The other players of a quick match must not wait for one player's budget.
                Lane::QuickStarts => {}
                Lane::Bots | Lane::Recordings | Lane::LongAnalyses | Lane::Losses => {
                    payer.wait_for_credit().await;
                }
            }
            let permits = (place, threads.acquire_owned().await);
            let paid_for = move || {
                let stopwatch = Stopwatch::start();
                let outcome = work();
                payer.spend(Cost::of_time(stopwatch.stop(Instant::now()) + HANDOVER_TIME));
                drop(permits);
                outcome
            };
            let failed = |_| {
                Refusal::new(ErrorCode::Overloaded, "something went wrong on the server; try again")
            };
            tokio::task::spawn_blocking(paid_for).await.map_err(failed)
        }
    }
}
