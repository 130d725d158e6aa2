//! Another node, and whether this one can reach it.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::handshake::{self, Visitor};
use crate::postgres::{Directory, LEASE, Member};

const PROBE_INTERVAL: Duration = Duration::from_millis(500);
/// A peer that has been silent for this long is given no new work.
const DOUBTFUL_AFTER: Duration = Duration::from_secs(1);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
/// The kernel would grow the buffer to many megabytes, and hide a stalled client's backlog from the owner.
const RECEIVE_BUFFER_BYTES: u32 = 256 << 10;

pub(crate) struct Peer {
    id: i64,
    address: String,
    directory: Directory,
    /// The rooms that the peer last reported, plus the new rooms sent to it since.
    rooms: AtomicU64,
    state: watch::Sender<State>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Answering,
    Doubtful,
    /// It hasn't answered for as long as a lease lasts.
    Unreachable,
    /// Its lease has ended.
    Left,
}

impl Peer {
    /// Starts to probe it, until it leaves the cluster.
    pub(super) fn watch(member: &Member, directory: &Directory) -> Arc<Self> {
        let peer = Arc::new(Self {
            id: member.id,
            address: member.address.clone(),
            directory: directory.clone(),
            rooms: AtomicU64::new(member.owned_rooms),
            state: watch::Sender::new(State::Answering),
        });
        let (watched, known_since, mut members) =
            (Arc::clone(&peer), Instant::now(), directory.members());
        tokio::spawn(async move {
            let left = members.wait_for(|members| {
                members.asked_at > known_since && members.nodes.iter().all(|it| it.id != watched.id)
            });
            tokio::select! {
                _ = left => {}
                never = watched.keep_probing() => never,
            }
            watched.state.send_replace(State::Left);
        });
        peer
    }

    async fn keep_probing(&self) -> ! {
        let mut connection = None;
        let mut last_answer = Instant::now();
        loop {
            let was_unreachable = self.is_unreachable();
            let mut probe = pin!(self.probe(connection.take()));
            let probed = if let Ok(probed) = timeout(DOUBTFUL_AFTER, &mut probe).await {
                probed
            } else {
                if !was_unreachable {
                    self.set_state(State::Doubtful);
                }
                probe.await
            };
            match probed {
                Ok(stream) => {
                    if was_unreachable {
                        tracing::info!(node = self.id, "can reach a node again");
                    }
                    (connection, last_answer) = (Some(stream), Instant::now());
                    self.set_state(State::Answering);
                }
                Err(_) if last_answer.elapsed() < LEASE => self.set_state(State::Doubtful),
                Err(_) if was_unreachable => {}
                Err(error) => {
                    tracing::warn!(%error, node = self.id, address = self.address, "can't reach a node; if it is running, check its --peer-listen and --peer-address");
                    self.set_state(State::Unreachable);
                }
            }
            sleep(PROBE_INTERVAL).await;
        }
    }

    /// Has the node echo a byte. The connection is kept, so that a node that has run out of file
    /// descriptors isn't taken for dead.
    async fn probe(&self, connection: Option<TcpStream>) -> io::Result<TcpStream> {
        let Some(mut stream) = connection else { return self.connect(None).await };
        stream.write_u8(0).await?;
        timeout(LEASE, stream.read_u8()).await??;
        Ok(stream)
    }

    /// Every relay to the peer watches this state, so only a real change may wake the relays.
    fn set_state(&self, state: State) {
        self.state.send_if_modified(|old| std::mem::replace(old, state) != state);
    }

    pub(super) async fn connect(&self, visitor: Option<Visitor>) -> io::Result<TcpStream> {
        let stream =
            timeout(CONNECT_TIMEOUT, TcpStream::connect(&self.address)).await??.into_std()?;
        // Only a `TcpSocket` has this option, so it is set through a second handle.
        TcpSocket::from_std_stream(stream.try_clone()?)
            .set_recv_buffer_size(RECEIVE_BUFFER_BYTES)?;
        let mut stream = TcpStream::from_std(stream)?;
        stream.set_nodelay(true)?;
        handshake::call(&mut stream, &self.directory.secret(), self.id, visitor).await?;
        Ok(stream)
    }

    /// Ends once there is no point in waiting for the node.
    pub(super) async fn lost(&self) {
        _ = self
            .state
            .subscribe()
            .wait_for(|it| matches!(it, State::Unreachable | State::Left))
            .await;
    }

    pub fn is_answering(&self) -> bool {
        *self.state.borrow() == State::Answering
    }

    pub(super) fn is_unreachable(&self) -> bool {
        *self.state.borrow() == State::Unreachable
    }

    pub(super) fn has_left(&self) -> bool {
        *self.state.borrow() == State::Left
    }

    pub(super) fn rooms(&self) -> u64 {
        self.rooms.load(Relaxed)
    }

    pub(super) fn set_rooms(&self, rooms: u64) {
        self.rooms.store(rooms, Relaxed);
    }
}
