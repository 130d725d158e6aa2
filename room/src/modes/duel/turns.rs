//! One duel, from its countdown to its result: two sides take turns, and the one that finds most of
//! the mines wins.

use std::cmp::Reverse;
use std::time::Duration;

use cosweep_engine::{Cell, Move, Pos, Status};
use cosweep_protocol::results::{Ending, MatchResult, Outcome};
use cosweep_protocol::standings::{Phase, Standing, Standings};
use cosweep_protocol::{PlayerId, Refusal};
use uuid::Uuid;

use crate::board::LiveBoard;
use crate::millis;
use crate::modes::{COUNTDOWN, Context, DISCONNECTED, Wins, check_running};
use crate::permissions::{allow, not_allowed};
use crate::seat::Seat;
use crate::side::{self, Finish, Side};
use crate::stored::format::{StoredDuelPhase, StoredDuellist};

const TURN: Duration = Duration::from_secs(30);
/// Missing this many turns in a row forfeits a duel, or a tournament's duel, which others wait for.
const MISSES_TO_FORFEIT: u8 = 3;
const MISSES_TO_FORFEIT_A_ROUND: u8 = 2;

pub(super) struct Turns {
    pub id: Uuid,
    /// The side whose turn it is comes first.
    duellists: [Duellist; 2],
    phase: DuelPhase,
}

struct Duellist {
    side: Side,
    /// Turns missed in a row.
    missed_turns: u8,
}

enum DuelPhase {
    Countdown {
        ends_at: Duration,
    },
    /// The turn of a bot that the server plays has no time limit, so that a slow server loses nobody a duel.
    Running {
        turn_ends_at: Option<Duration>,
    },
    Over(MatchResult),
}

impl Turns {
    /// Starts the countdown. The first of `sides` gets the first turn.
    pub fn new(id: Uuid, sides: [Side; 2], cx: &Context<'_>) -> Self {
        let duellists = sides.map(|side| Duellist { side, missed_turns: 0 });
        Self { id, duellists, phase: DuelPhase::Countdown { ends_at: cx.now + COUNTDOWN } }
    }

    /// `None` unless the stored state is that of a duel that has been begun.
    pub fn restore(id: Uuid, phase: StoredDuelPhase, sides: Vec<StoredDuellist>) -> Option<Self> {
        let phase = match phase {
            StoredDuelPhase::Waiting => return None,
            StoredDuelPhase::Countdown { ends_at_ms } => {
                DuelPhase::Countdown { ends_at: Duration::from_millis(ends_at_ms) }
            }
            StoredDuelPhase::Running { turn_ends_at_ms } => {
                DuelPhase::Running { turn_ends_at: turn_ends_at_ms.map(Duration::from_millis) }
            }
            StoredDuelPhase::Over(result) => DuelPhase::Over(result.into()),
        };
        let duellist =
            |(side, missed_turns)| Some(Duellist { side: Side::restore(side)?, missed_turns });
        let duellists: Vec<_> = sides.into_iter().map(duellist).collect::<Option<_>>()?;
        Some(Self { id, duellists: duellists.try_into().ok()?, phase })
    }

    pub fn save(&self) -> (StoredDuelPhase, Vec<StoredDuellist>) {
        let phase = match self.phase {
            DuelPhase::Countdown { ends_at } => {
                StoredDuelPhase::Countdown { ends_at_ms: millis(ends_at) }
            }
            DuelPhase::Running { turn_ends_at } => {
                StoredDuelPhase::Running { turn_ends_at_ms: turn_ends_at.map(millis) }
            }
            DuelPhase::Over(ref result) => StoredDuelPhase::Over(result.into()),
        };
        (phase, self.duellists.iter().map(|it| (it.side.save(), it.missed_turns)).collect())
    }

    pub fn phase(&self) -> Phase {
        match self.phase {
            DuelPhase::Countdown { .. } => Phase::Countdown,
            DuelPhase::Running { .. } => Phase::Running,
            DuelPhase::Over(_) => Phase::Over,
        }
    }

    pub fn result(&self) -> Option<&MatchResult> {
        if let DuelPhase::Over(result) = &self.phase { Some(result) } else { None }
    }

    pub fn winner(&self) -> Option<PlayerId> {
        Some(self.result()?.winner()?.player)
    }

