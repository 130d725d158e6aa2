//! A seat in a room, held through dropped connections.
//!
//! [`Session`] does the I/O. Every decision is made in the other modules, which have no socket and no
//! clock, apart from `resume`.

mod action;
#[cfg(test)]
mod conversations;
mod resume;
mod shown;
mod silence;
mod state;
mod waiting;

use cosweep_protocol::event::Joined;
use cosweep_protocol::request::{Restart, Resume};
use cosweep_protocol::{BoardSpec, Command, Event, Pos, RoomView, ServerUrl, Whole};
use futures::future::BoxFuture;
use tokio::time::{Instant, timeout_at};

use crate::{Connection, Error};
pub use action::{Action, MarkCycle, NotSent};
use resume::{Resumed, resume};
pub use shown::Shown;
pub use silence::ConnectionState;
use state::SessionState;
pub use waiting::SavedRequests;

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

/// A reason to draw the screen again. It comes from [`Session::next_change`].
#[derive(Debug)]
#[expect(
    clippy::large_enum_variant,
    reason = "a box would get in the way of matching on an update"
)]
pub enum Change {
    /// What [`Session::next`] would have returned.
    Update(Update),
    /// [`Session::connection`] has a new value.
    Connection(ConnectionState),
}

/// A member of a room. Its requests are applied at most once, however often the connection breaks.
///
/// It works only while [`Session::next`] or [`Session::next_change`] is awaited. It then sends what is
/// queued, pings a quiet server, replaces a connection that has broken or gone silent, and sends
/// again what the server had not handled.
///
/// The exception is a reveal in a duel whose turn may have passed during a resume. The session drops
/// that reveal, and answers it with a `stale_game` refusal whose message is meant for the player.
pub struct Session {
    server: ServerUrl,
    seat: Resume,
    state: SessionState,
    link: Link,
    /// The last [`Change::Connection`] that the program was given.
    reported: ConnectionState,
}

enum Link {
    Up(Box<Connection>),
    Resuming(BoxFuture<'static, Resumed>),
    Ended,
}

impl Session {
    /// Enters a room with a `create`, `join`, `resume` or `quick`.
    pub async fn enter(server: ServerUrl, command: Command) -> Result<(Self, Box<Joined>), Error> {
        Self::enter_with(server, command, SavedRequests::default()).await
    }

    /// [`Session::enter`], for a `resume` of the seat whose earlier session [saved](Session::save)
    /// these requests. Those that the server hadn't handled are sent, and wait like any others.
    pub async fn enter_with(
        server: ServerUrl,
        command: Command,
        saved: SavedRequests,
    ) -> Result<(Self, Box<Joined>), Error> {
        let (connection, joined) = Connection::enter(&server, command).await?;
        let session = Self {
            server,
            seat: joined.resume(),
            state: SessionState::new(&joined, saved, Instant::now()),
            link: Link::Up(connection.into()),
            reported: ConnectionState::Up,
        };
        Ok((session, joined))
    }

    /// Where the room is.
    pub fn server(&self) -> &ServerUrl {
        &self.server
    }

    /// How the connection is doing.
    pub fn connection(&self) -> ConnectionState {
        self.state.connection()
    }

    /// Whether every request has been answered.
    pub fn is_idle(&self) -> bool {
        self.state.is_idle()
    }

