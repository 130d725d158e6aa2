//! The lines above and below the board: the header, the invitation and the main keys.

use cosweep::{ConnectionState, Shown};
use cosweep_protocol::standings::Phase;
use cosweep_protocol::{Mode, Status};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::pane::Pane;
use super::state::RoomState;
use crate::config::{Bindings, KeyAction};
use crate::tui::theme;
use crate::width::shortened;
use crate::{invitation, news};

/// Below this width, the header has two lines.
const ONE_LINE: u16 = 72;
/// Below this width, the counters have a letter for a label.
const FULL_LABELS: u16 = 50;

/// It depends on nothing but the window, so that a longer message can't push the board down.
pub fn header_height(width: u16) -> u16 {
    if width < ONE_LINE { 2 } else { 1 }
}

pub fn header(state: &RoomState, shown: &Shown<'_>, pane: &Pane, width: u16) -> Vec<Line<'static>> {
    let room = state.room();
    let mut counters = match &pane.racer {
        Some((_, name, _)) => format!(" {}'s board ", shortened(name, 20)).bold().into(),
        None => counters(state, shown, width),
    };
    counters.extend(badges(state, width));
    let connection = match state.seated.session.connection() {
        ConnectionState::Up => Span::raw(" ● connected "),
        ConnectionState::Silent => Span::styled(" no answer… ", theme::WARNING),
        ConnectionState::Down => Span::styled(" reconnecting… ", theme::WARNING),
    };
    let width = usize::from(width);
    let spare = width.saturating_sub(counters.width() + connection.width());
    if width < ONE_LINE.into() {
        // In the narrowest windows only trouble with the connection is worth the counters' place.
        let is_shown =
            counters.width() + connection.width() <= width || connection.style == theme::WARNING;
        let first = spread(counters, is_shown.then_some(connection).into_iter().collect(), width);
        return vec![first, progress(state, shown, width).into()];
    }
    let progress = progress(state, shown, spare);
    let code = format!(" {} {} ", if room.locked { "Locked" } else { "Room" }, room.code);
    let code =
        (!state.seated.is_solo() && progress.width() + code.len() <= spare).then(|| code.into());
    vec![spread(counters, code.into_iter().chain([progress, connection]).collect(), width)]
}

/// `left` and `right` at the two ends of a line. If they don't both fit, only `right` shows.
fn spread(mut left: Line<'static>, right: Line<'static>, width: usize) -> Line<'static> {
    let Some(gap) = width.checked_sub(left.width() + right.width()) else {
        return if right.width() == 0 { left } else { right };
    };
    left.push_span(" ".repeat(gap));
    left.extend(right);
    left
}

fn counters(state: &RoomState, shown: &Shown<'_>, width: u16) -> Line<'static> {
    let room = state.room();
    let seconds = if shown.is_restarting() { 0 } else { state.clock.elapsed(room).as_secs() };
    let lives = ("Lives", format!("{}/{}", shown.game.lives_left, shown.lives));
    let counters = [
        Some(("Mines", shown.game.mines_left.to_string())),
        Some(("Time", format!("{}:{:02}", seconds / 60, seconds % 60))),
        (shown.lives > 1 && room.mode != Mode::Duel).then_some(lives),
    ];
    let spans = |(label, value): (&str, String)| match width {
        FULL_LABELS.. => [format!(" {label} ").into(), format!("{value} ").bold()],
        _ => [format!("{label:.1}").into(), format!("{value} ").bold()],
    };
    counters.into_iter().flatten().flat_map(spans).collect()
}

/// What holds for the whole game, and so is always in view.
fn badges(state: &RoomState, width: u16) -> impl Iterator<Item = Span<'static>> {
    let room = state.room();
    let to_beat = state.seated.repeat().and_then(|repeat| repeat.time_ms);
    let long_badges = [
        news::tournament::round(room).map(|(round, rounds)| format!(" Round {round}/{rounds} ")),
        to_beat.map(|time_ms| format!(" To beat {} ", news::rough_seconds(time_ms))),
        state.seated.is_daily().then(|| " Daily ".to_owned()),
    ];
    let wall = room.settings.wall.then(|| Span::styled(" Wall on ", theme::WARNING));
    let fitting = long_badges.into_iter().flatten().filter(move |_| width >= FULL_LABELS);
    fitting.map(Span::raw).chain(wall)
}

