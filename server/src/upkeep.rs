//! The chores that no client asks for.

use std::net::Ipv4Addr;
use std::time::Duration;

use tokio::time::sleep;

use crate::cluster::Cluster;
use crate::server::Shared;
use crate::statistics::Counter;
use crate::store::Store;
use crate::{daily, identity_codes};

const EXPIRY_INTERVAL: Duration = Duration::from_secs(60);
const MATCH_INTERVAL: Duration = Duration::from_secs(5);
const COUNTING_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) async fn run(shared: &Shared) -> ! {
    tokio::select! {
        never = keep_resuming_matches(shared) => never,
        never = keep_expiring(shared) => never,
        never = keep_counting(shared) => never,
    }
}

/// The first expiry comes after one interval, so that the clients of the last run can resume first.
async fn keep_expiring(shared: &Shared) -> ! {
    let limits = &shared.config.limits;
    let shortest_life = Duration::from_secs(limits.expiry_seconds.min(limits.recording_seconds));
    loop {
        sleep(EXPIRY_INTERVAL.min(shortest_life)).await;
        if let Some(store) = &shared.store
            && works_for_all(shared)
        {
            expire(store, shared).await;
        }
        shared.budgets.prune();
    }
}

/// Keeps the running totals up to date, so that a query has little left to count.
async fn keep_counting(shared: &Shared) -> ! {
    let payer = &shared.budgets.of(Ipv4Addr::UNSPECIFIED.into());
    loop {
        sleep(COUNTING_INTERVAL).await;
        if let Some(archive) = shared.archive.as_ref().filter(|_| works_for_all(shared)) {
            let counter = Counter { archive, solver_pool: &shared.solver_pool, payer };
            let (statistics, places) =
                tokio::join!(counter.count_for_everyone(), daily::places::tally(archive));
            if statistics.is_err() || places.is_err() {
                // Each failure is logged, and damage doesn't go away.
                sleep(EXPIRY_INTERVAL).await;
            }
        }
    }
}

/// In a cluster, one node does the chores of all.
fn works_for_all(shared: &Shared) -> bool {
    shared.cluster.as_ref().is_none_or(Cluster::is_oldest)
}

/// A match that was running at a crash must end and be recorded, even if nobody comes back to it.
async fn keep_resuming_matches(shared: &Shared) -> ! {
    loop {
        if let Some(store) = &shared.store {
            for code in store.logs.running_matches().await.unwrap_or_default() {
                shared.workers.load(code).await;
            }
        }
        // A server that is alone has found them all at its start, unless a room fails.
        sleep(if shared.cluster.is_some() { MATCH_INTERVAL } else { EXPIRY_INTERVAL }).await;
    }
}

/// Deletes the rooms that nobody has used for too long, old recordings and old identity codes. What
/// fails is tried again next time.
async fn expire(store: &Store, shared: &Shared) {
    let limits = &shared.config.limits;
    while let Ok(codes) = store.logs.expire_rooms(Duration::from_secs(limits.expiry_seconds)).await
        && !codes.is_empty()
    {
        codes.iter().for_each(|&code| shared.quotas.forget(code));
        tracing::info!(rooms = codes.len(), "deleted abandoned rooms");
    }
    if let Some(archive) = &shared.archive {
        _ = archive.expire_games(Duration::from_secs(limits.recording_seconds)).await;
        _ = identity_codes::expire(archive).await;
    }
}
