//! From bytes to messages, through tokio-tungstenite's `WebSocketStream`.
//!
//! The stream reads from memory rather than from the network. One system call can so fetch hundreds
//! of requests although the stream's own buffer, which every active connection pays for, is tiny.

use std::io::{self, Cursor};
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use bytes::Buf;
use futures::{FutureExt, StreamExt};
use tokio::io::{AsyncRead, Join, ReadBuf, Sink, join, sink};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

/// A server has many connections, and its requests are short. A client has one.
const SERVER_BUFFER_BYTES: usize = 160;
const CLIENT_BUFFER_BYTES: usize = 16 << 10;
/// The stream's buffer never shrinks, so a server releases the stream after a message of this size.
const LARGE_MESSAGE_BYTES: usize = 1 << 10;

/// What it writes is dropped: the socket answers pings and closes in order with its other frames.
type Messages = WebSocketStream<Join<Received, Sink>>;

pub(crate) struct Decoder {
    pub role: Role,
    largest_message: usize,
    /// `None` from a [release](Decoder::release) until more bytes come.
    messages: Option<Box<Messages>>,
    /// The bytes received, less the fewest that the messages so far can have taken on the wire.
    undecoded: usize,
    has_grown: bool,
}

impl Decoder {
    pub fn new(role: Role, largest_message: usize) -> Self {
        Self { role, largest_message, messages: None, undecoded: 0, has_grown: false }
    }

    /// Takes the next bytes from the network. Call it only when [`Decoder::next`] has no message.
    pub fn receive(&mut self, bytes: &[u8]) {
        self.undecoded += bytes.len();
        let messages = self.messages.get_or_insert_with(|| open(self.role, self.largest_message));
        messages.get_mut().reader_mut().0 = Cursor::new(bytes.to_vec());
    }

    /// The next message, if all of its bytes have been received.
    pub fn next(&mut self) -> Result<Option<Message>, Error> {
        let Some(messages) = self.messages.as_mut().filter(|_| self.undecoded > 0) else {
            return Ok(None);
        };
        let message = match messages.poll_next_unpin(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(message) => message.unwrap_or(Err(Error::AlreadyClosed))?,
            Poll::Pending => return Ok(None),
        };
        let is_server = self.role == Role::Server;
        let header = FrameHeader { mask: is_server.then_some([0; 4]), ..FrameHeader::default() };
        let shortest_frame = header.len(message.len() as u64) + message.len();
        self.undecoded = self.undecoded.saturating_sub(shortest_frame);
        self.has_grown |= is_server && message.len() >= LARGE_MESSAGE_BYTES;
        if self.has_grown {
            self.release();
        }
        Ok(Some(message))
    }

    /// Frees the stream, unless it holds a part of a message. It is a fifth of an idle player's memory.
    pub fn release(&mut self) {
        if self.undecoded == 0 {
            *self = Self::new(self.role, self.largest_message);
        }
    }
}

fn open(role: Role, largest_message: usize) -> Box<Messages> {
    let buffer = if role == Role::Server { SERVER_BUFFER_BYTES } else { CLIENT_BUFFER_BYTES };
    let config = WebSocketConfig::default()
        .read_buffer_size(buffer)
        .max_message_size(Some(largest_message))
        .max_frame_size(Some(largest_message));
    let stream = join(Received::default(), sink());
    let messages = WebSocketStream::from_raw_socket(stream, role, Some(config)).now_or_never();
    Box::new(messages.expect("without a handshake there is nothing to wait for"))
}

/// Bytes that the stream has yet to read. It holds no memory once they are read.
#[derive(Default)]
struct Received(Cursor<Vec<u8>>);

impl AsyncRead for Received {
    fn poll_read(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let count = self.0.remaining().min(buffer.remaining());
        if count == 0 {
            return Poll::Pending;
        }
        buffer.put_slice(&self.0.chunk()[..count]);
        self.0.advance(count);
        if !self.0.has_remaining() {
            *self = Self::default();
        }
        Poll::Ready(Ok(()))
    }
}
