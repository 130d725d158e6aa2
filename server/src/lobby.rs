//! The public rooms that someone is in.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use cosweep_protocol::records::{PAGE_LENGTH, Page, PublicRoom};
use cosweep_protocol::{Mode, RoomCode, Status};
use cosweep_room::{Listing, LobbyUpdate};

#[derive(Default)]
pub(crate) struct Lobby {
    rooms: Mutex<HashMap<RoomCode, Listing>>,
    /// The room that quick play last opened for each mode, which isn't listed until it is committed.
    /// One `quick` holds this while it finds or opens its room, so that two at once don't open a room each.
    pub newest_quick_rooms: tokio::sync::Mutex<HashMap<Mode, RoomCode>>,
}

impl Lobby {
    pub fn update(&self, code: RoomCode, update: LobbyUpdate) {
        match update {
            LobbyUpdate::List(listing) => self.lock().insert(code, *listing),
            LobbyUpdate::Unlist => self.lock().remove(&code),
        };
    }

    /// The fullest first.
    pub fn page(&self, page: Option<u32>) -> Page<PublicRoom> {
        let (rooms, skipped) = (self.lock(), Page::<PublicRoom>::skipped(page));
        let mut order: Vec<_> =
            rooms.values().map(|it| (Reverse(it.entry.players), it.entry.room)).collect();
        if skipped + PAGE_LENGTH < order.len() {
            order.select_nth_unstable(skipped + PAGE_LENGTH);
            order.truncate(skipped + PAGE_LENGTH + 1);
        }
        order.sort_unstable();
        Page::of(page, order.iter().skip(skipped).map(|(_, code)| rooms[code].entry.clone()))
    }

    /// The rooms that quick play should try: first those whose game isn't under way, and the fullest of them.
    pub fn quick_play_rooms(&self, mode: Mode) -> Vec<RoomCode> {
        let rooms = self.lock();
        let open = rooms.values().filter(|it| it.has_quick_seat && it.entry.mode == mode);
        let mut entries: Vec<&PublicRoom> = open.map(|it| &it.entry).collect();
        entries.sort_unstable_by_key(|it| (it.status == Status::Playing, Reverse(it.players)));
        entries.into_iter().map(|it| it.room).collect()
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<RoomCode, Listing>> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
