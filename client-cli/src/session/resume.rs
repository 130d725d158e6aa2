//! Getting back to a seat after its connection has ended.

use std::time::Duration;

use cosweep_protocol::event::Joined;
use cosweep_protocol::request::Resume;
use cosweep_protocol::{Command, ServerUrl};
use tokio::time::{sleep, timeout};

use crate::connection::ANSWER_TIMEOUT;
use crate::{Connection, Error};

const FIRST_BACKOFF: Duration = Duration::from_millis(250);
const LONGEST_BACKOFF: Duration = Duration::from_secs(5);
/// How long the first attempt may take. It is short, since the network may still be silent.
const FIRST_TIMEOUT: Duration = Duration::from_secs(4);

pub(super) type Resumed = Result<(Connection, Box<Joined>), Error>;

/// Tries until the server either lets the member in or says that the seat is gone.
pub(super) async fn resume(server: ServerUrl, seat: Resume) -> Resumed {
    let mut backoff = FIRST_BACKOFF;
    let mut time_allowed = FIRST_TIMEOUT;
    loop {
        // The jitter keeps the clients of a restarted server from all returning at once.
        sleep(rand::random_range(backoff / 2..backoff)).await;
        backoff = LONGEST_BACKOFF.min(backoff * 2);
        let attempt = Connection::enter(&server, Command::Resume(seat.clone()));
        match timeout(time_allowed, attempt).await {
            // A large board on a slow line needs longer.
            Err(_) => time_allowed = ANSWER_TIMEOUT.min(time_allowed * 2),
            Ok(Err(Error::Refused(refusal))) if refusal.is_final() => {
                return Err(Error::Unseated(refusal.message));
            }
            Ok(Err(Error::Refused(_) | Error::Unreachable { .. } | Error::Lost(_))) => {}
            Ok(settled) => return settled,
        }
    }
}
