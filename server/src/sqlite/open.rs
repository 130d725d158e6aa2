//! Opening a data folder: the lock, the checks that come before any write, and the schema.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use rusqlite::Error::{FromSqlConversionFailure, InvalidColumnType, Utf8Error};
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags};

use super::database::Database;
use super::repair::repair_games;
use crate::create_private_folder;
use crate::metrics::Metrics;
use crate::store::StoreError;

/// "CSWP", in the file's header.
const APPLICATION_ID: u32 = 0x4353_5750;

/// How long a write to a shared archive waits for other processes' writes.
const SHARED_PATIENCE: Duration = Duration::from_secs(20);
/// Enough for every statement that is run again and again.
const CACHED_STATEMENTS: usize = 64;

/// The games that were archived before this version lack their matches' results.
const VERSION_WITH_MATCHES: u32 = 3;

/// Step `n` takes a database from version `n` to the next. A released step never changes.
const MIGRATIONS: &[&str] = &[
    "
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
",
    "
    CREATE TABLE games (
        id INTEGER PRIMARY KEY,
        uuid BLOB NOT NULL UNIQUE,
        finished INTEGER NOT NULL,
        summary TEXT NOT NULL,
        outcome TEXT NOT NULL,
        crc INTEGER NOT NULL,
        tape BLOB NOT NULL
    ) STRICT;
    CREATE INDEX games_by_age ON games (finished);
    CREATE TABLE plays (
        identity BLOB NOT NULL,
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        PRIMARY KEY (identity, game)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX plays_by_game ON plays (game);
    CREATE TABLE leaders (
        game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
        board TEXT NOT NULL,
        owner BLOB NOT NULL,
        time_ms INTEGER NOT NULL,
        UNIQUE (board, owner)
    ) STRICT;
    CREATE INDEX leaders_by_time ON leaders (board, time_ms);
",
    "
    CREATE TABLE matches (
        uuid BLOB PRIMARY KEY,
        result TEXT NOT NULL
    ) STRICT;
    ALTER TABLE games RENAME COLUMN outcome TO result;
    ALTER TABLE games RENAME COLUMN tape TO log;
    ALTER TABLE games ADD COLUMN match_uuid BLOB;
    CREATE INDEX games_by_match ON games (match_uuid) WHERE match_uuid IS NOT NULL;
    ALTER TABLE plays ADD COLUMN player INTEGER;
    CREATE TABLE ranked_wins (
        game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
        board TEXT NOT NULL,
        owner BLOB NOT NULL,
        time_ms INTEGER NOT NULL
    ) STRICT;
    INSERT INTO ranked_wins SELECT * FROM leaders;
    CREATE TABLE move_parts (
        game BLOB NOT NULL,
        part INTEGER NOT NULL,
        room TEXT NOT NULL,
        crc INTEGER NOT NULL,
        bytes BLOB NOT NULL,
        PRIMARY KEY (game, part)
    ) STRICT;
    CREATE INDEX move_parts_by_room ON move_parts (room);
    CREATE TABLE analyses (
        game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
        crc INTEGER NOT NULL,
        bytes BLOB NOT NULL
    ) STRICT;
    CREATE TABLE pending_games (
        id INTEGER PRIMARY KEY,
        identity BLOB NOT NULL,
        game BLOB NOT NULL,
        board TEXT NOT NULL,
        played TEXT
    ) STRICT;
    CREATE UNIQUE INDEX pending_games_by_game ON pending_games (game, identity) WHERE played IS NOT NULL;
    CREATE INDEX pending_games_by_identity ON pending_games (identity);
    CREATE TABLE players (
        identity BLOB PRIMARY KEY,
        version INTEGER NOT NULL,
        totals TEXT NOT NULL
    ) STRICT;
    CREATE TABLE player_boards (
        identity BLOB NOT NULL,
        board TEXT NOT NULL,
        last_played INTEGER NOT NULL,
        record TEXT NOT NULL,
        PRIMARY KEY (identity, board)
    ) STRICT;
    CREATE INDEX player_boards_by_age ON player_boards (identity, last_played);
    CREATE TABLE best_games (
        game BLOB NOT NULL,
        identity BLOB NOT NULL,
        board TEXT NOT NULL,
        PRIMARY KEY (game, identity)
    ) STRICT;
    CREATE TABLE daily_boards (
        day INTEGER NOT NULL,
        preset TEXT NOT NULL,
        board TEXT NOT NULL,
        PRIMARY KEY (day, preset)
    ) STRICT;
    CREATE TABLE daily_attempts (
        identity BLOB NOT NULL,
        preset TEXT NOT NULL,
        day INTEGER NOT NULL,
        room TEXT NOT NULL,
        opened_ms INTEGER NOT NULL,
        status TEXT NOT NULL,
        name TEXT,
        time_ms INTEGER,
        percent INTEGER,
        ranked_ms INTEGER,
        game BLOB UNIQUE,
        tally INTEGER,
        PRIMARY KEY (identity, preset, day)
    ) STRICT;
    CREATE INDEX daily_attempts_by_time ON daily_attempts (day, preset, ranked_ms, identity);
    CREATE INDEX daily_attempts_to_tally ON daily_attempts (tally, day, preset, ranked_ms) WHERE tally IS NOT NULL;
    CREATE TABLE daily_counts (
        day INTEGER NOT NULL,
        preset TEXT NOT NULL,
        width INTEGER NOT NULL,
        bucket INTEGER NOT NULL,
        results INTEGER NOT NULL,
        PRIMARY KEY (day, preset, width, bucket)
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE identity_codes (
        code_hash BLOB PRIMARY KEY,
        masked_secret BLOB,
        expires INTEGER NOT NULL,
        claim BLOB
    ) STRICT;
    CREATE TABLE tournaments (uuid BLOB PRIMARY KEY, results TEXT NOT NULL) STRICT;
    CREATE TABLE running_matches (room TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
    INSERT INTO running_matches VALUES ('*');
",
];

/// Why a data folder can't be used. Its database is left as it was.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum OpenError {
    #[error("another server is using it")]
    InUse,
    #[error("it is no folder with a rooms.db in it")]
    Missing,
    #[error("its database has version {0}, from a newer Cosweep; this one reads up to {max}", max = MIGRATIONS.len())]
    Newer(u32),
    #[error("its rooms.db is another program's database")]
    Foreign,
    #[error(
        "its database is read-only; the server's user must be able to write the folder and all its files"
    )]
    ReadOnly,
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
            Some(ErrorCode::ReadOnly) => Self::ReadOnly,
            // The tables are strict, so only damage puts another type in a column.
            None if matches!(
                error,
                InvalidColumnType(..) | Utf8Error(..) | FromSqlConversionFailure(..)
            ) =>
            {
                Self::Corrupt(error.to_string())
            }
            _ => Self::Sqlite(error),
        }
    }
}

