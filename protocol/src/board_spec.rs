//! A board as a request describes it.

use cosweep_engine::{Board, Pos, Preset, Size, Start};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{ErrorCode, Mode, Refusal, Whole};

/// One of: `preset`; `rows`, `cols` and `mines`; `layout`; `challenge`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "an object")]
pub struct BoardSpec {
    /// A standard board.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preset: Option<Preset>,
    /// From 1 to 1000.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<Whole>,
    /// From 1 to 1000.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cols: Option<Whole>,
    /// At least one, and fewer than there are cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mines: Option<Whole>,
    /// If absent: `opening` in co-op, `safe` in a duel, and in a race `no_guess` where the board
    /// allows it. A layout ignores it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Start>,
    /// Up to 500 rows of up to 500 cells: `*` for a mine, `.` for a safe cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layout: Option<Vec<String>>,
    /// The row and column of a safe cell of the layout. A race opens there, and co-op shows it as
    /// the place to start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first: Option<[Whole; 2]>,
    /// Only in `create`, with a preset or a size: the same seed always gives the same mines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// Only in `create`, and on its own: the recording whose board is to be played again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub challenge: Option<Uuid>,
}

impl BoardSpec {
    /// A standard board.
    pub fn preset(preset: Preset) -> Self {
        Self { preset: Some(preset), ..Self::default() }
    }

    /// A random board of any size.
    pub fn custom(size: Size, mines: u32) -> Self {
        let [rows, cols, mines] = [size.rows, size.cols, mines].map(|number| Some(Whole(number)));
        Self { rows, cols, mines, ..Self::default() }
    }

    /// A board played as given.
    pub fn layout(rows: Vec<String>) -> Self {
        Self { layout: Some(rows), ..Self::default() }
    }

    /// How many cells the board has, if it can be played. This checks nothing, and so is cheap.
    pub fn area(&self) -> usize {
        let side =
            |side: Option<Whole>| side.map_or(0, |side| side.0.min(Board::LONGEST_SIDE) as usize);
        match (self.preset, &self.layout) {
            (Some(preset), _) => preset.shape().0.area(),
            (_, Some(rows)) => rows.iter().map(String::len).sum(),
            _ => side(self.rows) * side(self.cols),
        }
    }

    /// The board that this describes, if it can be played.
    pub fn to_board(&self, mode: Mode) -> Result<Board, Refusal> {
        if self.seed.is_some() || self.challenge.is_some() {
            let rule = "a seed or a challenge can only be the first board of a new room";
            return Err(Refusal::new(ErrorCode::BadBoard, rule));
        }
        let board = self.board_without_first(mode)?;
        let Some([row, col]) = self.first else { return Ok(board) };
        Ok(board.with_first(Pos::new(row.0, col.0))?)
    }

    fn board_without_first(&self, mode: Mode) -> Result<Board, Refusal> {
        let (size, mines) = match (self.preset, [self.rows, self.cols, self.mines], &self.layout) {
            (Some(preset), [None, None, None], None) => preset.shape(),
            (None, [Some(rows), Some(cols), Some(mines)], None) => {
                (Size::new(rows.0, cols.0), mines.0)
            }
            (None, [None, None, None], Some(rows)) => return Ok(Board::from_layout(rows)?),
            _ => {
                let forms = "a board needs a preset, or rows, cols and mines, or a layout";
                return Err(Refusal::new(ErrorCode::BadBoard, forms));
            }
        };
        let with = |start| Board::random(size, mines, start);
        Ok(match (self.start, mode) {
            (Some(start), _) => with(start),
            (None, Mode::Coop) => with(Start::Opening),
            (None, Mode::Race) => with(Start::NoGuess).or_else(|_| with(Start::Opening)),
            // An opening would hand the second player its mines.
            (None, Mode::Duel) => with(Start::Safe),
        }?)
    }
}
