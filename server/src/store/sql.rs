//! SQL that every driver can run, so that the archive is written once for all of them.

use std::borrow::Cow;
use std::time::Duration;

use super::Reply;

/// A database's archive tables. They have the same names and columns under every driver.
pub(crate) trait Tables: Send + Sync {
    /// Reading never waits for the rooms' commits.
    fn query(&self, statement: Statement) -> Reply<Vec<Vec<Value>>>;

    /// Runs all of the statements or none.
    fn execute(&self, statements: Vec<Statement>) -> Reply<()>;

    /// The time since 1970, by the clock that dates games.
    fn unix_time(&self) -> Duration {
        crate::clock::unix_time()
    }
}

/// Its parameters are written `$1`, `$2` and so on.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub sql: Cow<'static, str>,
    pub values: Vec<Value>,
}

/// Makes a [`Statement`] from its SQL and its parameters.
macro_rules! statement {
    ($sql:expr $(, $value:expr)* $(,)?) => {
        $crate::store::Statement {
            sql: $sql.into(),
            values: vec![$($crate::store::Value::from($value)),*],
        }
    };
}

pub(crate) use statement;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Null,
    Integer(i64),
    Text(String),
    Blob(Vec<u8>),
}

impl Value {
    pub fn integer(&self) -> Option<i64> {
        if let Self::Integer(integer) = *self { Some(integer) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// A blob of exactly this length.
    pub fn bytes<const LENGTH: usize>(&self) -> Option<[u8; LENGTH]> {
        if let Self::Blob(blob) = self { blob.as_slice().try_into().ok() } else { None }
    }

    pub fn uuid(&self) -> Option<uuid::Uuid> {
        self.bytes().map(uuid::Uuid::from_bytes)
    }
}

impl From<i64> for Value {
    fn from(integer: i64) -> Self {
        Self::Integer(integer)
    }
}

impl From<u32> for Value {
    fn from(integer: u32) -> Self {
        Self::Integer(integer.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Vec<u8>> for Value {
    fn from(blob: Vec<u8>) -> Self {
        Self::Blob(blob)
    }
}

impl From<uuid::Uuid> for Value {
    fn from(uuid: uuid::Uuid) -> Self {
        Self::Blob(uuid.into())
    }
}

impl From<cosweep_room::Identity> for Value {
    fn from(identity: cosweep_room::Identity) -> Self {
        Self::Blob(identity.0.into())
    }
}

impl From<cosweep_protocol::RoomCode> for Value {
    fn from(code: cosweep_protocol::RoomCode) -> Self {
        Self::Text(code.to_string())
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}
