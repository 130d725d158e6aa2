//! One WebSocket's life. In a room it goes: take the requests that have come, gather what the client
//! is owed, flush once, repeat.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use cosweep_protocol::close;
use cosweep_socket::{Ended, Socket};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, timeout, timeout_at};

use crate::live::{Dismissal, Parting, Seat};
use crate::session::{Session, Toll};

/// No more requests are taken once this much awaits a flush, so a client that doesn't read only
/// stalls itself.
const BATCH_BYTES: usize = 64 << 10;
/// After this many microseconds of work, other connections have their turn.
const TURN_WORK: u64 = 400;
/// How long a stopping server waits for the answers that a client is owed.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(2);

const RESTARTING: Dismissal =
    Dismissal { code: close::RESTARTING, reason: "the server is stopping" };
const NOT_IN_ROOM: Dismissal =
    Dismissal { code: close::NOT_IN_ROOM, reason: "too long outside a room" };

enum Exit {
    Ended(Ended),
    Dismissed(Dismissal),
}

impl From<Ended> for Exit {
    fn from(cause: Ended) -> Self {
        Self::Ended(cause)
    }
}

struct Connection {
    socket: Socket<TcpStream>,
    session: Session,
    seat: Option<Seat>,
    /// Until it ends, requests stay unread. A flood so backs up into its sender, and none is lost.
    pause: Option<Pin<Box<dyn Future<Output = ()> + Send>>>,
    work_this_turn: u64,
    is_draining: bool,
}

pub(crate) async fn run(socket: Socket<TcpStream>, session: Session) {
    let (mut stopping, metrics) =
        (session.shared.stopping.subscribe(), session.shared.metrics.clone());
    let mut connection = Connection {
        socket,
        session,
        seat: None,
        pause: None,
        work_this_turn: 0,
        is_draining: false,
    };
    let exit = tokio::select! {
        biased;
        Err(exit) = connection.serve() => Some(exit),
        _ = stopping.wait_for(|&stopping| stopping) => None,
    };
    let exit = match exit {
        Some(exit) => exit,
        None => Box::pin(connection.drain()).await,
    };
    // The room learns of it now, not after the closing handshake.
    drop(connection.seat);
    match exit {
        Exit::Ended(cause) => Box::pin(connection.socket.close_after(&cause)).await,
        Exit::Dismissed(Dismissal { code, reason }) => {
            metrics.count_dismissal(code);
            tracing::debug!(code, reason, "closing a connection");
            Box::pin(connection.socket.close(code, reason)).await;
        }
    }
}

impl Connection {
    async fn serve(&mut self) -> Result<std::convert::Infallible, Exit> {
        loop {
            // Boxed, so that a seated connection doesn't carry its weight.
            self.seat = Some(Box::pin(self.wait_outside()).await?);
            poll_fn(|cx| self.poll_seated(cx)).await?;
            self.seat = None;
        }
    }

    async fn wait_outside(&mut self) -> Result<Seat, Exit> {
        let deadline =
            Instant::now() + Duration::from_secs(self.session.shared.config.limits.join_seconds);
        loop {
            poll_fn(|cx| self.socket.poll_flush(cx)).await?;
            poll_fn(|cx| self.poll_pause(cx)).await;
            let incoming = timeout_at(deadline, self.socket.receive()).await;
            let incoming = incoming.map_err(|_| Exit::Dismissed(NOT_IN_ROOM))??;
            let (seat, toll) =
                self.session.knock(&incoming, &mut |text| self.socket.queue(text)).await;
            self.pay(&toll);
            if let Some(seat) = seat {
                return Ok(seat);
            }
            if deadline <= Instant::now() {
                return Err(Exit::Dismissed(NOT_IN_ROOM));
            }
        }
    }

    /// Ready once the connection is outside again or, when draining, has all its answers.
    fn poll_seated(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), Exit>> {
        loop {
            ready!(self.socket.poll_flush(cx))?;
            let has_more = match self.exchange(cx)? {
                Ok(has_more) => has_more,
                Err(Parting::Outside) => return Poll::Ready(Ok(())),
                Err(Parting::Dismissed(why)) => return Poll::Ready(Err(Exit::Dismissed(why))),
            };
            if self.is_draining
                && self.seat.as_ref().is_none_or(|seat| !seat.standing.is_owed_answers)
            {
                return Poll::Ready(Ok(()));
            }
            ready!(self.socket.poll_flush(cx))?;
            if !has_more {
                return Poll::Pending;
            }
        }
    }

    /// Takes one batch of requests. Returns whether more may be read right after a flush.
    fn exchange(&mut self, cx: &mut Context<'_>) -> Result<Result<bool, Parting>, Ended> {
        let mut is_waiting = self.is_draining;
        while !is_waiting && self.socket.unflushed_bytes() < BATCH_BYTES {
            let is_paused = self.poll_pause(cx).is_pending();
            let Some(seat) = self.seat.as_mut().filter(|seat| seat.standing.takes_requests) else {
                break;
            };
            let incoming = if is_paused { Poll::Pending } else { self.socket.poll_receive(cx)? };
            let Poll::Ready(incoming) = incoming else {
                (is_waiting, self.work_this_turn) = (true, 0);
                break;
            };
            let (outcome, toll) =
                self.session.act(seat, &incoming, &mut |text| self.socket.queue(text));
            self.pay(&toll);
            if let Err(parting) = outcome {
                return Ok(Err(parting));
            }
        }
        let Some(seat) = &mut self.seat else { return Ok(Err(Parting::Outside)) };
        let followed = seat.follow(cx.waker(), &mut |text| self.socket.queue(text));
        Ok(followed.map(|()| !is_waiting && seat.standing.takes_requests))
    }

    fn pay(&mut self, toll: &Toll) {
        self.work_this_turn += toll.work;
        if !toll.wait.is_zero() {
            self.pause = Some(Box::pin(sleep(toll.wait)));
        } else if self.work_this_turn >= TURN_WORK {
            self.pause = Some(Box::pin(tokio::task::yield_now()));
        }
    }

    fn poll_pause(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        if let Some(pause) = &mut self.pause {
            ready!(pause.as_mut().poll(cx));
            (self.pause, self.work_this_turn) = (None, 0);
        }
        Poll::Ready(())
    }

    /// Takes no more requests, but answers those that it has.
    async fn drain(&mut self) -> Exit {
        self.is_draining = true;
        match timeout(DRAIN_TIMEOUT, poll_fn(|cx| self.poll_seated(cx))).await {
            Ok(Err(exit)) => exit,
            _ => Exit::Dismissed(RESTARTING),
        }
    }
}
