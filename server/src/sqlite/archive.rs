//! Finished matches: their games, and the lists of them that players ask for.

use std::path::Path;
use std::time::Duration;

use cosweep_protocol::game::BoardResult;
use cosweep_protocol::records::{GameSummary, PAGE_LENGTH, Page};
use cosweep_protocol::results::MatchResult;
use cosweep_protocol::{PlayerId, RoomCode};
use cosweep_room::{
    Analysis, ArchiveWrite, FinishedGame, FinishedMatch, GameLog, Identity, Leaderboard,
};
use rusqlite::{Connection, OptionalExtension, Row, ToSql, TransactionBehavior, params};
use uuid::Uuid;

use super::open::open_beside_server;
use super::sql::{checked, corrupt, json, json_column, run};
use super::{OpenError, leaderboards};
use crate::clock::unix_time;
use crate::store::ArchivedGame;

/// So that deleting a great many games is no one long commit.
const EXPIRED_AT_ONCE: usize = 200;

pub(super) struct ArchiveTables<'a>(pub(super) &'a Connection);

impl ArchiveTables<'_> {
    /// Call this in the same transaction as the move behind `write`, so that both are stored or neither is.
    pub(super) fn write(&self, room: RoomCode, write: &ArchiveWrite) -> rusqlite::Result<()> {
        match write {
            ArchiveWrite::Match(FinishedMatch { result, games }) => {
                games.iter().try_for_each(|game| self.add_game(game, result))?;
                self.add_match(result)
            }
            ArchiveWrite::Moves { game, part, bytes } => {
                let row = params![
                    game.into_bytes(),
                    part,
                    room.to_string(),
                    crc32fast::hash(bytes),
                    bytes
                ];
                run(self.0, "INSERT OR REPLACE INTO move_parts VALUES (?, ?, ?, ?, ?)", row)
                    .map(drop)
            }
            ArchiveWrite::DiscardMoves(game) => delete_moves(self.0, game.into_bytes()),
        }
    }

    /// Deletes the moves of any game that was still being played in a room that is gone.
    pub(super) fn discard_unfinished(&self, room: &str) -> rusqlite::Result<()> {
        let sql = "DELETE FROM move_parts WHERE room = ? AND NOT EXISTS (SELECT 1 FROM games WHERE uuid = game)";
        run(self.0, sql, params![room]).map(drop)
    }

    /// Racers share their match's result, so it has a row of its own. A co-op game has none.
    pub(super) fn add_match(&self, result: &MatchResult) -> rusqlite::Result<()> {
        let Some(id) = result.id else { return Ok(()) };
        run(
            self.0,
            "INSERT OR REPLACE INTO matches VALUES (?, ?)",
            params![id.into_bytes(), json(result)],
        )
        .map(drop)
    }

    fn add_game(&self, game: &FinishedGame, result: &MatchResult) -> rusqlite::Result<()> {
        let finished = unix_time().as_secs();
        let uuid = game.summary.game.into_bytes();
        // A commit that failed may have reached the disk all the same, with another ending.
        run(self.0, "DELETE FROM games WHERE uuid = ?", params![uuid])?;
        let summary = summary_json(GameSummary { finished, ..game.summary.clone() }, result);
        let log = game.log.encode();
        let match_uuid = result.id.map(Uuid::into_bytes);
        let row = params![
            uuid,
            finished as i64,
            summary,
            json(&game.result),
            crc32fast::hash(&log),
            log,
            match_uuid
        ];
        run(self.0, "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row)?;
        let id = self.0.last_insert_rowid();
        for (identity, player) in &game.identities {
            run(self.0, "INSERT INTO plays VALUES (?, ?, ?)", params![identity.0, id, player.0])?;
        }
        let Some(leaderboard) = game.leaderboard else { return Ok(()) };
        let owner = leaderboards::owner(game.identities.keys(), game.summary.game);
        leaderboards::add(
            self.0,
            id,
            &leaderboards::name(leaderboard),
            &owner,
            game.summary.time_ms,
        )
    }

    pub fn top(
        &self,
        leaderboard: Leaderboard,
        page: Option<u32>,
    ) -> Result<Page<GameSummary>, OpenError> {
        let games = "SELECT game, time_ms AS rank, NULL AS player FROM leaders WHERE board = ? ORDER BY time_ms, game";
        self.page(games, &leaderboards::name(leaderboard), page, summary)
    }

    pub fn history(
        &self,
        identity: Identity,
        page: Option<u32>,
    ) -> Result<Page<GameSummary>, OpenError> {
        let games =
            "SELECT game, -game AS rank, player FROM plays WHERE identity = ? ORDER BY game DESC";
        self.page(games, &identity.0, page, |row| {
            let player = row.get::<_, Option<u32>>("player")?.map(PlayerId);
            let mut entry = summary(row)?;
            if let Some(result) = &entry.match_result {
                entry.outcome = Some(result.outcome_for(player));
                entry.place = player.and_then(|player| Some(result.place_of(player)?.place));
            }
            Ok(entry)
        })
    }

    /// One page of `games`, a query that takes `key` and gives each `game` its `rank` and a `player`.
    fn page(
        &self,
        games: &str,
        key: &dyn ToSql,
        page: Option<u32>,
        entry: impl Fn(&Row<'_>) -> Result<GameSummary, OpenError>,
    ) -> Result<Page<GameSummary>, OpenError> {
        let sql = format!(
            "SELECT summary, matches.result AS match_result, player FROM ({games} LIMIT ? OFFSET ?)
             JOIN games ON id = game LEFT JOIN matches ON matches.uuid = match_uuid
             ORDER BY rank, game"
        );
        let values =
            params![key, PAGE_LENGTH as i64 + 1, Page::<GameSummary>::skipped(page) as i64];
        let mut query = self.0.prepare_cached(&sql)?;
        let entries = query.query_and_then(values, entry)?.collect::<Result<Vec<_>, _>>()?;
        Ok(Page::of(page, entries))
    }

    pub fn game(&self, uuid: Uuid) -> Result<Option<ArchivedGame>, OpenError> {
        let mut query = self.0.prepare_cached(
            "SELECT crc, log, id, summary, games.result AS result, matches.result AS match_result
             FROM games LEFT JOIN matches ON matches.uuid = match_uuid WHERE games.uuid = ?",
        )?;
        let game = |row: &Row<'_>| {
            let log = GameLog::decode(&checked(row)?).map_err(|_| corrupt("a recording"))?;
            let summary = summary(row)?;
            let mut result: BoardResult = json_column(row, "result")?;
            result.match_result = summary.match_result.clone();
            Ok(ArchivedGame { log, summary, result, analysis: self.analysis(row.get("id")?) })
        };
        query.query_row([uuid.into_bytes()], |row| Ok(game(row))).optional()?.transpose()
    }

    /// An analysis that can't be read is no loss, since it can be made again.
    fn analysis(&self, id: i64) -> Option<Analysis> {
        let mut query =
            self.0.prepare_cached("SELECT crc, bytes FROM analyses WHERE game = ?").ok()?;
        Analysis::decode(&query.query_row([id], |row| Ok(checked(row))).ok()?.ok()?).ok()
    }

    pub fn save_analysis(&self, game: Uuid, bytes: &[u8]) -> rusqlite::Result<()> {
        let sql = "INSERT OR REPLACE INTO analyses SELECT id, ?, ? FROM games WHERE uuid = ?";
        run(self.0, sql, params![crc32fast::hash(bytes), bytes, game.into_bytes()]).map(drop)
    }

    pub fn moves(&self, game: Uuid, part: u32) -> Result<Option<Vec<u8>>, OpenError> {
        let mut query = self
            .0
            .prepare_cached("SELECT crc, bytes FROM move_parts WHERE game = ? AND part = ?")?;
        query
            .query_row(params![game.into_bytes(), part], |row| Ok(checked(row)))
            .optional()?
            .transpose()
    }

    pub fn expire(&self, lifetime: Duration) -> rusqlite::Result<usize> {
        let expired = "id IN (SELECT id FROM games WHERE finished <= ?
            AND NOT EXISTS (SELECT 1 FROM leaders WHERE game = id) LIMIT ?)";
        let before = unix_time().as_secs().saturating_sub(lifetime.as_secs());
        delete_games(self.0, expired, params![before as i64, EXPIRED_AT_ONCE as i64])
    }
}

