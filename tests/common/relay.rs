//! A TCP relay in front of a server, that can lose data and break connections.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use super::PATIENCE;

pub struct Relay {
    /// `HOST:PORT`.
    pub address: String,
    state: Arc<State>,
    losses: mpsc::Receiver<()>,
}

struct State {
    server: Mutex<String>,
    streams: Mutex<Vec<TcpStream>>,
    loses_requests: AtomicBool,
    loses_answers: AtomicBool,
    lost: mpsc::Sender<()>,
}

impl Relay {
    pub fn to(server: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let (lost, losses) = mpsc::channel();
        let (loses_requests, loses_answers) = (false.into(), false.into());
        let state = Arc::new(State {
            server: server.to_owned().into(),
            streams: Mutex::default(),
            loses_requests,
            loses_answers,
            lost,
        });
        let shared = Arc::clone(&state);
        thread::spawn(move || {
            for near in listener.incoming().map(Result::unwrap) {
                let Ok(far) = TcpStream::connect(&*shared.server.lock().unwrap()) else { continue };
                shared.streams.lock().unwrap().push(near.try_clone().unwrap());
                forward(&shared, &near, &far, |state| &state.loses_requests);
                forward(&shared, &far, &near, |state| &state.loses_answers);
            }
        });
        Self { address, state, losses }
    }

    pub fn redirect(&self, server: &str) {
        *self.state.server.lock().unwrap() = server.to_owned();
    }

    pub fn lose_requests(&self) {
        self.state.loses_requests.store(true, Ordering::SeqCst);
    }

    pub fn lose_answers(&self) {
        self.state.loses_answers.store(true, Ordering::SeqCst);
    }

    pub fn wait_for_a_loss(&self) {
        self.losses.recv_timeout(PATIENCE).unwrap();
    }

    /// Breaks every connection. New ones lose nothing.
    pub fn cut(&self) {
        for stream in self.state.streams.lock().unwrap().drain(..) {
            _ = stream.shutdown(Shutdown::Both);
        }
        self.state.loses_requests.store(false, Ordering::SeqCst);
        self.state.loses_answers.store(false, Ordering::SeqCst);
    }
}

fn forward(state: &Arc<State>, from: &TcpStream, to: &TcpStream, loses: fn(&State) -> &AtomicBool) {
    let (state, mut from, mut to) =
        (Arc::clone(state), from.try_clone().unwrap(), to.try_clone().unwrap());
    thread::spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            if loses(&state).load(Ordering::SeqCst) {
                _ = state.lost.send(());
            } else if to.write_all(&buffer[..length]).is_err() {
                break;
            }
        }
        _ = to.shutdown(Shutdown::Write);
    });
}
