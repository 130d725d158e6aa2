//! Opening a data folder: the lock, the checks that come before any write, and the schema.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, ErrorCode};

use super::database::Database;
use crate::create_private_folder;

/// "CSWP", in the file's header.
const APPLICATION_ID: u32 = 0x4353_5750;

/// Step `n` takes a database from version `n` to the next. Add to the end; never edit.
const MIGRATIONS: &[&str] = &["
    CREATE TABLE journal (
        id INTEGER PRIMARY KEY,
        time_ms INTEGER NOT NULL,
        crc INTEGER NOT NULL,
        entries BLOB NOT NULL
    ) STRICT;
    CREATE TABLE rooms (
        code TEXT PRIMARY KEY,
        cells INTEGER NOT NULL,
        written_ms INTEGER NOT NULL,
        folded_through INTEGER NOT NULL
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE chunks (
        code TEXT NOT NULL,
        folded_through INTEGER NOT NULL,
        crc INTEGER NOT NULL,
        bytes BLOB NOT NULL,
        PRIMARY KEY (code, folded_through)
    ) STRICT;
"];

/// Why a data folder can't be used. Its database is left as it was.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum OpenError {
    #[error("another server is using it")]
    InUse,
    #[error("its database has version {0}, from a newer Cosweep; this one reads up to {max}", max = MIGRATIONS.len())]
    Newer(u32),
    #[error("its rooms.db is another program's database")]
    Foreign,
    #[error("its database is corrupt ({0}); restore a backup, or move it away to start afresh")]
    Corrupt(String),
    #[error(transparent)]
    Sqlite(rusqlite::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<rusqlite::Error> for OpenError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                Self::Corrupt(error.to_string())
            }
            _ => Self::Sqlite(error),
        }
    }
}

pub(super) fn open(folder: &Path) -> Result<Database, OpenError> {
    create_private_folder(folder)?;
    let lock = File::options().create(true).append(true).open(folder.join("lock"))?;
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => OpenError::InUse,
        TryLockError::Error(error) => error.into(),
    })?;

    let has_wal = folder.join("rooms.db-wal").exists();
    let sqlite = Connection::open(folder.join("rooms.db"))?;
    // Closing a database that is refused must not write its WAL into it.
    sqlite.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_wal)?;
    migrate(&sqlite, check(&sqlite)?)?;
    Ok(Database::new(sqlite, lock))
}

/// Returns the version.
fn check(sqlite: &Connection) -> Result<u32, OpenError> {
    let number = |query| sqlite.query_row(query, [], |row| row.get::<_, u32>(0));
    let is_empty = number("SELECT count(*) FROM sqlite_schema")? == 0;
    if !is_empty && number("PRAGMA application_id")? != APPLICATION_ID {
        return Err(OpenError::Foreign);
    }
    let version = number("PRAGMA user_version")?;
    if version as usize > MIGRATIONS.len() {
        return Err(OpenError::Newer(version));
    }
    match sqlite.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? {
        verdict if verdict == "ok" => Ok(version),
        fault => Err(OpenError::Corrupt(fault.replace('\n', " "))),
    }
}

fn migrate(sqlite: &Connection, version: u32) -> rusqlite::Result<()> {
    if version == 0 {
        sqlite.execute_batch("PRAGMA auto_vacuum = INCREMENTAL")?;
    }
    // Without `fullfsync`, macOS leaves a commit in the drive's cache.
    sqlite.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
         PRAGMA journal_size_limit = 8388608; PRAGMA temp_store = MEMORY;",
    )?;
    for (reached, step) in (1..).zip(MIGRATIONS).skip(version as usize) {
        let mark =
            format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {reached};");
        sqlite.execute_batch(&format!("BEGIN; {step} {mark} COMMIT;"))?;
    }
    Ok(())
}
