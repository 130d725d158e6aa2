//! One connection's hold on a room.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::Waker;
use std::time::Duration;

use cosweep_protocol::event::{Joined, Refused};
use cosweep_protocol::request::Restart;
use cosweep_protocol::{
    Command, ErrorCode, Event, PlayerId, Refusal, Request, RequestId, ServerUrl, close,
};
use cosweep_room::{Guest, Pass, Room};

use super::feed::ReaderId;
use super::live_room::LiveRoom;
use super::state::{Asker, Kind, State};
use super::{Dismissal, LARGE_BOARD, Outbox, Parting, Rooms};
use crate::guard::{Account, Cost};

/// A connection's requests aren't read while this much of its answers waits for a commit.
const MOST_HELD_BYTES: usize = 128 << 10;
/// Moving a thread's other tasks aside takes about as long as a pass over this many cells.
const CELLS_PER_STEP_ASIDE: usize = 2000;
/// Members count from 1.
const NOBODY: PlayerId = PlayerId(0);
const TAKEN_OVER: Dismissal =
    Dismissal { code: close::SEAT_TAKEN_OVER, reason: "the seat was resumed elsewhere" };

/// What a connection brings to any room that it enters.
pub(crate) struct Door<'a> {
    pub rooms: &'a Arc<Rooms>,
    pub account: &'a Account,
    pub public_url: Option<&'a ServerUrl>,
    pub lan_url: Option<&'a ServerUrl>,
}

/// Dropping it marks the member as away, unless they have left or resumed elsewhere.
pub(crate) struct Seat {
    live: Arc<LiveRoom>,
    reader: ReaderId,
    /// It holds no seat after all, and only waits to be told so.
    pub rebuff: Option<ErrorCode>,
    /// As of the last look: some answer waits for a commit.
    pub is_owed_answers: bool,
    /// As of the last look: another request may be read.
    pub takes_requests: bool,
}

impl Door<'_> {
    /// Carries out a `create`, `join` or `resume`. The `joined` comes through the seat.
    pub async fn enter(&self, request: &Request, cost: &mut Cost) -> Result<Seat, Refusal> {
        let capacity = usize::try_from(self.rooms.limits.members).unwrap_or(usize::MAX);
        // A room that leaves memory just as it is found is simply found again.
        loop {
            let seat = match &request.command {
                Command::Create(create) => {
                    let host = Guest::new(&create.name, create.watch)?;
                    self.check_solvent(create.board.area())?;
                    cost.cells += create.board.area();
                    let live = self.rooms.open(create, self.account)?;
                    self.seat(live, request.id, cost, |room, now| room.admit(host, capacity, now))
                }
                Command::Join(join) => {
                    let guest = Guest::new(&join.name, join.watch)?;
                    let live = self.rooms.find(join.room.parse()?).await?;
                    self.seat(live, request.id, cost, |room, now| room.admit(guest, capacity, now))
                }
                Command::Resume(resume) => {
                    let live = self.rooms.find(resume.room.parse()?).await?;
                    self.seat(live, request.id, cost, |room, now| room.readmit(resume, now))
                }
                _ => {
                    return Err(Refusal::new(
                        ErrorCode::NotInRoom,
                        "create, join or resume a room first",
                    ));
                }
            };
            if let Some(seat) = seat {
                return seat;
            }
        }
    }

    /// Seats whomever `admit` lets in. Their `joined` and their place in the feed are of the same
    /// moment, so they miss no event and see none twice.
    pub(super) fn seat(
        &self,
        live: Arc<LiveRoom>,
        id: Option<RequestId>,
        cost: &mut Cost,
        admit: impl FnOnce(&mut Room, Duration) -> Result<Pass, Refusal>,
    ) -> Option<Result<Seat, Refusal>> {
        let entered = live.with(live.is_large.load(Relaxed), |state, now| {
            let room = state.room.as_mut()?;
            let pass = match self.check_solvent(room.area()).and_then(|()| admit(room, now)) {
                Ok(pass) => pass,
                // The reason, such as a seat that is gone, may yet be taken back.
                Err(refusal) if state.is_committing => {
                    let (reader, code) = (state.feed.add(NOBODY), refusal.code);
                    state.answer(
                        Asker { reader, id },
                        Kind::Rebuff,
                        &Event::Error(Refused { id, refusal }),
                        cost,
                    );
                    return Some(Ok((reader, Some(code))));
                }
                Err(refusal) => return Some(Err(refusal)),
            };
            room.tick(now);
            cost.cells += room.area();
            let (public_url, lan_url) = (self.public_url.cloned(), self.lan_url.cloned());
            let joined = Joined { id, public_url, lan_url, ..room.welcome(live.code, pass, now) };
            state
                .feed
                .part(Parting::Dismissed(TAKEN_OVER), |_, old| old.player == Some(pass.player));
            let reader = state.feed.add(pass.player);
            state.collect(None, cost);
            state.answer(Asker { reader, id }, Kind::Welcome, &Event::Joined(joined.into()), cost);
            live.settle(state, now);
            Some(Ok((reader, None)))
        });
        Some(entered?.map(|(reader, rebuff)| Seat {
            live,
            reader,
            rebuff,
            is_owed_answers: true,
            takes_requests: false,
        }))
    }

    fn check_solvent(&self, area: usize) -> Result<(), Refusal> {
        let solvency = if area >= LARGE_BOARD { self.account.check_solvent() } else { Ok(()) };
        solvency.map_err(|exceeded| exceeded.refusal(&self.rooms.metrics))
    }
}

