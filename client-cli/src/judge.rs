//! Reads judge input: a count, then for each case a click and the rows of its board.

use cosweep_protocol::text::is_invisible;
use cosweep_protocol::{Board, Pos, Size};

use crate::Lines;

/// What is wrong with the input, and at which line and case.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Fault(String);

/// A board, and a safe cell on it to reveal.
pub struct Case {
    /// On the board, and not a mine.
    pub click: Pos,
    /// Rows of `*` and `.`.
    pub layout: Vec<String>,
}

/// As it stands in an input, after the count.
impl std::fmt::Display for Case {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(f, "{} {}", self.click.row, self.click.col)?;
        self.layout.iter().try_for_each(|row| writeln!(f, "{row}"))
    }
}

/// The cases of one input, read as they are asked for.
pub struct Cases {
    lines: Lines,
    /// How much of the current line has been taken.
    taken: usize,
    size: Size,
    announced: u64,
    /// The case being read, from 1.
    number: u64,
}

impl Cases {
    /// Reads the count at the start of `lines`. Each board must have `size`.
    pub fn new(lines: Lines, size: Size) -> Result<Self, Fault> {
        let mut cases = Self { lines, taken: 0, size, announced: 0, number: 0 };
        let count = cases.integer("the number of cases")?;
        cases.announced =
            count.try_into().map_err(|_| cases.fault("the number of cases is negative"))?;
        Ok(cases)
    }

    /// How many cases the input says that it has.
    pub fn announced(&self) -> u64 {
        self.announced
    }

    /// The next case, or `None` where the input rightly ends.
    pub fn read(&mut self) -> Result<Option<Case>, Fault> {
        let has_more = self.skip_blanks()?;
        if has_more && self.number > 0 && self.rest().starts_with(['*', '.']) {
            let rows = self.size.rows;
            return Err(self.fault(format!(
                "the board goes on after {rows} rows, or the next case lacks its click"
            )));
        }
        self.number += 1;
        let announced = self.announced;
        match (has_more, self.number <= announced) {
            (true, true) => self.case().map(Some),
            (false, false) => Ok(None),
            (true, false) => Err(self.fault(format!(
                "the case count is {announced}, but the input goes on with {}",
                quoted(self.rest())
            ))),
            (false, true) => {
                Err(self.fault(format!("the case count is {announced}, but the input ends here")))
            }
        }
    }

    fn case(&mut self) -> Result<Case, Fault> {
        let size = self.size;
        if !size.fits(Board::LONGEST_LAYOUT_SIDE) {
            let side = Board::LONGEST_LAYOUT_SIDE;
            return Err(self
                .fault(format!("a {size} board is too large to send; the most is {side}x{side}")));
        }
        let (row, col) = (self.integer("the click's row")?, self.integer("the click's column")?);
        let click_line = self.lines.number();
        // The rows come first: if the size is wrong, they say so better than the click would.
        let layout = (1..=size.rows).map(|row| self.row(row)).collect::<Result<Vec<_>, _>>()?;
        let click = Pos::new(row.try_into().unwrap_or(0), col.try_into().unwrap_or(0));
        let fault = if !size.contains(click) {
            format!("off the {size} board; rows and columns count from 1")
        } else if layout[row as usize - 1].as_bytes()[col as usize - 1] == b'*' {
            "on a mine".to_owned()
        } else {
            return Ok(Case { click, layout });
        };
        Err(self.fault_at(click_line, format!("the click at row {row}, column {col} is {fault}")))
    }

    fn row(&mut self, row: u32) -> Result<String, Fault> {
        let Size { rows, cols } = self.size;
        let is_numbers = |text: &str| text.chars().all(|c| c.is_ascii_digit() || is_invisible(c));
        if !self.skip_blanks()? || is_numbers(self.rest()) {
            return Err(self.fault(match row {
                1 if !self.rest().is_empty() => {
                    format!("expected the board's first row, found {}", quoted(self.rest()))
                }
                _ => format!("a row is missing: the board has {} rows, not {rows}", row - 1),
            }));
        }
        let mut cells = self.rest().to_owned();
        self.taken = self.lines.text().len();
        if !Board::is_layout_text(&cells) {
            cells.retain(|c| !is_invisible(c));
            if let Some((col, stray)) =
                (1..).zip(cells.chars()).find(|(_, c)| !matches!(c, '*' | '.'))
            {
                let pos = Pos::new(row, col);
                return Err(
                    self.fault(format!("stray character {stray:?} at {pos}; a cell is '*' or '.'"))
                );
            }
        }
        if cells.len() != cols as usize {
            let hint = if (self.number, row) == (1, 1) { "; --size sets another size" } else { "" };
            return Err(
                self.fault(format!("row {row} has {} cells, not {cols}{hint}", cells.len()))
            );
        }
        Ok(cells)
    }

    fn integer(&mut self, what: &str) -> Result<i64, Fault> {
        if !self.skip_blanks()? {
            return Err(self.fault(format!("the input ends before {what}")));
        }
        let rest = self.rest();
        let word = rest.split(is_invisible).next().unwrap_or(rest);
        let Ok(integer) = word.parse() else {
            let lacks_count = self.number == 1 && Board::is_layout_text(word);
            let hint = if lacks_count {
                "; the input starts with the number of cases, then a click"
            } else {
                ""
            };
            return Err(self.fault(format!("expected {what}, found {}{hint}", quoted(word))));
        };
        self.taken += word.len();
        Ok(integer)
    }

    fn rest(&self) -> &str {
        &self.lines.text()[self.taken..]
    }

    /// Moves to the next character that isn't blank, and returns whether there is one.
    fn skip_blanks(&mut self) -> Result<bool, Fault> {
        loop {
            if let Some(start) = self.rest().find(|c| !is_invisible(c)) {
                self.taken += start;
                return Ok(true);
            }
            self.taken = 0;
            if !self.lines.advance().map_err(|error| self.fault(error))? {
                return Ok(false);
            }
        }
    }

    fn fault(&self, cause: impl std::fmt::Display) -> Fault {
        self.fault_at(self.lines.number(), cause)
    }

    fn fault_at(&self, line: u64, cause: impl std::fmt::Display) -> Fault {
        let case = if self.number == 0 { String::new() } else { format!(", case {}", self.number) };
        Fault(format!("line {line}{case}: {cause}"))
    }
}

/// The start of `text`, with anything invisible spelled out.
fn quoted(text: &str) -> String {
    format!("{:?}", format!("{:.32}", text.trim_end()))
}
