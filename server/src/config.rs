//! What an operator can set.

use std::net::SocketAddr;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use cosweep_protocol::ServerUrl;
use etcetera::BaseStrategy;
use ipnet::IpNet;
use uuid::Uuid;

use crate::{DatabaseUrl, Limits};

/// A server's settings.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// Where rooms and finished games are kept.
    pub storage: Storage,
    /// A folder that keeps the finished games in place of [`Storage::Folder`]. Any number of servers
    /// may share it. With [`Storage::Memory`] it is only read, and a cluster has no use for it.
    pub archive: Option<PathBuf>,
    /// The secret of the player whose `archive` it is. Set it with `archive`: games from a solo save
    /// of release 0.1.0 have no identity, and count as this player's.
    pub archive_owner: Option<Uuid>,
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

/// Where a server keeps its rooms and finished games.
#[derive(Clone, Debug, Default)]
pub enum Storage {
    /// Rooms end with the server, and no game is kept.
    #[default]
    Memory,
    /// In a SQLite database in this folder.
    Folder(PathBuf),
    /// In a PostgreSQL database that other servers may share.
    Cluster(Box<ClusterConfig>),
}

/// How a server takes part in a cluster.
#[derive(Clone, Debug)]
pub struct ClusterConfig {
    /// The database that makes the cluster.
    pub database: DatabaseUrl,
    /// Where to listen for the other nodes. Port 0 picks a free port.
    pub peer_listen: SocketAddr,
    /// Where they should call, as `HOST:PORT`, if that isn't where the node listens.
    pub peer_address: Option<String>,
}

impl fmt::Display for Storage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory => f.write_str("memory"),
            Self::Folder(folder) => folder.display().fmt(f),
            Self::Cluster(cluster) => cluster.database.fmt(f),
        }
    }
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