    /// Both sides. The one whose turn it is comes first.
    pub fn sides(&self) -> [&Side; 2] {
        self.duellists.each_ref().map(|duellist| &duellist.side)
    }

    /// The index of `player`'s side among [`Turns::sides`].
    pub fn index_of(&self, player: PlayerId) -> Option<usize> {
        self.sides().iter().position(|side| side.includes(player))
    }

    pub fn deadline(&self) -> Option<Duration> {
        match self.phase {
            DuelPhase::Countdown { ends_at } => Some(ends_at),
            DuelPhase::Running { turn_ends_at } => turn_ends_at,
            DuelPhase::Over(_) => None,
        }
    }

    pub fn is_due(&self, now: Duration) -> bool {
        self.deadline().is_some_and(|deadline| deadline <= now)
    }

    pub fn standings(&self, board: &LiveBoard, wins: &Wins, now: Duration) -> Standings {
        let lines = self.sides().into_iter().flat_map(|side| side.standings(wins));
        let with_score = |line: Standing| {
            let has_lost = self.phase() == Phase::Over && self.winner() != Some(line.player);
            let status = if has_lost { Status::Lost } else { board.status() };
            Standing { score: board.credit.flags_of(line.player), status, ..line }
        };
        let mut players: Vec<Standing> = lines.map(with_score).collect();
        players.sort_by_key(|it| (Reverse(it.score), it.player));
        Standings {
            ms_left: self.deadline().map(|deadline| millis(deadline.saturating_sub(now))),
            turn: (self.phase() != Phase::Over).then(|| self.sides()[0].captain().player),
            winner: self.winner(),
            match_result: self.result().cloned(),
            ..plain_standings(self.phase(), board, players)
        }
    }

    pub fn check_move(&self, player: PlayerId, action: Move) -> Result<(), Refusal> {
        check_running(self.phase())?;
        let index = self.index_of(player).ok_or_else(|| {
            not_allowed("you are not playing in this duel; players take turns to face the winner")
        })?;
        allow(
            action == Move::Reveal,
            "in a duel you can only reveal cells, without flags or chords",
        )?;
        allow(index == 0, "it is the other player's turn")
    }

    pub fn after_move(&mut self, board: &mut LiveBoard, pos: Pos, cx: &Context<'_>) {
        self.duellists[0].missed_turns = 0;
        if self.scores(board)[0] >= goal(board) {
            return self.end(board, Some(0), Ending::Score, cx);
        }
        if board.game.mines_left() == 0 {
            return self.end(board, None, Ending::Score, cx);
        }
        // Finding a mine keeps the turn.
        if board.game.cell(pos) != Some(Cell::FLAG) {
            self.duellists.reverse();
        }
        self.start_turn(cx);
    }

    /// Ends the countdown or the turn. Call it only when the duel [is due](Turns::is_due).
    pub fn tick(&mut self, board: &mut LiveBoard, cx: &Context<'_>) {
        if self.phase() == Phase::Countdown {
            board.has_started = true;
            // Both sides are in the recording, even one that never moves.
            for entrant in self.sides().into_iter().flat_map(|side| &side.entrants) {
                board.credit.enter(entrant.into());
            }
            self.start_turn(cx);
        } else {
            self.miss_turn(board, cx);
        }
    }

    /// Ends the duel because the side with the index `loser` has left or walked away.
    pub fn forfeit(&mut self, board: &mut LiveBoard, loser: usize, cx: &Context<'_>) {
        // In a tournament, someone who has gone too must not earn a win's points.
        if cx.setup.rounds.is_some() && self.has_gone(1 - loser, cx) {
            self.end(board, None, Ending::Abandoned, cx);
        } else {
            self.end(board, Some(1 - loser), Ending::Forfeit, cx);
        }
    }

    /// Ends the duel because `host` wants it ended.
    pub fn abandon(&mut self, board: &mut LiveBoard, host: PlayerId, cx: &Context<'_>) {
        // Otherwise a host could escape any loss by ending the duel.
        let own = self.side_of_host(host, cx);
        let scores = self.scores(board);
        match own.filter(|&own| scores[own] < scores[1 - own]) {
            Some(own) => self.end(board, Some(1 - own), Ending::Forfeit, cx),
            None => self.end(board, None, Ending::Abandoned, cx),
        }
    }

