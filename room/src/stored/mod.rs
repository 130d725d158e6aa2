//! The formats that rooms and games are stored in.
//!
//! Stored types are separate from live ones, so that changing a live type can't change what bytes
//! on disk mean. They are encoded with postcard, where the order of fields and variants is the format.
//!
//! - [`format`] is format 2, which is written today.
//! - [`format1`] is what release 0.1.0 wrote, and [`upgrade`] reads it.
//! - [`old_games`] works out the results that the archive of 0.1.0 lacks.

mod convert;
pub(crate) mod format;
pub(crate) mod format1;
mod load;
mod old_games;
mod tournament;
mod upgrade;

use cosweep_protocol::RoomCode;
use rand::CryptoRng;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Room;
use format::{GAME_LOG_HEADER, ROOM_LOG_HEADER, StoredGameLog, StoredRoom};
use load::Loader;
pub use old_games::OldGame;

type DecodeError = postcard::DeserializerError<postcard::UnexpectedEnd, !>;

/// Why stored bytes make no room or game.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Damaged {
    #[error("a record can't be read: {0}")]
    Unreadable(#[from] DecodeError),
    #[error("a record doesn't fit the ones before it")]
    Inconsistent,
}

/// The start of a new log, which holds the whole of `room`.
pub(crate) fn snapshot(room: &Room) -> Vec<u8> {
    let mut log = ROOM_LOG_HEADER.to_vec();
    append(&StoredRoom::from(room), &mut log);
    log
}

/// The room that a log in any format describes.
pub(crate) fn load(code: RoomCode, log: &[u8], rng: &mut dyn CryptoRng) -> Result<Room, Damaged> {
    let Some(log) = log.strip_prefix(ROOM_LOG_HEADER) else {
        let records = each(log).collect::<Result<_, _>>()?;
        let room = upgrade::room(records, rng).and_then(|loader| loader.finish(code));
        return room.ok_or(Damaged::Inconsistent);
    };
    let (snapshot, records) = postcard::take_from_bytes(log)?;
    let mut loader = Loader::new(snapshot, rng).ok_or(Damaged::Inconsistent)?;
    for record in each(records) {
        loader.apply(record?).ok_or(Damaged::Inconsistent)?;
    }
    let mut room = loader.finish(code).ok_or(Damaged::Inconsistent)?;
    room.needs_snapshot = false;
    Ok(room)
}

pub(crate) fn encode_game_log(log: &StoredGameLog) -> Vec<u8> {
    let mut bytes = GAME_LOG_HEADER.to_vec();
    append(log, &mut bytes);
    bytes
}

/// Reads a game log in any format.
pub(crate) fn decode_game_log(bytes: &[u8]) -> Result<StoredGameLog, Damaged> {
    Ok(match bytes.strip_prefix(GAME_LOG_HEADER) {
        Some(bytes) => postcard::from_bytes(bytes)?,
        None => upgrade::game_log(postcard::from_bytes(bytes)?),
    })
}

pub(crate) fn append(value: &impl Serialize, bytes: &mut Vec<u8>) {
    postcard::to_extend(value, bytes).expect("a vector takes any bytes");
}

/// The values in `bytes`, up to and including the first that can't be read.
pub(crate) fn each<T: DeserializeOwned>(
    mut bytes: &[u8],
) -> impl Iterator<Item = Result<T, DecodeError>> {
    std::iter::from_fn(move || {
        let unread = Some(std::mem::take(&mut bytes)).filter(|unread| !unread.is_empty())?;
        Some(postcard::take_from_bytes(unread).map(|(value, rest)| {
            bytes = rest;
            value
        }))
    })
}
