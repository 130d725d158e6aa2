//! The client's end of a forwarded connection. It passes messages both ways, and takes from each side
//! only as much as the other reads. So the owner sees a slow or a flooding client as it is.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Instant;

use cosweep_protocol::{
    Command, ErrorCode, Event, MAX_EVENT_BYTES, Refusal, Request, RoomCode, close,
};
use cosweep_socket::{Ended, HEARTBEAT, Incoming, Role, Socket, Utf8Bytes};
use futures::FutureExt;
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::{MissedTickBehavior, Sleep, interval_at, sleep_until};

use super::handshake::Visitor;
use super::peer::Peer;
use super::{ASK_AGAIN, LEFT_THE_ROOM};
use crate::admission::Returned;
use crate::budget::{Cost, RateLimiter, Stopwatch};
use crate::client::{Client, Closing, Detached};
use crate::live_room::Dismissal;
use crate::metrics::Metrics;
use crate::outside;
use crate::server::Shared;
use crate::store::room_is_out_of_reach;

/// A side isn't read while this much of what it has said is still to be written.
const BUFFER_BYTES: usize = 64 << 10;
/// No error is longer, so a longer answer is a `joined`. Those can be a megabyte, and aren't decoded.
const LONGEST_ERROR: usize = 1 << 10;

/// Passes a request to enter a room on to `peer`, and relays the client if it gets in.
pub(crate) async fn forward(
    peer: &Arc<Peer>,
    request: &Request,
    quick_room: Option<RoomCode>,
    mut client: Detached,
    shared: &Arc<Shared>,
) -> Returned {
    if let Err(exceeded) = client.limiter.pay_for_last_relay() {
        return Some((client, exceeded.refusal(&shared.metrics)));
    }
    let visitor = Visitor { address: client.address, quick_room };
    let (owner, joined) = match ask_to_enter(peer, request, visitor).await {
        Ok(entered) => entered,
        Err(refusal) => return Some((client, refusal)),
    };
    let mut client = client.attach()?;
    client.outside_since = None;
    client.socket.outbox.push(&joined);
    client.limiter.note_relay();
    tokio::spawn(relay(client, owner, Arc::clone(peer), Arc::clone(shared)));
    None
}

/// Returns the connection to the owner, and the `joined` that it has answered with.
async fn ask_to_enter(
    peer: &Peer,
    request: &Request,
    visitor: Visitor,
) -> Result<(Socket<TcpStream>, Utf8Bytes), Refusal> {
    let mut lost = pin!(peer.lost());
    let stream = tokio::select! {
        biased;
        () = &mut lost => None,
        connected = peer.connect(Some(visitor)) => connected.ok(),
    };
    let mut owner =
        Socket::new(stream.ok_or_else(room_is_out_of_reach)?, &[], Role::Client, MAX_EVENT_BYTES);
    owner.queue(request.encode());
    let answer = loop {
        tokio::select! {
            biased;
            incoming = owner.receive() => match incoming {
                Ok(Incoming::Text(answer)) => break answer,
                Ok(_) => {}
                // A node that is stopping answers all that it has carried out.
                Err(Ended::Closed { code: ASK_AGAIN | close::RESTARTING, .. }) => return Err(room_is_out_of_reach()),
                Err(_) => return Err(no_answer(request)),
            },
            () = &mut lost => return Err(no_answer(request)),
        }
    };
    match (answer.len() <= LONGEST_ERROR).then(|| Event::decode(&answer)) {
        Some(Ok(Some(Event::Error(refused)))) => Err(refused.refusal),
        _ => Ok((owner, answer)),
    }
}

/// The owner may have carried the request out. A `join` isn't repeated, since its member would then be in
/// the room twice. A `create` or a `quick` goes elsewhere, and may leave a room or a seat behind to expire.
fn no_answer(request: &Request) -> Refusal {
    match request.command {
        Command::Join(_) => {
            Refusal::new(ErrorCode::Overloaded, "the room didn't answer; try again")
        }
        _ => room_is_out_of_reach(),
    }
}

async fn relay(
    mut client: Box<Client>,
    owner: Socket<TcpStream>,
    peer: Arc<Peer>,
    shared: Arc<Shared>,
) {
    let metrics = &shared.metrics;
    let Client { socket, limiter, stopping, .. } = &mut *client;
    let mut relay = Relay { client: socket, limiter, owner, metrics, pause: None, ending: None };
    metrics.forwarded_connections.inc();
    let owners_end = relay.pass_messages(&peer, stopping).await;
    metrics.forwarded_connections.dec();

    drop(relay.owner);
    match (owners_end, relay.ending) {
        (_, Some(Ending::Close(closing))) => client.close(closing, metrics).await,
        (Some(Ended::Closed { code: LEFT_THE_ROOM, .. }), _) => outside::take_back(client, &shared),
        (Some(Ended::Closed { code, reason }), _) => client.socket.close(code, &reason).await,
        _ => client.close(Closing::ByServer(Dismissal::OWNER_LOST), metrics).await,
    }
}