/// Deletes the games that meet `condition`, with their moves, and counts them.
fn delete_games(
    sqlite: &Connection,
    condition: &str,
    values: &[&dyn ToSql],
) -> rusqlite::Result<usize> {
    let mut delete =
        sqlite.prepare_cached(&format!("DELETE FROM games WHERE {condition} RETURNING uuid"))?;
    let games: Vec<[u8; 16]> =
        delete.query_map(values, |row| row.get(0))?.collect::<Result<_, _>>()?;
    games.iter().try_for_each(|&game| delete_moves(sqlite, game))?;
    Ok(games.len())
}

fn delete_moves(sqlite: &Connection, game: [u8; 16]) -> rusqlite::Result<()> {
    run(sqlite, "DELETE FROM move_parts WHERE game = ?", params![game]).map(drop)
}

/// Deletes a game with its recording, and returns whether there was one. If it was on a
/// leaderboard, its owner's next best game takes its place. The server may be running.
pub fn remove_game(folder: &Path, game: Uuid) -> Result<bool, OpenError> {
    let mut sqlite = open_beside_server(folder)?;
    let transaction = sqlite.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let uuid = params![game.into_bytes()];
    let board = "SELECT board FROM leaders JOIN games ON id = game WHERE uuid = ?";
    let board: Option<String> = transaction.query_row(board, uuid, |row| row.get(0)).optional()?;
    let deleted = delete_games(&transaction, "uuid = ?", uuid)?;
    if let Some(board) = board {
        leaderboards::rebuild(&transaction, &board)?;
    }
    transaction.commit()?;
    Ok(deleted > 0)
}

/// A summary as it is stored. It holds its match's result unless that has a row of its own.
pub(super) fn summary_json(summary: GameSummary, result: &MatchResult) -> String {
    json(&GameSummary { match_result: result.id.is_none().then(|| result.clone()), ..summary })
}

/// The summary in a row that has the columns `summary` and `match_result`.
fn summary(row: &Row<'_>) -> Result<GameSummary, OpenError> {
    let summary: GameSummary = json_column(row, "summary")?;
    let shared: Option<MatchResult> = json_column(row, "match_result")?;
    Ok(GameSummary { match_result: shared.or(summary.match_result), ..summary })
}
