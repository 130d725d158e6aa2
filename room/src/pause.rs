//! Pausing a game that one person plays alone.

use std::time::Duration;

use cosweep_engine::{MoveError, Status};
use cosweep_protocol::event::Pause;
use cosweep_protocol::request::SetPause;
use cosweep_protocol::{Event, PlayerId, Refusal};

use crate::board::LiveBoard;
use crate::matches::{Call, Handled, Match};
use crate::millis;
use crate::permissions::allow;
use crate::stored::format::Record;

/// How much of the room's time a board has spent paused. The engine knows nothing of pauses, so it
/// is given the room's time less the time paused.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pauses {
    /// The length of all the pauses that are over.
    pub total: Duration,
    /// When the current pause began, if the game is paused.
    pub since: Option<Duration>,
}

impl Pauses {
    /// The time to give the engine when the room's time is `now`.
    pub fn game_time(self, now: Duration) -> Duration {
        self.since.unwrap_or(now).saturating_sub(self.total)
    }

    pub fn set_paused(&mut self, is_paused: bool, now: Duration) {
        if let Some(since) = self.since {
            self.total += now.saturating_sub(since);
        }
        self.since = is_paused.then_some(now);
    }
}

/// Carries out a `pause` request. Asking for what already holds changes nothing, so a client can
/// safely send the request again after a resume.
pub(crate) fn request(
    current: &mut Match,
    player: PlayerId,
    request: SetPause,
    call: &mut Call<'_>,
) -> Result<Handled, Refusal> {
    current.setup.check_number(request.game)?;
    if request.paused == current.board_of(player).is_paused() {
        return Ok(Handled::Accepted);
    }
    if request.paused {
        allow(!current.profile().is_competitive, "a race or a duel can't be paused")?;
        let players = call.roster.connected_players().count();
        allow(players == 1, "a game can be paused only while you are its only player")?;
        match current.board_of(player).status() {
            Status::Won | Status::Lost => return Err(MoveError::GameOver.into()),
            status => allow(status == Status::Playing, "the clock hasn't started yet")?,
        }
    }
    set(current.board_of_mut(player), player, request.paused, call);
    Ok(Handled::Accepted)
}

/// Stops or starts the clock of `player`'s board, and stores and announces the change.
pub(crate) fn set(board: &mut LiveBoard, player: PlayerId, paused: bool, call: &mut Call<'_>) {
    board.set_paused(paused, call.now);
    call.out.record(|| Record::Pause { player: player.0, paused, time_ms: millis(call.now) });
    call.out.broadcast(Event::Pause(Pause { paused, time_ms: millis(board.elapsed(call.now)) }));
}
