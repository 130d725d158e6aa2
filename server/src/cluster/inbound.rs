//! The owner's end of a forwarded connection.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use cosweep_protocol::event::Refused;
use cosweep_protocol::{Event, MAX_REQUEST_BYTES, Refusal, Request};
use cosweep_socket::{Role, Socket};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::{ASK_AGAIN, LEFT_THE_ROOM, handshake};
use crate::admission::Entry;
use crate::budget::metered;
use crate::client::{Client, decode};
use crate::postgres::LEASE;
use crate::server::Shared;
use crate::store::room_is_out_of_reach;

/// Serves a connection to the port for peers, until a worker has it. It is good for one entry.
pub(crate) async fn serve_peer(
    mut stream: TcpStream,
    from: SocketAddr,
    shared: Arc<Shared>,
) -> Option<()> {
    let directory = &shared.cluster.as_ref()?.directory;
    stream.set_nodelay(true).ok()?;
    let answered = handshake::answer(&mut stream, &directory.secret(), directory.own_id()).await;
    let visitor = answered
        .inspect_err(|error| {
            tracing::debug!(%error, %from, "turned a caller away from the port for peers");
            if error.kind() == ErrorKind::PermissionDenied {
                shared.metrics.count_refusal("peer_proof");
            }
        })
        .ok()?;
    let Some(visitor) = visitor else { return answer_probes(stream).await };

    let mut socket = Socket::new(stream, &[], Role::Server, MAX_REQUEST_BYTES);
    let patience = Duration::from_secs(shared.config.limits.handshake_seconds);
    let request = decode(&timeout(patience, socket.receive()).await.ok()?.ok()?)?.ok()?;
    if directory.check_lease().is_err() {
        return refuse(socket, &request, room_is_out_of_reach()).await;
    }
    let budget = shared.budgets.of(visitor.address);
    let claim = match budget.hold_connection() {
        Ok(claim) => Arc::new(claim),
        Err(exceeded) => return refuse(socket, &request, exceeded.refusal(&shared.metrics)).await,
    };
    let client =
        Client { is_forwarded: true, ..Client::new(socket, visitor.address, claim, &shared) };
    let entry = Entry { request: &request, shared: &shared, quick_room: visitor.quick_room };
    let (returned, cost) = metered(pin!(entry.carry_out(client.detach()?))).await;
    budget.spend(cost);
    let (client, refusal) = returned?;
    refuse(client.attach()?.socket, &request, refusal).await
}

async fn answer_probes(mut stream: TcpStream) -> Option<()> {
    loop {
        let byte = timeout(2 * LEASE, stream.read_u8()).await.ok()?.ok()?;
        stream.write_u8(byte).await.ok()?;
    }
}

async fn refuse(mut socket: Socket<TcpStream>, request: &Request, refusal: Refusal) -> Option<()> {
    if refusal == room_is_out_of_reach() {
        socket.close(ASK_AGAIN, "").await;
    } else {
        socket.outbox.push(&Event::Error(Refused { id: request.id, refusal }).encode());
        send_back(socket).await;
    }
    None
}

/// Tells the client's own node that the client is outside again.
pub(crate) async fn send_back(socket: Socket<TcpStream>) {
    socket.close(LEFT_THE_ROOM, "").await;
}
