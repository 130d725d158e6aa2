//! What the solver has to say to a player.

use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::RequestId;
use crate::game::At;

/// The fields of `hint`, as an event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Hint {
    /// The request that this answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
    /// The cell to reveal.
    pub at: At,
    /// Its chance of being a mine. Above 0, no cell is safe, and this is the best guess.
    pub risk: f64,
    /// The open cells that prove it safe.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub numbers: Vec<At>,
    /// The mines that they prove on the way.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mines: Vec<At>,
    /// The proof also takes the count of the mines that are left.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub needs_total: bool,
}

/// The fields of `review`, as an event.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Review {
    /// The request that this answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
    /// What the losing move took on.
    pub gamble: Gamble,
}

/// A move that wasn't certain to be safe.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Gamble {
    /// Its chance of a mine; for a chord, that of the riskiest cell.
    pub risk: f64,
    /// A cell that was safe. Absent if none was, and the guess was forced.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub safe: Option<At>,
}
