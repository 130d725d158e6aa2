//! What one connection's requests mean, and what they cost it.

use std::net::IpAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use cosweep_protocol::event::{Accepted, Refused};
use cosweep_protocol::{Command, ErrorCode, Event, MAX_EVENT_BYTES, Refusal, Request};
use cosweep_room::SolverResult;
use cosweep_socket::{Frames, Incoming};

use crate::budget::{Bill, Budget, Claim, Cost, RateLimiter};
use crate::live::{Admission, Seat};
use crate::queries;
use crate::server::Shared;
use crate::solver_pool::Lane;

pub(crate) struct Session {
    pub shared: Arc<Shared>,
    is_local: bool,
    pace: RateLimiter,
    _counted: Arc<Claim>,
    /// A request that waits for the solver. Those after it stay unread, to keep their order.
    waiting: Option<Pin<Box<dyn Future<Output = Solved> + Send>>>,
}

type Solved = (Request, Result<SolverResult, Refusal>);

impl Session {
    pub fn new(
        shared: Arc<Shared>,
        client: IpAddr,
        account: Arc<Budget>,
        counted: Arc<Claim>,
    ) -> Self {
        let pace = RateLimiter::new(account, &shared.config.limits);
        Self {
            shared,
            is_local: client.to_canonical().is_loopback(),
            pace,
            _counted: counted,
            waiting: None,
        }
    }

    /// Outside a room, a request leads to a seat or has its answer at once.
    pub async fn act_outside_room(
        &mut self,
        incoming: &Incoming,
        out: &mut Frames,
    ) -> (Option<Seat>, Cost) {
        let (Some(request), mut cost) = decode(incoming) else {
            return (None, Cost::default());
        };
        let outcome = match request {
            Ok(Request { command: Command::Ping, id }) => Err(Event::Ok(Accepted { id })),
            Ok(Request { command, id }) if queries::is_query(&command) => {
                let answer = queries::answer(
                    &command,
                    id,
                    &self.shared.rooms,
                    &self.pace.account,
                    &mut cost,
                )
                .await;
                Err(answer.unwrap_or_else(|refusal| Event::Error(Refused { id, refusal })))
            }
            Ok(request) => {
                let refused = |refusal| Event::Error(Refused { id: request.id, refusal });
                self.enter(&request, &mut cost).await.map_err(refused)
            }
            Err(refused) => Err(Event::Error(refused)),
        };
        let seat = outcome.map_err(|answer| {
            let text = within_a_message(&answer);
            cost.bytes += text.len();
            out.push(&text);
        });
        (seat.ok(), cost)
    }

    async fn enter(&mut self, request: &Request, cost: &mut Cost) -> Result<Seat, Refusal> {
        let Shared { rooms, config, lan_url, metrics, .. } = &*self.shared;
        if let Command::Join(_) | Command::Resume(_) = request.command {
            self.pace.check_may_try_a_code().map_err(|exceeded| exceeded.refusal(metrics))?;
        }
        let public_url = config.public_url.as_ref();
        let lan_url = lan_url.as_ref().filter(|_| self.is_local && public_url.is_none());
        let admission = Admission { rooms, account: &self.pace.account, public_url, lan_url };
        let entered = admission.enter(request, cost).await;
        let refusal =
            entered.as_ref().map_or_else(|refusal| Some(refusal.code), |seat| seat.refused);
        if let Some(ErrorCode::NoSuchRoom | ErrorCode::BadToken) = refusal {
            self.pace.note_wrong_code();
        }
        entered
    }

    /// Inside one, every answer takes its place among the room's events.
    pub fn act(&mut self, seat: &mut Seat, incoming: &Incoming) -> Cost {
        let (Some(request), mut cost) = decode(incoming) else { return Cost::default() };
        let request = request.and_then(|request| {
            if let Command::Chat(_) | Command::Rename(_) = request.command
                && let Err(exceeded) = self.pace.spend_on_chat()
            {
                return Err(Refused {
                    id: request.id,
                    refusal: exceeded.refusal(&self.shared.metrics),
                });
            }
            Ok(request)
        });
        self.hand_in(seat, request, None, &mut cost);
        cost
    }

    fn hand_in(
        &mut self,
        seat: &mut Seat,
        request: Result<Request, Refused>,
        solved: Option<SolverResult>,
        cost: &mut Cost,
    ) {
        let job = seat.request(
            request.as_ref().map_err(Refused::clone),
            solved,
            &self.pace.account,
            cost,
        );
        if let (Some(job), Ok(request)) = (job, request) {
            let (lane, payer) = (Lane::for_board(job.area()), Arc::clone(&self.pace.account));
            let solving = self.shared.rooms.solver_pool.run(lane, payer, move || job.run());
            self.waiting = Some(Box::pin(async { (request, solving.await) }));
        }
    }

    /// Carries out any request that the solver is done with, and returns what that cost.
    pub fn poll_solver(&mut self, cx: &mut Context<'_>, seat: &mut Seat) -> Poll<Option<Cost>> {
        let Some(waiting) = &mut self.waiting else { return Poll::Ready(None) };
        let (request, solved) = ready!(waiting.as_mut().poll(cx));
        self.waiting = None;
        let mut cost = Cost::default();
        match solved {
            Ok(solved) => self.hand_in(seat, Ok(request), Some(solved), &mut cost),
            Err(refusal) => {
                self.hand_in(seat, Err(Refused { id: request.id, refusal }), None, &mut cost);
            }
        }
        Poll::Ready(Some(cost))
    }

    /// Returns how long the next request must wait.
    pub fn pay(&mut self, bill: Bill) -> Duration {
        let wait = self.pace.pay(bill);
        self.shared.metrics.requests.inc_by(bill.requests);
        if !wait.is_zero() {
            self.shared.metrics.slowdowns.inc();
        }
        wait
    }
}

fn within_a_message(answer: &Event) -> String {
    match (answer, answer.encode()) {
        (Event::Recording(recording), text) if text.len() > MAX_EVENT_BYTES => {
            let refusal = queries::too_large_for_the_socket(recording.summary.game);
            Event::Error(Refused { id: recording.id, refusal }).encode()
        }
        (_, text) => text,
    }
}

fn decode(incoming: &Incoming) -> (Option<Result<Request, Refused>>, Cost) {
    let (request, bytes) = match incoming {
        Incoming::Text(text) => (Some(Request::decode(text)), text.len()),
        Incoming::Control => (None, 0),
        Incoming::Binary(bytes) => {
            let refusal = Refusal::new(ErrorCode::BadRequest, "requests are text, not binary");
            (Some(Err(Refused { id: None, refusal })), bytes.len())
        }
    };
    (request, Cost { bytes, ..Cost::default() })
}
