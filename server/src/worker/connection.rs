//! A connection inside a room. Its task reads requests and hands them to the room. What it is owed is
//! written when the worker flushes that room.

use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Context, Poll, Waker, ready};
use std::time::{Duration, Instant};

use cosweep_protocol::event::Refused;
use cosweep_protocol::request::Restart;
use cosweep_protocol::{BoardSpec, Command, Refusal, Request};
use cosweep_room::SolverResult;
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use tokio::task::yield_now;
use tokio::time::sleep_until;

use super::Worker;
use super::owned_room::{OwnedRoom, RoomRef};
use crate::budget::{Cost, Exceeded, LARGE_BOARD, Reservation, Stopwatch};
use crate::client::{Client, Closing, decode};
use crate::live_room::{ConnectionId, Dismissal, Exit, LiveRoom};
use crate::solver_pool::Lane;
use crate::{cluster, outside};

/// After this much work, a connection lets the others have their turn.
const TURN: Duration = Duration::from_micros(400);
/// What the kernel takes to write a turn's answers, about.
const WRITE_TIME: Duration = Duration::from_micros(5);
/// No person sends a request this soon after their last.
const PROGRAM_PACE: Duration = Duration::from_millis(20);

pub(super) struct Connection {
    id: ConnectionId,
    client: Client,
    task: Waker,
    /// A pause, or a request that needs the solver or the database first. Later requests stay unread, to
    /// keep their order.
    waiting: Option<LocalBoxFuture<'static, Option<Prepared>>>,
    state: State,
    last_request: Instant,
    /// The socket takes no more for now. Nothing is read meanwhile, so a client that doesn't read
    /// only stalls itself.
    is_blocked: bool,
    /// Its task waits for a commit, and the next flush wakes it.
    awaits_commit: bool,
}

type Prepared = (Request, Result<Option<SolverResult>, Refusal>);

enum State {
    Open,
    /// It takes no more requests, and closes once those that it carried out are answered.
    Draining(Closing),
    /// Its stay is over. Without a reason to close, it goes on outside the room.
    Over(Option<Closing>),
}

/// The parts of a room that a request can touch.
struct Surroundings<'a> {
    live: &'a mut LiveRoom,
    reservation: &'a mut Option<Reservation>,
    worker: &'a Worker,
}

/// A connection's task. Every idle player costs this future's size, so its end is boxed.
pub(super) async fn run(room: RoomRef, id: ConnectionId) {
    loop {
        let turn = |cx: &mut Context<'_>| {
            room.with(|OwnedRoom { live, reservation, worker, connections, .. }| {
                let Some(connection) = &mut connections[id] else { return Poll::Ready(false) };
                connection.poll_turn(cx, &mut Surroundings { live, reservation, worker })
            })
        };
        if !poll_fn(|cx| turn(cx).unwrap_or(Poll::Ready(true))).await {
            return Box::pin(leave(room, id)).await;
        }
        yield_now().await;
    }
}

async fn leave(room: RoomRef, id: ConnectionId) {
    let removed =
        room.with(|room| Some((room.connections[id].take()?, Arc::clone(&room.worker.shared))));
    let Some((connection, shared)) = removed.flatten() else { return };
    let (mut client, state) = (Box::new(connection.client), connection.state);
    // The room learns of it now, not after the closing handshake.
    room.with(|room| {
        let stopwatch = Stopwatch::start();
        room.live.disconnect(id, stopwatch.0);
        let now = Instant::now();
        client.limiter.pay(
            Cost { time: stopwatch.stop(now), ..room.live.take_cost() },
            now,
            &shared.metrics,
        );
    });
    drop(room);
    match state {
        State::Over(Some(closing)) => client.close(closing, &shared.metrics).await,
        _ => outside::take_back(client, &shared),
    }
}

impl Connection {
    pub fn new(id: ConnectionId, client: Client, now: Instant) -> Self {
        Self {
            id,
            client,
            task: Waker::noop().clone(),
            waiting: None,
            state: State::Open,
            last_request: now,
            is_blocked: false,
            awaits_commit: false,
        }
    }

    pub fn wake(&self) {
        self.task.wake_by_ref();
    }

