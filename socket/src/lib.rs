//! A WebSocket for text messages, as both ends of Cosweep need it: writes are queued and flushed
//! together, a silent peer is noticed, and a close delivers its code.
//!
//! The framing is tungstenite's. Every future here is cancel-safe.

mod decoder;
mod frames;

use std::future::poll_fn;
use std::io::IoSlice;
use std::mem::MaybeUninit;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use bytes::{Buf, Bytes};
use tokio::io::{self, AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::time::{Instant, Interval, MissedTickBehavior, interval_at};
pub use tokio_tungstenite::tungstenite::Utf8Bytes;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
pub use tokio_tungstenite::tungstenite::protocol::Role;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{CloseCode, Data, OpCode};
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::decoder::Decoder;
pub use crate::frames::Frames;

/// The time between two calls to [`Socket::beat`].
pub const HEARTBEAT: Duration = Duration::from_secs(10);
/// A peer is given up after this many pings in a row go unanswered.
const PINGS: u8 = 2;
/// How long a peer gets to take its last messages and acknowledge a close.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(3);
/// The most pieces of the outbox that one write takes.
const CHUNKS_AT_ONCE: usize = 32;
/// The most that one read takes.
const READ_BYTES: usize = 16 << 10;
/// A peer that pings and leaves this much unread goes without its pongs.
const LONGEST_BACKLOG: usize = 4 << 20;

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
    stream: S,
    decoder: Decoder,
    /// What the next flush sends. The caller bounds it.
    pub outbox: Frames,
    /// The stream may hold back some of what it has taken, as TLS does.
    is_flushed: bool,
    beats_since_heard: u8,
    /// Bytes have been read since [`Socket::receive_or_progress`] last looked.
    has_new_bytes: bool,
    /// Only the async methods need a timer. Whoever polls a socket keeps its heartbeat themselves.
    timer: Option<Box<Interval>>,
}

impl<S> Socket<S> {
    /// The connection that it reads and writes.
    pub fn stream(&self) -> &S {
        &self.stream
    }

