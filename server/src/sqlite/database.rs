//! The queries on rooms and the journal.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::time::Duration;

use cosweep_protocol::RoomCode;
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, Row, Transaction, TransactionBehavior, ffi, params};

use super::OpenError;
use super::memtable::{Effect, Entry, RecentLog};
use super::shared_archive::SharedArchive;
use super::sql::{self, checked, corrupt};
use crate::archive::writes::discard_unfinished;
use crate::clock::{from_millis, millis};
use crate::store::Statement;

/// The most free pages that one commit gives back to the file system.
const VACUUM_PAGES: &str = "PRAGMA incremental_vacuum(256)";

pub(super) struct Database {
    sqlite: Connection,
    /// Declared last, so that it is held until the database is closed.
    _lock: File,
}

/// One group commit.
pub(super) struct JournalRow {
    pub id: i64,
    pub time: Duration,
    pub entries: Vec<u8>,
}

/// A room as of its latest compaction.
pub(super) struct RoomRow {
    pub cells: usize,
    pub last_written: Duration,
    /// The last journal row that is part of its compacted log.
    pub compacted_through: i64,
}

/// What one transaction adds.
#[derive(Default)]
pub(super) struct Commit {
    pub entries: Vec<Entry>,
    /// The statements of each write to the archive.
    pub archive: Vec<Vec<Statement>>,
    /// The rooms in which a match has begun, or has ended.
    pub running_matches: Vec<(RoomCode, bool)>,
}

pub(super) struct FailedCommit {
    pub error: OpenError,
    /// The transaction was written in full, so a crash could yet bring it back.
    pub may_be_stored: bool,
}

impl Database {
    pub fn new(sqlite: Connection, lock: File) -> Self {
        Self { sqlite, _lock: lock }
    }

