//! What an operator does to stored data, from the command line.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use uuid::Uuid;

use crate::metrics::Metrics;
use crate::sqlite::{self, OpenError};
use crate::store::StoreError;

/// Why an operator's command failed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum AdminError {
    #[error("can't use the data folder {folder}: {1}", folder = .0.display())]
    Folder(PathBuf, OpenError),
    #[error("the database failed, as logged above")]
    Failed,
}

impl From<StoreError> for AdminError {
    fn from(_: StoreError) -> Self {
        Self::Failed
    }
}

/// Deletes a game with its recording, and returns whether there was one. If it was on a
/// leaderboard, its owner's next best game takes its place. The server may be running.
pub async fn remove_game(folder: &Path, game: Uuid) -> Result<bool, AdminError> {
    let archive = sqlite::open_archive(folder, Arc::new(Metrics::new()))
        .map_err(|error| AdminError::Folder(folder.to_owned(), error))?;
    Ok(archive.remove_game(game).await?)
}
