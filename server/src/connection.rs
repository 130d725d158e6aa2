//! One WebSocket's life. In a room it goes: take the requests that have come, gather what the client
//! is owed, flush once, repeat.

use std::convert::Infallible;
use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use cosweep_protocol::close;
use cosweep_socket::{Ended, Frames, Socket};
use tokio::net::TcpStream;
use tokio::task::yield_now;
use tokio::time::{Instant, Sleep, sleep, timeout, timeout_at};

use crate::live::{Dismissal, Parting, Seat};
use crate::session::Session;

/// No more requests are taken once this much awaits a flush, so a client that doesn't read only
/// stalls itself.
const BATCH_BYTES: usize = 64 << 10;
/// After this many microseconds of work, other connections have their turn.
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

/// What a seated connection has woken up to.
#[derive(PartialEq, Eq)]
enum Activity {
    Requests,
    News,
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
    pub fn new(socket: Socket<TcpStream>, session: Session) -> Box<Self> {
        Box::new(Self { socket, session, seat: None, pause: None, is_draining: false })
    }

    /// Every idle player costs this future's size, so all that a seated one doesn't need is boxed.
    pub async fn run(mut self: Box<Self>) {
        let mut stopping = self.session.shared.stopping.subscribe();
        let exit = tokio::select! {
            biased;
            Err(exit) = self.serve() => Some(exit),
            _ = stopping.wait_for(|&stopping| stopping) => None,
        };
        Box::pin(self.end(exit)).await;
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
            let (seat, toll) = self.session.knock(&incoming?, &mut self.socket.outbox).await;
            self.pause_for(toll.wait);
            if let Some(seat) = seat {
                return Ok(seat);
            }
            yield_now().await;
        }
        Err(Parting::Dismissed(NOT_IN_ROOM).into())
    }

    /// When draining, the connection is outside as soon as it has all its answers.
    async fn stay(&mut self) -> Result<Infallible, Exit> {
        loop {
            if self.is_draining && !self.seat()?.0.standing.is_owed_answers {
                return Err(Parting::Outside.into());
            }
            if poll_fn(|cx| self.poll_activity(cx)).await? == Activity::Requests {
                // Requests that others have sent already go first, so one write carries all their
                // diffs. On a server with nothing else to do, this takes a microsecond.
                yield_now().await;
                let (seat, outbox) = self.seat()?;
                seat.follow(None, outbox)?;
            }
            poll_fn(|cx| self.socket.poll_flush(cx)).await?;
        }
    }

    fn poll_activity(&mut self, cx: &mut Context<'_>) -> Poll<Result<Activity, Exit>> {
        if !self.is_draining && self.take_requests(cx)? > 0 {
            return Poll::Ready(Ok(Activity::Requests));
        }
        let (seat, outbox) = self.seat()?;
        seat.follow(Some(cx.waker()), outbox)?;
        if outbox.is_empty() { Poll::Pending } else { Poll::Ready(Ok(Activity::News)) }
    }

    /// Takes one batch, and returns how much work that was.
    fn take_requests(&mut self, cx: &mut Context<'_>) -> Result<u64, Exit> {
        let mut work = 0;
        while work < BATCH_WORK
            && self.socket.outbox.len() < BATCH_BYTES
            && self.poll_pause(cx).is_ready()
            && let Some(seat) = self.seat.as_mut().filter(|seat| seat.standing.takes_requests)
            && let Poll::Ready(incoming) = self.socket.poll_receive(cx)?
        {
            let (outcome, toll) = self.session.act(seat, &incoming, &mut self.socket.outbox);
            work += toll.work;
            self.pause_for(toll.wait);
            outcome?;
        }
        Ok(work)
    }

    fn seat(&mut self) -> Result<(&mut Seat, &mut Frames), Parting> {
        Ok((self.seat.as_mut().ok_or(Parting::Outside)?, &mut self.socket.outbox))
    }

    fn pause_for(&mut self, wait: Duration) {
        self.pause = (!wait.is_zero()).then(|| Box::pin(sleep(wait)));
    }

    fn poll_pause(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        if let Some(pause) = &mut self.pause {
            ready!(pause.as_mut().poll(cx));
            self.pause = None;
        }
        Poll::Ready(())
    }

    /// Without an `exit` the server is stopping: no more requests are taken, but all are answered.
    async fn end(mut self: Box<Self>, mut exit: Option<Exit>) {
        if exit.is_none() {
            self.is_draining = true;
            exit = timeout(DRAIN_TIMEOUT, self.stay()).await.ok().and_then(Result::err);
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