    /// Says that the database has passed every check, and may be written to as it closes.
    pub fn accept(&self) -> rusqlite::Result<()> {
        self.sqlite.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false).map(drop)
    }

    pub fn rooms(&self) -> Result<HashMap<RoomCode, RoomRow>, OpenError> {
        let mut query =
            self.sqlite.prepare("SELECT code, cells, written_ms, folded_through FROM rooms")?;
        let rows = query.query_and_then([], |row| {
            let room = RoomRow {
                cells: row.get::<_, u32>(1)? as usize,
                last_written: time(row, 2)?,
                compacted_through: row.get(3)?,
            };
            Ok((room_code(row)?, room))
        });
        rows?.collect()
    }

    /// The rooms in which a match may be running. Older releases didn't note that, so the migration
    /// leaves a `*`, which is replaced here by `all_rooms`.
    pub fn running_matches(
        &self,
        all_rooms: impl Iterator<Item = RoomCode>,
    ) -> Result<HashSet<RoomCode>, OpenError> {
        let transaction = Transaction::new_unchecked(&self.sqlite, TransactionBehavior::Immediate)?;
        if sql::run(&transaction, "DELETE FROM running_matches WHERE room = '*'", &[])? > 0 {
            all_rooms.into_iter().try_for_each(|code| set_running(&transaction, code, true))?;
        }
        transaction.commit()?;
        self.sqlite
            .prepare("SELECT room FROM running_matches")?
            .query_and_then([], room_code)?
            .collect()
    }

    pub fn journal(&self) -> Result<Vec<JournalRow>, OpenError> {
        let mut query =
            self.sqlite.prepare("SELECT crc, entries, id, time_ms FROM journal ORDER BY id")?;
        let row = |row: &Row<'_>| {
            Ok(JournalRow { entries: checked(row)?, id: row.get(2)?, time: time(row, 3)? })
        };
        query.query_and_then([], row)?.collect()
    }

    pub fn change_archive(&mut self, statements: &[Statement]) -> rusqlite::Result<()> {
        sql::run_in_transaction(&mut self.sqlite, statements)
    }

    pub fn move_games_to(&mut self, archive: &mut SharedArchive) -> Result<(), OpenError> {
        archive.take_games(&mut self.sqlite)
    }

    /// The compacted part of a room's log.
    pub fn log(&self, code: RoomCode) -> Result<Vec<u8>, OpenError> {
        let sql = "SELECT crc, bytes FROM chunks WHERE code = ? ORDER BY folded_through";
        let mut query = self.sqlite.prepare_cached(sql)?;
        let chunks: Result<Vec<_>, _> =
            query.query_and_then([code.to_string()], checked)?.collect();
        Ok(chunks?.concat())
    }

    /// In one transaction: appends `row`, makes the other writes of its `commit`, compacts `logs`,
    /// and drops the journal before `keep_from`.
    pub fn commit<'a>(
        &mut self,
        row: &JournalRow,
        commit: &Commit,
        logs: impl Iterator<Item = (RoomCode, &'a RecentLog)>,
        keep_from: i64,
    ) -> Result<(), FailedCommit> {
        let failed =
            |error: rusqlite::Error| FailedCommit { error: error.into(), may_be_stored: false };
        self.write(row, commit, logs, keep_from).map_err(failed)?.commit().map_err(|error| {
            // The frame that marks a commit is written last. Any other failure may have come after it.
            let code = error.sqlite_error().map(|error| error.extended_code.get());
            let is_unwritten = matches!(code, Some(ffi::SQLITE_FULL | ffi::SQLITE_IOERR_WRITE));
            FailedCommit { may_be_stored: !is_unwritten, ..failed(error) }
        })
    }

    fn write<'a>(
        &mut self,
        row: &JournalRow,
        commit: &Commit,
        logs: impl Iterator<Item = (RoomCode, &'a RecentLog)>,
        keep_from: i64,
    ) -> rusqlite::Result<Transaction<'_>> {
        let transaction = self.sqlite.transaction()?;
        let run = |sql, values: &[&dyn rusqlite::ToSql]| sql::run(&transaction, sql, values);
        // An earlier attempt at this row may have reached the disk although it failed.
        let appended =
            params![row.id, millis(row.time), crc32fast::hash(&row.entries), row.entries];
        run("INSERT OR REPLACE INTO journal VALUES (?, ?, ?, ?)", appended)?;
        for statements in &commit.archive {
            sql::run_all(&transaction, statements)?;
        }
        for &(code, is_running) in &commit.running_matches {
            set_running(&transaction, code, is_running)?;
        }
        let mut deleted = Vec::new();
        for (room, log) in logs {
            let (code, through) = (room.to_string(), row.id - 1);
            if log.effect != Effect::Append {
                run("DELETE FROM chunks WHERE code = ?", params![code])?;
            }
            if log.effect == Effect::Delete {
                run("DELETE FROM rooms WHERE code = ?", params![code])?;
                deleted.push(room);
                continue;
            }
            let room = params![code, log.cells as i64, millis(log.last_written), through];
            run("INSERT OR REPLACE INTO rooms VALUES (?, ?, ?, ?)", room)?;
            let chunk = params![code, through, crc32fast::hash(&log.bytes), log.bytes];
            run("INSERT INTO chunks VALUES (?, ?, ?, ?)", chunk)?;
        }
        run("DELETE FROM journal WHERE id < ?", params![keep_from])?;
        if !deleted.is_empty() {
            sql::run_shared(&transaction, &discard_unfinished(&deleted))?;
        }
        if !deleted.is_empty() || keep_from == row.id {
            transaction
                .prepare_cached(VACUUM_PAGES)?
                .query_map([], |_| Ok(()))?
                .try_for_each(|step| step)?;
        }
        Ok(transaction)
    }

    /// Lets the WAL start over in the space that it has, if the disk has no more for it.
    pub fn checkpoint(&self) {
        _ = self.sqlite.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()));
    }
}

fn set_running(sqlite: &Connection, code: RoomCode, is_running: bool) -> rusqlite::Result<()> {
    let sql = match is_running {
        true => "INSERT OR IGNORE INTO running_matches VALUES (?)",
        false => "DELETE FROM running_matches WHERE room = ?",
    };
    sql::run(sqlite, sql, params![code.to_string()]).map(drop)
}

fn room_code(row: &Row<'_>) -> Result<RoomCode, OpenError> {
    row.get::<_, String>(0)?.parse().map_err(|_| corrupt("a room's code"))
}

fn time(row: &Row<'_>, column: usize) -> rusqlite::Result<Duration> {
    row.get(column).map(from_millis)
}
