//! The code that names a room.

use std::fmt;
use std::str::FromStr;

use rand::CryptoRng;
use rand::seq::IndexedRandom;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ErrorCode, Refusal};

/// No 0, 1, I, L or O, which are mistaken for each other, and no U, which sounds like "you".
const ALPHABET: &[u8; 30] = b"23456789ABCDEFGHJKMNPQRSTVWXYZ";

/// Eight random letters and digits: 39 bits, and the only key to an unlisted room.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String")]
pub struct RoomCode([u8; 8]);

impl RoomCode {
    /// Draws a code.
    pub fn random(rng: &mut impl CryptoRng) -> Self {
        Self(std::array::from_fn(|_| *ALPHABET.choose(rng).expect("the alphabet isn't empty")))
    }
}

impl FromStr for RoomCode {
    type Err = Refusal;

    /// Takes a code as people pass it on: in any letter case, grouped by spaces or hyphens.
    fn from_str(text: &str) -> Result<Self, Refusal> {
        let mut code = text.to_ascii_uppercase();
        code.retain(|c| c != '-' && !c.is_whitespace());
        match <[u8; 8]>::try_from(code.as_bytes()) {
            Ok(code) if code.iter().all(|symbol| ALPHABET.contains(symbol)) => Ok(Self(code)),
            _ => Err(Refusal::new(
                ErrorCode::NoSuchRoom,
                "a room's code is 8 letters and digits, none of them 0, 1, I, L, O or U",
            )),
        }
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(&self.0))
    }
}

impl TryFrom<String> for RoomCode {
    type Error = Refusal;

    fn try_from(text: String) -> Result<Self, Refusal> {
        text.parse()
    }
}

impl From<RoomCode> for String {
    fn from(code: RoomCode) -> Self {
        code.to_string()
    }
}
