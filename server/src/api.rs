//! The lobby, leaderboards, recordings and tournaments' tables over HTTP.

use std::pin::pin;
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Extension, Path, Query, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use bytes::Bytes;
use cosweep_protocol::event::Refused;
use cosweep_protocol::records::AskMatch;
use cosweep_protocol::tournament::AskTable;
use cosweep_protocol::{Command, ErrorCode, Event, Refusal};
use futures::{StreamExt, stream};
use tokio::sync::OwnedSemaphorePermit;
use uuid::Uuid;

use crate::budget::{Budget, Cost, metered};
use crate::queries;
use crate::recordings::Download;
use crate::server::Shared;

/// How a recording's JSON ends: its list of moves closes, and then the recording.
const END_OF_RECORDING: &[u8] = b"]}";

type Caller = (State<Arc<Shared>>, Extension<Arc<Budget>>);

pub(crate) fn routes() -> Router<Arc<Shared>> {
    Router::new()
        .route("/v1/rooms", get(|caller, Query(ask)| answer(caller, Command::Rooms(ask))))
        .route("/v1/top", get(|caller, Query(ask)| answer(caller, Command::Top(ask))))
        .route("/v1/daily", get(|caller, Query(ask)| answer(caller, Command::DailyTop(ask))))
        .route("/v1/recordings/{game}", get(|caller, Path(game)| recording(caller, game)))
        .route(
            "/v1/matches/{id}",
            get(|caller, Path(race)| answer(caller, Command::Match(AskMatch { race }))),
        )
        .route("/v1/tournaments/{file}", get(table))
}

async fn answer((shared, payer): Caller, query: Command) -> Response {
    respond(queries::answer(&query, None, &shared, &payer, &mut None).await.map(Body::from))
}

/// A table as JSON, or as a file for a spreadsheet if its name ends in `.csv`.
async fn table(
    shared: State<Arc<Shared>>,
    payer: Extension<Arc<Budget>>,
    Path(file): Path<String>,
) -> Response {
    let csv_name = file.strip_suffix(".csv");
    let Ok(tournament) = csv_name.unwrap_or(&file).parse::<Uuid>() else {
        return respond(Err(Refusal::new(
            ErrorCode::BadRequest,
            "a tournament is named by a uuid",
        )));
    };
    if csv_name.is_none() {
        return answer((shared, payer), Command::Table(AskTable { tournament })).await;
    }
    match queries::table(tournament, &shared, &payer).await {
        Ok(table) => {
            let attachment = format!("attachment; filename=\"cosweep-{tournament}.csv\"");
            let headers = [
                (CONTENT_TYPE, "text/csv; charset=utf-8"),
                (CONTENT_DISPOSITION, &attachment),
                (X_CONTENT_TYPE_OPTIONS, "nosniff"),
            ];
            (headers, table.to_csv()).into_response()
        }
        Err(refusal) => respond(Err(refusal)),
    }
}

async fn recording((shared, Extension(payer)): Caller, game: Uuid) -> Response {
    let body = async {
        let (recording, download) = Download::start(&shared, &payer, game).await?;
        let mut json = Event::Recording(recording.into()).encode().into_bytes();
        if download.is_finished() {
            return Ok(Body::from(Unsent::bytes(json, &download)));
        }
        // The later parts go into the list of moves, each when the client is ready for it.
        json.truncate(json.len() - END_OF_RECORDING.len());
        let first = stream::iter([Ok(Unsent::bytes(json, &download))]);
        let later = stream::try_unfold((download, payer), |(mut download, payer)| async {
            let (part, cost) = metered(pin!(next_part(&mut download))).await;
            let part = part?;
            payer.spend(Cost { sent_bytes: part.as_ref().map_or(0, Bytes::len) as u64, ..cost });
            Ok::<_, Refusal>(part.map(|part| (part, (download, payer))))
        });
        Ok(Body::from_stream(first.chain(later)))
    };
    respond(body.await)
}

async fn next_part(download: &mut Download) -> Result<Option<Bytes>, Refusal> {
    let Some(moves) = download.next_part().await? else { return Ok(None) };
    let mut json = Vec::new();
    for played in moves {
        json.push(b',');
        serde_json::to_writer(&mut json, &played).expect("a move has only string keys");
    }
    if download.is_finished() {
        json.extend(END_OF_RECORDING);
    }
    Ok(Some(Unsent::bytes(json, download)))
}

/// A part of a recording that counts as a download until the connection has written it.
struct Unsent {
    json: Vec<u8>,
    _permit: Arc<OwnedSemaphorePermit>,
}

impl Unsent {
    fn bytes(json: Vec<u8>, download: &Download) -> Bytes {
        Bytes::from_owner(Self { json, _permit: Arc::clone(&download.permit) })
    }
}

impl AsRef<[u8]> for Unsent {
    fn as_ref(&self) -> &[u8] {
        &self.json
    }
}

fn respond(answer: Result<Body, Refusal>) -> Response {
    let (status, body) = match answer {
        Ok(body) => (StatusCode::OK, body),
        Err(refusal) => {
            let status = match refusal.code {
                ErrorCode::Overloaded => StatusCode::SERVICE_UNAVAILABLE,
                ErrorCode::BadRequest => StatusCode::BAD_REQUEST,
                ErrorCode::Damaged => StatusCode::INTERNAL_SERVER_ERROR,
                _ => StatusCode::NOT_FOUND,
            };
            (status, Event::Error(Refused { id: None, refusal }).encode().into())
        }
    };
    let headers = [(CONTENT_TYPE, "application/json"), (X_CONTENT_TYPE_OPTIONS, "nosniff")];
    (status, headers, body).into_response()
}
