//! Every room by its code, whether it is in memory or only in the store.

use std::collections::HashMap;
use std::collections::hash_map::Entry::Vacant;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use cosweep_protocol::request::Create;
use cosweep_protocol::{ErrorCode, Refusal, RoomCode};
use cosweep_room::{Room, Storage};

use super::journal::Journal;
use super::live_room::LiveRoom;
use super::lobby::Lobby;
use super::state::State;
use super::{LARGE_BOARD, aside_if};
use crate::Limits;
use crate::budget::{Budget, Exceeded, Footprint, Space};
use crate::clock::Clock;
use crate::metrics::Metrics;
use crate::solver_pool::SolverPool;
use crate::sqlite::{EXPIRED_AT_ONCE, Effect, Entry, Failed, RoomRow, Store};

/// So that deleting a great many rooms is no one long commit.
const DELETIONS_AT_ONCE: usize = 1000;

pub(crate) struct Rooms {
    /// A room takes this lock while it holds its own, so nothing here takes a room's.
    by_code: Mutex<HashMap<RoomCode, Slot>>,
    all: Space,
    in_memory: Space,
    pub limits: Limits,
    pub clock: Clock,
    pub store: Option<Store>,
    pub lobby: Lobby,
    pub solver_pool: SolverPool,
    pub metrics: Arc<Metrics>,
}

struct Slot {
    footprint: Footprint,
    /// Its part of its creator's quota. That isn't stored, so a restart forgives it.
    creators: Option<Footprint>,
    place: Place,
}

enum Place {
    Memory(Arc<LiveRoom>, Footprint),
    Store { last_used: Duration },
}

impl Rooms {
    pub fn new(
        limits: Limits,
        stored: Option<(Store, Duration, Vec<RoomRow>)>,
        metrics: Arc<Metrics>,
    ) -> Arc<Self> {
        let (store, time, listings) =
            stored.map_or_else(Default::default, |it| (Some(it.0), it.1, it.2));
        let full = "the server has no space for that just now";
        let all = Space::new((limits.rooms, "rooms"), (limits.cells, "cells"), full);
        let (rooms, cells) = (
            (limits.rooms_in_memory, "rooms_in_memory"),
            (limits.cells_in_memory, "cells_in_memory"),
        );
        let slot = |RoomRow { code, cells, last_written }| {
            (
                code,
                Slot {
                    footprint: all.force(cells),
                    creators: None,
                    place: Place::Store { last_used: last_written },
                },
            )
        };
        let by_code = Mutex::new(listings.into_iter().map(slot).collect());
        let (in_memory, clock) = (Space::new(rooms, cells, full), Clock::starting_at(time));
        let (lobby, solver_pool) = (Lobby::default(), SolverPool::new(Arc::clone(&metrics)));
        Arc::new(Self {
            by_code,
            all,
            in_memory,
            limits,
            clock,
            store,
            lobby,
            solver_pool,
            metrics,
        })
    }

    /// A new room under a code of its own. The caller enters it next.
    pub(super) fn open(
        self: &Arc<Self>,
        create: &Create,
        creator: &Budget,
    ) -> Result<Arc<LiveRoom>, Refusal> {
        let (mut rng, is_stored) = (rand::rng(), self.store.is_some() && !create.scratch);
        let storage = if is_stored { Storage::Stored } else { Storage::InMemory };
        let code = RoomCode::random(&mut rng);
        let room = aside_if(create.board.area() >= LARGE_BOARD, || {
            Room::new(code, create, storage, &mut rng)
        })?;
        let take = |space: &Space| space.take(room.area());
        let claim = || {
            Ok((
                take(&creator.space)?,
                take(&self.all)?,
                take(&self.in_memory)?,
                creator.spend_on_room()?,
            ))
        };
        let (creators, footprint, in_memory, ()) =
            claim().map_err(|it: Exceeded| it.refusal(&self.metrics))?;

        let linger = if create.scratch { Duration::ZERO } else { self.linger() };
        let state = State {
            room: Some(room.into()),
            journal: is_stored.then(Journal::default),
            ..State::default()
        };
        let mut by_code = self.lock();
        let Vacant(vacant) = by_code.entry(code) else {
            // Even on a full server, only one code in three million is taken.
            drop((by_code, creators, footprint, in_memory));
            return self.open(create, creator);
        };
        let live = LiveRoom::new(code, Arc::clone(self), linger, is_stored, state);
        let place = Place::Memory(Arc::clone(&live), in_memory);
        vacant.insert(Slot { footprint, creators: Some(creators), place });
        Ok(live)
    }

