//! A tournament's table, as lines of text.

use std::ops::Range;

use cosweep_protocol::results::Outcome;
use cosweep_protocol::text::printable;
use cosweep_protocol::tournament::{RoundResult, Table, TableRow};
use cosweep_protocol::{Mode, PlayerId};

use super::results::{ordinal, word};
use super::{count, rough_seconds, seconds};
use crate::width::column;

/// The columns of a row without its name and its rounds.
const FIXED_WIDTH: usize = 37;
const ROUND_WIDTH: usize = 4;
const NAME_WIDTHS: Range<usize> = 10..32;

/// How wide the names are, and which rounds are shown.
pub struct Columns {
    name: usize,
    rounds: Range<usize>,
}

impl Columns {
    /// As many rounds as fit in `width`, among them the one at index `chosen`.
    pub fn new(table: &Table, width: usize, chosen: usize) -> Self {
        let space = width.saturating_sub(FIXED_WIDTH);
        let shown = table.played.len().min(space.saturating_sub(NAME_WIDTHS.start) / ROUND_WIDTH);
        let first = (chosen + 1).min(table.played.len()).saturating_sub(shown);
        let longest = table
            .rows
            .iter()
            .map(|row| textwrap::core::display_width(&name(table, row.player)))
            .max();
        let name = longest.unwrap_or(0).clamp(NAME_WIDTHS.start, NAME_WIDTHS.end);
        Self { name: name.min(space - shown * ROUND_WIDTH).max(1), rounds: first..first + shown }
    }

    pub fn heading(&self, mode: Mode) -> String {
        let tie_breaks =
            if mode == Mode::Duel { ["Opponents", "Mines"] } else { ["Cleared", "Time"] };
        let rounds = self.rounds.clone().map(|index| format!("R{}", index + 1));
        self.line(["", "Name", "", "Points"], tie_breaks.map(String::from), rounds)
    }

    pub fn row(&self, table: &Table, row: &TableRow, you: Option<PlayerId>) -> String {
        let tie_breaks = [
            row.cleared.or(row.opponents_points).map(|it| it.to_string()),
            row.time_ms.map(rough_seconds).or(row.mines_found.map(|it| it.to_string())),
        ];
        let points = |index| match row.results.get(index).copied().flatten() {
            None => "-".to_owned(),
            Some(RoundResult { bye: true, .. }) => "bye".to_owned(),
            Some(RoundResult { outcome: None, .. }) => "...".to_owned(),
            Some(RoundResult { points, .. }) => points.to_string(),
        };
        let mark = if Some(row.player) == you { "you" } else { "" };
        let start =
            [&format!("{}.", row.place), &*name(table, row.player), mark, &row.points.to_string()];
        self.line(start, tie_breaks.map(Option::unwrap_or_default), self.rounds.clone().map(points))
    }

    fn line(
        &self,
        [place, name, mark, points]: [&str; 4],
        [first, second]: [String; 2],
        rounds: impl Iterator<Item = String>,
    ) -> String {
        let rounds: String = rounds.map(|it| format!("{it:>ROUND_WIDTH$}")).collect();
        format!(
            "{place:>4} {} {mark:3} {points:>6} {first:>9} {second:>9} {rounds}",
            column(name, self.name)
        )
    }
}

/// The whole table, with every round.
pub fn text(table: &Table, you: Option<PlayerId>) -> Vec<String> {
    let columns = Columns::new(table, usize::MAX, table.played.len());
    let mut lines = vec![format!("{}.", stage(table)), columns.heading(table.mode)];
    lines.extend(table.rows.iter().map(|row| columns.row(table, row, you)));
    lines.push(scoring(table.mode).to_owned());
    lines
}

/// How far the tournament has come, as a clause.
pub fn stage(table: &Table) -> String {
    let (played, rounds) = (table.played.len(), table.rounds);
    match table.played.last() {
        _ if table.finished => {
            format!("The tournament is over, after {}", count(played as u64, "round", "rounds"))
        }
        None => format!("Round 1 of {rounds} is next"),
        Some(last) if last.over => format!("Round {played} of {rounds} is over"),
        Some(_) => format!("Round {played} of {rounds} is under way"),
    }
}

/// The points and the tie-breaks.
pub fn scoring(mode: Mode) -> &'static str {
    match mode {
        Mode::Duel => {
            "A win or a bye earns 2 points, and a tie 1. Tie-breaks: the sum of the opponents' points, then mines found."
        }
        Mode::Coop | Mode::Race => {
            "Last place earns 1 point, each place above it 1 more, and a forfeit 0. Tie-breaks: boards cleared, then the time on them."
        }
    }
}

/// A player's name, with their number if someone else in the table has the same name.
pub fn name(table: &Table, player: PlayerId) -> String {
    let Some(row) = table.rows.iter().find(|row| row.player == player) else {
        return "someone".to_owned();
    };
    let name = printable(&row.name);
    let has_namesake = table.rows.iter().any(|it| it.name == row.name && it.player != player);
    if has_namesake { format!("{name} #{}", player.0) } else { name.into_owned() }
}

/// How the player of `row` did in the round at `index`, as a sentence.
pub fn round_of(table: &Table, row: &TableRow, index: usize) -> String {
    let part = match row.results.get(index).copied().flatten() {
        None => "wasn't in it".to_owned(),
        Some(RoundResult { bye: true, .. }) => "had a bye".to_owned(),
        Some(result) => {
            let verb = match (result.outcome, result.place) {
                (None, _) => "is playing".to_owned(),
                _ if result.forfeit => "forfeited".to_owned(),
                (_, Some(place)) => format!("came {}", ordinal(place)),
                (Some(Outcome::Abandoned), _) => "didn't get to finish".to_owned(),
                (Some(outcome), _) => word(outcome).to_owned(),
            };
            let details = [
                result.opponent.map(|other| format!(" against {}", name(table, other))),
                result.time_ms.map(|time_ms| format!(" in {}", seconds(time_ms))),
                result.mines_found.map(|mines| format!(", with {}", count(mines, "mine", "mines"))),
            ];
            verb + &details.into_iter().flatten().collect::<String>()
        }
    };
    format!("Round {}: {} {part}.", index + 1, name(table, row.player))
}
