//! A TCP relay in front of a server, that can delay or lose data, and break connections.

use std::collections::HashMap;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use super::PATIENCE;

pub struct Relay {
    /// `HOST:PORT`.
    pub address: String,
    state: Arc<State>,
    losses: mpsc::Receiver<()>,
}

struct State {
    server: Mutex<String>,
    streams: Mutex<HashMap<usize, TcpStream>>,
    loses_requests: AtomicBool,
    loses_answers: AtomicBool,
    lost: mpsc::Sender<()>,
    /// How long data is held. `None` holds it until that changes.
    delay: Mutex<Option<Duration>>,
    delay_changed: Condvar,
}

impl Relay {
    pub fn to(server: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let (lost, losses) = mpsc::channel();
        let state = Arc::new(State {
            server: server.to_owned().into(),
            streams: Mutex::default(),
            loses_requests: false.into(),
            loses_answers: false.into(),
            lost,
            delay: Some(Duration::ZERO).into(),
            delay_changed: Condvar::new(),
        });
        let shared = Arc::clone(&state);
        thread::spawn(move || {
            for (number, near) in listener.incoming().map(Result::unwrap).enumerate() {
                let Ok(far) = TcpStream::connect(&*shared.server.lock().unwrap()) else { continue };
                shared.streams.lock().unwrap().insert(number, near.try_clone().unwrap());
                let state = Arc::clone(&shared);
                thread::spawn(move || {
                    thread::scope(|scope| {
                        scope.spawn(|| state.forward(&near, &far, &state.loses_requests));
                        state.forward(&far, &near, &state.loses_answers);
                    });
                    state.streams.lock().unwrap().remove(&number);
                });
            }
        });
        Self { address, state, losses }
    }

    /// Holds all data, as a network that is down does. It goes on after [`Relay::delay`].
    pub fn stall(&self) {
        *self.state.delay.lock().unwrap() = None;
    }

    pub fn delay(&self, delay: Duration) {
        *self.state.delay.lock().unwrap() = Some(delay);
        self.state.delay_changed.notify_all();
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
        for (_, stream) in self.state.streams.lock().unwrap().drain() {
            _ = stream.shutdown(Shutdown::Both);
        }
        self.state.loses_requests.store(false, Ordering::SeqCst);
        self.state.loses_answers.store(false, Ordering::SeqCst);
    }
}

impl State {
    fn forward(&self, mut from: &TcpStream, mut to: &TcpStream, loses: &AtomicBool) {
        _ = to.set_nodelay(true);
        let mut buffer = [0; 16 << 10];
        // Once a connection has lost data, nothing later may get through.
        let mut has_lost = false;
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            let delay = *self
                .delay_changed
                .wait_while(self.delay.lock().unwrap(), |it| it.is_none())
                .unwrap();
            thread::sleep(delay.unwrap());
            has_lost |= loses.load(Ordering::SeqCst);
            if has_lost {
                _ = self.lost.send(());
            } else if to.write_all(&buffer[..length]).is_err() {
                _ = from.shutdown(Shutdown::Both);
                break;
            }
        }
        _ = to.shutdown(Shutdown::Write);
    }
}
