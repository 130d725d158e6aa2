//! What races and duels share: a countdown, entrants, standings and a running score.

mod duel;
mod race;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use cosweep_engine::{Move, MoveError, Status};
use cosweep_protocol::event::Diff;
use cosweep_protocol::standings::{Phase, Standing, Standings};
use cosweep_protocol::{Event, Mode, PlayerId, Refusal};
use rand::CryptoRng;
use serde::{Deserialize, Serialize};

use crate::output::Change;
use crate::requests::{Reply, allow};
use crate::table::{Table, millis};
use crate::{Identity, Room, SolverResult};

/// With the limit on racers, this keeps all their boards within one message.
pub(crate) const LARGEST_BOARD: usize = 10_000;
const COUNTDOWN: Duration = Duration::from_secs(3);
/// A change of nothing but scores is told at most this often.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(crate) struct Contest {
    pub state: State,
    /// Each racer's own, once the race runs.
    pub boards: BTreeMap<PlayerId, Table>,
    /// Those that are dealt, while the countdown runs.
    pub dealt: BTreeMap<PlayerId, Table>,
    standings_due: Option<Duration>,
}

/// The order of the fields is part of the stored format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct State {
    pub phase: Phase,
    /// In a duel, the one whose turn it is comes first.
    entrants: Vec<Entrant>,
    /// The end of the countdown, of the turn, or of the time to finish.
    clock: Option<Duration>,
    winner: Option<PlayerId>,
    wins: BTreeMap<PlayerId, u32>,
    /// Who had the first turn of the last duel.
    opener: Option<PlayerId>,
    /// Where every racer's board is opened.
    opening: Option<(u32, u32)>,
    /// How far a member's `seq` is ahead of the room's, by the moves that they alone were told of.
    pub seq_leads: BTreeMap<PlayerId, i64>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Entrant {
    player: PlayerId,
    name: String,
    identity: Option<Identity>,
    /// In a row.
    missed_turns: u8,
    /// When a racer is out, unless they move or have finished.
    out_at: Option<Duration>,
}

impl Contest {
    pub fn deadline(&self) -> Option<Duration> {
        let absences = self.state.entrants.iter().filter_map(|entrant| entrant.out_at);
        absences.chain(self.state.clock).chain(self.standings_due).min()
    }
}

impl State {
    fn declare(&mut self, winner: PlayerId) {
        self.winner = Some(winner);
        *self.wins.entry(winner).or_default() += 1;
    }
}

impl Room {
    /// Refuses a move that the mode has no place for just now.
    pub(crate) fn check_entrant(&self, player: PlayerId, action: Move) -> Result<(), Refusal> {
        let Some(Contest { state, .. }) = self.contest.as_deref() else { return Ok(()) };
        match state.phase {
            Phase::Waiting => allow(false, "the host hasn't begun the game"),
            Phase::Countdown => allow(false, "the countdown is running"),
            Phase::Over => Err(MoveError::GameOver.into()),
            Phase::Running => {
                let place = state.entrants.iter().position(|entrant| entrant.player == player);
                allow(place.is_some(), "you watch this game, and play from the next")?;
                let is_duel = self.table.mode == Mode::Duel;
                allow(!is_duel || action == Move::Reveal, "a duel has no marks or chords")?;
                allow(!is_duel || place == Some(0), "it is the other player's turn")
            }
        }
    }

    /// Those who would play if the game began now.
    fn candidates(&self) -> Vec<Entrant> {
        let most = if self.table.mode == Mode::Duel { 2 } else { race::MOST_RACERS };
        let seats =
            self.roster.seats.iter().filter(|seat| !seat.watch && seat.away_since.is_none());
        let entrants = seats.map(|seat| Entrant {
            player: seat.player,
            name: seat.name.clone(),
            identity: seat.identity,
            missed_turns: 0,
            out_at: None,
        });
        entrants.take(most).collect()
    }

    /// Starts the countdown, or returns the job that has to come first.
    pub(crate) fn begin(
        &mut self,
        found: Option<SolverResult>,
        now: Duration,
        rng: &mut impl CryptoRng,
    ) -> Result<Option<Reply>, Refusal> {
        let Some(phase) = self.contest.as_ref().map(|contest| contest.state.phase) else {
            return Ok(None);
        };
        allow(phase == Phase::Waiting, "this game has begun; a restart deals the next")?;
        let (entrants, is_duel) = (self.candidates(), self.table.mode == Mode::Duel);
        allow(!entrants.is_empty(), "the room has no player")?;
        allow(
            !is_duel || entrants.len() == 2,
            "a duel needs a second player; invite one, or add a bot",
        )?;
        let opening = match found {
            _ if is_duel => None,
            Some(found) => Some(self.lay(found)?),
            None => return Ok(Some(self.job_to_lay(None, rng))),
        };
        let Some(contest) = &mut self.contest else { return Ok(None) };
        let state = &mut contest.state;
        (state.phase, state.clock, state.entrants) =
            (Phase::Countdown, Some(now + COUNTDOWN), entrants);
        match opening {
            Some(opening) => contest.deal(&self.table, opening, rng),
            None => duel::choose_opener(state),
        }
        self.output.changes.push(Change::Everything);
        self.tell_standings(now);
        Ok(None)
    }

