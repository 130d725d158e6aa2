//! Connections, and running SQL on them.
//!
//! No statement is prepared under a name, so that a pooler may give each transaction another server
//! connection. The statements on the hot path are in functions, whose plans the server keeps.

use std::borrow::Borrow;
use std::error::Error;
use std::ops::Deref;
use std::time::Duration;

use bytes::BytesMut;
use deadpool_postgres::{Manager, ManagerConfig, Object};
use futures::future::try_join_all;
use tokio::runtime::Handle;
use tokio::time::timeout;
use tokio_postgres::types::{FromSql, IsNull, ToSql, Type, to_sql_checked};
use tokio_postgres::{Client, Config, Row};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::hosts::Hosts;
use super::{DatabaseError, DatabaseUrl, tls};
use crate::store::{Statement, Value};

/// How long a statement may take, with the wait for a connection.
const PATIENCE: Duration = Duration::from_secs(10);
/// A node that freezes before its `COMMIT` loses its locks, and a node that meets a lock soon gives up.
const BEGIN: &str =
    "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '3s'; SET LOCAL lock_timeout = '500ms'";

#[derive(Clone)]
pub(super) struct Pool {
    connections: deadpool_postgres::Pool,
    tls: MakeRustlsConnect,
}

impl Pool {
    /// It connects when it is first used.
    pub fn new(url: &DatabaseUrl, size: usize) -> Result<Self, DatabaseError> {
        let tls = tls::connector(url)?;
        let hosts = Hosts::new(url.configs.clone(), tls.clone());
        let manager = Manager::from_connect(Config::new(), hosts, ManagerConfig::default());
        let pool = deadpool_postgres::Pool::builder(manager).max_size(size).build();
        Ok(Self { connections: pool.expect("a pool without timeouts needs no runtime"), tls })
    }

    /// A connection for as long as the caller likes. It is closed afterwards.
    pub async fn connect(&self) -> Result<Connection, DatabaseError> {
        Ok(Connection(Some(patiently(async { Ok(self.connections.get().await?) }).await?)))
    }

    pub async fn query(
        &self,
        sql: &str,
        parameters: &[&dyn Parameter],
    ) -> Result<Vec<Row>, DatabaseError> {
        patiently(async {
            let connection = self.connect().await?;
            let rows = self.or_cancel(&connection, connection.run(sql, parameters)).await?;
            connection.keep();
            Ok(rows)
        })
        .await
    }

    /// If this future is dropped, the server is told to cancel `work`. Closing the connection
    /// wouldn't end a wait for a lock.
    async fn or_cancel<T>(&self, connection: &Connection, work: impl Future<Output = T>) -> T {
        struct Guard<'a>(Option<&'a Client>, &'a MakeRustlsConnect);
        impl Drop for Guard<'_> {
            fn drop(&mut self) {
                if let (Some(client), Ok(runtime)) = (self.0, Handle::try_current()) {
                    let (token, tls) = (client.cancel_token(), self.1.clone());
                    runtime.spawn(async move { timeout(PATIENCE, token.cancel_query(tls)).await });
                }
            }
        }
        let mut guard = Guard(Some(connection), &self.tls);
        let outcome = work.await;
        guard.0 = None;
        outcome
    }

    /// Runs `first` and then the `others` as one transaction. They are sent without waiting for each other.
    pub async fn transaction(
        &self,
        first: Option<(&str, &[&dyn Parameter])>,
        others: &[impl Borrow<Statement> + Sync],
    ) -> Result<(), DatabaseError> {
        let others: Vec<&Statement> = others.iter().map(Borrow::borrow).collect();
        let parameters: Vec<_> = others.iter().copied().map(parameters_of).collect();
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
        self.connections.retain(|_, _| false);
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
    Vec<bool> => BOOL_ARRAY,
    Vec<i64> => INT8_ARRAY,
    Vec<String> => TEXT_ARRAY,
    Vec<Vec<u8>> => BYTEA_ARRAY,
    Vec<&[u8]> => BYTEA_ARRAY,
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
