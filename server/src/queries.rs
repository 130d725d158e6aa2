//! What can be asked outside a room: the lobby, results and recordings. The socket and HTTP both
//! come here.

use std::sync::Arc;

use cosweep_protocol::records::{AskTop, Page, Recording};
use cosweep_protocol::{Command, ErrorCode, Event, Refusal, RequestId};
use cosweep_room::{Identity, Leaderboard};

use crate::guard::{Account, Cost};
use crate::live::Rooms;
use crate::solver_pool::Lane;
use crate::store::Failed;

/// What a query costs, as cells in a pass over a board.
const QUERY_CELLS: usize = 50_000;

pub(crate) fn is_query(command: &Command) -> bool {
    matches!(
        command,
        Command::Rooms(_) | Command::Top(_) | Command::History(_) | Command::Recording(_)
    )
}

pub(crate) async fn answer(
    query: &Command,
    id: Option<RequestId>,
    rooms: &Rooms,
    account: &Arc<Account>,
    cost: &mut Cost,
) -> Result<Event, Refusal> {
    account.check_solvent().map_err(|exceeded| exceeded.refusal(&rooms.metrics))?;
    cost.cells += QUERY_CELLS;
    let unstored = || Refusal::new(ErrorCode::NotAllowed, "this server stores no games");
    let store = || rooms.store.as_ref().ok_or_else(unstored);
    let failed = |Failed| Refusal::new(ErrorCode::Overloaded, "the server can't read its archive");
    let results = match *query {
        Command::Top(AskTop { preset, start, team, page }) => {
            store()?.consult(move |it| it.top(Leaderboard { preset, start, team }, page)).await
        }
        Command::History(ask) => {
            store()?.consult(move |it| it.history(Identity::of(ask.identity), ask.page)).await
        }
        Command::Recording(ask) => {
            let unknown = || {
                Refusal::new(
                    ErrorCode::NoSuchGame,
                    "this server has no such recording, or no longer",
                )
            };
            let game = store()?.consult(move |it| it.game(ask.game)).await.map_err(failed)?;
            let (log, summary, result) = game.ok_or_else(unknown)?;
            let unfold = move || log.unfold(summary, result);
            let unfolded =
                rooms.solver_pool.run(Lane::Recordings, Arc::clone(account), unfold).await?;
            let recording = Recording { id, ..unfolded.ok_or(Failed).map_err(failed)? };
            return Ok(Event::Recording(recording.into()));
        }
        Command::Rooms(ask) => return Ok(Event::Rooms(Page { id, ..rooms.lobby.page(ask.page) })),
        _ => return Err(Refusal::new(ErrorCode::BadRequest, "that is no query")),
    };
    Ok(Event::Results(Page { id, ..results.map_err(failed)? }))
}
