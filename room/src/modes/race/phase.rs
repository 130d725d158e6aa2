//! How far a race has come, and the stored form of that.

use std::time::Duration;

use cosweep_engine::Pos;
use cosweep_protocol::PlayerId;
use cosweep_protocol::results::MatchResult;

use crate::millis;
use crate::stored::format::StoredRacePhase;

pub(super) enum RacePhase {
    Waiting,
    Countdown {
        ends_at: Duration,
        opening: Pos,
    },
    /// Nobody has cleared the board yet.
    Racing,
    /// The race is won, and the others may still finish.
    Finishing {
        winner: PlayerId,
        ends_at: Duration,
    },
    Over(MatchResult),
}

impl RacePhase {
    /// The end of the countdown, or of the time to finish.
    pub fn time_limit(&self) -> Option<Duration> {
        match *self {
            Self::Countdown { ends_at, .. } | Self::Finishing { ends_at, .. } => Some(ends_at),
            Self::Waiting | Self::Racing | Self::Over(_) => None,
        }
    }
}

impl From<StoredRacePhase> for RacePhase {
    fn from(phase: StoredRacePhase) -> Self {
        match phase {
            StoredRacePhase::Waiting => Self::Waiting,
            StoredRacePhase::Countdown { ends_at_ms, opening } => Self::Countdown {
                ends_at: Duration::from_millis(ends_at_ms),
                opening: opening.into(),
            },
            StoredRacePhase::Racing => Self::Racing,
            StoredRacePhase::Finishing { winner, ends_at_ms } => Self::Finishing {
                winner: PlayerId(winner),
                ends_at: Duration::from_millis(ends_at_ms),
            },
            StoredRacePhase::Over(result) => Self::Over(result.into()),
        }
    }
}

impl From<&RacePhase> for StoredRacePhase {
    fn from(phase: &RacePhase) -> Self {
        match *phase {
            RacePhase::Waiting => Self::Waiting,
            RacePhase::Countdown { ends_at, opening } => {
                Self::Countdown { ends_at_ms: millis(ends_at), opening: opening.into() }
            }
            RacePhase::Racing => Self::Racing,
            RacePhase::Finishing { winner, ends_at } => {
                Self::Finishing { winner: winner.0, ends_at_ms: millis(ends_at) }
            }
            RacePhase::Over(ref result) => Self::Over(result.into()),
        }
    }
}
