//! The boxes that come up over the room: help, the invitation, and a game's result.

use cosweep_protocol::PlayerId;
use cosweep_protocol::event::Member;
use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph};

use super::result;
use super::state::{Mode, RoomScreen};
use crate::invitation;
use crate::tui::theme::Theme;

const KEYS: [(&str, &str); 19] = [
    ("arrows hjkl wasd", "move; with Shift, to the edge"),
    ("Home End g G", "to the left, right, top, bottom edge"),
    ("PgUp PgDn", "a screen up or down"),
    ("Tab Shift-Tab", "to the next or previous closed cell"),
    ("Space Enter", "reveal, or chord on an open cell"),
    ("f", "flag, question mark, nothing"),
    ("c", "chord: open around a satisfied number"),
    ("x", "hint: a safe cell and why, or the best guess"),
    ("b", "add a bot"),
    ("r  v", "play the game back; see each racer's board"),
    ("n", "new game, or rematch"),
    ("1 2 3", "new beginner, intermediate, expert game"),
    ("t", "chat"),
    ("i  y", "show or copy the invitation"),
    ("p", "members, lock, hints and the lobby"),
    ("q", "quit"),
    ("left, middle click", "reveal or chord; chord"),
    ("right, Shift-click", "mark"),
    ("wheel", "scroll; with Shift or Alt, sideways"),
];
const WIDEST: u16 = 66;
/// Borders and padding, left and right together.
const TRIM: u16 = 4;
const CHAT_KEPT_IN_VIEW: u16 = 2;

pub struct Popup {
    pub title: Span<'static>,
    pub lines: Vec<Line<'static>>,
    pub keys: &'static str,
}

/// Draws the popup that is due, if any, and returns what it covers.
pub fn draw(
    frame: &mut Frame<'_>,
    [stage, board, log]: [Rect; 3],
    theme: Theme,
    screen: &RoomScreen,
) -> Rect {
    let text_width = usize::from(stage.width.min(WIDEST).saturating_sub(TRIM));
    let text_height = usize::from(stage.height.saturating_sub(2)).max(1);
    let popup = match (&screen.mode, &screen.room().game.result) {
        (&Mode::Help(scroll), _) => help(text_width, text_height, scroll),
        (&Mode::Members(chosen), _) => members(screen, text_height, chosen),
        (Mode::Invitation, _) => invite(screen, usize::from(stage.width.saturating_sub(TRIM))),
        (Mode::Playing, Some(outcome)) if screen.shows_result => {
            result::popup(outcome, text_width, theme, screen)
        }
        _ => return Rect::ZERO,
    };
    let width =
        popup.lines.iter().map(Line::width).max().unwrap_or(0).max(popup.keys.len()) as u16 + TRIM;
    let mut area =
        stage.centered(Constraint::Length(width), Constraint::Length(popup.lines.len() as u16 + 2));
    if let Mode::Playing = screen.mode {
        // Below the board if it fits, and in any case clear of the mine that ended the game.
        if board.width + TRIM >= area.width {
            area.x = board.x.min(stage.right() - area.width.max(board.width));
            area.width = area.width.max(board.width);
        }
        let floor = stage.bottom() - log.height.min(CHAT_KEPT_IN_VIEW);
        area.y = board.bottom().min(floor.saturating_sub(area.height)).max(stage.y);
        let last_hit = screen.room().game.result.as_ref().and_then(|result| result.hits.last());
        let mine = last_hit.and_then(|hit| screen.viewport.spot(hit.at.into())).map(|spot| spot.y);
        if let Some(mine) = mine.filter(|&mine| mine + 1 >= area.y) {
            let (above, below) =
                (mine.saturating_sub(stage.y + 1), stage.bottom().saturating_sub(mine + 2));
            let is_above = above >= area.height || above > below;
            area.height = area.height.min(if is_above { above } else { below });
            area.y = if is_above { stage.y } else { stage.bottom() - area.height };
        }
    }
    let block = Block::bordered().border_type(BorderType::Rounded).padding(Padding::horizontal(1));
    let block = block.title(popup.title).title_bottom(Line::from(popup.keys).right_aligned());
    frame.render_widget(Clear, area);
    // Lines of chat would stick out on both sides.
    frame.render_widget(Clear, Rect { y: area.y, height: area.height, ..log }.intersection(log));
    frame.render_widget(Paragraph::new(popup.lines).block(block), area);
    area
}

fn help(width: usize, height: usize, scroll: usize) -> Popup {
    let entry = |(keys, meaning): (&'static str, &'static str)| match width {
        60.. => vec![Line::from(vec![format!("{keys:20}").bold(), meaning.into()])],
        _ => [vec![keys.bold().into()], wrapped(meaning, width)].concat(),
    };
    let mut lines: Vec<_> = KEYS.into_iter().flat_map(entry).collect();
    let hidden = lines.len().saturating_sub(height);
    lines.drain(..scroll.min(hidden));
    let keys = if hidden > 0 { " arrows scroll " } else { " any key closes " };
    Popup { title: " Keys and mouse ".bold(), lines, keys }
}

fn members(screen: &RoomScreen, height: usize, chosen: PlayerId) -> Popup {
    let room = screen.room();
    let line = |member: &Member| {
        let line = Line::from(format!(
            "{:4}  {}{}",
            member.player.0,
            member.name,
            if member.away { ", away" } else { "" }
        ));
        if member.player == chosen { line.reversed() } else { line }
    };
    let skipped = room.members.range(..chosen).count().saturating_sub(height / 2);
    let lines = room
        .members
        .values()
        .skip(skipped.min(room.members.len().saturating_sub(height)))
        .take(height);
    let keys = match (room.host == Some(room.you), room.locked) {
        (true, false) => " x removes, l locks, h hints, u public, Esc closes ",
        (true, true) => " x removes, l unlocks, h hints, u public, Esc closes ",
        (false, _) => " only the host removes members; Esc closes ",
    };
    Popup { title: " Members ".bold(), lines: lines.map(line).collect(), keys }
}

fn invite(screen: &RoomScreen, width: usize) -> Popup {
    let link = &screen.seated.invitation;
    let mut lines =
        wrapped(&format!("{}, in a terminal or a browser:", invitation::audience(link)), width);
    lines.push(Line::default());
    for text in [invitation::command(link), link.to_string()] {
        lines.extend(wrapped(&text, width).into_iter().map(Stylize::bold));
        lines.push(Line::default());
    }
    lines.extend(wrapped(screen.seated.advice.unwrap_or("The mouse selects text here."), width));
    Popup { title: " Invitation ".bold(), lines, keys: " y copies, any other key closes " }
}

pub fn wrapped(text: &str, width: usize) -> Vec<Line<'static>> {
    textwrap::wrap(text, width).into_iter().map(|line| line.into_owned().into()).collect()
}
