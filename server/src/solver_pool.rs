//! The threads that do the solver's work, so that those on the network never do.

use std::sync::Arc;
use std::thread::available_parallelism;
use std::time::Instant;

use cosweep_protocol::{ErrorCode, Refusal};
use tokio::sync::Semaphore;

use crate::budget::Budget;
use crate::metrics::Metrics;

/// Up to this many cells, a job usually takes under a millisecond.
const SMALL_BOARD: usize = 2500;

/// Each kind of work has a queue of its own, so that no ordinary game waits behind slow work.
#[derive(Clone, Copy)]
pub(crate) enum Lane {
    SmallBoards,
    LargeBoards,
    Bots,
    Recordings,
}

impl Lane {
    pub const COUNT: usize = 4;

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

    /// Work that is dropped before its turn isn't done. Once begun, it is billed whoever still waits.
    pub fn run<T: Send + 'static, F: FnOnce() -> T + Send + 'static>(
        &self,
        lane: Lane,
        payer: Arc<Budget>,
        work: F,
    ) -> impl Future<Output = Result<T, Refusal>> + use<T, F> {
        let queues = [&payer.turns[lane as usize], &self.lanes[lane as usize]].map(Arc::clone);
        let metrics = Arc::clone(&self.metrics);
        async move {
            let [own, shared] = queues;
            let turn = (own.acquire_owned().await, shared.acquire_owned().await);
            payer.check_budget().map_err(|exceeded| exceeded.refusal(&metrics))?;
            let billed = move || {
                let (_turn, started) = (turn, Instant::now());
                let outcome = work();
                payer.spend_work(started.elapsed().as_micros() as u64);
                outcome
            };
            let failed = |_| Refusal::new(ErrorCode::Overloaded, "the solver failed");
            tokio::task::spawn_blocking(billed).await.map_err(failed)
        }
    }
}
