//! Duel: two players take turns on the shared board while the others watch, and the winner stays on.
//!
//! [`turns`] has the rules of one duel. A tournament plays many at once, in a [`round`].

pub(crate) mod rotation;
pub(crate) mod round;
mod turns;

use std::time::Duration;

use cosweep_engine::{Board, Mine, Move, Pos};
use cosweep_protocol::results::MatchResult;
use cosweep_protocol::standings::{Phase, Standings};
use cosweep_protocol::{ErrorCode, PlayerId, Refusal};
use rand::CryptoRng;

use super::{
    AnyMode, Context, Departure, Profile, Rules, Wins, check_contest_board, check_running,
    check_waiting,
};
use crate::board::{LiveBoard, SHARED};
use crate::permissions::not_allowed;
use crate::roster::Roster;
use crate::setup::Setup;
use crate::side::Side;
use crate::stored::format::{StoredDuel, StoredDuelPhase, StoredMode};
use crate::{SolverJob, SolverResult};
use rotation::Rotation;
pub(crate) use turns::result;
use turns::{Turns, plain_standings};

const NEEDS_TWO: &str = "a duel needs a second player; invite one, or add a bot";

pub(super) const PROFILE: Profile = Profile {
    mine: Mine::Prize,
    is_competitive: true,
    quick_play_seats: 2,
    refuses_hints: Some("a duel has no hints"),
    check_board,
};

fn check_board(board: &Board) -> Result<(), Refusal> {
    check_contest_board(board)?;
    if board.mine_count() == 0 {
        return Err(Refusal::new(
            ErrorCode::BadBoard,
            "a duel needs a board with at least one mine",
        ));
    }
    Ok(())
}

pub(crate) struct Duel {
    board: LiveBoard,
    /// Absent while the duel is waiting to be begun.
    turns: Option<Turns>,
    wins: Wins,
    rotation: Rotation,
    /// Who had the first turn of the room's latest duel.
    last_opener: Option<PlayerId>,
}

impl Duel {
    pub fn new(setup: &Setup, rng: &mut dyn CryptoRng) -> Self {
        Self {
            board: LiveBoard::new(setup, rng),
            turns: None,
            wins: Wins::default(),
            rotation: Rotation::default(),
            last_opener: None,
        }
    }

    pub fn restore(stored: StoredDuel, setup: &Setup, mut boards: Vec<LiveBoard>) -> Option<Self> {
        let turns = match stored.phase {
            StoredDuelPhase::Waiting => None,
            phase => Some(Turns::restore(setup.id, phase, stored.duellists)?),
        };
        Some(Self {
            board: boards.pop()?,
            turns,
            wins: stored.wins.into(),
            rotation: stored.rotation.into(),
            last_opener: stored.last_opener.map(PlayerId),
        })
    }

    /// The sides that would play if the duel began now.
    fn lineup(&self, roster: &Roster) -> Vec<Side> {
        self.rotation.queue(roster).into_iter().take(2).map(Side::solo).collect()
    }

    /// Lets `change` act on the duel, and follows up its start or its end.
    fn update(
        &mut self,
        cx: &mut Context<'_>,
        change: impl FnOnce(&mut Turns, &mut LiveBoard, &Context<'_>),
    ) {
        let Some(turns) = &mut self.turns else { return };
        let old_phase = turns.phase();
        change(turns, &mut self.board, cx);
        cx.changes.state = true;
        if turns.phase() == old_phase {
            return;
        }
        cx.changes.boards.insert(SHARED);
        if turns.phase() == Phase::Running {
            self.last_opener = Some(turns.sides()[0].captain().player);
            return;
        }
        for side in turns.sides() {
            self.rotation.send_to_back(side.captain().player, cx.setup.number);
            if turns.winner() == Some(side.captain().player) {
                self.wins.add(side);
            }
        }
        self.rotation.champion = turns.winner();
    }
}

impl Rules for Duel {
    fn boards(&self) -> &[LiveBoard] {
        std::slice::from_ref(&self.board)
    }

    fn boards_mut(&mut self) -> &mut [LiveBoard] {
        std::slice::from_mut(&mut self.board)
    }

    fn plays_shared_board(&self) -> bool {
        true
    }

    fn phase(&self) -> Phase {
        self.turns.as_ref().map_or(Phase::Waiting, Turns::phase)
    }

