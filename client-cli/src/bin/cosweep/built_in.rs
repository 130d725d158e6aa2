//! The server that a command starts inside its own process when it is given none.

use std::io;
use std::net::Ipv4Addr;
use std::num::NonZero;
use std::path::PathBuf;
use std::thread::{self, JoinHandle};

use cosweep_protocol::{DEFAULT_PORT, ServerUrl};
use cosweep_server::{Config, Limits, Server, StartError, Storage};
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;
use uuid::Uuid;

use crate::record::Record;

/// Who may connect.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    #[default]
    ThisMachine,
    LocalNetwork,
}

/// A server on a thread of its own. Dropping it closes its connections and waits for that.
pub struct BuiltIn {
    pub audience: Audience,
    pub url: ServerUrl,
    pub port: u16,
    /// The user's identity in the record on this machine, if the server uses that record.
    pub identity: Option<Uuid>,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl BuiltIn {
    /// The `given` server, or else one that stores nothing and lasts as long as it is held.
    pub fn unless_given(given: Option<ServerUrl>) -> io::Result<(ServerUrl, Option<Self>)> {
        match given {
            Some(url) => Ok((url, None)),
            None => Self::start(Audience::ThisMachine, None, None, None)
                .map(|it| (it.url.clone(), Some(it))),
        }
    }

    /// A server that only answers questions about `record`.
    pub fn for_queries(record: Record) -> io::Result<Self> {
        Self::start(Audience::ThisMachine, None, None, Some(record))
    }

    /// It listens on `port` if that is free. It keeps its rooms in the `data` folder, and their
    /// finished games in the `record`.
    pub fn start(
        audience: Audience,
        port: Option<u16>,
        data: Option<PathBuf>,
        record: Option<Record>,
    ) -> io::Result<Self> {
        let (archive, identity) = record.map(|it| (it.folder, it.identity)).unzip();
        let (ip, usual_port, limits) = match audience {
            Audience::ThisMachine => (Ipv4Addr::LOCALHOST, 0, Limits::none()),
            // The usual port is the one that a firewall may already let through.
            Audience::LocalNetwork => (Ipv4Addr::UNSPECIFIED, DEFAULT_PORT, Limits::default()),
        };
        let storage = data.map_or(Storage::Memory, Storage::Folder);
        let config = Config {
            storage,
            archive,
            archive_owner: identity,
            limits,
            workers: NonZero::new(1),
            ..Config::default()
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let bind = |port| {
            let _context = runtime.enter();
            Server::bind((ip, port).into(), config.clone())
        };
        let server = match bind(port.unwrap_or(usual_port)) {
            Err(StartError::Listen(..)) => bind(0),
            bound => bound,
        };
        let server = match server {
            Ok(server) => server,
            Err(error) => {
                runtime.shutdown_background();
                return Err(io::Error::other(error));
            }
        };
        let (url, port) = (server.url(), server.address().port());
        let (stop, stopped) = oneshot::channel();
        let serving = server.run_until(async { _ = stopped.await });
        let thread = thread::spawn(move || {
            runtime.block_on(serving);
            // Nobody needs the results of the solver's jobs any more.
            runtime.shutdown_background();
        });
        Ok(Self { audience, url, port, identity, running: Some((stop, thread)) })
    }
}

impl Drop for BuiltIn {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}
