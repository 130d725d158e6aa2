//! The I/O around one live room: its sockets, its timer, its solver jobs and its place in the quotas.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::future::poll_fn;
use std::net::Ipv4Addr;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use cosweep_protocol::{ErrorCode, Refusal, RoomCode};
use cosweep_room::{BackgroundJob, JobResult, Room};
use cosweep_socket::HEARTBEAT;
use futures::future::LocalBoxFuture;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use tokio::sync::oneshot;
use tokio::task::{spawn_local, yield_now};
use tokio::time::{Sleep, sleep};

use super::connection::{self, Connection};
use super::{Arrival, Worker};
use crate::budget::{Budget, Cost, LARGE_BOARD, Reservation, Stopwatch};
use crate::live_room::{ConnectionId, LiveRoom, Way};
use crate::postgres::ScratchEntry;
use crate::solver_pool::Lane;
use crate::store::{AcquiredLog, Append, StoreError};

/// A rush of arrivals is let in for this long at a time, so that the worker's other rooms go on.
const ADMISSION_SLICE: Duration = Duration::from_millis(1);

/// How a worker's tasks share a room.
#[derive(Clone)]
pub(super) struct RoomRef(Rc<RefCell<OwnedRoom>>);

pub(super) struct OwnedRoom {
    pub live: LiveRoom,
    pub worker: Rc<Worker>,
    /// Indexed by [`ConnectionId`].
    pub connections: Vec<Option<Connection>>,
    pub arrivals: VecDeque<Arrival>,
    /// `None` until the room is loaded, and once it has ended.
    pub reservation: Option<Reservation>,
    pub scratch_entry: Option<ScratchEntry>,
    code: RoomCode,
    /// Who pays for the room's bots and timers: the host, or until they come, the first to enter.
    sponsor: Option<Arc<Budget>>,
    pending: FuturesUnordered<LocalBoxFuture<'static, Finished>>,
    load_reports: Vec<oneshot::Sender<()>>,
    /// The room's own task, and when its timer will wake it.
    task: Option<(Waker, Instant)>,
    next_heartbeat: Instant,
    is_queued_for_commit: bool,
    is_queued_for_flush: bool,
    is_retired: bool,
}

enum Finished {
    Acquire(Result<Option<AcquiredLog>, StoreError>),
    /// `None` if the solver panicked.
    Job(Option<JobResult>),
}

impl RoomRef {
    pub fn spawn(
        worker: &Rc<Worker>,
        code: RoomCode,
        live: LiveRoom,
        reservation: Option<Reservation>,
    ) -> Self {
        let room = Self(Rc::new(RefCell::new(OwnedRoom {
            live,
            worker: Rc::clone(worker),
            connections: Vec::new(),
            arrivals: VecDeque::new(),
            reservation,
            scratch_entry: None,
            code,
            sponsor: None,
            pending: FuturesUnordered::new(),
            load_reports: Vec::new(),
            task: None,
            next_heartbeat: Instant::now() + HEARTBEAT,
            is_queued_for_commit: false,
            is_queued_for_flush: false,
            is_retired: false,
        })));
        worker.rooms.borrow_mut().insert(code, room.clone());
        spawn_local(room.clone().run());
        room
    }

    /// The one way into a room. It runs `work`, and then arranges whatever the room now wants.
    /// Returns `None` after a panic, which ends this room and no other.
    pub fn with<T>(&self, work: impl FnOnce(&mut OwnedRoom) -> T) -> Option<T> {
        let room = &mut *self.0.borrow_mut();
        let outcome = catch_unwind(AssertUnwindSafe(|| work(room))).ok();
        if outcome.is_none() {
            room.live.end(Refusal::new(
                ErrorCode::Overloaded,
                "the room had a problem on the server; try again",
            ));
        }
        room.follow_up(self);
        outcome
    }

    /// The room's own task does all that no connection's request sets off.
    async fn run(self) {
        let mut timer = pin!(sleep(Duration::ZERO));
        loop {
            let mut poll =
                |cx: &mut Context<'_>| self.with(|room| room.poll(&self, cx, timer.as_mut()));
            if poll_fn(|cx| poll(cx).unwrap_or(Poll::Ready(ControlFlow::Continue(()))))
                .await
                .is_break()
            {
                return;
            }
            yield_now().await;
        }
    }
}

impl OwnedRoom {
    pub fn take_append(&mut self) -> Option<Append> {
        self.is_queued_for_commit = false;
        let payer = self.reservation.as_ref().and_then(Reservation::payer);
        Some(Append { payer: payer.map(|budget| budget.address), ..self.live.take_append()? })
    }

