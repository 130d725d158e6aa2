//! The standings and the members, beside the board or on one line below it.

use cosweep_protocol::event::Member;
use cosweep_protocol::standings::{Phase, Standings};
use cosweep_protocol::tournament::Table;
use cosweep_protocol::{Cell, RoomView, Status};
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span, Text};

use super::state::RoomState;
use super::teams;
use crate::news::{self, Side};
use crate::tui::theme::{self, Theme};
use crate::width::{column, shortened};

/// A flag in a player's colour, and the space after it.
const SWATCH_WIDTH: usize = 4;
const LONGEST_BAR: u16 = 16;
/// What follows a bar: " 100% out".
const SCORE_WIDTH: u16 = 9;

pub fn text(state: &RoomState, theme: Theme, Rect { width, height, .. }: Rect) -> Text<'static> {
    if height == 1 {
        return one_line(state, theme).into();
    }
    let height = usize::from(height);
    let mut lines = Vec::new();
    if let Some(standings) = shown_standings(state.room()) {
        lines = entrants(standings, state, width, height);
        lines.push(Line::default());
    } else if state.room().teams.is_some() {
        return teams::lines(state.room(), width.into(), height).into();
    } else if let Some(table) = state.room().table.as_ref().filter(|it| !it.rows.is_empty()) {
        return leaders(table, state.room(), width.into(), height).into();
    }
    if let Some(space @ 2..) = height.checked_sub(lines.len()) {
        lines.extend(members(state.room(), theme, width.into(), space));
    }
    lines.into()
}

/// The sidebar for a window that is too narrow for it.
fn one_line(state: &RoomState, theme: Theme) -> Line<'static> {
    let room = state.room();
    if let Some(standings) = shown_standings(room) {
        return news::scores(standings, room.mode).into();
    }
    let entry = |member: &Member| [swatch(member, theme), format!(" {} ", member.name).into()];
    in_order(room).into_iter().take(20).flat_map(entry).collect()
}

/// The standings, once a match has begun or has players waiting in line.
fn shown_standings(room: &RoomView) -> Option<&Standings> {
    room.standings
        .as_ref()
        .filter(|it| !it.players.is_empty() && (it.phase != Phase::Waiting || it.next.is_some()))
}

/// The top of a tournament's table, with each player's points.
fn leaders(table: &Table, room: &RoomView, width: usize, height: usize) -> Vec<Line<'static>> {
    let own = table.rows.iter().position(|row| row.player == room.you);
    let listed = listed(table.rows.len(), height.saturating_sub(1));
    let line = |index: usize| {
        let row = &table.rows[index];
        let points = format!(" {}", row.points);
        let name = format!("{}. {}", row.place, news::table::name(table, row.player));
        let line = Line::from(column(&name, width.saturating_sub(points.len())) + &points);
        if Some(index) == own { line.bold() } else { line }
    };
    let rows = with_own(listed, own).map(line);
    ["Points".bold().into()]
        .into_iter()
        .chain(rows)
        .chain(unlisted(table.rows.len() - listed))
        .collect()
}

/// The first `listed` indices. The player's `own` takes the last line, however many are ahead.
fn with_own(listed: usize, own: Option<usize>) -> impl Iterator<Item = usize> {
    let own = own.filter(|&own| own >= listed);
    (0..listed.saturating_sub(own.iter().len())).chain(own)
}

