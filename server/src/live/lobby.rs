//! The public rooms that someone is in.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use cosweep_protocol::records::{PAGE_LENGTH, Page, PublicRoom};
use cosweep_protocol::{Mode, RoomCode, Status};
use cosweep_room::LobbyUpdate;

/// Quick play fills a room up to this many players, and a duel up to two.
const QUICK_PLAYERS: u32 = 8;

#[derive(Default)]
pub(crate) struct Lobby(Mutex<HashMap<RoomCode, PublicRoom>>);

impl Lobby {
    pub(super) fn update(&self, code: RoomCode, update: LobbyUpdate) {
        match update {
            LobbyUpdate::List(listing) => self.lock().insert(code, listing),
            LobbyUpdate::Unlist => self.lock().remove(&code),
        };
    }

    /// The fullest first.
    pub fn page(&self, page: Option<u32>) -> Page<PublicRoom> {
        let (rooms, skipped) = (self.lock(), Page::<PublicRoom>::skipped(page));
        let mut order: Vec<_> = rooms.values().map(|it| (Reverse(it.players), it.room)).collect();
        if skipped + PAGE_LENGTH < order.len() {
            order.select_nth_unstable(skipped + PAGE_LENGTH);
            order.truncate(skipped + PAGE_LENGTH + 1);
        }
        order.sort_unstable();
        Page::of(page, order.iter().skip(skipped).map(|(_, code)| rooms[code].clone()))
    }

    /// The fullest room with space, preferring one whose game isn't under way.
    pub(super) fn pick(&self, mode: Mode) -> Option<RoomCode> {
        let (rooms, most) = (self.lock(), if mode == Mode::Duel { 2 } else { QUICK_PLAYERS });
        let with_space =
            rooms.values().filter(|it| it.mode == mode && (1..most).contains(&it.players));
        with_space.max_by_key(|it| (it.status != Status::Playing, it.players)).map(|it| it.room)
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<RoomCode, PublicRoom>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
