//! The secret that a player's results belong to. Each server gets its own, so none can pass for the
//! player on another.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use cosweep_protocol::ServerUrl;
use uuid::Uuid;

use crate::saved_seat::state_folder;

/// Has a file for each server, with the identity that is in use.
const CURRENT: &str = "identities";
/// Has a file for each server, with every identity that has been in use, oldest first.
const KNOWN: &str = "known-identities";

/// Having nowhere to keep it, on a read-only disk say, is no reason not to play.
pub fn for_server(server: &ServerUrl) -> Option<Uuid> {
    file(CURRENT, server).and_then(|path| read_or_create(&path)).ok()
}

/// Plays under `new` from now on. The identity so far is kept, for [`go_back`].
pub fn replace(server: &ServerUrl, new: Uuid) -> io::Result<()> {
    let current = file(CURRENT, server)?;
    let mut known = known(server)?;
    for identity in [read_or_create(&current)?, new] {
        known.retain(|&it| it != identity);
        known.push(identity);
    }
    fs::rename(draft(&current, &known)?, file(KNOWN, server)?)?;
    fs::rename(draft(&current, &[new])?, current)
}

/// Returns to the identity before the current one, or from the oldest to the newest. Returns whether
/// there was another.
pub fn go_back(server: &ServerUrl) -> io::Result<bool> {
    let path = file(CURRENT, server)?;
    let current = read_or_create(&path)?;
    let known = known(server)?;
    let earlier = known.iter().take_while(|&&it| it != current).last();
    match earlier.or(known.last()).filter(|&&it| it != current) {
        Some(&other) => fs::rename(draft(&path, &[other])?, path).map(|()| true),
        None => Ok(false),
    }
}

fn known(server: &ServerUrl) -> io::Result<Vec<Uuid>> {
    match fs::read_to_string(file(KNOWN, server)?) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        text => Ok(text?.lines().flat_map(str::parse).collect()),
    }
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
