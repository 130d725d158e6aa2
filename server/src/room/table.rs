//! One board as its viewers follow it: game after game, each change under the next `seq`.

use std::time::Duration;

use cosweep_engine::{Board, Game, Lives, Move, Pos, Seed};
use cosweep_protocol::event::{Diff, NewGame, Outcome, Run, Snapshot};
use cosweep_protocol::{ErrorCode, PlayerId, Refusal, RequestId, Whole};
use rand::{CryptoRng, RngExt};

/// Who asked for a change, and under which id.
#[derive(Clone, Copy)]
pub(super) struct Author {
    pub player: PlayerId,
    pub id: Option<RequestId>,
}

pub(super) struct Table {
    board: Board,
    lives: Lives,
    game: Game,
    number: u32,
    seq: u64,
    /// Kept, since the 3BV takes a pass over the board.
    outcome: Option<Outcome>,
}

impl Table {
    pub fn new(board: Board, lives: Lives, rng: &mut impl CryptoRng) -> Self {
        let game = deal(&board, lives, rng);
        Self { board, lives, game, number: 1, seq: 0, outcome: None }
    }

    pub fn seq(&self) -> u64 {
        self.seq
    }

    pub fn lives(&self) -> Lives {
        self.lives
    }

    pub fn is_over(&self) -> bool {
        self.game.status().is_over()
    }

    /// Refuses a request that was meant for another game.
    pub fn check_current(&self, number: Option<Whole>) -> Result<(), Refusal> {
        if number.is_some_and(|number| number.0 != self.number) {
            let message = format!("the room is on game {} now", self.number);
            return Err(Refusal::new(ErrorCode::StaleGame, message));
        }
        Ok(())
    }

    pub fn play(
        &mut self,
        Author { player, id }: Author,
        pos: Pos,
        action: Move,
        now: Duration,
    ) -> Result<Option<Diff>, Refusal> {
        let game = &mut self.game;
        let (status, mines_left, lives_left) =
            (game.status(), game.mines_left(), game.lives_left());
        let Some(change) = game.play(pos, action, now)? else { return Ok(None) };
        let cells = change.runs().map(Run::from).collect();
        self.seq += 1;
        self.outcome = game.bbbv().map(|bbbv| Outcome { time_ms: millis(game.elapsed(now)), bbbv });
        Ok(Some(Diff {
            seq: self.seq,
            by: player,
            id,
            at: pos.into(),
            status: if_changed(status, game.status()),
            mines_left: if_changed(mines_left, game.mines_left()),
            lives_left: if_changed(lives_left, game.lives_left()),
            cells,
            result: self.outcome.clone(),
        }))
    }

    /// Starts a new game on `board`, or else on the same settings.
    pub fn restart(
        &mut self,
        Author { player, id }: Author,
        board: Option<Board>,
        now: Duration,
        rng: &mut impl CryptoRng,
    ) -> NewGame {
        if let Some(board) = board {
            self.board = board;
        }
        self.game = deal(&self.board, self.lives, rng);
        self.outcome = None;
        self.number = self.number.wrapping_add(1);
        self.seq += 1;
        NewGame { seq: self.seq, by: player, id, game: self.snapshot(now) }
    }

    pub fn snapshot(&self, now: Duration) -> Snapshot {
        let game = &self.game;
        Snapshot {
            number: self.number,
            rows: game.size().rows,
            cols: game.size().cols,
            mines: game.mine_count(),
            start: self.board.start(),
            status: game.status(),
            mines_left: game.mines_left(),
            lives_left: game.lives_left(),
            time_ms: millis(game.elapsed(now)),
            cells: game.snapshot().map(Run::from).collect(),
            result: self.outcome.clone(),
        }
    }
}

fn deal(board: &Board, lives: Lives, rng: &mut impl CryptoRng) -> Game {
    Game::new(board, lives, Seed::from(rng.random::<[u8; 32]>()))
}

fn if_changed<T: Copy + PartialEq>(old: T, new: T) -> Option<T> {
    (old != new).then_some(new)
}

fn millis(time: Duration) -> u64 {
    time.as_millis() as u64
}
