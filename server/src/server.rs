//! The listener: it accepts connections until told to stop, then sees them off.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use cosweep_protocol::ServerUrl;
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use crate::budget::Budgets;
use crate::live::Rooms;
use crate::metrics::Metrics;
use crate::sqlite::{OpenError, Store};
use crate::{Config, http, lan};

/// Room for a crowd that connects at once.
const BACKLOG: u32 = 4096;
/// An accept that failed, say for want of file descriptors, would fail again at once.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);
/// How long a stop waits for clients to take their last answers and their close frames.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(3);
/// A crash sets clocks back by this much at most, and never behind a time that was sent.
const CLOCK_INTERVAL: Duration = Duration::from_secs(1);
/// The first sweep, too, comes after this long, so that clients of the last run can resume first.
const SWEEP_INTERVAL: Duration = Duration::from_secs(60);

/// Why a server can't start.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum StartError {
    #[error("can't listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error("can't use the data folder {folder}: {1}", folder = .0.display())]
    Store(PathBuf, OpenError),
}

/// What every connection has access to.
pub(crate) struct Shared {
    pub config: Config,
    pub rooms: Arc<Rooms>,
    pub accounts: Budgets,
    pub metrics: Arc<Metrics>,
    pub lan_url: Option<ServerUrl>,
    /// Turns true when the server stops. Each WebSocket holds a receiver for as long as it lives.
    pub stopping: watch::Sender<bool>,
}

/// A server that is listening, and serves once it is [run](Server::run_until).
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    shared: Arc<Shared>,
}

impl Server {
    /// Listens on `address` and opens the store, within a tokio runtime. Port 0 picks a free port.
    pub fn bind(address: SocketAddr, config: Config) -> Result<Self, StartError> {
        let (listener, address) =
            listen(address).map_err(|error| StartError::Listen(address, error))?;
        let metrics = Arc::new(Metrics::new());
        let open = |folder: &PathBuf| {
            Store::open(folder, Arc::clone(&metrics))
                .map_err(|error| StartError::Store(folder.clone(), error))
        };
        let stored = config.data.as_ref().map(open).transpose()?;
        let shared = Shared {
            rooms: Rooms::new(config.limits, stored, Arc::clone(&metrics)),
            accounts: Budgets::new(config.limits),
            lan_url: lan::url(address),
            stopping: watch::Sender::new(false),
            metrics,
            config,
        };
        Ok(Self { listener, address, shared: Arc::new(shared) })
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

    /// Serves until `stop` ends. Then it answers the requests that it has taken, tells its clients
    /// to come back, and closes the store.
    pub async fn run_until(self, stop: impl Future<Output = ()>) {
        let Self { listener, shared, .. } = self;
        tracing::info!(rooms = shared.rooms.counts().0, "ready");
        tokio::select! {
            () = stop => {}
            () = accept(listener, &shared) => {}
            () = keep_clock(&shared) => {}
            () = sweep(&shared) => {}
        }
        tracing::info!(sockets = shared.stopping.receiver_count(), "stopping");
        shared.stopping.send_replace(true);
        _ = timeout(DRAIN_TIMEOUT, shared.stopping.closed()).await;
        shared.rooms.close().await;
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

async fn accept(listener: TcpListener, shared: &Arc<Shared>) {
    let (routes, mut is_failing) = (http::routes(Arc::clone(shared)), false);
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

/// Stores the time while anyone is there to see a clock. A server without clients writes nothing.
async fn keep_clock(Shared { rooms, stopping, .. }: &Shared) {
    let Some(store) = &rooms.store else { return std::future::pending().await };
    loop {
        sleep(CLOCK_INTERVAL).await;
        if stopping.receiver_count() > 0 {
            _ = store.commit(Vec::new(), rooms.clock.now()).await;
        }
    }
}

async fn sweep(Shared { rooms, accounts, config, .. }: &Shared) {
    loop {
        let shortest_life = config.limits.expiry_seconds.min(config.limits.recording_seconds);
        sleep(SWEEP_INTERVAL.min(Duration::from_secs(shortest_life))).await;
        rooms.expire().await;
        accounts.prune();
    }
}
