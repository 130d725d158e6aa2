//! The listener: it accepts connections until told to stop, then sees them off.

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use cosweep_protocol::ServerUrl;
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use crate::live::Rooms;
use crate::{Config, http, lan};

/// Room for a crowd that connects at once.
const BACKLOG: u32 = 4096;
/// An accept that failed, say for want of file descriptors, would fail again at once.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);
/// How long a stop waits for clients to take their close frames.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(1);

/// What every connection has access to.
pub(crate) struct Shared {
    pub rooms: Arc<Rooms>,
    pub public_url: Option<ServerUrl>,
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
    /// Listens on `address`, within a tokio runtime. Port 0 picks a free port.
    pub fn bind(address: SocketAddr, config: Config) -> io::Result<Self> {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // A restarted server gets its port back at once. On Windows it would steal a port in use.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        let listener = socket.listen(BACKLOG)?;
        let address = listener.local_addr()?;
        let shared = Shared {
            rooms: Rooms::new(config.limits),
            public_url: config.public_url,
            lan_url: lan::url(address),
            stopping: watch::Sender::new(false),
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
        let Shared { public_url, lan_url, .. } = &*self.shared;
        public_url.as_ref().or(lan_url.as_ref()).cloned().unwrap_or_else(|| self.url())
    }

    /// Serves until `stop` ends, then closes every connection.
    pub async fn run_until(self, stop: impl Future<Output = ()>) {
        let routes = http::routes(Arc::clone(&self.shared));
        let mut stop = pin!(stop);
        loop {
            tokio::select! {
                () = &mut stop => break,
                accepted = self.listener.accept() => match accepted {
                    Ok((stream, peer)) => _ = tokio::spawn(http::serve(stream, peer, routes.clone())),
                    Err(error) => {
                        tracing::warn!(%error, "can't accept a connection");
                        sleep(ACCEPT_BACKOFF).await;
                    }
                },
            }
        }
        drop(self.listener);
        self.shared.stopping.send_replace(true);
        _ = timeout(DRAIN_TIMEOUT, self.shared.stopping.closed()).await;
    }
}
