//! Copies another store into PostgreSQL.
//!
//! An import is one transaction, so an interruption leaves nothing. It skips the rows that the database
//! has already, so it can be run twice, or into a cluster that is in use.

use cosweep_protocol::RoomCode;
use futures::{StreamExt, stream};
use tokio_postgres::types::ToSql;

use super::import_tables::{TABLES, Table};
use super::pool::{Connection, Parameter, parameters_of};
use super::{DatabaseError, DatabaseUrl, schema};
use crate::AdminError;
use crate::archive::leaderboards;
use crate::budget::counted_cells;
use crate::clock::millis;
use crate::store::{Store, StoreError, Value, statement};

/// The rooms, games or other rows that one statement copies.
const AT_ONCE: usize = 200;

/// What an import did.
#[derive(Debug, Default)]
pub struct Imported {
    /// The rooms that were copied.
    pub rooms: u64,
    /// The finished games that were copied.
    pub games: u64,
    /// The rooms that the database had already.
    pub known_rooms: u64,
    /// The games that the database had already.
    pub known_games: u64,
    /// The rooms that were left out, because they can't be read.
    pub damaged_rooms: Vec<RoomCode>,
}

/// `source` is a SQLite store, and `rooms` lists its rooms with the sizes of their boards.
pub(crate) async fn import(
    source: &Store,
    rooms: &[(RoomCode, usize)],
    url: &DatabaseUrl,
) -> Result<Imported, AdminError> {
    let failed = |error| AdminError::Database(url.to_string(), error);
    let pool = schema::open(url, 1).await.map_err(failed)?;
    let target = pool.connect().await.map_err(failed)?;
    let mut import = Import { source, target, done: Imported::default(), added_cells: 0 };
    match import.run(rooms).await {
        Ok(()) => Ok(import.done),
        Err(Failure::Source(error)) => Err(error.into()),
        Err(Failure::Target(error)) => Err(failed(error)),
    }
}

struct Import<'a> {
    source: &'a Store,
    target: Connection,
    done: Imported,
    added_cells: i64,
}

enum Failure {
    Source(StoreError),
    Target(DatabaseError),
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        Self::Source(error)
    }
}

impl From<DatabaseError> for Failure {
    fn from(error: DatabaseError) -> Self {
        Self::Target(error)
    }
}

impl Import<'_> {
    async fn run(&mut self, rooms: &[(RoomCode, usize)]) -> Result<(), Failure> {
        self.target.run("BEGIN", &[]).await?;
        self.target.run("SELECT require_durability()", &[]).await?;
        for rooms in rooms.chunks(AT_ONCE) {
            self.copy_rooms(rooms).await?;
        }
        for table in TABLES {
            self.copy_table(table).await?;
        }
        let boards = self.source.archive.tables.query(leaderboards::all()).await?.concat();
        // What follows locks rows that running nodes need, so it comes last, and mustn't stall.
        self.target.run("SET LOCAL idle_in_transaction_session_timeout = '3s'", &[]).await?;
        for board in boards {
            for statement in board.text().into_iter().flat_map(leaderboards::rebuild) {
                self.target.run(&statement.sql, &parameters_of(&statement)).await?;
            }
        }
        let count =
            "UPDATE cosweep_cluster SET room_count = room_count + $1, cell_count = cell_count + $2";
        self.target.run(count, &[&(self.done.rooms as i64), &self.added_cells]).await?;
        self.target.run("COMMIT", &[]).await?;
        let copied: Vec<_> = TABLES.iter().map(|table| table.name).collect();
        // The planner would take the tables for empty until autovacuum comes by.
        self.target
            .run(&format!("ANALYZE rooms, chunks, leaders, {}", copied.join(", ")), &[])
            .await?;
        Ok(())
    }

    async fn copy_rooms(&mut self, rooms: &[(RoomCode, usize)]) -> Result<(), Failure> {
        let (mut codes, mut cells, mut times, mut running, mut logs) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut reads =
            stream::iter(rooms).map(|room| self.source.logs.acquire(room.0)).buffered(AT_ONCE);
        for &(code, area) in rooms {
            match reads.next().await {
                Some(Ok(Some(log))) => {
                    codes.push(code.to_string());
                    cells.push(counted_cells(area) as i64);
                    times.push(millis(log.away_since));
                    running.push(log.has_running_match);
                    logs.push(log.bytes);
                }
                Some(Err(StoreError::Corrupt)) => self.done.damaged_rooms.push(code),
                _ => return Err(StoreError::Unavailable.into()),
            }
        }
        let sql = "WITH source AS (
                SELECT * FROM unnest($1, $2, $3, $4, $5) AS _(code, cells, time_ms, is_running, log)
            ), added AS (
                INSERT INTO rooms (code, time_ms, as_of_ms, used_ms, has_running_match, counted_cells)
                SELECT code, time_ms, (SELECT cluster_time()), time_ms, is_running, cells FROM source
                ON CONFLICT DO NOTHING RETURNING code, counted_cells
            ), logs AS (
                INSERT INTO chunks (code, bytes) SELECT code, log FROM source JOIN added USING (code)
            )
            SELECT count(*), coalesce(sum(counted_cells), 0)::bigint FROM added";
        let parameters: [&dyn Parameter; 5] = [&codes, &cells, &times, &running, &logs];
        let added = &self.target.run(sql, &parameters).await?[0];
        let count = added.get::<_, i64>(0).unsigned_abs();
        self.done.rooms += count;
        self.done.known_rooms += codes.len() as u64 - count;
        self.added_cells += added.get::<_, i64>(1);
        Ok(())
    }

    async fn copy_table(&mut self, table: &Table) -> Result<(), Failure> {
        let Table { name, paged_by, read, columns, .. } = table;
        let tables = &self.source.archive.tables;
        let insert = table.insert();
        let mut last = 0;
        loop {
            let next = format!(
                "SELECT max(id) FROM (SELECT rowid AS id FROM {paged_by} WHERE rowid > $1 ORDER BY rowid LIMIT $2)"
            );
            let end = tables.query(statement!(next, last, AT_ONCE as i64)).await?;
            let Some(end) = end[0][0].integer() else { return Ok(()) };
            let page = format!(
                "{read} WHERE {paged_by}.rowid > $1 AND {paged_by}.rowid <= $2 ORDER BY {paged_by}.rowid"
            );
            let rows = tables.query(statement!(page, last, end)).await?;
            let arrays: Vec<Vec<&Value>> = (0..columns.len())
                .map(|column| rows.iter().map(|row| &row[column]).collect())
                .collect();
            let typed = arrays
                .iter()
                .zip(*columns)
                .map(|(array, (_, kind))| (array as &(dyn ToSql + Sync), kind.clone()));
            let added = self.target.execute_typed(&insert, &typed.collect::<Vec<_>>()).await;
            let added = added.map_err(DatabaseError::from)?;
            if *name == "games" {
                self.done.games += added;
                self.done.known_games += rows.len() as u64 - added;
            }
            last = end;
        }
    }
}
