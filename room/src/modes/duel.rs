//! Duel: two sides take turns on one board, and the one that finds most of the mines wins.

use std::cmp::Reverse;
use std::time::Duration;

use cosweep_engine::{Board, Cell, Mine, Move, Pos, Status};
use cosweep_protocol::results::{Ending, MatchResult, Outcome};
use cosweep_protocol::standings::{Phase, Standing, Standings};
use cosweep_protocol::{ErrorCode, PlayerId, Refusal};
use rand::CryptoRng;
use uuid::Uuid;

use super::rotation::Rotation;
use super::{
    AnyMode, COUNTDOWN, Context, Departure, Profile, Rules, Wins, check_contest_board,
    check_running, check_waiting,
};
use crate::board::{LiveBoard, SHARED};
use crate::permissions::{allow, not_allowed};
use crate::roster::{Roster, Seat};
use crate::setup::Setup;
use crate::side::{self, Finish, Side};
use crate::stored::format::{StoredDuel, StoredDuelPhase, StoredMode};
use crate::{SolverJob, SolverResult, millis};

const TURN: Duration = Duration::from_secs(30);
/// Missing this many turns in a row forfeits the duel.
const MISSES_TO_FORFEIT: u8 = 3;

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
    /// Empty while the duel is waiting, and then the two sides. The side whose turn it is comes first.
    duellists: Vec<Duellist>,
    phase: DuelPhase,
    wins: Wins,
    rotation: Rotation,
    /// Who had the first turn of the room's latest duel.
    last_opener: Option<PlayerId>,
}

struct Duellist {
    side: Side,
    /// Turns missed in a row.
    missed_turns: u8,
}

enum DuelPhase {
    Waiting,
    Countdown {
        ends_at: Duration,
    },
    /// The turn of a bot that the server plays has no time limit, so that a slow server loses nobody a duel.
    Running {
        turn_ends_at: Option<Duration>,
    },
    Over(MatchResult),
}

impl Duel {
    pub fn new(setup: &Setup, rng: &mut dyn CryptoRng) -> Self {
        Self {
            board: LiveBoard::new(setup, rng),
            duellists: Vec::new(),
            phase: DuelPhase::Waiting,
            wins: Wins::default(),
            rotation: Rotation::default(),
            last_opener: None,
        }
    }

