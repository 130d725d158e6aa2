//! The modes of play. Each owns its boards and its phases, and answers the questions in [`Rules`].
//!
//! A mode sends no messages and writes no records. It changes its own state, and notes in a
//! [`Context`] what it has changed.
//!
//! To add a mode, add a variant to [`Mode`] and a module here. The compiler then points to every
//! other place in this crate that has to know of it, since no `match` on a mode has a catch-all arm.

pub(crate) mod coop;
pub(crate) mod duel;
pub(crate) mod race;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use cosweep_engine::{Board, Mine, Move, Pos};
use cosweep_protocol::results::MatchResult;
use cosweep_protocol::standings::{Phase, Standings};
use cosweep_protocol::tournament::RoundResult;
use cosweep_protocol::{ErrorCode, Mode, PlayerId, Refusal};
use rand::CryptoRng;

use crate::board::LiveBoard;
use crate::permissions::not_allowed;
use crate::roster::Roster;
use crate::setup::Setup;
use crate::side::Side;
use crate::stored::format::{StoredMode, StoredRoundDuel};
use crate::tournament::Tournament;
use crate::{SolverJob, SolverResult};
use coop::Coop;
use duel::Duel;
use duel::round::DuelRound;
use race::Race;

/// The time between `begin` and the start of a race or a duel.
const COUNTDOWN: Duration = Duration::from_secs(3);
/// A tournament's round doesn't wait for a player who has been disconnected for this long.
const DISCONNECTED: Duration = Duration::from_secs(15);
/// The most players in a race between teams, or in a round of a tournament. Any more watch.
pub(crate) const MOST_PLAYERS: usize = 200;
/// With the limit on racers, this keeps all their boards within one message.
const LARGEST_CONTEST_BOARD: usize = 10_000;

/// What every mode has to answer.
pub(crate) trait Rules {
    /// The shared board, followed by any that belong to one side.
    fn boards(&self) -> &[LiveBoard];
    fn boards_mut(&mut self) -> &mut [LiveBoard];

    /// Whether moves are made on the shared board, rather than on the sides' own.
    fn plays_shared_board(&self) -> bool;

    /// Whether each side's board has a match of its own, with its own standings and result.
    /// Otherwise every board gives the same answers below.
    fn has_match_per_board(&self) -> bool {
        false
    }

    fn phase(&self) -> Phase;

    /// The winner of the match on board number `board`. A race has one before it is over.
    fn winner(&self, board: usize) -> Option<PlayerId>;

    /// The result of that match, once it is over.
    fn result(&self, board: usize) -> Option<MatchResult>;

    /// How its sides stand, if there is more than one.
    fn standings(
        &self,
        board: usize,
        setup: &Setup,
        roster: &Roster,
        now: Duration,
    ) -> Option<Standings>;

    /// How each player has done so far, in a mode that can be a round of a tournament.
    fn round_results(&self) -> BTreeMap<PlayerId, RoundResult> {
        BTreeMap::new()
    }

    /// Handles `begin`. If that takes the solver, nothing changes and the job is returned; `begin`
    /// is then called again with its result.
    fn begin(
        &mut self,
        solved: Option<SolverResult>,
        rng: &mut dyn CryptoRng,
        cx: &mut Context<'_>,
    ) -> Result<Option<Box<SolverJob>>, Refusal>;

    /// Refuses a move that `player` may not make now.
    fn check_move(&self, player: PlayerId, action: Move) -> Result<(), Refusal>;

