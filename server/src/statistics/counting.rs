//! Adds pending games to their players' statistics.
//!
//! Any number of servers may count for one player at once. Each reads the player's `version` first, and
//! its writes take effect only if that is still the version. So exactly one of them counts each game.

use std::collections::btree_map::Entry::{Occupied, Vacant};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use cosweep_protocol::Refusal;
use cosweep_protocol::statistics::Totals;
use cosweep_room::Identity;
use uuid::Uuid;

use super::record::{BoardRecord, PlayedGame};
use super::{board_record, totals};
use crate::archive::writes::to_json;
use crate::archive::{Archive, json};
use crate::budget::{Budget, Cost};
use crate::solver_pool::{Lane, SolverPool};
use crate::store::{Statement, StoreError, Value, statement};

/// The most games of one player, and the most players, that one transaction counts.
const GAMES_AT_ONCE: u32 = 500;
const PLAYERS_AT_ONCE: usize = 20;
/// How many pending rows the background reads at a time, to find their players.
const ROWS_PER_SEARCH: u32 = 1000;
/// What the store takes to read a row and to write it again, about.
const ROW_TIME: Duration = Duration::from_micros(100);
/// Ends each write. `$1` is the identity, and `$2` the version that the transaction has tried to set.
const IS_NEW_VERSION: &str = "EXISTS (SELECT 1 FROM players WHERE identity = $1 AND version = $2)";

pub(crate) struct Counter<'a> {
    pub archive: &'a Archive,
    /// Judges the losses.
    pub solver_pool: &'a SolverPool,
    pub payer: &'a Arc<Budget>,
}

struct PendingGame {
    id: i64,
    game: Uuid,
    board: String,
    /// `None` if the game is to be removed.
    played: Option<PlayedGame>,
}

/// A player's statistics with some pending games added, before they are stored.
struct Update {
    identity: Identity,
    old_version: Option<i64>,
    totals: Totals,
    boards: BTreeMap<String, BoardUpdate>,
    counted_ids: Vec<String>,
}

struct BoardUpdate {
    record: BoardRecord,
    old_best_games: BTreeSet<Uuid>,
    /// How many games the player had played after their latest on this board.
    last_played: u64,
}

impl Counter<'_> {
    /// Counts all the games that `identity` has finished so far, and returns their totals.
    pub async fn catch_up(&self, identity: Identity) -> Result<Totals, Refusal> {
        let query = statement!("SELECT max(id) FROM pending_games WHERE identity = $1", identity);
        let newest = self.archive.read(query, |[id]| Some(id.integer())).await?.pop().flatten();
        // Later games are left out, or a player who never stops would get no answer.
        while let Some(newest) = newest
            && let Some(update) = self.prepare(identity, newest).await?
        {
            self.archive.tables.execute(update.statements()).await?;
        }
        Ok(totals(self.archive, identity).await?.0)
    }

    /// Goes through everyone's pending games once. If one player's can't be counted, that is reported
    /// after the others' have been.
    pub async fn count_for_everyone(&self) -> Result<(), Refusal> {
        let mut outcome = Ok(());
        let mut last_id = 0;
        loop {
            let sql = "SELECT id, identity FROM pending_games WHERE id > $1 ORDER BY id LIMIT $2";
            let decode =
                |[id, identity]: [Value; 2]| Some((id.integer()?, Identity(identity.bytes()?)));
            let rows = self.archive.read(statement!(sql, last_id, ROWS_PER_SEARCH), decode).await?;
            // Two transactions that take their players in the same order can't deadlock.
            let players = Vec::from_iter(rows.iter().map(|row| row.1).collect::<BTreeSet<_>>());
            for players in players.chunks(PLAYERS_AT_ONCE) {
                let mut statements = Vec::new();
                for &identity in players {
                    match self.prepare(identity, i64::MAX).await {
                        Ok(update) => {
                            statements.extend(update.into_iter().flat_map(Update::statements));
                        }
                        Err(refusal) => outcome = Err(refusal),
                    }
                }
                if !statements.is_empty() {
                    self.archive.tables.execute(statements).await?;
                }
            }
            match rows.get(ROWS_PER_SEARCH as usize - 1) {
                Some(&(id, _)) => last_id = id,
                None => return outcome,
            }
        }
    }

    /// Adds up the player's oldest pending games, as far as the row `newest`. `None` if there are none.
    async fn prepare(&self, identity: Identity, newest: i64) -> Result<Option<Update>, Refusal> {
        let (mut totals, old_version) = totals(self.archive, identity).await?;
        let pending = self.pending_games(identity, newest).await?;
        let mut boards = BTreeMap::new();
        let mut counted_ids = Vec::new();
        for PendingGame { id, game, board, played } in pending {
            let board = match boards.entry(board) {
                Occupied(entry) => entry.into_mut(),
                Vacant(entry) => {
                    self.payer.spend(Cost::of_time(ROW_TIME));
                    let record = board_record(self.archive, identity, entry.key()).await?;
                    entry.insert(BoardUpdate {
                        old_best_games: best_games(&record),
                        record,
                        last_played: 0,
                    })
                }
            };
            if let Some(played) = played {
                let was_avoidable =
                    if played.ended_on_mine { self.judge(game).await? } else { None };
                played.add_to(&mut totals, was_avoidable);
                board.record.add(game, &played, was_avoidable);
                board.last_played = totals.games;
            } else {
                board.record.remove(game);
            }
            counted_ids.push(id.to_string());
        }
        let update = Update { identity, old_version, totals, boards, counted_ids };
        Ok((!update.counted_ids.is_empty()).then_some(update))
    }

    async fn pending_games(
        &self,
        identity: Identity,
        newest: i64,
    ) -> Result<Vec<PendingGame>, StoreError> {
        let sql = "SELECT id, game, board, played FROM pending_games
            WHERE identity = $1 AND id <= $2 ORDER BY id LIMIT $3";
        let decode = |[id, game, board, played]: [Value; 4]| {
            Some(PendingGame {
                id: id.integer()?,
                game: game.uuid()?,
                board: board.text()?.to_owned(),
                played: json(&played)?,
            })
        };
        self.archive.read(statement!(sql, identity, newest, GAMES_AT_ONCE), decode).await
    }

    /// Whether a loss was avoidable. A game that is gone, damaged or too hard gets no verdict.
    async fn judge(&self, game: Uuid) -> Result<Option<bool>, Refusal> {
        self.payer.spend(Cost::of_time(ROW_TIME));
        let log = match self.archive.game(game).await {
            Ok(Some(game)) => game.log,
            Ok(None) | Err(StoreError::Corrupt) => return Ok(None),
            Err(error) => return Err(error.into()),
        };
        let judge = move || log.was_loss_avoidable();
        self.solver_pool.run(Lane::Losses, Arc::clone(self.payer), judge).await
    }
}

