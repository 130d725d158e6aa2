//! What an operator can set.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::{fs, io};

use cosweep_protocol::ServerUrl;
use etcetera::BaseStrategy;
use ipnet::IpNet;

use crate::Limits;

/// A server's settings.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// The folder that rooms are stored in. Without one, they end with the server.
    pub data: Option<PathBuf>,
    /// The address for invitations, if clients can't tell it from how they connected.
    pub public_url: Option<ServerUrl>,
    /// Other sites whose pages may connect, each as `SCHEME://HOST[:PORT]`, or `*` for all.
    pub allowed_origins: Vec<String>,
    /// Peers whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<IpNet>,
    /// What clients are held to.
    pub limits: Limits,
    /// How many threads own rooms. Without a number, there is one for each core.
    pub workers: Option<NonZero<usize>>,
}

/// Cosweep's folder among the user's data.
pub fn default_data_folder() -> io::Result<PathBuf> {
    let base = etcetera::base_strategy::choose_native_strategy().map_err(io::Error::other)?;
    Ok(base.data_dir().join("cosweep"))
}

/// Makes `folder` and its missing parents, for this user alone: it will hold mines, or a token.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
