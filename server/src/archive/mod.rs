//! Finished matches: their games, and the lists of them that players ask for.
//!
//! What is kept, how it is ranked and when it expires is decided here, in SQL that every driver runs.

pub(crate) mod leaderboards;
pub(crate) mod writes;

use std::sync::Arc;
use std::time::Duration;

use cosweep_protocol::PlayerId;
use cosweep_protocol::game::BoardResult;
use cosweep_protocol::records::{GameSummary, MatchGames, PAGE_LENGTH, Page};
use cosweep_protocol::results::MatchResult;
use cosweep_protocol::tournament::Table;
use cosweep_room::{Analysis, GameLog, Identity, Leaderboard};
use serde::de::DeserializeOwned;
use tracing::{Instrument, error_span};
use uuid::Uuid;

use crate::metrics::Metrics;
use crate::store::{Reply, Statement, StoreError, Tables, Value, statement};
use crate::{daily, statistics};

/// So that deleting a great many games is no one long commit.
const EXPIRED_AT_ONCE: u32 = 200;

#[derive(Clone)]
pub(crate) struct Archive {
    pub tables: Arc<dyn Tables>,
    pub metrics: Arc<Metrics>,
}

pub(crate) struct ArchivedGame {
    pub log: GameLog,
    pub summary: GameSummary,
    pub result: BoardResult,
    pub analysis: Option<Analysis>,
}

impl Archive {
    pub async fn top(
        &self,
        leaderboard: Leaderboard,
        page: Option<u32>,
    ) -> Result<Page<GameSummary>, StoreError> {
        let games = "SELECT game, time_ms AS rank, NULL AS player FROM leaders
            WHERE board = $1 ORDER BY time_ms, game";
        let query =
            page_of(games, leaderboards::name(leaderboard).into(), page, leaderboards::PLACES);
        let entries = self.read(query, |[own, shared, _]| summary(&own, &shared)).await?;
        Ok(Page::of(page, entries))
    }

    pub async fn history(
        &self,
        identity: Identity,
        page: Option<u32>,
    ) -> Result<Page<GameSummary>, StoreError> {
        let games =
            "SELECT game, -game AS rank, player FROM plays WHERE identity = $1 ORDER BY game DESC";
        let entry = |[own, shared, player]: [Value; 3]| {
            let player = player.integer().and_then(|it| it.try_into().ok()).map(PlayerId);
            let mut entry = summary(&own, &shared)?;
            if let Some(result) = &entry.match_result {
                entry.outcome = Some(result.outcome_for(player));
                entry.place = player.and_then(|player| Some(result.place_of(player)?.place));
            }
            Some(entry)
        };
        let query = page_of(games, identity.into(), page, usize::MAX);
        Ok(Page::of(page, self.read(query, entry).await?))
    }

    /// The place of a game that is on a leaderboard.
    pub async fn rank(&self, game: Uuid) -> Result<Option<u32>, StoreError> {
        let sql = "SELECT board, time_ms, id FROM games JOIN leaders ON game = id WHERE uuid = $1";
        let wins = self.read(statement!(sql, game), |[board, time_ms, id]| {
            Some(leaderboards::entries_ahead(
                board.text()?.to_owned(),
                time_ms.integer()?,
                id.integer()?,
            ))
        });
        let Some(query) = wins.await?.pop() else { return Ok(None) };
        let ahead = self.count(query).await?;
        Ok((ahead < leaderboards::PLACES as u64).then(|| ahead as u32 + 1))
    }

    pub async fn has_played(&self, identity: Identity, game: Uuid) -> Result<bool, StoreError> {
        let sql = "SELECT count(*) FROM plays
            WHERE identity = $1 AND game = (SELECT id FROM games WHERE uuid = $2)";
        Ok(self.count(statement!(sql, identity, game)).await? > 0)
    }

