//! Race: each side has its own copy of one layout, and the first to clear it wins.
//!
//! Members who don't race see the shared board, which shows the opening and nothing more.

mod patience;
mod phase;
pub(crate) mod result;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use cosweep_engine::{Mine, Move, Pos, Status};
use cosweep_protocol::game::Run;
use cosweep_protocol::results::{Ending, MatchResult};
use cosweep_protocol::standings::{Phase, Standing, Standings};
use cosweep_protocol::tournament::RoundResult;
use cosweep_protocol::{PlayerId, Refusal};
use rand::CryptoRng;

use super::{
    AnyMode, COUNTDOWN, Context, Departure, MOST_PLAYERS, Profile, Rules, Wins,
    check_contest_board, check_running, check_waiting,
};
use crate::board::{self, LiveBoard, SHARED};
use crate::permissions::allow;
use crate::roster::Roster;
use crate::setup::Setup;
use crate::side::{self, Side};
use crate::stored::format::{StoredMode, StoredRace};
use crate::{SolverJob, SolverResult, millis, teams, tournament};
use patience::{has_moved, idle_deadline, walks_away_at};
use phase::RacePhase;
use result::Racer;

/// Without teams or a tournament. Any more players watch.
const MOST_RACERS: usize = 64;
/// How long the others have once someone has cleared the board.
const TIME_TO_FINISH: Duration = Duration::from_secs(60);
/// Standings in which only the scores have changed are sent at most this often.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// A crowd gets them less often, which bounds the messages and bytes a second in any room. This
/// counts each racer's line once for each member.
const LINES_PER_INTERVAL: usize = 100 * MOST_RACERS;

pub(super) const PROFILE: Profile = Profile {
    mine: Mine::Secret,
    is_competitive: true,
    quick_play_seats: 8,
    refuses_hints: None,
    check_board: check_contest_board,
};

pub(crate) struct Race {
    /// The shared board, and from the countdown on one for each side.
    boards: Vec<LiveBoard>,
    phase: RacePhase,
    wins: Wins,
    /// When the racers' progress is next sent.
    progress_due: Option<Duration>,
}

impl Race {
    pub fn new(setup: &Setup, rng: &mut dyn CryptoRng) -> Self {
        let shared = LiveBoard { recording: None, ..LiveBoard::new(setup, rng) };
        Self {
            boards: vec![shared],
            phase: RacePhase::Waiting,
            wins: Wins::default(),
            progress_due: None,
        }
    }

    pub fn restore(stored: StoredRace, boards: Vec<LiveBoard>) -> Option<Self> {
        let has_shared_board = boards.first().is_some_and(|board| board.owner.is_none());
        has_shared_board.then(|| Self {
            boards,
            phase: stored.phase.into(),
            wins: stored.wins.into(),
            progress_due: None,
        })
    }

    /// Each racing side with its board.
    fn racers(&self) -> impl Iterator<Item = (&Side, &LiveBoard)> {
        self.boards.iter().filter_map(|board| Some((board.owner.as_ref()?, board)))
    }

    /// Opens every board at the same cell.
    fn start(&mut self, opening: Pos, cx: &mut Context<'_>) {
        for board in &mut self.boards {
            // The opening is a safe cell of a closed board, so it can't be refused.
            match board.owner.clone() {
                Some(side) => {
                    // The game belongs to the whole team, even to a player who never moves.
                    side.entrants.iter().for_each(|it| _ = board.credit.enter(it.into()));
                    _ = board.play(side.captain().into(), opening, Move::Reveal, cx.now);
                }
                None => _ = board.game.play(opening, Move::Reveal, cx.now),
            }
        }
        self.phase = RacePhase::Racing;
        cx.changes.boards.extend(0..self.boards.len());
        self.end_if_all_are_done(cx);
    }