    /// The room, brought into memory if it wasn't there. It may leave again before it is entered.
    pub(super) async fn find(self: &Arc<Self>, code: RoomCode) -> Result<Arc<LiveRoom>, Refusal> {
        let live = self.find_or_start_loading(code)?;
        let unreadable = |Failed| {
            Refusal::new(ErrorCode::Overloaded, "the server can't read that room from its store")
        };
        live.load().await.map_err(unreadable).map(|()| live)
    }

    fn find_or_start_loading(self: &Arc<Self>, code: RoomCode) -> Result<Arc<LiveRoom>, Refusal> {
        let mut by_code = self.lock();
        let Some(slot) = by_code.get_mut(&code) else {
            return Err(Refusal::new(
                ErrorCode::NoSuchRoom,
                format!("this server has no room {code}"),
            ));
        };
        let last_used = match slot.place {
            Place::Memory(ref live, _) => return Ok(Arc::clone(live)),
            Place::Store { last_used } => last_used,
        };
        let in_memory =
            self.in_memory.take(slot.footprint.cells()).map_err(|it| it.refusal(&self.metrics))?;
        let live = LiveRoom::new(
            code,
            Arc::clone(self),
            self.linger(),
            true,
            State { last_used, ..State::default() },
        );
        slot.place = Place::Memory(Arc::clone(&live), in_memory);
        Ok(live)
    }

    fn linger(&self) -> Duration {
        let Limits { idle_seconds, expiry_seconds, .. } = self.limits;
        Duration::from_secs(if self.store.is_some() {
            idle_seconds.min(expiry_seconds)
        } else {
            expiry_seconds
        })
    }

    /// Makes space for a room's new board. Shrinking never fails.
    pub(super) fn resize(
        &self,
        code: RoomCode,
        cells: usize,
        asker: Option<&Budget>,
    ) -> Result<(), Exceeded> {
        let mut by_code = self.lock();
        let Some(Slot { footprint, creators, place: Place::Memory(_, in_memory) }) =
            by_code.get_mut(&code)
        else {
            return Ok(());
        };
        let before = footprint.cells();
        if let (None, Some(asker)) = (&creators, asker) {
            *creators = Some(asker.space.take(before)?);
        }
        let mut footprints: Vec<_> = creators.iter_mut().chain([footprint, in_memory]).collect();
        footprints.iter_mut().try_for_each(|it| it.resize(cells)).inspect_err(|_| {
            footprints.iter_mut().for_each(|it| _ = it.resize(before));
        })
    }

    /// Notes that a room has left memory: for the store if it has a time of last use, else for good.
    pub(super) fn retire(&self, code: RoomCode, last_used: Option<Duration>) {
        let mut by_code = self.lock();
        match (by_code.get_mut(&code), last_used) {
            (Some(slot), Some(last_used)) => slot.place = Place::Store { last_used },
            _ => _ = by_code.remove(&code),
        }
    }

    /// Deletes the stored rooms that nobody has used for too long, and old recordings.
    pub async fn expire(&self) {
        let Some(store) = &self.store else { return };
        let (now, lifetime) = (self.clock.now(), Duration::from_secs(self.limits.expiry_seconds));
        let is_expired = |_: &RoomCode, slot: &mut Slot| matches!(slot.place, Place::Store { last_used } if last_used.saturating_add(lifetime) <= now);
        let expired: Vec<RoomCode> =
            self.lock().extract_if(is_expired).map(|(code, _)| code).collect();
        for codes in expired.chunks(DELETIONS_AT_ONCE) {
            let deletion = |&code| Entry {
                code,
                effect: Effect::Delete,
                cells: 0,
                bytes: Vec::new(),
                archive: Vec::new(),
            };
            // If this fails, the next start finds them expired.
            _ = store.commit(codes.iter().map(deletion).collect(), now).await;
            tracing::info!(rooms = codes.len(), "deleted abandoned rooms");
        }
        let lifetime = Duration::from_secs(self.limits.recording_seconds);
        while let Ok(EXPIRED_AT_ONCE) = store.consult(move |archive| archive.expire(lifetime)).await
        {
        }
    }

    /// How many there are in all, and in memory.
    pub fn counts(&self) -> (u64, u64) {
        (self.all.rooms(), self.in_memory.rooms())
    }

    /// Stores the time, closes the store, and lets go of the rooms, which point back here.
    pub async fn close(&self) {
        if let Some(store) = &self.store {
            // Rooms are still noting that their members have gone.
            for _ in 0..2 {
                _ = store.commit(Vec::new(), self.clock.now()).await;
            }
            store.close().await;
        }
        drop(std::mem::take(&mut *self.lock()));
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<RoomCode, Slot>> {
        self.by_code.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