    pub fn restore(stored: StoredDuel, mut boards: Vec<LiveBoard>) -> Option<Self> {
        let phase = match stored.phase {
            StoredDuelPhase::Waiting => DuelPhase::Waiting,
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
        let duellists: Vec<_> =
            stored.duellists.into_iter().map(duellist).collect::<Option<_>>()?;
        let expected = if matches!(phase, DuelPhase::Waiting) { 0 } else { 2 };
        (duellists.len() == expected).then_some(Self {
            board: boards.pop()?,
            duellists,
            phase,
            wins: stored.wins.into(),
            rotation: stored.rotation.into(),
            last_opener: stored.last_opener.map(PlayerId),
        })
    }

    /// The sides that would play if the duel began now.
    fn lineup(&self, roster: &Roster) -> Vec<Side> {
        self.rotation.queue(roster).into_iter().take(2).map(Side::solo).collect()
    }

    fn index_of(&self, player: PlayerId) -> Option<usize> {
        self.duellists.iter().position(|duellist| duellist.side.includes(player))
    }

    fn score(&self, index: usize) -> u32 {
        mines_found(&self.board, &self.duellists[index].side)
    }

    fn start(&mut self, cx: &mut Context<'_>) {
        self.board.has_started = true;
        // Both sides are in the recording, even one that never moves.
        for entrant in self.duellists.iter().flat_map(|duellist| &duellist.side.entrants) {
            self.board.credit.enter(entrant.into());
        }
        self.last_opener = Some(self.duellists[0].side.captain().player);
        self.start_turn(cx);
        cx.changes.boards.insert(SHARED);
    }

    fn start_turn(&mut self, cx: &mut Context<'_>) {
        let mover = cx.roster.get(self.duellists[0].side.captain().player);
        let is_timed = !mover.is_some_and(Seat::is_server_bot);
        self.phase = DuelPhase::Running { turn_ends_at: is_timed.then_some(cx.now + TURN) };
        cx.changes.state = true;
    }

    fn miss_turn(&mut self, cx: &mut Context<'_>) {
        self.duellists[0].missed_turns += 1;
        if self.duellists[0].missed_turns >= MISSES_TO_FORFEIT {
            return self.forfeit(0, cx);
        }
        self.duellists.reverse();
        self.start_turn(cx);
    }

    fn forfeit(&mut self, loser: usize, cx: &mut Context<'_>) {
        self.end(Some(1 - loser), Ending::Forfeit, cx);
    }

    /// `winner` is an index into the duellists.
    fn end(&mut self, winner: Option<usize>, ending: Ending, cx: &mut Context<'_>) {
        let winner = winner.map(|index| &self.duellists[index].side);
        winner.inspect(|side| self.wins.add(side));
        for player in self.duellists.iter().flat_map(|duellist| duellist.side.players()) {
            self.rotation.send_to_back(player, cx.setup.number);
        }
        self.rotation.champion = winner.map(|side| side.captain().player);
        let scores = self.duellists.iter().map(|it| (&it.side, mines_found(&self.board, &it.side)));
        let result = result(cx.setup.id, winner.map(|side| side.captain().player), ending, scores);
        let status = if winner.is_some() { Status::Won } else { Status::Lost };
        self.board.stop(status, ending, cx.now);
        self.phase = DuelPhase::Over(result);
        cx.changes.boards.insert(SHARED);
    }

    fn standing(&self, side: &Side) -> Standing {
        let has_lost =
            self.phase() == Phase::Over && !self.winner().is_some_and(|it| side.includes(it));
        Standing {
            score: mines_found(&self.board, side),
            status: if has_lost { Status::Lost } else { self.board.status() },
            ..side.standings(&self.wins).next().expect("a side has a player")
        }
    }
}

/// More than half of the mines wins.
fn goal(mine_count: u32) -> u32 {
    mine_count / 2 + 1
}

fn mines_found(board: &LiveBoard, side: &Side) -> u32 {
    board.credit.flags.values().filter(|&&finder| side.includes(finder)).count() as u32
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
        match self.phase {
            DuelPhase::Waiting => Phase::Waiting,
            DuelPhase::Countdown { .. } => Phase::Countdown,
            DuelPhase::Running { .. } => Phase::Running,
            DuelPhase::Over(_) => Phase::Over,
        }
    }

    fn winner(&self) -> Option<PlayerId> {
        Some(self.result()?.winner()?.player)
    }

    fn result(&self) -> Option<MatchResult> {
        if let DuelPhase::Over(result) = &self.phase { Some(result.clone()) } else { None }
    }

    fn standings(&self, _: &Setup, roster: &Roster, now: Duration) -> Option<Standings> {
        let mut players: Vec<Standing> = match self.phase {
            DuelPhase::Waiting => {
                self.lineup(roster).iter().map(|side| self.standing(side)).collect()
            }
            _ => self.duellists.iter().map(|duellist| self.standing(&duellist.side)).collect(),
        };
        players.sort_by_key(|it| (Reverse(it.score), it.player));
        let mover = self.duellists.first().filter(|_| self.phase() != Phase::Over);
        let mut queue = self.rotation.queue(roster).into_iter().map(|seat| seat.player);
        let next = queue.find(|&player| players.iter().all(|it| it.player != player));
        Some(Standings {
            phase: self.phase(),
            ms_left: self.deadline().map(|deadline| millis(deadline.saturating_sub(now))),
            turn: mover.map(|duellist| duellist.side.captain().player),
            next,
            winner: self.winner(),
            match_result: self.result(),
            goal: goal(self.board.game.mine_count()),
            players,
        })
    }

    fn begin(
        &mut self,
        _: Option<SolverResult>,
        _: &mut dyn CryptoRng,
        cx: &mut Context<'_>,
    ) -> Result<Option<Box<SolverJob>>, Refusal> {
        check_waiting(self.phase())?;
        let mut sides = self.lineup(cx.roster);
        allow(sides.len() == 2, "a duel needs a second player; invite one, or add a bot")?;
        if self.last_opener.is_some_and(|opener| sides[0].includes(opener)) {
            sides.reverse();
        }
        self.duellists = sides.into_iter().map(|side| Duellist { side, missed_turns: 0 }).collect();
        self.phase = DuelPhase::Countdown { ends_at: cx.now + COUNTDOWN };
        cx.changes.state = true;
        Ok(None)
    }

