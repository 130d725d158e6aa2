//! The listener: it accepts connections until told to stop, then sees them off.

use std::collections::HashMap;
use std::io;
use std::net::SocketAddr;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::available_parallelism;
use std::time::Duration;

use cosweep_protocol::{Mode, ServerUrl};
use cosweep_room::Identity;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::runtime::Handle;
use tokio::sync::{Mutex, watch};
use tokio::time::{sleep, timeout};

use crate::admission::DailyTurns;
use crate::archive::Archive;
use crate::budget::{Budgets, RoomQuotas};
use crate::cluster::{self, Cluster};
use crate::lobby::Lobby;
use crate::metrics::Metrics;
use crate::postgres::{self, DatabaseError};
use crate::recordings::LongAnalyses;
use crate::solver_pool::SolverPool;
use crate::sqlite::{self, OpenError, SharedArchive};
use crate::store::Store;
use crate::worker::{self, Workers};
use crate::{ClusterConfig, Config, Storage, http, lan, upkeep};

/// Room for a crowd that connects at once.
const BACKLOG: u32 = 4096;
/// An accept that failed, say for want of file descriptors, would fail again at once.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);
/// How long a stop waits for clients to take their last answers and their close frames.
const DRAIN_TIMEOUT: Duration = Duration::from_millis(2500);
/// How long a node waits for its clients before it hands its rooms over. One slow client must not hold up the others.
const HANDOVER_TIMEOUT: Duration = Duration::from_millis(300);

/// Why a server can't start.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum StartError {
    #[error("can't listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error("can't listen for other nodes on {0}: {1}")]
    PeerListen(SocketAddr, io::Error),
    #[error("can't use the data folder {folder}: {1}", folder = .0.display())]
    Store(PathBuf, OpenError),
    #[error("can't use the database {0}: {1}")]
    Database(String, DatabaseError),
    #[error("can't start a thread: {0}")]
    Thread(io::Error),
}

/// What all threads have access to.
pub(crate) struct Shared {
    pub config: Config,
    pub store: Option<Store>,
    /// The store's own archive, or else the one that [`Config::archive`] names.
    pub archive: Option<Archive>,
    pub cluster: Option<Cluster>,
    pub workers: Workers,
    /// Where HTTP requests and connections outside a room are served.
    pub runtime: Handle,
    pub lobby: Lobby,
    /// One `quick` holds its mode's turn while it finds or opens its room, so that two at once don't open a room each.
    pub quick_play_turns: Mutex<HashMap<Mode, Arc<Mutex<()>>>>,
    pub daily_turns: DailyTurns,
    pub budgets: Budgets,
    pub quotas: RoomQuotas,
    pub solver_pool: SolverPool,
    pub long_analyses: LongAnalyses,
    pub metrics: Arc<Metrics>,
    pub lan_url: Option<ServerUrl>,
    /// Turns true when the server stops. Each WebSocket holds a receiver for as long as it lives.
    pub stopping: watch::Sender<bool>,
}

/// A server that is listening, and serves once it is [run](Server::run_until).
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    peer_port: Option<PeerPort>,
    pub(crate) shared: Arc<Shared>,
    /// Ends the workers. Each holds a receiver until it has ended.
    exit: watch::Sender<()>,
}

/// Where a node of a cluster listens for the others.
struct PeerPort {
    listener: TcpListener,
    address: SocketAddr,
    /// What the others are told to call.
    announced: String,
}

impl Server {
    /// Listens on `address` and opens the store, within a tokio runtime. Port 0 picks a free port.
    pub fn bind(address: SocketAddr, config: Config) -> Result<Self, StartError> {
        let (listener, address) =
            listen(address).map_err(|error| StartError::Listen(address, error))?;
        let metrics = Arc::new(Metrics::new());
        let (mut store, mut stored_rooms, mut directory, mut peer_port) =
            (None, Vec::new(), None, None);
        match &config.storage {
            Storage::Memory => {}
            Storage::Folder(folder) => {
                let owner = config.archive_owner.map(Identity::of);
                let shared_archive =
                    open_archive_folder(&config, |it| SharedArchive::open(it, owner))?;
                let (opened, rooms) = sqlite::open(folder, shared_archive, Arc::clone(&metrics))
                    .map_err(|error| StartError::Store(folder.clone(), error))?;
                (store, stored_rooms) = (Some(opened), rooms);
            }
            Storage::Cluster(cluster) => {
                let port = peer_port.insert(PeerPort::open(cluster)?);
                let joined =
                    postgres::open(&cluster.database, port.announced.clone(), Arc::clone(&metrics))
                        .map_err(StartError::Thread)?
                        .map_err(|error| {
                            StartError::Database(cluster.database.to_string(), error)
                        })?;
                (store, directory) = Some(joined).unzip();
            }
        }
        let archive = open_archive_folder(&config, |it| {
            sqlite::open_shared_archive(it, Arc::clone(&metrics))
        })?;
        let worker_count = config.workers.or(available_parallelism().ok()).map_or(1, NonZero::get);
        let (workers, inboxes) = Workers::new(worker_count);
        let shared = Arc::new(Shared {
            archive: archive.or_else(|| Some(store.as_ref()?.archive.clone())),
            store,
            workers,
            runtime: Handle::current(),
            lobby: directory
                .clone()
                .map_or_else(|| Lobby::InMemory(Default::default()), Lobby::Shared),
            cluster: directory.map(Cluster::new),
            quick_play_turns: Mutex::default(),
            daily_turns: DailyTurns::default(),
            budgets: Budgets::new(config.limits),
            quotas: RoomQuotas::new(&config.limits, stored_rooms),
            solver_pool: SolverPool::new(Arc::clone(&metrics)),
            long_analyses: LongAnalyses::default(),
            lan_url: lan::address(address).map(ServerUrl::from),
            stopping: watch::Sender::new(false),
            metrics,
            config,
        });
        let exit = watch::Sender::new(());
        for (number, inbox) in inboxes.into_iter().enumerate() {
            worker::spawn(number, inbox, Arc::clone(&shared), exit.subscribe())
                .map_err(StartError::Thread)?;
        }
        Ok(Self { listener, address, peer_port, shared, exit })
    }

    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// In a cluster, the address that it listens on for the other nodes, and the one that they call.
    pub fn peer_addresses(&self) -> Option<(SocketAddr, &str)> {
        self.peer_port.as_ref().map(|port| (port.address, &*port.announced))
    }

