//! Bounded amounts of something, handed out in claims that return themselves.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::Exceeded;

/// A board up to this size counts only as a room, so huge boards can't crowd out ordinary games.
const FREE_CELLS: usize = 2500;

pub(super) struct Quota {
    used: AtomicU64,
    /// What a cluster's database has beyond the claims on this node.
    used_elsewhere: AtomicU64,
    size: u64,
    exceeded: Exceeded,
}

pub(crate) struct Claim {
    quota: Arc<Quota>,
    amount: u64,
}

impl Quota {
    pub fn new(size: u64, limit: &'static str, message: &'static str) -> Arc<Self> {
        let (used, used_elsewhere) = (AtomicU64::new(0), AtomicU64::new(0));
        Arc::new(Self { used, used_elsewhere, size, exceeded: Exceeded { limit, message } })
    }

    pub fn take(self: &Arc<Self>, amount: u64) -> Result<Claim, Exceeded> {
        let mut claim = self.force(0);
        claim.resize(amount).map(|()| claim)
    }

    fn force(self: &Arc<Self>, amount: u64) -> Claim {
        self.used.fetch_add(amount, Relaxed);
        Claim { quota: Arc::clone(self), amount }
    }

    pub fn used(&self) -> u64 {
        self.used.load(Relaxed)
    }

    fn note_total(&self, total: u64) {
        self.used_elsewhere.store(total.saturating_sub(self.used()), Relaxed);
    }
}

impl Claim {
    /// Shrinking never fails.
    fn resize(&mut self, amount: u64) -> Result<(), Exceeded> {
        let Quota { used, used_elsewhere, size, exceeded } = &*self.quota;
        let size = size.saturating_sub(used_elsewhere.load(Relaxed));
        let resized =
            |used: u64| Some(used - self.amount + amount).filter(|&new| new <= used.max(size));
        used.try_update(Relaxed, Relaxed, resized).map_err(|_| *exceeded)?;
        self.amount = amount;
        Ok(())
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.quota.used.fetch_sub(self.amount, Relaxed);
    }
}

/// Space for so many rooms, with so many cells between them.
pub(super) struct Space {
    rooms: Arc<Quota>,
    cells: Arc<Quota>,
}

/// How much of a [`Space`] some rooms take.
#[derive(Clone, Copy)]
pub(crate) struct Usage {
    pub rooms: u64,
    pub cells: u64,
}

/// One room's part of a [`Space`].
pub(super) struct Footprint {
    _room: Claim,
    cells: Claim,
}

impl Space {
    /// Each limit is its value and its name.
    pub fn new(
        rooms: (u64, &'static str),
        cells: (u64, &'static str),
        message: &'static str,
    ) -> Self {
        Self {
            rooms: Quota::new(rooms.0, rooms.1, message),
            cells: Quota::new(cells.0, cells.1, message),
        }
    }

    pub fn take(&self, cells: usize) -> Result<Footprint, Exceeded> {
        Ok(Footprint { _room: self.rooms.take(1)?, cells: self.cells.take(counted_cells(cells))? })
    }

    /// For a room that exists already, whatever the limits are now.
    pub fn force(&self, cells: usize) -> Footprint {
        Footprint { _room: self.rooms.force(1), cells: self.cells.force(counted_cells(cells)) }
    }

    /// Takes note of what the whole cluster has stored.
    pub fn note_stored(&self, Usage { rooms, cells }: Usage) {
        self.rooms.note_total(rooms);
        self.cells.note_total(cells);
    }

    pub fn rooms(&self) -> u64 {
        self.rooms.used()
    }
}

impl Footprint {
    /// Shrinking never fails.
    pub fn resize(&mut self, cells: usize) -> Result<(), Exceeded> {
        self.cells.resize(counted_cells(cells))
    }
}

/// What a board takes of a quota on cells.
pub(crate) fn counted_cells(cells: usize) -> u64 {
    if cells <= FREE_CELLS { 0 } else { cells as u64 }
}
