//! Creating and migrating the schema.

use tokio_postgres::error::SqlState;

use super::pool::{Connection, Pool};
use super::{DatabaseError, DatabaseUrl};

/// Step `n` takes a database from version `n` to the next. A released step never changes.
const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];
pub(super) const VERSION: i64 = MIGRATIONS.len() as i64;

/// The lock lets one node migrate at a time. Its key is no node's id.
const BEGIN: &str = "BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = '10s';
    SELECT pg_advisory_xact_lock(0)";
const HAS_SCHEMA: &str = "SELECT current_setting('server_encoding'),
    current_setting('default_transaction_isolation'), EXISTS (SELECT FROM pg_tables
    WHERE tablename = 'cosweep_cluster' AND schemaname = ANY (current_schemas(false)))";

/// A pool of `size` connections to a database whose schema is up to date.
pub(super) async fn open(url: &DatabaseUrl, size: usize) -> Result<Pool, DatabaseError> {
    let pool = Pool::new(url, size)?;
    migrate(&pool).await.map(|()| pool)
}

/// Brings the schema up to date, or leaves the database as it was. Several nodes may do so at once.
async fn migrate(pool: &Pool) -> Result<(), DatabaseError> {
    let connection = pool.connect().await?;
    connection.batch_execute(BEGIN).await?;
    let version = version(&connection).await?;
    for (reached, step) in (1..).zip(MIGRATIONS).skip(version as usize) {
        let step = format!("{step}; UPDATE cosweep_cluster SET version = {reached}");
        connection.batch_execute(&step).await.map_err(|error| {
            match DatabaseError::from(error) {
                taken if taken.has_code(SqlState::DUPLICATE_TABLE.code()) => {
                    DatabaseError::Foreign(taken.to_string())
                }
                denied if denied.has_code(SqlState::INSUFFICIENT_PRIVILEGE.code()) => {
                    DatabaseError::NotOwner(denied.to_string())
                }
                other => other,
            }
        })?;
    }
    Ok(connection.batch_execute("COMMIT").await?)
}

/// For a node that is running. A database that has been emptied is probably about to be restored.
pub(super) async fn check(pool: &Pool) -> Result<(), DatabaseError> {
    let version = version(&pool.connect().await?).await?;
    if version == VERSION { Ok(()) } else { Err(DatabaseError::Emptied) }
}

/// The schema's version, or 0 if there is none. It fails for a database that can't be used.
async fn version(connection: &Connection) -> Result<i64, DatabaseError> {
    let found = connection.query_typed_one(HAS_SCHEMA, &[]).await?;
    let (encoding, isolation, has_schema): (String, String, bool) =
        (found.get(0), found.get(1), found.get(2));
    if isolation != "read committed" {
        return Err(DatabaseError::Isolation(isolation));
    }
    // SQL_ASCII stores any bytes as they are.
    if encoding != "UTF8" && encoding != "SQL_ASCII" {
        return Err(DatabaseError::Encoding(encoding));
    }
    let mut version = 0;
    if has_schema {
        version =
            connection.query_typed_one("SELECT version FROM cosweep_cluster", &[]).await?.get(0);
    }
    if version > VERSION {
        return Err(DatabaseError::Newer(version));
    }
    Ok(version)
}
