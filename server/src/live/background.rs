//! The jobs that a room asks for by itself, such as choosing a bot's move.

use std::sync::Arc;
use std::time::Duration;

use cosweep_room::BackgroundJob;
use tokio::time::sleep;

use super::live_room::LiveRoom;
use crate::guard::Account;
use crate::solver_pool::Lane;

/// How long a job waits before it tries again, if its sponsor has used up their budget.
const RETRY: Duration = Duration::from_secs(1);

impl LiveRoom {
    /// Runs `job` at the cost of `sponsor`, and gives the room its result.
    pub async fn run_job(self: Arc<Self>, job: BackgroundJob, sponsor: Arc<Account>) {
        let job = Arc::new(job);
        while !self.has_ended() {
            let job = Arc::clone(&job);
            let work = move || job.run(&mut rand::rng());
            if let Ok(result) =
                self.rooms.solver_pool.run(Lane::Bots, Arc::clone(&sponsor), work).await
            {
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
