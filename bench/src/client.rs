//! The load generator's end of a WebSocket. It has one core to keep up with a whole server, so it
//! reads frames where they lie, in one buffer that all connections share.

use std::cell::RefCell;
use std::future::poll_fn;
use std::io::Cursor;
use std::pin::Pin;
use std::task::{Poll, ready};

use anyhow::{Context, Result, bail, ensure};
use cosweep_protocol::{Command, SOCKET_PATH};
use serde::Deserialize;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt, ReadBuf};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::handshake::client::generate_request;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Control, OpCode};

use crate::dialect::{Dialect, Heard, JOIN_ROOM};
use crate::server::Endpoint;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::new(vec![0; 256 << 10]);
}

/// The part of `joined` that the generator needs.
#[derive(Clone, Default, Deserialize)]
pub struct Seat {
    pub room: String,
    pub you: u64,
    /// The latest that this member has seen.
    pub seq: u64,
    pub token: Option<String>,
}

pub struct Client {
    stream: TcpStream,
    pub dialect: Dialect,
    pub seat: Seat,
    /// The start of a frame whose end is still to come.
    input: Vec<u8>,
    output: Vec<u8>,
}

impl Client {
    /// Connects, and enters a room with a `create`, `join` or `resume`.
    pub async fn enter(Endpoint { address, dialect }: Endpoint, command: &Command) -> Result<Self> {
        let path = match dialect {
            Dialect::Json => SOCKET_PATH.to_owned(),
            Dialect::Colyseus => reserve_seat(TcpStream::connect(address).await?, command).await?,
        };
        let (request, _) =
            generate_request(format!("ws://{address}{path}").into_client_request()?)?;
        let (mut stream, mut input) = (TcpStream::connect(address).await?, Vec::new());
        stream.set_nodelay(true)?;
        stream.write_all(&request).await?;
        read_head(&mut stream, &mut input, "101").await?;

        let mut client = Self { stream, dialect, seat: Seat::default(), input, output: Vec::new() };
        if dialect == Dialect::Json {
            client.queue(&[&dialect.encode(command, false)]);
        }
        client.take(&[], &mut |_, _| Ok(()))?;
        while client.seat.you == 0 {
            client.flush().await?;
            client
                .receive(|heard, message| match heard {
                    Heard::Error { .. } => bail!("refused: {}", String::from_utf8_lossy(message)),
                    _ => Ok(()),
                })
                .await?;
        }
        Ok(client)
    }

    /// Adds a message, given in parts, to the next flush.
    pub fn queue(&mut self, parts: &[&[u8]]) {
        frame(OpCode::Data(self.dialect.data()), parts, &mut self.output);
    }

    /// It is cancel-safe.
    pub async fn flush(&mut self) -> Result<()> {
        while !self.output.is_empty() {
            let written = self.stream.write(&self.output).await?;
            self.output.drain(..written);
        }
        Ok(())
    }

    /// Reads once, checks the order of the changes, and gives `hear` each message. It is cancel-safe.
    pub async fn receive(
        &mut self,
        mut hear: impl FnMut(Heard, &[u8]) -> Result<()>,
    ) -> Result<()> {
        poll_fn(|cx| {
            BUFFER.with_borrow_mut(|buffer| {
                let mut buffer = ReadBuf::new(buffer);
                ready!(Pin::new(&mut self.stream).poll_read(cx, &mut buffer))?;
                Poll::Ready(match buffer.filled() {
                    [] => Err(anyhow::anyhow!("the server hung up")),
                    bytes => self.take(bytes, &mut hear),
                })
            })
        })
        .await
    }

    fn take(
        &mut self,
        bytes: &[u8],
        hear: &mut impl FnMut(Heard, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut carried = std::mem::take(&mut self.input);
        let mut rest = if carried.is_empty() {
            bytes
        } else {
            carried.extend_from_slice(bytes);
            &carried
        };
        loop {
            let mut cursor = Cursor::new(rest);
            let Some((header, length)) = FrameHeader::parse(&mut cursor)? else { break };
            let body = &rest[cursor.position() as usize..];
            let Some((message, after)) = body.split_at_checked(length as usize) else { break };
            rest = after;
            match header.opcode {
                OpCode::Data(_) => hear(self.note(message)?, message)?,
                OpCode::Control(Control::Ping) => {
                    frame(OpCode::Control(Control::Pong), &[message], &mut self.output);
                }
                OpCode::Control(_) => bail!("closed: {}", String::from_utf8_lossy(message)),
            }
        }
        self.input = rest.to_vec();
        Ok(())
    }

    #[inline]
    fn note(&mut self, message: &[u8]) -> Result<Heard> {
        let heard = self.dialect.glance(message);
        let heard = heard
            .with_context(|| format!("can't read {:.99}", String::from_utf8_lossy(message)))?;
        match heard {
            Heard::Change { seq, .. } => {
                ensure!(seq == self.seat.seq + 1, "change {seq} came after {}", self.seat.seq);
                self.seat.seq = seq;
            }
            Heard::Joined => self.seat = self.dialect.decode(message)?,
            Heard::Other if message.first() == Some(&JOIN_ROOM) => self.queue(&[&[JOIN_ROOM]]),
            _ => {}
        }
        Ok(heard)
    }
}

/// A mask of zeros costs the server as much as any other, and the generator nothing.
fn frame(opcode: OpCode, parts: &[&[u8]], output: &mut Vec<u8>) {
    let header = FrameHeader { opcode, mask: Some([0; 4]), ..FrameHeader::default() };
    let length = parts.iter().map(|part| part.len() as u64).sum();
    header.format(length, output).expect("a vector takes any bytes");
    parts.iter().for_each(|part| output.extend_from_slice(part));
}

/// Reads the head of an HTTP response, and leaves in `input` whatever came after it.
async fn read_head(stream: &mut TcpStream, input: &mut Vec<u8>, status: &str) -> Result<()> {
    input.reserve(1024);
    loop {
        ensure!(stream.read_buf(input).await? > 0, "the server hung up");
        if let Some(end) = memchr::memmem::find(input, b"\r\n\r\n") {
            ensure!(
                input.starts_with(format!("HTTP/1.1 {status}").as_bytes()),
                "{}",
                String::from_utf8_lossy(input)
            );
            input.drain(..end + 4);
            return Ok(());
        }
    }
}

/// Asks Colyseus's matchmaker for a seat, and returns the path of its WebSocket.
async fn reserve_seat(mut stream: TcpStream, command: &Command) -> Result<String> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Reservation {
        process_id: String,
        room_id: String,
        session_id: String,
    }
    let method = match command {
        Command::Join(join) => format!("joinById/{}", join.room),
        _ => "create/sweep".to_owned(),
    };
    let (options, mut body) = (serde_json::to_string(command)?, Vec::new());
    let request = format!(
        "POST /matchmake/{method} HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n\
         content-type: application/json\r\ncontent-length: {}\r\n\r\n{options}",
        options.len()
    );
    stream.write_all(request.as_bytes()).await?;
    read_head(&mut stream, &mut body, "200").await?;
    stream.read_to_end(&mut body).await?;
    let Reservation { process_id, room_id, session_id } = serde_json::from_slice(&body)?;
    Ok(format!("/{process_id}/{room_id}?sessionId={session_id}"))
}
