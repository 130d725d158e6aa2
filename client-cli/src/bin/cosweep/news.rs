//! What happens in a room, in words.

use cosweep_protocol::advice::{Gamble, Hint};
use cosweep_protocol::event::{Diff, Member, Settings};
use cosweep_protocol::game::{At, Hit, Outcome, Run};
use cosweep_protocol::records::Rates;
use cosweep_protocol::standings::{Phase, Standing, Standings};
use cosweep_protocol::text::printable;
use cosweep_protocol::{Cell, Event, Mark, Mode, Pos, RoomView, Status};

/// A sentence on what `event` does to `room`, which hasn't taken it in yet.
pub fn of(event: &Event, room: &RoomView) -> Option<String> {
    Some(match event {
        Event::Diff(diff) => format!("{} {}.", room.name(diff.by), deed(diff, room)),
        Event::Game(new) if new.game.number == room.game.number => return None,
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
        Event::Settings(Settings { hints, public }) => {
            let hints = if *hints { "on" } else { "off" };
            format!(
                "Hints are {hints}, and the room is {}.",
                if *public { "public" } else { "unlisted" }
            )
        }
        Event::Assisted(by) => {
            format!("{} took a hint, so this game is assisted.", room.name(by.player))
        }
        Event::Hint(hint) => advice(hint),
        Event::Review(review) => verdict(review.gamble),
        Event::Standings(now) => {
            let was = room.standings.as_ref()?;
            let has_changed = was.winner != now.winner
                || now.winner.is_none() && (was.phase, was.turn) != (now.phase, now.turn);
            let is_routine =
                was.phase == now.phase && was.turn != now.turn && now.turn != Some(room.you);
            return (has_changed && !is_routine).then(|| format!("{}.", contest(now, room)));
        }
        _ => return None,
    })
}

fn advice(Hint { at, risk, numbers, mines, needs_total, .. }: &Hint) -> String {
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

/// Where a race or a duel stands, as a clause.
pub fn contest(standings: &Standings, room: &RoomView) -> String {
    let name = |player| match standings.players.iter().find(|it| it.player == player) {
        Some(entrant) => printable(&entrant.name).into_owned(),
        None => room.name(player).to_owned(),
    };
    match (standings.phase, standings.winner, standings.turn) {
        (Phase::Waiting, ..) if room.host == Some(room.you) => "Ready when you begin".to_owned(),
        (Phase::Waiting, ..) => "Waiting for the host to begin".to_owned(),
        (Phase::Countdown, ..) => "Get ready".to_owned(),
        (Phase::Running, Some(winner), _) if room.is_your_move() => {
            format!("{} won; you can still finish", name(winner))
        }
        (Phase::Running, Some(winner), _) => format!("{} won; others are finishing", name(winner)),
        (_, Some(winner), _) if winner == room.you => "You won".to_owned(),
        (_, Some(winner), _) => format!("{} won", name(winner)),
        (Phase::Over, ..) if room.mode == Mode::Duel || room.game.status == Status::Won => {
            "A tie".to_owned()
        }
        (Phase::Over, ..) => "Nobody cleared the board".to_owned(),
        (_, _, Some(turn)) if turn == room.you => "Your turn".to_owned(),
        (_, _, Some(turn)) => format!("{}'s turn", name(turn)),
        _ if !room.is_entered() => "You watch this race".to_owned(),
        _ => "The race is on".to_owned(),
    }
}

/// An entrant's score, in a few characters.
pub fn score(entrant: &Standing, standings: &Standings, mode: Mode) -> String {
    match (entrant.time_ms, mode) {
        (Some(time_ms), _) => format!("{:.1} s", time_ms as f64 / 1e3),
        (_, Mode::Duel) => format!("{}/{}", entrant.score, standings.goal),
        _ => {
            let out = if entrant.status == Status::Lost { " out" } else { "" };
            format!("{}%{out}", u64::from(entrant.score) * 100 / u64::from(standings.goal.max(1)))
        }
    }
}

pub fn mode(mode: Mode) -> &'static str {
    match mode {
        Mode::Coop => "co-op",
        Mode::Race => "race",
        Mode::Duel => "duel",
    }
}

fn deed(diff: &Diff, room: &RoomView) -> String {
    let at = Pos::from(diff.at);
    let was_open = matches!(room.game.board.cell(at), Some(Cell::Open(_)));
    let verb = match diff
        .cells
        .iter()
        .filter(|run| run.0 == at.row)
        .flat_map(Run::cells)
        .find(|it| it.0 == at)
        .map(|it| it.1)
    {
        _ if was_open => "chorded",
        Some(Cell::FLAG) if room.mode == Mode::Duel => "found the mine at",
        Some(Cell::Closed(Mark::Flag)) => "flagged",
        Some(Cell::Closed(Mark::Question)) => "put a question mark on",
        Some(Cell::Closed(Mark::None)) => "unmarked",
        _ => "revealed",
    };
    let mishap = if diff.lives_left.is_some() { " and hit a mine" } else { "" };
    format!("{verb} {at}{mishap}")
}

/// How the game stands.
pub fn standing(room: &RoomView) -> String {
    let game = &room.game;
    let own = match &game.result {
        Some(result) => {
            let verdict = if game.status == Status::Won { "won" } else { "lost" };
            format!("Game {verdict} in {}.", figures(result))
        }
        None => format!("Mines left: {}. Lives: {}.", game.mines_left, game.lives_left),
    };
    if room.mode == Mode::Duel { format!("Mines left: {}.", game.mines_left) } else { own }
}

/// Every entrant's score.
pub fn scores(standings: &Standings, mode: Mode) -> String {
    let entry = |it: &Standing| format!("{} {}", printable(&it.name), score(it, standings, mode));
    standings.players.iter().map(entry).collect::<Vec<_>>().join(", ")
}

pub fn figures(result: &Outcome) -> String {
    speed(result.time_ms, result.bbbv, result.rates, result.assisted)
}

pub fn speed(time_ms: u64, bbbv: u32, rates: Option<Rates>, is_assisted: bool) -> String {
    let rates = rates.map(|it| {
        format!(", {:.2} 3BV/s, efficiency {:.0}%", it.bbbv_per_s, 100.0 * it.efficiency)
    });
    let help = if is_assisted { ", assisted" } else { "" };
    format!("{:.3} s, 3BV {bbbv}{}{help}", time_ms as f64 / 1e3, rates.unwrap_or_default())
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
