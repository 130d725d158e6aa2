//! Finished games: their recordings, the leaderboards and each player's history.

use std::path::Path;
use std::time::{Duration, SystemTime};

use cosweep_protocol::game::BoardResult;
use cosweep_protocol::records::{GameSummary, PAGE_LENGTH, Page};
use cosweep_room::{Finished, GameLog, Identity, Ranking};
use rusqlite::{Connection, OpenFlags, OptionalExtension, ToSql, params};
use uuid::Uuid;

use super::OpenError;
use super::database::{checked, corrupt};

/// The entries on one leaderboard.
const PLACES: i64 = 1000;
/// So that deleting a great many games is no one long commit.
pub(crate) const EXPIRED_AT_ONCE: usize = 200;

pub(crate) struct Archive<'a>(pub(super) &'a Connection);

impl Archive<'_> {
    fn run(&self, sql: &str, values: &[&dyn ToSql]) -> rusqlite::Result<usize> {
        self.0.prepare_cached(sql)?.execute(values)
    }

    /// It shares a transaction with the move that ended the game, so it is there exactly if that is.
    pub(super) fn add(&self, game: &Finished) -> rusqlite::Result<()> {
        let (finished, uuid) = (unix_seconds(), game.summary.game.into_bytes());
        // A commit that failed may have reached the disk all the same, with another ending.
        self.run("DELETE FROM games WHERE uuid = ?", params![uuid])?;
        let summary = json(&GameSummary { finished, ..game.summary.clone() });
        let tape = postcard::to_stdvec(&game.log).expect("a vector takes any bytes");
        let row = params![
            uuid,
            finished as i64,
            summary,
            json(&game.outcome),
            crc32fast::hash(&tape),
            tape
        ];
        self.run("INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?)", row)?;
        let id = self.0.last_insert_rowid();
        for identity in &game.identities {
            self.run("INSERT INTO plays VALUES (?, ?)", params![identity.0, id])?;
        }
        game.ranking.map_or(Ok(()), |ranking| self.rank(game, id, &name(ranking)))
    }

    /// A player, or a team, holds one place on a board: that of their best game.
    fn rank(&self, game: &Finished, id: i64, board: &str) -> rusqlite::Result<()> {
        let mut owner: Vec<u8> = game.identities.iter().flat_map(|identity| identity.0).collect();
        if owner.is_empty() {
            owner.extend(game.summary.game.as_bytes());
        }
        self.run(
            "INSERT INTO leaders VALUES (?, ?, ?, ?) ON CONFLICT (board, owner) DO UPDATE
             SET time_ms = excluded.time_ms, game = excluded.game WHERE excluded.time_ms < time_ms",
            params![id, board, owner, game.summary.time_ms as i64],
        )?;
        let beyond = "DELETE FROM leaders WHERE game IN
            (SELECT game FROM leaders WHERE board = ? ORDER BY time_ms, game LIMIT -1 OFFSET ?)";
        self.run(beyond, params![board, PLACES]).map(drop)
    }

    pub fn top(&self, ranking: Ranking, page: Option<u32>) -> Result<Page<GameSummary>, OpenError> {
        let games =
            "SELECT game, time_ms AS rank FROM leaders WHERE board = ? ORDER BY time_ms, game";
        self.page(games, &name(ranking), page)
    }

    pub fn history(
        &self,
        identity: Identity,
        page: Option<u32>,
    ) -> Result<Page<GameSummary>, OpenError> {
        let games = "SELECT game, -game AS rank FROM plays WHERE identity = ? ORDER BY game DESC";
        self.page(games, &identity.0, page)
    }

    fn page(
        &self,
        games: &str,
        key: &dyn ToSql,
        page: Option<u32>,
    ) -> Result<Page<GameSummary>, OpenError> {
        let sql = format!(
            "SELECT summary FROM ({games} LIMIT ? OFFSET ?) JOIN games ON id = game ORDER BY rank, game"
        );
        let values =
            params![key, PAGE_LENGTH as i64 + 1, Page::<GameSummary>::skipped(page) as i64];
        let mut query = self.0.prepare_cached(&sql)?;
        let results = query.query_and_then(values, |row| parsed(&row.get::<_, String>(0)?))?;
        Ok(Page::of(page, results.collect::<Result<Vec<_>, _>>()?))
    }

    pub fn game(
        &self,
        uuid: Uuid,
    ) -> Result<Option<(GameLog, GameSummary, BoardResult)>, OpenError> {
        let mut query = self
            .0
            .prepare_cached("SELECT crc, tape, summary, outcome FROM games WHERE uuid = ?")?;
        let game = |row: &rusqlite::Row<'_>| {
            let tape = postcard::from_bytes(&checked(row)?).map_err(|_| corrupt("a recording"))?;
            Ok((tape, parsed(&row.get::<_, String>(2)?)?, parsed(&row.get::<_, String>(3)?)?))
        };
        query.query_row([uuid.into_bytes()], |row| Ok(game(row))).optional()?.transpose()
    }

    /// Deletes some of the games that are older than `lifetime` and on no leaderboard, and counts them.
    pub fn expire(&self, lifetime: Duration) -> Result<usize, OpenError> {
        let sql = "DELETE FROM games WHERE id IN (SELECT id FROM games WHERE finished <= ?
            AND NOT EXISTS (SELECT 1 FROM leaders WHERE game = id) LIMIT ?)";
        let before = unix_seconds().saturating_sub(lifetime.as_secs());
        Ok(self.run(sql, params![before as i64, EXPIRED_AT_ONCE as i64])?)
    }
}

/// Deletes a game, with its recording and any place on a leaderboard, and returns whether there was
/// one. The server may be running.
pub fn remove_game(folder: &Path, game: Uuid) -> Result<bool, OpenError> {
    let sqlite =
        Connection::open_with_flags(folder.join("rooms.db"), OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    sqlite.execute_batch("PRAGMA foreign_keys = ON")?;
    Ok(Archive(&sqlite).run("DELETE FROM games WHERE uuid = ?", params![game.into_bytes()])? > 0)
}

fn name(Ranking { preset, start, team }: Ranking) -> String {
    json(&(preset, start, team))
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("it has only string keys")
}

fn parsed<T: serde::de::DeserializeOwned>(json: &str) -> Result<T, OpenError> {
    serde_json::from_str(json).map_err(|_| corrupt("a result"))
}

fn unix_seconds() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}
