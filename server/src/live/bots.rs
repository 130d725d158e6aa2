//! The moves of the bots that the server plays.

use std::sync::Arc;
use std::time::Duration;

use cosweep_room::BotTurn;
use tokio::time::sleep;

use super::live_room::LiveRoom;
use crate::guard::{Account, Cost};
use crate::thinkers::Lane;

/// How long a bot waits before it tries again, if its sponsor is in debt.
const REST: Duration = Duration::from_secs(1);

impl LiveRoom {
    pub async fn play_bot(self: Arc<Self>, turn: BotTurn, sponsor: Arc<Account>) {
        let (thinkers, idle) = (&self.rooms.thinkers, turn.pass());
        let thought =
            thinkers.run(Lane::Bots, Arc::clone(&sponsor), || turn.think(&mut rand::rng()));
        let (mut decided, mut found) = (thought.await, None);
        loop {
            if decided.is_err() {
                sleep(REST).await;
            }
            let errand = self.with(false, |state, now| {
                let decided = decided.as_ref().unwrap_or(&idle);
                let errand =
                    state.room.as_mut()?.play_bot(decided, found.take(), now, &mut rand::rng());
                state.collect(None, &mut Cost::default());
                self.settle(state, now);
                errand
            });
            let Some(errand) = errand else { return };
            match thinkers.run(Lane::Bots, Arc::clone(&sponsor), || errand.run()).await {
                Ok(outcome) => found = Some(outcome),
                Err(refusal) => decided = Err(refusal),
            }
        }
    }
}