    /// Writes all that the connection is owed, or as much as its socket takes.
    pub fn flush(&mut self, live: &mut LiveRoom) {
        if !self.is_blocked && !matches!(self.state, State::Over(_)) {
            match live.read(self.id, &mut self.client.socket.outbox) {
                Ok(()) => self.write(),
                Err(exit) => self.end(match exit {
                    Exit::Outside => None,
                    Exit::Close(dismissal) => Some(Closing::ByServer(dismissal)),
                }),
            }
        }
        if std::mem::take(&mut self.awaits_commit) {
            self.wake();
        }
    }

    /// Pings a quiet client, and gives up a silent one.
    pub fn beat(&mut self, live: &mut LiveRoom) {
        // A pong can't be heard while the server isn't reading.
        let is_listening = self.waiting.is_none() && !self.awaits_commit;
        if is_listening || self.is_blocked {
            match self.client.socket.beat() {
                Ok(()) => self.flush(live),
                Err(cause) => self.end(Some(Closing::ByPeer(cause))),
            }
        }
    }

    fn write(&mut self) {
        match self.client.socket.poll_flush(&mut Context::from_waker(&self.task)) {
            Poll::Ready(Err(cause)) => self.end(Some(Closing::ByPeer(cause))),
            progress => self.is_blocked = progress.is_pending(),
        }
    }

    fn end(&mut self, closing: Option<Closing>) {
        self.state = match std::mem::replace(&mut self.state, State::Open) {
            State::Draining(first @ Closing::ByPeer(_)) | State::Over(Some(first)) => {
                State::Over(Some(first))
            }
            _ => State::Over(closing),
        };
        self.wake();
    }

    /// Ready with `true` if it has more to do after the others' turns, and with `false` if its stay is over.
    fn poll_turn(&mut self, cx: &mut Context<'_>, room: &mut Surroundings<'_>) -> Poll<bool> {
        self.task.clone_from(cx.waker());
        if self.is_blocked && !matches!(self.state, State::Over(_)) {
            self.write();
            self.flush(room.live);
        }
        if let State::Open = self.state {
            if room.worker.is_stopping.get() {
                self.state = State::Draining(Closing::ByServer(Dismissal::RESTARTING));
            } else if !self.is_blocked && self.take_turn(cx, room) {
                return Poll::Ready(true);
            }
        }
        if let State::Draining(_) = self.state {
            self.flush(room.live);
            self.awaits_commit = room.live.owes_answers_to(self.id);
            if !self.awaits_commit && !self.is_blocked {
                self.state = match std::mem::replace(&mut self.state, State::Open) {
                    State::Draining(closing) => State::Over(Some(closing)),
                    over => over,
                };
            }
        }
        if let State::Over(_) = self.state { Poll::Ready(false) } else { Poll::Pending }
    }

    /// Carries out the requests that have come, and pays for them. Returns whether time ran out first.
    fn take_turn(&mut self, cx: &mut Context<'_>, room: &mut Surroundings<'_>) -> bool {
        let stopwatch = Stopwatch::start();
        let mut now = stopwatch.0;
        let turn_ends = now + TURN;
        let mut requests = 0;
        while now < turn_ends
            && let Poll::Ready(is_request) = self.poll_request(cx, room, now)
        {
            requests += u64::from(is_request);
            now = Instant::now();
        }
        if requests > 0 {
            room.worker.requests.inc_by(requests);
            let previous = std::mem::replace(&mut self.last_request, now);
            if now < previous + PROGRAM_PACE && room.live.owes_answers_to(self.id) {
                room.worker.commits.hurry();
            }
        } else {
            // Reading a part of a message took time too.
            now = Instant::now();
        }
        let time = stopwatch.stop(now) + WRITE_TIME;
        self.client.limiter.pay(
            Cost { time, ..room.live.take_cost() },
            now,
            &room.worker.shared.metrics,
        );
        if !self.client.socket.outbox.is_empty() {
            // These are pongs.
            self.write();
        }
        now >= turn_ends
    }

