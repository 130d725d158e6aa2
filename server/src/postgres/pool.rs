//! Connections, and running SQL on them.
//!
//! No statement is prepared under a name, so that a pooler may give each transaction another server
//! connection. The statements on the hot path are in functions, whose plans the server keeps.

use std::error::Error;
use std::ops::Deref;
use std::time::Duration;

use bytes::BytesMut;
use deadpool_postgres::{Manager, Object};
use futures::future::try_join_all;
use tokio::time::timeout;
use tokio_postgres::types::{FromSql, IsNull, ToSql, Type, to_sql_checked};
use tokio_postgres::{Client, Row};

use super::{DatabaseError, DatabaseUrl, tls};
use crate::store::{Statement, Value};

/// How long a statement may take, with the wait for a connection.
const PATIENCE: Duration = Duration::from_secs(10);
/// The timeout frees the locks of a node that freezes before its `COMMIT`.
const BEGIN: &str = "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '3s'";

#[derive(Clone)]
pub(super) struct Pool(deadpool_postgres::Pool);

impl Pool {
    /// It connects when it is first used.
    pub fn new(url: &DatabaseUrl, size: usize) -> Result<Self, DatabaseError> {
        let manager = Manager::new(url.config.clone(), tls::connector(url)?);
        let pool = deadpool_postgres::Pool::builder(manager).max_size(size).build();
        Ok(Self(pool.expect("a pool without timeouts needs no runtime")))
    }

    /// A connection for as long as the caller likes. It is closed afterwards.
    pub async fn connect(&self) -> Result<Connection, DatabaseError> {
        Ok(Connection(Some(patiently(async { Ok(self.0.get().await?) }).await?)))
    }

    pub async fn query(
        &self,
        sql: &str,
        parameters: &[&dyn Parameter],
    ) -> Result<Vec<Row>, DatabaseError> {
        patiently(async {
            let connection = self.connect().await?;
            let rows = connection.run(sql, parameters).await?;
            connection.keep();
            Ok(rows)
        })
        .await
    }

    /// Runs `first` and then the `others` as one transaction. They are sent without waiting for each other.
    pub async fn transaction(
        &self,
        first: Option<(&str, &[&dyn Parameter])>,
        others: &[Statement],
    ) -> Result<(), DatabaseError> {
        let parameters: Vec<_> = others.iter().map(parameters_of).collect();
        let others = others.iter().zip(&parameters).map(|(it, values)| (&*it.sql, &values[..]));
        let statements: Vec<_> = first.into_iter().chain(others).collect();
        if let [(sql, parameters)] = statements[..] {
            return self.query(sql, parameters).await.map(drop);
        }
        patiently(async {
            let connection = self.connect().await?;
            connection.batch_execute(BEGIN).await?;
            let runs: Vec<_> = statements.iter().map(|(sql, it)| connection.run(sql, it)).collect();
            try_join_all(runs).await?;
            connection.batch_execute("COMMIT").await?;
            connection.keep();
            Ok(())
        })
        .await
    }

    /// Closes the idle connections, which may lead to a server that is gone.
    pub fn clear(&self) {
        self.0.retain(|_, _| false);
    }
}

pub(super) async fn patiently<T>(
    work: impl Future<Output = Result<T, DatabaseError>>,
) -> Result<T, DatabaseError> {
    timeout(PATIENCE, work).await.unwrap_or(Err(DatabaseError::Timeout))
}

/// It is closed when it is dropped, since it may be broken or in the middle of something.
pub(super) struct Connection(Option<Object>);

impl Connection {
    pub async fn run(
        &self,
        sql: &str,
        parameters: &[&dyn Parameter],
    ) -> Result<Vec<Row>, DatabaseError> {
        let typed: Vec<_> =
            parameters.iter().map(|&it| (it as &(dyn ToSql + Sync), it.sql_type())).collect();
        Ok(self.query_typed(sql, &typed).await?)
    }

    /// Gives it back to the pool.
    fn keep(mut self) {
        self.0.take();
    }
}

impl Deref for Connection {
    type Target = Client;

    fn deref(&self) -> &Client {
        self.0.as_ref().expect("it is there until the end")
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        drop(self.0.take().map(Object::take));
    }
}

/// A value that knows its SQL type, which saves asking the server.
pub(super) trait Parameter: ToSql + Sync {
    fn sql_type(&self) -> Type;
}

macro_rules! parameters {
    ($($rust:ty => $sql:ident,)*) => {
        $(impl Parameter for $rust {
            fn sql_type(&self) -> Type {
                Type::$sql
            }
        })*
    };
}

parameters! {
    bool => BOOL,
    i64 => INT8,
    String => TEXT,
    Option<String> => TEXT,
    Vec<bool> => BOOL_ARRAY,
    Vec<i64> => INT8_ARRAY,
    Vec<String> => TEXT_ARRAY,
    Vec<Vec<u8>> => BYTEA_ARRAY,
}

pub(super) fn parameters_of(statement: &Statement) -> Vec<&dyn Parameter> {
    statement.values.iter().map(|value| value as &dyn Parameter).collect()
}

impl Parameter for Value {
    fn sql_type(&self) -> Type {
        match self {
            Self::Null => Type::UNKNOWN,
            Self::Integer(_) => Type::INT8,
            Self::Text(_) => Type::TEXT,
            Self::Blob(_) => Type::BYTEA,
        }
    }
}

type ConversionError = Box<dyn Error + Send + Sync>;

impl ToSql for Value {
    fn to_sql(&self, kind: &Type, out: &mut BytesMut) -> Result<IsNull, ConversionError> {
        match self {
            Self::Null => Ok(IsNull::Yes),
            Self::Integer(integer) => integer.to_sql_checked(kind, out),
            Self::Text(text) => text.to_sql_checked(kind, out),
            Self::Blob(blob) => blob.to_sql_checked(kind, out),
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

impl FromSql<'_> for Value {
    fn from_sql(kind: &Type, raw: &[u8]) -> Result<Self, ConversionError> {
        match *kind {
            Type::INT8 => i64::from_sql(kind, raw).map(Self::Integer),
            Type::TEXT => String::from_sql(kind, raw).map(Self::Text),
            _ => Vec::from_sql(kind, raw).map(Self::Blob),
        }
    }

    fn from_sql_null(_: &Type) -> Result<Self, ConversionError> {
        Ok(Self::Null)
    }

    fn accepts(kind: &Type) -> bool {
        matches!(*kind, Type::INT8 | Type::TEXT | Type::BYTEA)
    }
}
