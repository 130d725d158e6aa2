//! A WebSocket for text messages, as both ends of Cosweep need it: writes are queued and flushed
//! together, a silent peer is noticed, and a close delivers its code.
//!
//! The framing is tungstenite's. Every future here is cancel-safe.

mod heartbeat;

use std::collections::VecDeque;
use std::future::poll_fn;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use futures::{SinkExt, StreamExt};
use tokio::io::{self, AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio_tungstenite::WebSocketStream;
pub use tokio_tungstenite::tungstenite::Utf8Bytes;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{CloseCode, Data, OpCode};
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::heartbeat::{Beat, Heartbeat};

/// How long a peer gets to take its last messages and acknowledge a close.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(3);

/// tungstenite keeps its write buffer at the largest size that it ever had, so a longer message goes
/// in fragments of this size.
const WRITE_BUFFER_BYTES: usize = 16 << 10;

/// After a burst, the outbox gives back its space beyond this many messages.
const RESTING_MESSAGES: usize = 64;

/// The settings for a stream that a [`Socket`] will take over. The read buffer is allocated up
/// front, and zero-filled for each read.
pub fn config(largest_message: usize, read_buffer: usize) -> WebSocketConfig {
    WebSocketConfig::default()
        .read_buffer_size(read_buffer)
        .write_buffer_size(WRITE_BUFFER_BYTES)
        // Pongs would otherwise pile up for a peer that pings and never reads.
        .max_write_buffer_size(4 * WRITE_BUFFER_BYTES)
        .max_message_size(Some(largest_message))
        .max_frame_size(Some(largest_message))
}

/// A message from the peer.
#[derive(Debug, PartialEq, Eq)]
pub enum Incoming {
    /// What the protocol is made of.
    Text(Utf8Bytes),
    /// What it has no use for.
    Binary(Vec<u8>),
    /// A ping or a pong. It has been dealt with, but took time too.
    Control,
}

/// Why a socket has ended.
#[derive(Debug, thiserror::Error)]
pub enum Ended {
    /// The peer sent a close frame.
    #[error("closed with code {code}")]
    Closed {
        /// 1005 if the frame had none.
        code: u16,
        /// The peer's own words.
        reason: String,
    },
    /// The peer answered no ping.
    #[error("no answer")]
    Silent,
    /// The connection broke, or the peer broke the protocol.
    #[error(transparent)]
    Failed(Box<Error>),
}

impl From<Error> for Ended {
    fn from(error: Error) -> Self {
        Self::Failed(error.into())
    }
}

/// One end of a connection.
pub struct Socket<S> {
    stream: WebSocketStream<S>,
    outbox: VecDeque<Message>,
    /// Queued since the last complete flush.
    unflushed_bytes: Option<usize>,
    heartbeat: Heartbeat,
}

impl<S: AsyncRead + AsyncWrite + Unpin> Socket<S> {
    /// Takes over `stream` after its handshake.
    pub fn new(stream: WebSocketStream<S>) -> Self {
        Self { stream, outbox: VecDeque::new(), unflushed_bytes: None, heartbeat: Heartbeat::new() }
    }

    /// Adds a message to the next flush. The caller bounds the queue.
    pub fn queue(&mut self, text: impl Into<Utf8Bytes>) {
        self.queue_message(Message::Text(text.into()));
    }

    /// [`Socket::queue`], for any kind of message.
    pub fn queue_message(&mut self, message: Message) {
        *self.unflushed_bytes.get_or_insert(0) += message.len();
        self.outbox.push_back(message);
    }

    /// How much has been queued since the last complete flush.
    pub fn unflushed_bytes(&self) -> usize {
        self.unflushed_bytes.unwrap_or(0)
    }

    /// Writes all that is queued, in as few system calls as it fits.
    pub fn poll_flush(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), Ended>> {
        if self.unflushed_bytes.is_none() {
            return Poll::Ready(Ok(()));
        }
        let queued = self.outbox.len();
        if self.poll_write_outbox(cx)?.is_pending() {
            // Pongs aren't read meanwhile, so taking data is what shows a slow peer to be alive.
            if self.outbox.len() < queued {
                self.heartbeat.hear();
            }
            // Without this, a peer that has stopped reading would be waited for forever.
            self.keep_heartbeat(cx)?;
            return Poll::Pending;
        }
        self.unflushed_bytes = None;
        self.outbox.shrink_to(RESTING_MESSAGES);
        Poll::Ready(Ok(()))
    }

    fn poll_write_outbox(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        loop {
            ready!(self.stream.poll_ready_unpin(cx))?;
            match self.outbox.pop_front() {
                Some(message @ (Message::Text(_) | Message::Binary(_)))
                    if message.len() > WRITE_BUFFER_BYTES =>
                {
                    self.fragment(message);
                }
                Some(message) => self.stream.start_send_unpin(message)?,
                None => return self.stream.poll_flush_unpin(cx),
            }
        }
    }

    /// Puts `message` first in the outbox, as frames that share its bytes.
    fn fragment(&mut self, message: Message) {
        let first = if message.is_text() { Data::Text } else { Data::Binary };
        let bytes = message.into_data();
        for start in (0..bytes.len()).step_by(WRITE_BUFFER_BYTES).rev() {
            let end = bytes.len().min(start + WRITE_BUFFER_BYTES);
            let kind = OpCode::Data(if start == 0 { first } else { Data::Continue });
            let frame = Frame::message(bytes.slice(start..end), kind, end == bytes.len());
            self.outbox.push_front(Message::Frame(frame));
        }
    }

    /// Reads the next message. Flush after this is pending, since it may queue a ping.
    pub fn poll_receive(&mut self, cx: &mut Context<'_>) -> Poll<Result<Incoming, Ended>> {
        if let Poll::Ready(message) = self.stream.poll_next_unpin(cx) {
            self.heartbeat.hear();
            return Poll::Ready(match message.unwrap_or(Err(Error::ConnectionClosed))? {
                Message::Text(text) => Ok(Incoming::Text(text)),
                Message::Binary(bytes) => Ok(Incoming::Binary(bytes.into())),
                Message::Close(frame) => {
                    let (code, reason) =
                        frame.map_or((CloseCode::Status, "".into()), |it| (it.code, it.reason));
                    Err(Ended::Closed { code: code.into(), reason: reason.to_string() })
                }
                Message::Ping(_) | Message::Pong(_) | Message::Frame(_) => Ok(Incoming::Control),
            });
        }
        self.keep_heartbeat(cx)?;
        Poll::Pending
    }

    fn keep_heartbeat(&mut self, cx: &mut Context<'_>) -> Result<(), Ended> {
        while let Poll::Ready(beat) = self.heartbeat.poll(cx) {
            match beat {
                Beat::Ping => self.queue_message(Message::Ping(Default::default())),
                Beat::GiveUp => return Err(Ended::Silent),
            }
        }
        Ok(())
    }

    /// Reads the next message, and flushes while it waits, so that neither end's writes can
    /// block the other's.
    pub async fn receive(&mut self) -> Result<Incoming, Ended> {
        poll_fn(|cx| {
            let incoming = self.poll_receive(cx);
            if incoming.is_pending() {
                _ = self.poll_flush(cx)?;
            }
            incoming
        })
        .await
    }

    /// Sends what is queued, then a close frame.
    pub async fn close(mut self, code: u16, reason: &str) {
        let frame = CloseFrame { code: code.into(), reason: reason.into() };
        self.queue_message(Message::Close(Some(frame)));
        self.hang_up().await;
    }

    /// Ends the connection in the way that `cause` calls for.
    pub async fn close_after(mut self, cause: &Ended) {
        let (code, reason) = match cause {
            Ended::Silent => return,
            Ended::Closed { .. } => {
                // tungstenite has its reply ready, and refuses anything else.
                self.outbox.clear();
                return self.hang_up().await;
            }
            Ended::Failed(error) => match **error {
                Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => return,
                Error::Capacity(_) => (CloseCode::Size, "the message is too large"),
                Error::Utf8(_) => (CloseCode::Invalid, "the text is not UTF-8"),
                Error::Protocol(_) => (CloseCode::Protocol, "that is not a valid WebSocket frame"),
                _ => return,
            },
        };
        self.close(code.into(), reason).await;
    }

    async fn hang_up(mut self) {
        let orderly = async {
            poll_fn(|cx| self.poll_write_outbox(cx)).await.ok()?;
            let raw = self.stream.get_mut();
            raw.shutdown().await.ok()?;
            // Closing with input unread would reset the connection, and could lose the close frame.
            io::copy(raw, &mut io::sink()).await.ok()
        };
        _ = tokio::time::timeout(CLOSE_TIMEOUT, orderly).await;
    }
}
