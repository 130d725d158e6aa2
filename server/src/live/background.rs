//! The jobs that a room asks for by itself, such as choosing a bot's move.

use std::sync::Arc;
use std::time::Duration;

use cosweep_room::BackgroundJob;
use tokio::task::spawn_blocking;
use tokio::time::sleep;

use super::live_room::LiveRoom;
use crate::budget::Budget;
use crate::solver_pool::Lane;

/// How long a job waits before it tries again, if its sponsor has used up their budget.
const RETRY: Duration = Duration::from_secs(1);

impl LiveRoom {
    /// Runs `job` and gives the room its result. `sponsor` pays for bots, but not for the start of a
    /// quick match, which must not wait for any one player's budget.
    pub async fn run_job(self: Arc<Self>, job: BackgroundJob, sponsor: Arc<Budget>) {
        let job = Arc::new(job);
        while !self.has_ended() {
            let is_for_bot = job.is_for_bot();
            let job = Arc::clone(&job);
            let work = move || job.run(&mut rand::rng());
            let result = if is_for_bot {
                self.rooms.solver_pool.run(Lane::Bots, Arc::clone(&sponsor), work).await.ok()
            } else {
                spawn_blocking(work).await.ok()
            };
            if let Some(result) = result {
                return self.with(false, |state, now| {
                    let Some(room) = &mut state.room else { return };
                    let effects = room.finish_job(result, now, &mut rand::rng());
                    self.apply_unasked(state, effects, now);
                });
            }
            sleep(RETRY).await;
        }
    }
}
