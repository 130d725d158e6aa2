//! How the lobby shows a room.

use cosweep_protocol::Status;
use cosweep_protocol::records::PublicRoom;
use cosweep_protocol::standings::Phase;

use crate::board::SHARED;
use crate::{Listing, LobbyUpdate, Room, quick_play};

/// The lobby lists a room while it is public and unlocked, and someone is in it.
pub(crate) fn is_listed(room: &Room) -> bool {
    room.settings.public && !room.roster.is_locked && room.roster.has_connection()
}

pub(crate) fn lobby_update(room: &Room) -> LobbyUpdate {
    let Room { roster, current, .. } = room;
    if !is_listed(room) {
        return LobbyUpdate::Unlist;
    }
    let board = &current.setup.board;
    let host = roster.host.and_then(|host| roster.get(host));
    let entry = PublicRoom {
        room: room.code,
        host: host.map(|seat| seat.name.clone()).unwrap_or_default(),
        mode: current.setup.mode,
        rows: board.size().rows,
        cols: board.size().cols,
        mines: board.mine_count(),
        status: match current.phase() {
            // The shared board stays closed while a tournament's duels are played.
            Phase::Running => Status::Playing,
            Phase::Waiting | Phase::Countdown | Phase::Over => {
                current.rules().boards()[SHARED].status()
            }
        },
        players: roster.connected_players().count() as u32,
        watchers: roster.seats.iter().filter(|it| it.watch && it.is_connected()).count() as u32,
    };
    LobbyUpdate::List(Box::new(Listing { entry, has_quick_seat: quick_play::has_free_seat(room) }))
}
