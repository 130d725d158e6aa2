//! How a finished game compares with others. The archive knows, and is asked on a second connection.

use std::time::Duration;

use cosweep_protocol::Preset;
use cosweep_protocol::daily::DailyTop;
use cosweep_protocol::statistics::Placing;
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use tokio::time::timeout;
use uuid::Uuid;

use crate::archive::Archive;

/// A script waits for the answer, and a result is complete without it.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Comparison {
    /// The recording of the game that is compared.
    game: Option<Uuid>,
    asking: Option<LocalBoxFuture<'static, Answer>>,
    pub answer: Answer,
}

/// What the archive said. An older server, or one that is out of reach, says nothing.
#[derive(Default)]
pub struct Answer {
    pub placing: Option<Placing>,
    /// After a daily board: its leaderboard, with the player's result and streak.
    pub daily: Option<Box<DailyTop>>,
}

impl Comparison {
    /// Starts asking about `game`. `daily` is the preset and the day of a daily board.
    pub fn start(archive: Archive, game: Uuid, daily: Option<(Preset, String)>) -> Self {
        let asking = async move {
            let placing = archive.placing(game).await.ok();
            let daily = match daily {
                Some((preset, day)) => archive.daily(preset, Some(day), None).await.ok(),
                None => None,
            };
            Answer { placing, daily }
        };
        let asking = timeout(PATIENCE, asking).map(Result::unwrap_or_default).boxed_local();
        Self { game: Some(game), asking: Some(asking), answer: Answer::default() }
    }

    pub fn game(&self) -> Option<Uuid> {
        self.game
    }

    pub fn is_waiting(&self) -> bool {
        self.asking.is_some()
    }

    /// Returns when the answer comes, and never if none is awaited. It is cancel-safe.
    pub async fn arrival(&mut self) {
        let Some(asking) = &mut self.asking else { return std::future::pending().await };
        self.answer = asking.await;
        self.asking = None;
    }
}