struct Relay<'a> {
    client: &'a mut Socket<TcpStream>,
    limiter: &'a mut RateLimiter,
    owner: Socket<TcpStream>,
    metrics: &'a Metrics,
    /// The client has sent too much, and is read again after this.
    pause: Option<Pin<Box<Sleep>>>,
    /// Once this is set the client isn't read, and the owner's last answers are awaited.
    ending: Option<Ending>,
}

enum Ending {
    /// Whatever the client has sent after its `leave` is for this node again.
    Leave,
    Close(Closing),
}

impl Relay<'_> {
    /// Returns how the owner ended the connection, if it did.
    async fn pass_messages(
        &mut self,
        peer: &Peer,
        stopping: &mut watch::Receiver<bool>,
    ) -> Option<Ended> {
        let mut stop = pin!(stopping.wait_for(|&is_stopping| is_stopping).map(drop).fuse());
        let mut lost = pin!(peer.lost());
        let mut heartbeat = interval_at((Instant::now() + HEARTBEAT).into(), HEARTBEAT);
        heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        poll_fn(|cx| {
            if stop.poll_unpin(cx).is_ready() {
                self.end(Ending::Close(Closing::ByServer(Dismissal::RESTARTING)));
            }
            while heartbeat.poll_tick(cx).is_ready() {
                if !self.beat() {
                    return Poll::Ready(None);
                }
            }
            match self.poll_both_ways(cx) {
                Poll::Pending => lost.poll_unpin(cx).map(|()| None),
                ended => ended,
            }
        })
        .await
    }

    fn poll_both_ways(&mut self, cx: &mut Context<'_>) -> Poll<Option<Ended>> {
        loop {
            while self.reads_owner()
                && let Poll::Ready(incoming) = self.owner.poll_receive(cx)
            {
                match incoming {
                    Ok(Incoming::Text(event)) => self.client.outbox.push(&event),
                    Ok(_) => {}
                    Err(ended) => return Poll::Ready(Some(ended)),
                }
            }
            self.take_requests(cx);
            let was_reading = (self.reads_owner(), self.reads_client());
            // If this fails, reading tells why, after what the owner has said already.
            _ = self.owner.poll_flush(cx);
            if let Poll::Ready(Err(cause)) = self.client.poll_flush(cx) {
                self.ending = Some(Ending::Close(Closing::ByPeer(cause)));
                return Poll::Ready(None);
            }
            self.pause.take_if(|pause| pause.poll_unpin(cx).is_ready());
            if was_reading == (self.reads_owner(), self.reads_client()) {
                return Poll::Pending;
            }
        }
    }

    fn take_requests(&mut self, cx: &mut Context<'_>) {
        let stopwatch = Stopwatch::start();
        while self.reads_client()
            && let Poll::Ready(incoming) = self.client.poll_receive(cx)
        {
            match incoming {
                Ok(Incoming::Text(text)) => {
                    let is_leave =
                        Request::decode(&text).is_ok_and(|it| it.command == Command::Leave);
                    self.owner.queue(text);
                    if is_leave {
                        self.end(Ending::Leave);
                    }
                }
                Ok(Incoming::Binary(bytes)) => self.owner.queue_binary(bytes),
                Ok(Incoming::Control) => {}
                Err(cause) => self.end(Ending::Close(Closing::ByPeer(cause))),
            }
        }
        let now = Instant::now();
        self.limiter.pay(Cost::of_time(stopwatch.stop(now)), now, self.metrics);
        if let Some(end) = self.limiter.paused_until.take().filter(|_| self.pause.is_none()) {
            self.pause = Some(Box::pin(sleep_until(end.into())));
        }
    }

    /// Sends the owner a close frame. The owner answers all earlier requests, and then closes too. If a
    /// `leave` has failed, the owner echoes this code, which tells the client to resume.
    fn end(&mut self, ending: Ending) {
        if self.ending.replace(ending).is_none() {
            self.owner.queue_close(close::INTERNAL_ERROR, "");
        }
    }

    /// Returns whether both sides are alive. A side that isn't being read can't be heard to answer.
    fn beat(&mut self) -> bool {
        let is_clients_turn = self.reads_client() || !self.reads_owner();
        if is_clients_turn && let Err(cause) = self.client.beat() {
            self.ending = Some(Ending::Close(Closing::ByPeer(cause)));
            return false;
        }
        !self.reads_owner() || self.owner.beat().is_ok()
    }

    fn reads_owner(&self) -> bool {
        self.client.outbox.len() < BUFFER_BYTES
    }

    fn reads_client(&self) -> bool {
        self.ending.is_none() && self.pause.is_none() && self.owner.outbox.len() < BUFFER_BYTES
    }
}