    fn check_move(&self, player: PlayerId, action: Move) -> Result<(), Refusal> {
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

    fn after_move(&mut self, _: usize, pos: Pos, cx: &mut Context<'_>) {
        self.duellists[0].missed_turns = 0;
        if self.score(0) >= goal(self.board.game.mine_count()) {
            return self.end(Some(0), Ending::Score, cx);
        }
        if self.board.game.mines_left() == 0 {
            return self.end(None, Ending::Score, cx);
        }
        // Finding a mine keeps the turn.
        if self.board.game.cell(pos) != Some(Cell::FLAG) {
            self.duellists.reverse();
        }
        self.start_turn(cx);
    }

    fn after_departure(&mut self, player: PlayerId, departure: Departure, cx: &mut Context<'_>) {
        let Some(index) = self.index_of(player) else { return };
        match self.phase() {
            Phase::Waiting | Phase::Over => {}
            // Nothing is at stake until the first turn.
            Phase::Countdown => {
                self.duellists.clear();
                self.phase = DuelPhase::Waiting;
                cx.changes.state = true;
            }
            Phase::Running => match departure {
                Departure::Left => self.forfeit(index, cx),
                Departure::RemovedBy(host) => self.abandon(host, cx),
            },
        }
    }

    fn give_way(&mut self, player: PlayerId, cx: &mut Context<'_>) {
        self.rotation.send_to_back(player, cx.setup.number);
        cx.changes.state = true;
    }

    fn abandon(&mut self, host: PlayerId, cx: &mut Context<'_>) {
        // Otherwise a host could escape any loss by ending the duel.
        let sides = self.duellists.iter().map(|duellist| &duellist.side);
        let own = cx.roster.get(host).and_then(|host| side::of_host(host, sides));
        let own = own.and_then(|side| self.index_of(side.captain().player));
        match own.filter(|&own| self.score(own) < self.score(1 - own)) {
            Some(own) => self.forfeit(own, cx),
            None => self.end(None, Ending::Abandoned, cx),
        }
    }

    fn deadline(&self) -> Option<Duration> {
        match self.phase {
            DuelPhase::Countdown { ends_at } => Some(ends_at),
            DuelPhase::Running { turn_ends_at } => turn_ends_at,
            DuelPhase::Waiting | DuelPhase::Over(_) => None,
        }
    }

    fn tick(&mut self, cx: &mut Context<'_>) {
        if self.deadline().is_none_or(|deadline| cx.now < deadline) {
            return;
        }
        match self.phase {
            DuelPhase::Countdown { .. } => self.start(cx),
            DuelPhase::Running { .. } => self.miss_turn(cx),
            DuelPhase::Waiting | DuelPhase::Over(_) => {}
        }
    }

    fn next(&mut self, setup: &Setup, roster: &Roster, rng: &mut dyn CryptoRng) -> AnyMode {
        let wins = self.wins.carry_over(roster);
        let rotation = self.rotation.carry_over(roster);
        AnyMode::Duel(Self {
            wins,
            rotation,
            last_opener: self.last_opener,
            ..Self::new(setup, rng)
        })
    }

    fn save(&self) -> StoredMode {
        let phase = match self.phase {
            DuelPhase::Waiting => StoredDuelPhase::Waiting,
            DuelPhase::Countdown { ends_at } => {
                StoredDuelPhase::Countdown { ends_at_ms: millis(ends_at) }
            }
            DuelPhase::Running { turn_ends_at } => {
                StoredDuelPhase::Running { turn_ends_at_ms: turn_ends_at.map(millis) }
            }
            DuelPhase::Over(ref result) => StoredDuelPhase::Over(result.into()),
        };
        StoredMode::Duel(StoredDuel {
            phase,
            duellists: self.duellists.iter().map(|it| (it.side.save(), it.missed_turns)).collect(),
            wins: (&self.wins).into(),
            rotation: (&self.rotation).into(),
            last_opener: self.last_opener.map(|player| player.0),
        })
    }
}
