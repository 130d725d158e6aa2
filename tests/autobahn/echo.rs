//! Echoes messages through Cosweep's socket, so that Autobahn can test that. It prints its port.

use cosweep_socket::{Incoming, Role, Socket};
use tokio::net::{TcpListener, TcpStream};
use tokio_tungstenite::accept_async;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

/// Autobahn's largest messages have 16 MiB.
const LARGEST_MESSAGE: usize = 16 << 20;

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    println!("{}", listener.local_addr()?.port());
    loop {
        tokio::spawn(echo(listener.accept().await?.0));
    }
}

async fn echo(stream: TcpStream) {
    _ = stream.set_nodelay(true);
    let Ok(stream) = accept_async(stream).await else { return };
    let mut socket = Socket::new(stream.into_inner(), &[], Role::Server, LARGEST_MESSAGE);
    loop {
        match socket.receive().await {
            Ok(Incoming::Text(text)) => socket.outbox.push(&text),
            Ok(Incoming::Binary(bytes)) => {
                socket.queue_frame(Frame::message(bytes, OpCode::Data(Data::Binary), true));
            }
            Ok(Incoming::Control) => {}
            Err(cause) => return socket.close_after(&cause).await,
        }
        // Autobahn expects an echo before the answer to any frame that follows it.
        if let Err(cause) = socket.flush().await {
            return socket.close_after(&cause).await;
        }
    }
}
