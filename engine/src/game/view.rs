//! What the players see of a game.

use std::ops::Range;

use super::{Game, Mine, Status};
use crate::cell::{Cell, Mark};
use crate::cell_set::bits;
use crate::grid::{Bit, Pos, WORD_BITS};
use crate::runs::{self, Run};

impl Game {
    /// What the players see at `pos`, if it is on the board.
    pub fn cell(&self, pos: Pos) -> Option<Cell> {
        self.size().contains(pos).then(|| self.cell_at(self.grid.bit(pos)))
    }

    pub(super) fn cell_at(&self, bit: Bit) -> Cell {
        let is_mine = self.field.mines.contains(bit);
        match (self.closed.contains(bit), is_mine) {
            (false, false) => return Cell::Open(self.field.mines_around(bit)),
            (false, true) => return if self.mine == Mine::Prize { Cell::FLAG } else { Cell::Hit },
            (true, _) => {}
        }
        let shown = if self.shows_all() { self.status } else { Status::Playing };
        match (shown, is_mine, self.flags.contains(bit)) {
            (Status::Lost, true, false) => Cell::Mine,
            (Status::Lost, false, true) => Cell::WrongFlag,
            (Status::Won, ..) | (.., true) => Cell::FLAG,
            _ if self.questions.contains(bit) => Cell::Closed(Mark::Question),
            _ => Cell::UNTOUCHED,
        }
    }

    /// Runs that cover every cell but the untouched ones.
    pub fn snapshot(&self) -> impl Iterator<Item = Run> {
        let open = self.closed.complement(self.grid);
        let touched = move |word: usize| {
            open[word] | self.flags[word] | self.questions[word] | self.exposed_by_the_end(word)
        };
        self.runs(self.grid.words(), touched)
    }

    pub(super) fn runs(
        &self,
        words: Range<usize>,
        cells: impl Fn(usize) -> u64,
    ) -> impl Iterator<Item = Run> {
        runs::spans(self.grid, words, cells)
            .map(|span| Run { start: self.grid.pos(span.start), text: self.text(span) })
    }

    fn text(&self, span: Range<Bit>) -> String {
        // Numbers are written eight at a time, and only the other cells are looked at one by one.
        let zero = Cell::Open(0).glyph();
        let mut text = vec![zero; span.len() + 7];
        for word in span.start / WORD_BITS..span.end.div_ceil(WORD_BITS) {
            let cells = runs::within(&span, word);
            let others = cells & (self.closed[word] | self.field.mines[word]);
            let mut numbered = cells & !others & !self.field.blank[word];
            if numbered != 0 {
                let numbers = self.field.numbers(word);
                while numbered != 0 {
                    let offset = numbered.trailing_zeros() as usize;
                    let glyphs = numbers.eight_from(offset).map(|number| zero + number);
                    text[word * WORD_BITS + offset - span.start..][..8].copy_from_slice(&glyphs);
                    numbered &= !(0xff << offset);
                }
            }
            for bit in bits(word, others) {
                text[bit - span.start] = self.cell_at(bit).glyph();
            }
        }
        text.truncate(span.len());
        String::from_utf8(text).expect("glyphs are ASCII")
    }
}
