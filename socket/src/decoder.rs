//! From bytes to messages, through tokio-tungstenite's `WebSocketStream`.
//!
//! The stream reads from memory rather than from the network. A connection so needs one only
//! until all that it has received is decoded, and then passes it on to the thread's next connection.
//! An idle player has no buffer, and a busy one finds the stream in the processor's cache.

use std::cell::Cell;
use std::collections::VecDeque;
use std::io::{self, Read};
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use futures::{FutureExt, StreamExt};
use tokio::io::{AsyncRead, Join, ReadBuf, Sink, join, sink};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

/// The stream clears this much of its buffer for each read. Requests are short, and events may be long.
const SERVER_READ_BYTES: usize = 1 << 10;
const CLIENT_READ_BYTES: usize = 16 << 10;

/// What it writes is dropped: the socket answers pings and closes in order with its other frames.
type Messages = WebSocketStream<Join<Received, Sink>>;

thread_local! {
    /// For each role, a stream that is between two messages, and that no connection is using.
    static SPARES: [Cell<Option<Box<Messages>>>; 2] = const { [Cell::new(None), Cell::new(None)] };
}

pub(crate) struct Decoder {
    pub role: Role,
    largest_message: usize,
    messages: Option<Box<Messages>>,
    /// The bytes received, less the fewest that the messages so far can have taken on the wire. At zero,
    /// the stream holds nothing of this connection's. After a message in fragments it stays above zero.
    undecoded: usize,
}

impl Decoder {
    pub fn new(role: Role, largest_message: usize) -> Self {
        Self { role, largest_message, messages: None, undecoded: 0 }
    }

    /// Takes the next bytes from the network. Call it only when [`Decoder::next`] has no message.
    pub fn receive(&mut self, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        self.undecoded += bytes.len();
        let messages = self.messages.get_or_insert_with(|| stream(self.role, self.largest_message));
        messages.get_mut().reader_mut().0.extend(bytes);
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
        if self.undecoded == 0 && !message.is_close() {
            SPARES.with(|spares| spares[usize::from(is_server)].set(self.messages.take()));
        }
        Ok(Some(message))
    }
}

/// The thread's spare stream if it suits, or else a new one.
fn stream(role: Role, largest_message: usize) -> Box<Messages> {
    let is_server = role == Role::Server;
    let spare = SPARES.with(|spares| spares[usize::from(is_server)].take());
    spare.filter(|it| it.get_config().max_message_size == Some(largest_message)).unwrap_or_else(
        || {
            let config = WebSocketConfig::default()
                .read_buffer_size(if is_server { SERVER_READ_BYTES } else { CLIENT_READ_BYTES })
                .max_message_size(Some(largest_message))
                .max_frame_size(Some(largest_message));
            let stream = join(Received::default(), sink());
            let messages =
                WebSocketStream::from_raw_socket(stream, role, Some(config)).now_or_never();
            Box::new(messages.expect("without a handshake there is nothing to wait for"))
        },
    )
}

/// Bytes that the stream has yet to read.
#[derive(Default)]
struct Received(VecDeque<u8>);

impl AsyncRead for Received {
    fn poll_read(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.0.is_empty() {
            return Poll::Pending;
        }
        let count = self.0.read(buffer.initialize_unfilled())?;
        buffer.advance(count);
        Poll::Ready(Ok(()))
    }
}
