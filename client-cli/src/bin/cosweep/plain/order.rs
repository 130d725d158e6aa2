//! The lines that plain mode takes.

use cosweep_protocol::request::{
    AddBot, AskHint, ChangeSettings, Lock, PickTeam, Restart, Say, SetPause, SetWatch,
};
use cosweep_protocol::text::is_invisible;
use cosweep_protocol::{Command, Mark, Move, Pos, Strength, Whole};

use crate::args;

pub const HELP: &str = "\
r ROW COL  reveal      f ROW COL  flag       ? ROW COL  question mark
c ROW COL  chord       u ROW COL  unmark     Rows and columns count from 1.
say TEXT   chat        n  new game           w  wait until the game is over
hint       a hint      h  help               q  quit
pause      stop the clock of a solo game and hide the board, until unpause or a move
retry      play the finished board again      challenge  show how to pass it on to a friend
team N     join a team                        table      show the tournament's table
watch      stop playing, and watch            play       stop watching, and play
w begin    wait until the next game begins    wall       print every live board, for an organiser
The host: begin, bot [easy|medium|hard], remove NAME, host NAME, shuffle, lock, unlock,
  public on|off, hints on|off, wall on|off, end (a tournament's round),
  and for a new game with other rules, any part of:
  n mode=race board=16x16/40 start=no-guess lives=3 teams=2 rounds=5";

#[derive(Debug, PartialEq)]
pub enum Order {
    Move(Pos, Move),
    /// One that needs nothing from the room's state.
    Send(Command),
    /// By name.
    Remove(String),
    /// By name.
    HandOver(String),
    NewGame(Restart),
    EndRound,
    Wait(Awaited),
    Challenge,
    Table,
    Wall,
    Help,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Awaited {
    Beginning,
    End,
}

/// Reads a line. One that is empty or only a `#` comment is `None`.
pub fn parse(line: &str) -> Result<Option<Order>, String> {
    let trimmed = line.trim_matches(is_invisible);
    let (verb, text) = trimmed.split_once(is_invisible).unwrap_or((trimmed, ""));
    match &*verb.to_lowercase() {
        "say" => return Ok(Some(Order::Send(Command::Chat(Say { text: text.to_owned() })))),
        "remove" => return Ok(Some(Order::Remove(text.trim().to_owned()))),
        "host" => return Ok(Some(Order::HandOver(text.trim().to_owned()))),
        _ => {}
    }
    let code = line.split('#').next().unwrap_or(line).to_lowercase();
    let words: Vec<&str> =
        code.split(|c| is_invisible(c) || c == ',').filter(|w| !w.is_empty()).collect();
    let Some((&verb, operands)) = words.split_first() else { return Ok(None) };
    let action = match (verb, operands) {
        ("n" | "new", changes) => return Ok(Some(Order::NewGame(restart(changes)?))),
        ("retry", []) => {
            return Ok(Some(Order::NewGame(Restart { retry: true, ..Restart::default() })));
        }
        ("end", []) => return Ok(Some(Order::EndRound)),
        ("challenge", []) => return Ok(Some(Order::Challenge)),
        ("table", []) => return Ok(Some(Order::Table)),
        ("wall", []) => return Ok(Some(Order::Wall)),
        ("w" | "wait", ["begin"]) => return Ok(Some(Order::Wait(Awaited::Beginning))),
        _ if let Some(command) = command(verb, operands) => return Ok(Some(Order::Send(command))),
        ("w" | "wait", []) => return Ok(Some(Order::Wait(Awaited::End))),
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

/// Reads changes such as `mode=race`.
fn restart(changes: &[&str]) -> Result<Restart, String> {
    let mut restart = Restart::default();
    let mut start = None;
    for change in changes {
        let fault =
            || format!("{:.40} is no setting for a new game; h lists them", format!("{change:?}"));
        let (name, value) = change.split_once('=').ok_or_else(fault)?;
        let number = || value.parse().map(|it| Some(Whole(it))).map_err(|_| fault());
        match name {
            "mode" => restart.mode = Some(args::by_wire_name(value).map_err(|_| fault())?),
            "board" => restart.board = Some(args::board(value).ok_or_else(fault)?),
            "start" => start = Some(args::by_wire_name(value).map_err(|_| fault())?),
            "lives" => restart.lives = number()?,
            "teams" => restart.teams = number()?,
            "rounds" => restart.rounds = number()?,
            _ => return Err(fault()),
        }
    }
    match &mut restart.board {
        Some(board) => board.start = start,
        None if start.is_some() => return Err("start= needs a board= beside it".to_owned()),
        None => {}
    }
    Ok(restart)
}

fn command(verb: &str, operands: &[&str]) -> Option<Command> {
    let add_bot = |strength| Command::AddBot(AddBot { strength });
    Some(match (verb, operands) {
        ("lock" | "unlock", []) => Command::Lock(Lock { locked: verb == "lock" }),
        ("pause" | "unpause", []) => {
            Command::Pause(SetPause { paused: verb == "pause", game: None })
        }
        ("watch" | "play", []) => Command::Watch(SetWatch { watch: verb == "watch" }),
        ("begin", []) => Command::Begin,
        ("shuffle", []) => Command::Shuffle,
        ("team", [team]) => Command::Team(PickTeam { team: Whole(team.parse().ok()?) }),
        ("hint", []) => Command::Hint(AskHint::default()),
        ("bot", ["easy"]) => add_bot(Strength::Easy),
        ("bot", [] | ["medium"]) => add_bot(Strength::Medium),
        ("bot", ["hard"]) => add_bot(Strength::Hard),
        ("hints" | "public" | "wall", [switch @ ("on" | "off")]) => {
            let change = |setting| (verb == setting).then_some(*switch == "on");
            Command::Settings(ChangeSettings {
                hints: change("hints"),
                public: change("public"),
                wall: change("wall"),
            })
        }
        _ => return None,
    })
}
