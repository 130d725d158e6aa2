//! The settings that a game starts from. They are checked as they are made.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::cell_set::CellSet;
use crate::grid::{Grid, Pos, Size, WORD_BITS};
use crate::layout::Layout;

/// A standard board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    /// 9x9 with 10 mines.
    Beginner,
    /// 16x16 with 40 mines.
    Intermediate,
    /// 16 rows by 30 columns with 99 mines.
    Expert,
}

impl Preset {
    /// The preset with this size and number of mines, if there is one.
    pub fn of_shape(size: Size, mine_count: u32) -> Option<Self> {
        let presets = [Self::Beginner, Self::Intermediate, Self::Expert];
        presets.into_iter().find(|preset| preset.shape() == (size, mine_count))
    }

    /// The preset's size and number of mines.
    pub const fn shape(self) -> (Size, u32) {
        match self {
            Self::Beginner => (Size::new(9, 9), 10),
            Self::Intermediate => (Size::new(16, 16), 40),
            Self::Expert => (Size::new(16, 30), 99),
        }
    }
}

/// What the first reveal is promised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    /// The cell is not a mine.
    Safe,
    /// Nor are its neighbours, if the mines still fit on the rest of the board.
    #[default]
    Opening,
    /// An opening from which logic alone clears the board.
    NoGuess,
}

/// Why a game can't be set up as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum BoardError {
    #[error("a board must have 1 to {0} rows and 1 to {0} columns", Board::LONGEST_SIDE)]
    Size,
    #[error("a board needs at least two cells: a mine and a safe one")]
    SingleCell,
    #[error("a {0} board must have 1 to {most} mines", most = .0.area() - 1)]
    MineCount(Size),
    #[error(
        "a no-guess board needs at least {0} rows and {0} columns",
        Board::SHORTEST_NO_GUESS_SIDE
    )]
    NoGuessSize,
    #[error("a {0} no-guess board can have at most {most} mines", most = Board::most_no_guess_mines(*.0))]
    NoGuessMines(Size),
    #[error("a layout must have 1 to {0} rows and 1 to {0} columns", Board::LONGEST_LAYOUT_SIDE)]
    LayoutSize,
    #[error("row {row} of the layout has {found} cells, but the first has {expected}")]
    RaggedLayout { row: u32, found: usize, expected: u32 },
    #[error("the layout has {found:?} at {pos}; a cell is '*' or '.'")]
    LayoutCharacter { pos: Pos, found: char },
    #[error("a layout needs at least one safe cell")]
    NoSafeCell,
    #[error("only a given layout has a first cell")]
    FirstWithoutLayout,
    #[error("the first cell is off the {0} layout, whose rows and columns count from 1")]
    FirstOffBoard(Size),
    #[error("the first cell, at {0}, is a mine")]
    FirstOnMine(Pos),
    #[error("a game must have 1 to {} lives", Lives::MOST)]
    Lives,
}

/// A playable board: its size, and its mines or how to lay them.
#[derive(Clone)]
pub struct Board {
    pub(crate) size: Size,
    pub(crate) mine_count: u32,
    pub(crate) mines: Mines,
    first: Option<Pos>,
}

#[derive(Clone)]
pub(crate) enum Mines {
    Random(Start),
    Given(CellSet),
}

impl Board {
    /// The most rows or columns of a random board.
    pub const LONGEST_SIDE: u32 = 1000;
    /// The most rows or columns of a given layout, which has to fit in one request.
    pub const LONGEST_LAYOUT_SIDE: u32 = 500;

    /// The fewest rows or columns of a no-guess board. One mine can wall off a narrower one.
    pub const SHORTEST_NO_GUESS_SIDE: u32 = 5;

    /// The larger a board, the lower the density at which a no-guess layout is found in time.
    pub fn most_no_guess_mines(size: Size) -> u32 {
        let percent = match size.area() {
            ..=1024 => 36,
            1025..=10_000 => 28,
            _ => 22,
        };
        (size.area() * percent / 100) as u32
    }

    /// A board whose mines are laid at the first reveal.
    pub fn random(size: Size, mine_count: u32, start: Start) -> Result<Self, BoardError> {
        if !size.fits(Self::LONGEST_SIDE) {
            Err(BoardError::Size)
        } else if size.area() == 1 {
            Err(BoardError::SingleCell)
        } else if !(1..size.area()).contains(&(mine_count as usize)) {
            Err(BoardError::MineCount(size))
        } else if start == Start::NoGuess && size.rows.min(size.cols) < Self::SHORTEST_NO_GUESS_SIDE
        {
            Err(BoardError::NoGuessSize)
        } else if start == Start::NoGuess && mine_count > Self::most_no_guess_mines(size) {
            Err(BoardError::NoGuessMines(size))
        } else {
            Ok(Self { size, mine_count, mines: Mines::Random(start), first: None })
        }
    }

