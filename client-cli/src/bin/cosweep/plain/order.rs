//! The lines that plain mode takes.

use cosweep_protocol::{Mark, Move, Pos};

use crate::lines::is_blank;

pub const HELP: &str = "\
r ROW COL  reveal      f ROW COL  flag       ? ROW COL  question mark
c ROW COL  chord       u ROW COL  unmark     Rows and columns count from 1.
say TEXT   chat        n  new game           w  wait until the game is over
h          help        q  quit";

#[derive(Debug, PartialEq, Eq)]
pub enum Order {
    Move(Pos, Move),
    Say(String),
    NewGame,
    Wait,
    Help,
    Quit,
}

/// Reads a line. One that is empty or only a `#` comment is `None`.
pub fn parse(line: &str) -> Result<Option<Order>, String> {
    if let Some((verb, text)) = line.trim_start_matches(is_blank).split_once(is_blank)
        && verb.eq_ignore_ascii_case("say")
    {
        return Ok(Some(Order::Say(text.to_owned())));
    }
    let code = line.split('#').next().unwrap_or(line).to_lowercase();
    let words: Vec<&str> =
        code.split(|c| is_blank(c) || c == ',').filter(|w| !w.is_empty()).collect();
    let Some((&verb, operands)) = words.split_first() else { return Ok(None) };
    let action = match (verb, operands) {
        ("n" | "new", []) => return Ok(Some(Order::NewGame)),
        ("w" | "wait", []) => return Ok(Some(Order::Wait)),
        ("h" | "help" | "?", []) => return Ok(Some(Order::Help)),
        ("q" | "quit", []) => return Ok(Some(Order::Quit)),
        ("r" | "reveal", _) => Move::Reveal,
        ("c" | "chord", _) => Move::Chord,
        ("f" | "flag", _) => Move::Mark(Mark::Flag),
        ("?" | "question", _) => Move::Mark(Mark::Question),
        ("u" | "unmark", _) => Move::Mark(Mark::None),
        _ => {
            return Err(format!(
                "{:.40} is no command; h lists them",
                format!("{:?}", line.trim())
            ));
        }
    };
    match operands {
        [row, col] if let (Ok(row), Ok(col)) = (row.parse(), col.parse()) => {
            Ok(Some(Order::Move(Pos::new(row, col), action)))
        }
        _ => Err(format!("{verb} takes a row and a column, as in: {verb} 3 24")),
    }
}
