//! What can go wrong with PostgreSQL.

use std::error::Error;
use std::path::PathBuf;

use deadpool_postgres::PoolError;

use super::schema;
use crate::metrics::Metrics;
use crate::store::StoreError;

/// The codes that the functions in `schema.sql` raise.
pub(super) const STORED_ALREADY: &str = "CS001";
pub(super) const RETIRED: &str = "CS002";
pub(super) const CODE_IS_TAKEN: &str = "CS003";

/// Why a PostgreSQL database can't be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum DatabaseError {
    #[error("the database's URL can't be read: {0}")]
    Url(String),
    #[error("can't use the sslrootcert {file}: {1}", file = .0.display())]
    Certificates(PathBuf, String),
    #[error("its schema has version {0}, from a newer Cosweep; this one reads up to {max}", max = schema::VERSION)]
    Newer(i64),
    #[error("its encoding is {0}, and players' names need UTF8")]
    Encoding(String),
    #[error("its default_transaction_isolation is '{0}', and Cosweep needs 'read committed'")]
    Isolation(String),
    #[error("{0}; give Cosweep a database of its own")]
    Foreign(String),
    #[error("{0}; make Cosweep's user the OWNER of the database")]
    NotOwner(String),
    #[error(
        "Cosweep's tables are gone from the database; restore them, or restart this node to start afresh"
    )]
    Emptied,
    /// The server itself has refused.
    #[error("{message}")]
    Refused { code: String, message: String, detail: Option<String> },
    #[error("{0}")]
    Connection(String),
    #[error("the database didn't answer in time")]
    Timeout,
    #[error(
        "nothing was committed for as long as a lease lasts; the database was away, or this process frozen"
    )]
    LeaseExpired,
}

impl DatabaseError {
    pub(super) fn has_code(&self, prefix: &str) -> bool {
        matches!(self, Self::Refused { code, .. } if code.starts_with(prefix))
    }

    /// Whether it gave up waiting for a lock, or was in a deadlock.
    pub(super) fn is_blocked(&self) -> bool {
        self.has_code("55P03") || self.has_code("40P01")
    }

    /// Whether the fault is in the data, so that the same statement would fail again.
    pub(super) fn is_permanent(&self) -> bool {
        ["22", "23", "54", "XX"].iter().any(|class| self.has_code(class))
    }

    /// Tells the operator, and returns what the error means to the server.
    pub(super) fn report(self, consequence: &str, metrics: &Metrics) -> StoreError {
        tracing::error!(error = %self, "{consequence}");
        if !self.has_code("XX") {
            return StoreError::Unavailable;
        }
        metrics.damaged_reads.inc();
        StoreError::Corrupt
    }
}

impl From<tokio_postgres::Error> for DatabaseError {
    fn from(error: tokio_postgres::Error) -> Self {
        match (error.as_db_error(), error.source()) {
            (Some(refusal), _) => Self::Refused {
                code: refusal.code().code().to_owned(),
                message: refusal.message().to_owned(),
                detail: refusal.detail().map(str::to_owned),
            },
            (None, Some(cause)) => Self::Connection(format!("{error}: {cause}")),
            (None, None) => Self::Connection(error.to_string()),
        }
    }
}

impl From<PoolError> for DatabaseError {
    fn from(error: PoolError) -> Self {
        match error {
            PoolError::Backend(error) => error.into(),
            other => Self::Connection(other.to_string()),
        }
    }
}