    fn winner(&self, _: usize) -> Option<PlayerId> {
        self.turns.as_ref()?.winner()
    }

    fn result(&self, _: usize) -> Option<MatchResult> {
        self.turns.as_ref()?.result().cloned()
    }

    fn standings(&self, _: usize, _: &Setup, roster: &Roster, now: Duration) -> Option<Standings> {
        let standings = match &self.turns {
            Some(turns) => turns.standings(&self.board, &self.wins, now),
            None => {
                let mut sides = self.lineup(roster);
                sides.sort_by_key(|side| side.captain().player);
                let players = sides.iter().flat_map(|side| side.standings(&self.wins)).collect();
                plain_standings(Phase::Waiting, &self.board, players)
            }
        };
        let mut queue = self.rotation.queue(roster).into_iter().map(|seat| seat.player);
        let next = queue.find(|&player| standings.players.iter().all(|it| it.player != player));
        Some(Standings { next, ..standings })
    }

    fn begin(
        &mut self,
        _: Option<SolverResult>,
        _: &mut dyn CryptoRng,
        cx: &mut Context<'_>,
    ) -> Result<Option<Box<SolverJob>>, Refusal> {
        check_waiting(self.phase())?;
        let sides = self.lineup(cx.roster).try_into();
        let mut sides: [Side; 2] = sides.map_err(|_| not_allowed(NEEDS_TWO))?;
        if self.last_opener.is_some_and(|opener| sides[0].includes(opener)) {
            sides.reverse();
        }
        self.turns = Some(Turns::new(cx.setup.id, sides, cx));
        cx.changes.state = true;
        Ok(None)
    }

    fn check_move(&self, player: PlayerId, action: Move) -> Result<(), Refusal> {
        match &self.turns {
            Some(turns) => turns.check_move(player, action),
            None => check_running(Phase::Waiting),
        }
    }

    fn after_move(&mut self, _: usize, pos: Pos, cx: &mut Context<'_>) {
        self.update(cx, |turns, board, cx| turns.after_move(board, pos, cx));
    }

    fn after_departure(&mut self, player: PlayerId, departure: Departure, cx: &mut Context<'_>) {
        let Some(index) = self.turns.as_ref().and_then(|turns| turns.index_of(player)) else {
            return;
        };
        match self.phase() {
            Phase::Waiting | Phase::Over => {}
            // Nothing is at stake until the first turn.
            Phase::Countdown => {
                self.turns = None;
                cx.changes.state = true;
            }
            Phase::Running => self.update(cx, |turns, board, cx| match departure {
                Departure::Left => turns.forfeit(board, index, cx),
                Departure::RemovedBy(host) => turns.abandon(board, host, cx),
            }),
        }
    }

    fn give_way(&mut self, player: PlayerId, cx: &mut Context<'_>) {
        self.rotation.send_to_back(player, cx.setup.number);
        cx.changes.state = true;
    }

    fn abandon(&mut self, host: PlayerId, cx: &mut Context<'_>) {
        self.update(cx, |turns, board, cx| turns.abandon(board, host, cx));
    }

    fn deadline(&self, _: &Setup, _: &Roster) -> Option<Duration> {
        self.turns.as_ref()?.deadline()
    }

    fn tick(&mut self, cx: &mut Context<'_>) {
        if self.turns.as_ref().is_some_and(|turns| turns.is_due(cx.now)) {
            self.update(cx, Turns::tick);
        }
    }

    fn next(&mut self, setup: &Setup, roster: &Roster, rng: &mut dyn CryptoRng) -> AnyMode {
        let wins = self.wins.carry_over(roster);
        let rotation = self.rotation.carry_over(roster);
        AnyMode::Duel(Box::new(Self {
            wins,
            rotation,
            last_opener: self.last_opener,
            ..Self::new(setup, rng)
        }))
    }

    fn save(&self) -> StoredMode {
        let waiting = || (StoredDuelPhase::Waiting, Vec::new());
        let (phase, duellists) = self.turns.as_ref().map_or_else(waiting, Turns::save);
        StoredMode::Duel(StoredDuel {
            phase,
            duellists,
            wins: (&self.wins).into(),
            rotation: (&self.rotation).into(),
            last_opener: self.last_opener.map(|player| player.0),
        })
    }
}