    /// The game in `room` with this session's waiting requests laid over it. `room` must have
    /// [applied](RoomView::apply) every event so far.
    ///
    /// Ask once for each frame, since it copies the board while a mark is waiting.
    pub fn shown<'a>(&self, room: &'a RoomView) -> Shown<'a> {
        Shown::new(room, self.state.waiting())
    }

    /// The waiting moves, restarts and chat, for [`Session::enter_with`]. They change with each
    /// request and each answer. An out-of-date copy applies nothing twice.
    pub fn save(&self) -> SavedRequests {
        self.state.waiting().save()
    }

    /// Queues the move that `action` at `pos` means on the board that is [shown](Session::shown), or
    /// says why there is none. To make a click on a number a chord, look at the shown cell first.
    pub fn play(&mut self, room: &RoomView, pos: Pos, action: Action) -> Result<(), NotSent> {
        self.state.play(room, pos, action)
    }

    /// Queues a restart of the game that is [shown](Session::shown), on `board` or else on the same
    /// kind of board. Moves that are played after it go to the new game.
    pub fn restart(&mut self, room: &RoomView, board: Option<BoardSpec>) {
        self.restart_with(room, Restart { board, ..Restart::default() });
    }

    /// [`Session::restart`], for a retry or a change of rules. It fills in the game's number.
    pub fn restart_with(&mut self, room: &RoomView, restart: Restart) {
        let game = Some(Whole(self.shown(room).game.number));
        self.send(Command::Restart(Restart { game, ..restart }));
    }

    /// Queues a request. It goes out while [`Session::next`] waits.
    pub fn send(&mut self, command: Command) {
        self.state.send(command);
    }

    /// Sends something of passing interest, such as a cursor: unanswered, and only if connected.
    pub fn mention(&mut self, command: Command) {
        self.state.mention(command);
    }

    /// Waits for the next update. It is cancel-safe, and an error is final.
    pub async fn next(&mut self) -> Result<Update, Error> {
        loop {
            if let Change::Update(update) = self.next_change().await? {
                return Ok(update);
            }
        }
    }

    /// [`Session::next`] for a user interface: it also returns when [`Session::connection`] changes.
    pub async fn next_change(&mut self) -> Result<Change, Error> {
        loop {
            if let Some(update) = self.state.take_update() {
                return Ok(Change::Update(update));
            }
            if self.reported != self.connection() {
                self.reported = self.connection();
                return Ok(Change::Connection(self.reported));
            }
            self.wait().await.inspect_err(|_| self.link = Link::Ended)?;
        }
    }

    /// Waits until something happens, and tells the state of it.
    async fn wait(&mut self) -> Result<(), Error> {
        self.write_outgoing();
        match (&mut self.link, self.state.deadline()) {
            (Link::Up(connection), Some(deadline)) => {
                match timeout_at(deadline, connection.receive_any()).await {
                    Ok(Ok(Some(event))) => self.state.handle_event(event, Instant::now()),
                    Ok(Ok(None)) => self.state.handle_sign_of_life(Instant::now()),
                    Ok(Err(cause @ Error::Lost(_))) => self.state.handle_disconnect(cause),
                    Ok(Err(error)) => return Err(error),
                    Err(_) => self.state.handle_timeout(),
                }
                if self.connection() == ConnectionState::Down {
                    let resuming = resume(self.server.clone(), self.seat.clone());
                    self.link = Link::Resuming(Box::pin(resuming));
                }
            }
            (Link::Resuming(resuming), _) => {
                let (connection, joined) = resuming.await?;
                self.link = Link::Up(connection.into());
                self.state.handle_resume(joined, Instant::now());
            }
            _ => return Err(Error::Unseated("the session has ended".to_owned())),
        }
        Ok(())
    }

    fn write_outgoing(&mut self) {
        if let Link::Up(connection) = &mut self.link {
            for request in self.state.take_outgoing(Instant::now()) {
                connection.send(&request);
            }
        }
    }

    /// Gives up the seat. Returns whether the server could be told, as far as the session knows.
    pub async fn leave(mut self) -> bool {
        let is_connected =
            matches!(self.link, Link::Up(_)) && self.connection() == ConnectionState::Up;
        self.mention(Command::Leave);
        self.disconnect().await;
        is_connected
    }

    /// Sends what is queued and closes the connection, keeping the seat.
    pub async fn disconnect(mut self) {
        self.write_outgoing();
        if let Link::Up(connection) = self.link {
            connection.close().await;
        }
    }
}
