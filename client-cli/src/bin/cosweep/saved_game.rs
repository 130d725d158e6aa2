//! A game on a built-in server, kept in a folder of its own so that it can be continued.
//!
//! The folder holds the server's store, and a note of the host's seat that is locked while the
//! game is open. Any number of games so run at once, and none waits for another.

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, Seek};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cosweep_protocol::Preset;
use cosweep_protocol::request::Resume;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::built_in::{Audience, BuiltIn};
use crate::record::Record;

/// Starting one more deletes the one that was played longest ago, once its results are in the record.
const MOST_KEPT: usize = 200;
const NOTE: &str = "seat.json";

#[derive(Serialize, Deserialize)]
pub struct Note {
    pub seat: Resume,
    pub audience: Audience,
    /// Friends resume by themselves if the server comes back on it.
    pub port: u16,
    #[serde(default)]
    pub daily: Option<DailyBoard>,
    /// Its finished games are in the record. A save of release 0.1.0 has them in its own store.
    #[serde(default)]
    pub is_recorded: bool,
}

/// Which daily board a game is an attempt at.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct DailyBoard {
    pub day: String,
    pub preset: Preset,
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
        for mut old in folders(&root).into_iter().skip(MOST_KEPT - 1).flat_map(Self::open) {
            old.is_kept = old.record_results().is_err();
        }
        let folder = root.join(Uuid::new_v4().to_string());
        cosweep_server::create_private_folder(&folder)?;
        let note = File::create_new(folder.join(NOTE))?;
        note.lock()?;
        Ok(Self { folder, is_kept: false, note })
    }

    /// The game that was played last, among those that aren't open.
    pub fn latest() -> Result<(Self, Note), NothingToContinue> {
        Self::find(|_| true)
    }

    /// The unfinished attempt at `board`.
    pub fn daily(board: &DailyBoard) -> Result<(Self, Note), NothingToContinue> {
        Self::find(|note| note.daily.as_ref() == Some(board))
    }

    fn find(is_wanted: impl Fn(&Note) -> bool) -> Result<(Self, Note), NothingToContinue> {
        let mut reason = NothingToContinue::NoGame;
        for folder in root().map(|root| folders(&root)).unwrap_or_default() {
            // Another game's note is never locked, since someone else may be looking for that game now.
            if peek(&folder).is_some_and(|note| !is_wanted(&note)) {
                continue;
            }
            match Self::open(folder) {
                Ok(game) if let Some(note) = game.read_note().filter(&is_wanted) => {
                    return Ok((game, note));
                }
                Err(TryLockError::WouldBlock) => reason = NothingToContinue::OpenElsewhere,
                Ok(_) | Err(TryLockError::Error(_)) => {}
            }
        }
        Err(reason)
    }

    /// Moves into the record the finished games that saves still have in their own stores.
    pub fn record_all_results() {
        let all = root().map(|root| folders(&root)).unwrap_or_default().into_iter();
        let unrecorded = all.filter(|folder| peek(folder).is_some_and(|note| !note.is_recorded));
        for mut game in unrecorded.flat_map(Self::open) {
            // A save that fails keeps its games for the next attempt.
            _ = game.record_results();
        }
    }

    fn record_results(&mut self) -> io::Result<()> {
        let Some(note) = self.read_note().filter(|note| !note.is_recorded) else { return Ok(()) };
        // A server moves them when it starts.
        let folder = Some(self.folder.clone());
        drop(BuiltIn::start(Audience::ThisMachine, None, folder, Some(Record::open()?))?);
        let last_played = self.note.metadata()?.modified()?;
        self.keep(&Note { is_recorded: true, ..note })?;
        self.note.set_modified(last_played)
    }

    fn read_note(&self) -> Option<Note> {
        serde_json::from_reader(BufReader::new(&self.note)).ok()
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

/// Reads a game's note without locking it.
fn peek(folder: &Path) -> Option<Note> {
    serde_json::from_slice(&fs::read(folder.join(NOTE)).ok()?).ok()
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
