//! The limits on rooms and on their cells. A room holds its part as a value that gives itself back,
//! so no way of ending can leak it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cosweep_protocol::RoomCode;

use super::quota::{Footprint, Space, Usage, counted_cells};
use super::{Budget, Exceeded};
use crate::Limits;

pub(crate) struct RoomQuotas {
    all: Space,
    in_memory: Space,
    /// What the rooms that are only in the store hold. A cluster's database keeps that count itself.
    stored: Mutex<HashMap<RoomCode, Lasting>>,
}

/// What a room holds for as long as it exists.
struct Lasting {
    server: Footprint,
    /// Its part of its creator's quota. SQLite doesn't store that, so a restart forgives it.
    creator: Option<(Arc<Budget>, Footprint)>,
}

/// What a room in memory holds.
pub(crate) struct Reservation {
    lasting: Lasting,
    in_memory: Footprint,
    cells: usize,
}

impl RoomQuotas {
    /// `stored` lists the rooms that exist already, with the sizes of their boards.
    pub fn new(limits: &Limits, stored: Vec<(RoomCode, usize)>) -> Self {
        let full = "the server is too full for that just now; try again later";
        let all = Space::new((limits.rooms, "rooms"), (limits.cells, "cells"), full);
        let rooms = (limits.rooms_in_memory, "rooms_in_memory");
        let in_memory = Space::new(rooms, (limits.cells_in_memory, "cells_in_memory"), full);
        let lasting = |(code, cells)| (code, Lasting { server: all.force(cells), creator: None });
        let stored = Mutex::new(stored.into_iter().map(lasting).collect());
        Self { all, in_memory, stored }
    }

    pub fn reserve_new(
        &self,
        cells: usize,
        creator: &Arc<Budget>,
    ) -> Result<Reservation, Exceeded> {
        let creators_part = (Arc::clone(creator), creator.space.take(cells)?);
        let lasting = Lasting { creator: Some(creators_part), server: self.all.take(cells)? };
        let in_memory = self.in_memory.take(cells)?;
        creator.spend_on_room()?;
        Ok(Reservation { lasting, in_memory, cells })
    }

    /// For a room that has come back from the store.
    pub fn reserve_loaded(&self, code: RoomCode, cells: usize) -> Result<Reservation, Exceeded> {
        let in_memory = self.in_memory.take(cells)?;
        let unlisted = || Lasting { server: self.all.force(cells), creator: None };
        let lasting = self.lock().remove(&code).unwrap_or_else(unlisted);
        Ok(Reservation { lasting, in_memory, cells })
    }

    /// For a room that has left memory, and stays in the store.
    pub fn keep_stored(&self, code: RoomCode, reservation: Reservation) {
        self.lock().insert(code, reservation.lasting);
    }

    /// For a room that has been deleted from the store.
    pub fn forget(&self, code: RoomCode) {
        self.lock().remove(&code);
    }

    /// Takes note of what `all` rooms in a cluster take, and `payer`'s `own`.
    pub fn note_stored(&self, all: Usage, payer: &Budget, own: Usage) {
        self.all.note_stored(all);
        payer.space.note_stored(own);
    }

    pub fn rooms(&self) -> u64 {
        self.all.rooms()
    }

    pub fn rooms_in_memory(&self) -> u64 {
        self.in_memory.rooms()
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<RoomCode, Lasting>> {
        self.stored.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Reservation {
    /// Whose quota it counts against, if that is known.
    pub fn payer(&self) -> Option<&Arc<Budget>> {
        self.lasting.creator.as_ref().map(|(budget, _)| budget)
    }

    /// Whether a board of `cells` would take more of the quotas.
    pub fn is_too_small_for(&self, cells: usize) -> bool {
        counted_cells(cells) > counted_cells(self.cells)
    }

    /// Makes space for a board of `cells`. If the room's creator is unknown, `asker` takes their place.
    pub fn grow_to(&mut self, cells: usize, asker: &Arc<Budget>) -> Result<(), Exceeded> {
        let before = self.cells;
        if cells <= before {
            return Ok(());
        }
        if self.lasting.creator.is_none() {
            self.lasting.creator = Some((Arc::clone(asker), asker.space.take(before)?));
        }
        self.resize(cells).inspect_err(|_| _ = self.resize(before))
    }

    /// Follows the board that the room has after all.
    pub fn fit(&mut self, cells: usize) {
        if cells != self.cells {
            _ = self.resize(cells);
        }
    }

    fn resize(&mut self, cells: usize) -> Result<(), Exceeded> {
        self.cells = cells;
        let Lasting { server, creator } = &mut self.lasting;
        let creators_part = creator.iter_mut().map(|(_, footprint)| footprint);
        creators_part.chain([server, &mut self.in_memory]).try_for_each(|it| it.resize(cells))
    }
}
