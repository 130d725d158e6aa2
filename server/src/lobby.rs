//! The public rooms that someone is in. Their order is decided here, wherever they are kept.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use cosweep_protocol::records::{PAGE_LENGTH, Page, PublicRoom};
use cosweep_protocol::{Mode, RoomCode, Status};
use cosweep_room::{Listing, LobbyUpdate};

use crate::postgres::Directory;
use crate::store::StoreError;

/// Quick play opens a room if none of this many takes the player.
const QUICK_PLAY_TRIES: usize = 20;

pub(crate) enum Lobby {
    InMemory(Mutex<Rooms>),
    /// The nodes of a cluster share it through their database.
    Shared(Directory),
}

#[derive(Default)]
pub(crate) struct Rooms {
    listed: HashMap<RoomCode, RankedListing>,
    newest: HashMap<Mode, RoomCode>,
}

/// Lower ranks come first, and codes break ties.
pub(crate) struct RankedListing {
    pub entry: PublicRoom,
    pub rank: i64,
    /// `None` if quick play shouldn't try the room.
    pub quick_play_rank: Option<i64>,
}

/// The room that quick play last opened for a mode. It isn't listed until it is committed.
#[derive(Clone, Copy)]
pub(crate) struct NewestRoom {
    pub code: RoomCode,
    /// Another node may be about to store it, so it is worth waiting for.
    pub may_be_opening: bool,
}

impl From<Listing> for RankedListing {
    /// The fullest come first. Quick play prefers any room whose game isn't under way.
    fn from(Listing { entry, has_quick_seat }: Listing) -> Self {
        let rank = -i64::from(entry.players);
        let penalty = if entry.status == Status::Playing { 1 << 32 } else { 0 };
        Self { entry, rank, quick_play_rank: has_quick_seat.then_some(rank + penalty) }
    }
}

impl Lobby {
    pub fn update(&self, code: RoomCode, update: LobbyUpdate) {
        let listing = match update {
            LobbyUpdate::List(listing) => Some(RankedListing::from(*listing)),
            LobbyUpdate::Unlist => None,
        };
        match (self, listing) {
            (Self::Shared(directory), listing) => directory.update_lobby(code, listing),
            (Self::InMemory(rooms), Some(listing)) => _ = lock(rooms).listed.insert(code, listing),
            (Self::InMemory(rooms), None) => _ = lock(rooms).listed.remove(&code),
        }
    }

    pub async fn page(&self, page: Option<u32>) -> Result<Page<PublicRoom>, StoreError> {
        let (skipped, count) = (Page::<PublicRoom>::skipped(page), PAGE_LENGTH + 1);
        Ok(match self {
            Self::Shared(directory) => Page::of(page, directory.lobby(skipped, count).await?),
            Self::InMemory(rooms) => {
                let rooms = lock(rooms);
                let codes = rooms.first(skipped + count, |it| Some(it.rank));
                Page::of(page, codes.iter().skip(skipped).map(|it| rooms.listed[it].entry.clone()))
            }
        })
    }

    /// The listed rooms that quick play should try, in order.
    pub async fn quick_play_rooms(&self, mode: Mode) -> Result<Vec<RoomCode>, StoreError> {
        match self {
            Self::Shared(directory) => directory.quick_play_rooms(mode, QUICK_PLAY_TRIES).await,
            Self::InMemory(rooms) => {
                let rank =
                    |it: &RankedListing| it.quick_play_rank.filter(|_| it.entry.mode == mode);
                Ok(lock(rooms).first(QUICK_PLAY_TRIES, rank))
            }
        }
    }

    pub async fn newest_quick_room(&self, mode: Mode) -> Result<Option<NewestRoom>, StoreError> {
        match self {
            Self::Shared(directory) => directory.newest_quick_room(mode).await,
            Self::InMemory(rooms) => {
                let newest = lock(rooms).newest.get(&mode).copied();
                Ok(newest.map(|code| NewestRoom { code, may_be_opening: false }))
            }
        }
    }

    /// Returns `false` if another node has replaced `old` first.
    pub async fn replace_newest_quick_room(
        &self,
        mode: Mode,
        old: Option<RoomCode>,
        new: RoomCode,
    ) -> Result<bool, StoreError> {
        match self {
            Self::Shared(directory) => directory.replace_newest_quick_room(mode, old, new).await,
            Self::InMemory(rooms) => {
                lock(rooms).newest.insert(mode, new);
                Ok(true)
            }
        }
    }
}

impl Rooms {
    /// The first `count` of the rooms that have a `rank`.
    fn first(&self, count: usize, rank: impl Fn(&RankedListing) -> Option<i64>) -> Vec<RoomCode> {
        let mut order: Vec<_> = self
            .listed
            .iter()
            .filter_map(|(&code, listing)| Some((rank(listing)?, code)))
            .collect();
        if count < order.len() {
            order.select_nth_unstable(count);
            order.truncate(count);
        }
        order.sort_unstable();
        order.into_iter().map(|(_, code)| code).collect()
    }
}

fn lock(rooms: &Mutex<Rooms>) -> MutexGuard<'_, Rooms> {
    rooms.lock().unwrap_or_else(PoisonError::into_inner)
}
