//! How a match ended: who won, each player's place, and whether it counts for a leaderboard.

use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::PlayerId;

/// The one result of a co-op game, a race or a duel.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct MatchResult {
    /// The id of a race or a duel, which is the same for everyone who took part.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub id: Option<Uuid>,
    /// How the match ended.
    pub ending: Ending,
    /// Every player of a race or a duel, best first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<Place>,
}

impl MatchResult {
    /// The result of a co-op game. Its players are one side, so it has no places.
    pub fn of_coop(ending: Ending) -> Self {
        Self { id: None, ending, places: Vec::new() }
    }

    /// The winner of a race or a duel, if it has one.
    pub fn winner(&self) -> Option<&Place> {
        self.places.iter().find(|place| place.outcome == Outcome::Won)
    }

    /// Where `player` finished in a race or a duel.
    pub fn place_of(&self, player: PlayerId) -> Option<&Place> {
        self.places.iter().find(|place| place.player == player)
    }

    /// What the match was for `player`, who took part in it. Co-op players all share one outcome.
    pub fn outcome_for(&self, player: Option<PlayerId>) -> Outcome {
        match (player.and_then(|player| self.place_of(player)), self.ending) {
            (Some(place), _) => place.outcome,
            (None, Ending::Cleared) => Outcome::Won,
            (None, Ending::Abandoned) => Outcome::Abandoned,
            (None, Ending::Mine | Ending::Score | Ending::Time | Ending::Forfeit) => Outcome::Lost,
        }
    }
}

/// One player's result in a race or a duel.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Place {
    /// The player's number in the room.
    pub player: PlayerId,
    /// Their name at the start.
    pub name: String,
    /// Their team, from 1, in a race between teams. Teammates share all that follows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<u8>,
    /// From 1. Players who did equally well share a place.
    pub place: u32,
    /// What the match was for them.
    pub outcome: Outcome,
    /// How their own game ended. In a duel this is how the match ended.
    pub ending: Ending,
    /// Safe cells opened in a race; mines found in a duel.
    pub score: u32,
    /// They took a hint.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub assisted: bool,
}

/// How a match, or one racer's game, ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// Every safe cell was opened.
    Cleared,
    /// A mine took the last life.
    Mine,
    /// The mines that were found decided a duel.
    Score,
    /// A racer's time ran out.
    Time,
    /// A player left, missed too many turns, or ended the match while behind.
    Forfeit,
    /// The host ended the game before it was decided.
    Abandoned,
}

/// What a match was for one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// Their side won.
    Won,
    /// Another side won, or the mines did.
    Lost,
    /// Their side did exactly as well as the others.
    Tied,
    /// Their game was ended before it was decided.
    Abandoned,
}

/// Why a game counts for no leaderboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Unranked {
    /// It was a race or a duel.
    Mode,
    /// Its mines had been played before, or came from a seed.
    Repeat,
    /// It was a daily board, and its day ended first.
    Late,
    /// Its layout was given.
    Layout,
    /// Its board wasn't a preset.
    CustomBoard,
    /// It had more than one life.
    Lives,
    /// The board wasn't cleared.
    NotWon,
    /// Someone took a hint.
    Hint,
    /// The game was paused.
    Paused,
    /// A bot made a move.
    Bot,
    /// The board's 3BV was below the least for its preset.
    TooEasy,
    /// The room or the server stores nothing.
    NotStored,
    /// Several seats played, but too few had an identity to tell a team from one person.
    NoIdentity,
    /// Release 0.1.0 didn't keep the reason, or a newer server has one that this client doesn't know.
    #[serde(other)]
    Unknown,
}
