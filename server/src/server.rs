//! The listener: it accepts connections until told to stop, then sees them off.

use std::io;
use std::net::SocketAddr;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::available_parallelism;
use std::time::Duration;

use cosweep_protocol::ServerUrl;
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::Handle;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use crate::budget::{Budgets, RoomQuotas};
use crate::lobby::Lobby;
use crate::metrics::Metrics;
use crate::recordings::LongAnalyses;
use crate::solver_pool::SolverPool;
use crate::sqlite::{self, OpenError};
use crate::store::Store;
use crate::worker::{self, Workers};
use crate::{Config, http, lan, upkeep};

/// Room for a crowd that connects at once.
const BACKLOG: u32 = 4096;
/// An accept that failed, say for want of file descriptors, would fail again at once.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);
/// How long a stop waits for clients to take their last answers and their close frames.
const DRAIN_TIMEOUT: Duration = Duration::from_millis(2500);

/// Why a server can't start.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum StartError {
    #[error("can't listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error("can't use the data folder {folder}: {1}", folder = .0.display())]
    Store(PathBuf, OpenError),
    #[error("can't start a thread: {0}")]
    Thread(io::Error),
}

/// What all threads have access to.
pub(crate) struct Shared {
    pub config: Config,
    pub store: Option<Store>,
    pub workers: Workers,
    /// Where HTTP requests and connections outside a room are served.
    pub runtime: Handle,
    pub lobby: Lobby,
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
    pub(crate) shared: Arc<Shared>,
    /// Ends the workers. Each holds a receiver until it has ended.
    exit: watch::Sender<()>,
}

impl Server {
    /// Listens on `address` and opens the store, within a tokio runtime. Port 0 picks a free port.
    pub fn bind(address: SocketAddr, config: Config) -> Result<Self, StartError> {
        let (listener, address) =
            listen(address).map_err(|error| StartError::Listen(address, error))?;
        let metrics = Arc::new(Metrics::new());
        let open = |folder: &PathBuf| {
            sqlite::open(folder, Arc::clone(&metrics))
                .map_err(|error| StartError::Store(folder.clone(), error))
        };
        let (store, stored_rooms) = config.data.as_ref().map(open).transpose()?.unzip();
        let worker_count = config.workers.or(available_parallelism().ok()).map_or(1, NonZero::get);
        let (workers, inboxes) = Workers::new(worker_count);
        let shared = Arc::new(Shared {
            store,
            workers,
            runtime: Handle::current(),
            lobby: Lobby::default(),
            budgets: Budgets::new(config.limits),
            quotas: RoomQuotas::new(&config.limits, stored_rooms.unwrap_or_default()),
            solver_pool: SolverPool::new(Arc::clone(&metrics)),
            long_analyses: LongAnalyses::default(),
            lan_url: lan::url(address),
            stopping: watch::Sender::new(false),
            metrics,
            config,
        });
        let exit = watch::Sender::new(());
        for (number, inbox) in inboxes.into_iter().enumerate() {
            worker::spawn(number, inbox, Arc::clone(&shared), exit.subscribe())
                .map_err(StartError::Thread)?;
        }
        Ok(Self { listener, address, shared, exit })
    }

    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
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
        let Self { listener, shared, exit, .. } = self;
        tracing::info!(rooms = shared.quotas.rooms(), "ready");
        tokio::select! {
            () = stop => {}
            _ = accept(listener, &shared) => {}
            _ = upkeep::run(&shared) => {}
        }
        tracing::info!(sockets = shared.stopping.receiver_count(), "stopping");
        shared.stopping.send_replace(true);
        shared.workers.stop();
        _ = timeout(DRAIN_TIMEOUT, shared.stopping.closed()).await;
        exit.send_replace(());
        exit.closed().await;
        if let Some(store) = &shared.store {
            _ = store.logs.close().await;
        }
    }
}

fn listen(address: SocketAddr) -> io::Result<(TcpListener, SocketAddr)> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // A restarted server gets its port back at once. On Windows it would steal a port in use.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    let address = socket.local_addr()?;
    Ok((socket.listen(BACKLOG)?, address))
}

async fn accept(listener: TcpListener, shared: &Arc<Shared>) -> ! {
    let (routes, mut is_failing) = (http::routes(shared), false);
    loop {
        let accepted = listener.accept().await;
        let was_failing = std::mem::replace(&mut is_failing, accepted.is_err());
        match accepted {
            Ok((stream, peer)) => {
                _ = tokio::spawn(http::serve(stream, peer, Arc::clone(shared), routes.clone()));
            }
            Err(error) => {
                if !was_failing {
                    tracing::warn!(%error, "can't accept connections; still trying");
                }
                sleep(ACCEPT_BACKOFF).await;
            }
        }
    }
}
