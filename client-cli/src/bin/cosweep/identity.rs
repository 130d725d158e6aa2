//! The secret that a player's results belong to. Each server gets its own, so none can pass for the
//! player on another.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cosweep_protocol::ServerUrl;
use uuid::Uuid;

use crate::saved_seat::state_folder;

/// Has a file for each server, with the identity that is in use.
const CURRENT: &str = "identities";

/// Having nowhere to keep it, on a read-only disk say, is no reason not to play.
pub fn for_server(server: &ServerUrl) -> Option<Uuid> {
    file(CURRENT, server).and_then(|path| read_or_create(&path)).ok()
}

fn file(folder: &str, server: &ServerUrl) -> io::Result<PathBuf> {
    let folder = state_folder(folder)?;
    cosweep_server::create_private_folder(&folder)?;
    let address = server.to_string().replace("//localhost", "//127.0.0.1");
    Ok(folder.join(url::form_urlencoded::byte_serialize(address.as_bytes()).collect::<String>()))
}

/// The identity in the file at `path`, which gets a new one if it doesn't exist.
pub fn read_or_create(path: &Path) -> io::Result<Uuid> {
    if !path.exists() {
        // Of two processes that get here at once, both read the one that was linked first.
        let draft = draft(path, &[Uuid::new_v4()])?;
        _ = fs::hard_link(&draft, path);
        fs::remove_file(draft)?;
    }
    fs::read_to_string(path)?.trim().parse().map_err(io::Error::other)
}

/// Writes `identities` to a file of this process's own beside `path`, so that no reader sees half of them.
fn draft(path: &Path, identities: &[Uuid]) -> io::Result<PathBuf> {
    let draft = path.with_file_name(format!(".{}", std::process::id()));
    let mut file = File::create(&draft)?;
    identities.iter().try_for_each(|identity| writeln!(file, "{identity}"))?;
    file.sync_all()?;
    Ok(draft)
}
