//! What can be asked outside a room: the lobby, results and recordings. The socket and HTTP both
//! come here.

use std::sync::Arc;

use cosweep_protocol::records::{AskTop, Page, Recording};
use cosweep_protocol::{Command, ErrorCode, Event, MAX_EVENT_BYTES, Refusal, RequestId};
use cosweep_room::{Identity, Leaderboard};
use uuid::Uuid;

use crate::budget::{Budget, Cost};
use crate::live::Rooms;
use crate::recordings::ArchivedGame;
use crate::sqlite::{Failed, Store};

/// No move takes fewer bytes of JSON.
const SHORTEST_MOVE: usize = 64;
/// What a query costs, as cells in a pass over a board.
const QUERY_CELLS: usize = 50_000;

pub(crate) fn is_query(command: &Command) -> bool {
    matches!(
        command,
        Command::Rooms(_) | Command::Top(_) | Command::History(_) | Command::Recording(_)
    )
}

/// Refuses a query if `account` has used up its budget, and else returns what the query costs.
pub(crate) fn admit(rooms: &Rooms, account: &Budget) -> Result<Cost, Refusal> {
    account.check_budget().map_err(|exceeded| exceeded.refusal(&rooms.metrics))?;
    Ok(Cost { cells: QUERY_CELLS, ..Cost::default() })
}

/// The answer as one message.
pub(crate) async fn answer(
    query: &Command,
    id: Option<RequestId>,
    rooms: &Arc<Rooms>,
    account: &Arc<Budget>,
    cost: &mut Cost,
) -> Result<Event, Refusal> {
    cost.cells += admit(rooms, account)?.cells;
    let results = match *query {
        Command::Top(AskTop { preset, start, team, page }) => {
            store(rooms)?.consult(move |it| it.top(Leaderboard { preset, start, team }, page)).await
        }
        Command::History(ask) => {
            store(rooms)?.consult(move |it| it.history(Identity::of(ask.identity), ask.page)).await
        }
        Command::Recording(ask) => {
            let game = ArchivedGame::find(rooms, account, ask.game).await?;
            if game.move_count() > MAX_EVENT_BYTES / SHORTEST_MOVE {
                return Err(too_large_for_the_socket(ask.game));
            }
            let (mut recording, mut later) = game.read().await?;
            while let Some(rest) = later {
                let moves;
                (moves, later) = rest.read().await?;
                recording.moves.extend(moves);
            }
            return Ok(Event::Recording(Recording { id, ..recording }.into()));
        }
        Command::Rooms(ask) => return Ok(Event::Rooms(Page { id, ..rooms.lobby.page(ask.page) })),
        _ => return Err(Refusal::new(ErrorCode::BadRequest, "that is no query")),
    };
    Ok(Event::Results(Page { id, ..results.map_err(unreadable)? }))
}

pub(crate) fn store(rooms: &Rooms) -> Result<&Store, Refusal> {
    rooms
        .store
        .as_ref()
        .ok_or_else(|| Refusal::new(ErrorCode::NotAllowed, "this server stores no games"))
}

pub(crate) fn unreadable(_: Failed) -> Refusal {
    Refusal::new(ErrorCode::Overloaded, "the server can't read its archive")
}

pub(crate) fn too_large_for_the_socket(game: Uuid) -> Refusal {
    let advice = format!("the recording is too large for the socket; get /v1/recordings/{game}");
    Refusal::new(ErrorCode::NotAllowed, advice)
}
