//! What happens in a room, in words.

pub mod chart;
pub mod daily;
pub mod progress;
pub mod results;
mod solver;
mod standings;
pub mod statistics;
pub mod table;
pub mod tournament;

use std::fmt::Display;

use cosweep_protocol::event::{Diff, MatchRules, Member, Settings};
use cosweep_protocol::game::{BoardResult, Hit, Run};
use cosweep_protocol::records::Rates;
use cosweep_protocol::standings::Phase;
use cosweep_protocol::text::printable;
use cosweep_protocol::{Cell, Event, Mark, Mode, PlayerId, Pos, Preset, RoomView, Status};

pub use solver::{advice, starting_hint, verdict};
pub use standings::{Side, contest, late_arrival, progress, score, scores, sides};

pub const TEAM_RULES: &str =
    "Each team clears its own copy of the same board together. The first to finish wins.";
pub const WALL_NOTICE: &str = "The wall is on: a host who doesn't play sees every board live.";

/// A sentence on what `event` does to `room`, which hasn't taken it in yet.
pub fn of(event: &Event, room: &RoomView) -> Option<String> {
    Some(match event {
        Event::Diff(diff) => format!("{} {}.", room.name(diff.by), deed(diff, room)),
        Event::Game(new) if new.game.number == room.game.number => return None,
        Event::Game(new) if new.by == room.you => return None,
        Event::Game(new) => format!("{} started a new game.", room.name(new.by)),
        Event::Member(Member { player, name, watch, away, team, .. }) => {
            let name = printable(name);
            match room.members.get(player) {
                None if *watch => format!("{name} is watching."),
                None => format!("{name} joined."),
                Some(known) if known.name != name => format!("{} is now {name}.", known.name),
                Some(known) if known.watch != *watch => {
                    let who = if *player == room.you {
                        "You are".to_owned()
                    } else {
                        format!("{name} is")
                    };
                    let team = team.map(|team| format!(", in team {team}")).unwrap_or_default();
                    format!("{who} {} now{team}.", if *watch { "watching" } else { "a player" })
                }
                // The list of teams shows it, and a shuffle would fill the screen with such lines.
                Some(known) if known.team != *team && known.away == *away => {
                    let team = team.filter(|_| *player == room.you)?;
                    format!("You are in team {team} now.")
                }
                Some(_) if *away => format!("{name} is away."),
                Some(_) => format!("{name} is back."),
            }
        }
        Event::Chat(chat) => printable(&format!("<{}> {}", chat.name, chat.text)).into_owned(),
        Event::Left(left) => format!("{} left.", room.name(left.player)),
        Event::Host(host) if host.player == Some(room.you) => "You are the host now.".to_owned(),
        Event::Host(host) => format!("{} is the host now.", room.name(host.player?)),
        Event::Lock(lock) if lock.locked => "The room is locked.".to_owned(),
        Event::Lock(_) => "The room is unlocked.".to_owned(),
        Event::Joined(_) => "Connected again.".to_owned(),
        Event::Rules(rules) => new_rules(rules),
        Event::Table(table) => return tournament::news(table, room),
        Event::Settings(Settings { wall, .. }) if *wall != room.settings.wall => {
            if *wall { WALL_NOTICE } else { "The wall is off." }.to_owned()
        }
        Event::Settings(Settings { hints, public, .. }) => {
            let hints = if *hints { "on" } else { "off" };
            format!(
                "Hints are {hints}, and the room is {}.",
                if *public { "public" } else { "unlisted" }
            )
        }
        Event::Assisted(by) if room.mode == Mode::Race => {
            format!("{} took a hint.", room.name(by.player))
        }
        Event::Assisted(by) => {
            format!(
                "{} took a hint, so this game is assisted and not ranked.",
                room.name(by.player)
            )
        }
        Event::Hint(hint) => advice(hint, &room.game.board),
        Event::Review(review) => verdict(review.gamble),
        Event::Standings(now) if let Some(result) = &now.match_result => {
            let places = results::places(result, room.mode).join(", ");
            format!("{}: {places}.", contest(now, room))
        }
        Event::Standings(now) => {
            let was = room.standings.as_ref()?;
            let has_changed = was.winner != now.winner
                || now.winner.is_none() && (was.phase, was.turn) != (now.phase, now.turn)
                || now.phase == Phase::Waiting && was.ms_left.is_some() != now.ms_left.is_some();
            let is_routine =
                was.phase == now.phase && was.turn != now.turn && now.turn != Some(room.you);
            return (has_changed && !is_routine).then(|| format!("{}.", contest(now, room)));
        }
        _ => return None,
    })
}

fn new_rules(&MatchRules { mode: new, lives, teams, rounds }: &MatchRules) -> String {
    let parts = [
        Some(mode(new).to_owned()),
        teams.map(|teams| count(teams, "team", "teams")),
        rounds.map(|rounds| count(rounds, "round", "rounds")),
        (new != Mode::Duel).then(|| count(lives, "life", "lives")),
    ];
    format!("The game is now: {}.", parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

pub fn preset(preset: Preset) -> &'static str {
    match preset {
        Preset::Beginner => "beginner",
        Preset::Intermediate => "intermediate",
        Preset::Expert => "expert",
    }
}

/// The day of a time in seconds since 1970, in the user's time zone.
pub fn date(seconds: u64) -> impl Display {
    let time = jiff::Timestamp::from_second(seconds as i64).unwrap_or_default();
    time.to_zoned_datetime(jiff::tz::TimeZone::system()).date()
}

/// What to call a team, or else a player who has none.
pub fn side_name(team: Option<u8>, name: &str) -> String {
    team.map_or_else(|| printable(name).into_owned(), |team| format!("Team {team}"))
}

pub fn mode(mode: Mode) -> &'static str {
    match mode {
        Mode::Coop => "co-op",
        Mode::Race => "race",
        Mode::Duel => "duel",
    }
}

