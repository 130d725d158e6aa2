//! A room in memory: its lock, its alarm, and its end.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use cosweep_protocol::{RoomCode, close};
use cosweep_room::{Effects, LobbyUpdate, SolverJob};
use tokio::sync::OnceCell;
use tokio::task::yield_now;
use tokio::time::{Instant, interval_at};

use super::rooms::Rooms;
use super::state::{Alarm, Asker, State};
use super::wakes::TURN;
use super::{Dismissal, LARGE_BOARD, Parting, aside_if};
use crate::budget::Cost;

const FAILED: Dismissal = Dismissal { code: close::INTERNAL_ERROR, reason: "the room failed" };
/// How soon a room that was busy when it was due to leave memory is looked at again.
const RETRY: Duration = Duration::from_secs(1);

pub(super) struct LiveRoom {
    pub code: RoomCode,
    pub rooms: Arc<Rooms>,
    /// How long it stays in memory without a connection.
    pub linger: Duration,
    pub is_stored: bool,
    pub loaded: OnceCell<()>,
    /// Whoever has the lock may keep it for milliseconds.
    pub is_large: AtomicBool,
    /// Never held across an `await`.
    state: Mutex<State>,
    has_ended: AtomicBool,
}

impl LiveRoom {
    pub fn new(
        code: RoomCode,
        rooms: Arc<Rooms>,
        linger: Duration,
        is_stored: bool,
        state: State,
    ) -> Arc<Self> {
        let loaded = OnceCell::new_with(state.room.as_ref().map(drop));
        let is_large = state.room.as_ref().is_none_or(|room| room.area() >= LARGE_BOARD).into();
        Arc::new(Self {
            code,
            rooms,
            linger,
            is_stored,
            loaded,
            is_large,
            state: state.into(),
            has_ended: false.into(),
        })
    }

    /// [`LiveRoom::with_state`], with the time at which the lock was won.
    pub fn with<T>(
        self: &Arc<Self>,
        is_slow: bool,
        work: impl FnOnce(&mut State, Duration) -> T,
    ) -> T {
        self.with_state(is_slow, |state| work(state, self.rooms.clock.now()))
    }

    /// Runs `work` under the lock, and starts any task that it calls for. Neither `is_slow` work
    /// nor waiting for it holds up other rooms.
    pub fn with_state<T>(self: &Arc<Self>, is_slow: bool, work: impl FnOnce(&mut State) -> T) -> T {
        // Members learn of a panic at once, rather than when someone next takes the lock.
        let _on_panic = EndOnPanic(self);
        let run = |state: &mut State| {
            let was_committing = state.is_committing;
            let outcome = work(state);
            if state.is_committing && !was_committing {
                tokio::spawn(Arc::clone(self).commit());
            }
            if state.feed.wakes.dispatch() {
                tokio::spawn(Arc::clone(self).take_turns(state.feed.wakes.is_crowd()));
            }
            outcome
        };
        if !is_slow && let Ok(mut state) = self.state.try_lock() {
            return run(&mut state);
        }
        aside_if(is_slow || self.is_large.load(Relaxed), || run(&mut self.lock()))
    }

    async fn take_turns(self: Arc<Self>, is_crowd: bool) {
        let take_turn = || self.with_state(false, |state| state.feed.wakes.take_turn());
        if !is_crowd {
            // This lets in the requests that have come, and takes a microsecond if none has.
            yield_now().await;
            if !take_turn() {
                return;
            }
        }
        let mut turns = interval_at(Instant::now() + TURN, TURN);
        loop {
            turns.tick().await;
            if !take_turn() {
                return;
            }
        }
    }