/// Each side gets two lines and a bar if all fit so, and else one line, which is crossed out if they are out.
fn entrants(
    standings: &Standings,
    state: &RoomState,
    width: u16,
    height: usize,
) -> Vec<Line<'static>> {
    let room = state.room();
    let all: Vec<_> = news::sides(standings).collect();
    let listed = listed(all.len(), height);
    let mut lines = Vec::new();
    for index in with_own(listed, all.iter().position(|side| side.has(room.you))) {
        let side @ Side { first: entrant, .. } = all[index];
        let mark = if standings.turn == Some(entrant.player) {
            "›".to_owned()
        } else {
            place(index, side, standings)
        };
        let is_own_team = entrant.team.is_some() && side.has(room.you);
        let name = format!("{mark} {}{}", side.name(), if is_own_team { " (you)" } else { "" });
        let has_bar = 2 * all.len() <= height;
        let describe = if has_bar { news::score } else { news::progress };
        let score = format!(" {}", describe(entrant, standings, room.mode));
        let title = match (has_bar, entrant.wins) {
            (false, _) => column(&name, usize::from(width).saturating_sub(score.len())) + &score,
            (true, 0) => shortened(&name, width.into()),
            (true, wins) => {
                shortened(&format!("{name}, {}", news::count(wins, "win", "wins")), width.into())
            }
        };
        let title = Line::from(title);
        let title =
            if !has_bar && entrant.status == Status::Lost { title.crossed_out() } else { title };
        lines.push(if side.has(room.you) { title.bold() } else { title });
        if has_bar {
            let length = width.saturating_sub(SCORE_WIDTH).min(LONGEST_BAR);
            let bar = bar(entrant.score, standings.goal, length, state.side_colour(side));
            lines.push(Line::from(vec![bar, score.into()]));
        }
    }
    lines.extend(unlisted(all.len() - listed));
    lines
}

/// The place of the `side` at `index`. In a result, those who did equally well share a place.
pub fn place(index: usize, side: Side<'_>, standings: &Standings) -> String {
    let player = side.first.player;
    let result = standings.match_result.as_ref().and_then(|it| it.place_of(player));
    format!("{}.", result.map_or(index + 1, |it| it.place as usize))
}

/// How much of `whole` a player has, in `length` columns of their colour.
pub fn bar(part: u32, whole: u32, length: u16, colour: Option<u8>) -> Span<'static> {
    let length = usize::from(length);
    let full = (length * part as usize / whole.max(1) as usize).min(length);
    Span::styled("█".repeat(full) + &"░".repeat(length - full), theme::player(colour))
}

fn members(room: &RoomView, theme: Theme, width: usize, height: usize) -> Vec<Line<'static>> {
    let members = in_order(room);
    let players = members.iter().filter(|member| !member.watch).count();
    let mut lines = vec![format!("Players ({players})").bold().into()];
    let listed = listed(members.len(), height - 1);
    for member in &members[..listed] {
        let role = roles(member, room).next().unwrap_or("");
        // A name matters more than a role, but not more than an absence.
        let reserved = SWATCH_WIDTH + if member.away { role.len() + 1 } else { 0 };
        let name_width = width.saturating_sub(reserved);
        let name = shortened(&member.name, name_width);
        let has_space = member.away || Span::raw(&name).width() + role.len() < name_width;
        let role = if has_space { role } else { "" };
        let name = if member.player == room.you { name.bold() } else { name.into() };
        lines.push(Line::from(vec![
            swatch(member, theme),
            " ".into(),
            name,
            format!(" {role}").italic(),
        ]));
    }
    // The heading counts only players, so this line must too.
    let rest = &members[listed..];
    lines.extend(match rest.iter().filter(|member| !member.watch).count() {
        0 if !rest.is_empty() => Some(format!("and {} watching", rest.len()).italic().into()),
        players => unlisted(players),
    });
    lines
}

/// What there is to say about `member`, the most important first.
pub fn roles(member: &Member, room: &RoomView) -> impl Iterator<Item = &'static str> + use<> {
    let roles = [
        (member.away, "away"),
        (room.host == Some(member.player), "host"),
        (member.watch, "watching"),
        (member.bot && !member.name.contains(" bot"), "bot"),
        (member.player == room.you, "you"),
    ];
    roles.into_iter().filter_map(|(holds, role)| holds.then_some(role))
}

/// The player first, then the others who play, with those who are away last.
fn in_order(room: &RoomView) -> Vec<&Member> {
    let mut members: Vec<&Member> = room.members.values().collect();
    members.sort_by_key(|member| (member.player != room.you, member.watch, member.away));
    members
}

fn swatch(member: &Member, theme: Theme) -> Span<'static> {
    member.colour.map_or("   ".into(), |colour| theme.sample(Cell::FLAG, Some(colour)))
}

/// How many of `count` entries fit in `height` lines, leaving a line to count the rest.
fn listed(count: usize, height: usize) -> usize {
    if count > height { height.saturating_sub(1) } else { count }
}

fn unlisted(count: usize) -> Option<Line<'static>> {
    (count > 0).then(|| format!("and {count} more").italic().into())
}
