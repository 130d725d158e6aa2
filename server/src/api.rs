//! The lobby, leaderboards and recordings as JSON over HTTP.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Extension, Path, Query, State};
use axum::http::header::{CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use cosweep_protocol::event::Refused;
use cosweep_protocol::records::AskRecording;
use cosweep_protocol::{Command, ErrorCode, Event};

use crate::guard::{Bill, Cost};
use crate::http::Peer;
use crate::queries;
use crate::server::Shared;

type Asker = (State<Arc<Shared>>, Extension<Peer>, HeaderMap);

pub(crate) fn routes() -> Router<Arc<Shared>> {
    Router::new()
        .route("/v1/rooms", get(|asker, Query(ask)| answer(asker, Command::Rooms(ask))))
        .route("/v1/top", get(|asker, Query(ask)| answer(asker, Command::Top(ask))))
        .route(
            "/v1/recordings/{game}",
            get(|asker, Path(game)| answer(asker, Command::Recording(AskRecording { game }))),
        )
}

async fn answer((shared, peer, headers): Asker, query: Command) -> Response {
    let account = shared.accounts.of(shared.config.client_address(peer.address, &headers));
    let mut cost = Cost::default();
    let (status, event) =
        match queries::answer(&query, None, &shared.rooms, &account, &mut cost).await {
            Ok(event) => (StatusCode::OK, event),
            Err(refusal) => {
                let is_busy = refusal.code == ErrorCode::Overloaded;
                let status =
                    if is_busy { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::NOT_FOUND };
                (status, Event::Error(Refused { id: None, refusal }))
            }
        };
    let (text, mut bill) = (event.encode(), Bill::default());
    bill.add(Cost { bytes: text.len(), ..cost });
    account.spend_work(bill.work);
    let headers = [(CONTENT_TYPE, "application/json"), (X_CONTENT_TYPE_OPTIONS, "nosniff")];
    (status, headers, text).into_response()
}
