//! Who a request comes from, and whether its page may connect.

use std::net::{IpAddr, SocketAddr};

use axum::http::HeaderMap;
use axum::http::header::{HOST, ORIGIN};

use crate::Config;

impl Config {
    pub(crate) fn is_trusted_proxy(&self, peer: IpAddr) -> bool {
        self.trusted_proxies.iter().any(|network| network.contains(&peer.to_canonical()))
    }

    /// The last address in `X-Forwarded-For` that isn't a trusted proxy's. Anything before it is
    /// the client's own word.
    pub(crate) fn client_address(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lists = headers.get_all("x-forwarded-for").iter().rev();
        let mut hops =
            lists.flat_map(|list| list.to_str().unwrap_or("").rsplit(',').map(str::trim));
        let parse =
            |hop: &str| hop.parse().or_else(|_| hop.parse().map(|it: SocketAddr| it.ip())).ok();
        let mut client = peer;
        while self.is_trusted_proxy(client)
            && let Some(earlier) = hops.next().and_then(parse)
        {
            client = earlier;
        }
        client
    }

    /// Only browsers send an `Origin`, and only they need to be kept from serving another site.
    pub(crate) fn allows_origin(&self, headers: &HeaderMap) -> bool {
        let Some(origin) = headers.get(ORIGIN) else { return true };
        let origin = origin.to_str().unwrap_or("");
        let host = headers.get(HOST).and_then(|host| host.to_str().ok());
        origin
            .split_once("://")
            .zip(host)
            .is_some_and(|((_, site), host)| site.eq_ignore_ascii_case(host))
            || self.public_url.as_ref().is_some_and(|url| url.origin() == origin)
            || self.allowed_origins.iter().any(|allowed| allowed == "*" || allowed == origin)
    }
}
