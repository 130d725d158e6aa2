//! The moves of the bots that the server plays.

use std::sync::Arc;
use std::time::Duration;

use cosweep_room::BotTurn;
use tokio::time::sleep;

use super::live_room::LiveRoom;
use crate::guard::{Account, Cost};
use crate::solver_pool::Lane;

/// How long a bot waits before it tries again, if its sponsor is in debt.
const REST: Duration = Duration::from_secs(1);

impl LiveRoom {
    pub async fn play_bot(self: Arc<Self>, turn: BotTurn, sponsor: Arc<Account>) {
        let (solver_pool, idle) = (&self.rooms.solver_pool, turn.pass());
        let thought =
            solver_pool.run(Lane::Bots, Arc::clone(&sponsor), || turn.think(&mut rand::rng()));
        let (mut decided, mut solved) = (thought.await, None);
        loop {
            if decided.is_err() {
                sleep(REST).await;
            }
            let job = self.with(false, |state, now| {
                let decided = decided.as_ref().unwrap_or(&idle);
                let job =
                    state.room.as_mut()?.play_bot(decided, solved.take(), now, &mut rand::rng());
                state.collect(None, &mut Cost::default());
                self.settle(state, now);
                job
            });
            let Some(job) = job else { return };
            match solver_pool.run(Lane::Bots, Arc::clone(&sponsor), || job.run()).await {
                Ok(outcome) => solved = Some(outcome),
                Err(refusal) => decided = Err(refusal),
            }
        }
    }
}