    pub(crate) fn tick_contest(&mut self, now: Duration) {
        let Some(contest) = &mut self.contest else { return };
        if contest.deadline().is_none_or(|deadline| now < deadline) {
            return;
        }
        let has_run_out = contest.state.clock.take_if(|clock| *clock <= now).is_some();
        match (contest.state.phase, self.table.mode) {
            (Phase::Countdown, _) if has_run_out => {
                (contest.state.phase, self.table.notes.has_begun) = (Phase::Running, true);
                match self.table.mode {
                    Mode::Duel => duel::start(&mut contest.state, &mut self.table, now),
                    _ => contest.start_race(&mut self.table, now),
                }
                self.show_games(None, |_| true, now);
                self.retire_racers(|_| false, now);
            }
            (Phase::Running, Mode::Duel) if has_run_out => self.miss_turn(now),
            (Phase::Running, Mode::Race) => {
                self.retire_racers(
                    |racer| has_run_out || racer.out_at.is_some_and(|at| at <= now),
                    now,
                );
            }
            _ => {}
        }
        self.tell_standings(now);
    }

    /// Whoever gives up their seat gives up the game.
    pub(crate) fn note_arrival_or_departure(&mut self, now: Duration) {
        let Some(contest) = &mut self.contest else { return };
        let (state, roster) = (&mut contest.state, &self.roster);
        state.seq_leads.retain(|&player, _| roster.get(player).is_some());
        let mut players = state.entrants.iter().map(|entrant| entrant.player);
        let gone = players.find(|&player| roster.get(player).is_none());
        match (state.phase, self.table.mode, gone) {
            (Phase::Waiting, ..) => {}
            (Phase::Running | Phase::Countdown, Mode::Duel, Some(loser)) => {
                self.forfeit(loser, now);
            }
            (Phase::Running, Mode::Race, Some(_)) => self.retire_racers(|_| false, now),
            _ => return,
        }
        self.tell_standings(now);
    }

    /// Gives a move its meaning in the mode, before its diff goes out.
    pub(crate) fn score(&mut self, player: PlayerId, diff: &mut Diff, now: Duration) {
        let Some(contest) = &mut self.contest else { return };
        match self.table.mode {
            Mode::Duel => diff.status = duel::score(&mut contest.state, &mut self.table, now),
            _ => {
                *contest.state.seq_leads.entry(player).or_default() += 1;
                contest.score_racer(player, now);
            }
        }
    }

    /// Tells the room what a move has changed, after its diff.
    pub(crate) fn follow_move(&mut self, has_ended_a_game: bool, now: Duration) {
        match (self.table.mode, &mut self.contest) {
            (Mode::Race, Some(contest)) if !has_ended_a_game => {
                contest.standings_due.get_or_insert(now + PROGRESS_INTERVAL);
                return;
            }
            (Mode::Race, _) => self.retire_racers(|_| false, now),
            _ if has_ended_a_game => self.end_contest(),
            _ => {}
        }
        self.tell_standings(now);
    }

    fn end_contest(&mut self) {
        if let Some(contest) = &mut self.contest {
            (contest.state.phase, contest.state.clock) = (Phase::Over, None);
            self.record_games();
        }
    }

    /// Makes way for a new game. Racers who had finished keep their recordings.
    pub(crate) fn abandon_contest(&mut self) {
        if self.contest.as_ref().is_some_and(|contest| contest.state.phase == Phase::Running) {
            self.record_games();
        }
        if let Some(contest) = &mut self.contest {
            let State { mut wins, opener, seq_leads, .. } = std::mem::take(&mut contest.state);
            wins.retain(|&player, _| self.roster.get(player).is_some());
            **contest = Contest {
                state: State { wins, opener, seq_leads, ..State::default() },
                ..Contest::default()
            };
        }
    }

    pub(crate) fn tell_standings(&mut self, now: Duration) {
        if let Some((standings, contest)) = self.standings(now).zip(self.contest.as_mut()) {
            contest.standings_due = None;
            self.output.tell(Event::Standings(standings));
        }
    }

    pub(crate) fn standings(&self, now: Duration) -> Option<Standings> {
        let contest = self.contest.as_ref()?;
        let (state, game, is_duel) =
            (&contest.state, &self.table.game, self.table.mode == Mode::Duel);
        let entrants =
            if state.phase == Phase::Waiting { self.candidates() } else { state.entrants.clone() };
        let standing = |Entrant { player, name, .. }| {
            let wins = state.wins.get(&player).copied().unwrap_or(0);
            let (time_ms, cells, recording) = Default::default();
            let blank = Standing {
                player,
                name,
                score: 0,
                status: Status::Ready,
                wins,
                time_ms,
                cells,
                recording,
            };
            if is_duel {
                duel::standing(blank, state, &self.table)
            } else {
                contest.racer_standing(blank)
            }
        };
        let mut players: Vec<Standing> = entrants.into_iter().map(standing).collect();
        players.sort_by_key(|it| {
            (Some(it.player) != state.winner, Reverse(it.score), it.time_ms, it.player)
        });
        Some(Standings {
            phase: state.phase,
            ms_left: state.clock.map(|clock| millis(clock.saturating_sub(now))),
            turn: state
                .entrants
                .first()
                .filter(|_| is_duel && state.phase != Phase::Over)
                .map(|it| it.player),
            winner: state.winner,
            goal: if is_duel { duel::goal(game) } else { race::goal(game) },
            players,
        })
    }
}
