//! The one encoding of cells, for snapshots and diffs alike.

use std::iter;
use std::ops::Range;

use crate::cell_set::stretches;
use crate::grid::{Bit, Grid, Pos, WORD_BITS};

/// Cells side by side in one row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    /// The leftmost cell.
    pub start: Pos,
    /// A [glyph](crate::Cell::glyph) for each cell.
    pub text: String,
}

/// Repeating this many cells costs about as much as starting a run. Bridging such gaps keeps any
/// pattern of cells below 1.2 bytes of JSON per cell of the board.
const LONGEST_GAP: usize = 12;

/// Spans in reading order that cover `cells`. Each begins and ends on one, in the same row.
pub(crate) fn spans(
    grid: Grid,
    words: Range<usize>,
    cells: impl Fn(usize) -> u64,
) -> impl Iterator<Item = Range<Bit>> {
    let mut stretches = words.flat_map(move |word| stretches(word, cells(word))).peekable();
    iter::from_fn(move || {
        let mut span = stretches.next()?;
        let row_end = grid.first_word(grid.pos(span.start).row + 1) * WORD_BITS;
        while let Some(next) =
            stretches.next_if(|next| next.start < row_end && next.start - span.end <= LONGEST_GAP)
        {
            span.end = next.end;
        }
        Some(span)
    })
}

/// The part of `span` that lies in `word`, as a mask. They must overlap.
pub(crate) fn within(span: &Range<Bit>, word: usize) -> u64 {
    let (first, end) = (word * WORD_BITS, (word + 1) * WORD_BITS);
    u64::MAX << span.start.saturating_sub(first) & u64::MAX >> end.saturating_sub(span.end)
}