    pub async fn game(&self, game: Uuid) -> Result<Option<ArchivedGame>, StoreError> {
        let query = statement!(
            "SELECT games.crc, log, summary, games.result, matches.result, analyses.crc, bytes
             FROM games LEFT JOIN matches ON matches.uuid = match_uuid
             LEFT JOIN analyses ON game = id WHERE games.uuid = $1",
            game
        );
        let decode = |[crc, log, own, result, shared, analysis_crc, analysis]: [Value; 7]| {
            let log = GameLog::decode(&checked(&crc, log)?).ok()?;
            let summary = summary(&own, &shared)?;
            let result =
                BoardResult { match_result: summary.match_result.clone(), ..json(&result)? };
            // An analysis that can't be read is no loss, since it can be made again.
            let analysis =
                checked(&analysis_crc, analysis).and_then(|it| Analysis::decode(&it).ok());
            Some(ArchivedGame { log, summary, result, analysis })
        };
        Ok(self.read(query, decode).instrument(error_span!("game", %game)).await?.pop())
    }

    /// A match's result, and those of its games that are still kept.
    pub async fn match_games(&self, id: Uuid) -> Result<Option<MatchGames>, StoreError> {
        let query = statement!("SELECT result FROM matches WHERE uuid = $1", id);
        let results = self.read(query, |[result]| json::<MatchResult>(&result));
        let Some(result) = results.await?.pop() else { return Ok(None) };
        let query = statement!("SELECT summary FROM games WHERE match_uuid = $1 ORDER BY id", id);
        let mut games = self.read(query, |[summary]| json::<GameSummary>(&summary)).await?;
        games.sort_by_cached_key(|game| {
            let player = game.players.first().map(|credited| credited.player);
            let index = result.places.iter().position(|place| Some(place.player) == player);
            index.unwrap_or(usize::MAX)
        });
        Ok(Some(MatchGames { id: None, result, games }))
    }

    pub async fn table(&self, tournament: Uuid) -> Result<Option<Table>, StoreError> {
        let query = statement!("SELECT results FROM tournaments WHERE uuid = $1", tournament);
        Ok(self.read(query, |[table]| json(&table)).await?.pop())
    }

    /// One part of a long game's moves, unless the game has been deleted since.
    pub async fn moves(&self, game: Uuid, part: u32) -> Result<Option<Vec<u8>>, StoreError> {
        let query = statement!(
            "SELECT crc, bytes FROM move_parts WHERE game = $1 AND part = $2",
            game,
            part
        );
        let parts = self.read(query, |[crc, bytes]| checked(&crc, bytes));
        Ok(parts.instrument(error_span!("game", %game)).await?.pop())
    }

    /// Keeps an analysis for as long as its game, whether or not the reply is awaited.
    pub fn save_analysis(&self, game: Uuid, analysis: &Analysis) -> Reply<()> {
        self.tables.execute(vec![writes::analysis(game, analysis.encode())])
    }

    /// Deletes the games that are older than `lifetime`, and counts them. It keeps those on a leaderboard,
    /// each player's best, and those that the statistics have yet to count.
    pub async fn expire_games(&self, lifetime: Duration) -> Result<usize, StoreError> {
        if let Some(displaced) = self.list_of_ids(leaderboards::displaced()).await? {
            self.tables.execute(vec![leaderboards::remove(&displaced.0)]).await?;
        }
        let before = self.tables.unix_time().saturating_sub(lifetime).as_secs() as i64;
        let expired = statement!(
            "SELECT id FROM games WHERE finished <= $1
             AND NOT EXISTS (SELECT 1 FROM leaders WHERE game = id)
             AND NOT EXISTS (SELECT 1 FROM best_games WHERE game = uuid)
             AND NOT EXISTS (SELECT 1 FROM pending_games WHERE game = uuid AND played IS NOT NULL)
             LIMIT $2",
            before,
            EXPIRED_AT_ONCE
        );
        let mut total = 0;
        while let Some((ids, count)) = self.list_of_ids(expired.clone()).await? {
            let chosen = format!("SELECT id FROM games WHERE id IN ({ids}) AND finished <= $1");
            self.tables.execute(writes::delete_games(&chosen, &before.into())).await?;
            total += count;
        }
        Ok(total)
    }

