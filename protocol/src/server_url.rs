//! Where a server is, and the links that lead to its rooms.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::event::Joined;
use crate::{DEFAULT_PORT, Refusal, RoomCode, SOCKET_PATH};

/// Why some text names no server or no room.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum UrlError {
    #[error("{0}; a server is HOST:PORT, or an http, https, ws or wss URL")]
    Malformed(#[from] url::ParseError),
    #[error("a server is HOST:PORT, or an http, https, ws or wss URL")]
    Unsupported,
    #[error("a link to a room ends in /r/CODE")]
    NoRoom,
    #[error(transparent)]
    Code(#[from] Refusal),
}

/// The `http` or `https` address under which a server's paths hang.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String")]
pub struct ServerUrl(Url);

/// Who can get to an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Only programs on the server's own machine.
    Machine,
    /// Only machines on the server's network, or its VPN.
    Network,
    /// Anyone.
    Internet,
}

impl ServerUrl {
    /// The `ws` or `wss` URL to connect to.
    pub fn socket_url(&self) -> String {
        format!("{self}{SOCKET_PATH}").replacen("http", "ws", 1)
    }

    /// Whether both lead to one server. All names for this machine count as the same.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let on_this_machine = |url: &Self| (url.reach() == Reach::Machine).then_some(url.0.port());
        self == other
            || on_this_machine(self).is_some_and(|port| Some(port) == on_this_machine(other))
    }

    /// The scheme, host and port, as a browser sends them in `Origin`.
    pub fn origin(&self) -> String {
        self.0.origin().ascii_serialization()
    }

    /// Who can get to this address, judged by its looks.
    pub fn reach(&self) -> Reach {
        let ip = match self.0.host().expect("an http URL has a host") {
            Host::Domain(name) => return reach_of_name(name),
            Host::Ipv4(ip) => IpAddr::from(ip),
            Host::Ipv6(ip) => ip.to_canonical(),
        };
        let is_private = match ip {
            // 100.64.0.0/10 is shared address space, which mesh VPNs use.
            IpAddr::V4(ip) => {
                ip.is_private() || ip.is_link_local() || matches!(ip.octets(), [100, 64..128, ..])
            }
            IpAddr::V6(ip) => ip.is_unique_local() || ip.is_unicast_link_local(),
        };
        match (ip.is_loopback(), is_private) {
            (true, _) => Reach::Machine,
            (_, true) => Reach::Network,
            _ => Reach::Internet,
        }
    }
}

fn reach_of_name(name: &str) -> Reach {
    let name = name.trim_end_matches('.');
    match name.rsplit('.').next() {
        Some("localhost") => Reach::Machine,
        Some("local" | "lan" | "home" | "internal" | "arpa") => Reach::Network,
        _ if !name.contains('.') => Reach::Network,
        _ => Reach::Internet,
    }
}

impl FromStr for ServerUrl {
    type Err = UrlError;

    fn from_str(text: &str) -> Result<Self, UrlError> {
        let (scheme, rest) = text.trim().split_once("://").unwrap_or(("", text.trim()));
        let mut url = Url::parse(&match &*scheme.to_ascii_lowercase() {
            "" | "http" | "ws" => format!("http://{rest}"),
            "https" | "wss" => format!("https://{rest}"),
            _ => return Err(UrlError::Unsupported),
        })?;
        // `Url` forgets a port of 80 under http, so it can't tell whether one was given.
        let lacks_port =
            || Url::parse(&format!("any://{rest}")).is_ok_and(|url| url.port().is_none());
        if scheme.is_empty() && lacks_port() {
            url.set_port(Some(DEFAULT_PORT)).map_err(|()| UrlError::Unsupported)?;
        }
        // "Every interface" is an address to listen on. Whoever passes it here means this machine.
        match url.host() {
            Some(Host::Ipv4(Ipv4Addr::UNSPECIFIED)) => url.set_host(Some("127.0.0.1"))?,
            Some(Host::Ipv6(Ipv6Addr::UNSPECIFIED)) => url.set_host(Some("[::1]"))?,
            _ => {}
        }
        let path = url.path().trim_end_matches('/').trim_end_matches(SOCKET_PATH).to_owned();
        url.set_path(&path);
        url.set_query(None);
        url.set_fragment(None);
        // These addresses are shown as commands to paste into a shell.
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._~%/:[]".contains(c);
        if url.as_str().chars().all(is_plain) { Ok(Self(url)) } else { Err(UrlError::Unsupported) }
    }
}

impl From<SocketAddr> for ServerUrl {
    fn from(address: SocketAddr) -> Self {
        let without_scope = SocketAddr::new(address.ip(), address.port());
        without_scope.to_string().parse().expect("a socket address is a host and a port")
    }
}

impl Default for ServerUrl {
    /// Where a server started without options listens.
    fn default() -> Self {
        SocketAddr::from((Ipv4Addr::LOCALHOST, DEFAULT_PORT)).into()
    }
}

impl fmt::Display for ServerUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_str().trim_end_matches('/'))
    }
}

impl TryFrom<String> for ServerUrl {
    type Error = UrlError;

    fn try_from(text: String) -> Result<Self, UrlError> {
        text.parse()
    }
}

impl From<ServerUrl> for String {
    fn from(url: ServerUrl) -> Self {
        url.to_string()
    }
}

/// A link to a room: `SERVER/r/CODE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invitation {
    /// Where the room is.
    pub server: ServerUrl,
    /// Its code.
    pub room: RoomCode,
}

impl Invitation {
    /// The link that works for the most people, for a client that reached the room at `own`.
    pub fn best(own: &ServerUrl, joined: &Joined) -> Self {
        let on_lan = joined.lan_url.as_ref().filter(|_| own.reach() == Reach::Machine);
        let server = joined.public_url.as_ref().or(on_lan).unwrap_or(own);
        Self { server: server.clone(), room: joined.room }
    }
}

impl FromStr for Invitation {
    type Err = UrlError;

    fn from_str(link: &str) -> Result<Self, UrlError> {
        let (server, rest) = link.rsplit_once("/r/").ok_or(UrlError::NoRoom)?;
        let code = rest.split(['/', '?', '#']).next().unwrap_or(rest);
        Ok(Self { server: server.parse()?, room: code.parse()? })
    }
}

impl fmt::Display for Invitation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/r/{}", self.server, self.room)
    }
}
