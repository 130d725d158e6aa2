//! A game on a built-in server, kept in a folder of its own so that it can be continued.
//!
//! The folder holds the server's store, and a note of the host's seat that is locked while the
//! game is open. Any number of games so run at once, and none waits for another.

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, Seek};
use std::path::{Path, PathBuf};
use std::thread;

use cosweep::Session;
use cosweep_protocol::request::Resume;
use cosweep_protocol::{Command, Preset, RoomView, ServerUrl};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::built_in::{Audience, BuiltIn};
use crate::failure::Failure;
use crate::record::Record;
use crate::{block_on, unfinished};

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
    /// Its finished games are known to be in the record. That isn't so while it is open, after a
    /// crash, or in a save of release 0.1.0.
    #[serde(default)]
    pub is_recorded: bool,
    /// It has nothing to continue, and is kept only until its results are in the record.
    #[serde(default)]
    pub is_finished: bool,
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
            old.is_kept = old.record_results(unfinished::waits_for_rivals).is_err();
        }
        let folder = root.join(Uuid::new_v4().to_string());
        cosweep_server::create_private_folder(&folder)?;
        let note = File::create_new(folder.join(NOTE))?;
        note.lock()?;
        Ok(Self { folder, is_kept: false, note })
    }

    /// The game that was played last, among those that aren't open.
    pub fn latest() -> Result<(Self, Note), NothingToContinue> {
        Self::find(|note| !note.is_finished)
    }

    /// The unfinished attempt at `board`.
    pub fn daily(board: &DailyBoard) -> Result<(Self, Note), NothingToContinue> {
        Self::find(|note| !note.is_finished && note.daily.as_ref() == Some(board))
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

    /// Moves into the record the finished games that saves still hold.
    pub fn record_all_results() {
        let all = root().map(|root| folders(&root)).unwrap_or_default().into_iter();
        let unrecorded = all.filter(|folder| peek(folder).is_some_and(|note| !note.is_recorded));
        for mut game in unrecorded.flat_map(Self::open) {
            // A save that fails keeps its games for the next attempt.
            _ = game.record_results(unfinished::waits_for_bots);
        }
    }

    /// A race that `should_end` is ended first, so that it has a result.
    fn record_results(&mut self, should_end: fn(&RoomView) -> bool) -> Result<(), Failure> {
        let Some(mut note) = self.read_note() else { return Ok(()) };
        // A server moves the finished games when it starts.
        let folder = Some(self.folder.clone());
        let server = BuiltIn::start(Audience::ThisMachine, None, folder, Some(Record::open()?))?;
        let ending = end_any_race(server.url.clone(), note.seat.clone(), should_end);
        // The caller's thread is running a runtime already.
        let is_ended = thread::spawn(|| block_on(ending)).join().expect("it doesn't panic")?;
        drop(server);
        if is_ended && self.holds_results() {
            return Err(io::Error::other("the record didn't take the race").into());
        }
        note.is_finished |= is_ended;
        note.is_recorded = true;
        let last_played = self.note.metadata()?.modified()?;
        self.keep(&note)?;
        self.is_kept = !note.is_finished;
        Ok(self.note.set_modified(last_played)?)
    }

    /// Whether it has finished games that the record couldn't take. If in doubt, it has.
    pub fn holds_results(&self) -> bool {
        cosweep_server::has_own_games(&self.folder).unwrap_or(true)
    }

    fn read_note(&self) -> Option<Note> {
        (&self.note).rewind().ok()?;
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

    /// Notes how the player left the game, which puts it first among the games to continue. It is
    /// deleted if it holds nothing more.
    pub fn close(&mut self, is_finished: bool) {
        let is_recorded = !self.holds_results();
        if is_finished && is_recorded {
            self.is_kept = false;
        } else if let Some(note) = self.read_note() {
            // Without the change, the save is treated as after a crash.
            _ = self.keep(&Note { is_recorded, is_finished, ..note });
        }
    }
}

impl Drop for SavedGame {
    fn drop(&mut self) {
        if !self.is_kept {
            _ = fs::remove_dir_all(&self.folder);
        }
    }
}

/// Ends the race in the room of `seat` if `should_end` says so. Returns whether that finished the room.
async fn end_any_race(
    server: ServerUrl,
    seat: Resume,
    should_end: fn(&RoomView) -> bool,
) -> Result<bool, Failure> {
    let (mut session, joined) = match Session::enter(server, Command::Resume(seat)).await {
        Err(cosweep::Error::Refused(refusal)) if refusal.is_final() => return Ok(false),
        entered => entered?,
    };
    let mut room = RoomView::new(&joined)?;
    let ends = should_end(&room);
    if ends {
        unfinished::end_race(&mut session, &mut room).await?;
    }
    session.disconnect().await;
    Ok(ends && !unfinished::can_be_continued(&room))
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
