//! A seat's token, kept in a file so that `join` after a crash returns to the seat.
//!
//! The file is locked for as long as its process lives. A second terminal so finds it taken, and
//! becomes a second player. A second file beside it holds the requests that wait for an answer.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cosweep::SavedRequests;
use cosweep_protocol::event::Joined;
use cosweep_protocol::request::Resume;
use cosweep_protocol::{Invitation, ServerUrl};
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

/// No server keeps a seat this long.
const LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// A player who comes back later than this no longer means the moves that were waiting.
const WAITING_LIFETIME: Duration = Duration::from_secs(10 * 60);

#[derive(Serialize, Deserialize)]
struct Record {
    /// The addresses that the server is known by. The token is shown to no other.
    servers: [ServerUrl; 2],
    token: Uuid,
    name: String,
    watch: bool,
}

pub struct SavedSeat {
    path: PathBuf,
    file: File,
    /// What this process last saved.
    waiting: Option<SavedRequests>,
}

impl SavedSeat {
    pub fn save(servers: [&ServerUrl; 2], joined: &Joined) -> io::Result<Self> {
        let me = joined.players.iter().find(|member| member.player == joined.you);
        let me = me.ok_or(io::ErrorKind::NotFound)?;
        let (servers, name) = (servers.map(Clone::clone), me.name.clone());
        let record = Record { servers, token: joined.token, name, watch: me.watch };

        let folder = state_folder("seats")?;
        fs::create_dir_all(&folder)?;
        let path = folder.join(format!("{}-{}.json", joined.room, joined.you.0));
        let file = private_file().create_new(true).open(&path)?;
        file.lock()?;
        serde_json::to_writer(io::BufWriter::new(&file), &record)?;
        Ok(Self { path, file, waiting: None })
    }

    /// A seat in `link`'s room that no running process holds. Old seats are cleared on the way.
    pub fn claim(link: &Invitation, name: Option<&str>, watch: bool) -> Option<(Self, Resume)> {
        let room = link.room.to_string();
        fs::read_dir(state_folder("seats").ok()?).ok()?.flatten().find_map(|entry| {
            if is_older(&entry.path(), LIFETIME) {
                return Self::lock(&entry.path())?.forget().ok().and(None);
            }
            // Another room's seat is never locked, since that seat's owner may be looking for it now.
            entry.file_name().to_str()?.strip_prefix(&room)?;
            let seat = Self::lock(&entry.path())?;
            let record: Record = serde_json::from_reader(io::BufReader::new(&seat.file)).ok()?;
            let is_wanted = record.servers.iter().any(|server| server.is_same_as(&link.server))
                && record.watch == watch
                && name.is_none_or(|name| name.trim() == record.name);
            is_wanted
                .then(|| (seat, Resume { room: room.clone(), token: record.token, if_away: false }))
        })
    }

    fn lock(path: &Path) -> Option<Self> {
        let file = File::open(path).ok()?;
        file.try_lock().ok().map(|()| Self { path: path.to_owned(), file, waiting: None })
    }

    /// The requests that the seat's last process left unanswered. A damaged or an old file counts as none.
    pub fn waiting(&self) -> SavedRequests {
        if is_older(&self.waiting_path(), WAITING_LIFETIME) {
            return SavedRequests::default();
        }
        let json = fs::read(self.waiting_path()).unwrap_or_default();
        serde_json::from_slice(&json).unwrap_or_default()
    }

    /// Writes only if `waiting` has changed. A failure costs no more than those requests after a crash.
    pub fn save_waiting(&mut self, waiting: SavedRequests) {
        if self.waiting.as_ref() == Some(&waiting) {
            return;
        }
        if waiting.is_empty() {
            _ = fs::remove_file(self.waiting_path());
        } else if let Ok(file) =
            private_file().create(true).truncate(true).open(self.waiting_path())
        {
            _ = serde_json::to_writer(io::BufWriter::new(file), &waiting);
        }
        self.waiting = Some(waiting);
    }

    fn waiting_path(&self) -> PathBuf {
        self.path.with_extension("waiting")
    }

    pub fn forget(mut self) -> io::Result<()> {
        let removed = fs::remove_file(&self.path);
        self.save_waiting(SavedRequests::default());
        removed
    }
}

fn is_older(path: &Path, age: Duration) -> bool {
    let written = fs::metadata(path).and_then(|file| file.modified());
    written.is_ok_and(|written| written.elapsed().is_ok_and(|elapsed| elapsed > age))
}

/// Options to write a file that only this user can read.
fn private_file() -> fs::OpenOptions {
    let mut options = File::options();
    options.write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

pub fn state_folder(name: &str) -> io::Result<PathBuf> {
    let base = etcetera::choose_base_strategy().map_err(io::Error::other)?;
    Ok(base.state_dir().unwrap_or_else(|| base.data_dir()).join("cosweep").join(name))
}
