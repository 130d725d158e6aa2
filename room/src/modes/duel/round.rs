//! A round of a duel tournament: everyone is paired, and all the duels are played at once.
//!
//! Each duel has a board and a result of its own, so its players see an ordinary duel. Members who
//! aren't in a duel see the shared board, which stays closed.

use std::collections::BTreeMap;
use std::time::Duration;

use cosweep_engine::{Move, Pos};
use cosweep_protocol::results::{Ending, MatchResult, Outcome};
use cosweep_protocol::standings::{Phase, Standings};
use cosweep_protocol::tournament::RoundResult;
use cosweep_protocol::{PlayerId, Refusal};
use rand::CryptoRng;

use super::NEEDS_TWO;
use super::turns::{Turns, plain_standings};
use crate::board::{self, LiveBoard, SHARED};
use crate::modes::{AnyMode, Context, Departure, Rules, Wins, check_running, check_waiting};
use crate::permissions::{allow, not_allowed};
use crate::roster::Roster;
use crate::setup::{Setup, random_uuid};
use crate::side::Side;
use crate::stored::format::{StoredDuelRound, StoredMode, StoredRoundDuel};
use crate::{SolverJob, SolverResult, millis, tournament};

const POINTS_FOR_A_WIN: u32 = 2;
const POINTS_FOR_A_TIE: u32 = 1;

pub(crate) struct DuelRound {
    /// The shared board, and from the countdown on one for each duel. A duel's board is owned by
    /// both of its players, in the order of their first turns.
    boards: Vec<LiveBoard>,
    /// The duel on each board after the shared one.
    duels: Vec<Turns>,
    /// The player who is left over.
    bye: Option<PlayerId>,
    wins: Wins,
}

impl DuelRound {
    pub fn new(setup: &Setup, rng: &mut dyn CryptoRng) -> Self {
        let shared = LiveBoard { recording: None, ..LiveBoard::new(setup, rng) };
        Self { boards: vec![shared], duels: Vec::new(), bye: None, wins: Wins::default() }
    }

    pub fn restore(stored: StoredDuelRound, boards: Vec<LiveBoard>) -> Option<Self> {
        let duel = |it: StoredRoundDuel| Turns::restore(it.id, it.phase, it.duellists);
        let duels: Vec<Turns> = stored.duels.into_iter().map(duel).collect::<Option<_>>()?;
        let (bye, wins) = (stored.bye.map(PlayerId), stored.wins.into());
        (boards.len() == duels.len() + 1).then_some(Self { boards, duels, bye, wins })
    }

    fn duel_on(&self, board: usize) -> Option<&Turns> {
        self.duels.get(board.checked_sub(1)?)
    }

    /// Lets `change` act on the duel on board number `board`, unless that duel is over.
    fn update(
        &mut self,
        board: usize,
        cx: &mut Context<'_>,
        change: impl FnOnce(&mut Turns, &mut LiveBoard, &Context<'_>),
    ) {
        let turns = &mut self.duels[board - 1];
        let old_phase = turns.phase();
        if old_phase == Phase::Over {
            return;
        }
        change(turns, &mut self.boards[board], cx);
        cx.changes.matches.insert(board);
        if turns.phase() != old_phase {
            cx.changes.boards.insert(board);
        }
    }

    /// The wins of earlier rounds and this one. The latter aren't stored, since the duels tell them.
    fn wins_with(&self, duels: &[Turns]) -> Wins {
        let mut wins = Wins(self.wins.0.clone());
        for winner in duels.iter().filter_map(Turns::winner) {
            *wins.0.entry(winner).or_default() += 1;
        }
        wins
    }
}

/// How `player` has done against `opponent` so far.
fn round_result(
    turns: &Turns,
    board: &LiveBoard,
    player: PlayerId,
    opponent: PlayerId,
) -> RoundResult {
    let first_turn = board.owner.as_ref().is_some_and(|both| both.captain().player == player);
    let running = RoundResult { opponent: Some(opponent), first_turn, ..RoundResult::default() };
    let Some(own) = turns.result().and_then(|result| result.place_of(player)) else {
        return running;
    };
    let (points, forfeit) = match own.outcome {
        Outcome::Won => (POINTS_FOR_A_WIN, false),
        Outcome::Tied => (POINTS_FOR_A_TIE, false),
        Outcome::Lost => (0, own.ending == Ending::Forfeit),
        Outcome::Abandoned => (0, false),
    };
    RoundResult {
        points,
        outcome: Some(own.outcome),
        forfeit,
        mines_found: Some(own.score),
        recording: board.recording,
        ..running
    }
}

fn save_duel(turns: &Turns) -> StoredRoundDuel {
    let (phase, duellists) = turns.save();
    StoredRoundDuel { id: turns.id, phase, duellists }
}

impl Rules for DuelRound {
    fn boards(&self) -> &[LiveBoard] {
        &self.boards
    }

    fn boards_mut(&mut self) -> &mut [LiveBoard] {
        &mut self.boards
    }

    fn plays_shared_board(&self) -> bool {
        false
    }

    fn has_match_per_board(&self) -> bool {
        !self.duels.is_empty()
    }

    fn phase(&self) -> Phase {
        let unfinished = self.duels.iter().map(Turns::phase).find(|&phase| phase != Phase::Over);
        unfinished.unwrap_or(if self.duels.is_empty() { Phase::Waiting } else { Phase::Over })
    }

    fn winner(&self, board: usize) -> Option<PlayerId> {
        self.duel_on(board)?.winner()
    }

