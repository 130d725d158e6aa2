//! One board as its viewers follow it: game after game, each change under the next `seq`.

use std::time::Duration;

use cosweep_engine::{Board, Game, Lives, Move, MoveError, Pos, Seed};
use cosweep_protocol::event::{Diff, NewGame};
use cosweep_protocol::game::{Outcome, Run, Snapshot};
use cosweep_protocol::{ErrorCode, PlayerId, Refusal, RequestId, Whole};
use rand::{CryptoRng, RngExt};

use crate::credit::Credit;
use crate::moves::{Moves, PlayedMove};

/// Who asked for a change, and under which id.
#[derive(Clone, Copy)]
pub(crate) struct Author<'a> {
    pub player: PlayerId,
    pub name: &'a str,
    pub id: Option<RequestId>,
}

pub(crate) struct Table {
    pub board: Board,
    pub lives: Lives,
    pub game: Game,
    pub credit: Credit,
    pub moves: Moves,
    pub number: u32,
    pub seq: u64,
    /// Kept, since the 3BV takes a pass over the board.
    outcome: Option<Outcome>,
}

impl Table {
    pub fn new(board: Board, lives: Lives, rng: &mut impl CryptoRng) -> Self {
        let game = deal(&board, lives, rng);
        Self {
            board,
            lives,
            game,
            credit: Credit::default(),
            moves: Moves::default(),
            number: 1,
            seq: 0,
            outcome: None,
        }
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

    pub fn check_on_board(&self, pos: Pos) -> Result<(), MoveError> {
        self.game.size().check(pos)
    }

    pub fn play(
        &mut self,
        author: Author<'_>,
        pos: Pos,
        action: Move,
        now: Duration,
    ) -> Result<Option<Diff>, Refusal> {
        let game = &mut self.game;
        let (status, mines_left, lives_left) =
            (game.status(), game.mines_left(), game.lives_left());
        let Some(change) = game.play(pos, action, now)? else { return Ok(None) };
        let cells = change.runs().map(Run::from).collect();
        self.credit.note(author, pos, action, &change);
        self.moves.push(&PlayedMove::new(author.player, pos, action, game.elapsed(now)));
        self.seq += 1;
        self.conclude();
        let game = &self.game;
        Ok(Some(Diff {
            seq: self.seq,
            by: author.player,
            id: author.id,
            at: pos.into(),
            status: if_changed(status, game.status()),
            mines_left: if_changed(mines_left, game.mines_left()),
            lives_left: if_changed(lives_left, game.lives_left()),
            cells,
            result: self.outcome.clone(),
        }))
    }

    /// Works out the result, if the game is over.
    pub fn conclude(&mut self) {
        let time_ms = millis(self.game.elapsed(Duration::ZERO));
        self.outcome = self.game.bbbv().map(|bbbv| self.credit.outcome(time_ms, bbbv));
    }

    /// Starts a new game on `board`, or else on the same settings.
    pub fn restart(
        &mut self,
        Author { player, id, .. }: Author<'_>,
        board: Option<Board>,
        now: Duration,
        rng: &mut impl CryptoRng,
    ) -> NewGame {
        if let Some(board) = board {
            self.board = board;
        }
        self.game = deal(&self.board, self.lives, rng);
        self.credit = Credit::default();
        self.moves = Moves::default();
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
            flags: self.credit.flags().collect(),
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

pub(crate) fn millis(time: Duration) -> u64 {
    time.as_millis() as u64
}
