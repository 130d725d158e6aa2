//! The leaderboards.
//!
//! `ranked_wins` lists every ranked game that is still kept. `leaders` holds the best game of each
//! owner, a player or a team. It can always be built again from the wins.
//!
//! A win touches only its owner's row, so several servers can enter wins at once. The owners who have
//! been pushed off the end are never shown, and are removed before games expire.

use cosweep_protocol::records::GameSummary;
use cosweep_room::{Identity, Leaderboard};
use uuid::Uuid;

use super::writes::to_json;
use crate::store::{Statement, statement};

/// The entries on one leaderboard.
pub(crate) const PLACES: usize = 1000;

const KEEP_THE_BETTER: &str = "ON CONFLICT (board, owner) DO UPDATE
    SET time_ms = excluded.time_ms, game = excluded.game WHERE excluded.time_ms < leaders.time_ms";

/// A leaderboard's key in both tables.
pub(crate) fn name(Leaderboard { preset, start, team }: Leaderboard) -> String {
    to_json(&(preset, start, team))
}

/// Who holds a place: the identities in ascending order, or the game itself if it had none.
pub(crate) fn owner<'a>(identities: impl Iterator<Item = &'a Identity>, game: Uuid) -> Vec<u8> {
    let owner: Vec<u8> = identities.flat_map(|identity| identity.0).collect();
    if owner.is_empty() { game.as_bytes().to_vec() } else { owner }
}

/// Lists a game among the ranked wins, and leaves the leaders as they are.
pub(crate) fn list_win(game: &GameSummary, leaderboard: Leaderboard, owner: Vec<u8>) -> Statement {
    let sql = "INSERT INTO ranked_wins (game, board, owner, time_ms)
        SELECT id, $1, $2, $3 FROM games WHERE uuid = $4
        ON CONFLICT (game) DO UPDATE SET board = excluded.board, owner = excluded.owner";
    statement!(sql, name(leaderboard), owner, game.time_ms as i64, game.game)
}

/// Gives a listed win its owner's place, if it is their best.
pub(super) fn enter(game: Uuid) -> Statement {
    let sql = format!(
        "INSERT INTO leaders (game, board, owner, time_ms) SELECT game, board, owner, time_ms
         FROM ranked_wins JOIN games ON id = game WHERE uuid = $1 {KEEP_THE_BETTER}"
    );
    statement!(sql, game)
}

/// For a ranked win: how many entries of its leaderboard are ahead of it, up to all of its places.
pub(super) fn entries_ahead(board: String, time_ms: i64, game_id: i64) -> Statement {
    let sql = "SELECT count(*) FROM (SELECT 1 FROM leaders WHERE board = $1
        AND (time_ms, game) < ($2, $3) ORDER BY time_ms, game LIMIT $4) AS ahead";
    statement!(sql, board, time_ms, game_id, PLACES as i64)
}

/// The games of the owners who have been pushed off the end of their leaderboards.
pub(super) fn displaced() -> Statement {
    let sql = "SELECT game FROM
        (SELECT game, row_number() OVER (PARTITION BY board ORDER BY time_ms, game) AS place
         FROM leaders) AS places WHERE place > $1";
    statement!(sql, PLACES as i64)
}

pub(super) fn remove(game_ids: &str) -> Statement {
    statement!(format!("DELETE FROM leaders WHERE game IN ({game_ids})"))
}

/// The leaderboards that have a win.
pub(crate) fn all() -> Statement {
    statement!("SELECT DISTINCT board FROM ranked_wins")
}

/// Builds a leaderboard again, so that the next best games take the place of one that is gone.
pub(crate) fn rebuild(board: &str) -> [Statement; 2] {
    let best = format!(
        "INSERT INTO leaders (game, board, owner, time_ms) SELECT game, board, owner, time_ms FROM
         (SELECT *, row_number() OVER (PARTITION BY owner ORDER BY time_ms, game) AS nth
          FROM ranked_wins WHERE board = $1) AS wins
         WHERE nth = 1 ORDER BY time_ms, game LIMIT $2 {KEEP_THE_BETTER}"
    );
    [
        statement!("DELETE FROM leaders WHERE board = $1", board.to_owned()),
        statement!(best, board.to_owned(), PLACES as i64),
    ]
}
