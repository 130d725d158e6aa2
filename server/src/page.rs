//! The browser page, built into the binary.

use axum::Router;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::response::{IntoResponse, Response};
use axum::routing::get;

/// The page's own files and socket, and no way to turn text into markup or code.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

macro_rules! embed {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = embed![
    "base.css",
    "board.js",
    "camera.js",
    "chat.js",
    "contest.js",
    "dom.js",
    "home.css",
    "icon.svg",
    "invitation.js",
    "keyboard.js",
    "layout.js",
    "lists.js",
    "main.js",
    "memory.js",
    "minimap.js",
    "modes.css",
    "mouse.js",
    "notice.js",
    "painter.js",
    "palette.js",
    "panels.js",
    "picker.js",
    "play.js",
    "playback.js",
    "room.css",
    "results.js",
    "room.js",
    "session.js",
    "tiles.js",
    "touch.js",
    "words.js",
];

/// The page's links are relative, so that it works under any prefix of a proxy.
pub(crate) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    Router::new()
        .route("/", get(async || index("./")))
        .route("/r/{code}", get(async || index("../")))
        .route("/r/{code}/", get(async || index("../../")))
        .route("/g/{game}", get(async || index("../")))
        .route("/page/{name}", get(file))
}

fn index(root: &str) -> Response {
    respond("text/html; charset=utf-8", include_str!("../page/index.html").replace("{root}", root))
}

async fn file(Path(name): Path<String>) -> Response {
    let content_type = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    match FILES.iter().find(|(known, _)| *known == name) {
        Some(&(_, text)) => respond(content_type, text),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

fn respond(content_type: &'static str, body: impl IntoResponse) -> Response {
    let headers = [
        (CONTENT_TYPE, content_type),
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // The address holds the room's code.
        (REFERRER_POLICY, "no-referrer"),
        // After an upgrade, no old module may meet a new one.
        (CACHE_CONTROL, "no-cache"),
    ];
    (headers, body).into_response()
}