    /// Swaps the stream for another handle to the same connection, to move it to another runtime.
    pub fn map_stream<T>(self, map: impl FnOnce(S) -> io::Result<T>) -> io::Result<Socket<T>> {
        let Self { stream, decoder, outbox, is_flushed, beats_since_heard, has_new_bytes, .. } =
            self;
        Ok(Socket {
            stream: map(stream)?,
            decoder,
            outbox,
            is_flushed,
            beats_since_heard,
            has_new_bytes,
            timer: None,
        })
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> Socket<S> {
    /// Takes over `stream` after its handshake, with any bytes that were read beyond that.
    pub fn new(stream: S, already_read: &[u8], role: Role, largest_message: usize) -> Self {
        let mut decoder = Decoder::new(role, largest_message);
        decoder.receive(already_read);
        Self {
            stream,
            decoder,
            outbox: Frames::default(),
            is_flushed: true,
            beats_since_heard: 0,
            has_new_bytes: false,
            timer: None,
        }
    }

    /// Adds a text message to the outbox.
    pub fn queue(&mut self, text: impl Into<Utf8Bytes>) {
        self.queue_frame(Frame::message(text.into(), OpCode::Data(Data::Text), true));
    }

    /// Adds a binary message to the outbox.
    pub fn queue_binary(&mut self, bytes: Vec<u8>) {
        self.queue_frame(Frame::message(bytes, OpCode::Data(Data::Binary), true));
    }

    /// Adds a close frame to the outbox. The peer's last messages can still be read.
    pub fn queue_close(&mut self, code: u16, reason: &str) {
        let frame = CloseFrame { code: code.into(), reason: reason.into() };
        // The code that means "no code" is never sent.
        self.queue_frame(Frame::close(Some(frame).filter(|it| it.code != CloseCode::Status)));
    }

    /// [`Socket::queue`], for any kind of frame.
    pub fn queue_frame(&mut self, mut frame: Frame) {
        frame.header_mut().mask = (self.decoder.role == Role::Client).then(rand::random);
        self.outbox.write(|bytes| frame.format(bytes).expect("a vector takes any bytes"));
    }

    /// Writes all that is queued, in as few system calls as it fits.
    pub fn poll_flush(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), Ended>> {
        let queued = self.outbox.len();
        if self.poll_write_outbox(cx).map_err(Error::from)?.is_ready() {
            return Poll::Ready(Ok(()));
        }
        // Pongs aren't read meanwhile, so taking data is what shows a slow peer to be alive.
        if self.outbox.len() < queued {
            self.beats_since_heard = 0;
        }
        Poll::Pending
    }

    fn poll_write_outbox(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        let Self { stream, outbox, is_flushed, .. } = self;
        while !outbox.is_empty() {
            let stream = Pin::new(&mut *stream);
            // A plain write takes a shorter way through the kernel.
            let written = ready!(if outbox.chunk().len() == outbox.len() {
                stream.poll_write(cx, outbox.chunk())
            } else {
                let mut chunks = [IoSlice::new(&[]); CHUNKS_AT_ONCE];
                let count = outbox.chunks_vectored(&mut chunks);
                stream.poll_write_vectored(cx, &chunks[..count])
            })?;
            if written == 0 {
                return Poll::Ready(Err(io::ErrorKind::WriteZero.into()));
            }
            outbox.advance(written);
            *is_flushed = false;
        }
        if !*is_flushed {
            ready!(Pin::new(stream).poll_flush(cx))?;
            *is_flushed = true;
        }
        Poll::Ready(Ok(()))
    }

    /// Reads the next message. Flush afterwards, since it may queue a pong.
    pub fn poll_receive(&mut self, cx: &mut Context<'_>) -> Poll<Result<Incoming, Ended>> {
        let message = ready!(self.poll_message(cx))?;
        self.beats_since_heard = 0;
        Poll::Ready(match message {
            Message::Text(text) => Ok(Incoming::Text(text)),
            Message::Binary(bytes) => Ok(Incoming::Binary(bytes.into())),
            Message::Close(frame) => {
                let (code, reason) =
                    frame.map_or((CloseCode::Status, "".into()), |it| (it.code, it.reason));
                Err(Ended::Closed { code: code.into(), reason: reason.to_string() })
            }
            Message::Ping(payload) if self.outbox.len() < LONGEST_BACKLOG => {
                self.queue_frame(Frame::pong(payload));
                Ok(Incoming::Control)
            }
            Message::Ping(_) | Message::Pong(_) | Message::Frame(_) => Ok(Incoming::Control),
        })
    }

    fn poll_message(&mut self, cx: &mut Context<'_>) -> Poll<Result<Message, Error>> {
        loop {
            if let Some(message) = self.decoder.next()? {
                return Poll::Ready(Ok(message));
            }
            let mut space = [MaybeUninit::uninit(); READ_BYTES];
            let mut buffer = ReadBuf::uninit(&mut space);
            ready!(Pin::new(&mut self.stream).poll_read(cx, &mut buffer))?;
            if buffer.filled().is_empty() {
                return Poll::Ready(Err(ProtocolError::ResetWithoutClosingHandshake.into()));
            }
            self.decoder.receive(buffer.filled());
            self.has_new_bytes = true;
        }
    }

    /// Queues a ping for a quiet peer, and gives up one that stays silent.
    pub fn beat(&mut self) -> Result<(), Ended> {
        match self.beats_since_heard {
            0 => {}
            1..=PINGS => self.queue_frame(Frame::ping(Bytes::new())),
            _ => return Err(Ended::Silent),
        }
        self.beats_since_heard += 1;
        Ok(())
    }

    fn keep_heartbeat(&mut self, cx: &mut Context<'_>) -> Result<(), Ended> {
        let start = || {
            let mut timer = interval_at(Instant::now() + HEARTBEAT, HEARTBEAT);
            // A process that was suspended must not blame its peer for the silence.
            timer.set_missed_tick_behavior(MissedTickBehavior::Delay);
            Box::new(timer)
        };
        while self.timer.get_or_insert_with(start).poll_tick(cx).is_ready() {
            self.beat()?;
        }
        Ok(())
    }

    /// Writes all that is queued. It gives up a peer that has stopped reading.
    pub async fn flush(&mut self) -> Result<(), Ended> {
        poll_fn(|cx| {
            let flushed = self.poll_flush(cx);
            if flushed.is_pending() {
                self.keep_heartbeat(cx)?;
            }
            flushed
        })
        .await
    }

    /// Reads the next message, and flushes while it waits, so that neither end's writes can
    /// block the other's.
    pub async fn receive(&mut self) -> Result<Incoming, Ended> {
        poll_fn(|cx| self.poll_receive_and_flush(cx)).await
    }

    /// [`Socket::receive`], but it returns `None` whenever a part of a message has come. The caller
    /// can so tell a long message on a slow line from silence.
    pub async fn receive_or_progress(&mut self) -> Result<Option<Incoming>, Ended> {
        poll_fn(|cx| {
            self.has_new_bytes = false;
            match self.poll_receive_and_flush(cx) {
                Poll::Pending if self.has_new_bytes => Poll::Ready(Ok(None)),
                incoming => incoming.map_ok(Some),
            }
        })
        .await
    }

    fn poll_receive_and_flush(&mut self, cx: &mut Context<'_>) -> Poll<Result<Incoming, Ended>> {
        let incoming = self.poll_receive(cx);
        if incoming.is_pending() {
            self.keep_heartbeat(cx)?;
            _ = self.poll_flush(cx)?;
        }
        incoming
    }

    /// Sends what is queued, then a close frame.
    pub async fn close(mut self, code: u16, reason: &str) {
        self.queue_close(code, reason);
        let orderly = async {
            poll_fn(|cx| self.poll_write_outbox(cx)).await.ok()?;
            self.stream.shutdown().await.ok()?;
            // Closing with input unread would reset the connection, and could lose the close frame.
            io::copy(&mut self.stream, &mut io::sink()).await.ok()
        };
        _ = tokio::time::timeout(CLOSE_TIMEOUT, orderly).await;
    }

    /// Ends the connection in the way that `cause` calls for.
    pub async fn close_after(self, cause: &Ended) {
        let (code, reason) = match cause {
            Ended::Silent => return,
            Ended::Closed { code, .. } => (CloseCode::from(*code), ""),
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
}