    /// Ends the game of each racer who is still playing and whom `is_out` picks.
    fn put_out(
        &mut self,
        ending: Ending,
        is_out: impl Fn(&Side, &LiveBoard) -> bool,
        cx: &mut Context<'_>,
    ) {
        for (index, board) in self.boards.iter_mut().enumerate() {
            if board.status() == Status::Playing
                && board.owner.as_ref().is_some_and(|side| is_out(side, board))
            {
                // Being there when a round starts must not earn points.
                let is_absent = cx.setup.rounds.is_some() && !has_moved(board);
                board.stop(Status::Lost, if is_absent { Ending::Forfeit } else { ending }, cx.now);
                cx.changes.boards.insert(index);
            }
        }
        self.end_if_all_are_done(cx);
    }

    /// A host who ends the games of their rivals ends their own as well, and so gains nothing.
    /// The host forfeits if a side that `is_rival` picks was ahead.
    fn put_out_host(
        &mut self,
        host: PlayerId,
        is_rival: impl Fn(&Side, &LiveBoard) -> bool,
        cx: &mut Context<'_>,
    ) {
        let sides = self.racers().map(|(side, _)| side);
        let Some(own) = cx.roster.get(host).and_then(|host| side::of_host(host, sides)) else {
            return;
        };
        let own = own.captain().player;
        let rivals =
            self.racers().filter(|&(side, board)| !side.includes(own) && is_rival(side, board));
        let Some(best) = rivals.map(|(_, board)| board.opened_cells()).max() else { return };
        let is_behind = self.boards[board::seen_by(&self.boards, own)].opened_cells() < best;
        let ending = if is_behind { Ending::Forfeit } else { Ending::Abandoned };
        self.put_out(ending, |side, _| side.includes(own), cx);
    }

    fn end_if_all_are_done(&mut self, cx: &mut Context<'_>) {
        if self.phase() != Phase::Running
            || self.racers().any(|(_, board)| !board.status().is_over())
        {
            return;
        }
        let result = result::of_race(
            cx.setup.id,
            self.winner(SHARED),
            self.racers().map(|(side, board)| Racer::of(side, board)),
        );
        let status = if self.winner(SHARED).is_some() { Status::Won } else { Status::Lost };
        self.boards[SHARED].stop(status, result.ending, cx.now);
        self.phase = RacePhase::Over(result);
        self.progress_due = None;
        // Racers who finished earlier learn the result from their board, as everyone else does.
        cx.changes.boards.extend(0..self.boards.len());
    }

    /// The lines of one side's players in the standings.
    fn standings_of(&self, side: &Side, board: &LiveBoard) -> impl Iterator<Item = Standing> {
        let is_over = self.phase() == Phase::Over;
        let with_mines_shown =
            || board.game.clone().with_mines_as(Mine::Hazard).snapshot().map(Run::from).collect();
        let mut cells = if is_over { with_mines_shown() } else { Vec::new() };
        side.standings(&self.wins).map(move |line| Standing {
            score: board.opened_cells(),
            status: board.status(),
            assisted: board.is_assisted,
            time_ms: board.clear_time_ms(),
            // Only a team's first line has its board.
            cells: std::mem::take(&mut cells),
            recording: board.recording.filter(|_| is_over),
            ..line
        })
    }

    fn still_racing(&self) -> impl Iterator<Item = (&Side, &LiveBoard)> {
        self.racers().filter(|(_, board)| board.status() == Status::Playing)
    }

    /// In a tournament: when all who are still racing will have walked away, which ends the round.
    fn early_end(&self, setup: &Setup, roster: &Roster) -> Option<Duration> {
        setup.rounds?;
        // Until someone has played their game to its end, nobody is kept waiting.
        self.racers().find(|(_, board)| board.game.status().is_over())?;
        // When every player is disconnected, the fault is the network's.
        let since = roster.players_connected_since()?;
        self.still_racing().map(|(side, board)| walks_away_at(side, board, roster, since)).max()
    }
}

/// The sides that would race if the race began now.
fn lineup(setup: &Setup, roster: &Roster) -> Vec<Side> {
    let players = roster.connected_players();
    match (setup.teams, setup.rounds) {
        (Some(_), _) => teams::sides(players.take(MOST_PLAYERS)),
        (None, Some(_)) => tournament::lineup(roster).map(Side::solo).collect(),
        (None, None) => players.take(MOST_RACERS).map(Side::solo).collect(),
    }
}

