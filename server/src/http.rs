//! The HTTP side of the port, and the upgrade to a WebSocket.

use std::io::Write;
use std::net::{IpAddr, SocketAddr};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, HttpBody};
use axum::extract::{Extension, Request, State};
use axum::http::header::{CONNECTION, CONTENT_TYPE, SEC_WEBSOCKET_VERSION, UPGRADE};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use cosweep_protocol::{MAX_REQUEST_BYTES, SOCKET_PATH};
use cosweep_socket::{Role, Socket};
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::error::{Error, ProtocolError};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use crate::budget::{Claim, Exceeded, LONGEST_WAIT, metered};
use crate::client::Client;
use crate::cluster::Cluster;
use crate::server::Shared;
use crate::{api, metrics, outside, page};

/// The most that the head of a request may take.
const HEAD_BYTES: usize = 32 << 10;
/// The page loads in far less. It ends a connection that takes its responses too slowly, or not at all.
const LONGEST_HTTP_CONNECTION: Duration = Duration::from_secs(120);
/// What it takes to read a request and write its response, about.
const EXCHANGE_TIME: Duration = Duration::from_micros(30);
/// The longest that an urgent request waits for its address's budget.
const LONGEST_URGENT_WAIT: Duration = Duration::from_millis(100);
/// How long `/metrics` waits for a cluster's database to count its rooms.
const LONGEST_COUNT: Duration = Duration::from_secs(1);

/// The other end of a TCP connection.
#[derive(Clone)]
pub(crate) struct Peer {
    pub address: IpAddr,
    /// A proxy has none: its clients are counted, once they are known.
    connection: Option<Arc<Claim>>,
}

#[derive(Clone, Copy)]
enum Urgency {
    Ordinary,
    /// A monitor, or a player who is connecting, may share an address with a flooder.
    Urgent,
}

pub(crate) fn routes(shared: &Arc<Shared>) -> Router {
    let charge = |urgency| from_fn_with_state((Arc::clone(shared), urgency), charge);
    let urgent = Router::new()
        .route(SOCKET_PATH, get(upgrade))
        .route("/healthz", get(health))
        .route("/metrics", get(report_metrics));
    Router::new()
        .merge(api::routes())
        .merge(page::routes())
        .fallback(StatusCode::NOT_FOUND)
        .layer(charge(Urgency::Ordinary))
        .merge(urgent.layer(charge(Urgency::Urgent)))
        .with_state(Arc::clone(shared))
}

/// Makes a request wait until its address is out of debt, and then pay for what it took. A poller is
/// so slowed before it can get its address's players refused.
async fn charge(
    State((shared, urgency)): State<(Arc<Shared>, Urgency)>,
    Extension(peer): Extension<Peer>,
    mut request: Request,
    next: Next,
) -> Response {
    let payer = shared.budgets.of(shared.config.client_address(peer.address, request.headers()));
    if !payer.debt().is_zero() {
        let longest_wait = match urgency {
            Urgency::Ordinary => {
                shared.metrics.slowdowns.inc();
                LONGEST_WAIT
            }
            Urgency::Urgent => LONGEST_URGENT_WAIT,
        };
        _ = timeout(longest_wait, payer.wait_for_credit()).await;
    }
    request.extensions_mut().insert(Arc::clone(&payer));
    let (response, mut cost) = metered(pin!(next.run(request))).await;
    cost.time += EXCHANGE_TIME;
    cost.sent_bytes = response.body().size_hint().lower();
    payer.spend(cost);
    response
}