    pub fn flush(&mut self, now: Instant) {
        self.is_queued_for_flush = false;
        while let Some(id) = self.live.next_to_flush(now) {
            if let Some(Some(connection)) = self.connections.get_mut(id) {
                connection.flush(&mut self.live);
            }
        }
    }

    pub fn wake(&mut self) {
        self.task.take().into_iter().for_each(|(task, _)| task.wake());
    }

    pub fn wake_connections(&mut self) {
        self.connections.iter().flatten().for_each(Connection::wake);
    }

    /// Drops `report` once the room is no longer loading.
    pub fn report_load(&mut self, report: oneshot::Sender<()>) {
        if self.live.room().is_none() {
            self.load_reports.push(report);
        }
    }

    fn follow_up(&mut self, me: &RoomRef) {
        if let Some(update) = self.live.take_lobby_update() {
            self.worker.shared.lobby.update(self.code, update);
        }
        if self.live.wants_append() && !std::mem::replace(&mut self.is_queued_for_commit, true) {
            self.worker.commits.push(me.clone());
        }
        if self.live.wants_flush() && !std::mem::replace(&mut self.is_queued_for_flush, true) {
            self.worker.to_flush.push(me.clone());
        }
        let mut needs_task = !self.arrivals.is_empty() && self.reservation.is_some();
        while let Some(job) = self.live.take_job() {
            self.pending.push(self.run_job(job));
            needs_task = true;
        }
        if let (Some(room), Some(reservation)) = (self.live.room(), &mut self.reservation) {
            reservation.fit(room.area());
        } else if self.live.ended().is_some() {
            needs_task = !self.is_retired || self.connections.iter().all(Option::is_none);
            self.retire();
        }
        let deadline = self.live.deadline();
        let is_too_late =
            |(_, wakes_at): &mut (_, Instant)| deadline.is_some_and(|it| it < *wakes_at);
        if let Some((task, _)) = self.task.take_if(|task| needs_task || is_too_late(task)) {
            task.wake();
        }
    }

    /// Gives back what a room that has ended holds. Its connections close by themselves.
    fn retire(&mut self) {
        let Some(ended) = self.live.ended().filter(|_| !self.is_retired) else { return };
        self.is_retired = true;
        self.scratch_entry = None;
        let shared = &self.worker.shared;
        self.worker.rooms.borrow_mut().remove(&self.code);
        let is_stored = ended.lease.is_some_and(|lease| lease.offset > 0);
        if let Some(reservation) =
            self.reservation.take().filter(|_| is_stored && shared.cluster.is_none())
        {
            shared.quotas.keep_stored(self.code, reservation);
        }
        if let (Some(store), Some(lease)) = (&shared.store, ended.lease) {
            store.logs.release(self.code, lease, ended.had_members);
        }
        self.arrivals.drain(..).for_each(|arrival| arrival.refuse(ended.refusal.clone()));
    }

    /// Breaks once the room has ended, and continues if there is more to do after other tasks' turns.
    fn poll(
        &mut self,
        me: &RoomRef,
        cx: &mut Context<'_>,
        mut timer: Pin<&mut Sleep>,
    ) -> Poll<ControlFlow<()>> {
        self.task = None;
        let stopwatch = Stopwatch::start();
        let now = stopwatch.0;
        if self.live.take_acquire(now)
            && let Some(store) = &self.worker.shared.store
        {
            self.pending.push(store.logs.acquire(self.code).map(Finished::Acquire).boxed_local());
        }
        while let Poll::Ready(Some(finished)) = self.pending.poll_next_unpin(cx) {
            match finished {
                Finished::Acquire(result) => self.handle_acquired(result, now),
                Finished::Job(Some(result)) => self.live.handle_job_result(result, now),
                Finished::Job(None) => {
                    self.live.end(Refusal::new(
                        ErrorCode::Overloaded,
                        "something went wrong on the server; try again",
                    ));
                }
            }
        }
        // A room that nobody has entered yet would end at its first tick.
        if self.arrivals.is_empty() {
            self.live.tick(now);
        }
        let done = Instant::now();
        let cost = Cost { time: stopwatch.stop(done), ..self.live.take_cost() };
        match (&self.sponsor, self.arrivals.front_mut()) {
            (Some(sponsor), _) => sponsor.spend(cost),
            (None, Some(first)) => {
                first.client.limiter.pay(cost, done, &self.worker.shared.metrics);
            }
            (None, None) => {}
        }

        if self.live.room().is_some() && !self.arrivals.is_empty() {
            let slice_ends = Instant::now() + ADMISSION_SLICE;
            while Instant::now() < slice_ends
                && let Some(arrival) = self.arrivals.pop_front()
            {
                self.admit(arrival, me);
            }
            self.arrivals.shrink_to(2 * self.arrivals.len());
            self.worker.commits.hurry();
            if !self.arrivals.is_empty() {
                return Poll::Ready(ControlFlow::Continue(()));
            }
        }
        if self.live.ended().is_some() {
            self.pending.clear();
            self.load_reports.clear();
            if self.connections.iter().all(Option::is_none) {
                return Poll::Ready(ControlFlow::Break(()));
            }
        }
        if self.next_heartbeat <= now {
            self.next_heartbeat = now + HEARTBEAT;
            self.live.drop_caches();
            self.connections.iter_mut().flatten().for_each(|it| it.beat(&mut self.live));
        }
        if !self.is_queued_for_flush {
            // The next part of a crowd may be due.
            self.flush(now);
        }
        let wakes_at =
            self.live.deadline().map_or(self.next_heartbeat, |it| it.min(self.next_heartbeat));
        timer.as_mut().reset(wakes_at.into());
        self.task = Some((cx.waker().clone(), wakes_at));
        timer.poll(cx).map(ControlFlow::Continue)
    }

