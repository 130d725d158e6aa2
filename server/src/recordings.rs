//! Reads a recording out of the archive a part at a time, so that no game is too long to serve.

use std::sync::Arc;

use cosweep_protocol::game::BoardResult;
use cosweep_protocol::records::{GameSummary, RecordedMove, Recording};
use cosweep_protocol::{ErrorCode, Refusal};
use cosweep_room::{Analysis, Analyzer, GameLog, Playback};
use uuid::Uuid;

use crate::budget::Budget;
use crate::live::Rooms;
use crate::queries::{store, unreadable};
use crate::solver_pool::Lane;
use crate::sqlite::Failed;

/// The work that one game's analysis may take, in the solver's units.
const MOST_WORK: usize = 60_000_000;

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
    analysis: Analysis,
    next_part: u32,
}

#[derive(Clone)]
struct Source {
    rooms: Arc<Rooms>,
    payer: Arc<Budget>,
    game: Uuid,
    log: Arc<GameLog>,
}

impl ArchivedGame {
    /// `payer` is charged for playing the game back.
    pub async fn find(
        rooms: &Arc<Rooms>,
        payer: &Arc<Budget>,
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
        let analysis = source.analyze(MOST_WORK).await?;
        let (moves, later) = LaterMoves { source, playback, analysis, next_part: 0 }.read().await?;
        recording.moves = moves;
        recording.first = recording.first_cell();
        Ok((recording, later))
    }
}

impl LaterMoves {
    /// The next part's moves, and the rest if there are more.
    pub async fn read(self) -> Result<(Vec<RecordedMove>, Option<Self>), Refusal> {
        let Self { source, mut playback, analysis, next_part: part } = self;
        let is_last = part == source.log.archived_parts();
        let bytes = source.part(part).await?;
        let play = move || Some((playback.play(&bytes, &analysis)?, playback, analysis));
        let (moves, playback, analysis) = source.solve(play).await?;
        Ok((moves, (!is_last).then_some(Self { source, playback, analysis, next_part: part + 1 })))
    }
}

impl Source {
    async fn part(&self, part: u32) -> Result<Vec<u8>, Refusal> {
        if part == self.log.archived_parts() {
            return Ok(self.log.last_part().to_vec());
        }
        let game = self.game;
        let stored = store(&self.rooms)?.consult(move |archive| archive.moves(game, part));
        stored.await.map_err(unreadable)?.ok_or_else(unknown)
    }

    async fn analyze(&self, most_work: usize) -> Result<Analysis, Refusal> {
        let log = Arc::clone(&self.log);
        let mut analyzer = self.solve(move || Analyzer::new(&log, most_work)).await?;
        for part in 0..=self.log.archived_parts() {
            if !analyzer.wants_more() {
                break;
            }
            let bytes = self.part(part).await?;
            analyzer = self.solve(move || analyzer.judge(&bytes).map(|()| analyzer)).await?;
        }
        Ok(analyzer.finish())
    }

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
