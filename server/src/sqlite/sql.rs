//! What the store's queries have in common. SQLite has no checksums, so every blob carries one.

use rusqlite::{Connection, Row, ToSql};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::OpenError;

/// Runs a statement, and returns how many rows it changed.
pub(super) fn run(
    sqlite: &Connection,
    sql: &str,
    values: &[&dyn ToSql],
) -> rusqlite::Result<usize> {
    sqlite.prepare_cached(sql)?.execute(values)
}

pub(super) fn corrupt(what: &str) -> OpenError {
    OpenError::Corrupt(format!("{what} is damaged"))
}

/// The blob of a row that starts with a checksum and a blob.
pub(super) fn checked(row: &Row<'_>) -> Result<Vec<u8>, OpenError> {
    let (crc, bytes): (u32, Vec<u8>) = (row.get(0)?, row.get(1)?);
    if crc32fast::hash(&bytes) == crc { Ok(bytes) } else { Err(corrupt("a record")) }
}

pub(super) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("it has only string keys")
}

/// The value in a column that holds JSON. An `Option` reads NULL as `None`.
pub(super) fn json_column<T: DeserializeOwned>(
    row: &Row<'_>,
    column: &str,
) -> Result<T, OpenError> {
    let text: Option<String> = row.get(column)?;
    serde_json::from_str(text.as_deref().unwrap_or("null")).map_err(|_| corrupt("a result"))
}
