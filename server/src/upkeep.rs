//! The chores that no client asks for.

use std::time::Duration;

use tokio::time::sleep;

use crate::server::Shared;
use crate::store::Store;

const INTERVAL: Duration = Duration::from_secs(60);

/// The first expiry comes after one interval, so that the clients of the last run can
/// resume first.
pub(crate) async fn run(shared: &Shared) -> ! {
    let limits = &shared.config.limits;
    let shortest_life = Duration::from_secs(limits.expiry_seconds.min(limits.recording_seconds));
    loop {
        if let Some(store) = &shared.store {
            resume_matches(store, shared).await;
        }
        sleep(INTERVAL.min(shortest_life)).await;
        if let Some(store) = &shared.store {
            expire(store, shared).await;
        }
        shared.budgets.prune();
    }
}

/// A match that was running at a crash must end and be recorded, even if nobody comes back to it.
async fn resume_matches(store: &Store, shared: &Shared) {
    for code in store.logs.running_matches().await.unwrap_or_default() {
        shared.workers.load(code).await;
    }
}

/// Deletes the rooms that nobody has used for too long, and old recordings. What fails is tried again
/// next time.
async fn expire(store: &Store, shared: &Shared) {
    let limits = &shared.config.limits;
    while let Ok(codes) = store.logs.expire_rooms(Duration::from_secs(limits.expiry_seconds)).await
        && !codes.is_empty()
    {
        codes.iter().for_each(|&code| shared.quotas.forget(code));
        tracing::info!(rooms = codes.len(), "deleted abandoned rooms");
    }
    _ = store.archive.expire_games(Duration::from_secs(limits.recording_seconds)).await;
}
