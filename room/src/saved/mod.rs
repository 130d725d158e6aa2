//! A room as a log of records, and the room that a log makes.

mod format;
mod read;
mod write;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Why a log makes no room.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Damaged {
    #[error("a record can't be read: {0}")]
    Unreadable(#[from] postcard::Error),
    #[error("a record doesn't fit the ones before it")]
    Inconsistent,
}

pub(crate) fn append(value: &impl Serialize, log: &mut Vec<u8>) {
    postcard::to_io(value, log).expect("a vector takes any bytes");
}

/// The values in `log`, up to and including the first that can't be read.
pub(crate) fn each<T: DeserializeOwned>(
    mut log: &[u8],
) -> impl Iterator<Item = postcard::Result<T>> {
    std::iter::from_fn(move || {
        let taken = postcard::take_from_bytes(
            Some(std::mem::take(&mut log)).filter(|log| !log.is_empty())?,
        );
        Some(taken.map(|(value, rest)| {
            log = rest;
            value
        }))
    })
}
