//! One board in play: the engine's game, and what the room knows about it besides.

use std::sync::{Arc, Weak};
use std::time::Duration;

use cosweep_engine::{Cell, Game, Layout, Move, MoveError, Pos, Seed, Status};
use cosweep_protocol::game::Run;
use cosweep_protocol::results::Ending;
use cosweep_protocol::{Event, PlayerId, Refusal};
use rand::{CryptoRng, RngExt};
use uuid::Uuid;

use crate::credit::{Author, Credit};
use crate::matches::Call;
use crate::moves::{MoveList, PlayedMove};
use crate::pause::Pauses;
use crate::roster::Roster;
use crate::setup::{Setup, Storage, random_uuid};
use crate::side::Side;
use crate::{Audience, Message, millis};

/// The index, among a match's boards, of the board that members see unless their side has its own.
pub(crate) const SHARED: usize = 0;

/// The index of the board that `player` sees and plays on.
pub(crate) fn seen_by(boards: &[LiveBoard], player: PlayerId) -> usize {
    let is_own = |board: &LiveBoard| board.owner.as_ref().is_some_and(|side| side.includes(player));
    boards.iter().position(is_own).unwrap_or(SHARED)
}

/// The members who see board number `index`, in ascending order.
pub(crate) fn viewers(boards: &[LiveBoard], index: usize, roster: &Roster) -> Vec<PlayerId> {
    let members = roster.seats.iter().map(|seat| seat.player);
    let mut viewers: Vec<PlayerId> = match &boards[index].owner {
        Some(side) => side.players().collect(),
        None => members.filter(|&member| seen_by(boards, member) == SHARED).collect(),
    };
    viewers.sort_unstable();
    viewers
}

/// Sends an event that answers no request to the members who see board number `index`.
pub(crate) fn tell_viewers(boards: &[LiveBoard], index: usize, event: Event, call: &mut Call<'_>) {
    let audience = match boards {
        [_] => Audience::Everyone,
        _ => Audience::Viewers(viewers(boards, index, call.roster)),
    };
    call.out.send(Message { event, audience, is_answer: false });
}

pub(crate) struct LiveBoard {
    /// The only side that sees this board. The shared board has no owner.
    pub owner: Option<Side>,
    pub game: Game,
    pub credit: Credit,
    pub moves: MoveList,
    /// The reveals, chords and marks that changed nothing. Unknown if the game began under release 0.1.0.
    pub wasted_clicks: Option<u32>,
    /// The uuid under which the game will be recorded, if it will be.
    pub recording: Option<Uuid>,
    /// Someone took a hint.
    pub is_assisted: bool,
    /// A bot made a move.
    pub has_bot: bool,
    /// The mode has started play, so the board is `playing` even before its first reveal.
    pub has_started: bool,
    pub stop: Option<Stop>,
    /// Present once the game has been paused, however briefly.
    pub pauses: Option<Pauses>,
    /// The solver jobs that lay this board's mines give up once this is dropped.
    pub mines_wanted: Option<Arc<()>>,
}

/// The end of a game that the mode ended, rather than the engine.
#[derive(Clone, Copy)]
pub(crate) struct Stop {
    pub status: Status,
    pub ending: Ending,
    /// What the clock showed.
    pub elapsed: Duration,
}

impl LiveBoard {
    pub fn new(setup: &Setup, rng: &mut (impl CryptoRng + ?Sized)) -> Self {
        let game = Game::new(&setup.board, setup.lives, Seed::from(rng.random::<[u8; 32]>()));
        Self {
            owner: None,
            game: game.with_mines_as(setup.mine()),
            credit: Credit::default(),
            moves: MoveList::default(),
            wasted_clicks: Some(0),
            recording: (setup.storage == Storage::Stored).then(|| random_uuid(rng)),
            is_assisted: false,
            has_bot: false,
            has_started: false,
            stop: None,
            pauses: None,
            mines_wanted: None,
        }
    }

    pub fn status(&self) -> Status {
        match (self.stop, self.game.status()) {
            (Some(stop), _) => stop.status,
            (None, Status::Ready) if self.has_started => Status::Playing,
            (None, status) => status,
        }
    }

    /// How the game ended, once it has.
    pub fn ending(&self) -> Option<Ending> {
        match (self.stop, self.game.status()) {
            (Some(stop), _) => Some(stop.ending),
            (None, Status::Won) => Some(Ending::Cleared),
            (None, Status::Lost) => Some(Ending::Mine),
            (None, Status::Ready | Status::Playing) => None,
        }
    }

    /// What the board's clock shows at the time `now`.
    pub fn elapsed(&self, now: Duration) -> Duration {
        self.stop.map_or_else(|| self.game.elapsed(self.game_time(now)), |stop| stop.elapsed)
    }

    fn game_time(&self, now: Duration) -> Duration {
        self.pauses.map_or(now, |pauses| pauses.game_time(now))
    }

    pub fn is_paused(&self) -> bool {
        self.pauses.is_some_and(|pauses| pauses.since.is_some())
    }

    pub fn set_paused(&mut self, is_paused: bool, now: Duration) {
        self.pauses.get_or_insert_default().set_paused(is_paused, now);
    }

    /// What the clock shows once the game is over.
    pub fn final_time(&self) -> Duration {
        self.elapsed(Duration::ZERO)
    }

    /// The final time in milliseconds, if the game is won.
    pub fn clear_time_ms(&self) -> Option<u64> {
        (self.status() == Status::Won).then(|| millis(self.final_time()))
    }

    pub fn safe_cells(&self) -> u32 {
        self.game.size().area() as u32 - self.game.mine_count()
    }

    pub fn opened_cells(&self) -> u32 {
        self.safe_cells() - self.game.safe_left()
    }

    /// Makes a move, and returns the cells that it changed, or `None` if it changed nothing.
    pub fn play(
        &mut self,
        author: Author<'_>,
        pos: Pos,
        action: Move,
        now: Duration,
    ) -> Result<Option<Vec<Run>>, Refusal> {
        if self.status().is_over() {
            return Err(MoveError::GameOver.into());
        }
        let Some(change) = self.game.play(pos, action, self.game_time(now))? else {
            return Ok(None);
        };
        let cells = change.runs().map(Run::from).collect();
        self.credit.note(author, pos, action, &change);
        if action == Move::Reveal && self.game.cell(pos) == Some(Cell::FLAG) {
            self.credit.turn_hits_into_flags();
        }
        self.has_bot |= author.is_bot;
        self.moves.push(PlayedMove { player: author.player, pos, action, time: self.elapsed(now) });
        Ok(Some(cells))
    }

    /// Ends a game that the engine hasn't ended.
    pub fn stop(&mut self, status: Status, ending: Ending, now: Duration) {
        self.stop = Some(Stop { status, ending, elapsed: self.elapsed(now) });
    }

    /// A handle that tells a solver job whether this board still needs its mines. When several
    /// players make the first reveal at once, only one layout has to be found.
    pub fn ask_for_mines(&mut self) -> Weak<()> {
        Arc::downgrade(self.mines_wanted.get_or_insert_default())
    }

    pub fn lay(&mut self, layout: Layout) -> Result<(), Refusal> {
        self.mines_wanted = None;
        self.game.lay(layout).map_err(|_| MoveError::NoLayout.into())
    }
}
