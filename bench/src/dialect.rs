//! How messages are written: as JSON, or as Colyseus wraps the same fields in msgpack.
//!
//! Every server here puts `type`, `seq`, `by` and `id` first, in that order. Reading no further
//! lets one core check millions of diffs a second.

use anyhow::{Context, Result};
use cosweep_protocol::Command;
use serde::de::DeserializeOwned;
use tokio_tungstenite::tungstenite::protocol::frame::coding::Data;

/// Colyseus's `ROOM_DATA` code, then the name of the channel.
const TO_ROOM: &[u8] = b"\x0d\xa7request";
const FROM_ROOM: &[u8] = b"\x0d\xa5event";
/// Its `JOIN_ROOM` code, which a client echoes.
pub const JOIN_ROOM: u8 = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Json,
    Colyseus,
}

/// The start of a message from a server.
pub enum Heard {
    /// A `diff` or a `game`.
    Change {
        seq: u64,
        by: u64,
        id: u64,
    },
    Ok,
    Error {
        id: Option<u64>,
    },
    Joined,
    Other,
}

impl Dialect {
    pub fn data(self) -> Data {
        if self == Self::Json { Data::Text } else { Data::Binary }
    }

    /// A whole request. If it `awaits_id`, [`Dialect::id`] completes it.
    pub fn encode(self, command: &Command, awaits_id: bool) -> Vec<u8> {
        let mut bytes = match self {
            Self::Json => serde_json::to_vec(command).expect("a command has string keys"),
            Self::Colyseus => {
                let fields = rmp_serde::to_vec_named(command).expect("a vector takes any bytes");
                [TO_ROOM, &fields].concat()
            }
        };
        match self {
            Self::Json if awaits_id => _ = bytes.splice(bytes.len() - 1.., *br#","id":"#),
            Self::Colyseus if awaits_id => {
                // A small map's first byte counts its fields.
                bytes[TO_ROOM.len()] += 1;
                bytes.extend(b"\xa2id");
            }
            _ => {}
        }
        bytes
    }

    pub fn id(self, id: u64) -> Vec<u8> {
        match self {
            Self::Json => format!("{id}}}").into(),
            Self::Colyseus => rmp_serde::to_vec(&id).expect("a vector takes any bytes"),
        }
    }

    #[inline]
    pub fn glance(self, message: &[u8]) -> Option<Heard> {
        let (kind, mut rest) = match self {
            Self::Json => {
                let rest = message.strip_prefix(br#"{"type":""#)?;
                let (kind, rest) = rest.split_at(rest.iter().position(|&byte| byte == b'"')?);
                (kind, &rest[1..])
            }
            Self::Colyseus => {
                let Some(mut rest) = message.strip_prefix(FROM_ROOM) else {
                    return Some(Heard::Other);
                };
                rmp::decode::read_map_len(&mut rest).ok()?;
                let (kind, rest) =
                    rmp::decode::read_str_from_slice(rest.strip_prefix(b"\xa4type")?).ok()?;
                (kind.as_bytes(), rest)
            }
        };
        let rest = &mut rest;
        Some(match kind {
            b"diff" | b"game" => Heard::Change {
                seq: self.field(rest, b"seq")?,
                by: self.field(rest, b"by")?,
                id: self.field(rest, b"id")?,
            },
            b"ok" => Heard::Ok,
            b"error" => Heard::Error { id: self.field(rest, b"id") },
            b"joined" => Heard::Joined,
            _ => Heard::Other,
        })
    }

    /// Takes the next field off `rest`, if it is a number called `name`.
    #[inline]
    fn field<const N: usize>(self, rest: &mut &[u8], name: &[u8; N]) -> Option<u64> {
        if self == Self::Colyseus {
            *rest = rest.get(1..)?.strip_prefix(name)?;
            return rmp::decode::read_int(rest).ok();
        }
        *rest = rest.strip_prefix(b",\"")?.strip_prefix(name)?.strip_prefix(b"\":")?;
        let mut number = 0;
        while let [digit @ b'0'..=b'9', after @ ..] = *rest {
            (number, *rest) = (number * 10 + u64::from(digit - b'0'), after);
        }
        Some(number)
    }

    pub fn decode<T: DeserializeOwned>(self, message: &[u8]) -> Result<T> {
        Ok(match self {
            Self::Json => serde_json::from_slice(message)?,
            Self::Colyseus => {
                rmp_serde::from_slice(message.strip_prefix(FROM_ROOM).context("no event")?)?
            }
        })
    }
}
