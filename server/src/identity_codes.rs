//! Short-lived codes that carry a player's identity to another device.
//!
//! The database has neither a code nor its secret. A row is found by one hash of the code, and holds the
//! secret masked with another.

use std::time::Duration;

use cosweep_protocol::statistics::IdentityCode;
use cosweep_protocol::{ErrorCode, Refusal};
use hmac::{Hmac, KeyInit, Mac};
use rand::seq::IndexedRandom;
use sha2::Sha256;
use uuid::Uuid;

use crate::archive::Archive;
use crate::store::{StoreError, statement};

const LIFETIME: Duration = Duration::from_secs(5 * 60);
/// It leaves out the characters that look like others. Twelve of these make 58 bits.
const ALPHABET: &[u8] = b"23456789ABCDEFGHJKMNPQRSTVWXYZ";
const GROUPS: usize = 3;
const GROUP_LENGTH: usize = 4;

/// A code in upper case, without spaces or hyphens.
struct Code(String);

impl Code {
    fn read(typed: &str) -> Self {
        let characters = typed.chars().filter(|&it| !it.is_whitespace() && it != '-');
        Self(characters.map(|it| it.to_ascii_uppercase()).collect())
    }

    fn hash(&self, purpose: &str) -> Vec<u8> {
        let mac =
            Hmac::<Sha256>::new_from_slice(self.0.as_bytes()).expect("a key may have any length");
        mac.chain_update(purpose).finalize().into_bytes().to_vec()
    }

    fn row_key(&self) -> Vec<u8> {
        self.hash("row")
    }

    /// Masks a secret, or unmasks it. A code is used for one secret only.
    fn mask(&self, secret: Uuid) -> Uuid {
        let mask = self.hash("mask");
        Uuid::from_bytes(std::array::from_fn(|index| secret.as_bytes()[index] ^ mask[index]))
    }
}

pub(crate) async fn share(archive: &Archive, secret: Uuid) -> Result<IdentityCode, StoreError> {
    let character = || char::from(*ALPHABET.choose(&mut rand::rng()).expect("it isn't empty"));
    let group = || std::iter::repeat_with(character).take(GROUP_LENGTH).collect::<String>();
    let written = [(); GROUPS].map(|()| group()).join("-");
    let code = Code::read(&written);
    let sql = "INSERT INTO identity_codes (code_hash, masked_secret, expires) VALUES ($1, $2, $3)";
    let insert = statement!(
        sql,
        code.row_key(),
        code.mask(secret),
        now(archive) + LIFETIME.as_secs() as i64
    );
    archive.tables.execute(vec![insert]).await?;
    Ok(IdentityCode { id: None, code: written, seconds_left: LIFETIME.as_secs() })
}

/// Uses a code up, and returns its secret. Of several claims at once, one succeeds.
pub(crate) async fn claim(archive: &Archive, typed: &str) -> Result<Uuid, Refusal> {
    let wrong = || {
        Refusal::new(
            ErrorCode::BadToken,
            "that code is wrong, used or older than five minutes; make a new one",
        )
    };
    let code = Code::read(typed);
    let sql = "SELECT masked_secret FROM identity_codes WHERE code_hash = $1 AND expires > $2 AND claim IS NULL";
    let found =
        archive.read(statement!(sql, code.row_key(), now(archive)), |[masked]| masked.uuid());
    let masked = found.await?.pop().ok_or_else(wrong)?;

    let claim = Uuid::new_v4();
    let take = "UPDATE identity_codes SET claim = $2, masked_secret = NULL WHERE code_hash = $1 AND claim IS NULL";
    archive.tables.execute(vec![statement!(take, code.row_key(), claim)]).await?;
    let check = "SELECT count(*) FROM identity_codes WHERE code_hash = $1 AND claim = $2";
    let is_first = archive.count(statement!(check, code.row_key(), claim)).await? > 0;
    is_first.then(|| code.mask(masked)).ok_or_else(wrong)
}

pub(crate) async fn expire(archive: &Archive) -> Result<(), StoreError> {
    let delete = statement!("DELETE FROM identity_codes WHERE expires <= $1", now(archive));
    archive.tables.execute(vec![delete]).await
}

fn now(archive: &Archive) -> i64 {
    archive.tables.unix_time().as_secs() as i64
}
