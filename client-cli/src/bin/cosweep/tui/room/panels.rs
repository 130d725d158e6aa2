//! What is always on screen around the board.

use cosweep_protocol::event::Member;
use cosweep_protocol::standings::Phase;
use cosweep_protocol::{Cell, Mode as GameMode, Status};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
use tokio::time::Instant;

use super::state::{Drastic, Mode, RoomScreen};
use crate::tui::theme::{self, Theme};
use crate::{invitation, news};

/// A flag in a player's colour, and the space after it.
const SWATCH_WIDTH: usize = 4;

/// Below this width, the counters have a letter for a label.
const NARROW: u16 = 42;

/// The counters and the connection: one line, or two if that is too narrow.
pub fn status(screen: &RoomScreen, width: u16) -> Vec<Line<'static>> {
    let (room, seconds) = (screen.room(), screen.elapsed().as_secs());
    let counters = [
        ("Mines", room.game.mines_left.to_string()),
        ("Time", format!("{}:{:02}", seconds / 60, seconds % 60)),
        ("Lives", format!("{}/{}", room.game.lives_left, room.lives)),
    ];
    let spans = |(label, value): (&str, String)| match width {
        NARROW.. => [format!(" {label} ").into(), format!("{value} ").bold()],
        _ => [format!("{label:.1}").into(), format!("{value} ").bold()],
    };
    let mut left: Line<'_> = counters
        .into_iter()
        .take(if room.mode == GameMode::Duel { 2 } else { 3 })
        .flat_map(spans)
        .collect();
    let mut right = Line::from(match room.game.status {
        _ if let Some(standings) = &room.standings => {
            let left =
                screen.time_limit.map(|limit| limit.duration_since(Instant::now()).as_secs() + 1);
            let left = left.map(|seconds| format!(" · {seconds} s")).unwrap_or_default();
            let is_urgent = standings.phase == Phase::Countdown || standings.turn == Some(room.you);
            let text = format!(" {}{left} ", shortened(&news::contest(standings, room), 38));
            Span::styled(text, if is_urgent { theme::WARNING } else { theme::BAR.bold() })
        }
        Status::Won => Span::styled(" WON ", theme::GOOD),
        Status::Lost => Span::styled(" LOST ", theme::BAD),
        _ if screen.room().is_watching() => " watching ".into(),
        _ => "".into(),
    });
    right.push_span(match screen.outage.is_none() {
        true => Span::raw(" ● connected "),
        false => Span::styled(" reconnecting… ", theme::WARNING),
    });
    let code =
        Span::raw(format!(" {} {} ", if room.locked { "Locked" } else { "Room" }, room.code));
    let Some(spare) = usize::from(width).checked_sub(left.width() + right.width()) else {
        return vec![left, right];
    };
    let code = if spare >= code.width() { code } else { "".into() };
    left.extend([" ".repeat(spare - code.width()).into(), code]);
    left.extend(right);
    vec![left]
}

/// The command that a friend types, and who it works for.
pub fn invitation(screen: &RoomScreen, width: u16) -> Vec<Line<'static>> {
    let link = &screen.seated.invitation;
    let (audience, command) =
        (format!("{}: ", invitation::audience(link)), invitation::command(link));
    match usize::from(width) {
        width if audience.len() + command.len() <= width => {
            vec![Line::from(vec![audience.into(), command.bold()])]
        }
        width if command.len() <= width => vec![audience.into(), command.bold().into()],
        _ => vec![format!("Room {} · i invites", link.room).into()],
    }
}