    /// Follows up a move at `pos` that has changed board number `board`.
    fn after_move(&mut self, board: usize, pos: Pos, cx: &mut Context<'_>);

    /// Follows up the loss of a member's seat. The roster no longer has them.
    fn after_departure(&mut self, player: PlayerId, departure: Departure, cx: &mut Context<'_>);

    /// Sends `player` to the back of the queue, in a mode where players wait for a place.
    fn give_way(&mut self, _player: PlayerId, _cx: &mut Context<'_>) {}

    /// Ends a running match, because `host` is replacing it with a new one.
    fn abandon(&mut self, host: PlayerId, cx: &mut Context<'_>);

    /// When [`Rules::tick`] next has something to do.
    fn deadline(&self, setup: &Setup, roster: &Roster) -> Option<Duration>;
    fn tick(&mut self, cx: &mut Context<'_>);

    /// The room's next match, with whatever carries over from this one.
    fn next(&mut self, setup: &Setup, roster: &Roster, rng: &mut dyn CryptoRng) -> AnyMode;

    /// The mode's state, apart from its boards.
    fn save(&self) -> StoredMode;

    /// The part of that state which belongs to one board, if each [has a match](Rules::has_match_per_board).
    fn save_match(&self, _board: usize) -> Option<StoredRoundDuel> {
        None
    }
}

/// Why a member's seat is gone.
#[derive(Clone, Copy)]
pub(crate) enum Departure {
    /// The member left, or stayed away too long.
    Left,
    /// This host removed the member. A mode must not let a host gain by that.
    RemovedBy(PlayerId),
}

/// The facts about a mode that are the same in every match.
pub(crate) struct Profile {
    /// What revealing a mine means.
    pub mine: Mine,
    /// Players compete. Then only the host restarts, and hints are off by default.
    pub is_competitive: bool,
    /// Quick play fills a room up to this many players.
    pub quick_play_seats: usize,
    /// Why hints are refused whatever the settings say, if they are.
    pub refuses_hints: Option<&'static str>,
    /// Refuses a board that the mode can't be played on.
    pub check_board: fn(&Board) -> Result<(), Refusal>,
}

pub(crate) fn profile(mode: Mode) -> &'static Profile {
    match mode {
        Mode::Coop => &coop::PROFILE,
        Mode::Race => &race::PROFILE,
        Mode::Duel => &duel::PROFILE,
    }
}

/// The state of a match in one of the modes.
pub(crate) enum AnyMode {
    Coop(Box<Coop>),
    Race(Race),
    Duel(Box<Duel>),
    DuelRound(DuelRound),
}

impl AnyMode {
    /// A match to which nothing carries over from an earlier one.
    pub fn new(setup: &Setup, rng: &mut dyn CryptoRng) -> Self {
        match setup.mode {
            Mode::Coop => Self::Coop(Coop::new(setup, rng).into()),
            Mode::Race => Self::Race(Race::new(setup, rng)),
            Mode::Duel if setup.rounds.is_some() => Self::DuelRound(DuelRound::new(setup, rng)),
            Mode::Duel => Self::Duel(Duel::new(setup, rng).into()),
        }
    }

    /// The inverse of [`Rules::save`]. `None` if the state doesn't fit the boards.
    pub fn restore(stored: StoredMode, setup: &Setup, boards: Vec<LiveBoard>) -> Option<Self> {
        Some(match stored {
            StoredMode::Coop => Self::Coop(Coop::restore(boards)?.into()),
            StoredMode::Race(race) => Self::Race(Race::restore(race, boards)?),
            StoredMode::Duel(duel) => Self::Duel(Duel::restore(duel, setup, boards)?.into()),
            StoredMode::DuelRound(round) => Self::DuelRound(DuelRound::restore(round, boards)?),
        })
    }

    pub fn rules(&self) -> &dyn Rules {
        match self {
            Self::Coop(coop) => &**coop,
            Self::Race(race) => race,
            Self::Duel(duel) => &**duel,
            Self::DuelRound(round) => round,
        }
    }

    pub fn rules_mut(&mut self) -> &mut dyn Rules {
        match self {
            Self::Coop(coop) => &mut **coop,
            Self::Race(race) => race,
            Self::Duel(duel) => &mut **duel,
            Self::DuelRound(round) => round,
        }
    }
}

/// What a mode can see of its room during a call, and where it notes what it has changed.
pub(crate) struct Context<'a> {
    pub setup: &'a Setup,
    pub tournament: Option<&'a Tournament>,
    pub roster: &'a Roster,
    pub now: Duration,
    pub changes: Changes,
}

/// What a mode has changed, beyond any move that it was told of.
#[derive(Default)]
pub(crate) struct Changes {
    /// The indexes of the boards that the mode has started or stopped. Their viewers get them again.
    pub boards: BTreeSet<usize>,
    /// What [`Rules::save`] returns is different now.
    pub state: bool,
    /// The standings are due to be sent, even if nothing else has changed.
    pub standings: bool,
    /// In a mode with a match on each board: the indexes of the boards whose match has moved on.
    pub matches: BTreeSet<usize>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        !self.state && !self.standings && self.boards.is_empty() && self.matches.is_empty()
    }
}

/// How many matches each player has won in a room.
#[derive(Default)]
pub(crate) struct Wins(pub BTreeMap<PlayerId, u32>);

impl Wins {
    fn add(&mut self, side: &Side) {
        side.players().for_each(|player| *self.0.entry(player).or_default() += 1);
    }

    pub fn of(&self, player: PlayerId) -> u32 {
        self.0.get(&player).copied().unwrap_or(0)
    }

    /// Hands the counts on to the next match, without those of the players who have left.
    fn carry_over(&mut self, roster: &Roster) -> Self {
        self.0.retain(|&player, _| roster.get(player).is_some());
        std::mem::take(self)
    }
}

fn check_contest_board(board: &Board) -> Result<(), Refusal> {
    if board.size().area() > LARGEST_CONTEST_BOARD {
        let message =
            format!("the board of a race or a duel can have at most {LARGEST_CONTEST_BOARD} cells");
        return Err(Refusal::new(ErrorCode::BadBoard, message));
    }
    Ok(())
}

/// Refuses a move in a race or a duel that isn't running.
fn check_running(phase: Phase) -> Result<(), Refusal> {
    match phase {
        Phase::Waiting => Err(not_allowed("the game hasn't started yet")),
        Phase::Countdown => Err(not_allowed("the game starts when the countdown ends")),
        Phase::Running => Ok(()),
        Phase::Over => Err(cosweep_engine::MoveError::GameOver.into()),
    }
}

/// Refuses a second `begin`.
fn check_waiting(phase: Phase) -> Result<(), Refusal> {
    crate::permissions::allow(
        phase == Phase::Waiting,
        "this game has already started; choose a new game to play another",
    )
}
