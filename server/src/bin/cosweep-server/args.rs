//! The command line. Each option can also be an environment variable.

use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::builder::BoolishValueParser;
use clap::{Parser, ValueEnum};
use cosweep_protocol::ServerUrl;
use cosweep_server::{ClusterConfig, Config, DatabaseUrl, Limits, Storage, default_data_folder};
use ipnet::IpNet;
use tracing::level_filters::LevelFilter;
use uuid::Uuid;

const EXAMPLES: &str = "\
Examples:
  cosweep-server                                    for this machine only
  cosweep-server --listen 0.0.0.0:7878              for the local network too
  cosweep-server --public-url https://example.com --trust-proxy 127.0.0.1
                                                    behind a TLS proxy
  cosweep-server --listen 0.0.0.0:7878 --database postgres://cosweep@db/cosweep
                                                    one node of several
  cosweep-server --limit members=50 --limit expiry_seconds=86400";

/// Over 300 years. It keeps sums of times from overflowing.
const LARGEST_SECONDS: u64 = 10_000_000_000;

/// Hosts rooms of multiplayer Minesweeper.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Args {
    /// Where to listen; port 0 picks a free port
    #[arg(long, env = "COSWEEP_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:7878", value_parser = resolve)]
    pub listen: SocketAddr,
    /// The address that invitations use
    #[arg(long, env = "COSWEEP_PUBLIC_URL", value_name = "URL")]
    public_url: Option<ServerUrl>,
    /// The folder to store rooms in [default: cosweep/server in the user's data folder]
    #[arg(long, env = "COSWEEP_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
    /// Store nothing: rooms end with the server
    #[arg(long, env = "COSWEEP_MEMORY", conflicts_with = "data", value_parser = BoolishValueParser::new())]
    memory: bool,
    /// Store rooms in PostgreSQL, and act as one server with all others that use this database
    // It is parsed later, since clap would show a URL that is wrong, password and all.
    #[arg(long, env = "COSWEEP_DATABASE", hide_env_values = true, value_name = "URL", conflicts_with_all = ["data", "memory"])]
    database: Option<String>,
    /// Where to listen for the other nodes [default: the host of --listen, and a free port]
    #[arg(long, env = "COSWEEP_PEER_LISTEN", value_name = "ADDR", requires = "database", conflicts_with_all = ["data", "memory"], value_parser = resolve)]
    peer_listen: Option<SocketAddr>,
    /// Where the other nodes should call, if that differs, as it does behind NAT
    #[arg(long, env = "COSWEEP_PEER_ADDRESS", value_name = "HOST:PORT", requires = "database", conflicts_with_all = ["data", "memory"], value_parser = host_and_port)]
    peer_address: Option<String>,
    /// Copy the rooms and games of this data folder into --database, and exit
    #[arg(long, value_name = "DIR", requires = "database", conflicts_with_all = ["data", "memory", "remove_game"])]
    pub import: Option<PathBuf>,
    /// Let pages of another site connect; * for any site
    #[arg(long, env = "COSWEEP_ALLOW_ORIGIN", value_name = "ORIGIN", value_delimiter = ',', value_parser = origin)]
    allow_origin: Vec<String>,
    /// Believe the X-Forwarded-For of this address or network
    #[arg(long, env = "COSWEEP_TRUST_PROXY", value_name = "IP[/BITS]", value_delimiter = ',', value_parser = network)]
    trust_proxy: Vec<IpNet>,
    /// Change a limit; an unknown name lists them
    #[arg(long, env = "COSWEEP_LIMIT", value_name = "NAME=N", value_delimiter = ',', value_parser = limit)]
    limit: Vec<(String, u64)>,
    /// Lift the limits on rates, room sizes and addresses, for load tests
    #[arg(long, env = "COSWEEP_NO_LIMITS", value_parser = BoolishValueParser::new())]
    no_limits: bool,
    /// Delete this game from the leaderboards and the archive, and exit; the server may be running
    #[arg(long, value_name = "UUID", conflicts_with = "memory")]
    pub remove_game: Option<Uuid>,
    /// How much to log: off, error, warn, info or debug
    #[arg(long, env = "COSWEEP_LOG_LEVEL", value_name = "LEVEL", default_value = "info")]
    pub log_level: LevelFilter,
    /// How to log, to standard error
    #[arg(long, env = "COSWEEP_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

