//! Rooms full of players, and the tally of what they do and hear.
//!
//! A request's id is the microsecond at which it was sent, so whoever hears its diff knows its age.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use cosweep_protocol::Command;
use cosweep_protocol::request::{Create, Join};
use futures::{StreamExt, TryStreamExt, stream};
use hdrhistogram::Histogram;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until};

use crate::client::{Client, Seat};
use crate::dialect::{Dialect, Heard};
use crate::script::{self, Script};
use crate::server::Endpoint;

/// How many rooms fill at once, and how many enter each of them at once.
const AT_ONCE: usize = 16;
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone, Copy)]
pub struct Load {
    pub rooms: usize,
    pub members: usize,
    /// How many in each room act.
    pub actors: usize,
    /// How many requests each has unanswered.
    pub ahead: usize,
    /// The time between one actor's actions. They are spread evenly over it.
    pub pace: Option<Duration>,
    pub script: Script,
}

pub struct Tally {
    /// Diffs and games, counted for each member who heard them.
    pub heard: u64,
    /// In microseconds, from a request until its sender, or another member, hears of it.
    pub own: Histogram<u64>,
    pub others: Histogram<u64>,
}

pub struct Crowd {
    load: Load,
    epoch: Instant,
    /// Set when the acting begins, and unset when it is to end.
    began: watch::Sender<Option<Instant>>,
    pub seats: RefCell<Vec<Seat>>,
    tally: RefCell<Tally>,
    unanswered: Cell<usize>,
    /// Deliveries of changes that their actors have heard, less the deliveries made.
    undelivered: Cell<i64>,
    failure: Cell<Option<anyhow::Error>>,
}

/// Requests, each without the id that it may await, and how far their players have come.
struct Steps {
    requests: Vec<(Vec<u8>, bool)>,
    next: Cell<usize>,
}

impl Steps {
    fn new(commands: &[Command], dialect: Dialect) -> Rc<Self> {
        let encode = |command| {
            let awaits_id = !matches!(command, &Command::Cursor(_));
            (dialect.encode(command, awaits_id), awaits_id)
        };
        Rc::new(Self { requests: commands.iter().map(encode).collect(), next: Cell::new(0) })
    }

    fn take(&self, script: Script, is_host: bool) -> Option<&(Vec<u8>, bool)> {
        let (index, last) = (self.next.get(), self.requests.len().checked_sub(1)?);
        if script == Script::Games && index == last && !is_host {
            // The restart is the host's to send.
            return self.requests.get(last - 1);
        }
        self.next.set(if index == last && script != Script::LargeMessage { 0 } else { index + 1 });
        self.requests.get(index)
    }
}

impl Crowd {
    /// Creates the rooms and fills them. Their members only listen until [`Crowd::begin`].
    pub async fn gather(endpoint: Endpoint, load: Load) -> Result<Rc<Self>> {
        Self::gather_in(vec![(endpoint, None); load.rooms], load).await
    }

    /// The same, given where each room's members connect, and its code if it exists already.
    pub async fn gather_in(rooms: Vec<(Endpoint, Option<String>)>, load: Load) -> Result<Rc<Self>> {
        let histogram = || Histogram::new(2);
        let crowd = Rc::new(Self {
            load,
            epoch: Instant::now(),
            began: watch::Sender::new(None),
            seats: RefCell::default(),
            tally: Tally { heard: 0, own: histogram()?, others: histogram()? }.into(),
            unanswered: Cell::new(0),
            undelivered: Cell::new(0),
            failure: Cell::new(None),
        });
        let rooms = stream::iter(rooms).enumerate().map(Ok);
        rooms
            .try_for_each_concurrent(AT_ONCE, |(room, (endpoint, code))| {
                crowd.fill(endpoint, room, code)
            })
            .await?;
        Ok(crowd)
    }

