//! Messages as they go on the wire, so that one for a whole room is framed once.

use std::collections::VecDeque;
use std::io::IoSlice;
use std::ops::Range;

use bytes::{Buf, Bytes};
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

/// Bytes are shared in blocks of at least this size. Fewer are quicker to copy.
const BLOCK_BYTES: usize = 16 << 10;
/// A piece of a message that others share is kept by reference from this size on.
const SHARED_PIECE_BYTES: usize = 1 << 10;

/// A queue of WebSocket frames. It holds no memory while it is empty.
#[derive(Default)]
pub struct Frames {
    blocks: VecDeque<Bytes>,
    /// What follows the blocks.
    tail: Vec<u8>,
    length: usize,
}

impl Frames {
    /// Adds a text message, as a server sends it.
    pub fn push(&mut self, text: &str) {
        self.write(|tail| {
            write_text_header(text.len(), text.len(), tail);
            tail.extend_from_slice(text.as_bytes());
        });
    }

    /// Adds one text message that is made of `pieces`, without copying the large ones.
    pub fn push_pieces(&mut self, pieces: Vec<Bytes>) {
        self.write(|tail| write_text_header(pieces.iter().map(Bytes::len).sum(), 0, tail));
        for piece in pieces {
            if piece.len() < SHARED_PIECE_BYTES { self.copy(&piece) } else { self.share(piece) }
        }
    }

    /// Adds the bytes that `source` has in `range`.
    pub fn push_from(&mut self, source: &Self, range: Range<usize>) {
        // Readers are mostly near the end, so the search starts there.
        let (mut first, mut start) = (source.blocks.len(), source.length - source.tail.len());
        while start > range.start {
            first -= 1;
            start -= source.blocks[first].len();
        }
        let mut part_of_next = |length: usize| {
            let within = |position: usize| position.saturating_sub(start).min(length);
            let part = within(range.start)..within(range.end);
            start += length;
            part
        };
        for block in source.blocks.range(first..) {
            match part_of_next(block.len()) {
                part if part.len() < BLOCK_BYTES => self.copy(&block[part]),
                part => self.share(block.slice(part)),
            }
        }
        self.copy(&source.tail[part_of_next(source.tail.len())]);
    }

    /// In bytes.
    pub fn len(&self) -> usize {
        self.length
    }

    /// Whether it holds nothing.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub(crate) fn copy(&mut self, bytes: &[u8]) {
        self.write(|tail| tail.extend_from_slice(bytes));
    }

    pub(crate) fn write(&mut self, append: impl FnOnce(&mut Vec<u8>)) {
        let before = self.tail.len();
        append(&mut self.tail);
        self.length += self.tail.len() - before;
        if self.tail.len() >= BLOCK_BYTES {
            self.seal();
        }
    }

    fn share(&mut self, block: Bytes) {
        self.seal();
        self.length += block.len();
        self.blocks.push_back(block);
    }

    fn seal(&mut self) {
        if !self.tail.is_empty() {
            self.blocks.push_back(std::mem::take(&mut self.tail).into());
        }
    }
}

/// Also reserves `space` after the header.
fn write_text_header(length: usize, space: usize, out: &mut Vec<u8>) {
    let header = FrameHeader { opcode: OpCode::Data(Data::Text), ..FrameHeader::default() };
    out.reserve(header.len(length as u64) + space);
    header.format(length as u64, out).expect("a vector takes any bytes");
}

impl Buf for Frames {
    fn remaining(&self) -> usize {
        self.length
    }

    fn chunk(&self) -> &[u8] {
        self.blocks.front().map_or(&self.tail, |block| block)
    }

    fn chunks_vectored<'a>(&'a self, slices: &mut [IoSlice<'a>]) -> usize {
        let tail = Some(&self.tail[..]).filter(|tail| !tail.is_empty());
        let chunks = self.blocks.iter().map(|block| &block[..]).chain(tail);
        slices.iter_mut().zip(chunks).map(|(slice, chunk)| *slice = IoSlice::new(chunk)).count()
    }

    fn advance(&mut self, mut count: usize) {
        self.length -= count;
        if self.length == 0 {
            return *self = Self::default();
        }
        while let Some(block) = self.blocks.pop_front_if(|block| block.len() <= count) {
            count -= block.len();
        }
        match self.blocks.front_mut() {
            Some(block) => block.advance(count),
            None => _ = self.tail.drain(..count),
        }
    }
}
