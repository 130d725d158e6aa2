//! The browser page, built into the binary.
//!
//! A visitor fetches four small files: the document, two scripts and one style sheet. They are put
//! together from the sources in `server/page` when they are first asked for.

mod asset;
mod bundle;
mod qr_code;

use std::sync::LazyLock;

use axum::Router;
use axum::http::HeaderValue;
use axum::http::header::{CONTENT_SECURITY_POLICY, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::middleware::map_response;
use axum::response::Response;
use axum::routing::{MethodRouter, get};
use base64::prelude::{BASE64_STANDARD, Engine};
use rust_embed::Embed;
use sha2::{Digest, Sha256};

use self::asset::Asset;
use self::bundle::Scripts;

const HTML: &str = "text/html; charset=utf-8";
const JAVASCRIPT: &str = "text/javascript; charset=utf-8";
const SVG: &str = "image/svg+xml";
/// In the order of the cascade.
const STYLE_SHEETS: [&str; 8] =
    ["base", "dialogs", "home", "progress", "board-screen", "room", "tournament", "wall"];
const INLINE_SCRIPT: &str = "inline.js";

/// A debug build reads the sources from the disk, so a change shows when the server is restarted.
#[derive(Embed)]
#[folder = "page"]
struct Sources;

fn source(path: &str) -> String {
    let file = Sources::get(path).unwrap_or_else(|| panic!("the page has no file {path}"));
    String::from_utf8_lossy(&file.data).into_owned()
}

/// The page's links are relative, so that it works under any prefix of a proxy.
pub(crate) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    static AT_ROOT: LazyLock<Asset> = LazyLock::new(|| document("./"));
    static ONE_DOWN: LazyLock<Asset> = LazyLock::new(|| document("../"));
    static TWO_DOWN: LazyLock<Asset> = LazyLock::new(|| document("../../"));
    static SCRIPTS: LazyLock<Scripts> = LazyLock::new(|| bundle::bundle(&source));
    static FIRST_SCRIPT: LazyLock<Asset> =
        LazyLock::new(|| Asset::new(JAVASCRIPT, SCRIPTS.first.clone()));
    static DEFERRED_SCRIPT: LazyLock<Asset> =
        LazyLock::new(|| Asset::new(JAVASCRIPT, SCRIPTS.deferred.clone()));
    static STYLES: LazyLock<Asset> = LazyLock::new(|| {
        let sheets = STYLE_SHEETS.map(|name| source(&format!("styles/{name}.css")));
        Asset::new("text/css; charset=utf-8", sheets.concat())
    });
    static ICON: LazyLock<Asset> = LazyLock::new(|| Asset::new(SVG, source("icon.svg")));

    Router::new()
        .route("/", serve(&AT_ROOT))
        .route("/r/", serve(&ONE_DOWN))
        .route("/r/{code}", serve(&ONE_DOWN))
        .route("/r/{code}/", serve(&TWO_DOWN))
        .route("/g/{game}", serve(&ONE_DOWN))
        .route("/c/{game}", serve(&ONE_DOWN))
        .route("/m/{race}", serve(&ONE_DOWN))
        .route("/t/{tournament}", serve(&ONE_DOWN))
        .route("/daily", serve(&AT_ROOT))
        .route("/stats", serve(&AT_ROOT))
        .route("/page/cosweep.js", serve(&FIRST_SCRIPT))
        .route("/page/deferred.js", serve(&DEFERRED_SCRIPT))
        .route("/page/cosweep.css", serve(&STYLES))
        .route("/page/icon.svg", serve(&ICON))
        .route("/v1/qr", get(qr_code::of_invitation))
        .layer(map_response(secure))
}

fn serve<S: Clone + Send + Sync + 'static>(asset: &'static LazyLock<Asset>) -> MethodRouter<S> {
    get(async move |headers| asset.respond_to(&headers))
}

/// The document, for an address from which `root` leads back to the server's root.
fn document(root: &str) -> Asset {
    let html = source("index.html").replace("{root}", root);
    Asset::new(HTML, html.replace("{inline-script}", &source(INLINE_SCRIPT)))
}

async fn secure(mut response: Response) -> Response {
    /// The policy allows the page's own files and socket, and no way to turn text into markup or code.
    static POLICY: LazyLock<HeaderValue> = LazyLock::new(|| {
        // A browser hashes an inline script after it has turned each CRLF into LF.
        let inline_script = source(INLINE_SCRIPT).replace("\r\n", "\n");
        let hash = BASE64_STANDARD.encode(Sha256::digest(inline_script));
        let policy = format!(
            "default-src 'none'; script-src 'self' 'sha256-{hash}'; style-src 'self'; \
             img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; \
             frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
        );
        policy.try_into().expect("the policy is ASCII")
    });
    response.headers_mut().extend([
        (CONTENT_SECURITY_POLICY, POLICY.clone()),
        (X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
        // The address holds the room's code.
        (REFERRER_POLICY, HeaderValue::from_static("no-referrer")),
    ]);
    response
}
