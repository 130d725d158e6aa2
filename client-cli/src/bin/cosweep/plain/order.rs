//! The lines that plain mode takes.

use cosweep_protocol::request::{AddBot, AskHint, ChangeSettings, Lock, Say, SetPause};
use cosweep_protocol::text::is_invisible;
use cosweep_protocol::{Command, Mark, Move, Pos, Strength};

pub const HELP: &str = "\
r ROW COL  reveal      f ROW COL  flag       ? ROW COL  question mark
c ROW COL  chord       u ROW COL  unmark     Rows and columns count from 1.
say TEXT   chat        n  new game           w  wait until the game is over
hint       a hint      h  help               q  quit
pause      stop the clock of a solo game and hide the board, until unpause or a move
The host: begin, bot [easy|medium|hard], remove NAME, lock, unlock, public on|off, hints on|off";

#[derive(Debug, PartialEq)]
pub enum Order {
    Move(Pos, Move),
    /// One that needs nothing from the room's state.
    Send(Command),
    /// By name.
    Remove(String),
    NewGame,
    Wait,
    Help,
    Quit,
}

/// Reads a line. One that is empty or only a `#` comment is `None`.
pub fn parse(line: &str) -> Result<Option<Order>, String> {
    let trimmed = line.trim_matches(is_invisible);
    let (verb, text) = trimmed.split_once(is_invisible).unwrap_or((trimmed, ""));
    match &*verb.to_lowercase() {
        "say" => return Ok(Some(Order::Send(Command::Chat(Say { text: text.to_owned() })))),
        "remove" => return Ok(Some(Order::Remove(text.trim().to_owned()))),
        _ => {}
    }
    let code = line.split('#').next().unwrap_or(line).to_lowercase();
    let words: Vec<&str> =
        code.split(|c| is_invisible(c) || c == ',').filter(|w| !w.is_empty()).collect();
    let Some((&verb, operands)) = words.split_first() else { return Ok(None) };
    let action = match (verb, operands) {
        ("n" | "new", []) => return Ok(Some(Order::NewGame)),
        _ if let Some(command) = command(verb, operands) => return Ok(Some(Order::Send(command))),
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

fn command(verb: &str, operands: &[&str]) -> Option<Command> {
    let add_bot = |strength| Command::AddBot(AddBot { strength });
    Some(match (verb, operands) {
        ("lock" | "unlock", []) => Command::Lock(Lock { locked: verb == "lock" }),
        ("pause" | "unpause", []) => {
            Command::Pause(SetPause { paused: verb == "pause", game: None })
        }
        ("begin", []) => Command::Begin,
        ("hint", []) => Command::Hint(AskHint::default()),
        ("bot", ["easy"]) => add_bot(Strength::Easy),
        ("bot", [] | ["medium"]) => add_bot(Strength::Medium),
        ("bot", ["hard"]) => add_bot(Strength::Hard),
        ("hints" | "public", [switch @ ("on" | "off")]) => {
            let change = |setting| (verb == setting).then_some(*switch == "on");
            Command::Settings(ChangeSettings {
                hints: change("hints"),
                public: change("public"),
                wall: None,
            })
        }
        _ => return None,
    })
}
