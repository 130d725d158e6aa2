//! Medians over rounds, and ratios within them.

use std::fmt;

use crate::server::Contender;

/// What was measured, with its unit, and the value.
pub type Figures = Vec<(&'static str, f64)>;

/// Each contender's figures, round by round.
pub struct Table(Vec<(Contender, Vec<Figures>)>);

impl Table {
    pub fn new(contenders: &[Contender]) -> Self {
        Self(contenders.iter().map(|&contender| (contender, Vec::new())).collect())
    }

    pub fn add(&mut self, contender: Contender, figures: Figures) {
        if let Some((_, rounds)) = self.0.iter_mut().find(|row| row.0 == contender) {
            rounds.push(figures);
        }
    }
}

/// A cell is the median, then the median of the ratios to the yardstick in the same round.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Only some contenders have the last figure.
        let Some(longest) = self.0.iter().map(|row| &row.1[0]).max_by_key(|it| it.len()) else {
            return Ok(());
        };
        let names: Vec<_> = longest.iter().map(|figure| figure.0).collect();
        writeln!(f, "| | {} |\n|{}", names.join(" | "), "---|".repeat(names.len() + 1))?;
        // Without a peer, PostgreSQL is compared with SQLite, and a hop with none.
        let is_on_postgres = self.0.iter().any(|row| row.0 == Contender::Postgres);
        let peer = self.0.iter().find(|row| row.0.is_yardstick());
        let yardstick = peer.or(self.0.first().filter(|_| is_on_postgres));
        for (contender, rounds) in &self.0 {
            write!(f, "| {contender} |")?;
            for column in 0..rounds[0].len() {
                write!(f, " {}", three_digits(median(rounds.iter().map(|round| round[column].1))))?;
                let is_comparable =
                    |row: &&(_, Vec<Figures>)| row.0 != *contender && column < row.1[0].len();
                if let Some((_, theirs)) = yardstick.filter(is_comparable) {
                    let pairs = rounds.iter().zip(theirs);
                    let ratio =
                        median(pairs.map(|(ours, theirs)| ours[column].1 / theirs[column].1));
                    write!(f, " ({ratio:.2}x)")?;
                }
                write!(f, " |")?;
            }
            writeln!(f, "{}", " |".repeat(names.len() - rounds[0].len()))?;
        }
        Ok(())
    }
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}

fn three_digits(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 3.0) as usize;
    format!("{value:.decimals$}")
}
