//! The rules again, a character and a cell at a time, to hold the engine against.

use cosweep_engine::{Bbbv, Mark, Move, Status};

type At = (usize, usize);

#[derive(Clone)]
pub struct Model {
    mines: Vec<Vec<bool>>,
    pub shown: Vec<Vec<char>>,
    pub lives: u32,
    pub status: Status,
}

impl Model {
    pub fn new(layout: &[String], lives: u32) -> Self {
        Self {
            mines: layout.iter().map(|row| row.chars().map(|c| c == '*').collect()).collect(),
            shown: layout.iter().map(|row| vec!['#'; row.len()]).collect(),
            lives,
            status: Status::Ready,
        }
    }

    pub fn is_mine(&self, (row, col): At) -> bool {
        self.mines[row][col]
    }

    fn all(&self) -> Vec<At> {
        let cols = self.mines[0].len();
        (0..self.mines.len() * cols).map(|index| (index / cols, index % cols)).collect()
    }

    fn around(&self, (row, col): At) -> Vec<At> {
        let mut cells = Vec::new();
        for r in row.saturating_sub(1)..(row + 2).min(self.mines.len()) {
            for c in col.saturating_sub(1)..(col + 2).min(self.mines[0].len()) {
                cells.extend(((r, c) != (row, col)).then_some((r, c)));
            }
        }
        cells
    }

    fn digit(&self, at: At, counts: impl Fn(At) -> bool) -> char {
        let count = self.around(at).into_iter().filter(|&near| counts(near)).count();
        char::from_digit(count as u32, 10).unwrap()
    }

    fn number(&self, at: At) -> char {
        self.digit(at, |near| self.is_mine(near))
    }

    pub fn play(&mut self, at: At, action: Move) {
        let shown = self.shown[at.0][at.1];
        match action {
            Move::Reveal => self.reveal(at),
            Move::Chord if shown == self.digit(at, |(r, c)| "FX".contains(self.shown[r][c])) => {
                self.around(at).into_iter().for_each(|near| self.reveal(near));
            }
            Move::Mark(mark) if "#F?".contains(shown) => {
                self.shown[at.0][at.1] = match mark {
                    Mark::Flag => 'F',
                    Mark::Question => '?',
                    Mark::None => '#',
                };
            }
            _ => {}
        }
        self.judge();
    }

    fn reveal(&mut self, at: At) {
        if !"#?".contains(self.shown[at.0][at.1]) {
            return;
        }
        self.status = Status::Playing;
        let shown = if self.is_mine(at) { 'X' } else { self.number(at) };
        self.shown[at.0][at.1] = shown;
        match shown {
            'X' => self.lives = self.lives.saturating_sub(1),
            '0' => self.around(at).into_iter().for_each(|near| self.reveal(near)),
            _ => {}
        }
    }

    fn judge(&mut self) {
        let is_done = |at: At| self.is_mine(at) || self.shown[at.0][at.1].is_ascii_digit();
        if self.lives == 0 {
            self.status = Status::Lost;
        } else if self.all().into_iter().all(is_done) {
            self.status = Status::Won;
        }
        for (row, col) in self.all() {
            self.shown[row][col] = match (self.status, self.mines[row][col], self.shown[row][col]) {
                (Status::Won, true, '#' | '?') => 'F',
                (Status::Lost, true, '#' | '?') => '*',
                (Status::Lost, false, 'F') => '!',
                (.., shown) => shown,
            };
        }
    }

    pub fn count(&self, glyphs: &str) -> usize {
        self.shown.iter().flatten().filter(|&&glyph| glyphs.contains(glyph)).count()
    }

    pub fn mines_left(&self) -> i32 {
        self.mines.iter().flatten().filter(|&&mine| mine).count() as i32 - self.count("F!X") as i32
    }

    /// Counts the clicks of a perfect player, who takes the zeros first. A click is solved if the
    /// real game has opened the clicked cell, and every zero that the click opens.
    pub fn bbbv(&self) -> Bbbv {
        let mut perfect = self.clone();
        perfect.shown.iter_mut().for_each(|row| row.fill('#'));
        let mut safe: Vec<At> = self.all().into_iter().filter(|&at| !self.is_mine(at)).collect();
        safe.sort_by_cached_key(|&at| self.number(at));
        let mut bbbv = Bbbv::default();
        for (row, col) in safe {
            if perfect.shown[row][col] == '#' {
                let missed_before = self.zeros_missed(&perfect);
                perfect.reveal((row, col));
                let is_open = self.shown[row][col].is_ascii_digit();
                bbbv.total += 1;
                bbbv.solved += u32::from(is_open && self.zeros_missed(&perfect) == missed_before);
            }
        }
        bbbv
    }

    /// How many zeros `other` shows that this game doesn't.
    fn zeros_missed(&self, other: &Self) -> usize {
        let cells = self.shown.iter().flatten().zip(other.shown.iter().flatten());
        cells.filter(|&(&here, &there)| there == '0' && here != '0').count()
    }
}
