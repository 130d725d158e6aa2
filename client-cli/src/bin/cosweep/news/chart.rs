//! A bar chart of a player's progress, as lines of text.

use cosweep_protocol::statistics::Period;

use super::date;

/// The columns for the figures beside the chart.
const AXIS_WIDTH: usize = 9;
const WIDEST_BAR: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Time,
    Speed,
    Efficiency,
    WinRate,
}

impl Measure {
    pub const ALL: [Self; 4] = [Self::Time, Self::Speed, Self::Efficiency, Self::WinRate];

    /// The time, unless too few games have one.
    pub fn usual_for(periods: &[Period]) -> Self {
        if periods.iter().filter(|it| it.mean.is_some()).count() > 1 {
            Self::Time
        } else {
            Self::WinRate
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Time => "Time",
            Self::Speed => "3BV/s",
            Self::Efficiency => "Efficiency",
            Self::WinRate => "Win rate",
        }
    }

    fn of(self, period: &Period) -> Option<f64> {
        Some(match self {
            Self::Time => period.mean?.time_ms as f64 / 1e3,
            Self::Speed => period.mean?.bbbv_per_s,
            Self::Efficiency => 100.0 * period.mean?.efficiency,
            Self::WinRate => 100.0 * period.wins as f64 / period.games.max(1) as f64,
        })
    }

    fn format(self, value: f64) -> String {
        match self {
            Self::Time => format!("{value:.1} s"),
            Self::Speed => format!("{value:.2}"),
            Self::Efficiency | Self::WinRate => format!("{value:.0}%"),
        }
    }
}

/// A bar for each period that has `measure`, from zero, and a last line with the dates. It is empty
/// unless there are two bars to compare.
pub fn lines(periods: &[Period], measure: Measure, width: usize, height: usize) -> Vec<String> {
    let space = width.saturating_sub(AXIS_WIDTH + 2);
    let bars: Vec<_> =
        periods.iter().filter_map(|it| Some((it.finished, measure.of(it)?))).collect();
    let bars = &bars[bars.len().saturating_sub(space)..];
    let ([(first, _), .., (last, _)], rows @ 1..) = (bars, height.saturating_sub(1)) else {
        return Vec::new();
    };
    let highest = bars.iter().map(|&(_, value)| value).fold(0.0, f64::max);
    let bar_width = (space / bars.len()).min(WIDEST_BAR);
    let line = |row: usize| {
        let figure = match row {
            _ if row == rows - 1 => measure.format(highest),
            0 => "0".to_owned(),
            _ => String::new(),
        };
        let part = |&(_, value): &(u64, f64)| {
            let half_rows = (value / highest * 2.0 * rows as f64).ceil() as usize;
            let symbol = [" ", "▄", "█"][half_rows.saturating_sub(2 * row).min(2)];
            format!("{:bar_width$}", symbol.repeat((bar_width - 1).max(1)))
        };
        format!("{figure:>AXIS_WIDTH$} │{}", bars.iter().map(part).collect::<String>())
    };
    let [first, last] = [first, last].map(|&time| date(time).to_string());
    let span = if first == last { first } else { format!("{first} to {last}") };
    let dates = format!("{:AXIS_WIDTH$}  {span}", "");
    (0..rows).rev().map(line).chain([dates]).collect()
}
