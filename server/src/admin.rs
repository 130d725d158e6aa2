//! What an operator does to stored data, from the command line.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use uuid::Uuid;

use crate::Storage;
use crate::metrics::Metrics;
use crate::postgres::{self, DatabaseError, DatabaseUrl, Imported};
use crate::sqlite::{self, OpenError};
use crate::store::StoreError;

/// Why an operator's command failed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum AdminError {
    #[error("can't use the data folder {folder}: {1}", folder = .0.display())]
    Folder(PathBuf, OpenError),
    #[error("can't use the database {0}: {1}")]
    Database(String, DatabaseError),
    #[error("the store failed, and nothing was changed; the log above has the cause")]
    Failed,
}

impl From<StoreError> for AdminError {
    fn from(_: StoreError) -> Self {
        Self::Failed
    }
}

/// Deletes a game with its recording, and returns whether there was one. If it was on a
/// leaderboard, its owner's next best game takes its place. Servers may be running.
pub async fn remove_game(storage: &Storage, game: Uuid) -> Result<bool, AdminError> {
    let metrics = Arc::new(Metrics::new());
    let archive = match storage {
        Storage::Memory => return Ok(false),
        Storage::Folder(folder) => sqlite::open_archive(folder, metrics)
            .map_err(|error| AdminError::Folder(folder.clone(), error))?,
        Storage::Cluster(cluster) => (postgres::open_archive(&cluster.database, metrics).await)
            .map_err(|error| AdminError::Database(cluster.database.to_string(), error))?,
    };
    Ok(archive.remove_game(game).await?)
}

/// Copies the rooms and games of a data folder, which no server may be using, into PostgreSQL.
pub async fn import(folder: &Path, database: &DatabaseUrl) -> Result<Imported, AdminError> {
    let (source, rooms) = sqlite::open_existing(folder, Arc::new(Metrics::new()))
        .map_err(|error| AdminError::Folder(folder.to_owned(), error))?;
    let imported = postgres::import(&source, &rooms, database).await;
    _ = source.logs.close().await;
    imported
}
