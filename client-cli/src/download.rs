//! Fetches a recording over HTTP. A long game's is too large for one message on the socket.

use std::error::Error as StdError;
use std::time::Duration;

use cosweep_protocol::records::Recording;
use cosweep_protocol::{ErrorCode, Event, ServerUrl};
use http_body_util::{BodyExt, Limited};
use hyper_rustls::HttpsConnectorBuilder;
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::{Connect, HttpConnector};
use hyper_util::rt::TokioExecutor;
use tokio::time::{sleep, timeout};
use uuid::Uuid;

use crate::Error;
use crate::connection::{ANSWER_TIMEOUT, CONNECT_TIMEOUT};

/// About ten million moves.
const LARGEST_RECORDING: usize = 1 << 30;
const ATTEMPTS: u32 = 4;
const PAUSE: Duration = Duration::from_millis(500);

type Cause = Box<dyn StdError + Send + Sync>;

/// The recording of `game`. A server that is busy is asked again a few times.
pub async fn download_recording(server: &ServerUrl, game: Uuid) -> Result<Box<Recording>, Error> {
    for _ in 1..ATTEMPTS {
        match download_once(server, game).await {
            Err(Error::Refused(refusal)) if refusal.code == ErrorCode::Overloaded => {
                sleep(PAUSE).await;
            }
            outcome => return outcome,
        }
    }
    download_once(server, game).await
}

async fn download_once(server: &ServerUrl, game: Uuid) -> Result<Box<Recording>, Error> {
    let json = get(&format!("{server}/v1/recordings/{game}")).await.map_err(|error| {
        let causes = std::iter::successors(Some(&*error as &dyn StdError), |&it| it.source());
        let cause = causes.last().map(ToString::to_string).unwrap_or_default();
        Error::Unreachable { server: server.clone(), cause }
    })?;
    match Event::decode(&String::from_utf8_lossy(&json))? {
        Some(Event::Recording(recording)) => Ok(recording),
        Some(Event::Error(refused)) => Err(refused.refusal.into()),
        _ => Err(Error::Protocol("it sent no recording".to_owned())),
    }
}

async fn get(url: &str) -> Result<Vec<u8>, Cause> {
    let mut tcp = HttpConnector::new();
    tcp.set_connect_timeout(Some(CONNECT_TIMEOUT));
    // Plain HTTP must work on a machine that has no certificates to load.
    if !url.starts_with("https:") {
        return get_through(tcp, url).await;
    }
    tcp.enforce_http(false);
    let tls = HttpsConnectorBuilder::new()
        .with_provider_and_native_roots(rustls::crypto::aws_lc_rs::default_provider())?;
    get_through(tls.https_only().enable_http1().wrap_connector(tcp), url).await
}

async fn get_through(
    connector: impl Connect + Clone + Send + Sync + 'static,
    url: &str,
) -> Result<Vec<u8>, Cause> {
    let silent = |_| format!("no answer in {} seconds", ANSWER_TIMEOUT.as_secs());
    let client: Client<_, String> = Client::builder(TokioExecutor::new()).build(connector);
    let response = timeout(ANSWER_TIMEOUT, client.get(url.parse()?)).await.map_err(silent)??;
    let mut body = Limited::new(response.into_body(), LARGEST_RECORDING);
    let mut bytes = Vec::new();
    while let Some(frame) = timeout(ANSWER_TIMEOUT, body.frame()).await.map_err(silent)? {
        bytes.extend_from_slice(&frame?.into_data().unwrap_or_default());
    }
    Ok(bytes)
}
