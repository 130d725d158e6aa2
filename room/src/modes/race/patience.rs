//! How long a race waits for racers who do nothing.

use std::time::Duration;

use crate::board::LiveBoard;
use crate::modes::DISCONNECTED;
use crate::roster::Roster;
use crate::seat::Seat;
use crate::side::Side;

/// A side that makes no move for this long is out of any race.
const LONGEST_PAUSE: Duration = Duration::from_secs(120);

/// In a tournament, a side has walked away once it has left its opening untouched, or has made no
/// further move, for this long. That puts it out only when nobody else is still racing, so a player
/// with a bad connection or a hard position can carry on until then.
const BEFORE_THE_FIRST_MOVE: Duration = Duration::from_secs(30);
const BETWEEN_MOVES: Duration = Duration::from_secs(45);

/// When the side that plays `board` is out, unless it moves first.
pub(super) fn idle_deadline(board: &LiveBoard) -> Duration {
    board.game.last_move_at() + LONGEST_PAUSE
}

/// Whether the side has made a move of its own. The server makes the opening for it.
pub(super) fn has_moved(board: &LiveBoard) -> bool {
    board.moves.count > 1
}

/// From when a tournament's round no longer waits for `side`, unless it moves or returns first.
/// Time before `since` doesn't count.
pub(super) fn walks_away_at(
    side: &Side,
    board: &LiveBoard,
    roster: &Roster,
    since: Duration,
) -> Duration {
    let patience = if has_moved(board) { BETWEEN_MOVES } else { BEFORE_THE_FIRST_MOVE };
    let idle_at = board.game.last_move_at().max(since) + patience;
    let seats = || side.players().filter_map(|player| roster.get(player));
    if seats().any(Seat::is_connected) {
        return idle_at;
    }
    let away_since = seats().filter_map(|seat| seat.away_since).fold(since, Duration::max);
    idle_at.min(away_since + DISCONNECTED)
}
