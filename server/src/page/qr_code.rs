//! An invitation as a QR code.

use axum::extract::Query;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use cosweep_protocol::Invitation;
use qrcode::QrCode;
use qrcode::render::svg;
use serde::Deserialize;

/// A longer link makes a code too fine for a phone to scan from a screen.
const LONGEST_LINK: usize = 500;

#[derive(Deserialize)]
pub(super) struct Wanted {
    /// The page names the link, since only it knows under which address it reached the server.
    link: String,
}

pub(super) async fn of_invitation(Query(Wanted { link }): Query<Wanted>) -> impl IntoResponse {
    let is_invitation = link.len() <= LONGEST_LINK && link.parse::<Invitation>().is_ok();
    match is_invitation.then(|| QrCode::new(link)) {
        Some(Ok(code)) => Ok(([(CONTENT_TYPE, super::SVG)], code.render::<svg::Color>().build())),
        _ => Err((StatusCode::BAD_REQUEST, "that is not a link to a room\n")),
    }
}