/// A list if `area` is taller than one line, with those who are here first.
pub fn draw_players(frame: &mut Frame<'_>, area: Rect, theme: Theme, screen: &RoomScreen) {
    let room = screen.room();
    let mut members: Vec<&Member> = room.members.values().collect();
    members.sort_by_key(|member| (member.player != room.you, member.watch, member.away));
    let swatch = |member: &Member| match member.colour {
        Some(_) => theme.sample(Cell::FLAG, member.colour),
        None => "   ".into(),
    };
    if area.height == 1 {
        let entry = |member: &&Member| [swatch(member), format!(" {} ", member.name).into()];
        return frame
            .render_widget(members.iter().take(20).flat_map(entry).collect::<Line<'_>>(), area);
    }

    let area = Rect { x: area.x + 1, width: area.width.saturating_sub(1), ..area };
    let mut rows = area.rows();
    let mut draw_line = |line: Line<'_>| rows.next().map(|row| frame.render_widget(line, row));
    draw_line(
        format!("Players ({})", members.iter().filter(|member| !member.watch).count())
            .bold()
            .into(),
    );
    let room_for = usize::from(area.height.saturating_sub(1));
    let listed = if members.len() > room_for { room_for.saturating_sub(1) } else { members.len() };
    for member in &members[..listed] {
        let roles = [
            (member.away, "away"),
            (room.host == Some(member.player), "host"),
            (member.watch, "watch"),
            (member.bot && !member.name.ends_with("bot"), "bot"),
            (member.player == room.you, "you"),
        ];
        let role = roles.into_iter().find_map(|(holds, role)| holds.then_some(role)).unwrap_or("");
        // A name matters more than a role, but not more than an absence.
        let reserved = SWATCH_WIDTH + if member.away { role.len() + 1 } else { 0 };
        let name_width = usize::from(area.width).saturating_sub(reserved);
        let name = shortened(&member.name, name_width);
        let has_space = member.away || Span::raw(&name).width() + role.len() < name_width;
        let role = if has_space { role } else { "" };
        let name = if member.player == room.you { name.bold() } else { name.into() };
        draw_line(Line::from(vec![swatch(member), " ".into(), name, format!(" {role}").italic()]));
    }
    if listed < members.len() {
        draw_line(format!("and {} more", members.len() - listed).into());
    }
}

/// `text` in at most `width` columns.
pub fn shortened(text: &str, width: usize) -> String {
    if Span::raw(text).width() <= width {
        return text.to_owned();
    }
    let mut kept = text.to_owned();
    while Span::raw(&kept).width() >= width && kept.pop().is_some() {}
    kept + "…"
}

/// The bottom line: what is being typed or asked, or else the main keys.
pub fn draw_prompt(frame: &mut Frame<'_>, area: Rect, screen: &RoomScreen) {
    let warn = |text: &str| Line::from(format!(" {text}")).style(theme::WARNING);
    let line = match (&screen.mode, &screen.notice) {
        (Mode::Chat(field), _) => {
            let [label, rest] =
                Layout::horizontal([Constraint::Length(5), Constraint::Fill(1)]).areas(area);
            frame.render_widget("Say: ".bold(), label);
            return field.draw(frame, rest, true);
        }
        (Mode::Bot, _) => warn("Add a bot: 1 easy, 2 medium, 3 hard."),
        (Mode::Confirm(Drastic::Remove(_)), _) => {
            warn("Remove them? That ends your game too, and you forfeit if behind. y confirms.")
        }
        (Mode::Confirm(Drastic::Quit), _) if screen.seated.built_in.is_none() => {
            warn("Quit? You forfeit this match. y or q confirms.")
        }
        (Mode::Confirm(Drastic::Quit), _) => {
            warn("Quit? The room stops for everyone. y or q confirms.")
        }
        (Mode::Confirm(_), _) if screen.room().standings.is_some() => {
            warn("End this match? If you are behind, you forfeit. y or the same key confirms.")
        }
        (Mode::Confirm(_), _) => warn("Abandon this game? y or the same key confirms."),
        (_, Some((notice, _))) => warn(notice),
        _ => keys(screen, area.width),
    };
    frame.render_widget(Paragraph::new(line.clone()).style(line.style), area);
}

fn keys(screen: &RoomScreen, width: u16) -> Line<'static> {
    let room = screen.room();
    let particular: &[_] = match (room.mode, screen.phase()) {
        (_, Some(Phase::Waiting)) if room.host == Some(room.you) => {
            &[("space", "begin"), ("b", "add a bot")]
        }
        (GameMode::Race, Some(Phase::Over)) if !screen.seated.may_ask_for_rematch() => {
            &[("v", "boards"), ("r", "recording")]
        }
        (_, Some(Phase::Over)) if !screen.seated.may_ask_for_rematch() => &[("r", "recording")],
        (GameMode::Race, Some(Phase::Over)) => {
            &[("n", "rematch"), ("v", "boards"), ("r", "recording")]
        }
        (_, Some(Phase::Over)) => &[("n", "rematch"), ("e", "result on/off"), ("r", "recording")],
        (_, Some(Phase::Waiting)) => &[],
        _ if screen.room().is_watching() || !room.is_entered() => &[],
        (_, Some(_)) if room.game.status.is_over() => &[("e", "result on/off")],
        (_, None) if room.is_over() => {
            &[("n", "new game"), ("e", "result on/off"), ("r", "recording")]
        }
        (GameMode::Duel, _) => &[("space", "open")],
        (GameMode::Race, _) if room.settings.hints => {
            &[("space", "open"), ("f", "flag"), ("c", "chord"), ("x", "hint")]
        }
        (GameMode::Race, _) => &[("space", "open"), ("f", "flag"), ("c", "chord")],
        _ if room.settings.hints => {
            &[("space", "open"), ("f", "flag"), ("c", "chord"), ("x", "hint"), ("n", "new")]
        }
        _ => &[("space", "open"), ("f", "flag"), ("c", "chord"), ("n", "new")],
    };
    let mut line = Line::default().style(theme::BAR);
    for (key, meaning) in [("?", "help"), ("q", "quit")]
        .iter()
        .chain(particular)
        .chain(&[("t", "chat"), ("i", "invite")])
    {
        if line.width() + key.len() + meaning.len() + 3 <= width.into() {
            line.extend([format!(" {key}").bold(), format!(" {meaning} ").into()]);
        }
    }
    line
}
