//! How two nodes prove to each other that they can read the cluster's database.
//!
//! The listener sends a random challenge. The caller sends its greeting, which has a random number too,
//! and each then signs both with the secret from the database. So no proof can be used again, at another
//! node, or for another client.

use std::io::{self, ErrorKind};
use std::net::IpAddr;
use std::time::Duration;

use cosweep_protocol::RoomCode;
use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha2::Sha256;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::time::timeout;

const PATIENCE: Duration = Duration::from_secs(2);

/// The client that a connection between nodes is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Visitor {
    pub address: IpAddr,
    /// The room that quick play has picked for it.
    pub quick_room: Option<RoomCode>,
}

#[derive(Serialize, Deserialize)]
struct Greeting {
    nonce: u64,
    /// The id of the node that the caller means.
    to: i64,
    /// `None` if the caller only wants to know that the node is there.
    visitor: Option<Visitor>,
}

pub(super) async fn call(
    stream: &mut (impl AsyncRead + AsyncWrite + Unpin),
    secret: &[u8],
    to: i64,
    visitor: Option<Visitor>,
) -> io::Result<()> {
    let exchange = async {
        let challenge = stream.read_u128().await?;
        let greeting = serde_json::to_vec(&Greeting { nonce: rand::random(), to, visitor })?;
        let proof = sign(secret, "caller", challenge, &greeting).finalize().into_bytes();
        let length = (greeting.len() as u16).to_be_bytes();
        stream.write_all(&[&length[..], &greeting, &proof].concat()).await?;
        check_proof(stream, sign(secret, "listener", challenge, &greeting)).await
    };
    let outcome = timeout(PATIENCE, exchange).await.unwrap_or_else(|late| Err(late.into()));
    outcome.map_err(|error| {
        io::Error::new(
            error.kind(),
            format!("what listens there didn't prove to be that node: {error}"),
        )
    })
}

pub(super) async fn answer(
    stream: &mut (impl AsyncRead + AsyncWrite + Unpin),
    secret: &[u8],
    own_id: i64,
) -> io::Result<Option<Visitor>> {
    let exchange = async {
        let challenge = rand::random();
        stream.write_u128(challenge).await?;
        let mut greeting = vec![0; stream.read_u16().await?.into()];
        stream.read_exact(&mut greeting).await?;
        check_proof(stream, sign(secret, "caller", challenge, &greeting)).await?;
        let Greeting { to, visitor, .. } = serde_json::from_slice(&greeting)?;
        if to != own_id {
            return Err(io::Error::other("the caller means another node"));
        }
        let proof = sign(secret, "listener", challenge, &greeting).finalize().into_bytes();
        stream.write_all(&proof).await.map(|()| visitor)
    };
    timeout(PATIENCE, exchange).await?
}

fn sign(secret: &[u8], role: &str, challenge: u128, greeting: &[u8]) -> Hmac<Sha256> {
    let mac = Hmac::<Sha256>::new_from_slice(secret).expect("HMAC takes a key of any length");
    mac.chain_update(role).chain_update(challenge.to_be_bytes()).chain_update(greeting)
}

async fn check_proof(
    stream: &mut (impl AsyncRead + Unpin),
    expected: Hmac<Sha256>,
) -> io::Result<()> {
    let mut proof = [0; 32];
    stream.read_exact(&mut proof).await?;
    expected
        .verify_slice(&proof)
        .map_err(|_| io::Error::new(ErrorKind::PermissionDenied, "it is no node of this cluster"))
}

#[cfg(test)]
mod tests {
    use tokio::io::duplex;

    use super::*;

    const VISITOR: Option<Visitor> = Some(Visitor {
        address: IpAddr::V4(std::net::Ipv4Addr::new(192, 0, 2, 1)),
        quick_room: None,
    });

    /// What the caller and the listener make of it. The listener is node 7, and knows `b"secret"`.
    async fn meet(secret: &[u8], to: i64) -> (bool, Option<Option<Visitor>>) {
        let (mut near, mut far) = duplex(1024);
        let listener = async move { answer(&mut far, b"secret", 7).await.ok() };
        let (called, answered) = tokio::join!(call(&mut near, secret, to, VISITOR), listener);
        (called.is_ok(), answered)
    }

    #[tokio::test]
    async fn only_a_caller_with_the_secret_who_means_this_node_is_heard() {
        assert_eq!(meet(b"secret", 7).await, (true, Some(VISITOR)));
        assert_eq!(meet(b"guess", 7).await, (false, None));
        assert_eq!(meet(b"secret", 8).await, (false, None));
    }

    #[tokio::test]
    async fn an_impostor_convinces_no_caller_and_gains_nothing_by_replaying_its_greeting() {
        let (mut near, mut impostor) = duplex(1024);
        impostor.write_all(&[1; 16 + 32]).await.unwrap();
        let error = call(&mut near, b"secret", 7, VISITOR).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::PermissionDenied);

        let mut overheard = Vec::with_capacity(1024);
        impostor.read_buf(&mut overheard).await.unwrap();
        impostor.write_all(&overheard).await.unwrap();
        let error = answer(&mut near, b"secret", 7).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::PermissionDenied);
    }
}
