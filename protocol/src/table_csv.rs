//! A tournament's table as a file for spreadsheets.

use crate::Mode;
use crate::tournament::{Table, TableRow};

/// Without a byte order mark, Excel reads names in the system's own encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

impl Table {
    /// The table as CSV: each player's place, name, points and tie-breaks, and then their points in
    /// each round. A round that they weren't in, or that is still running, is left empty.
    pub fn to_csv(&self) -> String {
        let tie_breaks = match self.mode {
            Mode::Duel => ["opponents_points", "mines_found"],
            Mode::Coop | Mode::Race => ["cleared", "time_ms"],
        };
        let fixed = ["place", "name", "points"].into_iter().chain(tie_breaks).map(String::from);
        let rounds = (1..=self.played.len()).map(|round| format!("round_{round}"));
        let header: Vec<String> = fixed.chain(rounds).collect();

        let mut writer = csv::Writer::from_writer(BYTE_ORDER_MARK.as_bytes().to_vec());
        for record in std::iter::once(header).chain(self.rows.iter().map(fields)) {
            // Only a row with the wrong number of rounds can fail, and a link can lead to any server.
            _ = writer.write_record(record);
        }
        String::from_utf8_lossy_owned(writer.into_inner().expect("a vector takes any bytes"))
    }
}

fn fields(row: &TableRow) -> Vec<String> {
    let mut fields = vec![row.place.to_string(), as_text(&row.name), row.points.to_string()];
    let tie_breaks = [
        row.cleared.map(u64::from),
        row.time_ms,
        row.opponents_points.map(u64::from),
        row.mines_found.map(u64::from),
    ];
    fields.extend(tie_breaks.into_iter().flatten().map(|figure| figure.to_string()));
    fields.extend(row.results.iter().map(|result| {
        let decided = result.filter(|result| result.outcome.is_some());
        decided.map_or_else(String::new, |result| result.points.to_string())
    }));
    fields
}

/// A spreadsheet reads a field as a formula, a number or a date unless it starts with a letter or
/// an apostrophe. Where the decimal mark is a comma, a semicolon starts a field too.
fn as_text(name: &str) -> String {
    let escape = |part: &str| {
        let apostrophe = if part.starts_with(char::is_alphabetic) { "" } else { "'" };
        format!("{apostrophe}{part}")
    };
    crate::text::printable(name).split(';').map(escape).collect::<Vec<_>>().join(";")
}