impl Rules for Race {
    fn boards(&self) -> &[LiveBoard] {
        &self.boards
    }

    fn boards_mut(&mut self) -> &mut [LiveBoard] {
        &mut self.boards
    }

    fn plays_shared_board(&self) -> bool {
        false
    }

    fn phase(&self) -> Phase {
        match self.phase {
            RacePhase::Waiting => Phase::Waiting,
            RacePhase::Countdown { .. } => Phase::Countdown,
            RacePhase::Racing | RacePhase::Finishing { .. } => Phase::Running,
            RacePhase::Over(_) => Phase::Over,
        }
    }

    fn winner(&self, _: usize) -> Option<PlayerId> {
        match &self.phase {
            RacePhase::Waiting | RacePhase::Countdown { .. } | RacePhase::Racing => None,
            RacePhase::Finishing { winner, .. } => Some(*winner),
            RacePhase::Over(result) => result.winner().map(|place| place.player),
        }
    }

    fn result(&self, _: usize) -> Option<MatchResult> {
        if let RacePhase::Over(result) = &self.phase { Some(result.clone()) } else { None }
    }

    fn standings(
        &self,
        _: usize,
        setup: &Setup,
        roster: &Roster,
        now: Duration,
    ) -> Option<Standings> {
        let winner = self.winner(SHARED);
        let players = if self.phase() == Phase::Waiting {
            lineup(setup, roster).iter().flat_map(|side| side.standings(&self.wins)).collect()
        } else {
            let mut racers: Vec<_> = self.racers().collect();
            racers.sort_by_key(|(side, board)| {
                let is_winner = Some(side.captain().player) == winner;
                let is_out = board.status() == Status::Lost;
                (!is_winner, Reverse(board.opened_cells()), is_out, board.clear_time_ms())
            });
            racers.into_iter().flat_map(|(side, board)| self.standings_of(side, board)).collect()
        };
        Some(Standings {
            phase: self.phase(),
            ms_left: self.phase.time_limit().map(|limit| millis(limit.saturating_sub(now))),
            turn: None,
            next: None,
            winner,
            match_result: self.result(SHARED),
            goal: self.boards[SHARED].safe_cells(),
            players,
        })
    }

    fn round_results(&self) -> BTreeMap<PlayerId, RoundResult> {
        result::of_round(&self.racers().collect::<Vec<_>>(), self.result(SHARED).as_ref())
    }

    fn begin(
        &mut self,
        solved: Option<SolverResult>,
        rng: &mut dyn CryptoRng,
        cx: &mut Context<'_>,
    ) -> Result<Option<Box<SolverJob>>, Refusal> {
        check_waiting(self.phase())?;
        let sides = lineup(cx.setup, cx.roster);
        allow(!sides.is_empty(), "a race needs at least one player")?;
        allow(
            cx.setup.teams.is_none() || sides.len() > 1,
            "a team race needs players on two teams",
        )?;
        let shared = &mut self.boards[SHARED];
        let Some(solved) = solved else {
            return Ok(Some(SolverJob::lay(cx.setup, shared, None, rng)));
        };
        let (layout, opening) = solved.layout()?;
        shared.lay(layout)?;
        let game = shared.game.clone();
        let deal = |side| LiveBoard {
            owner: Some(side),
            game: game.clone(),
            ..LiveBoard::new(cx.setup, rng)
        };
        self.boards.extend(sides.into_iter().map(deal));
        self.phase = RacePhase::Countdown { ends_at: cx.now + COUNTDOWN, opening };
        cx.changes.state = true;
        Ok(None)
    }

    fn check_move(&self, player: PlayerId, _: Move) -> Result<(), Refusal> {
        check_running(self.phase())?;
        allow(
            board::seen_by(&self.boards, player) != SHARED,
            "this race started without you; you can play in the next one",
        )
    }

