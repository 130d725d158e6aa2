//! A room's current match, in any mode.
//!
//! It asks the mode's [`Rules`] what happens, and leaves it to [`publish`] to make that known.

use std::time::Duration;

use cosweep_engine::{Move, Pos, Status};
use cosweep_protocol::event::Diff;
use cosweep_protocol::game::Snapshot;
use cosweep_protocol::standings::{Phase, Standings};
use cosweep_protocol::{Event, PlayerId, Refusal, RequestId};
use rand::CryptoRng;

use crate::background::{FollowUp, Work};
use crate::board::{self, LiveBoard, SHARED};
use crate::modes::{self, AnyMode, Changes, Context, Profile, Rules};
use crate::moves::PlayedMove;
use crate::outbox::Outbox;
use crate::quick_play::AutoStart;
use crate::roster::Roster;
use crate::seat::Seat;
use crate::sequence::Sequence;
use crate::setup::Setup;
use crate::stored::format::Record;
use crate::throttle::Throttle;
use crate::tournament::{PlayedRound, Tournament};
use crate::{
    ArchiveWrite, BackgroundJob, SolverJob, SolverResult, Storage, millis, pause, publish, report,
};

pub(crate) struct Match {
    pub setup: Setup,
    pub mode: AnyMode,
    /// The members' `seq` numbers, which keep counting when a new match replaces this one.
    pub sequence: Sequence,
    /// Present if the room's matches begin by themselves, as quick play's races and duels do.
    pub auto_start: Option<AutoStart>,
    /// Present if the match is a round of a tournament.
    pub tournament: Option<Tournament>,
    pub table_throttle: Throttle,
    /// Holds back the standings while a crowd gathers for the match.
    pub lineup_throttle: Throttle,
    /// The standings that were sent last, if the match was waiting to begin then.
    pub sent_while_waiting: Option<Box<Standings>>,
}

/// What a match can use of its room during one call.
pub(crate) struct Call<'a> {
    pub roster: &'a Roster,
    pub now: Duration,
    pub out: &'a mut Outbox,
}

/// A member's request: who made it, and under which id.
#[derive(Clone, Copy)]
pub(crate) struct Sender<'a> {
    pub seat: &'a Seat,
    pub id: Option<RequestId>,
}

/// What became of a request that wasn't refused.
pub(crate) enum Handled {
    /// The request's answer is among the messages.
    Answered,
    /// The request is still to be answered with `ok`.
    Accepted,
    /// Nothing has happened. The request must come again with this job's result.
    NeedsSolver(Box<SolverJob>),
}

impl Match {
    pub fn new(setup: Setup, rng: &mut dyn CryptoRng) -> Self {
        Self {
            mode: AnyMode::new(&setup, rng),
            tournament: setup.rounds.map(|_| Tournament::new(rng)),
            table_throttle: Throttle::default(),
            lineup_throttle: Throttle::default(),
            setup,
            sequence: Sequence::default(),
            auto_start: None,
            sent_while_waiting: None,
        }
    }

    pub fn rules(&self) -> &dyn Rules {
        self.mode.rules()
    }

