//! Connecting to whichever of a URL's hosts takes writes.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use deadpool_postgres::Connect;
use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::task::JoinHandle;
use tokio::time::timeout;
use tokio_postgres::{Client, Config, Error};
use tokio_postgres_rustls::MakeRustlsConnect;

/// `tokio_postgres` can try several hosts itself, but waits for ever on a host that accepts a connection
/// and then says nothing, as a frozen primary does.
pub(super) struct Hosts {
    configs: Vec<Config>,
    tls: MakeRustlsConnect,
    /// The index of the host that worked last, which is tried first.
    latest: AtomicUsize,
}

impl Hosts {
    pub fn new(configs: Vec<Config>, tls: MakeRustlsConnect) -> Self {
        Self { configs, tls, latest: AtomicUsize::new(0) }
    }

    async fn connect_to_any(&self) -> Result<(Client, JoinHandle<()>), Error> {
        let (first, count) = (self.latest.load(Relaxed), self.configs.len());
        let mut order = (first..first + count).map(|index| index % count);
        let last = order.next_back().expect("a URL has a host");
        // What a server has said, such as that the password is wrong, tells more than another's silence.
        let mut refusal = None;
        for index in order {
            let patience = self.configs[index].get_connect_timeout().copied().unwrap_or_default();
            match timeout(patience, self.connect_to(index)).await {
                Ok(Ok(connected)) => return Ok(connected),
                Ok(Err(error)) if error.as_db_error().is_some() => refusal = Some(error),
                _ => {}
            }
        }
        self.connect_to(last).await.map_err(|error| refusal.unwrap_or(error))
    }

    async fn connect_to(&self, index: usize) -> Result<(Client, JoinHandle<()>), Error> {
        let (client, connection) = self.configs[index].connect(self.tls.clone()).await?;
        self.latest.store(index, Relaxed);
        // The client's next statement reports a connection that has failed.
        Ok((client, tokio::spawn(connection.map(drop))))
    }
}

impl Connect for Hosts {
    fn connect(&self, _: &Config) -> BoxFuture<'_, Result<(Client, JoinHandle<()>), Error>> {
        self.connect_to_any().boxed()
    }
}
