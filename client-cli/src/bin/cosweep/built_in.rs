//! The server that a command starts inside its own process when it is given none.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::thread::{self, JoinHandle};

use cosweep_protocol::{DEFAULT_PORT, ServerUrl};
use cosweep_server::{Config, Server};
use tokio::sync::oneshot;

/// Who may connect.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    ThisMachine,
    LocalNetwork,
}

/// A server on a thread of its own. Dropping it closes its connections and waits for that.
pub struct BuiltIn {
    pub audience: Audience,
    url: ServerUrl,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl BuiltIn {
    fn start(audience: Audience) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let bind = |ip, port| {
            let _context = runtime.enter();
            Server::bind(SocketAddr::from((ip, port)), Config::default())
        };
        let server = match audience {
            Audience::ThisMachine => bind(Ipv4Addr::LOCALHOST, 0),
            // The usual port is the one that a firewall may already let through.
            Audience::LocalNetwork => bind(Ipv4Addr::UNSPECIFIED, DEFAULT_PORT)
                .or_else(|_| bind(Ipv4Addr::UNSPECIFIED, 0)),
        };
        let server = match server {
            Ok(server) => server,
            Err(error) => {
                runtime.shutdown_background();
                return Err(io::Error::other(format!("can't start the built-in server: {error}")));
            }
        };
        let url = server.url();
        let (stop, stopped) = oneshot::channel();
        let serving = server.run_until(async { _ = stopped.await });
        Ok(Self {
            audience,
            url,
            running: Some((stop, thread::spawn(move || runtime.block_on(serving)))),
        })
    }

    /// The address of the `given` server, or else of a new one that lives as long as the handle.
    pub fn unless(
        given: Option<ServerUrl>,
        audience: Audience,
    ) -> io::Result<(ServerUrl, Option<Self>)> {
        match given {
            Some(url) => Ok((url, None)),
            None => Self::start(audience).map(|server| (server.url.clone(), Some(server))),
        }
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