impl Seat {
    /// Carries out a request, or answers one that is refused already, and gives `out` all that is
    /// ready for this connection.
    pub fn request(
        &mut self,
        request: Result<&Request, Refused>,
        account: &Account,
        cost: &mut Cost,
        out: &mut Outbox,
    ) -> Result<(), Parting> {
        let (live, reader) = (&self.live, self.reader);
        let command = request.as_ref().ok().map(|request| &request.command);
        let new_area = match command {
            Some(Command::Restart(Restart { board: Some(board), .. })) => board.area(),
            _ => 0,
        };
        let may_sweep =
            matches!(command, Some(Command::Reveal(_) | Command::Chord(_) | Command::Restart(_)));
        let is_slow = new_area >= LARGE_BOARD || may_sweep && live.is_large.load(Relaxed);
        let is_heavy = is_slow || live.is_stored && matches!(command, Some(Command::Restart(_)));
        let solvency = if is_heavy { account.check_solvent() } else { Ok(()) };
        cost.cells += if is_slow { CELLS_PER_STEP_ASIDE } else { 0 };
        let looked = live.with(is_slow, |state, now| {
            state.feed.stop_waiting(reader);
            if let (Some(room), Some(player)) = (&mut state.room, state.feed.readers[reader].player)
            {
                let (id, area) =
                    (request.as_ref().map_or_else(|refused| refused.id, |it| it.id), room.area());
                let space = solvency.and_then(|()| match new_area > area {
                    true => live.rooms.resize(live.code, new_area, Some(account)),
                    false => Ok(()),
                });
                let reply = match (request, space) {
                    (Ok(request), Ok(())) => room.handle(player, request, now, &mut rand::rng()),
                    (Ok(_), Err(full)) => Some(Event::Error(Refused {
                        id,
                        refusal: full.refusal(&live.rooms.metrics),
                    })),
                    (Err(refused), _) => Some(Event::Error(refused)),
                };
                if new_area > area || room.area() != area {
                    _ = live.rooms.resize(live.code, room.area(), None);
                    live.is_large.store(room.area() >= LARGE_BOARD, Relaxed);
                }
                let deadline = room.cursor_deadline();
                live.set_alarm(state, deadline);

                let is_leaving =
                    command == Some(&Command::Leave) && matches!(reply, Some(Event::Ok(_)));
                state.feed.readers[reader].is_in_doorway = is_leaving;
                let asker = Asker { reader, id };
                state.collect(Some(asker), cost);
                if let Some(reply) = reply {
                    state.answer(
                        asker,
                        if is_leaving { Kind::Farewell } else { Kind::Answer },
                        &reply,
                        cost,
                    );
                }
            }
            look(state, reader, out)
        });
        (self.is_owed_answers, self.takes_requests) = looked?;
        Ok(())
    }

    /// Gives `out` all that is ready, and has `waker` woken when there is more.
    pub fn follow(&mut self, waker: &Waker, out: &mut Outbox) -> Result<(), Parting> {
        (self.is_owed_answers, self.takes_requests) = self.live.with(false, |state, _| {
            state.feed.wait(self.reader, waker);
            look(state, self.reader, out)
        })?;
        Ok(())
    }
}

/// Returns whether the reader is owed answers, and whether it may send another request.
fn look(state: &mut State, id: ReaderId, out: &mut Outbox) -> Result<(bool, bool), Parting> {
    state.feed.read(id, out)?;
    let reader = &state.feed.readers[id];
    Ok((reader.held_bytes > 0, !reader.is_in_doorway && reader.held_bytes < MOST_HELD_BYTES))
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.live.with(false, |state, now| {
            let player = state.remove_reader(self.reader);
            if let Some((room, player)) = state.room.as_mut().zip(player) {
                room.disconnect(player, now);
            }
            (state.idle_since, state.last_used) = (now, now);
            self.live.settle(state, now);
        });
    }
}