    /// Where a client on this machine finds it.
    pub fn url(&self) -> ServerUrl {
        self.address.into()
    }

    /// The address that works for the most people.
    pub fn widest_url(&self) -> ServerUrl {
        let Shared { config, lan_url, .. } = &*self.shared;
        config.public_url.as_ref().or(lan_url.as_ref()).cloned().unwrap_or_else(|| self.url())
    }

    /// Serves until `stop` ends. Then it answers the requests that it has carried out, tells its clients
    /// to come back, and closes the store.
    pub async fn run_until(self, stop: impl Future<Output = ()>) {
        let Self { listener, peer_port, shared, exit, .. } = self;
        let rooms = shared.cluster.is_none().then(|| shared.quotas.rooms());
        tracing::info!(rooms, "ready");
        let routes = http::routes(&shared);
        let serve = |stream, from| http::serve(stream, from, Arc::clone(&shared), routes.clone());
        tokio::select! {
            () = stop => {}
            never = accept(listener, serve) => never,
            Some(()) = serve_cluster(peer_port, &shared) => {}
            never = upkeep::run(&shared) => never,
        }
        tracing::info!(sockets = shared.stopping.receiver_count(), "stopping");
        shared.stopping.send_replace(true);
        shared.workers.stop();
        let close_store = async || {
            if let Some(store) = &shared.store {
                _ = store.logs.close().await;
            }
        };
        if shared.cluster.is_some() {
            _ = timeout(HANDOVER_TIMEOUT, shared.stopping.closed()).await;
            close_store().await;
        }
        _ = timeout(DRAIN_TIMEOUT, shared.stopping.closed()).await;
        exit.send_replace(());
        exit.closed().await;
        close_store().await;
    }
}

impl PeerPort {
    fn open(cluster: &ClusterConfig) -> Result<Self, StartError> {
        let (listener, address) = listen(cluster.peer_listen)
            .map_err(|error| StartError::PeerListen(cluster.peer_listen, error))?;
        let own = lan::address(address).unwrap_or(address);
        let announced = cluster.peer_address.clone().unwrap_or_else(|| own.to_string());
        Ok(Self { listener, address, announced })
    }
}

/// Opens the folder of [`Config::archive`], if the server uses one.
fn open_archive_folder<T>(
    config: &Config,
    open: impl FnOnce(&Path) -> Result<T, OpenError>,
) -> Result<Option<T>, StartError> {
    let folder = config.archive.as_ref().filter(|_| !matches!(config.storage, Storage::Cluster(_)));
    folder.map(|it| open(it).map_err(|error| StartError::Store(it.clone(), error))).transpose()
}

/// Returns `None` at once for a server that is alone.
async fn serve_cluster(port: Option<PeerPort>, shared: &Arc<Shared>) -> Option<()> {
    let serve = |stream, from| cluster::serve_peer(stream, from, Arc::clone(shared));
    tokio::select! {
        () = shared.cluster.as_ref()?.follow_members() => Some(()),
        never = accept(port?.listener, serve) => never,
    }
}

fn listen(address: SocketAddr) -> io::Result<(TcpListener, SocketAddr)> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // A restarted server gets its port back at once. On Windows it would steal a port in use.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    let bound = socket.local_addr()?;
    Ok((socket.listen(BACKLOG)?, bound))
}

async fn accept<F>(listener: TcpListener, serve: impl Fn(TcpStream, SocketAddr) -> F) -> !
where
    F: Future<Output: Send> + Send + 'static,
{
    let mut is_failing = false;
    loop {
        let accepted = listener.accept().await;
        let was_failing = std::mem::replace(&mut is_failing, accepted.is_err());
        match accepted {
            Ok((stream, from)) => _ = tokio::spawn(serve(stream, from)),
            Err(error) => {
                if !was_failing {
                    tracing::warn!(%error, "can't accept connections; still trying");
                }
                sleep(ACCEPT_BACKOFF).await;
            }
        }
    }
}
