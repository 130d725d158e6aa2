//! What one connection's requests mean: entering a room, or acting in the one that it is in.

use std::net::IpAddr;
use std::sync::Arc;
use std::task::Waker;

use cosweep_protocol::event::{Accepted, Joined, Refused};
use cosweep_protocol::{Command, ErrorCode, Event, Refusal, Request, RequestId};
use cosweep_socket::Incoming;

use crate::live::{Dismissal, Outbox, Seat};
use crate::room::{Guest, Room, Settings};
use crate::server::Shared;

pub(crate) struct Session {
    shared: Arc<Shared>,
    peer: IpAddr,
    seat: Option<Seat>,
}

impl Session {
    pub fn new(shared: Arc<Shared>, peer: IpAddr) -> Self {
        Self { shared, peer, seat: None }
    }

    /// Gives `out` the one answer to a request, after all that the room said before it.
    pub fn answer(&mut self, incoming: &Incoming, out: &mut Outbox) -> Result<(), Dismissal> {
        let request = match incoming {
            Incoming::Text(text) => Request::decode(text),
            Incoming::Binary(_) => {
                let refusal = Refusal::new(ErrorCode::BadRequest, "requests are text, not binary");
                Err(Refused { id: None, refusal })
            }
        };
        let reply = match (request, &mut self.seat) {
            (Err(refused), _) => Some(Event::Error(refused)),
            (Ok(Request { command: Command::Ping, id }), None) => Some(Event::Ok(Accepted { id })),
            (Ok(request), None) => Some(match self.enter(&request) {
                Ok(joined) => Event::Joined(joined),
                Err(refusal) => Event::Error(Refused { id: request.id, refusal }),
            }),
            (Ok(request), Some(seat)) => {
                let reply = seat.request(&request, out)?;
                if request.command == Command::Leave {
                    self.seat = None;
                }
                reply
            }
        };
        if let Some(reply) = reply {
            out(reply.encode().into());
        }
        Ok(())
    }

    /// Gives `out` what the room has said, and has `waker` woken when it says more.
    pub fn follow(&mut self, waker: &Waker, out: &mut Outbox) -> Result<(), Dismissal> {
        self.seat.as_mut().map_or(Ok(()), |seat| seat.follow(waker, out))
    }

    fn enter(&mut self, request: &Request) -> Result<Box<Joined>, Refusal> {
        let rooms = &self.shared.rooms;
        let (seat, joined) = match &request.command {
            Command::Create(create) => {
                let host = Guest::new(&create.name, create.watch)?;
                rooms.open(Settings::new(create)?)?.enter(|room, now| room.admit(host, now))
            }
            Command::Join(join) => {
                let guest = Guest::new(&join.name, join.watch)?;
                rooms.find(join.room.parse()?)?.enter(|room, now| room.admit(guest, now))
            }
            Command::Resume(resume) => {
                let readmit = |room: &mut Room, now| room.readmit(resume, now);
                rooms.find(resume.room.parse()?)?.enter(readmit)
            }
            _ => Err(Refusal::new(ErrorCode::NotInRoom, "create, join or resume a room first")),
        }?;
        self.seat = Some(seat);
        Ok(self.addressed(joined, request.id))
    }

    fn addressed(&self, joined: Joined, id: Option<RequestId>) -> Box<Joined> {
        let is_local = self.peer.to_canonical().is_loopback();
        let public_url = self.shared.public_url.clone();
        let lan_url = self.shared.lan_url.clone().filter(|_| is_local && public_url.is_none());
        Box::new(Joined { id, public_url, lan_url, ..joined })
    }
}
