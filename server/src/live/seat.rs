//! One connection's hold on a room.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::Waker;
use std::time::Duration;

use cosweep_protocol::event::Refused;
use cosweep_protocol::request::Restart;
use cosweep_protocol::{Command, ErrorCode, Event, PlayerId, Request};
use cosweep_room::{Effects, Room, SolverJob, SolverResult};
use cosweep_socket::Frames;

use super::feed::ReaderId;
use super::live_room::LiveRoom;
use super::state::{Asker, Kind, State};
use super::{LARGE_BOARD, Parting};
use crate::budget::{Budget, Cost, Exceeded};

/// A connection's requests aren't read while this much of its answers waits for a commit.
const MOST_HELD_BYTES: usize = 128 << 10;
/// Moving a thread's other tasks aside takes about as long as a pass over this many cells.
const CELLS_PER_STEP_ASIDE: usize = 2000;

/// Dropping it marks the member as away, unless they have left or resumed elsewhere.
pub(crate) struct Seat {
    live: Arc<LiveRoom>,
    reader: ReaderId,
    /// It holds no seat after all, and only waits to be told so.
    pub refused: Option<ErrorCode>,
    /// As of the last request or look.
    pub standing: Standing,
}

#[derive(Clone, Copy)]
pub(crate) struct Standing {
    /// Some answer waits for a commit or a turn.
    pub is_owed_answers: bool,
    /// Another request may be read.
    pub takes_requests: bool,
}

impl Seat {
    pub(super) fn new(live: Arc<LiveRoom>, reader: ReaderId, refused: Option<ErrorCode>) -> Self {
        Self {
            live,
            reader,
            refused,
            standing: Standing { is_owed_answers: true, takes_requests: false },
        }
    }

    /// Carries out a request, or answers one that is refused already. If the room needs a solver job
    /// run first, nothing happens until the request comes again with that job's result.
    pub fn request(
        &mut self,
        request: Result<&Request, Refused>,
        solved: Option<SolverResult>,
        account: &Budget,
        cost: &mut Cost,
    ) -> Option<Box<SolverJob>> {
        let (reader, mut job) = (self.reader, None);
        let is_slow = request.as_ref().is_ok_and(|request| self.is_slow(&request.command));
        cost.cells += if is_slow { CELLS_PER_STEP_ASIDE } else { 0 };
        self.standing = self.live.with(is_slow, |state, now| {
            state.feed.wakes.stop_waiting(reader);
            let Some((room, player)) = state.room.as_mut().zip(state.feed.readers[reader].player)
            else {
                return self.standing_in(state);
            };
            let handled = request.and_then(|request| {
                Ok((request, self.handle(room, player, request, solved, account, now)?))
            });
            match handled {
                Ok((request, effects)) => {
                    let is_leaving = matches!(request.command, Command::Leave);
                    state.feed.readers[reader].is_entering_or_leaving = is_leaving;
                    let asker = Asker { reader, id: request.id };
                    job = self.live.apply(state, effects, Some(asker), cost);
                }
                Err(refused) => {
                    let asker = Asker { reader, id: refused.id };
                    state.answer(asker, Kind::Answer, &Event::Error(refused), cost);
                }
            }
            self.standing_in(state)
        });
        job
    }

    /// Whether it may take a pass over a large board.
    fn is_slow(&self, command: &Command) -> bool {
        let may_sweep = matches!(
            command,
            Command::Reveal(_)
                | Command::Chord(_)
                | Command::Restart(_)
                | Command::Hint(_)
                | Command::Review(_)
        );
        may_sweep && (self.live.is_large.load(Relaxed) || new_area(command) >= LARGE_BOARD)
    }

    /// [`Room::request`], within the limits.
    fn handle(
        &self,
        room: &mut Room,
        player: PlayerId,
        request: &Request,
        solved: Option<SolverResult>,
        account: &Budget,
        now: Duration,
    ) -> Result<Effects, Refused> {
        let area = room.area();
        if let Err(exceeded) = self.make_way(&request.command, area, account) {
            let refusal = exceeded.refusal(&self.live.rooms.metrics);
            return Err(Refused { id: request.id, refusal });
        }
        let effects = room.request(player, request, solved, now, &mut rand::rng());
        if new_area(&request.command) > area || room.area() != area {
            self.live.note_area(room.area());
        }
        Ok(effects)
    }

    fn make_way(&self, command: &Command, area: usize, account: &Budget) -> Result<(), Exceeded> {
        let stores_whole_room = self.live.is_stored && matches!(command, Command::Restart(_));
        if stores_whole_room || self.is_slow(command) {
            account.check_budget()?;
        }
        if new_area(command) > area {
            self.live.rooms.resize(self.live.code, new_area(command), Some(account))?;
        }
        Ok(())
    }

    /// Gives `out` what is due, and has `waker` woken when there is more.
    pub fn follow(&mut self, waker: &Waker, out: &mut Frames) -> Result<(), Parting> {
        self.standing = self.live.with_state(false, |state| {
            state.feed.read_and_wait(self.reader, waker, out).map(|()| self.standing_in(state))
        })?;
        Ok(())
    }

    /// Gives `out` all that there is, due or not.
    pub fn look(&self, out: &mut Frames) -> Result<(), Parting> {
        self.live.with_state(false, |state| state.feed.read(self.reader, out))
    }

    fn standing_in(&self, state: &State) -> Standing {
        let reader = &state.feed.readers[self.reader];
        let is_inside = reader.player.is_some() && !reader.is_entering_or_leaving;
        Standing {
            is_owed_answers: reader.held_bytes > 0 || state.feed.wakes.puts_off(self.reader),
            takes_requests: is_inside && reader.held_bytes < MOST_HELD_BYTES,
        }
    }
}

/// The size of the board that `command` asks for, or 0.
fn new_area(command: &Command) -> usize {
    match command {
        Command::Restart(Restart { board: Some(board), .. }) => board.area(),
        _ => 0,
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.live.with(false, |state, now| {
            let player = state.remove_reader(self.reader);
            (state.idle_since, state.last_used) = (now, now);
            let Some(room) = &mut state.room else { return };
            let effects = player.map(|player| room.disconnect(player, now)).unwrap_or_default();
            self.live.apply_unasked(state, effects, now);
        });
    }
}