fn best_games(record: &BoardRecord) -> BTreeSet<Uuid> {
    record.best_games.iter().map(|best| best.game).collect()
}

impl Update {
    fn statements(self) -> Vec<Statement> {
        let Self { identity, old_version, totals, boards, counted_ids } = self;
        // It is random, so that no other server's update can have set the same.
        let version: i64 = rand::random();
        let set_totals = "INSERT INTO players (identity, version, totals) VALUES ($1, $2, $3)
            ON CONFLICT (identity) DO UPDATE SET version = excluded.version, totals = excluded.totals
            WHERE players.version = $4";
        let ids = counted_ids.join(", ");
        let dequeue = format!("DELETE FROM pending_games WHERE id IN ({ids}) AND {IS_NEW_VERSION}");
        let mut statements = vec![
            statement!(set_totals, identity, version, to_json(&totals), old_version),
            statement!(dequeue, identity, version),
        ];
        for (board, BoardUpdate { record, old_best_games, last_played }) in boards {
            // A removal alone leaves the board's place in the list as it is.
            let set_record = format!(
                "INSERT INTO player_boards (identity, board, last_played, record)
                 SELECT $1, $3, $4, $5 WHERE {IS_NEW_VERSION}
                 ON CONFLICT (identity, board) DO UPDATE SET record = excluded.record,
                 last_played = coalesce(nullif(excluded.last_played, 0), player_boards.last_played)"
            );
            statements.push(statement!(
                set_record,
                identity,
                version,
                board.clone(),
                last_played as i64,
                to_json(&record)
            ));
            let new_best_games = best_games(&record);
            for &game in old_best_games.difference(&new_best_games) {
                let sql = format!(
                    "DELETE FROM best_games WHERE game = $3 AND identity = $1 AND {IS_NEW_VERSION}"
                );
                statements.push(statement!(sql, identity, version, game));
            }
            for &game in new_best_games.difference(&old_best_games) {
                let sql = format!(
                    "INSERT INTO best_games (identity, game, board)
                     SELECT $1, $3, $4 WHERE {IS_NEW_VERSION} ON CONFLICT DO NOTHING"
                );
                statements.push(statement!(sql, identity, version, game, board.clone()));
            }
        }
        statements
    }
}
