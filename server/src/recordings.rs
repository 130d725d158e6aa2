//! Reads a recording out of the archive a part at a time, so that no game is too long to serve.
//!
//! Each game's moves are judged once, at the first request for them, and the analysis is stored. That
//! is nearly always quick. If it isn't, the moves are served with the verdicts so far, and the
//! analysis is done in the background for later requests.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cosweep_protocol::records::{RecordedMove, Recording};
use cosweep_protocol::{ErrorCode, Refusal};
use cosweep_room::{Analysis, Analyzer, GameLog, Playback};
use tokio::sync::OwnedSemaphorePermit;
use uuid::Uuid;

use crate::archive::ArchivedGame;
use crate::budget::Budget;
use crate::daily::Day;
use crate::queries::archive;
use crate::server::Shared;
use crate::solver_pool::Lane;
use crate::store::StoreError;

/// The solver's work that a request waits for, and the most that a game gets. They take about 20 and
/// 400 milliseconds.
const QUICK_WORK: usize = 3_000_000;
const FULL_WORK: usize = 60_000_000;

/// The games whose analysis is under way in the background.
#[derive(Default)]
pub(crate) struct LongAnalyses(Mutex<HashSet<Uuid>>);

/// The moves of a recording that are still to be read.
pub(crate) struct Download {
    /// Whoever keeps a part of the recording in memory keeps this too.
    pub permit: Arc<OwnedSemaphorePermit>,
    source: Source,
    analysis: Arc<Analysis>,
    /// `None` after the last part.
    playback: Option<Playback>,
    next_part: u32,
}

#[derive(Clone)]
struct Source {
    shared: Arc<Shared>,
    payer: Arc<Budget>,
    lane: Lane,
    game: Uuid,
    log: Arc<GameLog>,
}

impl Download {
    /// The recording with the first part of its moves, and the download of the rest.
    pub async fn start(
        shared: &Arc<Shared>,
        payer: &Arc<Budget>,
        game: Uuid,
    ) -> Result<(Recording, Self), Refusal> {
        let permit = payer.hold_download().await.map_err(|it| it.refusal(&shared.metrics))?;
        let ArchivedGame { log, summary, result, analysis } =
            public_game(shared, payer, game).await?;
        let log = Arc::new(log);
        let source = Source {
            shared: Arc::clone(shared),
            payer: Arc::clone(payer),
            lane: Lane::Recordings,
            game,
            log: Arc::clone(&log),
        };
        let analysis = match analysis {
            Some(analysis) => analysis,
            None => source.first_analysis().await?,
        };
        let (mut recording, playback) =
            source.solve(move || log.play_back(summary, result)).await?;
        let mut download = Self {
            permit: permit.into(),
            source,
            analysis: analysis.into(),
            playback: Some(playback),
            next_part: 0,
        };
        recording.moves = download.next_part().await?.unwrap_or_default();
        recording.first = recording.first_cell();
        Ok((recording, download))
    }

    pub fn move_count(&self) -> usize {
        self.source.log.move_count() as usize
    }

    pub fn is_finished(&self) -> bool {
        self.playback.is_none()
    }

    pub async fn next_part(&mut self) -> Result<Option<Vec<RecordedMove>>, Refusal> {
        let Some(mut playback) = self.playback.take() else { return Ok(None) };
        let bytes = self.source.part(self.next_part).await?;
        let analysis = Arc::clone(&self.analysis);
        let play = move || Some((playback.play(&bytes, &analysis)?, playback));
        let (moves, playback) = self.source.solve(play).await?;
        self.next_part += 1;
        self.playback = (self.next_part <= self.source.log.archived_parts()).then_some(playback);
        Ok(Some(moves))
    }
}

impl Source {
    async fn part(&self, part: u32) -> Result<Vec<u8>, Refusal> {
        if part == self.log.archived_parts() {
            return Ok(self.log.last_part().to_vec());
        }
        archive(&self.shared, &self.payer)?.moves(self.game, part).await?.ok_or_else(no_such_game)
    }

    async fn first_analysis(&self) -> Result<Analysis, Refusal> {
        let analysis = self.analyze(QUICK_WORK).await?;
        if analysis.is_complete() {
            drop(archive(&self.shared, &self.payer)?.save_analysis(self.game, &analysis));
        } else if self.shared.long_analyses.lock().insert(self.game) {
            let source = Self { lane: Lane::LongAnalyses, ..self.clone() };
            tokio::spawn(async move {
                // After a failure, the next request starts the analysis again.
                _ = source.analyze_fully().await;
                source.shared.long_analyses.lock().remove(&source.game);
            });
        }
        Ok(analysis)
    }

    async fn analyze_fully(&self) -> Result<(), Refusal> {
        let analysis = self.analyze(FULL_WORK).await?;
        Ok(archive(&self.shared, &self.payer)?.save_analysis(self.game, &analysis).await?)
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
        let solving = self.shared.solver_pool.run(self.lane, Arc::clone(&self.payer), work);
        solving.await?.ok_or_else(|| {
            tracing::error!(game = %self.game, "can't play a recording back");
            self.shared.metrics.damaged_reads.inc();
            StoreError::Corrupt.into()
        })
    }
}

impl LongAnalyses {
    fn lock(&self) -> MutexGuard<'_, HashSet<Uuid>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A game whose mines anyone may see. All that shows them to a client comes through here.
pub(crate) async fn public_game(
    shared: &Shared,
    payer: &Budget,
    game: Uuid,
) -> Result<ArchivedGame, Refusal> {
    let archive = archive(shared, payer)?;
    let game = archive.game(game).await?.ok_or_else(no_such_game)?;
    if let Some(day) = &game.summary.daily
        && day.parse::<Day>()? >= Day::at(archive.tables.unix_time())
    {
        let reason =
            "this is a game on today's daily board, whose mines stay hidden until 00:00 UTC";
        return Err(Refusal::new(ErrorCode::NotAllowed, reason));
    }
    Ok(game)
}

pub(crate) fn no_such_game() -> Refusal {
    Refusal::new(ErrorCode::NoSuchGame, "this server has no such recording; it may have expired")
}
