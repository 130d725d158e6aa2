//! A tournament as it is stored, and as it is live again.

use cosweep_protocol::PlayerId;
use cosweep_protocol::tournament::RoundResult;

use super::format::{StoredRound, StoredRoundResult, StoredTournament};
use crate::side::Entrant;
use crate::tournament::{PlayedRound, Tournament};

impl From<&Tournament> for StoredTournament {
    fn from(Tournament { id, entrants, past }: &Tournament) -> Self {
        let round = |round: &PlayedRound| StoredRound {
            race: round.race,
            results: round.results.iter().map(|(player, &it)| (player.0, it.into())).collect(),
        };
        Self {
            id: *id,
            entrants: entrants.values().map(Into::into).collect(),
            past: past.iter().map(round).collect(),
        }
    }
}

impl From<StoredTournament> for Tournament {
    fn from(StoredTournament { id, entrants, past }: StoredTournament) -> Self {
        let round = |StoredRound { race, results }| PlayedRound {
            race,
            results: results
                .into_iter()
                .map(|(player, it)| (PlayerId(player), it.into()))
                .collect(),
        };
        Self {
            id,
            entrants: entrants.into_iter().map(Entrant::from).map(|it| (it.player, it)).collect(),
            past: past.into_iter().map(round).collect(),
        }
    }
}

impl From<RoundResult> for StoredRoundResult {
    fn from(result: RoundResult) -> Self {
        Self {
            points: result.points,
            outcome: result.outcome.map(Into::into),
            is_bye: result.bye,
            is_forfeit: result.forfeit,
            place: result.place,
            time_ms: result.time_ms,
            opponent: result.opponent.map(|player| player.0),
            had_first_turn: result.first_turn,
            mines_found: result.mines_found,
            recording: result.recording,
        }
    }
}

impl From<StoredRoundResult> for RoundResult {
    fn from(result: StoredRoundResult) -> Self {
        Self {
            points: result.points,
            outcome: result.outcome.map(Into::into),
            bye: result.is_bye,
            forfeit: result.is_forfeit,
            place: result.place,
            time_ms: result.time_ms,
            opponent: result.opponent.map(PlayerId),
            first_turn: result.had_first_turn,
            mines_found: result.mines_found,
            recording: result.recording,
        }
    }
}
