//! The leaderboards.
//!
//! `ranked_wins` lists every ranked game that is still kept. `leaders` holds the best game of each
//! owner, a player or a team, for the fastest owners. It can always be built again from the wins.

use cosweep_room::{Identity, Leaderboard};
use rusqlite::{Connection, params};
use uuid::Uuid;

use super::sql::{json, run};

/// The entries on one leaderboard.
const PLACES: i64 = 1000;

/// A leaderboard's key in both tables.
pub(super) fn name(Leaderboard { preset, start, team }: Leaderboard) -> String {
    json(&(preset, start, team))
}

/// Who holds a place: the identities in ascending order, or the game itself if it had none.
pub(super) fn owner<'a>(identities: impl Iterator<Item = &'a Identity>, game: Uuid) -> Vec<u8> {
    let owner: Vec<u8> = identities.flat_map(|identity| identity.0).collect();
    if owner.is_empty() { game.as_bytes().to_vec() } else { owner }
}

/// Enters the game with row id `game`.
pub(super) fn add(
    sqlite: &Connection,
    game: i64,
    board: &str,
    owner: &[u8],
    time_ms: u64,
) -> rusqlite::Result<()> {
    list_win(sqlite, game, board, owner, time_ms)?;
    let win = params![game, board, owner, time_ms as i64];
    let best = "INSERT INTO leaders VALUES (?, ?, ?, ?) ON CONFLICT (board, owner) DO UPDATE
        SET time_ms = excluded.time_ms, game = excluded.game WHERE excluded.time_ms < time_ms";
    run(sqlite, best, win)?;
    let beyond = "DELETE FROM leaders WHERE game IN
        (SELECT game FROM leaders WHERE board = ? ORDER BY time_ms, game LIMIT -1 OFFSET ?)";
    run(sqlite, beyond, params![board, PLACES]).map(drop)
}

/// Lists a game among the ranked wins, and leaves the leaders as they are.
pub(super) fn list_win(
    sqlite: &Connection,
    game: i64,
    board: &str,
    owner: &[u8],
    time_ms: u64,
) -> rusqlite::Result<()> {
    let win = params![game, board, owner, time_ms as i64];
    run(sqlite, "INSERT OR REPLACE INTO ranked_wins VALUES (?, ?, ?, ?)", win).map(drop)
}

/// Builds a leaderboard again, so that the next best games take the place of one that is gone.
pub(super) fn rebuild(sqlite: &Connection, board: &str) -> rusqlite::Result<()> {
    run(sqlite, "DELETE FROM leaders WHERE board = ?", params![board])?;
    let best = "INSERT INTO leaders SELECT game, board, owner, time_ms FROM
        (SELECT *, row_number() OVER (PARTITION BY owner ORDER BY time_ms, game) AS nth
         FROM ranked_wins WHERE board = ?)
        WHERE nth = 1 ORDER BY time_ms, game LIMIT ?";
    run(sqlite, best, params![board, PLACES]).map(drop)
}