    fn result(&self, board: usize) -> Option<MatchResult> {
        self.duel_on(board)?.result().cloned()
    }

    fn standings(
        &self,
        board: usize,
        _: &Setup,
        roster: &Roster,
        now: Duration,
    ) -> Option<Standings> {
        if let Some(turns) = self.duel_on(board) {
            let wins = self.wins_with(std::slice::from_ref(turns));
            return Some(turns.standings(&self.boards[board], &wins, now));
        }
        let phase = self.phase();
        let lineup = tournament::lineup(roster).filter(|_| phase == Phase::Waiting);
        let sides: Vec<Side> = lineup.map(Side::solo).collect();
        let players = sides.iter().flat_map(|side| side.standings(&self.wins)).collect();
        let start =
            self.duels.first().filter(|_| phase == Phase::Countdown).and_then(Turns::deadline);
        Some(Standings {
            ms_left: start.map(|start| millis(start.saturating_sub(now))),
            ..plain_standings(phase, &self.boards[SHARED], players)
        })
    }

    fn round_results(&self) -> BTreeMap<PlayerId, RoundResult> {
        let mut results = BTreeMap::new();
        for (turns, board) in self.duels.iter().zip(&self.boards[1..]) {
            let [one, other] = turns.sides().map(|side| side.captain().player);
            results.insert(one, round_result(turns, board, one, other));
            results.insert(other, round_result(turns, board, other, one));
        }
        let (points, outcome) = (POINTS_FOR_A_WIN, Some(Outcome::Won));
        let bye = RoundResult { points, outcome, bye: true, ..RoundResult::default() };
        results.extend(self.bye.map(|player| (player, bye)));
        results
    }

    fn begin(
        &mut self,
        _: Option<SolverResult>,
        rng: &mut dyn CryptoRng,
        cx: &mut Context<'_>,
    ) -> Result<Option<Box<SolverJob>>, Refusal> {
        check_waiting(self.phase())?;
        let tournament = cx.tournament.ok_or_else(|| not_allowed("this room has no tournament"))?;
        let pairings = tournament.pair(cx.roster, rng);
        allow(!pairings.pairs.is_empty(), NEEDS_TWO)?;
        for pair in pairings.pairs {
            let both = Side { team: None, entrants: pair.map(Into::into).into() };
            self.boards.push(LiveBoard { owner: Some(both), ..LiveBoard::new(cx.setup, rng) });
            self.duels.push(Turns::new(random_uuid(rng), pair.map(Side::solo), cx));
        }
        self.bye = pairings.bye.map(|seat| seat.player);
        cx.changes.state = true;
        Ok(None)
    }

    fn check_move(&self, player: PlayerId, action: Move) -> Result<(), Refusal> {
        if let Some(turns) = self.duel_on(board::seen_by(&self.boards, player)) {
            return turns.check_move(player, action);
        }
        check_running(self.phase())?;
        Err(not_allowed("you have no duel in this round; you can play in the next one"))
    }

    fn after_move(&mut self, board: usize, pos: Pos, cx: &mut Context<'_>) {
        self.update(board, cx, |turns, board, cx| turns.after_move(board, pos, cx));
    }

    fn after_departure(&mut self, player: PlayerId, departure: Departure, cx: &mut Context<'_>) {
        let board = board::seen_by(&self.boards, player);
        // Someone who leaves during the countdown forfeits when it ends.
        let running = self.duel_on(board).filter(|turns| turns.phase() == Phase::Running);
        let Some(loser) = running.and_then(|turns| turns.index_of(player)) else { return };
        self.update(board, cx, |turns, board, cx| match departure {
            Departure::RemovedBy(host) if turns.side_of_host(host, cx).is_some() => {
                turns.abandon(board, host, cx);
            }
            Departure::RemovedBy(_) | Departure::Left => turns.forfeit(board, loser, cx),
        });
    }

    fn abandon(&mut self, _: PlayerId, cx: &mut Context<'_>) {
        for board in 1..self.boards.len() {
            self.update(board, cx, Turns::end_on_time);
        }
    }

    fn deadline(&self, _: &Setup, _: &Roster) -> Option<Duration> {
        self.duels.iter().filter_map(Turns::deadline).min()
    }

    fn tick(&mut self, cx: &mut Context<'_>) {
        for board in 1..self.boards.len() {
            if !self.duels[board - 1].is_due(cx.now) {
                continue;
            }
            self.update(board, cx, |turns, board, cx| {
                turns.tick(board, cx);
                let has_left = |side: &&Side| cx.roster.get(side.captain().player).is_none();
                let loser = turns.sides().iter().position(has_left);
                if let Some(loser) = loser.filter(|_| turns.phase() == Phase::Running) {
                    turns.forfeit(board, loser, cx);
                }
            });
        }
    }

    fn next(&mut self, setup: &Setup, roster: &Roster, rng: &mut dyn CryptoRng) -> AnyMode {
        let wins = self.wins_with(&self.duels).carry_over(roster);
        AnyMode::DuelRound(Self { wins, ..Self::new(setup, rng) })
    }

    fn save(&self) -> StoredMode {
        StoredMode::DuelRound(StoredDuelRound {
            duels: self.duels.iter().map(save_duel).collect(),
            bye: self.bye.map(|player| player.0),
            wins: (&self.wins).into(),
        })
    }

    fn save_match(&self, board: usize) -> Option<StoredRoundDuel> {
        self.duel_on(board).map(save_duel)
    }
}
