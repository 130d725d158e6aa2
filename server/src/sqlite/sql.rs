//! What the driver's queries have in common.

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, Row, ToSql, TransactionBehavior, params_from_iter};

use super::OpenError;
use crate::archive;
use crate::store::{Statement, Value};

/// Runs a statement, and returns how many rows it changed.
pub(super) fn run(
    sqlite: &Connection,
    sql: &str,
    values: &[&dyn ToSql],
) -> rusqlite::Result<usize> {
    sqlite.prepare_cached(sql)?.execute(values)
}

/// Runs a statement that all drivers share, and returns its rows.
pub(super) fn run_shared(
    sqlite: &Connection,
    Statement { sql, values }: &Statement,
) -> rusqlite::Result<Vec<Vec<Value>>> {
    // SQLite would number `$2` as the first parameter if it came before `$1`.
    let mut prepared = sqlite.prepare_cached(&sql.replace('$', "?"))?;
    let columns = prepared.column_count();
    let row = |row: &Row<'_>| (0..columns).map(|column| row.get(column)).collect();
    prepared.query_map(params_from_iter(values), row)?.collect()
}

pub(super) fn run_all(sqlite: &Connection, statements: &[Statement]) -> rusqlite::Result<()> {
    statements.iter().try_for_each(|statement| run_shared(sqlite, statement).map(drop))
}

pub(super) fn run_in_transaction(
    sqlite: &mut Connection,
    statements: &[Statement],
) -> rusqlite::Result<()> {
    let transaction = sqlite.transaction_with_behavior(TransactionBehavior::Immediate)?;
    run_all(&transaction, statements)?;
    transaction.commit()
}

pub(super) fn corrupt(what: &str) -> OpenError {
    OpenError::Corrupt(format!("{what} is damaged"))
}

/// The blob of a row that starts with a checksum and a blob.
pub(super) fn checked(row: &Row<'_>) -> Result<Vec<u8>, OpenError> {
    archive::checked(&row.get(0)?, row.get(1)?).ok_or_else(|| corrupt("a record"))
}

impl ToSql for Value {
    fn to_sql(&self, target: Assign<'_>) -> rusqlite::Result<()> {
        match self {
            Self::Null => rusqlite::types::Null.to_sql(target),
            Self::Integer(integer) => integer.to_sql(target),
            Self::Text(text) => text.to_sql(target),
            Self::Blob(blob) => blob.to_sql(target),
        }
    }
}

impl FromSql for Value {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        match value {
            ValueRef::Null => Ok(Self::Null),
            ValueRef::Integer(integer) => Ok(Self::Integer(integer)),
            ValueRef::Text(_) => String::column_result(value).map(Self::Text),
            ValueRef::Blob(blob) => Ok(Self::Blob(blob.to_vec())),
            ValueRef::Real(_) => Err(FromSqlError::InvalidType),
        }
    }
}
