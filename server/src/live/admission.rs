//! The way into a room.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use cosweep_protocol::event::{Joined, Refused};
use cosweep_protocol::request::{Create, Quick};
use cosweep_protocol::{
    Command, ErrorCode, Event, PlayerId, Refusal, Request, RequestId, ServerUrl, close,
};
use cosweep_room::{Effects, Guest, Room};

use super::live_room::LiveRoom;
use super::state::{Asker, Kind};
use super::{Dismissal, LARGE_BOARD, Parting, Rooms, Seat};
use crate::budget::{Budget, Cost};

/// Members count from 1.
const NOBODY: PlayerId = PlayerId(0);
const TAKEN_OVER: Dismissal =
    Dismissal { code: close::SEAT_TAKEN_OVER, reason: "the seat was resumed elsewhere" };

/// What a connection brings to any room that it enters.
pub(crate) struct Admission<'a> {
    pub rooms: &'a Arc<Rooms>,
    pub account: &'a Arc<Budget>,
    pub public_url: Option<&'a ServerUrl>,
    pub lan_url: Option<&'a ServerUrl>,
}

impl Admission<'_> {
    /// Carries out a `create`, `join`, `resume` or `quick`. The `joined` comes through the seat.
    pub async fn enter(&self, request: &Request, cost: &mut Cost) -> Result<Seat, Refusal> {
        let Request { ref command, id } = *request;
        let capacity = usize::try_from(self.rooms.limits.members).unwrap_or(usize::MAX);
        // A room that leaves memory just as it is found is simply found again.
        loop {
            let seat = match command {
                Command::Create(create) => {
                    let host = Guest::try_from(create)?;
                    let live = self.open(create, cost)?;
                    self.seat(live, id, cost, |room, now| Some(room.join(host, capacity, now)))
                }
                Command::Join(join) => {
                    let guest = Guest::try_from(join)?;
                    let live = self.rooms.find(join.room.parse()?).await?;
                    self.seat(live, id, cost, |room, now| Some(room.join(guest, capacity, now)))
                }
                Command::Resume(resume) => {
                    let live = self.rooms.find(resume.room.parse()?).await?;
                    self.seat(live, id, cost, |room, now| Some(room.resume(resume, now)))
                }
                Command::Quick(quick) => return self.quick_play(quick, id, capacity, cost).await,
                _ => {
                    let advice = "create, join or resume a room first";
                    return Err(Refusal::new(ErrorCode::NotInRoom, advice));
                }
            };
            if let Some(seat) = seat {
                return seat;
            }
        }
    }

    fn open(&self, create: &Create, cost: &mut Cost) -> Result<Arc<LiveRoom>, Refusal> {
        self.check_budget(create.board.area())?;
        cost.cells += create.board.area();
        self.rooms.open(create, self.account)
    }

    /// Takes a playing seat in the first room that still has one, or else opens a room.
    async fn quick_play(
        &self,
        quick: &Quick,
        id: Option<RequestId>,
        capacity: usize,
        cost: &mut Cost,
    ) -> Result<Seat, Refusal> {
        let guest = Guest::player(&quick.name, quick.identity)?;
        let _matchmaking = self.rooms.lobby.matchmaking.lock().await;
        for code in self.rooms.lobby.quick_play_rooms(quick.mode) {
            let Ok(live) = self.rooms.find(code).await else { continue };
            let join = |room: &mut Room, now| {
                room.quick_join(guest.clone(), capacity, now, &mut rand::rng()).map(Ok)
            };
            if let Some(seat) = self.seat(live, id, cost, join) {
                return seat;
            }
        }
        let board = quick.mode.usual_board();
        let create = Create { board, mode: Some(quick.mode), public: true, ..Create::default() };
        let seat = self.seat(self.open(&create, cost)?, id, cost, |room, now| {
            room.open_for_quick_play();
            Some(room.join(guest, capacity, now))
        });
        seat.unwrap_or_else(|| Err(Refusal::new(ErrorCode::Overloaded, "the new room failed")))
    }

    /// Seats whomever `admit` lets in. Their `joined` and their place in the feed are of the same
    /// moment, so they miss no event and see none twice. Returns `None` if the room has left
    /// memory, or if `admit` passes it over.
    pub(super) fn seat(
        &self,
        live: Arc<LiveRoom>,
        id: Option<RequestId>,
        cost: &mut Cost,
        admit: impl FnOnce(&mut Room, Duration) -> Option<Result<(Joined, Effects), Refusal>>,
    ) -> Option<Result<Seat, Refusal>> {
        let entered = live.with(live.is_large.load(Relaxed), |state, now| {
            let room = state.room.as_mut()?;
            let admitted = match self.check_budget(room.area()) {
                Ok(()) => admit(room, now)?,
                Err(refusal) => Err(refusal),
            };
            let (joined, effects) = match admitted {
                Ok(admitted) => admitted,
                // The reason, such as a seat that is gone, may yet be taken back.
                Err(refusal) if state.is_committing => {
                    let (reader, code) = (state.feed.add(NOBODY), refusal.code);
                    let refused = Event::Error(Refused { id, refusal });
                    state.answer(Asker { reader, id }, Kind::Refusal, &refused, cost);
                    return Some(Ok((reader, Some(code))));
                }
                Err(refusal) => return Some(Err(refusal)),
            };
            cost.cells += room.area();
            let (public_url, lan_url) = (self.public_url.cloned(), self.lan_url.cloned());
            let joined = Joined { id, public_url, lan_url, ..joined };
            let player = Some(joined.you);
            if state.sponsor.is_none() || joined.host == player {
                state.sponsor = Some(Arc::clone(self.account));
            }
            state.feed.part(Parting::Dismissed(TAKEN_OVER), |_, old| old.player == player);
            let reader = state.feed.add(joined.you);
            live.apply(state, effects, None, cost);
            state.answer(Asker { reader, id }, Kind::Welcome, &Event::Joined(joined.into()), cost);
            Some(Ok((reader, None)))
        });
        Some(entered?.map(|(reader, refused)| Seat::new(live, reader, refused)))
    }

    fn check_budget(&self, area: usize) -> Result<(), Refusal> {
        let budget = if area >= LARGE_BOARD { self.account.check_budget() } else { Ok(()) };
        budget.map_err(|exceeded| exceeded.refusal(&self.rooms.metrics))
    }
}