/// How the game stands, in at most `width` columns.
fn progress(state: &RoomState, shown: &Shown<'_>, width: usize) -> Span<'static> {
    let room = state.room();
    match shown.game.status {
        _ if let Some(standings) = &room.standings => {
            let left =
                state.clock.seconds_left().map(|it| format!(" · {it} s")).unwrap_or_default();
            let text =
                shortened(&news::contest(standings, room), width.saturating_sub(left.len() + 2));
            let is_urgent = standings.phase == Phase::Countdown || standings.turn == Some(room.you);
            Span::styled(
                format!(" {text}{left} "),
                if is_urgent { theme::WARNING } else { theme::BAR.bold() },
            )
        }
        Status::Won => Span::styled(" WON ", theme::GOOD),
        Status::Lost => Span::styled(" LOST ", theme::BAD),
        _ if room.is_watching() => " watching ".into(),
        _ => "".into(),
    }
}

/// The command that a friend types, and who it works for.
pub fn invitation(state: &RoomState, width: u16) -> Line<'static> {
    let link = &state.seated.invitation;
    let audience = format!("{}: ", invitation::audience(link));
    let command = invitation::command(link);
    match usize::from(width) {
        width if audience.len() + command.len() <= width => {
            Line::from(vec![audience.into(), command.bold()])
        }
        width if command.len() <= width => command.bold().into(),
        _ => format!("Room {}", link.room).into(),
    }
}

/// The keys that matter most just now, as many as fit.
pub fn keys(
    state: &RoomState,
    shown: &Shown<'_>,
    bindings: &Bindings,
    width: u16,
) -> Line<'static> {
    let (seated, room, game) = (&state.seated, state.room(), &shown.game);
    let is_waiting = state.phase() == Some(Phase::Waiting);
    let is_over = room.is_over() && !shown.is_restarting();
    let can_move = !is_waiting
        && !game.paused
        && !game.status.is_over()
        && room.is_entered()
        && !room.is_watching();
    let is_coop = room.mode == Mode::Coop;
    let has_flags = can_move && room.mode != Mode::Duel;
    let may_begin = is_waiting && seated.is_host() && !room.quick;
    let players = room.members.values().filter(|member| !member.watch && !member.away).count();
    let may_pause = can_move && is_coop && game.status == Status::Playing && players == 1;
    let is_contest = room.standings.is_some();
    let should_retry = is_over && seated.should_retry();
    let may_retry = is_over && seated.may_retry() && !should_retry;
    let new_game = match &room.table {
        Some(table) if table.finished => "new tournament",
        Some(_) => "next round",
        None if should_retry => "different board",
        None if is_coop => "new game",
        None => "rematch",
    };
    let may_go_on = is_over && seated.may_restart() && news::tournament::is_round_over(room);
    let may_join_in = room.is_watching() && !seated.is_host() && !room.quick && !room.locked;
    let may_pick_team = room.teams.is_some() && !may_join_in && (is_waiting || is_over);
    let is_kept = is_over && seated.lasting_recording().is_some();
    let offers = [
        (true, KeyAction::Help, "help"),
        (true, KeyAction::Quit, "quit"),
        (game.paused, KeyAction::Pause, "continue"),
        (may_begin, KeyAction::Reveal, "begin"),
        (should_retry, KeyAction::Retry, "retry"),
        (may_go_on, KeyAction::NewGame, new_game),
        (seated.may_end_round(), KeyAction::NewGame, "end the round"),
        (room.table.is_some(), KeyAction::Table, "table"),
        (may_join_in, KeyAction::Players, "join in"),
        (may_pick_team, KeyAction::Players, "teams"),
        (may_begin && !may_pick_team, KeyAction::Players, "settings"),
        (may_begin, KeyAction::AddBot, "add a bot"),
        (can_move, KeyAction::Reveal, "reveal"),
        (has_flags, KeyAction::Flag, "flag"),
        (has_flags, KeyAction::Chord, "chord"),
        (seated.comparison.answer.daily.is_some(), KeyAction::CopyLink, "copy your result"),
        (may_retry && !is_contest, KeyAction::Retry, "retry"),
        (is_over, KeyAction::Result, if is_contest { "result" } else { "full result" }),
        (!is_over && !is_waiting && room.mode == Mode::Race, KeyAction::Result, "standings"),
        (is_over && room.mode == Mode::Race, KeyAction::Boards, "boards"),
        (seated.finished_race().is_some(), KeyAction::RacePlayback, "watch the race"),
        (is_kept, KeyAction::Playback, "watch"),
        (seated.has_company(), KeyAction::Chat, "chat"),
        (is_kept, KeyAction::Challenge, "challenge"),
        (may_retry && is_contest, KeyAction::Retry, "retry"),
        (has_flags && room.settings.hints && !seated.is_daily(), KeyAction::Hint, "hint"),
        (may_pause && !seated.is_daily(), KeyAction::Pause, "pause"),
        (!is_over && is_coop && seated.may_restart(), KeyAction::NewGame, "new"),
        (!seated.is_solo(), KeyAction::Invite, "invite"),
    ];
    let mut line = Line::default().style(theme::BAR);
    for (_, action, meaning) in offers.into_iter().filter(|&(is_offered, ..)| is_offered) {
        let key = bindings.name(action);
        if line.width() + key.len() + meaning.len() + 3 <= width.into() {
            line.extend([format!(" {key}").bold(), format!(" {meaning} ").into()]);
        }
    }
    line
}
