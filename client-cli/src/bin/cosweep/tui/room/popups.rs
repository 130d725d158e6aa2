//! The boxes that come up over the room: help, the invitation, and a game's result.

use cosweep_protocol::event::Member;
use cosweep_protocol::game::Outcome;
use cosweep_protocol::text::printable;
use cosweep_protocol::{Cell, PlayerId, Status};
use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph};

use super::panels::shortened;
use super::state::{Mode, RoomScreen};
use crate::tui::theme::{self, Theme};
use crate::{invitation, news};

const KEYS: [(&str, &str); 17] = [
    ("arrows hjkl wasd", "move; with Shift, to the edge"),
    ("Home End g G", "to the left, right, top, bottom edge"),
    ("PgUp PgDn", "a screen up or down"),
    ("Tab Shift-Tab", "to the next or previous closed cell"),
    ("Space Enter", "reveal, or chord on an open cell"),
    ("f", "flag, question mark, nothing"),
    ("c", "chord: open around a satisfied number"),
    ("n", "new game"),
    ("1 2 3", "new beginner, intermediate, expert game"),
    ("t", "chat"),
    ("i  y", "show or copy the invitation"),
    ("p", "members: remove one, lock the room"),
    ("q", "quit"),
    ("left click", "reveal or chord"),
    ("right, Shift-click", "mark"),
    ("middle click", "chord"),
    ("wheel", "scroll; with Shift or Alt, sideways"),
];
const WIDEST: u16 = 66;
/// Borders and padding, left and right together.
const TRIM: u16 = 4;
const CHAT_KEPT_IN_VIEW: u16 = 2;
const LISTED_HITS: usize = 3;
const LISTED_SHARES: usize = 6;
const SHARE_BAR: u64 = 20;

struct Popup {
    title: Span<'static>,
    lines: Vec<Line<'static>>,
    keys: &'static str,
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
            result(outcome, text_width, theme, screen)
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
        (true, false) => " x removes, l locks the room, Esc closes ",
        (true, true) => " x removes, l unlocks the room, Esc closes ",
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

fn result(outcome: &Outcome, width: usize, theme: Theme, screen: &RoomScreen) -> Popup {
    let is_won = screen.room().game.status == Status::Won;
    let summary = match (is_won, screen.room().lives) {
        (true, _) => format!("Cleared in {}.", news::figures(outcome)),
        (false, 1) => format!("The only life is gone, after {}.", news::figures(outcome)),
        (false, lives) => format!("All {lives} lives are gone, after {}.", news::figures(outcome)),
    };
    let mut lines = wrapped(&summary, width);
    // What matters most comes first, in case the box has to be cut short.
    if is_won {
        lines.extend(shares(outcome, width, screen));
    }
    let hits = outcome.hits.iter().rev().take(LISTED_HITS);
    lines.extend(hits.flat_map(|hit| wrapped(&news::hit(hit), width)));
    if let Some(unlisted @ 1..) = outcome.hits.len().checked_sub(LISTED_HITS) {
        lines.push(
            format!("And {}.", news::count(unlisted as u64, "earlier hit", "earlier hits")).into(),
        );
    }
    if !is_won {
        let legend =
            [(Cell::Hit, " hit  "), (Cell::Mine, " mine  "), (Cell::WrongFlag, " wrong flag")];
        lines.push(
            legend
                .into_iter()
                .flat_map(|(cell, name)| [theme.sample(cell, None), name.into()])
                .collect(),
        );
    }
    let title = if is_won {
        Span::styled(" Won ", theme::GOOD)
    } else {
        Span::styled(" Lost ", theme::BAD)
    };
    Popup { title, lines, keys: " n new game, e hides this " }
}

fn shares(outcome: &Outcome, width: usize, screen: &RoomScreen) -> Vec<Line<'static>> {
    let game = &screen.room().game;
    let total = (game.board.size().area() as u64).saturating_sub(game.mines.into()).max(1);
    let bar_width = SHARE_BAR.min(width as u64 / 4);
    let mut lines = Vec::new();
    for share in outcome.shares.iter().take(LISTED_SHARES) {
        let part =
            |whole: u64| ((u64::from(share.cells) * whole + total / 2) / total).min(whole) as usize;
        let bar = format!("{:1$}", "█".repeat(part(bar_width)), bar_width as usize);
        let name = shortened(&printable(&share.name), 20);
        let figures =
            format!(" {:3}%  {name}, {}", part(100), news::count(share.cells, "cell", "cells"));
        lines.push(Line::from(vec![
            Span::styled(bar, theme::player(screen.colour(share.player))),
            figures.into(),
        ]));
    }
    if outcome.shares.len() > LISTED_SHARES {
        lines.push(format!("and {} more", outcome.shares.len() - LISTED_SHARES).into());
    }
    lines
}

fn wrapped(text: &str, width: usize) -> Vec<Line<'static>> {
    textwrap::wrap(text, width).into_iter().map(|line| line.into_owned().into()).collect()
}
