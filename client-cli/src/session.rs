//! A seat in a room, held through dropped connections.

use std::collections::VecDeque;
use std::pin::Pin;
use std::time::Duration;

use cosweep_protocol::event::Joined;
use cosweep_protocol::request::Resume;
use cosweep_protocol::{Command, Event, PlayerId, Request, RequestId, ServerUrl};
use tokio::time::sleep;

use crate::{Connection, Error};

const FIRST_BACKOFF: Duration = Duration::from_millis(250);
const LONGEST_BACKOFF: Duration = Duration::from_secs(5);

/// What a [`Session`] has to tell.
#[derive(Debug)]
pub enum Update {
    /// An event from the room. After a resume, the first is a fresh `joined`.
    Event {
        /// What the server sent.
        event: Event,
        /// The request of this session's that it answers.
        answered: Option<Command>,
    },
    /// The connection is lost, and the session is resuming.
    Interrupted(Error),
}

/// A member of a room. Its requests are applied at most once, and none is dropped unanswered,
/// however often the connection breaks. It resumes for as long as it is polled.
pub struct Session {
    server: ServerUrl,
    seat: Resume,
    you: PlayerId,
    link: Link,
    last_id: RequestId,
    unanswered: VecDeque<Request>,
}

enum Link {
    Up(Box<Connection>),
    Resuming(Pin<Box<dyn Future<Output = Result<Entered, Error>> + Send>>),
    Ended,
}

type Entered = (Connection, Box<Joined>);

impl Session {
    /// Enters a room with a `create`, `join` or `resume`.
    pub async fn enter(server: ServerUrl, command: Command) -> Result<(Self, Box<Joined>), Error> {
        let (connection, joined) = Connection::enter(&server, command).await?;
        let session = Self {
            server,
            seat: joined.resume(),
            you: joined.you,
            link: Link::Up(connection.into()),
            last_id: last_handled(&joined).unwrap_or(RequestId::from(0_u64)),
            unanswered: VecDeque::new(),
        };
        Ok((session, joined))
    }

    /// Where the room is.
    pub fn server(&self) -> &ServerUrl {
        &self.server
    }

    /// Queues a request. It goes out while [`Session::next`] waits.
    pub fn send(&mut self, command: Command) {
        self.last_id = self.last_id.next();
        let request = Request { command, id: Some(self.last_id) };
        if let Link::Up(connection) = &mut self.link {
            connection.send(&request);
        }
        self.unanswered.push_back(request);
    }

    /// Sends something of passing interest, such as a cursor: unanswered, and only if connected.
    pub fn mention(&mut self, command: Command) {
        if let Link::Up(connection) = &mut self.link {
            connection.send(&Request { command, id: None });
        }
    }

    /// Whether every request has been answered.
    pub fn is_idle(&self) -> bool {
        self.unanswered.is_empty()
    }

    /// Waits for the next update. It is cancel-safe, and an error is final.
    pub async fn next(&mut self) -> Result<Update, Error> {
        let update = match &mut self.link {
            Link::Up(connection) => match connection.receive().await {
                Ok(event) => Ok(self.note(event)),
                Err(error @ Error::Lost(_)) => {
                    self.link =
                        Link::Resuming(Box::pin(resume(self.server.clone(), self.seat.clone())));
                    Ok(Update::Interrupted(error))
                }
                Err(error) => Err(error),
            },
            Link::Resuming(resuming) => resuming.await.map(|entered| self.carry_on(entered)),
            Link::Ended => Err(Error::Unseated("the session has ended".to_owned())),
        };
        update.inspect_err(|_| self.link = Link::Ended)
    }

    fn note(&mut self, event: Event) -> Update {
        let id = event.answers(self.you);
        let request = self.unanswered.pop_front_if(|request| request.id == id);
        Update::Event { event, answered: request.map(|request| request.command) }
    }

    fn carry_on(&mut self, (mut connection, joined): Entered) -> Update {
        self.unanswered.retain(|request| request.id > last_handled(&joined));
        self.unanswered.iter().for_each(|request| connection.send(request));
        self.link = Link::Up(connection.into());
        Update::Event { event: Event::Joined(joined), answered: None }
    }

    /// Gives up the seat. Returns whether the server could be told.
    pub async fn leave(mut self) -> bool {
        let is_connected = matches!(self.link, Link::Up(_));
        self.mention(Command::Leave);
        self.disconnect().await;
        is_connected
    }

    /// Sends what is queued and closes the connection, keeping the seat.
    pub async fn disconnect(self) {
        if let Link::Up(connection) = self.link {
            connection.close().await;
        }
    }
}

/// Requests are handled in order, so all up to this one were, whether or not their answers came.
fn last_handled(joined: &Joined) -> Option<RequestId> {
    joined.last_id.max(joined.last_chat_id)
}

async fn resume(server: ServerUrl, seat: Resume) -> Result<Entered, Error> {
    let mut backoff = FIRST_BACKOFF;
    loop {
        // The jitter keeps the clients of a restarted server from all returning at once.
        sleep(rand::random_range(backoff / 2..backoff)).await;
        backoff = (backoff * 2).min(LONGEST_BACKOFF);
        match Connection::enter(&server, Command::Resume(seat.clone())).await {
            Err(Error::Refused(refusal)) if refusal.is_final() => {
                return Err(Error::Unseated(refusal.message));
            }
            Err(Error::Refused(_) | Error::Unreachable { .. } | Error::Lost(_)) => {}
            settled => return settled,
        }
    }
}