    /// A board played as given: rows of `*` for a mine and `.` for a safe cell.
    pub fn from_layout(rows: &[impl AsRef<str>]) -> Result<Self, BoardError> {
        let side = |length: usize| u32::try_from(length).unwrap_or(u32::MAX);
        let cols = rows.first().map_or(0, |row| row.as_ref().len());
        let size = Size::new(side(rows.len()), side(cols));
        if !size.fits(Self::LONGEST_LAYOUT_SIDE) {
            return Err(BoardError::LayoutSize);
        }
        let grid = Grid::new(size);
        let mut mines = CellSet::empty(grid);
        for (row, text) in (1..).zip(rows) {
            let text = text.as_ref();
            check_layout_row(row, text, size.cols)?;
            for (word, cells) in (grid.first_word(row)..).zip(text.as_bytes().chunks(WORD_BITS)) {
                mines[word] = mine_bits(cells);
            }
        }
        Self::given(size, mines)
    }

    /// A board with the mines of `layout`, which may be as large as a random board.
    pub fn of(layout: Layout) -> Result<Self, BoardError> {
        Self::given(layout.size(), layout.mines)
    }

    pub(crate) fn given(size: Size, mines: CellSet) -> Result<Self, BoardError> {
        let mine_count = mines.count();
        if mine_count as usize == size.area() {
            return Err(BoardError::NoSafeCell);
        }
        Ok(Self { size, mine_count, mines: Mines::Given(mines), first: None })
    }

    /// The same layout, with a safe cell that play is meant to start from.
    pub fn with_first(self, first: Pos) -> Result<Self, BoardError> {
        let Mines::Given(mines) = &self.mines else { return Err(BoardError::FirstWithoutLayout) };
        if !self.size.contains(first) {
            Err(BoardError::FirstOffBoard(self.size))
        } else if mines.contains(Grid::new(self.size).bit(first)) {
            Err(BoardError::FirstOnMine(first))
        } else {
            Ok(Self { first: Some(first), ..self })
        }
    }

    /// The cell that a given layout is meant to start from, if it names one.
    pub fn first(&self) -> Option<Pos> {
        self.first
    }

    /// Whether `text` is nothing but the `*` and `.` of a layout.
    pub fn is_layout_text(text: &str) -> bool {
        // Without an early exit, the loop is vectorised.
        text.bytes().fold(true, |all, cell| all & matches!(cell, b'*' | b'.'))
    }

    /// The board's dimensions.
    pub fn size(&self) -> Size {
        self.size
    }

    /// How many mines it has.
    pub fn mine_count(&self) -> u32 {
        self.mine_count
    }

    /// The rule for the first reveal, unless the layout was given.
    pub fn start(&self) -> Option<Start> {
        match self.mines {
            Mines::Random(start) => Some(start),
            Mines::Given(_) => None,
        }
    }
}

fn check_layout_row(row: u32, text: &str, cols: u32) -> Result<(), BoardError> {
    if !Board::is_layout_text(text)
        && let Some((col, found)) = (1..).zip(text.chars()).find(|(_, c)| !matches!(c, '*' | '.'))
    {
        return Err(BoardError::LayoutCharacter { pos: Pos::new(row, col), found });
    }
    if text.len() != cols as usize {
        return Err(BoardError::RaggedLayout { row, found: text.len(), expected: cols });
    }
    Ok(())
}

fn mine_bits(cells: &[u8]) -> u64 {
    cells.iter().rev().fold(0, |bits, &cell| bits << 1 | u64::from(cell == b'*'))
}

/// How many mines it takes to lose a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lives(u32);

impl Lives {
    /// The classic rule.
    pub const ONE: Self = Self(1);
    /// The most that a game can have.
    pub const MOST: u32 = 999;

    /// Checks that `count` is in range.
    pub fn new(count: u32) -> Result<Self, BoardError> {
        (1..=Self::MOST).contains(&count).then_some(Self(count)).ok_or(BoardError::Lives)
    }

    /// The number.
    pub const fn get(self) -> u32 {
        self.0
    }
}
