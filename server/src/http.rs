//! The HTTP side of the port, and the upgrade to a WebSocket.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::{Extension, Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use cosweep_protocol::{MAX_REQUEST_BYTES, SOCKET_PATH};
use cosweep_socket::Socket;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use crate::server::Shared;
use crate::session::Session;
use crate::{connection, page};

/// How long a client may take over the head of a request.
const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
/// tungstenite allocates this for each connection, and zero-fills it for each read.
const READ_BUFFER_BYTES: usize = 4 << 10;

pub(crate) fn routes(shared: Arc<Shared>) -> Router {
    Router::new()
        .route(SOCKET_PATH, get(upgrade))
        .route("/healthz", get(async || "ok\n"))
        .merge(page::routes())
        .with_state(shared)
}

/// Serves one TCP connection until it ends or becomes a WebSocket.
pub(crate) async fn serve(stream: TcpStream, peer: SocketAddr, routes: Router) {
    // Writes are batched here, so the kernel holding them back only adds delay.
    _ = stream.set_nodelay(true);
    let routes = TowerToHyperService::new(routes);
    let service = service_fn(move |mut request: hyper::Request<_>| {
        request.extensions_mut().insert(peer);
        routes.call(request)
    });
    let served = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIMEOUT)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    if let Err(error) = served.await {
        tracing::debug!(%peer, %error, "HTTP connection failed");
    }
}

async fn upgrade(
    State(shared): State<Arc<Shared>>,
    Extension(peer): Extension<SocketAddr>,
    mut request: Request,
) -> Response {
    let response = match create_response_with_body(&request, Body::empty) {
        Ok(response) => response,
        Err(error) => return (StatusCode::BAD_REQUEST, format!("{error}\n")).into_response(),
    };
    let upgraded = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        if let Some(socket) = open_socket(upgraded).await {
            let stopping = shared.stopping.subscribe();
            connection::run(socket, Session::new(shared, peer.ip()), stopping).await;
        }
    });
    response
}

/// Takes the bare TCP stream back from hyper, which frees hyper's buffers.
async fn open_socket(upgraded: OnUpgrade) -> Option<Socket<TcpStream>> {
    let parts = upgraded.await.ok()?.downcast::<TokioIo<TcpStream>>().ok()?;
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .max_message_size(Some(MAX_REQUEST_BYTES))
        .max_frame_size(Some(MAX_REQUEST_BYTES));
    let (stream, read) = (parts.io.into_inner(), parts.read_buf.to_vec());
    let stream = WebSocketStream::from_partially_read(stream, read, Role::Server, Some(config));
    Some(Socket::new(stream.await))
}
