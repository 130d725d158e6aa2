//! A connection that is in no room. It may ask queries, until it enters a room or its time is up.

use std::pin::{Pin, pin};
use std::sync::Arc;
use std::time::{Duration, Instant};

use cosweep_protocol::event::{Accepted, Refused};
use cosweep_protocol::{Command, Event, Refusal, Request, RequestId};
use cosweep_socket::Incoming;
use tokio::sync::OwnedSemaphorePermit;
use tokio::task::yield_now;
use tokio::time::{Sleep, sleep, sleep_until};

use crate::admission::Entry;
use crate::budget::{RateLimiter, metered};
use crate::client::{Client, Closing, decode};
use crate::live_room::Dismissal;
use crate::server::Shared;
use crate::{cluster, queries};

/// Moves a client that has left its room back to the threads that serve those outside, or to its own node.
pub(crate) fn take_back(client: Box<Client>, shared: &Arc<Shared>) {
    let Some(client) = client.detach() else { return };
    let owned = Arc::clone(shared);
    shared.runtime.spawn(async move {
        let client = client.attach()?;
        if client.is_forwarded {
            cluster::send_back(client.socket).await;
            return None;
        }
        serve(client, owned).await
    });
}

/// Returns once the connection has ended, or belongs to a worker.
pub(crate) async fn serve(mut client: Box<Client>, shared: Arc<Shared>) -> Option<()> {
    let time_outside = client.outside_since.get_or_insert_with(Instant::now).elapsed();
    let allowed = Duration::from_secs(shared.config.limits.join_seconds);
    let mut time_is_up = pin!(sleep(allowed.saturating_sub(time_outside)));
    let mut download = None;
    let closing = loop {
        if let Err(closing) = flush(&mut client).await {
            break closing;
        }
        drop(download.take());
        let incoming = match receive(&mut client, time_is_up.as_mut()).await {
            Ok(incoming) => incoming,
            Err(closing) => break closing,
        };
        let budget = Arc::clone(&client.limiter.budget);
        let (remaining, mut cost) =
            metered(pin!(answer(&incoming, client, &shared, &mut download))).await;
        let Some(remaining) = remaining else {
            budget.spend(cost);
            return None;
        };
        client = remaining;
        cost.sent_bytes = client.socket.outbox.len() as u64;
        client.limiter.pay(cost, Instant::now(), &shared.metrics);
        yield_now().await;
    };
    client.close(closing, &shared.metrics).await;
    None
}

/// Queues the answer to a message. Returns the client, unless a worker has taken it.
async fn answer(
    incoming: &Incoming,
    mut client: Box<Client>,
    shared: &Arc<Shared>,
    download: &mut Option<Arc<OwnedSemaphorePermit>>,
) -> Option<Box<Client>> {
    let Some(request) = decode(incoming) else { return Some(client) };
    shared.metrics.count_request_outside();
    let answer = match request {
        Ok(Request { command: Command::Ping, id }) => Ok(Event::Ok(Accepted { id }).encode()),
        Ok(Request { command, id }) if queries::is_query(&command) => {
            let answer = answer_query(&command, id, &mut client.limiter, shared, download);
            answer.await.map_err(|refusal| Refused { id, refusal })
        }
        Ok(request) => {
            let entry = Entry { request: &request, shared, quick_room: None };
            let (detached, refusal) = Box::pin(entry.carry_out(client.detach()?)).await?;
            client = detached.attach()?;
            client.limiter.note_refused_entry(refusal.code);
            Err(Refused { id: request.id, refusal })
        }
        Err(refused) => Err(refused),
    };
    client.socket.outbox.push(&answer.unwrap_or_else(|refused| Event::Error(refused).encode()));
    Some(client)
}

/// Wrong identity codes count against the address, as wrong room codes do.
async fn answer_query(
    query: &Command,
    id: Option<RequestId>,
    limiter: &mut RateLimiter,
    shared: &Arc<Shared>,
    download: &mut Option<Arc<OwnedSemaphorePermit>>,
) -> Result<String, Refusal> {
    if let Command::ClaimIdentity(_) = query {
        limiter.check_may_try_a_code().map_err(|exceeded| exceeded.refusal(&shared.metrics))?;
    }
    // Boxed, so that a connection that asks nothing doesn't hold the space for every kind of answer.
    let answer = Box::pin(queries::answer(query, id, shared, &limiter.budget, download)).await;
    answer.inspect_err(|refusal| limiter.note_refused_entry(refusal.code))
}

async fn flush(Client { socket, stopping, .. }: &mut Client) -> Result<(), Closing> {
    tokio::select! {
        biased;
        flushed = socket.flush() => flushed.map_err(Closing::ByPeer),
        _ = stopping.wait_for(|&is_stopping| is_stopping) => Err(Closing::ByServer(Dismissal::RESTARTING)),
    }
}

async fn receive(client: &mut Client, time_is_up: Pin<&mut Sleep>) -> Result<Incoming, Closing> {
    let Client { socket, stopping, limiter, .. } = client;
    let after_pause = async {
        if let Some(end) = limiter.paused_until.take() {
            sleep_until(end.into()).await;
        }
        socket.receive().await
    };
    tokio::select! {
        biased;
        _ = stopping.wait_for(|&is_stopping| is_stopping) => Err(Closing::ByServer(Dismissal::RESTARTING)),
        () = time_is_up => Err(Closing::ByServer(Dismissal::NOT_IN_ROOM)),
        incoming = after_pause => incoming.map_err(Closing::ByPeer),
    }
}
