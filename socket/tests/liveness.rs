//! Two sockets joined by a small pipe, on a paused clock.

use std::assert_matches;
use std::time::Duration;

use cosweep_socket::{Ended, Incoming, Role, Socket};
use tokio::io::{AsyncReadExt, DuplexStream, duplex};
use tokio::time::{Instant, sleep, timeout};

fn pair() -> (Socket<DuplexStream>, Socket<DuplexStream>) {
    let (near, far) = duplex(1024);
    (Socket::new(near, &[], Role::Server, 1 << 20), Socket::new(far, &[], Role::Client, 1 << 20))
}

#[tokio::test(start_paused = true)]
async fn a_quiet_peer_that_answers_pings_is_kept() {
    let (mut server, mut client) = pair();
    let either_ends = async {
        loop {
            tokio::select! {
                heard = server.receive() => heard.unwrap(),
                heard = client.receive() => heard.unwrap(),
            };
        }
    };
    assert!(timeout(Duration::from_secs(3600), either_ends).await.is_err());
}

#[tokio::test(start_paused = true)]
async fn a_silent_peer_is_given_up() {
    let ((mut server, _client), start) = (pair(), Instant::now());
    assert_matches!(server.receive().await, Err(Ended::Silent));
    assert_eq!(start.elapsed(), Duration::from_secs(40));
}

#[tokio::test(start_paused = true)]
async fn a_peer_that_stops_reading_is_given_up() {
    let (mut server, _client) = pair();
    server.queue("x".repeat(10_000));
    assert_matches!(server.flush().await, Err(Ended::Silent));
}

#[tokio::test(start_paused = true)]
async fn both_ends_can_write_more_than_the_pipe_holds() {
    let (mut server, mut client) = pair();
    let text = "é".repeat(100_001);
    server.queue(&text);
    client.queue(&text);
    let exchange = async |socket: &mut Socket<_>| {
        let incoming = socket.receive().await.unwrap();
        socket.flush().await.unwrap();
        incoming
    };
    let heard = tokio::join!(exchange(&mut server), exchange(&mut client));
    assert_eq!(heard, (Incoming::Text((&text).into()), Incoming::Text(text.into())));
}

#[tokio::test(start_paused = true)]
async fn a_close_comes_after_what_was_queued() {
    let (mut server, mut client) = pair();
    server.queue("last words");
    tokio::spawn(server.close(4000, "bye"));
    assert_eq!(client.receive().await.unwrap(), Incoming::Text("last words".into()));
    let ended = client.receive().await;
    assert_matches!(ended, Err(Ended::Closed { code: 4000, reason }) if reason == "bye");
}

#[tokio::test(start_paused = true)]
async fn nothing_follows_the_reply_to_a_close() {
    let (near, mut far) = duplex(1024);
    let masked_close = [0x88, 0x82, 0, 0, 0, 0, 0x03, 0xe8];
    let mut server = Socket::new(near, &masked_close, Role::Server, 1024);
    let cause = server.receive().await.unwrap_err();
    server.queue("ok");
    server.close_after(&cause).await;
    let mut sent = Vec::new();
    far.read_to_end(&mut sent).await.unwrap();
    assert_eq!(sent, b"\x81\x02ok\x88\x02\x03\xe8");
}

#[tokio::test(start_paused = true)]
async fn a_peer_that_reads_slowly_is_kept() {
    let (near, mut far) = duplex(1024);
    let mut server = Socket::new(near, &[], Role::Server, 1024);
    tokio::spawn(async move {
        while far.read(&mut [0; 1024]).await.unwrap() > 0 {
            sleep(Duration::from_millis(200)).await;
        }
    });
    server.queue("x".repeat(1 << 20));
    server.flush().await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_long_message_shows_its_progress() {
    let (mut server, mut client) = pair();
    let text = "x".repeat(10_000);
    server.queue(&text);
    let mut parts = 0;
    let incoming = loop {
        // The pipe takes only a part of the message each time.
        _ = timeout(Duration::from_secs(1), server.flush()).await;
        match client.receive_or_progress().await.unwrap() {
            Some(incoming) => break incoming,
            None => parts += 1,
        }
    };
    assert_eq!((incoming, parts), (Incoming::Text(text.into()), 9));
}