/// How a mode is played, in two lines of the start screen.
pub fn rules(mode: Mode) -> &'static str {
    match mode {
        Mode::Coop => {
            "Reveal every cell that has no mine. A number counts the mines around it. Everyone plays on the same board."
        }
        Mode::Race => {
            "Each player gets their own copy of the same board. The first to clear it wins."
        }
        Mode::Duel => {
            "Take turns to find the mines. A mine scores and keeps your turn, a safe cell ends it. Find more than half to win."
        }
    }
}

/// An error, or another lower-case clause, as a sentence for a screen.
pub fn sentence(clause: impl Display) -> String {
    capitalised(&format!("{clause}."))
}

fn capitalised(text: &str) -> String {
    let mut rest = text.chars();
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).collect()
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
    match (&game.result, room.mode) {
        (_, Mode::Duel) => format!("Mines left: {}.", game.mines_left),
        _ if game.paused => "The game is paused, and the board is hidden.".to_owned(),
        (None, _) => format!("Mines left: {}. Lives: {}.", game.mines_left, game.lives_left),
        (Some(result), Mode::Race) => {
            own_race(room, result).unwrap_or_else(|| "The race is over.".to_owned())
        }
        (Some(result), Mode::Coop) => {
            let verdict = if game.status == Status::Won { "won" } else { "lost" };
            format!("Game {verdict} in {}.", figures(result))
        }
    }
}

/// How this member's own game in a race ended, if they raced. Clearing the board isn't winning.
pub fn own_race(room: &RoomView, result: &BoardResult) -> Option<String> {
    let place = result.match_result.as_ref().and_then(|all| Some((all, all.place_of(room.you)?)));
    let you = if room.teams.is_some() { "Your team" } else { "You" };
    let own = match (room.game.status, place) {
        _ if !room.is_entered() => return None,
        (Status::Won, _) => format!("{you} cleared the board in {}.", figures(result)),
        (_, Some((_, place))) => format!("{you} {}.", results::racer_ending(place.ending)),
        _ if room.teams.is_some() => "Your team is out of the race.".to_owned(),
        _ if room.game.lives_left == 0 => "You hit a mine, and are out of the race.".to_owned(),
        _ => "You are out of the race.".to_owned(),
    };
    let place =
        place.map(|(all, own)| format!(" {you} came {}.", results::place_among(own.place, all)));
    Some(own + &place.unwrap_or_default())
}

pub fn figures(result: &BoardResult) -> String {
    let Some(solved) = result.bbbv_solved else {
        return speed(result.time_ms, result.bbbv, result.rates, result.assisted);
    };
    let projected = result.projected_ms.map(|it| format!(", projected time {}", seconds(it)));
    let help = assistance(result.assisted);
    let time = seconds(result.time_ms);
    format!("{time}, 3BV {solved} of {} solved{}{help}", result.bbbv, projected.unwrap_or_default())
}

fn assistance(is_assisted: bool) -> &'static str {
    if is_assisted { ", assisted" } else { "" }
}

pub fn seconds(time_ms: u64) -> String {
    format!("{:.3} s", time_ms as f64 / 1e3)
}

pub fn rough_seconds(time_ms: u64) -> String {
    format!("{:.1} s", time_ms as f64 / 1e3)
}

/// It rounds down, so only the whole is 100%.
pub fn percent_of(part: u32, whole: u32) -> String {
    format!("{}%", u64::from(part) * 100 / u64::from(whole.max(1)))
}

pub fn speed(time_ms: u64, bbbv: u32, rates: Option<Rates>, is_assisted: bool) -> String {
    let rates = rates.map(|it| {
        // Without a count of clicks, the figure is only the throughput.
        let measure = if it.clicks.is_some() { "efficiency" } else { "throughput" };
        format!(", {:.2} 3BV/s, {measure} {:.0}%", it.bbbv_per_s, 100.0 * it.efficiency)
    });
    let help = assistance(is_assisted);
    format!("{}, 3BV {bbbv}{}{help}", seconds(time_ms), rates.unwrap_or_default())
}

/// Who hit which mine, and how.
pub fn hit(hit: &Hit, you: PlayerId) -> String {
    let name = if hit.player == you { "You".into() } else { printable(&hit.name) };
    let mine = Pos::from(hit.at);
    match hit.chord.map(Pos::from) {
        Some(number) => {
            format!("{name} hit the mine at {mine}, by chording {number} next to a wrong flag.")
        }
        None => format!("{name} hit the mine at {mine}."),
    }
}

/// `number` and its noun, as in "1 mine" or "3 mines".
pub fn count(number: impl Into<u64>, one: &str, many: &str) -> String {
    let number = number.into();
    format!("{number} {}", if number == 1 { one } else { many })
}
