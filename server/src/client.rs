//! One WebSocket, as it moves between the threads that serve it.

use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use cosweep_protocol::event::Refused;
use cosweep_protocol::{ErrorCode, Refusal, Request};
use cosweep_socket::{Ended, Incoming, Socket};
use tokio::net::TcpStream;
use tokio::sync::watch;

use crate::budget::{Claim, RateLimiter};
use crate::live_room::Dismissal;
use crate::metrics::Metrics;
use crate::server::Shared;

/// It is kept in a box, since it passes through many futures that would each have space for it.
pub(crate) struct Client<Stream = TcpStream> {
    pub socket: Socket<Stream>,
    pub limiter: RateLimiter,
    /// The client's own address, behind any proxy or node.
    pub address: IpAddr,
    /// Whether the socket leads to another node, which relays for the client.
    pub is_forwarded: bool,
    /// When it connected or left its room. `None` while it is in one.
    pub outside_since: Option<Instant>,
    /// Turns true when the server stops. The server waits until every client has dropped this.
    pub stopping: watch::Receiver<bool>,
    /// Its place among its address's connections.
    pub claim: Arc<Claim>,
}

/// A client that no thread's runtime is watching, so that it can move to another.
pub(crate) type Detached = Box<Client<std::net::TcpStream>>;

/// Why a connection is ending.
pub(crate) enum Closing {
    /// The client has closed it, broken it, or fallen silent.
    ByPeer(Ended),
    ByServer(Dismissal),
}

impl<Stream> Client<Stream> {
    /// Whether it is on the server's own machine.
    pub fn is_local(&self) -> bool {
        self.address.to_canonical().is_loopback()
    }

    fn map_stream<T>(self, map: impl FnOnce(Stream) -> io::Result<T>) -> Option<Box<Client<T>>> {
        let Self { socket, limiter, address, is_forwarded, outside_since, stopping, claim } = self;
        let socket = socket.map_stream(map);
        let socket = socket.inspect_err(|error| tracing::warn!(%error, "can't move a connection"));
        Some(Box::new(Client {
            socket: socket.ok()?,
            limiter,
            address,
            is_forwarded,
            outside_since,
            stopping,
            claim,
        }))
    }
}

impl Client {
    pub fn new(
        socket: Socket<TcpStream>,
        address: IpAddr,
        claim: Arc<Claim>,
        shared: &Shared,
    ) -> Self {
        Self {
            socket,
            limiter: RateLimiter::new(shared.budgets.of(address), &shared.config.limits),
            address,
            is_forwarded: false,
            outside_since: None,
            stopping: shared.stopping.subscribe(),
            claim,
        }
    }

    /// `None` if that failed, which ends the connection.
    pub fn detach(self) -> Option<Detached> {
        self.map_stream(TcpStream::into_std)
    }

    pub async fn close(self: Box<Self>, closing: Closing, metrics: &Metrics) {
        match closing {
            Closing::ByPeer(cause) => self.socket.close_after(&cause).await,
            Closing::ByServer(Dismissal { code, reason }) => {
                metrics.count_dismissal(code);
                tracing::debug!(code, reason, "closing a connection");
                self.socket.close(code, reason).await;
            }
        }
    }
}

impl Client<std::net::TcpStream> {
    /// Whether the end of the connection is what comes next. It reads nothing.
    pub fn has_hung_up(&self) -> bool {
        const CLOSE_FRAME: [u8; 1] = [0x88];
        let mut next = [0];
        match self.socket.stream().peek(&mut next) {
            Ok(length) => length == 0 || next == CLOSE_FRAME,
            Err(error) => error.kind() != io::ErrorKind::WouldBlock,
        }
    }

    /// Registers it with the current thread's runtime. `None` if that failed, which ends the connection.
    pub fn attach(self) -> Option<Box<Client>> {
        self.map_stream(TcpStream::from_std)
    }
}

/// The request in a message, unless that is only a ping or a pong.
pub(crate) fn decode(incoming: &Incoming) -> Option<Result<Request, Refused>> {
    match incoming {
        Incoming::Text(text) => Some(Request::decode(text)),
        Incoming::Control => None,
        Incoming::Binary(_) => {
            let refusal = Refusal::new(ErrorCode::BadRequest, "requests are text, not binary");
            Some(Err(Refused { id: None, refusal }))
        }
    }
}