impl Args {
    /// Exits if the command line is wrong. A database's URL in the wrong place is left out of the message.
    pub fn read() -> Self {
        Self::try_parse().unwrap_or_else(|error| {
            let message = error.to_string();
            let words = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
            let mut urls = words.filter_map(|word| Some(DatabaseUrl::find_in(&word)?.to_owned()));
            let Some(url) = urls.find(|url| error.use_stderr() && message.contains(url)) else {
                error.exit()
            };
            eprint!("{}", message.replace(&url, "postgres://…"));
            std::process::exit(error.exit_code())
        })
    }

    pub fn config(self) -> anyhow::Result<Config> {
        let mut limits = if self.no_limits { Limits::none() } else { Limits::default() };
        for (name, value) in self.limit {
            *limits.get_mut(&name).expect("the name was checked") = value;
        }
        for folder in [&self.data, &self.import].into_iter().flatten() {
            let is_url = DatabaseUrl::find_in(&folder.to_string_lossy()).is_some();
            ensure!(!is_url, "a postgres:// URL is no folder; it goes after --database");
        }
        let storage = match (self.memory, self.data, self.database) {
            (true, ..) => Storage::Memory,
            (_, Some(folder), _) => Storage::Folder(folder),
            (_, _, Some(url)) => Storage::Cluster(Box::new(ClusterConfig {
                database: database_url(&url)?,
                peer_listen: self.peer_listen.unwrap_or(SocketAddr::new(self.listen.ip(), 0)),
                peer_address: self.peer_address,
            })),
            (_, None, None) => Storage::Folder(
                default_data_folder().context("found no data folder; use --data")?.join("server"),
            ),
        };
        let (public_url, allowed_origins, trusted_proxies) =
            (self.public_url, self.allow_origin, self.trust_proxy);
        Ok(Config {
            storage,
            public_url,
            allowed_origins,
            trusted_proxies,
            limits,
            ..Config::default()
        })
    }
}

fn resolve(text: &str) -> Result<SocketAddr, String> {
    let found =
        text.to_socket_addrs().map_err(|error| format!("{error}; write it as HOST:PORT"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| "that name has no address".to_owned())
}

fn database_url(text: &str) -> anyhow::Result<DatabaseUrl> {
    let mut url: DatabaseUrl = text.parse()?;
    if let Ok(password) = std::env::var("PGPASSWORD") {
        url.set_default_password(&password);
    }
    Ok(url)
}

fn host_and_port(text: &str) -> Result<String, &'static str> {
    let port = text.rsplit_once(':').and_then(|(_, port)| port.parse::<u16>().ok());
    if text.contains('/') || port.is_none_or(|port| port == 0) {
        return Err("write it as HOST:PORT");
    }
    match text.parse::<SocketAddr>() {
        Ok(address) if address.ip().is_unspecified() => {
            Err("other machines can't call that address")
        }
        _ => Ok(text.to_owned()),
    }
}

fn origin(text: &str) -> Result<String, &'static str> {
    let url = text.parse::<ServerUrl>().ok().filter(|_| text.contains("://"));
    url.map(|url| url.origin())
        .or_else(|| (text == "*").then(|| text.to_owned()))
        .ok_or("write it as https://HOST")
}

fn network(text: &str) -> Result<IpNet, ipnet::AddrParseError> {
    text.parse::<IpAddr>().map(IpNet::from).or_else(|_| text.parse())
}

fn limit(text: &str) -> Result<(String, u64), String> {
    let (name, value) = text.split_once('=').unwrap_or((text, ""));
    if Limits::default().get_mut(name).is_none() {
        let all: Vec<_> =
            Limits::DEFAULTS.iter().map(|(name, default)| format!("{name}={default}")).collect();
        return Err(format!("the limits and their defaults are:\n  {}", all.join("\n  ")));
    }
    let value: u64 =
        value.parse().ok().filter(|&value| value > 0).ok_or("a limit is a whole number from 1")?;
    Ok((
        name.to_owned(),
        if name.ends_with("_seconds") { value.min(LARGEST_SECONDS) } else { value },
    ))
}
