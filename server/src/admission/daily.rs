//! The way into one's own room for a daily board.

use std::sync::Arc;
use std::time::Duration;

use cosweep_protocol::daily::EnterDaily;
use cosweep_protocol::request::Create;
use cosweep_protocol::{ErrorCode, Refusal, RoomCode, Status};
use cosweep_room::{DailySetup, Deal, Guest, Identity};
use tokio::sync::Mutex;
use tokio::time::sleep;

use super::{Entry, Returned};
use crate::budget::Budget;
use crate::client::Detached;
use crate::daily::attempts::AttemptKey;
use crate::daily::{DailyBoard, Day};
use crate::live_room::Way;
use crate::queries::archive;
use crate::worker::NewRoom;

/// A room that was assigned less than this long ago may be on its way into another node's journal.
const OPENING_TIME: Duration = Duration::from_secs(2);
const OPENING_PAUSE: Duration = Duration::from_millis(50);
const TURNS: usize = 256;

/// A request holds its identity's turn from reading the attempt until its new room is in memory, so that
/// a second request doesn't take that room for gone. Identities share a fixed number of turns.
pub(crate) struct DailyTurns([Mutex<()>; TURNS]);

impl Default for DailyTurns {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Mutex::new(())))
    }
}

impl Entry<'_> {
    /// Returns to the room of an unfinished attempt. An attempt that has had no reveal has shown
    /// nothing, so it gets a new room if its old one is gone.
    pub(super) async fn daily(&self, enter: &EnterDaily, mut client: Detached) -> Returned {
        let guest = or_return!(client, Guest::player(&enter.name, Some(enter.identity)));
        let payer = Arc::clone(&client.limiter.budget);
        let identity = Identity::of(enter.identity);
        let mut gone: Option<RoomCode> = None;
        loop {
            let archive = or_return!(client, archive(self.shared, &payer));
            let turn = self.shared.daily_turns.0[usize::from(identity.0[0]) % TURNS].lock().await;
            let board =
                DailyBoard { day: Day::at(archive.tables.unix_time()), preset: enter.preset };
            let key = AttemptKey { identity, board };
            let attempt = or_return!(client, key.read(archive).await);
            if attempt.as_ref().is_some_and(|attempt| attempt.result.is_some()) {
                return Some((
                    client,
                    not_allowed(
                        "you have had your attempt at this board; the next comes at 00:00 UTC",
                    ),
                ));
            }
            let Some(attempt) =
                attempt.filter(|it| gone != Some(it.room) || it.status != Status::Ready)
            else {
                let new = or_return!(client, self.open_daily(key, &payer).await);
                let code = new.room.code();
                if or_return!(client, key.assign_room(archive, code, gone).await) {
                    return self.enter_here(code, Some(new), Way::Join(guest), client).await;
                }
                continue;
            };
            drop(turn);

            let refusal;
            (client, refusal) =
                self.find_and_enter(attempt.room, Way::Join(guest.clone()), client).await?;
            if refusal.code != ErrorCode::NoSuchRoom {
                return Some((client, refusal));
            } else if attempt.status != Status::Ready {
                return Some((
                    client,
                    not_allowed(
                        "you have begun this board in a room that isn't here any more, and there is one attempt a day",
                    ),
                ));
            } else if archive.tables.unix_time().abs_diff(attempt.opened) < OPENING_TIME {
                sleep(OPENING_PAUSE).await;
            } else {
                gone = Some(attempt.room);
            }
        }
    }

    async fn open_daily(
        &self,
        AttemptKey { identity, board }: AttemptKey,
        payer: &Arc<Budget>,
    ) -> Result<Box<NewRoom>, Refusal> {
        let no_rooms = || not_allowed("this server stores no rooms, so it has no daily board");
        self.shared.store.as_ref().ok_or_else(no_rooms)?;
        let archive = archive(self.shared, payer)?;
        let mines = board.mines(archive, &self.shared.solver_pool, payer).await?;
        let attempt = DailySetup {
            day: board.day.to_string(),
            preset: board.preset,
            identity,
            // The room learns this when its player enters.
            closes_at: Duration::ZERO,
        };
        self.open_with(&Create::default(), Some(Deal::daily(mines, attempt)), payer).await
    }
}

fn not_allowed(reason: &str) -> Refusal {
    Refusal::new(ErrorCode::NotAllowed, reason)
}
