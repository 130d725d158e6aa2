//! One WebSocket's life. In a room it goes: take the requests that have come, gather what the client
//! is owed, flush once, repeat.

use std::convert::Infallible;
use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use cosweep_protocol::close;
use cosweep_socket::{Ended, Socket};
use tokio::net::TcpStream;
use tokio::task::yield_now;
use tokio::time::{Instant, Sleep, sleep, timeout, timeout_at};

use crate::budget::Bill;
use crate::live::{Dismissal, Parting, Seat};
use crate::session::Session;

/// After this many microseconds of work, a connection must flush and let others have their turn.
/// A client that doesn't read so only stalls itself.
const BATCH_WORK: u64 = 400;
/// How long a stopping server waits for the answers that a client is owed.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(2);

const RESTARTING: Dismissal =
    Dismissal { code: close::RESTARTING, reason: "the server is stopping" };
const NOT_IN_ROOM: Dismissal =
    Dismissal { code: close::NOT_IN_ROOM, reason: "too long outside a room" };

enum Exit {
    Ended(Ended),
    Parted(Parting),
}

impl From<Ended> for Exit {
    fn from(cause: Ended) -> Self {
        Self::Ended(cause)
    }
}

impl From<Parting> for Exit {
    fn from(parting: Parting) -> Self {
        Self::Parted(parting)
    }
}

pub(crate) struct Connection {
    socket: Socket<TcpStream>,
    session: Session,
    seat: Option<Seat>,
    /// Until it ends, requests stay unread. A flood so backs up into its sender, and none is lost.
    pause: Option<Pin<Box<Sleep>>>,
    is_draining: bool,
}

impl Connection {
    pub fn new(socket: Socket<TcpStream>, session: Session) -> Self {
        Self { socket, session, seat: None, pause: None, is_draining: false }
    }

    /// Every idle player costs this future's size, so all that a seated one doesn't need is boxed.
    #[expect(clippy::manual_async_fn, reason = "an async fn would hold `self` twice")]
    pub fn run(mut self) -> impl Future<Output = ()> {
        async move {
            let mut stopping = self.session.shared.stopping.subscribe();
            let exit = tokio::select! {
                biased;
                Err(exit) = self.serve() => Some(exit),
                _ = stopping.wait_for(|&stopping| stopping) => None,
            };
            Box::pin(self.end(exit)).await;
        }
    }

    async fn serve(&mut self) -> Result<Infallible, Exit> {
        loop {
            self.seat = Some(Box::pin(self.wait_outside()).await?);
            match self.stay().await {
                Err(Exit::Parted(Parting::Outside)) => self.seat = None,
                exit => return exit,
            }
        }
    }

    async fn wait_outside(&mut self) -> Result<Seat, Exit> {
        let deadline =
            Instant::now() + Duration::from_secs(self.session.shared.config.limits.join_seconds);
        while Instant::now() < deadline {
            poll_fn(|cx| self.socket.poll_flush(cx)).await?;
            poll_fn(|cx| self.poll_pause(cx)).await;
            let Ok(incoming) = timeout_at(deadline, self.socket.receive()).await else { break };
            let (seat, cost) =
                self.session.act_outside_room(&incoming?, &mut self.socket.outbox).await;
            let mut bill = Bill::default();
            bill.add(cost);
            self.pay(bill);
            if let Some(seat) = seat {
                return Ok(seat);
            }
            yield_now().await;
        }
        Err(Parting::Dismissed(NOT_IN_ROOM).into())
    }

    async fn stay(&mut self) -> Result<Infallible, Exit> {
        loop {
            poll_fn(|cx| self.poll_exchange(cx)).await?;
            yield_now().await;
        }
    }

    /// Ready when it has stopped with requests still to read.
    fn poll_exchange(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), Exit>> {
        ready!(self.socket.poll_flush(cx))?;
        let mut bill = Bill::default();
        let batch = if self.is_draining { Poll::Pending } else { self.poll_batch(cx, &mut bill) };
        self.pay(bill);
        let may_have_more = batch?.is_ready();
        let seat = self.seat.as_mut().ok_or(Parting::Outside)?;
        seat.follow(cx.waker(), &mut self.socket.outbox)?;
        if self.is_draining && !seat.standing.is_owed_answers {
            return Poll::Ready(Err(Parting::Dismissed(RESTARTING).into()));
        }
        ready!(self.socket.poll_flush(cx))?;
        if may_have_more && seat.standing.takes_requests {
            Poll::Ready(Ok(()))
        } else {
            Poll::Pending
        }
    }

    /// Carries out requests until there are none, or the batch or the seat takes no more.
    fn poll_batch(&mut self, cx: &mut Context<'_>, bill: &mut Bill) -> Poll<Result<(), Ended>> {
        ready!(self.poll_pause(cx));
        while bill.work < BATCH_WORK
            && let Some(seat) = self.seat.as_mut().filter(|seat| seat.standing.takes_requests)
        {
            bill.add(match ready!(self.session.poll_solver(cx, seat)) {
                Some(cost) => cost,
                None => self.session.act(seat, &ready!(self.socket.poll_receive(cx))?),
            });
        }
        Poll::Ready(Ok(()))
    }

    fn pay(&mut self, bill: Bill) {
        if bill.requests > 0 {
            let wait = self.session.pay(bill);
            self.pause = (!wait.is_zero()).then(|| Box::pin(sleep(wait)));
        }
    }

    fn poll_pause(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        if let Some(pause) = &mut self.pause {
            ready!(pause.as_mut().poll(cx));
            self.pause = None;
        }
        Poll::Ready(())
    }

    /// Without an `exit` the server is stopping: no more requests are taken, but all are answered.
    async fn end(mut self, mut exit: Option<Exit>) {
        if exit.is_none() {
            self.is_draining = true;
            exit = timeout(DRAIN_TIMEOUT, self.stay()).await.ok().and_then(Result::err);
        }
        // The requests just before a close still get their answers.
        if let (Some(Exit::Ended(_)), Some(seat)) = (&exit, &mut self.seat) {
            _ = seat.look(&mut self.socket.outbox);
        }
        // The room learns of it now, not after the closing handshake.
        self.seat = None;
        let Dismissal { code, reason } = match exit {
            Some(Exit::Ended(cause)) => return self.socket.close_after(&cause).await,
            Some(Exit::Parted(Parting::Dismissed(why))) => why,
            _ => RESTARTING,
        };
        self.session.shared.metrics.count_dismissal(code);
        tracing::debug!(code, reason, "closing a connection");
        self.socket.close(code, reason).await;
    }
}
