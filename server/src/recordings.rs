//! Reads a recording out of the archive a part at a time, so that no game is too long to serve.

use std::sync::Arc;

use cosweep_protocol::game::BoardResult;
use cosweep_protocol::records::{GameSummary, RecordedMove, Recording};
use cosweep_protocol::{ErrorCode, Refusal};
use cosweep_room::{GameLog, Playback};
use uuid::Uuid;

use crate::guard::Account;
use crate::live::Rooms;
use crate::queries::{store, unreadable};
use crate::solver_pool::Lane;
use crate::store::Failed;

/// A game that has been found in the archive.
pub(crate) struct ArchivedGame {
    source: Source,
    summary: GameSummary,
    result: BoardResult,
}

/// The moves of a recording that are still to be read.
pub(crate) struct LaterMoves {
    source: Source,
    playback: Playback,
    next_part: u32,
}

#[derive(Clone)]
struct Source {
    rooms: Arc<Rooms>,
    payer: Arc<Account>,
    game: Uuid,
    log: Arc<GameLog>,
}

impl ArchivedGame {
    /// `payer` is charged for playing the game back.
    pub async fn find(
        rooms: &Arc<Rooms>,
        payer: &Arc<Account>,
        game: Uuid,
    ) -> Result<Self, Refusal> {
        let stored = store(rooms)?.consult(move |archive| archive.game(game)).await;
        let (log, summary, result) = stored.map_err(unreadable)?.ok_or_else(unknown)?;
        let source =
            Source { rooms: Arc::clone(rooms), payer: Arc::clone(payer), game, log: log.into() };
        Ok(Self { source, summary, result })
    }

    pub fn move_count(&self) -> usize {
        self.source.log.move_count() as usize
    }

    /// The recording with the first part of its moves, and the rest if there are more.
    pub async fn read(self) -> Result<(Recording, Option<LaterMoves>), Refusal> {
        let Self { source, summary, result } = self;
        let log = Arc::clone(&source.log);
        let (mut recording, playback) =
            source.solve(move || log.play_back(summary, result)).await?;
        let (moves, later) = LaterMoves { source, playback, next_part: 0 }.read().await?;
        recording.moves = moves;
        recording.first = recording.first_cell();
        Ok((recording, later))
    }
}

impl LaterMoves {
    /// The next part's moves, and the rest if there are more.
    pub async fn read(self) -> Result<(Vec<RecordedMove>, Option<Self>), Refusal> {
        let Self { source, mut playback, next_part: part } = self;
        let is_last = part == source.log.archived_parts();
        let bytes = if is_last {
            source.log.last_part().to_vec()
        } else {
            let game = source.game;
            let stored = store(&source.rooms)?.consult(move |archive| archive.moves(game, part));
            stored.await.map_err(unreadable)?.ok_or_else(unknown)?
        };
        let (moves, playback) =
            source.solve(move || Some((playback.play(&bytes)?, playback))).await?;
        Ok((moves, (!is_last).then_some(Self { source, playback, next_part: part + 1 })))
    }
}

impl Source {
    /// Runs `work` on the solver's threads. It returns `None` if the game is damaged.
    async fn solve<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Option<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let solving = self.rooms.solver_pool.run(Lane::Recordings, Arc::clone(&self.payer), work);
        solving.await?.ok_or(Failed).map_err(unreadable)
    }
}

fn unknown() -> Refusal {
    Refusal::new(ErrorCode::NoSuchGame, "this server has no such recording, or no longer")
}
