//! What the solver has found, in words.

use cosweep_protocol::advice::{Gamble, Hint};
use cosweep_protocol::game::At;
use cosweep_protocol::{BoardView, Cell, Mode, Pos, RoomView, Status};

/// The place to start, shown as a hint, in a co-op game whose layout names one.
pub fn starting_hint(room: &RoomView) -> Option<Hint> {
    let is_due = room.mode == Mode::Coop && room.game.status == Status::Ready;
    let at =
        room.game.first.filter(|&first| is_due && room.game.board.size().contains(first))?.into();
    Some(Hint {
        id: None,
        at,
        risk: 0.0,
        numbers: Vec::new(),
        mines: Vec::new(),
        needs_total: false,
    })
}

/// What `hint` means for a player who sees `board`.
pub fn advice(hint: &Hint, board: &BoardView) -> String {
    let at = Pos::from(hint.at);
    let is_flagged = board.cell(at) == Some(Cell::FLAG);
    if hint.risk > 0.0 {
        let flag = if is_flagged { " Your flag there is probably wrong." } else { "" };
        let risk = percent(hint.risk);
        return format!(
            "No cell is certain. The best guess is {at}, with a {risk} chance of a mine.{flag}"
        );
    }
    let reason = match (&hint.numbers[..], hint.needs_total) {
        ([], false) if !is_flagged => return format!("Start at {at}: the first reveal is safe."),
        ([], false) => "The first reveal is never a mine.".to_owned(),
        ([], true) => "All the remaining mines must be elsewhere.".to_owned(),
        (numbers, false) => format!("Look at {}.", cells(numbers, "number")),
        (numbers, true) => {
            format!("Look at {}, and the count of mines left.", cells(numbers, "number"))
        }
    };
    let flag = if is_flagged { " The flag there is wrong." } else { "" };
    match &hint.mines[..] {
        [] => format!("Safe: {at}.{flag} {reason}"),
        mines => format!("Safe: {at}.{flag} {reason} This also finds {}.", cells(mines, "mine")),
    }
}

/// "the numbers at 4,4 and 4,5", or only how many if that would be long.
fn cells(cells: &[At], noun: &str) -> String {
    let places: Vec<_> = cells.iter().map(|At(row, col)| format!("{row},{col}")).collect();
    match &places[..] {
        [only] => format!("the {noun} at {only}"),
        [first @ .., last] if first.len() < 6 => {
            format!("the {noun}s at {} and {last}", first.join("; "))
        }
        _ => format!("{} {noun}s", places.len()),
    }
}

pub fn verdict(Gamble { risk, safe }: Gamble) -> String {
    match safe.map(Pos::from) {
        Some(safe) if risk == 1.0 => {
            format!("Avoidable: that was a certain mine, and {safe} was safe.")
        }
        Some(safe) => {
            format!("Avoidable: that move had a {} risk, and {safe} was safe.", percent(risk))
        }
        None if risk == 1.0 => {
            "Avoidable: a guess was needed, but that was a certain mine.".to_owned()
        }
        None => {
            format!("A forced guess: no cell was safe, and that move had a {} risk.", percent(risk))
        }
    }
}

/// It never rounds to a certainty.
fn percent(chance: f64) -> String {
    format!("{:.1}%", (100.0 * chance).clamp(0.1, 99.9))
}
