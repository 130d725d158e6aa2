//! A live room's dealings with the store: loading, committing, and going back when a commit fails.

use std::sync::Arc;
use std::time::Duration;

use cosweep_room::{Durability, Room};
use tokio::task::yield_now;
use tokio::time::sleep;

use super::journal::Journal;
use super::live_room::LiveRoom;
use crate::sqlite::Failed;

/// Keeps rooms from hammering a store that is failing.
const FAILURE_PAUSE: Duration = Duration::from_millis(100);
const TICK_AFTER_FAILURE: Duration = Duration::from_secs(5);

impl LiveRoom {
    /// Commits until nothing is unsaved. The room takes requests meanwhile, for the next round.
    pub async fn commit(self: Arc<Self>) {
        // Requests that have come already get into the first round.
        yield_now().await;
        let mut safe = 0;
        loop {
            let round = self.with(false, |state, now| {
                state.release(safe);
                let unsaved = state.journal.as_mut().zip(state.room.as_ref());
                let Some((entry, durability)) =
                    unsaved.and_then(|(it, room)| it.take_entry(self.code, room.area()))
                else {
                    state.release(state.held.len());
                    state.is_committing = false;
                    return None;
                };
                // Queued under the lock, it is ahead of any load that follows this room's end.
                Some((
                    self.rooms.store.as_ref()?.commit(vec![entry], now),
                    durability,
                    state.held.len(),
                ))
            });
            let Some((committed, durability, covered)) = round else { return };
            safe = covered;
            if committed.await.is_err() && durability > Durability::BestEffort {
                Box::pin(self.roll_back()).await;
                safe = 0;
            }
        }
    }

    async fn roll_back(self: &Arc<Self>) {
        sleep(FAILURE_PAUSE).await;
        let stored = self.read(self.rooms.clock.now()).await;
        self.with(false, |state, now| {
            let is_stored = !matches!(stored, Ok(None));
            let (journal, room) = stored.ok().flatten().filter(|_| !self.has_ended()).unzip();
            state.journal = journal;
            state.roll_back(room);
            let Some(room) = &state.room else { return self.end_as(state, is_stored) };
            self.note_area(room.area());
            let lobby = room.lobby_update();
            self.update_lobby(state, lobby);
            // A tick now could redo the very change that failed, such as a new host.
            self.set_alarm(state, Some(now + TICK_AFTER_FAILURE));
        });
    }

    /// Brings the room into memory, once however many wait for it. If that fails, it has ended.
    pub async fn load(self: &Arc<Self>) -> Result<(), Failed> {
        let loading = async || {
            if self.has_ended() {
                return Ok(());
            }
            // Those who were connected when the last server died have been away since this one began.
            let stored = self.read(self.rooms.clock.at_start).await;
            self.with(false, |state, now| {
                let Ok(Some((journal, room))) = stored else {
                    self.end_as(state, stored.is_err());
                    return stored.map(drop);
                };
                self.note_area(room.area());
                (state.room, state.journal, state.idle_since) =
                    (Some(room.into()), Some(journal), now);
                // Nothing is ticked before the first visitor is in, who may be the absent host.
                self.set_alarm(state, Some(now.saturating_add(self.linger)));
                Ok(())
            })
        };
        self.loaded.get_or_try_init(loading).await.map(drop)
    }

    async fn read(&self, cut_off: Duration) -> Result<Option<(Journal, Room)>, Failed> {
        let Some(log) = self.rooms.store.as_ref().ok_or(Failed)?.load(self.code).await? else {
            return Ok(None);
        };
        let code = self.code;
        let restore = move || {
            Room::restore(code, &log, cut_off, &mut rand::rng())
                .map(|room| (Journal::continuing(&log, &room), room))
        };
        let restored = tokio::task::spawn_blocking(restore).await.map_err(|_| Failed)?;
        restored.map(Some).map_err(|error| {
            tracing::error!(%error, room = %self.code, "can't restore a room");
            Failed
        })
    }
}
