//! One WebSocket to a server, carrying typed messages.

use std::io::ErrorKind;
use std::time::Duration;

use cosweep_protocol::event::Joined;
use cosweep_protocol::{Command, Event, MAX_EVENT_BYTES, Request, ServerUrl, close};
use cosweep_socket::{Ended, Incoming, Role, Socket};
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_tungstenite::{MaybeTlsStream, connect_async_with_config, tungstenite};

use crate::Error;

pub(crate) const CONNECT_TIMEOUT: Duration = Duration::from_secs(8);
/// Long enough for the largest snapshot on a slow line.
pub(crate) const ANSWER_TIMEOUT: Duration = Duration::from_secs(30);
const NORMAL_CLOSURE: u16 = 1000;

/// A connection that ends for good when its socket does.
pub struct Connection {
    socket: Socket<MaybeTlsStream<TcpStream>>,
}

impl Connection {
    /// Connects, and enters a room with a `create`, `join`, `resume` or `quick`.
    pub async fn enter(server: &ServerUrl, command: Command) -> Result<(Self, Box<Joined>), Error> {
        Self::enter_with_patience(server, command, ANSWER_TIMEOUT).await
    }

    /// [`Connection::enter`], but it gives up once nothing at all has come for as long as `patience`.
    pub(crate) async fn enter_with_patience(
        server: &ServerUrl,
        command: Command,
        patience: Duration,
    ) -> Result<(Self, Box<Joined>), Error> {
        match Self::open_with(server, command, patience).await? {
            (connection, Event::Joined(joined)) => Ok((connection, joined)),
            _ => Err(Error::Protocol("it didn't let us in, or say why not".to_owned())),
        }
    }

    /// Asks for something outside a room, such as the lobby or a leaderboard.
    pub async fn ask(server: &ServerUrl, query: Command) -> Result<Event, Error> {
        let (connection, answer) = Self::open_with(server, query, ANSWER_TIMEOUT).await?;
        connection.close().await;
        Ok(answer)
    }

    async fn open_with(
        server: &ServerUrl,
        command: Command,
        patience: Duration,
    ) -> Result<(Self, Event), Error> {
        let mut connection = Self::open(server, patience.min(CONNECT_TIMEOUT)).await?;
        connection.send(&Request { command, id: None });
        let last_deadline = Instant::now() + ANSWER_TIMEOUT;
        loop {
            let deadline = last_deadline.min(Instant::now() + patience);
            let received = timeout_at(deadline, connection.receive_any()).await;
            match received.map_err(|_| ended(Ended::Silent))?? {
                Some(Event::Error(refused)) => return Err(Error::Refused(refused.refusal)),
                Some(answer) => return Ok((connection, answer)),
                None => {}
            }
        }
    }

    async fn open(server: &ServerUrl, patience: Duration) -> Result<Self, Error> {
        // Fails only if the program has a provider already, which then serves as well.
        _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
        let connecting = connect_async_with_config(server.socket_url(), None, true);
        let cause = match timeout(patience, connecting).await {
            // A server says nothing until it is spoken to, so the handshake has read no message.
            Ok(Ok((stream, _))) => {
                return Ok(Self {
                    socket: Socket::new(stream.into_inner(), &[], Role::Client, MAX_EVENT_BYTES),
                });
            }
            Ok(Err(error)) => explain(&error),
            Err(_) => format!("no answer in {} seconds", patience.as_secs()),
        };
        Err(Error::Unreachable { server: server.clone(), cause })
    }

    /// Queues a request. It goes out while [`Connection::receive`] waits.
    pub fn send(&mut self, request: &Request) {
        self.socket.queue(request.encode());
    }

    /// The next event of a known type. It is cancel-safe.
    pub async fn receive(&mut self) -> Result<Event, Error> {
        loop {
            if let Some(event) = self.receive_any().await? {
                return Ok(event);
            }
        }
    }

    /// The next event, or `None` for any other sign of life, such as a part of a long message.
    pub(crate) async fn receive_any(&mut self) -> Result<Option<Event>, Error> {
        match self.socket.receive_or_progress().await.map_err(ended)? {
            Some(Incoming::Text(text)) => Ok(Event::decode(&text)?),
            _ => Ok(None),
        }
    }

    /// Sends what is queued, and closes the connection.
    pub async fn close(self) {
        self.socket.close(NORMAL_CLOSURE, "").await;
    }
}

fn ended(cause: Ended) -> Error {
    match cause {
        Ended::Closed { code, reason } if close::is_final(code) => Error::Unseated(reason),
        Ended::Closed { reason, .. } if !reason.is_empty() => Error::Lost(reason),
        Ended::Failed(_) => Error::Lost("the connection broke".to_owned()),
        _ => Error::Lost(cause.to_string()),
    }
}

fn explain(error: &tungstenite::Error) -> String {
    match error {
        tungstenite::Error::Io(error) if error.kind() == ErrorKind::ConnectionRefused => {
            "nothing is listening there".to_owned()
        }
        tungstenite::Error::Io(error)
            if let Some(rustls::Error::InvalidMessage(_)) =
                error.get_ref().and_then(|it| it.downcast_ref()) =>
        {
            "it doesn't speak TLS; try http".to_owned()
        }
        tungstenite::Error::Io(error) => error.to_string(),
        tungstenite::Error::Http(response) if response.status() == 429 => {
            "it has had too many connections from your address".to_owned()
        }
        tungstenite::Error::Http(response) if matches!(response.status().as_u16(), 502..=504) => {
            format!("it is out of service (HTTP {}); try again soon", response.status().as_u16())
        }
        tungstenite::Error::Http(response) => {
            format!("it answered with HTTP {}, not a WebSocket", response.status())
        }
        _ => format!("what answers there is no Cosweep server ({error})"),
    }
}