    /// The index of the side that `host` plays on, if any.
    pub fn side_of_host(&self, host: PlayerId, cx: &Context<'_>) -> Option<usize> {
        let own = side::of_host(cx.roster.get(host)?, self.sides().into_iter())?;
        self.index_of(own.captain().player)
    }

    /// Ends the duel early, and lets the mines that have been found so far decide it. If nobody
    /// has moved, nobody earns a tie's points.
    pub fn end_on_time(&mut self, board: &mut LiveBoard, cx: &Context<'_>) {
        if board.moves.count == 0 {
            return self.end(board, None, Ending::Abandoned, cx);
        }
        let [first, second] = self.scores(board);
        let winner = (first != second).then_some(usize::from(first < second));
        self.end(board, winner, Ending::Time, cx);
    }

    fn scores(&self, board: &LiveBoard) -> [u32; 2] {
        self.sides().map(|side| board.credit.flags_of(side.captain().player))
    }

    fn start_turn(&mut self, cx: &Context<'_>) {
        let mover = cx.roster.get(self.sides()[0].captain().player);
        let is_timed = !mover.is_some_and(Seat::is_server_bot);
        self.phase = DuelPhase::Running { turn_ends_at: is_timed.then_some(cx.now + TURN) };
    }

    fn miss_turn(&mut self, board: &mut LiveBoard, cx: &Context<'_>) {
        self.duellists[0].missed_turns += 1;
        let missed_turns = self.duellists[0].missed_turns;
        // When every player is disconnected, the fault is the network's, and nobody is kept waiting.
        let is_holding_up_a_round = cx.setup.rounds.is_some()
            && cx
                .roster
                .players_connected_since()
                .is_some_and(|since| since + DISCONNECTED <= cx.now);
        if is_holding_up_a_round && self.duellists[1].missed_turns > 0 {
            return self.end_on_time(board, cx);
        }
        let has_walked_away = match is_holding_up_a_round {
            true => self.has_gone(0, cx) || missed_turns >= MISSES_TO_FORFEIT_A_ROUND,
            false => missed_turns >= MISSES_TO_FORFEIT,
        };
        if has_walked_away {
            return self.forfeit(board, 0, cx);
        }
        self.duellists.reverse();
        self.start_turn(cx);
    }

    /// Whether the side with this index has left, or been disconnected for a while.
    fn has_gone(&self, index: usize, cx: &Context<'_>) -> bool {
        let seat = cx.roster.get(self.sides()[index].captain().player);
        seat.is_none_or(|seat| seat.has_been_away(DISCONNECTED, cx.now))
    }

    /// `winner` is an index into the sides.
    fn end(
        &mut self,
        board: &mut LiveBoard,
        winner: Option<usize>,
        ending: Ending,
        cx: &Context<'_>,
    ) {
        let winner = winner.map(|index| self.sides()[index].captain().player);
        let scores = self.sides().into_iter().zip(self.scores(board));
        let result = result(self.id, winner, ending, scores);
        board.stop(if winner.is_some() { Status::Won } else { Status::Lost }, ending, cx.now);
        self.phase = DuelPhase::Over(result);
    }
}

/// More than half of the mines wins.
fn goal(board: &LiveBoard) -> u32 {
    board.game.mine_count() / 2 + 1
}

/// Standings without a turn, a clock or a result.
pub(super) fn plain_standings(
    phase: Phase,
    board: &LiveBoard,
    players: Vec<Standing>,
) -> Standings {
    Standings {
        phase,
        ms_left: None,
        turn: None,
        next: None,
        winner: None,
        match_result: None,
        goal: goal(board),
        players,
    }
}

/// Places the winner first, whatever the scores. Without a winner, the scores give the places.
pub(crate) fn result<'a>(
    id: Uuid,
    winner: Option<PlayerId>,
    ending: Ending,
    scores: impl Iterator<Item = (&'a Side, u32)>,
) -> MatchResult {
    let finish = |(side, score): (&'a Side, u32)| {
        let outcome = match winner {
            Some(winner) if side.includes(winner) => Outcome::Won,
            Some(_) => Outcome::Lost,
            None if ending == Ending::Abandoned => Outcome::Abandoned,
            None => Outcome::Tied,
        };
        Finish {
            side,
            key: (outcome != Outcome::Won, Reverse(score)),
            outcome,
            ending,
            score,
            assisted: false,
        }
    };
    MatchResult { id: Some(id), ending, places: side::places(scores.map(finish).collect()) }
}