    /// Deals with one message, or one result of the solver. Returns whether it was a new request.
    fn poll_request(
        &mut self,
        cx: &mut Context<'_>,
        room: &mut Surroundings<'_>,
        now: Instant,
    ) -> Poll<bool> {
        self.awaits_commit = !room.live.takes_requests_from(self.id);
        if self.awaits_commit {
            return Poll::Pending;
        }
        if self.waiting.is_none()
            && let Some(end) = self.client.limiter.paused_until.take()
        {
            self.waiting = Some(sleep_until(end.into()).map(|()| None).boxed_local());
        }
        if let Some(waiting) = &mut self.waiting {
            let solved = ready!(waiting.poll_unpin(cx));
            self.waiting = None;
            match solved {
                Some((request, Ok(solved))) => self.carry_out(request, solved, room, now),
                Some((Request { id, .. }, Err(refusal))) => {
                    room.live.refuse(self.id, Refused { id, refusal });
                }
                None => {}
            }
            return Poll::Ready(false);
        }
        match ready!(self.client.socket.poll_receive(cx)).map(|incoming| decode(&incoming)) {
            Ok(Some(Ok(request))) => self.begin(request, room, now),
            Ok(Some(Err(refused))) => room.live.refuse(self.id, refused),
            Ok(None) => return Poll::Ready(false),
            Err(cause) => {
                self.state = State::Draining(Closing::ByPeer(cause));
                return Poll::Pending;
            }
        }
        Poll::Ready(true)
    }

    /// In a cluster, a board that grows needs fresh figures for the quotas first.
    fn begin(&mut self, request: Request, room: &mut Surroundings<'_>, now: Instant) {
        if let Command::Restart(Restart { board: Some(board), .. }) = &request.command
            && let Some(reservation) = &room.reservation
            && reservation.is_too_small_for(board.area())
            && room.worker.shared.cluster.is_some()
        {
            let payer = Arc::clone(reservation.payer().unwrap_or(&self.client.limiter.budget));
            let shared = Arc::clone(&room.worker.shared);
            self.waiting = Some(Box::pin(async move {
                let refreshed = cluster::refresh_quotas(&shared, &payer).await;
                Some((request, refreshed.map(|()| None).map_err(Refusal::from)))
            }));
        } else {
            self.carry_out(request, None, room, now);
        }
    }

    fn carry_out(
        &mut self,
        request: Request,
        solved: Option<SolverResult>,
        room: &mut Surroundings<'_>,
        now: Instant,
    ) {
        let shared = &room.worker.shared;
        if let Err(exceeded) = self.check_limits(&request.command, room, now) {
            let refusal = exceeded.refusal(&shared.metrics);
            return room.live.refuse(self.id, Refused { id: request.id, refusal });
        }
        if let Some(job) = room.live.request(self.id, &request, solved, now) {
            let payer = Arc::clone(&self.client.limiter.budget);
            let solving =
                shared.solver_pool.run(Lane::for_board(job.area()), payer, move || job.run());
            self.waiting =
                Some(solving.map(|solved| Some((request, solved.map(Some)))).boxed_local());
        }
    }

    /// Refuses what an address that is deep in debt can't afford, and a board for which there is no space.
    fn check_limits(
        &mut self,
        command: &Command,
        room: &mut Surroundings<'_>,
        now: Instant,
    ) -> Result<(), Exceeded> {
        let limiter = &mut self.client.limiter;
        let (Some(game), Some(reservation)) = (room.live.room(), &mut room.reservation) else {
            return Ok(());
        };
        match command {
            Command::Chat(_) | Command::Rename(_) => limiter.spend_on_chat(now),
            Command::Restart(Restart { board, .. }) => {
                let cells = board.as_ref().map_or(0, BoardSpec::area);
                if game.is_stored() || cells.max(game.area()) >= LARGE_BOARD {
                    limiter.budget.check_debt()?;
                }
                reservation.grow_to(cells, &limiter.budget)
            }
            Command::Reveal(_) | Command::Chord(_) | Command::Hint(_) | Command::Review(_)
                if game.area() >= LARGE_BOARD =>
            {
                limiter.budget.check_debt()
            }
            _ => Ok(()),
        }
    }
}
