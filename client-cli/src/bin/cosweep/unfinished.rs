//! What is left of a game on a built-in server when its player goes.
//!
//! A race is recorded only as a whole. So a player's finished board is missing from the record for as
//! long as another racer is still playing.

use cosweep::{Session, Update};
use cosweep_protocol::request::Restart;
use cosweep_protocol::standings::Phase;
use cosweep_protocol::{Command, Mode, RoomView, Status};

use crate::failure::Failure;
use crate::news;

/// Whether the room has a game or a tournament to come back to.
pub fn can_be_continued(room: &RoomView) -> bool {
    room.game.status == Status::Playing || is_running(room) || news::tournament::is_under_way(room)
}

fn is_running(room: &RoomView) -> bool {
    room.standings.as_ref().is_some_and(|it| it.phase == Phase::Running)
}

/// Whether this member's board is over in a race that goes on.
pub fn waits_for_rivals(room: &RoomView) -> bool {
    room.mode == Mode::Race && is_running(room) && room.is_entered() && room.game.status.is_over()
}

/// Whether this member's board is over in a race that only bots are still playing.
pub fn waits_for_bots(room: &RoomView) -> bool {
    waits_for_rivals(room)
        && room.members.values().all(|it| it.bot || !room.is_competing(it.player))
}

/// Ends the race as it stands, and waits until the server has recorded it or refused.
pub async fn end_race(session: &mut Session, room: &mut RoomView) -> Result<(), Failure> {
    session.restart_with(room, Restart::default());
    loop {
        match session.next().await? {
            Update::Interrupted(cause) => return Err(cause.into()),
            Update::Event { event, answered } => {
                room.apply(&event)?;
                if let Some(Command::Restart(_)) = answered {
                    return Ok(());
                }
            }
        }
    }
}