    fn after_move(&mut self, board: usize, _: Pos, cx: &mut Context<'_>) {
        let lines = self.racers().map(|(side, _)| side.entrants.len()).sum::<usize>();
        let board = &self.boards[board];
        if let (Status::Won, RacePhase::Racing, Some(side)) =
            (board.status(), &self.phase, &board.owner)
        {
            self.wins.add(side);
            self.phase = RacePhase::Finishing {
                winner: side.captain().player,
                ends_at: cx.now + TIME_TO_FINISH,
            };
            cx.changes.state = true;
        }
        let is_over = board.status().is_over();
        // In a large field, someone finishes too often to tell everyone at once.
        if cx.changes.state || is_over && lines <= MOST_RACERS {
            self.progress_due = None;
            cx.changes.standings = true;
        } else {
            let sent_lines = cx.roster.seats.len() * lines.max(MOST_RACERS);
            let intervals = sent_lines.div_ceil(LINES_PER_INTERVAL) as u32;
            self.progress_due.get_or_insert(cx.now + PROGRESS_INTERVAL * intervals);
        }
        if is_over {
            self.end_if_all_are_done(cx);
        }
    }

    fn after_departure(&mut self, _: PlayerId, departure: Departure, cx: &mut Context<'_>) {
        let roster = cx.roster;
        let has_left = |side: &Side| side.players().all(|player| roster.get(player).is_none());
        match self.phase() {
            Phase::Waiting | Phase::Over => {}
            // Nothing is at stake until the boards open.
            Phase::Countdown => {
                let before = self.boards.len();
                self.boards.retain(|board| !board.owner.as_ref().is_some_and(has_left));
                cx.changes.state |= self.boards.len() < before;
                if self.racers().next().is_none() {
                    self.phase = RacePhase::Waiting;
                }
            }
            Phase::Running => match departure {
                Departure::Left => self.put_out(Ending::Forfeit, |side, _| has_left(side), cx),
                Departure::RemovedBy(host) => {
                    let is_cut_short = |side: &Side, board: &LiveBoard| {
                        has_left(side) && board.status() == Status::Playing
                    };
                    self.put_out_host(host, is_cut_short, cx);
                    self.put_out(Ending::Abandoned, is_cut_short, cx);
                }
            },
        }
    }

    fn abandon(&mut self, host: PlayerId, cx: &mut Context<'_>) {
        self.put_out_host(host, |_, board| board.status() != Status::Lost, cx);
        // Once the race is won, the others only lose the rest of their time.
        let ending = if self.winner(SHARED).is_some() { Ending::Time } else { Ending::Abandoned };
        self.put_out(ending, |_, _| true, cx);
    }

    fn deadline(&self, setup: &Setup, roster: &Roster) -> Option<Duration> {
        self.still_racing()
            .map(|(_, board)| idle_deadline(board))
            .chain(self.phase.time_limit())
            .chain(self.early_end(setup, roster))
            .chain(self.progress_due)
            .min()
    }

    fn tick(&mut self, cx: &mut Context<'_>) {
        let now = cx.now;
        let is_time_up = [self.phase.time_limit(), self.early_end(cx.setup, cx.roster)]
            .into_iter()
            .flatten()
            .any(|limit| limit <= now);
        cx.changes.standings |= self.progress_due.take_if(|due| *due <= now).is_some();
        match self.phase {
            RacePhase::Countdown { opening, .. } if is_time_up => self.start(opening, cx),
            RacePhase::Racing | RacePhase::Finishing { .. } => {
                self.put_out(
                    Ending::Time,
                    |_, board| is_time_up || idle_deadline(board) <= now,
                    cx,
                );
            }
            RacePhase::Waiting | RacePhase::Countdown { .. } | RacePhase::Over(_) => {}
        }
    }

    fn next(&mut self, setup: &Setup, roster: &Roster, rng: &mut dyn CryptoRng) -> AnyMode {
        AnyMode::Race(Self { wins: self.wins.carry_over(roster), ..Self::new(setup, rng) })
    }

    fn save(&self) -> StoredMode {
        StoredMode::Race(StoredRace { phase: (&self.phase).into(), wins: (&self.wins).into() })
    }
}
