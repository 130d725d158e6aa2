//! Getting back to a seat after its connection has ended.

use std::time::Duration;

use cosweep_protocol::event::Joined;
use cosweep_protocol::request::Resume;
use cosweep_protocol::{Command, ServerUrl};
use tokio::time::{Instant, sleep};

use crate::connection::ANSWER_TIMEOUT;
use crate::{Connection, Error};

const FIRST_BACKOFF: Duration = Duration::from_millis(250);
const LONGEST_BACKOFF: Duration = Duration::from_secs(5);
/// How long the first attempt waits in silence. It is short, since the network may still be down.
const FIRST_PATIENCE: Duration = Duration::from_secs(4);

pub(super) type Resumed = Result<(Connection, Box<Joined>), Error>;

/// Tries until the server either lets the member in or says that the seat is gone.
pub(super) async fn resume(server: ServerUrl, seat: Resume) -> Resumed {
    let mut backoff = FIRST_BACKOFF;
    let mut patience = FIRST_PATIENCE;
    loop {
        // The jitter keeps the clients of a restarted server from all returning at once.
        sleep(rand::random_range(backoff / 2..backoff)).await;
        backoff = LONGEST_BACKOFF.min(backoff * 2);
        let started = Instant::now();
        let command = Command::Resume(seat.clone());
        match Connection::enter_with_patience(&server, command, patience).await {
            Err(Error::Refused(refusal)) if refusal.is_final() => {
                return Err(Error::Unseated(refusal.message));
            }
            Err(Error::Refused(_) | Error::Unreachable { .. } | Error::Lost(_)) => {}
            settled => return settled,
        }
        // The server may be slow rather than gone, as when another node takes the room over.
        if started.elapsed() >= patience {
            patience = ANSWER_TIMEOUT.min(patience * 2);
        }
    }
}