impl OpenError {
    /// What the error means to the server, when it comes after the start.
    pub(super) fn kind(&self) -> StoreError {
        if let Self::Corrupt(_) = self { StoreError::Corrupt } else { StoreError::Unavailable }
    }

    /// Tells the operator, and returns [`OpenError::kind`].
    pub(super) fn report(self, consequence: &str, metrics: &Metrics) -> StoreError {
        // The advice to start afresh is for a database that can't be opened.
        if let Self::Corrupt(damage) = &self {
            tracing::error!(error = damage, "{consequence}");
            metrics.damaged_reads.inc();
        } else {
            tracing::error!(error = %self, "{consequence}");
        }
        self.kind()
    }
}

pub(super) fn open(folder: &Path) -> Result<Database, OpenError> {
    create_private_folder(folder)?;
    let lock = File::options().create(true).append(true).open(folder.join("lock"))?;
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => OpenError::InUse,
        TryLockError::Error(error) => error.into(),
    })?;
    Ok(Database::new(open_and_migrate(folder)?, lock))
}

/// Opens a database that any number of processes may use at once.
pub(super) fn open_shared(folder: &Path) -> Result<Connection, OpenError> {
    create_private_folder(folder)?;
    // Processes that start together take turns, so that only the first creates or migrates it.
    let turn = File::options().create(true).append(true).open(folder.join("opening.lock"))?;
    turn.lock()?;
    let sqlite = open_and_migrate(folder)?;
    sqlite.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    sqlite.busy_timeout(SHARED_PATIENCE)?;
    Ok(sqlite)
}

fn open_and_migrate(folder: &Path) -> Result<Connection, OpenError> {
    let has_wal = folder.join("rooms.db-wal").exists();
    let sqlite = Connection::open(folder.join("rooms.db"))?;
    // The first read would create the WAL's files, as read-only as the database.
    if sqlite.is_readonly(MAIN_DB)? {
        return Err(OpenError::ReadOnly);
    }
    // Closing a database that is refused must not write its WAL into it.
    sqlite.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_wal)?;
    migrate(&sqlite, check(&sqlite)?)?;
    sqlite.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    Ok(sqlite)
}

/// Opens the database of a server that may be running. A database from an older release is
/// migrated first, which takes the folder's lock.
pub(super) fn open_beside_server(folder: &Path) -> Result<Connection, OpenError> {
    check_exists(folder)?;
    let sqlite = connect(folder)?;
    if (check(&sqlite)? as usize) < MIGRATIONS.len() {
        open(folder)?.accept()?;
    }
    sqlite.execute_batch("PRAGMA foreign_keys = ON")?;
    Ok(sqlite)
}

pub(super) fn check_exists(folder: &Path) -> Result<(), OpenError> {
    (folder.is_dir() && folder.join("rooms.db").try_exists()?)
        .then_some(())
        .ok_or(OpenError::Missing)
}

/// Another connection to a database that exists.
pub(super) fn connect(folder: &Path) -> rusqlite::Result<Connection> {
    let sqlite =
        Connection::open_with_flags(folder.join("rooms.db"), OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    sqlite.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    Ok(sqlite)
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
    // The archive can be far larger, and a fault in it shows when the game is asked for.
    for table in ["sqlite_schema", "journal", "rooms", "chunks"].iter().filter(|_| version > 0) {
        let verdict: String =
            sqlite.query_row(&format!("PRAGMA quick_check({table})"), [], |row| row.get(0))?;
        if verdict != "ok" {
            return Err(OpenError::Corrupt(verdict.lines().take(2).collect::<Vec<_>>().join(" ")));
        }
    }
    Ok(version)
}

fn migrate(sqlite: &Connection, version: u32) -> Result<(), OpenError> {
    if version == 0 {
        sqlite.execute_batch("PRAGMA auto_vacuum = INCREMENTAL")?;
    }
    // Without `fullfsync`, macOS leaves a commit in the drive's cache.
    sqlite.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
         PRAGMA journal_size_limit = 8388608; PRAGMA temp_store = MEMORY; PRAGMA foreign_keys = ON;",
    )?;
    for (reached, step) in (1..).zip(MIGRATIONS).skip(version as usize) {
        let mark =
            format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {reached};");
        let transaction = sqlite.unchecked_transaction()?;
        transaction.execute_batch(&format!("{step} {mark}"))?;
        if reached == VERSION_WITH_MATCHES {
            repair_games(&transaction)?;
        }
        transaction.commit()?;
    }
    Ok(())
}
