//! A day in UTC.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use cosweep_protocol::{ErrorCode, Refusal};
use jiff::Span;
use jiff::civil::{Date, date};

use crate::store::Value;

const FIRST_DAY: Date = date(1970, 1, 1);
const SECONDS_PER_DAY: u64 = 24 * 60 * 60;

/// Counts the days since 1970. As text it is a date, such as `2027-01-31`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Day(pub i64);

impl Day {
    pub fn at(unix_time: Duration) -> Self {
        Self((unix_time.as_secs() / SECONDS_PER_DAY) as i64)
    }

    /// How long it lasts after `unix_time`.
    pub fn time_left(self, unix_time: Duration) -> Duration {
        let days_to_end = u64::try_from(self.0 + 1).unwrap_or(0);
        Duration::from_secs(days_to_end * SECONDS_PER_DAY).saturating_sub(unix_time)
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        FIRST_DAY.saturating_add(Span::new().days(self.0)).fmt(f)
    }
}

impl FromStr for Day {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let date = Date::strptime("%F", text).map_err(|_| {
            Refusal::new(ErrorCode::BadRequest, "a day must be a date, as in 2027-01-31")
        })?;
        Ok(Self((date - FIRST_DAY).get_days().into()))
    }
}

impl From<Day> for Value {
    fn from(day: Day) -> Self {
        day.0.into()
    }
}
