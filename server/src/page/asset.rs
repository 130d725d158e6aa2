//! A file of the page, compressed once and served with an `ETag`.

use std::io::Read;

use axum::http::header::{
    ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, ETAG, IF_NONE_MATCH, VARY,
};
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use flate2::Compression;
use flate2::read::GzEncoder;

pub(super) struct Asset {
    content_type: &'static str,
    /// A weak tag, because the plain and the compressed form share it.
    etag: String,
    plain: Bytes,
    /// Browsers accept Brotli only over HTTPS, and many games are on a local network.
    gzipped: Bytes,
}

impl Asset {
    pub fn new(content_type: &'static str, text: String) -> Self {
        let mut gzipped = Vec::new();
        GzEncoder::new(text.as_bytes(), Compression::best())
            .read_to_end(&mut gzipped)
            .expect("compressing in memory can't fail");
        let etag = format!("W/\"{:x}-{:x}\"", text.len(), crc32fast::hash(text.as_bytes()));
        Self { content_type, etag, plain: text.into(), gzipped: gzipped.into() }
    }

    pub fn respond_to(&self, request: &HeaderMap) -> Response {
        let caching = [
            (ETAG, self.etag.as_str()),
            // The browser asks every time, so that no old script meets an upgraded server.
            (CACHE_CONTROL, "no-cache"),
            (VARY, "accept-encoding"),
        ];
        let content_type = [(CONTENT_TYPE, self.content_type)];
        if listed(request, IF_NONE_MATCH).any(|etag| etag == self.etag) {
            (StatusCode::NOT_MODIFIED, caching).into_response()
        } else if listed(request, ACCEPT_ENCODING).any(|encoding| encoding == "gzip") {
            let encoding = [(CONTENT_ENCODING, "gzip")];
            (caching, content_type, encoding, self.gzipped.clone()).into_response()
        } else {
            (caching, content_type, self.plain.clone()).into_response()
        }
    }
}

/// The items of a header that holds a list.
fn listed(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let lines = headers.get_all(name).into_iter().filter_map(|line| line.to_str().ok());
    lines.flat_map(|line| line.split(',')).map(str::trim)
}
