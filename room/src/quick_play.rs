//! Quick play: which rooms it may seat a stranger in, and how its races and duels begin without a host.

use std::time::Duration;

use cosweep_protocol::results::{Ending, Outcome, Place};
use cosweep_protocol::standings::Phase;

use crate::board::SHARED;
use crate::roster::Roster;
use crate::{Room, listing};

/// How long a match that has two players waits for more, before its countdown.
const GATHERING: Duration = Duration::from_secs(4);

/// Whether a stranger who joined `room` now would get to play, on a board that nobody knows.
pub(crate) fn has_free_seat(room: &Room) -> bool {
    let Room { roster, current, .. } = room;
    let players = roster.connected_players().count();
    // In a hosted race or duel, the stranger would be at the mercy of a host who may never begin.
    let will_play = !current.profile().is_competitive
        || current.auto_start.is_some()
            && (current.phase() == Phase::Waiting || lacks_opponent(room));
    listing::is_listed(room)
        && (1..current.profile().quick_play_seats).contains(&players)
        && current.setup.board.start().is_some()
        && will_play
}

/// Whether the match is over and has left one player with nobody to ask for a rematch. A player who
/// lost by doing nothing has probably walked away, and mustn't keep one stranger after another waiting.
pub(crate) fn lacks_opponent(room: &Room) -> bool {
    let mut players = room.roster.connected_players();
    let (Some(last), None) = (players.next(), players.next()) else { return false };
    let Some(result) = room.current.rules().result(SHARED) else { return false };
    let was_idle = |own: &Place| {
        own.outcome == Outcome::Lost && matches!(own.ending, Ending::Time | Ending::Forfeit)
    };
    room.current.auto_start.is_some() && !result.place_of(last.player).is_some_and(was_idle)
}

/// The timer of a match that begins by itself.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum AutoStart {
    /// The match lacks a second player, or has begun.
    #[default]
    Idle,
    Due(Duration),
    /// A background job is beginning the match.
    Beginning,
}

impl AutoStart {
    /// Whether a match in `phase` has the players to begin by itself.
    pub fn is_ready(phase: Phase, roster: &Roster) -> bool {
        phase == Phase::Waiting
            && roster.connected_players().nth(1).is_some()
            && roster.has_connection()
    }

    /// The state that follows this one at the time `now`.
    pub fn next(self, phase: Phase, roster: &Roster, now: Duration) -> Self {
        match self {
            Self::Beginning => self,
            _ if !Self::is_ready(phase, roster) => Self::Idle,
            Self::Idle => Self::Due(now + GATHERING),
            Self::Due(time) if time <= now => Self::Beginning,
            Self::Due(_) => self,
        }
    }

    pub fn deadline(self) -> Option<Duration> {
        if let Self::Due(time) = self { Some(time) } else { None }
    }
}
