//! The queries on rooms and the journal.

use std::fs::File;
use std::time::Duration;

use cosweep_protocol::RoomCode;
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, Row, params};

use super::archive::Archive;
use super::memtable::RecentLog;
use super::sql::{self, checked, corrupt};
use super::{Effect, Entry, OpenError, RoomRow};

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

impl Database {
    pub fn new(sqlite: Connection, lock: File) -> Self {
        Self { sqlite, _lock: lock }
    }

    /// Says that the database has passed every check, and may be written to as it closes.
    pub fn accept(&self) -> rusqlite::Result<()> {
        self.sqlite.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false).map(drop)
    }

    /// Each room, and the last journal row that has been folded into it.
    pub fn rooms(&self) -> Result<Vec<(RoomRow, i64)>, OpenError> {
        let mut query =
            self.sqlite.prepare("SELECT code, cells, written_ms, folded_through FROM rooms")?;
        let rows = query.query_and_then([], |row| {
            let code = row.get::<_, String>(0)?.parse().map_err(|_| corrupt("a room's code"))?;
            let listing = RoomRow {
                code,
                cells: row.get::<_, u32>(1)? as usize,
                last_written: time(row, 2)?,
            };
            Ok((listing, row.get(3)?))
        });
        rows?.collect()
    }

    pub fn journal(&self) -> Result<Vec<JournalRow>, OpenError> {
        let mut query =
            self.sqlite.prepare("SELECT crc, entries, id, time_ms FROM journal ORDER BY id")?;
        let row = |row: &Row<'_>| {
            Ok(JournalRow { entries: checked(row)?, id: row.get(2)?, time: time(row, 3)? })
        };
        query.query_and_then([], row)?.collect()
    }

    pub fn archive(&self) -> Archive<'_> {
        Archive(&self.sqlite)
    }

    /// The folded part of a room's log.
    pub fn log(&self, code: RoomCode) -> Result<Vec<u8>, OpenError> {
        let sql = "SELECT crc, bytes FROM chunks WHERE code = ? ORDER BY folded_through";
        let mut query = self.sqlite.prepare_cached(sql)?;
        let chunks: Result<Vec<_>, _> =
            query.query_and_then([code.to_string()], checked)?.collect();
        Ok(chunks?.concat())
    }

    /// In one transaction: folds `tails`, drops the journal before `keep_from`, appends `row`, and makes
    /// the archive's writes among its `entries`.
    pub fn commit<'a>(
        &mut self,
        tails: impl Iterator<Item = (RoomCode, &'a RecentLog)>,
        keep_from: i64,
        row: &JournalRow,
        entries: &[Entry],
    ) -> rusqlite::Result<()> {
        let transaction = self.sqlite.transaction()?;
        let run = |sql, values: &[&dyn rusqlite::ToSql]| sql::run(&transaction, sql, values);
        let archive = Archive(&transaction);
        for entry in entries {
            entry.archive.iter().try_for_each(|write| archive.write(entry.code, write))?;
        }
        let mut has_deleted = false;
        for (code, tail) in tails {
            let (code, through) = (code.to_string(), row.id - 1);
            if tail.effect != Effect::Append {
                run("DELETE FROM chunks WHERE code = ?", params![code])?;
            }
            if tail.effect == Effect::Delete {
                run("DELETE FROM rooms WHERE code = ?", params![code])?;
                archive.discard_unfinished(&code)?;
                has_deleted = true;
                continue;
            }
            let room = params![code, tail.cells as i64, millis(tail.last_written), through];
            run("INSERT OR REPLACE INTO rooms VALUES (?, ?, ?, ?)", room)?;
            let chunk = params![code, through, crc32fast::hash(&tail.bytes), tail.bytes];
            run("INSERT INTO chunks VALUES (?, ?, ?, ?)", chunk)?;
        }
        // An earlier attempt at this row may have reached the disk although it failed.
        let appended =
            params![row.id, millis(row.time), crc32fast::hash(&row.entries), row.entries];
        run("INSERT OR REPLACE INTO journal VALUES (?, ?, ?, ?)", appended)?;
        run("DELETE FROM journal WHERE id < ?", params![keep_from])?;
        if has_deleted || keep_from == row.id {
            transaction
                .prepare_cached(VACUUM_PAGES)?
                .query_map([], |_| Ok(()))?
                .try_for_each(|step| step)?;
        }
        transaction.commit()
    }

    /// Lets the WAL start over in the space that it has, if the disk has no more for it.
    pub fn checkpoint(&self) {
        _ = self.sqlite.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()));
    }
}

fn time(row: &Row<'_>, column: usize) -> rusqlite::Result<Duration> {
    row.get(column).map(|millis: i64| Duration::from_millis(millis.unsigned_abs()))
}

fn millis(time: Duration) -> i64 {
    time.as_millis() as i64
}
