//! One WebSocket's life: take the requests that have come, gather what the client is owed, flush
//! once, repeat.

use std::future::poll_fn;
use std::task::{Context, Poll, ready};

use cosweep_protocol::close::GOING_AWAY;
use cosweep_socket::{Ended, Socket};
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::task::coop;

use crate::live::Dismissal;
use crate::session::Session;

/// No more requests are taken once this much awaits a flush, so a client that doesn't read only
/// stalls itself.
const BATCH_BYTES: usize = 64 << 10;

enum Exit {
    Ended(Ended),
    Dismissed(Dismissal),
}

pub(crate) async fn run(
    mut socket: Socket<TcpStream>,
    mut session: Session,
    mut stopping: watch::Receiver<bool>,
) {
    let exit = tokio::select! {
        biased;
        Err(exit) = poll_fn(|cx| poll_exchange(&mut socket, &mut session, cx)) => exit,
        _ = stopping.wait_for(|&stopping| stopping) => {
            Exit::Dismissed(Dismissal { code: GOING_AWAY, reason: "the server is stopping" })
        }
    };
    // The room learns of it now, not after the closing handshake.
    drop(session);
    match exit {
        Exit::Ended(cause) => Box::pin(socket.close_after(&cause)).await,
        Exit::Dismissed(Dismissal { code, reason }) => Box::pin(socket.close(code, reason)).await,
    }
}

fn poll_exchange(
    socket: &mut Socket<TcpStream>,
    session: &mut Session,
    cx: &mut Context<'_>,
) -> Poll<Result<std::convert::Infallible, Exit>> {
    loop {
        ready!(socket.poll_flush(cx)).map_err(Exit::Ended)?;
        while socket.unflushed_bytes() < BATCH_BYTES {
            // One read can hold a hundred requests, so each counts towards this task's turn.
            let Poll::Ready(turn) = coop::poll_proceed(cx) else { break };
            let Poll::Ready(incoming) = socket.poll_receive(cx).map_err(Exit::Ended)? else {
                break;
            };
            turn.made_progress();
            session.answer(&incoming, &mut |text| socket.queue(text)).map_err(Exit::Dismissed)?;
        }
        let is_batch_full = socket.unflushed_bytes() >= BATCH_BYTES;
        session.follow(cx.waker(), &mut |text| socket.queue(text)).map_err(Exit::Dismissed)?;
        ready!(socket.poll_flush(cx)).map_err(Exit::Ended)?;
        if !is_batch_full {
            return Poll::Pending;
        }
    }
}