    pub fn profile(&self) -> &'static Profile {
        modes::profile(self.setup.mode)
    }

    pub fn phase(&self) -> Phase {
        self.rules().phase()
    }

    pub fn is_under_way(&self) -> bool {
        matches!(self.phase(), Phase::Countdown | Phase::Running)
    }

    /// The board that `player` sees.
    pub fn board_of(&self, player: PlayerId) -> &LiveBoard {
        &self.rules().boards()[self.index_of(player)]
    }

    pub fn index_of(&self, player: PlayerId) -> usize {
        board::seen_by(self.rules().boards(), player)
    }

    pub fn board_of_mut(&mut self, player: PlayerId) -> &mut LiveBoard {
        let index = self.index_of(player);
        &mut self.mode.rules_mut().boards_mut()[index]
    }

    /// The game as `player` sees it.
    pub fn snapshot(&self, player: PlayerId, now: Duration) -> Snapshot {
        report::snapshot(&self.setup, self.rules(), self.index_of(player), now)
    }

    /// The match as a round of its tournament, once play has started.
    pub fn as_round(&self) -> Option<PlayedRound> {
        let is_recorded = self.setup.storage == Storage::Stored;
        let race = self.rules().result(SHARED).filter(|_| is_recorded).and_then(|result| result.id);
        let has_started = matches!(self.phase(), Phase::Running | Phase::Over);
        has_started.then(|| PlayedRound { race, results: self.rules().round_results() })
    }

    /// Whether the match is the last round of a tournament, and is over.
    pub fn ends_tournament(&self) -> bool {
        let round = self.tournament.as_ref().map(|tournament| tournament.past.len() as u32 + 1);
        self.phase() == Phase::Over && round.is_some() && round >= self.setup.rounds
    }

    /// The standings that the viewers of board number `board` get. Once the match is over, they list
    /// the players in the order of their places.
    pub fn standings(&self, board: usize, roster: &Roster, now: Duration) -> Option<Standings> {
        let mut standings = self.rules().standings(board, &self.setup, roster, now)?;
        if let Some(start) = self.auto_start.and_then(AutoStart::deadline) {
            standings.ms_left = standings.ms_left.or(Some(millis(start.saturating_sub(now))));
        }
        if let Some(result) = &standings.match_result {
            standings.players.sort_by_key(|it| result.place_of(it.player).map(|it| it.place));
        }
        Some(standings)
    }

    /// Makes a reveal, a chord or a mark.
    pub fn play(
        &mut self,
        sender: Sender<'_>,
        (pos, action): (Pos, Move),
        solved: Option<SolverResult>,
        rng: &mut dyn CryptoRng,
        call: &mut Call<'_>,
    ) -> Result<Handled, Refusal> {
        let player = sender.seat.player;
        self.rules().check_move(player, action)?;
        let index = self.index_of(player);
        let phase = self.phase();
        let board = &mut self.mode.rules_mut().boards_mut()[index];
        // Released clients can't ask to unpause, so any move that isn't refused does it.
        if board.is_paused() {
            board.game.size().check(pos)?;
            pause::set(board, player, false, call);
        }
        if board.game.awaits_layout(pos, action) {
            let Some(solved) = solved else {
                return Ok(Handled::NeedsSolver(SolverJob::lay(
                    &self.setup,
                    board,
                    Some(pos),
                    rng,
                )));
            };
            board.lay(solved.layout()?.0)?;
        }
        let before = Counters::of(board);
        let was_unopened = board.game.status() == Status::Ready;
        let Some(cells) = board.play(sender.seat.into(), pos, action, call.now)? else {
            if let Some(count) = &mut board.wasted_clicks {
                *count = count.saturating_add(1);
                call.out.record(|| Record::WastedClicks { player: player.0, count: *count });
            }
            return Ok(Handled::Accepted);
        };
        if was_unopened && board.game.status() != Status::Ready {
            call.out.record(|| Record::Mines { player: player.0, mines: board.game.save_mines() });
            call.out
                .effects
                .archive
                .extend(self.setup.daily().cloned().map(ArchiveWrite::DailyStarted));
        }
        let played = PlayedMove { player, pos, action, time: call.now };
        call.out.record(|| Record::Move { played: played.into(), id: sender.id.map(i128::from) });
        if board.moves.has_full_part() {
            let (part, bytes) = board.moves.take_part();
            call.out.record(|| Record::MovesArchived { player: player.0 });
            call.out.effects.archive.extend(board.recording.map(|game| ArchiveWrite::Moves {
                game,
                part,
                bytes,
            }));
        }

        let ((), changes) = self.run_rules(call, |rules, cx| rules.after_move(index, pos, cx));
        let board = &self.rules().boards()[index];
        let after = Counters::of(board);
        let diff = Diff {
            seq: 0,
            by: player,
            id: sender.id,
            at: pos.into(),
            status: if_changed(before.status, after.status),
            mines_left: if_changed(before.mines_left, after.mines_left),
            lives_left: if_changed(before.lives_left, after.lives_left),
            cells,
            result: report::board_result(&self.setup, self.rules(), index).map(Box::new),
        };
        self.sequence.advance(self.mode.rules().boards(), &[index]);
        self.sequence.send(self.rules().boards(), index, Event::Diff(diff), Some(player), call);
        publish::changes(self, phase, &changes, Some(index), call);
        Ok(Handled::Answered)
    }

    pub fn begin(
        &mut self,
        solved: Option<SolverResult>,
        rng: &mut dyn CryptoRng,
        call: &mut Call<'_>,
    ) -> Result<Handled, Refusal> {
        let with_lineup = self.tournament.as_ref().map(|it| it.with_lineup(call.roster));
        let without_lineup = std::mem::replace(&mut self.tournament, with_lineup.transpose()?);
        let job = self.update(call, |rules, cx| rules.begin(solved, rng, cx));
        // Players enter the tournament only if the round does begin.
        if !matches!(job, Ok(None)) {
            self.tournament = without_lineup;
        }
        Ok(job?.map_or(Handled::Accepted, Handled::NeedsSolver))
    }

    /// Updates the timer of a match that begins by itself, and asks for the start when it is due.
    pub fn schedule_start(&mut self, call: &mut Call<'_>) {
        let Some(old) = self.auto_start else { return };
        let new = old.next(self.phase(), call.roster, call.now);
        self.auto_start = Some(new);
        if new != old && new == AutoStart::Beginning {
            call.out.effects.jobs.push(BackgroundJob(Work::Solve(FollowUp::Begin, None)));
        } else if new != old && self.phase() == Phase::Waiting {
            publish::standings(self, call);
        }
    }

    /// Begins the match when its timer has run out, unless the players have gone since.
    pub fn begin_by_itself(
        &mut self,
        solved: Option<SolverResult>,
        rng: &mut dyn CryptoRng,
        call: &mut Call<'_>,
    ) -> Option<Box<SolverJob>> {
        if AutoStart::is_ready(self.phase(), call.roster)
            && let Ok(Handled::NeedsSolver(job)) =
                self.begin(self.setup.if_current(solved), rng, call)
        {
            return Some(job);
        }
        // If no layout was found in time, the timer starts again.
        self.auto_start = self.auto_start.map(|_| AutoStart::Idle);
        None
    }

    pub fn deadline(&self, roster: &Roster) -> Option<Duration> {
        let start = self.auto_start.and_then(AutoStart::deadline);
        let deadlines = [
            self.rules().deadline(&self.setup, roster),
            start,
            self.table_throttle.deadline(),
            self.lineup_throttle.deadline(),
        ];
        deadlines.into_iter().flatten().min()
    }

    /// Lets `change` call the mode's rules, and then stores and sends whatever they changed.
    pub fn update<T>(
        &mut self,
        call: &mut Call<'_>,
        change: impl FnOnce(&mut dyn Rules, &mut Context<'_>) -> T,
    ) -> T {
        let phase = self.phase();
        let (answer, changes) = self.run_rules(call, change);
        publish::changes(self, phase, &changes, None, call);
        answer
    }

    /// Lets `change` call the mode's rules, and returns what they changed without making it known.
    pub fn run_rules<T>(
        &mut self,
        call: &Call<'_>,
        change: impl FnOnce(&mut dyn Rules, &mut Context<'_>) -> T,
    ) -> (T, Changes) {
        let mut cx = Context {
            setup: &self.setup,
            tournament: self.tournament.as_ref(),
            roster: call.roster,
            now: call.now,
            changes: Changes::default(),
        };
        (change(self.mode.rules_mut(), &mut cx), cx.changes)
    }
}

/// The figures that a diff carries only when they change.
struct Counters {
    status: Status,
    mines_left: i32,
    lives_left: u32,
}

impl Counters {
    fn of(board: &LiveBoard) -> Self {
        Self {
            status: board.status(),
            mines_left: board.game.mines_left(),
            lives_left: board.game.lives_left(),
        }
    }
}

fn if_changed<T: Copy + PartialEq>(old: T, new: T) -> Option<T> {
    (old != new).then_some(new)
}
