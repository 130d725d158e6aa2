//! The way into a room.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use cosweep_protocol::event::{Joined, Refused};
use cosweep_protocol::request::{Create, Join, Quick};
use cosweep_protocol::{
    Command, ErrorCode, Event, PlayerId, Refusal, Request, RequestId, ServerUrl, close,
};
use cosweep_room::{Effects, Guest, Room};

use super::live_room::LiveRoom;
use super::state::{Asker, Kind};
use super::{Dismissal, LARGE_BOARD, Parting, Rooms, Seat};
use crate::guard::{Account, Cost};

/// Members count from 1.
const NOBODY: PlayerId = PlayerId(0);
const TAKEN_OVER: Dismissal =
    Dismissal { code: close::SEAT_TAKEN_OVER, reason: "the seat was resumed elsewhere" };

/// What a connection brings to any room that it enters.
pub(crate) struct Admission<'a> {
    pub rooms: &'a Arc<Rooms>,
    pub account: &'a Arc<Account>,
    pub public_url: Option<&'a ServerUrl>,
    pub lan_url: Option<&'a ServerUrl>,
}

impl Admission<'_> {
    /// Carries out a `create`, `join`, `resume` or `quick`. The `joined` comes through the seat.
    pub async fn enter(&self, request: &Request, cost: &mut Cost) -> Result<Seat, Refusal> {
        let capacity = usize::try_from(self.rooms.limits.members).unwrap_or(usize::MAX);
        // A room that leaves memory just as it is found is simply found again.
        loop {
            let picked = if let Command::Quick(quick) = &request.command {
                Some(self.pick(quick))
            } else {
                None
            };
            let seat = match picked.as_ref().unwrap_or(&request.command) {
                Command::Create(create) => {
                    let host = Guest::try_from(create)?;
                    self.check_solvent(create.board.area())?;
                    cost.cells += create.board.area();
                    let live = self.rooms.open(create, self.account)?;
                    self.seat(live, request.id, cost, |room, now| room.join(host, capacity, now))
                }
                Command::Join(join) => {
                    let guest = Guest::try_from(join)?;
                    let live = self.rooms.find(join.room.parse()?).await?;
                    self.seat(live, request.id, cost, |room, now| room.join(guest, capacity, now))
                }
                Command::Resume(resume) => {
                    let live = self.rooms.find(resume.room.parse()?).await?;
                    self.seat(live, request.id, cost, |room, now| room.resume(resume, now))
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

    fn pick(&self, &Quick { ref name, mode, identity }: &Quick) -> Command {
        let name = name.clone();
        match self.rooms.lobby.pick(mode) {
            Some(room) => {
                Command::Join(Join { room: room.to_string(), name, identity, ..Join::default() })
            }
            None => Command::Create(Create {
                name,
                board: mode.usual_board(),
                mode: Some(mode),
                public: true,
                identity,
                ..Create::default()
            }),
        }
    }

    /// Seats whomever `admit` lets in. Their `joined` and their place in the feed are of the same
    /// moment, so they miss no event and see none twice.
    pub(super) fn seat(
        &self,
        live: Arc<LiveRoom>,
        id: Option<RequestId>,
        cost: &mut Cost,
        admit: impl FnOnce(&mut Room, Duration) -> Result<(Joined, Effects), Refusal>,
    ) -> Option<Result<Seat, Refusal>> {
        let entered = live.with(live.is_large.load(Relaxed), |state, now| {
            let room = state.room.as_mut()?;
            let (joined, effects) =
                match self.check_solvent(room.area()).and_then(|()| admit(room, now)) {
                    Ok(admitted) => admitted,
                    // The reason, such as a seat that is gone, may yet be taken back.
                    Err(refusal) if state.is_committing => {
                        let (reader, code) = (state.feed.add(NOBODY), refusal.code);
                        let refused = Event::Error(Refused { id, refusal });
                        state.answer(Asker { reader, id }, Kind::Rebuff, &refused, cost);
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
        Some(entered?.map(|(reader, rebuff)| Seat::new(live, reader, rebuff)))
    }

    fn check_solvent(&self, area: usize) -> Result<(), Refusal> {
        let solvency = if area >= LARGE_BOARD { self.account.check_solvent() } else { Ok(()) };
        solvency.map_err(|exceeded| exceeded.refusal(&self.rooms.metrics))
    }
}
