//! Text input as people save it: UTF-8, or UTF-16 with a byte-order mark, and any kind of line end.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Far above any real line. It keeps a file that is no text from filling memory.
const LONGEST_LINE_BYTES: usize = 1 << 20;
const BUFFER_BYTES: usize = 64 << 10;

/// The text in `reader`, as UTF-8 without a byte-order mark.
pub fn decoded(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().strip_bom(true).build(reader)
}

/// Reads one line at a time, and counts them.
pub struct Lines {
    reader: Box<dyn BufRead + Send>,
    bytes: Vec<u8>,
    text: String,
    number: u64,
    follows_cr: bool,
}

impl Lines {
    /// For a file or a pipe.
    pub fn decoding(reader: impl Read + Send + 'static) -> Self {
        Self::utf8(decoded(reader))
    }

    /// For a terminal, where waiting for a byte-order mark would hold up a short first line.
    pub fn utf8(reader: impl Read + Send + 'static) -> Self {
        let reader = Box::new(BufReader::with_capacity(BUFFER_BYTES, reader));
        Self { reader, bytes: Vec::new(), text: String::new(), number: 0, follows_cr: false }
    }

    /// The current line, without its end.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The current line's number, from 1. At the end of the input it is the last line's.
    pub fn number(&self) -> u64 {
        self.number.max(1)
    }

    /// Moves to the next line, and returns whether there was one.
    pub fn advance(&mut self) -> io::Result<bool> {
        self.bytes.clear();
        self.text.clear();
        let has_end = loop {
            let buffer = self.reader.fill_buf()?;
            let skipped =
                usize::from(std::mem::take(&mut self.follows_cr) && buffer.starts_with(b"\n"));
            let (available, rest) = (buffer.len(), &buffer[skipped..]);
            if let Some(end) = memchr::memchr2(b'\n', b'\r', rest) {
                self.bytes.extend_from_slice(&rest[..end]);
                self.follows_cr = rest[end] == b'\r';
                self.reader.consume(skipped + end + 1);
                break true;
            }
            self.bytes.extend_from_slice(rest);
            self.reader.consume(available);
            if available == 0 || self.bytes.len() > LONGEST_LINE_BYTES {
                break false;
            }
        };
        let is_line = has_end || !self.bytes.is_empty();
        self.number += u64::from(is_line);
        if self.bytes.len() > LONGEST_LINE_BYTES {
            return Err(io::Error::other("the line is longer than 1 MiB"));
        }
        self.text.push_str(&String::from_utf8_lossy(&self.bytes));
        Ok(is_line)
    }
}