    fn handle_acquired(&mut self, result: Result<Option<AcquiredLog>, StoreError>, now: Instant) {
        let shared = &self.worker.shared;
        let was_read = result.is_ok();
        self.live.handle_acquired(result, now);
        self.load_reports.clear();
        // The store has counted the damage that it found itself.
        if was_read && self.live.ended().is_some_and(|it| it.refusal.code == ErrorCode::Damaged) {
            shared.metrics.damaged_reads.inc();
        }
        if let (Some(room), None) = (self.live.room(), &self.reservation) {
            match shared.quotas.reserve_loaded(self.code, room.area()) {
                Ok(reservation) => self.reservation = Some(reservation),
                Err(exceeded) => self.live.end(exceeded.refusal(&shared.metrics)),
            }
        }
    }

    fn admit(&mut self, Arrival { mut client, admission, give_back }: Arrival, me: &RoomRef) {
        let stopwatch = Stopwatch::start();
        let metrics = &self.worker.shared.metrics;
        let budget = Arc::clone(&client.limiter.budget);
        let id = admission.id;
        let is_quick = matches!(admission.way, Way::Quick(_));
        let is_large = self.live.room().map_or(0, Room::area) >= LARGE_BOARD;
        let allowed = if is_large { budget.check_debt() } else { Ok(()) };
        let admitted = allowed
            .map_err(|it| it.refusal(metrics))
            .and_then(|()| self.live.admit(admission, stopwatch.0));
        let id: ConnectionId = match admitted {
            Ok((connection, is_host)) => {
                client.outside_since = None;
                if is_host || self.sponsor.is_none() {
                    self.sponsor = Some(budget);
                }
                connection
            }
            // Quick play tries the next room, and tells its client nothing about this one.
            Err(refusal) if is_quick => {
                _ = give_back.send((client, refusal));
                return;
            }
            Err(refusal) => {
                client.limiter.note_refused_entry(refusal.code);
                self.live.turn_away(id, refusal)
            }
        };
        let now = Instant::now();
        client.limiter.pay(
            Cost { time: stopwatch.stop(now), ..self.live.take_cost() },
            now,
            metrics,
        );
        let Some(client) = client.attach() else { return self.live.disconnect(id, now) };
        self.connections.resize_with(self.connections.len().max(id + 1), || None);
        self.connections[id] = Some(Connection::new(id, *client, now));
        spawn_local(connection::run(me.clone(), id));
    }

    /// Bots wait for their sponsor's budget. The start of a quick match must wait for nobody's.
    fn run_job(&self, job: BackgroundJob) -> LocalBoxFuture<'static, Finished> {
        let shared = &self.worker.shared;
        // The rooms that nobody has entered since the server started share one budget.
        let sponsor =
            self.sponsor.clone().unwrap_or_else(|| shared.budgets.of(Ipv4Addr::UNSPECIFIED.into()));
        let lane = if job.is_for_bot() { Lane::Bots } else { Lane::QuickStarts };
        let result = shared.solver_pool.run(lane, sponsor, move || job.run(&mut rand::rng()));
        result.map(|result| Finished::Job(result.ok())).boxed_local()
    }
}
