//! One game on one board, as those who see it follow it.

use std::collections::BTreeMap;
use std::time::Duration;

use cosweep_engine::{Board, Game, Lives, Mine, Move, MoveError, Pos, Seed, Status};
use cosweep_protocol::event::Diff;
use cosweep_protocol::game::{BoardResult, Run, Snapshot};
use cosweep_protocol::records::Rates;
use cosweep_protocol::{Mode, PlayerId, Refusal, RequestId};
use rand::{CryptoRng, RngExt};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::Identity;
use crate::credit::Credit;
use crate::moves::{Moves, PlayedMove};

/// Who asked for a change, and under which id.
#[derive(Clone, Copy)]
pub(crate) struct Author<'a> {
    pub player: PlayerId,
    pub name: &'a str,
    pub identity: Option<Identity>,
    pub id: Option<RequestId>,
}

pub(crate) struct Table {
    pub board: Board,
    pub lives: Lives,
    pub mode: Mode,
    pub is_stored: bool,
    pub game: Game,
    pub credit: Credit,
    pub moves: Moves,
    pub number: u32,
    pub notes: Notes,
    /// Kept, since the 3BV takes a pass over the board.
    pub outcome: Option<Box<BoardResult>>,
}

/// What the room knows of a game, and the engine doesn't. The order is part of the stored format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Notes {
    /// What it will be recorded as, if it is stored.
    pub recording: Option<Uuid>,
    pub is_assisted: bool,
    pub has_bot: bool,
    /// It is `playing` even before its first reveal.
    pub has_begun: bool,
    /// The room has ended it, with this status and this time on the clock.
    pub called: Option<(Status, Duration)>,
    pub winner: Option<PlayerId>,
    /// Of those who are credited, who may leave before the end.
    pub identities: BTreeMap<PlayerId, Identity>,
}

impl Table {
    pub fn new(
        board: Board,
        lives: Lives,
        mode: Mode,
        is_stored: bool,
        rng: &mut impl CryptoRng,
    ) -> Self {
        let game = Game::new(&board, lives, Seed::from(rng.random::<[u8; 32]>()));
        let recording =
            is_stored.then(|| uuid::Builder::from_random_bytes(rng.random()).into_uuid());
        Self {
            board,
            lives,
            mode,
            is_stored,
            game: game.with_mines_as(mine_in(mode)),
            credit: Credit::default(),
            moves: Moves::default(),
            number: 1,
            notes: Notes { recording, ..Notes::default() },
            outcome: None,
        }
    }

    /// A new game on `board`, with the same number and other settings.
    pub fn deal(&self, board: Board, rng: &mut impl CryptoRng) -> Self {
        Self { number: self.number, ..Self::new(board, self.lives, self.mode, self.is_stored, rng) }
    }

    pub fn status(&self) -> Status {
        match (self.notes.called, self.game.status()) {
            (Some((status, _)), _) => status,
            (None, Status::Ready) if self.notes.has_begun => Status::Playing,
            (None, status) => status,
        }
    }

    pub fn elapsed(&self, now: Duration) -> Duration {
        self.notes.called.map_or_else(|| self.game.elapsed(now), |(_, time)| time)
    }

    /// The caller gives the diff its `seq`.
    pub fn play(
        &mut self,
        author: Author<'_>,
        pos: Pos,
        action: Move,
        now: Duration,
    ) -> Result<Option<Diff>, Refusal> {
        let (status, game) = (self.status(), &mut self.game);
        if status.is_over() {
            return Err(MoveError::GameOver.into());
        }
        let (mines_left, lives_left) = (game.mines_left(), game.lives_left());
        let Some(change) = game.play(pos, action, now)? else { return Ok(None) };
        let cells = change.runs().map(Run::from).collect();
        self.credit.note(author, pos, action, &change);
        if let Some(identity) =
            author.identity.filter(|_| self.credit.players.contains_key(&author.player))
        {
            self.notes.identities.insert(author.player, identity);
        }
        self.moves.push(&PlayedMove::new(author.player, pos, action, game.elapsed(now)));
        Ok(Some(Diff {
            seq: 0,
            by: author.player,
            id: author.id,
            at: pos.into(),
            mines_left: if_changed(mines_left, game.mines_left()),
            lives_left: if_changed(lives_left, game.lives_left()),
            status: if_changed(status, self.status()),
            cells,
            result: None,
        }))
    }

    /// Ends a game that the rules haven't.
    pub fn call(&mut self, status: Status, now: Duration) {
        self.notes.called = Some((status, self.game.elapsed(now)));
        self.conclude();
    }

    /// Works out the result, if the game is over.
    pub fn conclude(&mut self) -> Option<&BoardResult> {
        if !self.status().is_over() {
            return None;
        }
        let time_ms = millis(self.elapsed(Duration::ZERO));
        let bbbv = self.game.bbbv().or_else(|| Some(self.game.layout()?.bbbv())).unwrap_or(0);
        let per = |divisor: f64| (f64::from(bbbv) / divisor * 1000.0).round() / 1000.0;
        let rates = Rates {
            bbbv_per_s: per(time_ms.max(1) as f64 / 1000.0),
            efficiency: per(self.moves.count.max(1).into()),
        };
        Some(self.outcome.insert(Box::new(BoardResult {
            time_ms,
            bbbv,
            rates: (self.game.status() == Status::Won).then_some(rates),
            winner: self.notes.winner,
            assisted: self.notes.is_assisted,
            // A racer's would show the layout to those who are still racing.
            recording: self.recording().filter(|_| self.mode != Mode::Race),
            shares: self.credit.shares(&self.game),
            hits: self.credit.hits.clone(),
        })))
    }

    /// A game that ends without a move isn't recorded.
    pub fn recording(&self) -> Option<Uuid> {
        self.notes.recording.filter(|_| self.moves.count > 0)
    }

    pub fn snapshot(&self, now: Duration) -> Snapshot {
        let game = &self.game;
        Snapshot {
            number: self.number,
            rows: game.size().rows,
            cols: game.size().cols,
            mines: game.mine_count(),
            start: self.board.start(),
            status: self.status(),
            mines_left: game.mines_left(),
            lives_left: game.lives_left(),
            time_ms: millis(self.elapsed(now)),
            cells: game.snapshot().map(Run::from).collect(),
            flags: self.credit.flags().collect(),
            assisted: self.notes.is_assisted,
            result: self.outcome.as_deref().cloned(),
        }
    }
}

fn mine_in(mode: Mode) -> Mine {
    match mode {
        Mode::Coop => Mine::Hazard,
        Mode::Race => Mine::Secret,
        Mode::Duel => Mine::Prize,
    }
}

fn if_changed<T: Copy + PartialEq>(old: T, new: T) -> Option<T> {
    (old != new).then_some(new)
}

pub(crate) fn millis(time: Duration) -> u64 {
    time.as_millis() as u64
}
