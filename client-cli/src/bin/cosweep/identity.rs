//! The secret that a player's results belong to. Each server gets its own, so none can pass for the
//! player on another.

use std::fs;
use std::io;

use cosweep_protocol::ServerUrl;
use uuid::Uuid;

use crate::saved_seat::state_folder;

/// Having nowhere to keep it, on a read-only disk say, is no reason not to play.
pub fn for_server(server: &ServerUrl) -> Option<Uuid> {
    read_or_create(server).ok()
}

fn read_or_create(server: &ServerUrl) -> io::Result<Uuid> {
    let folder = state_folder("identities")?;
    cosweep_server::create_private_folder(&folder)?;
    let address = server.to_string().replace("//localhost", "//127.0.0.1");
    let path =
        folder.join(url::form_urlencoded::byte_serialize(address.as_bytes()).collect::<String>());
    if !path.exists() {
        // Of two processes that get here at once, both read the one that was linked first.
        let (secret, draft) = (Uuid::new_v4(), folder.join(format!(".{}", std::process::id())));
        fs::write(&draft, format!("{secret}\n"))?;
        _ = fs::hard_link(&draft, &path);
        fs::remove_file(draft)?;
    }
    fs::read_to_string(path)?.trim().parse().map_err(io::Error::other)
}
