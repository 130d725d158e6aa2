//! Holds replayed grids against an answer file, as a judge would.

use std::fmt::Write;

use cosweep::Lines;
use cosweep_protocol::text::{is_invisible, printable};
use cosweep_protocol::{Pos, Size};

use crate::failure::Failure;
use crate::source::Source;

/// Larger grids are shown only around their first difference.
const SHOWN: Size = Size::new(40, 56);

const LONE_ZERO: &str = "\
The only difference is a clicked 0 that no other 0 touches, which the answer leaves closed.
The C++ solution that circulates with this problem has that fault; the statement opens the cell.";

pub enum Verdict {
    Accepted { cases: u64 },
    WrongAnswer(String),
    PresentationError(String),
}

pub struct Judge {
    answer: Source,
    lines: Lines,
    /// Cells that were read with one grid but belong to the next.
    surplus: String,
    cases: u64,
    first_difference: Option<String>,
    lone_zeros: u64,
    /// Once the grids differ in any other way, they may be out of step, so comparing stops.
    differs_otherwise: bool,
    first_slip: Option<String>,
}

impl Judge {
    pub fn new(answer: &Source) -> Result<Self, Failure> {
        Ok(Self {
            answer: answer.clone(),
            lines: answer.open()?,
            surplus: String::new(),
            cases: 0,
            first_difference: None,
            lone_zeros: 0,
            differs_otherwise: false,
            first_slip: None,
        })
    }

    /// Compares the next grid: `cells` in reading order, after a reveal at `click`.
    pub fn compare(&mut self, cells: &[u8], size: Size, click: Pos) -> Result<(), Failure> {
        self.cases += 1;
        if self.differs_otherwise {
            return Ok(());
        }
        let (expected, rows) = self.read_grid(size)?;
        if expected.as_bytes() == cells {
            return Ok(());
        }
        let is_lone_zero = differs_by_lone_zero(cells, expected.as_bytes(), size.index(click));
        self.lone_zeros += u64::from(is_lone_zero);
        self.differs_otherwise = !is_lone_zero;
        let case = self.cases;
        match &mut self.first_difference {
            Some(report) if !is_lone_zero => _ = write!(report, "\nCase {case} differs too."),
            Some(_) => {}
            None if expected.is_empty() => {
                self.first_difference =
                    Some(format!("in case {case}: {} ends before it", self.answer));
            }
            None => {
                self.first_difference =
                    Some(format!("in case {case}, {}", side_by_side(cells, size, &rows)));
            }
        }
        Ok(())
    }

    /// Takes a grid's worth of cells however they are laid out, and notes where the layout slips.
    /// Also returns the rows as the file has them, up to its next empty line.
    fn read_grid(&mut self, size: Size) -> Result<(String, Vec<String>), Failure> {
        let (mut cells, mut rows) = (std::mem::take(&mut self.surplus), Vec::new());
        let (mut gaps_due, mut is_broken_off) = (u8::from(self.cases > 1), false);
        while cells.len() < size.area() && self.advance()? {
            let line = self.lines.text();
            let row: String = if line.contains(is_invisible) {
                line.replace(is_invisible, "")
            } else {
                line.into()
            };
            let slip = match (row.len(), gaps_due) {
                (length, _) if length != line.len() => Some("has extra white space"),
                (0, 0) => Some("is an extra empty line"),
                (0, _) => None,
                (_, 1) => Some("should follow an empty line"),
                (length, _) => (length != size.cols as usize).then_some("isn't one whole row"),
            };
            slip.inspect(|slip| self.note_slip(slip));
            gaps_due = 0;
            is_broken_off |= row.is_empty() && !rows.is_empty();
            cells.push_str(&row);
            rows.extend((!row.is_empty() && !is_broken_off).then_some(row));
        }
        self.surplus = cells.split_off(cells.ceil_char_boundary(size.area()));
        Ok((cells, rows))
    }

    fn advance(&mut self) -> Result<bool, Failure> {
        self.lines.advance().map_err(|error| {
            Failure::Input(format!("{}, line {}: {error}", self.answer, self.lines.number()))
        })
    }

    fn note_slip(&mut self, slip: &str) {
        let (line, answer) = (self.lines.number(), &self.answer);
        self.first_slip.get_or_insert_with(|| format!("line {line} of {answer} {slip}"));
    }

    pub fn verdict(mut self) -> Result<Verdict, Failure> {
        let mut goes_on = !self.surplus.is_empty();
        while !self.differs_otherwise && !goes_on && self.advance()? {
            goes_on = !self.lines.text().chars().all(is_invisible);
            self.note_slip("is an empty line after the last case");
        }
        let Self { answer, cases, lone_zeros, differs_otherwise, .. } = self;
        let excess = format!("{answer} goes on after case {cases}, the last of the input");
        Ok(match (self.first_difference, self.first_slip) {
            (Some(report), _) if differs_otherwise => Verdict::WrongAnswer(report),
            (Some(report), _) if goes_on => {
                Verdict::WrongAnswer(format!("{report}\nAlso, {excess}."))
            }
            (Some(report), _) => Verdict::WrongAnswer(format!(
                "{report}\n{LONE_ZERO}\nIt affects {lone_zeros} of {cases} cases."
            )),
            (None, _) if goes_on => {
                Verdict::WrongAnswer(format!("in case {}: {excess}", cases + 1))
            }
            (None, Some(slip)) => Verdict::PresentationError(slip),
            (None, None) => Verdict::Accepted { cases },
        })
    }
}

fn differs_by_lone_zero(cells: &[u8], expected: &[u8], click: usize) -> bool {
    let mut as_the_fault_leaves_it = cells.to_vec();
    as_the_fault_leaves_it[click] = b'#';
    cells[click] == b'0'
        && !as_the_fault_leaves_it.contains(&b'0')
        && as_the_fault_leaves_it == expected
}

fn side_by_side(cells: &[u8], size: Size, expected: &[String]) -> String {
    let replayed: Vec<_> = cells.chunks(size.cols as usize).map(String::from_utf8_lossy).collect();
    let pair = |row: usize| (expected.get(row).map_or("", String::as_str), &*replayed[row]);
    let row = (0..replayed.len()).find(|&row| pair(row).0 != pair(row).1).unwrap_or(0);
    let col = pair(row).0.chars().zip(pair(row).1.chars()).take_while(|(a, b)| a == b).count();

    let window = |at: usize, shown: u32, length: u32| {
        let (shown, length) = (shown.min(length) as usize, length as usize);
        let first = at.saturating_sub(shown / 2).min(length - shown);
        first..first + shown
    };
    let (rows, cols) = (window(row, SHOWN.rows, size.rows), window(col, SHOWN.cols, size.cols));
    let excerpt = |text: &str| {
        // One cell more at the right edge shows a row that is too long.
        let length = cols.len() + usize::from(cols.end == size.cols as usize);
        printable(&text.chars().skip(cols.start).take(length).collect::<String>()).into_owned()
    };
    let width = cols.len().max("expected".len()) + 3;
    let mut report = format!("first at {}", Pos::new(row as u32 + 1, col as u32 + 1));
    if cols.len() < size.cols as usize {
        _ = write!(report, " (showing columns {} to {})", cols.start + 1, cols.end);
    }
    _ = write!(report, "\n     {:width$}replayed", "expected");
    for row in rows {
        let (expected, replayed) = pair(row);
        let mark = if expected == replayed { "" } else { "  <" };
        _ = write!(
            report,
            "\n{:3}  {:width$}{}{mark}",
            row + 1,
            excerpt(expected),
            excerpt(replayed)
        );
    }
    report
}
