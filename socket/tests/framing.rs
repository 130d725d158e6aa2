//! Bytes come out as they went in, however they are cut up on the way.

use std::collections::VecDeque;

use bytes::Buf;
use cosweep_socket::{Frames, Incoming, Role, Socket};
use futures::FutureExt;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tokio::io::{AsyncWriteExt, duplex};
use tokio::task::unconstrained;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

fn text(rng: &mut ChaCha8Rng) -> String {
    let longest = [1, 130, 70_000][rng.random_range(0..3)];
    rng.random_range('a'..='z').to_string().repeat(rng.random_range(0..longest))
}

fn encode(frame: Frame, bytes: &mut Vec<u8>) {
    frame.format(bytes).unwrap();
}

#[test]
fn any_range_of_frames_is_passed_on_exactly() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let (mut log, mut expected) = (Frames::default(), Vec::new());
    for _ in 0..300 {
        let text = text(&mut rng);
        log.push(&text);
        encode(Frame::message(text, OpCode::Data(Data::Text), true), &mut expected);

        let start = rng.random_range(0..=log.len());
        let (range, mut copy) = (start..rng.random_range(start..=log.len()), Frames::default());
        copy.push_from(&log, range.clone());
        assert_eq!(copy.copy_to_bytes(copy.len()), expected[range]);

        let read = rng.random_range(0..=log.len() / 4);
        log.advance(read);
        expected.drain(..read);
    }
}

#[tokio::test]
async fn messages_survive_any_mix_of_fragments_and_reads() {
    for seed in 0..30 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let texts: Vec<String> = (0..8).map(|_| text(&mut rng)).collect();
        let mut bytes = Vec::new();
        for text in texts.clone() {
            if rng.random_bool(0.2) {
                let (head, rest) = text.split_at(rng.random_range(0..=text.len()));
                encode(
                    Frame::message(head.to_owned(), OpCode::Data(Data::Text), false),
                    &mut bytes,
                );
                encode(Frame::pong("between"), &mut bytes);
                encode(
                    Frame::message(rest.to_owned(), OpCode::Data(Data::Continue), true),
                    &mut bytes,
                );
            } else {
                encode(Frame::message(text, OpCode::Data(Data::Text), true), &mut bytes);
            }
        }
        let (near, mut far) = duplex([7, 200, 1 << 20][seed as usize % 3]);
        let later = bytes.split_off(rng.random_range(0..10));
        let mut socket = Socket::new(near, &bytes, Role::Client, 1 << 20);
        tokio::spawn(async move { far.write_all(&later).await });

        let mut heard = Vec::new();
        while let Ok(incoming) = socket.receive().await {
            if let Incoming::Text(text) = incoming {
                heard.push(text.to_string());
            }
        }
        assert!(heard == texts, "seed {seed}");
    }
}

#[tokio::test]
async fn connections_that_take_turns_on_a_thread_never_get_each_others_bytes() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut connections = [0, 1, 2].map(|number| {
        let texts: Vec<String> = (0..200).map(|index| format!("{number}: {index}")).collect();
        let mut bytes = Vec::new();
        let mut send = |mut frame: Frame| {
            frame.header_mut().mask = Some(rng.random());
            encode(frame, &mut bytes);
        };
        for (index, text) in texts.iter().cloned().enumerate() {
            if number == 0 && index >= 150 {
                send(Frame::message(text, OpCode::Data(Data::Text), false));
                send(Frame::ping(""));
                send(Frame::message("", OpCode::Data(Data::Continue), true));
            } else {
                send(Frame::message(text, OpCode::Data(Data::Text), true));
            }
        }
        send(Frame::close(None));
        let (near, far) = duplex(1 << 20);
        (Socket::new(near, &[], Role::Server, 1000), far, bytes, VecDeque::from(texts))
    });
    while connections.iter().any(|(_, _, bytes, _)| !bytes.is_empty()) {
        let (socket, far, bytes, unheard) = &mut connections[rng.random_range(0..3)];
        let piece: Vec<u8> = bytes.drain(..bytes.len().min(rng.random_range(1..20))).collect();
        far.write_all(&piece).await.unwrap();
        while let Some(Ok(incoming)) = unconstrained(socket.receive()).now_or_never() {
            if let Incoming::Text(text) = incoming {
                assert_eq!(text.as_str(), unheard.pop_front().unwrap());
            }
        }
    }
    assert!(connections.iter().all(|(.., unheard)| unheard.is_empty()));
}