/// Serves one TCP connection until it ends or becomes a WebSocket.
pub(crate) async fn serve(
    stream: TcpStream,
    address: SocketAddr,
    shared: Arc<Shared>,
    routes: Router,
) {
    let address = address.ip();
    let count = || shared.budgets.of(address).hold_connection().map(Arc::new);
    let peer = match (!shared.config.is_trusted_proxy(address)).then(count).transpose() {
        Ok(connection) => Peer { address, connection },
        Err(exceeded) => return turn_away(stream, &exceeded.plain_text(&shared.metrics)),
    };
    // Writes are batched here, so the kernel holding them back only adds delay.
    _ = stream.set_nodelay(true);
    let routes = TowerToHyperService::new(routes);
    let service = service_fn(move |mut request: hyper::Request<_>| {
        request.extensions_mut().insert(peer.clone());
        routes.call(request)
    });
    let served = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(Duration::from_secs(shared.config.limits.handshake_seconds))
        .max_buf_size(HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    if let Ok(Err(error)) = timeout(LONGEST_HTTP_CONNECTION, served).await {
        tracing::debug!(%address, %error, "HTTP connection failed");
    }
}

/// Answers without waiting for the request, since the point is not to hold the connection.
fn turn_away(stream: TcpStream, message: &str) {
    let head = format!(
        "HTTP/1.1 429 Too Many Requests\r\nconnection: close\r\ncontent-length: {}",
        message.len()
    );
    _ = stream
        .into_std()
        .and_then(|mut stream| stream.write(format!("{head}\r\n\r\n{message}").as_bytes()));
}

async fn health(State(shared): State<Arc<Shared>>) -> (StatusCode, &'static str) {
    if shared.store.as_ref().is_some_and(|store| store.logs.is_failing()) {
        (StatusCode::SERVICE_UNAVAILABLE, "storage is failing\n")
    } else if shared.metrics.damaged_reads.get() > 0 {
        // A restart wouldn't help, and the other rooms are fine, so this is no failure.
        (StatusCode::OK, "damaged: some stored data can't be read; see the log\n")
    } else {
        (StatusCode::OK, "ok\n")
    }
}

async fn report_metrics(State(shared): State<Arc<Shared>>) -> impl IntoResponse {
    let stored = match &shared.cluster {
        // The other figures matter most when the database is away.
        Some(cluster) => {
            timeout(LONGEST_COUNT, cluster.directory.stored_rooms()).await.ok().and_then(Result::ok)
        }
        None => Some(0),
    };
    if let Some(stored) = stored {
        shared.metrics.rooms.set(shared.quotas.rooms().max(stored) as i64);
    }
    let unreachable = shared.cluster.as_ref().map_or(0, Cluster::unreachable_nodes);
    shared.metrics.unreachable_nodes.set(unreachable as i64);
    shared.metrics.rooms_in_memory.set(shared.quotas.rooms_in_memory() as i64);
    shared.metrics.sockets.set(shared.stopping.receiver_count() as i64);
    ([(CONTENT_TYPE, metrics::CONTENT_TYPE)], shared.metrics.encode())
}

async fn upgrade(
    State(shared): State<Arc<Shared>>,
    Extension(peer): Extension<Peer>,
    mut request: Request,
) -> Result<Response, (StatusCode, String)> {
    join_connection_headers(request.headers_mut());
    let response = match create_response_with_body(&request, Body::empty) {
        Ok(response) => response,
        // RFC 6455, section 4.4, has the server name the versions that it speaks.
        Err(Error::Protocol(error @ ProtocolError::MissingSecWebSocketVersionHeader)) => {
            let headers = [(SEC_WEBSOCKET_VERSION, "13"), (UPGRADE, "websocket")];
            return Ok(
                (StatusCode::UPGRADE_REQUIRED, headers, format!("{error}\n")).into_response()
            );
        }
        Err(error) => return Err((StatusCode::BAD_REQUEST, format!("{error}\n"))),
    };
    if !shared.config.allows_origin(request.headers()) {
        shared.metrics.count_refusal("origin");
        let advice = "pages of that site may not connect; see --public-url and --allow-origin\n";
        return Err((StatusCode::FORBIDDEN, advice.to_owned()));
    }
    let address = shared.config.client_address(peer.address, request.headers());
    let budget = shared.budgets.of(address);
    let too_many = |it: Exceeded| (StatusCode::TOO_MANY_REQUESTS, it.plain_text(&shared.metrics));
    budget.spend_on_socket().map_err(too_many)?;
    let claim = peer
        .connection
        .map_or_else(|| budget.hold_connection().map(Arc::new), Ok)
        .map_err(too_many)?;

    let upgraded = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        if let Some(socket) = open_socket(upgraded).await {
            let client = Client::new(socket, address, claim, &shared);
            Box::pin(outside::serve(Box::new(client), shared)).await;
        }
    });
    Ok(response)
}

/// A list may be spread over several lines of a header, but tungstenite reads only the first.
fn join_connection_headers(headers: &mut HeaderMap) {
    let lines: Vec<_> = headers.get_all(CONNECTION).iter().map(HeaderValue::as_bytes).collect();
    if let Ok(joined) = HeaderValue::from_bytes(&lines.join(&b',')) {
        headers.insert(CONNECTION, joined);
    }
}

/// Takes the bare TCP stream back from hyper, which frees hyper's buffers.
async fn open_socket(upgraded: OnUpgrade) -> Option<Socket<TcpStream>> {
    let parts = upgraded.await.ok()?.downcast::<TokioIo<TcpStream>>().ok()?;
    Some(Socket::new(parts.io.into_inner(), &parts.read_buf, Role::Server, MAX_REQUEST_BYTES))
}
