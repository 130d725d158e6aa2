//! The transport: sizes, bad frames, clients that stall, and stopping.

use std::assert_matches;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde_json::json;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::common::{Server, assert_refused};

/// The head of the response to a handshake that has `headers` beside its key.
fn handshake(server: &Server, headers: &str) -> String {
    let mut stream = TcpStream::connect(&server.address).unwrap();
    let key = "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
    write!(
        stream,
        "GET /v1/ws HTTP/1.1\r\nHost: here\r\nUpgrade: websocket\r\n{key}\r\n{headers}\r\n\r\n"
    )
    .unwrap();
    let lines = BufReader::new(stream).lines().map(Result::unwrap);
    lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_handshake_in_another_version_is_told_the_right_one() {
    let head = handshake(&Server::start(), "Connection: Upgrade\r\nSec-WebSocket-Version: 8");
    assert!(
        head.starts_with("HTTP/1.1 426") && head.contains("sec-websocket-version: 13"),
        "{head}"
    );
}

#[test]
fn the_upgrade_may_be_on_any_line_of_the_connection_header() {
    let headers = "Connection: keep-alive\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13";
    assert!(handshake(&Server::start(), headers).starts_with("HTTP/1.1 101"));
}

#[test]
fn a_request_of_256_kib_is_the_largest() {
    let server = Server::start();
    let padded = |bytes: usize| format!(r#"{{"type":"leave"{}}}"#, " ".repeat(bytes - 16));
    for excess in [1, 4 << 20] {
        let mut client = server.connect();
        client.send_text(&padded(256 << 10));
        client.send_text(&padded((256 << 10) + excess));
        assert_refused(&client.receive(), "not_in_room");
        assert_eq!(client.close_code(), 1009);
    }
}

#[test]
fn nonsense_is_refused_and_the_connection_goes_on() {
    let server = Server::start();
    let mut host = server.host(&["*.."]);
    host.send_text("hello");
    host.socket.send(Message::binary(&b"{}"[..])).unwrap();
    assert_refused(&host.receive(), "bad_request");
    assert_refused(&host.receive(), "bad_request");
    assert_eq!(host.reveal(1, 2)["type"], "diff");
}

#[test]
fn a_close_is_echoed_after_the_answers_to_what_came_before_it() {
    let server = Server::start();
    let mut host = server.host(&["*.."]);
    host.send("reveal", json!({"row": 1, "col": 2}));
    host.socket.close(Some(CloseFrame { code: 1000.into(), reason: "".into() })).unwrap();
    assert_eq!((host.close_code(), host.seq), (1000, 1));
    assert_matches!(host.socket.read(), Err(Error::ConnectionClosed));
    assert_eq!(server.watch(&host).grid, ["#1#"]);
}

#[test]
fn a_stalled_reader_holds_nobody_up_and_can_resume() {
    let server = Server::with(&["--no-limits"]);
    let mut host = server.create(json!({"board": {"rows": 1000, "cols": 1000, "mines": 1}}));
    let mut stalled = server.watch(&host);
    // A megabyte each: well beyond what the room and both kernel buffers hold.
    for _ in 0..30 {
        host.ask("restart", json!({}));
        assert_eq!(host.reveal(500, 500)["type"], "diff");
    }
    assert_eq!(stalled.close_code(), 1013);
    assert!(stalled.seq < host.seq);
    assert_eq!(server.resume(&stalled.joined).grid, host.grid);
}

#[cfg(unix)]
#[test]
fn a_stopping_server_tells_its_clients() {
    let mut server = Server::start();
    let (mut host, mut stranger) = (server.host(&["*.."]), server.connect());
    stranger.ask("leave", json!({}));
    server.process.signal("TERM");
    assert_eq!((host.close_code(), stranger.close_code()), (1012, 1012));
    assert_eq!(server.process.wait().status, 0);
}
