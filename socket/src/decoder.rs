//! From bytes to messages. tungstenite keeps a buffer at the largest size that it ever had, so its
//! decoder lives only while bytes await it, and a quiet connection holds none.

use std::io::{self, ErrorKind, Read, Write};
use std::mem::MaybeUninit;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, ReadBuf};
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig, WebSocketContext};
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::Frames;

/// The most that a quiet connection reads at once.
const READ_BYTES: usize = 16 << 10;
const SMALLEST_BUFFER: usize = 768;
/// A peer that pings and leaves this much unread goes without its pongs.
const LONGEST_BACKLOG: usize = 4 << 20;

pub(crate) struct Decoder {
    pub role: Role,
    largest_message: u32,
    busy: Option<Box<Busy>>,
}

struct Busy {
    context: WebSocketContext,
    /// The bytes read, less the fewest that the messages returned can have taken. At 0, no byte and
    /// no fragment is left in `context`.
    unexplained: usize,
}

impl Decoder {
    pub fn new(role: Role, largest_message: usize, already_read: &[u8]) -> Self {
        let largest_message = largest_message.try_into().unwrap_or(u32::MAX);
        let mut decoder = Self { role, largest_message, busy: None };
        decoder.busy = (!already_read.is_empty()).then(|| decoder.begin_with(already_read));
        decoder
    }

    fn begin_with(&self, bytes: &[u8]) -> Box<Busy> {
        let largest = Some(self.largest_message as usize);
        // A small buffer comes from the allocator's cache, and from the processor's.
        let space = (2 * bytes.len()).max(SMALLEST_BUFFER);
        let config = WebSocketConfig::default()
            .read_buffer_size(space)
            .max_message_size(largest)
            .max_frame_size(largest);
        let mut buffer = Vec::with_capacity(space);
        buffer.extend_from_slice(bytes);
        let context = WebSocketContext::from_partially_read(buffer, self.role, Some(config));
        Box::new(Busy { context, unexplained: bytes.len() })
    }

    /// Reads the next message. The answer to a ping or a close goes to `outbox`.
    pub fn poll_message(
        &mut self,
        cx: &mut Context<'_>,
        stream: &mut (impl AsyncRead + Unpin),
        outbox: &mut Frames,
    ) -> Poll<Result<Message, Error>> {
        let Busy { context, unexplained } = match self.busy {
            Some(ref mut busy) => &mut **busy,
            None => {
                let mut space = [MaybeUninit::uninit(); READ_BYTES];
                let mut first = ReadBuf::uninit(&mut space);
                ready!(Pin::new(&mut *stream).poll_read(cx, &mut first))?;
                &mut **self.busy.insert(self.begin_with(first.filled()))
            }
        };
        let mut wire = Wire { cx, stream, outbox, read: unexplained };
        let message = match context.read(&mut wire) {
            Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => return Poll::Pending,
            outcome => outcome?,
        };
        if message.is_ping() || message.is_close() {
            // The wire takes any write, so an error says only that the closing handshake is done.
            _ = context.flush(&mut wire);
        }
        let mask = (self.role == Role::Server).then_some([0; 4]);
        let header = FrameHeader { mask, ..FrameHeader::default() };
        // A close can come out longer than it was: tungstenite replaces the reason of a bad one.
        *unexplained = unexplained.saturating_sub(header.len(message.len() as u64) + message.len());
        if *unexplained == 0 {
            self.busy = None;
        }
        Poll::Ready(Ok(message))
    }
}

/// The connection as tungstenite sees it.
struct Wire<'a, 'w, S> {
    cx: &'a mut Context<'w>,
    stream: &'a mut S,
    outbox: &'a mut Frames,
    read: &'a mut usize,
}

impl<S: AsyncRead + Unpin> Read for Wire<'_, '_, S> {
    fn read(&mut self, space: &mut [u8]) -> io::Result<usize> {
        let mut buffer = ReadBuf::new(space);
        if Pin::new(&mut *self.stream).poll_read(self.cx, &mut buffer)?.is_pending() {
            return Err(ErrorKind::WouldBlock.into());
        }
        *self.read += buffer.filled().len();
        Ok(buffer.filled().len())
    }
}

impl<S> Write for Wire<'_, '_, S> {
    fn write(&mut self, frames: &[u8]) -> io::Result<usize> {
        if self.outbox.len() < LONGEST_BACKLOG {
            self.outbox.copy(frames);
        }
        Ok(frames.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