    /// Deletes a game with its recording, and returns whether there was one. If it was on a
    /// leaderboard, its owner's next best game takes its place.
    pub async fn remove_game(&self, game: Uuid) -> Result<bool, StoreError> {
        let query = statement!(
            "SELECT board FROM games LEFT JOIN leaders ON game = id WHERE uuid = $1",
            game
        );
        let Some(board) = self.read(query, |[board]| Some(board)).await?.pop() else {
            return Ok(false);
        };
        let mut statements = writes::delete_game(game);
        statements.push(statistics::queue_removal(game));
        statements.extend(daily::places::remove(game));
        statements.extend(board.text().into_iter().flat_map(leaderboards::rebuild));
        self.tables.execute(statements).await.map(|()| true)
    }

    /// The ids that `query` gives, as a list for SQL, and how many they are. `None` if there are none.
    async fn list_of_ids(&self, query: Statement) -> Result<Option<(String, usize)>, StoreError> {
        let ids = self.read(query, |[id]| Some(id.integer()?.to_string())).await?;
        Ok((!ids.is_empty()).then(|| (ids.join(", "), ids.len())))
    }

    /// The one number that `query` gives.
    pub async fn count(&self, query: Statement) -> Result<u64, StoreError> {
        let counts = self.read(query, |[count]| count.integer()?.try_into().ok());
        Ok(counts.await?.pop().unwrap_or(0))
    }

    /// `decode` returns `None` for a row that is damaged.
    pub async fn read<T, const COLUMNS: usize>(
        &self,
        query: Statement,
        decode: impl Fn([Value; COLUMNS]) -> Option<T>,
    ) -> Result<Vec<T>, StoreError> {
        let rows = self.tables.query(query).await?;
        let decoded: Option<_> = rows.into_iter().map(|row| decode(row.try_into().ok()?)).collect();
        decoded.ok_or_else(|| {
            tracing::error!(error = "a record is damaged", "can't read the archive");
            self.metrics.damaged_reads.inc();
            StoreError::Corrupt
        })
    }
}

/// A page of the first `length` of `games`, a query that takes `key` and gives each `game` its `rank`
/// and a `player`.
fn page_of(games: &str, key: Value, page: Option<u32>, length: usize) -> Statement {
    let skipped = Page::<GameSummary>::skipped(page);
    let sql = format!(
        "SELECT summary, matches.result, player FROM ({games} LIMIT $2 OFFSET $3) AS page
         JOIN games ON id = game LEFT JOIN matches ON matches.uuid = match_uuid ORDER BY rank, game"
    );
    let wanted = (PAGE_LENGTH + 1).min(length.saturating_sub(skipped));
    statement!(sql, key, wanted as i64, skipped as i64)
}

/// A game's summary, with its match's result if that has a row of its own.
pub(crate) fn summary(own: &Value, shared: &Value) -> Option<GameSummary> {
    let summary: GameSummary = json(own)?;
    let shared: Option<MatchResult> = json(shared)?;
    Some(GameSummary { match_result: shared.or(summary.match_result), ..summary })
}

/// The value in a column that holds JSON. An `Option` reads NULL as `None`.
pub(crate) fn json<T: DeserializeOwned>(column: &Value) -> Option<T> {
    serde_json::from_str(column.text().unwrap_or("null")).ok()
}

/// A blob, if its checksum is right. Not every database has checksums of its own.
pub(crate) fn checked(crc: &Value, blob: Value) -> Option<Vec<u8>> {
    let Value::Blob(bytes) = blob else { return None };
    (*crc == crc32fast::hash(&bytes).into()).then_some(bytes)
}
