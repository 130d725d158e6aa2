//! What happens in a room, in words.

use std::time::Duration;

use cosweep_protocol::event::{Diff, Member};
use cosweep_protocol::game::{Hit, Outcome, Run};
use cosweep_protocol::text::printable;
use cosweep_protocol::{Cell, Event, Mark, Pos, RoomView, Status};

/// A sentence on what `event` does to `room`, which hasn't taken it in yet.
pub fn of(event: &Event, room: &RoomView) -> Option<String> {
    Some(match event {
        Event::Diff(diff) => format!("{} {}.", room.name(diff.by), deed(diff, room)),
        Event::Game(new) => format!("{} started a new game.", room.name(new.by)),
        Event::Member(Member { player, name, watch, away, .. }) => {
            let name = printable(name);
            match room.members.get(player) {
                None if *watch => format!("{name} is watching."),
                None => format!("{name} joined."),
                Some(known) if known.name != name => format!("{} is now {name}.", known.name),
                Some(_) if *away => format!("{name} is away."),
                Some(_) => format!("{name} is back."),
            }
        }
        Event::Chat(chat) => printable(&format!("<{}> {}", chat.name, chat.text)).into_owned(),
        Event::Left(left) => format!("{} left.", room.name(left.player)),
        Event::Host(host) if host.player == Some(room.you) => "You are the host now.".to_owned(),
        Event::Host(host) => format!("{} is the host now.", room.name(host.player?)),
        Event::Lock(lock) if lock.locked => "The room is locked.".to_owned(),
        Event::Lock(_) => "The room is open to newcomers.".to_owned(),
        Event::Joined(_) => "Connected again.".to_owned(),
        Event::Cursors(_) | Event::Ok(_) | Event::Error(_) => return None,
    })
}

fn deed(diff: &Diff, room: &RoomView) -> String {
    let at = Pos::from(diff.at);
    let was_open = matches!(room.game.board.cell(at), Some(Cell::Open(_)));
    let verb = match diff.cells.iter().find_map(|run| cell_in(run, at)) {
        _ if was_open => "chorded",
        Some(Cell::Closed(Mark::Flag)) => "flagged",
        Some(Cell::Closed(Mark::Question)) => "put a question mark on",
        Some(Cell::Closed(Mark::None)) => "unmarked",
        _ => "revealed",
    };
    let mishap = if diff.lives_left.is_some() { " and hit a mine" } else { "" };
    format!("{verb} {at}{mishap}")
}

fn cell_in(Run(row, col, text): &Run, pos: Pos) -> Option<Cell> {
    let offset = pos.col.checked_sub(*col).filter(|_| pos.row == *row)?;
    Cell::from_glyph(*text.as_bytes().get(offset as usize)?)
}

/// How the game stands.
pub fn standing(room: &RoomView) -> String {
    let game = &room.game;
    match &game.result {
        Some(result) => {
            let verdict = if game.status == Status::Won { "won" } else { "lost" };
            format!("Game {verdict} in {}.", figures(result))
        }
        None => format!("Mines left: {}. Lives: {}.", game.mines_left, game.lives_left),
    }
}

pub fn figures(result: &Outcome) -> String {
    format!("{:.3} s, 3BV {}", Duration::from_millis(result.time_ms).as_secs_f64(), result.bbbv)
}

/// Who hit which mine, and how.
pub fn hit(hit: &Hit) -> String {
    let (name, mine) = (printable(&hit.name), Pos::from(hit.at));
    match hit.chord.map(Pos::from) {
        Some(number) => {
            format!("{name} hit the mine at {mine}, chording {number} beside a wrong flag.")
        }
        None => format!("{name} hit the mine at {mine}."),
    }
}

/// `number` and its noun, as in "1 mine" or "3 mines".
pub fn count(number: impl Into<u64>, one: &str, many: &str) -> String {
    let number = number.into();
    format!("{number} {}", if number == 1 { one } else { many })
}