    pub fn update_lobby(&self, state: &mut State, update: LobbyUpdate) {
        let is_listed = matches!(update, LobbyUpdate::List(_));
        if std::mem::replace(&mut state.is_listed, is_listed) || is_listed {
            self.rooms.lobby.update(self.code, update);
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(|poisoned| {
            // A panic may have left the room half changed.
            let mut state = poisoned.into_inner();
            self.end(&mut state);
            state
        })
    }

    /// Keeps up with a board that has been replaced or loaded.
    pub fn note_area(&self, area: usize) {
        _ = self.rooms.resize(self.code, area, None);
        self.is_large.store(area >= LARGE_BOARD, Relaxed);
    }

    /// Carries out the effects of a call to the room, and returns the job that `asker`'s request
    /// needs done first, if any.
    pub fn apply(
        self: &Arc<Self>,
        state: &mut State,
        effects: Effects,
        asker: Option<Asker>,
        cost: &mut Cost,
    ) -> Option<Box<SolverJob>> {
        let Effects { messages, records, archive, lobby, prerequisite, jobs, deadline } = effects;
        if let (Some(records), Some(journal), Some(room)) =
            (records, &mut state.journal, &state.room)
        {
            cost.stored_bytes += journal.add(records, archive, room);
            state.is_committing = true;
        }
        cost.others = state.feed.readers.len().saturating_sub(1);
        for message in messages {
            state.send(message, asker, cost);
        }
        if let Some(update) = lobby {
            self.update_lobby(state, update);
        }
        if let Some(sponsor) = &state.sponsor {
            for job in jobs {
                tokio::spawn(Arc::clone(self).run_job(job, Arc::clone(sponsor)));
            }
        }
        self.set_alarm(state, deadline);
        prerequisite
    }

    /// Carries out effects that no request caused, and ends the room if that leaves it idle.
    pub fn apply_unasked(self: &Arc<Self>, state: &mut State, effects: Effects, now: Duration) {
        self.apply(state, effects, None, &mut Cost::default());
        // A race or a duel is recorded only when it ends, so a stored one stays until then.
        let is_playing = state.room.as_ref().is_some_and(|room| room.has_running_clock());
        let must_stay = self.is_stored && is_playing && state.sponsor.is_some();
        if !state.feed.readers.is_empty() || must_stay {
            return;
        }
        let end = state.idle_since.saturating_add(self.linger);
        if end <= now && !state.is_committing {
            self.end(state);
        } else {
            self.set_alarm(state, Some(if end <= now { now + RETRY } else { end }));
        }
    }

    fn tick(self: &Arc<Self>, state: &mut State, now: Duration) {
        let Some(room) = &mut state.room else { return };
        // A room that was loaded but never entered stays as it was stored.
        let effects = if state.sponsor.is_some() { room.tick(now) } else { Effects::default() };
        self.apply_unasked(state, effects, now);
    }

    /// Makes sure that the room is ticked by `deadline`.
    pub fn set_alarm(self: &Arc<Self>, state: &mut State, deadline: Option<Duration>) {
        let Some(at) = deadline.filter(|&at| state.alarm.as_ref().is_none_or(|set| at < set.at))
        else {
            return;
        };
        let (live, clock) = (Arc::downgrade(self), self.rooms.clock);
        let ring = async move {
            clock.sleep_until(at).await;
            let live = live.upgrade()?;
            live.with(false, |state, now| {
                state.alarm = None;
                live.tick(state, now);
            });
            Some(())
        };
        state.alarm = Some(Alarm { at, task: tokio::spawn(ring).abort_handle() });
    }

    /// Takes the room out of memory. A stored one comes back with the next join or resume.
    pub fn end(&self, state: &mut State) {
        self.end_as(state, self.is_stored);
    }

    pub fn end_as(&self, state: &mut State, is_stored: bool) {
        (state.room, state.journal, state.alarm) = (None, None, None);
        state.held.clear();
        self.update_lobby(state, LobbyUpdate::Unlist);
        state.feed.part(Parting::Dismissed(FAILED), |_, _| true);
        if !self.has_ended.swap(true, Relaxed) {
            let last_used = if state.feed.readers.is_empty() {
                state.last_used
            } else {
                self.rooms.clock.now()
            };
            self.rooms.retire(self.code, is_stored.then_some(last_used));
        }
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended.load(Relaxed)
    }
}

struct EndOnPanic<'a>(&'a LiveRoom);

impl Drop for EndOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            drop(self.0.lock());
        }
    }
}
