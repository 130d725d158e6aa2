//! The threads that do the solver's work, so that those on the network never do.

use std::sync::Arc;
use std::thread::available_parallelism;
use std::time::{Duration, Instant};

use tokio::sync::Semaphore;

/// Up to this many cells, a job usually takes under a millisecond.
const SMALL_BOARD: usize = 2500;

/// Work on large boards has a queue of its own, so no ordinary game waits behind it.
pub(crate) struct Thinkers {
    small: Arc<Semaphore>,
    large: Arc<Semaphore>,
}

impl Thinkers {
    pub fn new() -> Self {
        let cores = available_parallelism().map_or(1, usize::from);
        let lane = |threads: usize| Arc::new(Semaphore::new(threads));
        Self { small: lane((cores / 2).max(2)), large: lane(cores.div_ceil(4)) }
    }

    /// Also returns how long the work took, or `None` if it panicked. Work that is dropped before
    /// its turn isn't done.
    pub fn run<T: Send + 'static, F: FnOnce() -> T + Send + 'static>(
        &self,
        area: usize,
        work: F,
    ) -> impl Future<Output = Option<(T, Duration)>> + use<T, F> {
        let lane = Arc::clone(if area <= SMALL_BOARD { &self.small } else { &self.large });
        async move {
            let turn = lane.acquire_owned().await.ok()?;
            let timed = move || {
                let (_turn, started) = (turn, Instant::now());
                (work(), started.elapsed())
            };
            tokio::task::spawn_blocking(timed).await.ok()
        }
    }
}
