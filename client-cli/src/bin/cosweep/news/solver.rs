//! What the solver has found, in words.

use cosweep_protocol::advice::{Gamble, Hint};
use cosweep_protocol::game::At;
use cosweep_protocol::{Mode, Pos, RoomView, Status};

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

pub fn advice(Hint { at, risk, numbers, mines, needs_total, .. }: &Hint) -> String {
    let at = Pos::from(*at);
    match (numbers.len(), needs_total) {
        _ if *risk > 0.0 => format!(
            "No cell is certain. The best guess is {at}, with {} for a mine.",
            percent(*risk)
        ),
        (0, false) => format!("Start at {at}: the first reveal is safe."),
        (0, true) => format!("Safe: {at}. All the mines that are left are needed elsewhere."),
        _ => {
            let total = if *needs_total { ", and the count of mines left" } else { "" };
            let found = if mines.is_empty() {
                String::new()
            } else {
                format!(" That settles {} too.", cells(mines, "mine"))
            };
            format!("Safe: {at}. Look at {}{total}.{found}", cells(numbers, "number"))
        }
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
            format!("Avoidable: that move risked {}, and {safe} was safe.", percent(risk))
        }
        None if risk == 1.0 => {
            "Avoidable: a guess was needed, but that was a certain mine.".to_owned()
        }
        None => {
            format!("A forced guess: no cell was safe, and that move risked {}.", percent(risk))
        }
    }
}

/// It never rounds to a certainty.
fn percent(chance: f64) -> String {
    format!("{:.1}%", (100.0 * chance).clamp(0.1, 99.9))
}
