//! The lobby, leaderboards and recordings as JSON over HTTP.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::{Extension, Path, Query, State};
use axum::http::header::{CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use cosweep_protocol::event::Refused;
use cosweep_protocol::{Command, ErrorCode, Event, Refusal};
use futures::{StreamExt, stream};
use tokio::time::sleep;
use uuid::Uuid;

use crate::budget::{Bill, Budget, Cost};
use crate::http::Peer;
use crate::queries;
use crate::recordings::{ArchivedGame, LaterMoves};
use crate::server::Shared;

/// How a recording's JSON ends: its list of moves closes, and then the recording.
const END_OF_RECORDING: &str = "]}";
/// How long a long recording pauses when its reader has used up their budget.
const PAUSE: Duration = Duration::from_secs(1);

type Caller = (State<Arc<Shared>>, Extension<Peer>, HeaderMap);

pub(crate) fn routes() -> Router<Arc<Shared>> {
    Router::new()
        .route("/v1/rooms", get(|caller, Query(ask)| answer(caller, Command::Rooms(ask))))
        .route("/v1/top", get(|caller, Query(ask)| answer(caller, Command::Top(ask))))
        .route("/v1/recordings/{game}", get(|caller, Path(game)| recording(caller, game)))
}

async fn answer((shared, peer, headers): Caller, query: Command) -> Response {
    let account = shared.accounts.of(shared.config.client_address(peer.address, &headers));
    let mut cost = Cost::default();
    let answer = queries::answer(&query, None, &shared.rooms, &account, &mut cost).await;
    charge(&account, cost);
    respond(answer.map(|event| charged(event.encode().into_bytes(), &account).into()))
}

async fn recording((shared, peer, headers): Caller, game: Uuid) -> Response {
    let account = shared.accounts.of(shared.config.client_address(peer.address, &headers));
    let body = async {
        charge(&account, queries::admit(&shared.rooms, &account)?);
        let (recording, later) =
            ArchivedGame::find(&shared.rooms, &account, game).await?.read().await?;
        let mut json = charged(Event::Recording(recording.into()).encode().into_bytes(), &account);
        if later.is_none() {
            return Ok(Body::from(json));
        }
        // The later parts go into the list of moves, each when the client is ready for it.
        json.truncate(json.len() - END_OF_RECORDING.len());
        let parts = stream::try_unfold(later, move |later| next_part(later, Arc::clone(&account)));
        Ok(Body::from_stream(stream::iter([Ok(json)]).chain(parts)))
    };
    respond(body.await)
}

async fn next_part(
    later: Option<LaterMoves>,
    account: Arc<Budget>,
) -> Result<Option<(Vec<u8>, Option<LaterMoves>)>, Refusal> {
    let Some(later) = later else { return Ok(None) };
    while account.check_budget().is_err() {
        sleep(PAUSE).await;
    }
    let (moves, later) = later.read().await?;
    let mut json = Vec::new();
    for played in moves {
        json.push(b',');
        serde_json::to_writer(&mut json, &played).expect("a move has only string keys");
    }
    if later.is_none() {
        json.extend(END_OF_RECORDING.as_bytes());
    }
    Ok(Some((charged(json, &account), later)))
}

/// Charges `account` for sending `json`.
fn charged(json: Vec<u8>, account: &Budget) -> Vec<u8> {
    charge(account, Cost { bytes: json.len(), ..Cost::default() });
    json
}

fn charge(account: &Budget, cost: Cost) {
    let mut bill = Bill::default();
    bill.add(cost);
    account.spend_work(bill.work);
}

fn respond(answer: Result<Body, Refusal>) -> Response {
    let (status, body) = match answer {
        Ok(body) => (StatusCode::OK, body),
        Err(refusal) => {
            let is_busy = refusal.code == ErrorCode::Overloaded;
            let status =
                if is_busy { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::NOT_FOUND };
            (status, Event::Error(Refused { id: None, refusal }).encode().into())
        }
    };
    let headers = [(CONTENT_TYPE, "application/json"), (X_CONTENT_TYPE_OPTIONS, "nosniff")];
    (status, headers, body).into_response()
}
