//! The servers under test.

use std::fmt;
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::process::Stdio;

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use crate::dialect::Dialect;
use crate::postgres::Postgres;
use crate::process::{self, GENERATOR_CORE, Process, SERVER_CORE};

const PEERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/peers");

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Contender {
    /// Cosweep with storage on
    Stored,
    /// Cosweep with --memory
    Memory,
    /// Cosweep with --database
    Postgres,
    /// The same, through a node that doesn't own the room
    Forwarded,
    Bun,
    Colyseus,
    /// The command in --baseline
    Baseline,
}

impl Contender {
    pub fn is_yardstick(self) -> bool {
        matches!(self, Self::Bun | Self::Baseline)
    }
}

impl fmt::Display for Contender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stored => "Cosweep",
            Self::Memory => "Cosweep `--memory`",
            Self::Postgres => "Cosweep on PostgreSQL",
            Self::Forwarded => "The same, forwarded",
            Self::Bun => "Bun",
            Self::Colyseus => "Colyseus",
            Self::Baseline => "Baseline",
        })
    }
}

/// Where a server is, and how it is spoken to.
#[derive(Clone, Copy)]
pub struct Endpoint {
    pub address: SocketAddr,
    pub dialect: Dialect,
}

pub struct Server {
    pub endpoint: Endpoint,
    pub process: Process,
    pub database: Option<Postgres>,
    data: TempDir,
}

impl Server {
    /// Starts it for a load test: on one core with its limits lifted, and this process on the other.
    pub fn start(contender: Contender) -> Result<Self> {
        process::pin_self(GENERATOR_CORE)?;
        // The database shares the server's core, as SQLite does.
        let database =
            (contender == Contender::Postgres).then(|| Postgres::start(SERVER_CORE)).transpose()?;
        let mut options = vec!["--no-limits"];
        options.extend(database.iter().flat_map(|it| ["--database", &it.url]));
        let server = Self::start_with(contender, SERVER_CORE, &options, data_folder()?)?;
        Ok(Self { database, ..server })
    }

    /// Kills Cosweep, and starts it again on what it had stored.
    pub fn restart(self) -> Result<Self> {
        drop(self.process);
        Self::start_with(Contender::Stored, SERVER_CORE, &["--no-limits"], self.data)
    }

    pub fn start_with(
        contender: Contender,
        cores: &str,
        options: &[&str],
        data: TempDir,
    ) -> Result<Self> {
        let mut command = process::pinned(cores);
        match contender {
            Contender::Stored | Contender::Memory | Contender::Postgres | Contender::Forwarded => {
                command.arg(process::binary("cosweep-server")?).args(options);
                command.args(["--listen", "127.0.0.1:0", "--log-level", "warn"]);
                match contender {
                    Contender::Stored => command.arg("--data").arg(data.path()),
                    Contender::Memory => command.arg("--memory"),
                    _ => &mut command,
                }
            }
            Contender::Bun => command.args(["node_modules/.bin/bun", "bun.js"]),
            Contender::Colyseus => command.args(["node", "colyseus.js"]),
            Contender::Baseline => bail!("the baseline is no server"),
        };
        command.current_dir(PEERS).env("NODE_ENV", "production").stdout(Stdio::piped());
        let mut process = Process(command.spawn()?);
        let mut line = String::new();
        BufReader::new(process.0.stdout.as_mut().context("no output")?).read_line(&mut line)?;
        let address =
            line.trim().strip_prefix("listening on http://").context("it didn't start")?;
        let dialect =
            if contender == Contender::Colyseus { Dialect::Colyseus } else { Dialect::Json };
        Ok(Self {
            endpoint: Endpoint { address: address.parse()?, dialect },
            process,
            database: None,
            data,
        })
    }
}

/// Beside the build, since the system's temporary folder may be in memory, where a sync is free.
pub fn data_folder() -> Result<TempDir> {
    Ok(tempfile::tempdir_in(process::binary("")?)?)
}
