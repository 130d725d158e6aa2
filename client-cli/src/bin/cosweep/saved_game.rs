//! A game on a built-in server, kept in a folder of its own so that it can be continued.
//!
//! The folder holds the server's store, and a note of the host's seat that is locked while the
//! game is open. Any number of games so run at once, and none waits for another.

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, Seek};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cosweep_protocol::request::Resume;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::built_in::Audience;

/// Starting one more deletes the one that was played longest ago.
const MOST_KEPT: usize = 200;
const NOTE: &str = "seat.json";

#[derive(Serialize, Deserialize)]
pub struct Note {
    pub seat: Resume,
    pub audience: Audience,
    /// Friends resume by themselves if the server comes back on it.
    pub port: u16,
}

#[derive(Debug, thiserror::Error)]
pub enum NothingToContinue {
    #[error("there is no unfinished game to continue")]
    NoGame,
    #[error("your game is open in another terminal; quit it there, then continue it here")]
    OpenElsewhere,
}

/// Dropping it deletes the folder, unless it `is_kept`.
pub struct SavedGame {
    pub folder: PathBuf,
    pub is_kept: bool,
    note: File,
}

impl SavedGame {
    pub fn create() -> io::Result<Self> {
        let root = root()?;
        for old in folders(&root).into_iter().skip(MOST_KEPT - 1).flat_map(Self::open) {
            _ = fs::remove_dir_all(&old.folder);
        }
        let folder = root.join(Uuid::new_v4().to_string());
        cosweep_server::create_private_folder(&folder)?;
        let note = File::create_new(folder.join(NOTE))?;
        note.lock()?;
        Ok(Self { folder, is_kept: false, note })
    }

    /// The game that was played last, among those that aren't open.
    pub fn latest() -> Result<(Self, Note), NothingToContinue> {
        let mut reason = NothingToContinue::NoGame;
        for folder in root().map(|root| folders(&root)).unwrap_or_default() {
            match Self::open(folder) {
                Ok(game) if let Ok(note) = serde_json::from_reader(BufReader::new(&game.note)) => {
                    return Ok((game, note));
                }
                Err(TryLockError::WouldBlock) => reason = NothingToContinue::OpenElsewhere,
                Ok(_) | Err(TryLockError::Error(_)) => {}
            }
        }
        Err(reason)
    }

    fn open(folder: PathBuf) -> Result<Self, TryLockError> {
        let note = File::options().read(true).write(true).open(folder.join(NOTE));
        let note = note.map_err(TryLockError::Error)?;
        note.try_lock()?;
        Ok(Self { folder, is_kept: true, note })
    }

    pub fn keep(&mut self, note: &Note) -> io::Result<()> {
        let text = serde_json::to_vec(note)?;
        self.note.rewind()?;
        io::Write::write_all(&mut self.note, &text)?;
        self.note.set_len(text.len() as u64)?;
        self.is_kept = true;
        self.note.sync_all()
    }

    /// Puts it first among the games to continue.
    pub fn touch(&self) {
        _ = self.note.set_modified(SystemTime::now());
    }
}

impl Drop for SavedGame {
    fn drop(&mut self) {
        if !self.is_kept {
            _ = fs::remove_dir_all(&self.folder);
        }
    }
}

fn root() -> io::Result<PathBuf> {
    Ok(cosweep_server::default_data_folder()?.join("solo"))
}

/// The games' folders, starting with the one that was played last.
fn folders(root: &Path) -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> =
        fs::read_dir(root).into_iter().flatten().flatten().map(|it| it.path()).collect();
    folders.sort_by_cached_key(|folder| {
        Reverse(fs::metadata(folder.join(NOTE)).and_then(|it| it.modified()).ok())
    });
    folders
}