    async fn fill(
        self: &Rc<Self>,
        endpoint: Endpoint,
        room: usize,
        code: Option<String>,
    ) -> Result<()> {
        let (Load { rooms, members, actors, script, .. }, name) = (self.load, "player".to_owned());
        let board = script::board(script, room);
        let shared = match &board.layout {
            Some(layout) => [script::game(layout), vec![script::restart(None)]].concat(),
            None => script::large_message(),
        };
        let shared = Steps::new(&shared, endpoint.dialect);
        let enter = async |member: usize, command: &Command| {
            let client = Client::enter(endpoint, command).await?;
            let steps = match script {
                _ if member >= actors => Steps::new(&[], endpoint.dialect),
                Script::Marks => Steps::new(&script::marks(member), endpoint.dialect),
                _ => Rc::clone(&shared),
            };
            let (crowd, code) = (Rc::clone(self), client.seat.room.clone());
            self.seats.borrow_mut().push(client.seat.clone());
            // A room's members act far apart, as people do, so their moves can't share a write.
            let rank = member * rooms + room;
            tokio::task::spawn_local(async move {
                let Err(failure) = crowd.play(client, &steps, rank).await;
                crowd.failure.set(Some(failure));
            });
            anyhow::Ok(code)
        };
        let create = Create { name: name.clone(), board, ..Create::default() };
        let first_guest = usize::from(code.is_none());
        let room = match code {
            Some(code) => code,
            None => enter(0, &Command::Create(create)).await?,
        };
        let join = &Command::Join(Join { room, name, ..Join::default() });
        let guests = stream::iter(first_guest..members).map(|member| enter(member, join));
        guests.buffer_unordered(AT_ONCE).try_for_each(async |_| Ok(())).await
    }

    async fn play(&self, mut client: Client, steps: &Steps, rank: usize) -> Result<!> {
        let Load { rooms, actors, ahead, pace, script, .. } = self.load;
        let (mut began, mut unanswered) = (self.began.subscribe(), 0);
        let began = loop {
            tokio::select! {
                heard = self.listen(&mut client, &mut unanswered) => heard?,
                began = began.wait_for(|began| began.is_some() && !steps.requests.is_empty()) => break *began?,
            }
        };
        let mut due = began
            .zip(pace)
            .map(|(began, pace)| began + pace * rank as u32 / (rooms * actors) as u32);
        loop {
            if let Some((due, pace)) = due.as_mut().zip(pace) {
                tokio::select! {
                    heard = self.listen(&mut client, &mut unanswered) => { heard?; continue }
                    () = sleep_until(*due) => *due += pace,
                }
            }
            let (id, before) = (client.dialect.id(self.micros()), unanswered);
            while unanswered < ahead
                && self.began.borrow().is_some()
                && let Some((request, awaits_id)) = steps.take(script, client.seat.you == 1)
            {
                client.queue(&[request, if *awaits_id { &id } else { &[] }]);
                unanswered += usize::from(*awaits_id);
            }
            self.unanswered.update(|count| count + unanswered - before);
            if pace.is_none() {
                self.listen(&mut client, &mut unanswered).await?;
            }
        }
    }

    /// Sends what is queued, and reads once.
    async fn listen(&self, client: &mut Client, unanswered: &mut usize) -> Result<()> {
        client.flush().await?;
        let (you, mut now) = (client.seat.you, None);
        client
            .receive(|heard, message| {
                let mut tally = self.tally.borrow_mut();
                let mut age = |id| *now.get_or_insert_with(|| self.micros()) - id;
                match heard {
                    Heard::Change { by, id, .. } => {
                        tally.heard += 1;
                        self.undelivered.update(|count| count - 1);
                        if by != you {
                            return Ok(tally.others.record(age(id))?);
                        }
                        tally.own.record(age(id))?;
                        self.undelivered.update(|count| count + self.load.members as i64);
                    }
                    // Players who share a game get in each other's way.
                    Heard::Ok | Heard::Error { id: Some(_) }
                        if self.load.script == Script::Games => {}
                    Heard::Ok | Heard::Error { .. } => {
                        bail!("got {}", String::from_utf8_lossy(message))
                    }
                    Heard::Joined | Heard::Other => return Ok(()),
                }
                *unanswered -= 1;
                self.unanswered.update(|count| count - 1);
                Ok(())
            })
            .await
    }

    fn micros(&self) -> u64 {
        self.epoch.elapsed().as_micros() as u64
    }

    pub fn begin(&self) {
        self.began.send_replace(Some(Instant::now()));
    }

    /// What has been counted since the last call.
    pub fn take_tally(&self) -> Tally {
        let mut tally = self.tally.borrow_mut();
        let (own, others) = (Histogram::new_from(&tally.own), Histogram::new_from(&tally.others));
        std::mem::replace(&mut tally, Tally { heard: 0, own, others })
    }

    /// Ends the acting, and checks that every request is answered and every change reaches everyone.
    pub async fn end(&self) -> Result<()> {
        self.began.send_replace(None);
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.failure.take().map_or(Ok(()), Err)?;
            match (self.unanswered.get(), self.undelivered.get()) {
                (0, 0) => return Ok(()),
                (requests, changes) => ensure!(
                    Instant::now() < deadline,
                    "{requests} answers and {changes} changes never came"
                ),
            }
            sleep(Duration::from_millis(10)).await;
        }
    }
}
