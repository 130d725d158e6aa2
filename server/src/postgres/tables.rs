//! Runs the archive's statements, and whatever else clients ask, on connections of their own.

use std::sync::Arc;

use futures::FutureExt;
use tokio::runtime::Handle;
use tokio_postgres::Row;
use tracing::Instrument;

use super::DatabaseError;
use super::pool::{Pool, parameters_of};
use crate::metrics::Metrics;
use crate::store::{Reply, Statement, StoreError, Tables, Value};

pub(super) struct ArchiveTables {
    pub pool: Pool,
    /// A connection is served by the runtime that opened it, so this runtime opens them all.
    runtime: Handle,
    metrics: Arc<Metrics>,
}

impl ArchiveTables {
    pub fn new(pool: Pool, metrics: Arc<Metrics>) -> Self {
        Self { pool, runtime: Handle::current(), metrics }
    }

    pub fn rows(&self, statement: Statement) -> Reply<Vec<Row>> {
        let pool = self.pool.clone();
        self.spawn("can't read the database", async move {
            pool.query(&statement.sql, &parameters_of(&statement)).await
        })
    }

    fn spawn<T: Send + 'static>(
        &self,
        consequence: &'static str,
        work: impl Future<Output = Result<T, DatabaseError>> + Send + 'static,
    ) -> Reply<T> {
        let metrics = Arc::clone(&self.metrics);
        let reported =
            async move { work.await.map_err(|error| error.report(consequence, &metrics)) };
        let task = self.runtime.spawn(reported.in_current_span());
        task.map(|outcome| outcome.unwrap_or(Err(StoreError::Unavailable))).boxed()
    }
}

impl Tables for ArchiveTables {
    fn query(&self, statement: Statement) -> Reply<Vec<Vec<Value>>> {
        let values = |row: &Row| (0..row.len()).map(|column| row.get(column)).collect();
        self.rows(statement).map(move |rows| Ok(rows?.iter().map(values).collect())).boxed()
    }

    fn execute(&self, statements: Vec<Statement>) -> Reply<()> {
        let pool = self.pool.clone();
        self.spawn(
            "can't change the archive",
            async move { pool.transaction(None, &statements).await },
        )
    }
}
