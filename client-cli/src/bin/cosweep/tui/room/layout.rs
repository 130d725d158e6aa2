//! Shares the screen out. An expert board and everything around it fit 80x24 exactly.
//!
//! The board's place depends only on its size and the window's. Nothing that happens in the room
//! moves it or covers it.

use cosweep::Shown;
use cosweep_protocol::standings::Phase;
use cosweep_protocol::{Mode, Size, Status};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Clear, Paragraph, Wrap};

use super::screen::{Focus, RoomScreen};
use super::state::RoomState;
use super::{bars, board, clock, result, sidebar, wall};
use crate::config::KeyAction;
use crate::news;
use crate::tui::grid;
use crate::tui::theme::{self, Theme};
use crate::tui::viewport::Viewport;
use crate::tui::widgets::{Page, wrapped};

const SMALLEST_WIDTH: u16 = 20;
const SMALLEST_HEIGHT: u16 = 10;
/// From this width on, the players are beside the board rather than on a line below it.
const WIDE: u16 = 60;
const LEAST_SIDEBAR: u16 = 17;
const WIDEST_SIDEBAR: u16 = 30;
/// The sidebar gets this many lines even beside a smaller board.
const SIDEBAR_HEIGHT: u16 = 11;
/// The lines below the board: how many a large board leaves, and how many a small one keeps.
const LEAST_TEXT: u16 = 4;
const USUAL_TEXT: u16 = 12;
/// Lines of text are hard to read if they are longer.
const WIDEST_TEXT: u16 = 100;
const BORDERS: u16 = 2;

struct Areas {
    board: Rect,
    sidebar: Rect,
    /// For the result, a hint, chat and the invitation.
    text: Rect,
}

impl Areas {
    fn new(stage: Rect, board: Size) -> Self {
        let is_wide = stage.width >= WIDE;
        let beside = if is_wide { LEAST_SIDEBAR } else { 0 };
        let below = LEAST_TEXT.min(stage.height / 4) + u16::from(!is_wide);
        let room = (stage.width - beside - BORDERS, stage.height - below - BORDERS);
        let (width, height) = Viewport::extent(board, room);
        let (width, height) = (width + BORDERS, height + BORDERS);

        let main_height =
            if is_wide { height.max(SIDEBAR_HEIGHT.min(stage.height / 2)) } else { height };
        let top = stage.height.saturating_sub(main_height + USUAL_TEXT) / 2;
        let left = ((stage.width - width) / 2).min(stage.width - width - beside);
        let board = Rect::new(stage.x + left, stage.y + top, width, height);
        let heights = [Length(top), Length(main_height), Length((!is_wide).into()), Fill(1)];
        let [_, main, line, text] = Layout::vertical(heights).areas(stage);
        let column =
            Rect { x: board.right() + 1, width: WIDEST_SIDEBAR, ..main }.intersection(main);
        Self {
            board,
            sidebar: if is_wide { column } else { line },
            text: text.centered_horizontally(Length(WIDEST_TEXT.max(width))),
        }
    }
}

pub fn draw(frame: &mut Frame<'_>, theme: Theme, screen: &mut RoomScreen<'_>) {
    let all = frame.area();
    if all.width < SMALLEST_WIDTH || all.height < SMALLEST_HEIGHT {
        screen.pane.viewport.hide();
        screen.minimap.hide();
        let text = Paragraph::new("The window is too small to play in. Ctrl-C quits.")
            .wrap(Wrap { trim: true });
        return frame.render_widget(text, all);
    }
    let heights = [Length(bars::header_height(all.width)), Fill(1), Length(1)];
    let [header, stage, bottom] = Layout::vertical(heights).areas(all);
    let shown = screen.state.shown();
    let lines = bars::header(&screen.state, &shown, &screen.pane, all.width);
    frame.render_widget(Paragraph::new(lines).style(theme::BAR), header);
    draw_bottom_line(frame, bottom, &shown, screen);

    let page_area = stage.centered_horizontally(Length(WIDEST_TEXT));
    match &mut screen.focus {
        Focus::Page(topic, page) => {
            let (title, lines) =
                topic.text(&screen.state, screen.config, theme, Page::text_width(page_area));
            page.draw(frame, page_area, title, lines);
        }
        Focus::Players(players) => players.draw(frame, page_area, &screen.state),
        Focus::NextGame(form) => form.draw(frame, page_area),
        Focus::Table(view) if let Some(table) = &screen.state.room().table => {
            let situation = news::tournament::situation(screen.state.room()).unwrap_or_default();
            view.draw(
                frame,
                page_area,
                table,
                &situation,
                screen.state.seated.table_reference().as_deref(),
            );
        }
        Focus::Table(_) => {
            Page::default().draw(
                frame,
                page_area,
                "Table",
                vec!["The host has ended the tournament.".into()],
            );
        }
        _ if wall::is_shown(screen.state.room()) => {
            screen.pane.viewport.hide();
            screen.minimap.hide();
            // The last line is for chat, which the wall would otherwise hide.
            let [main, log] = Layout::vertical([Fill(1), Length(1)]).areas(stage);
            wall::draw(frame, main, theme, &screen.state);
            screen.state.log.draw(frame.buffer_mut(), log, &shown.waiting_chat);
            if let Focus::Chat = screen.focus {
                draw_conversation(frame, log, &shown, &screen.state);
            }
        }
        Focus::Board | Focus::Chat | Focus::Question(_) => {
            let areas = Areas::new(stage, shown.game.board.size());
            screen.pane.viewport.place(shown.game.board.size(), grid::inside(areas.board));
            board::draw(frame.buffer_mut(), areas.board, theme, &shown, screen);
            draw_text(frame, areas.text, theme, &shown, screen);
            let RoomScreen { ref mut minimap, ref pane, ref state, .. } = *screen;
            let sidebar = minimap.draw(frame.buffer_mut(), areas.sidebar, &shown.game, pane, state);
            frame.render_widget(sidebar::text(state, theme, sidebar), sidebar);
            if let Focus::Chat = screen.focus {
                draw_conversation(frame, areas.text, &shown, &screen.state);
            }
        }
    }
    if let Focus::Question(question) = &mut screen.focus {
        question.draw(frame, all);
    }
}

/// What is being typed, a notice, or else the main keys.
fn draw_bottom_line(frame: &mut Frame<'_>, area: Rect, shown: &Shown<'_>, screen: &RoomScreen<'_>) {
    let line = match (&screen.focus, &screen.state.notice) {
        (Focus::Chat, _) => {
            let [label, field] = Layout::horizontal([Length(5), Fill(1)]).areas(area);
            frame.render_widget("Say: ".bold(), label);
            return screen.state.draft.draw(frame, field, true);
        }
        (_, Some((notice, _))) => Line::styled(format!(" {notice}"), theme::WARNING),
        (Focus::Board, None) => bars::keys(&screen.state, shown, &screen.config.keys, area.width),
        (_, None) => Line::styled("", theme::BAR),
    };
    frame.render_widget(Paragraph::new(line.clone()).style(line.style), area);
}

/// Below the board: what there is to say about the game, then chat, then the invitation.
fn draw_text(
    frame: &mut Frame<'_>,
    area: Rect,
    theme: Theme,
    shown: &Shown<'_>,
    RoomScreen { state, config, .. }: &RoomScreen<'_>,
) {
    let inner = area.inner(Margin::new(1, 0));
    let mut about_game = about_game(state, shown, theme, inner.width);
    let has_chat = !state.log.is_empty() || !shown.waiting_chat.is_empty();
    let chat_height = if has_chat { area.height / 4 } else { 0 };
    let space = usize::from(area.height - chat_height);
    // Half of a daily result would pass for the whole.
    if about_game.len() > space && state.seated.comparison.answer.daily.is_some() {
        about_game.truncate(space.saturating_sub(1));
        let key = config.keys.name(KeyAction::Result);
        about_game.push(format!("Press {key} for the rest.").italic().into());
    }
    about_game.truncate(space);
    let height = about_game.len() as u16;
    let has_invitation = !state.seated.is_solo() && area.height > height + chat_height.max(1);
    let [top, log, invitation] =
        Layout::vertical([Length(height), Fill(1), Length(has_invitation.into())]).areas(area);
    let width = about_game.iter().map(Line::width).max().unwrap_or(0) as u16;
    frame.render_widget(Paragraph::new(about_game), top.centered_horizontally(Length(width)));
    state.log.draw(frame.buffer_mut(), log, &shown.waiting_chat);
    frame.render_widget(bars::invitation(state, inner.width), invitation.inner(Margin::new(1, 0)));
}

/// While a reply is being written, more of the conversation is worth a part of a large board.
fn draw_conversation(frame: &mut Frame<'_>, text: Rect, shown: &Shown<'_>, state: &RoomState) {
    let height = frame.area().height / 3;
    if height > text.height {
        frame.render_widget(Clear, text);
        let area = Rect { y: text.bottom() - height, height, ..text };
        state.log.draw(frame.buffer_mut(), area, &shown.waiting_chat);
    }
}

/// The result, a hint, the round, or the rules of a match that is about to start.
fn about_game(
    state: &RoomState,
    shown: &Shown<'_>,
    theme: Theme,
    width: u16,
) -> Vec<Line<'static>> {
    let room = state.room();
    let is_starting = matches!(state.phase(), Some(Phase::Waiting | Phase::Countdown))
        || room.mode == Mode::Duel && room.is_entered() && !clock::has_started(room);
    let is_unplayed = room.game.status == Status::Ready;
    let situation = news::tournament::situation(room).or_else(|| news::late_arrival(room));
    let sentences = match state.hint() {
        _ if shown.is_restarting() => Vec::new(),
        _ if room.game.paused => {
            vec!["The clock has stopped. A paused game is not ranked.".to_owned()]
        }
        _ if room.game.result.is_some() || room.is_over() => {
            return result::lines(state, theme, width);
        }
        _ if is_starting => {
            let wall = room.settings.wall.then_some(news::WALL_NOTICE);
            let teams = room.teams.map(|_| news::TEAM_RULES);
            let rules =
                wall.into_iter().chain(teams.or(Some(news::rules(room.mode)))).map(str::to_owned);
            situation.into_iter().chain(special_board(state)).chain(rules).collect()
        }
        Some(hint) => {
            let introduction = special_board(state).filter(|_| is_unplayed);
            introduction.into_iter().chain([news::advice(&hint, &shown.game.board)]).collect()
        }
        // The header may have no room for all of this.
        None if let Some(standings) = room.standings.as_ref().filter(|it| it.winner.is_some()) => {
            [format!("{}.", news::contest(standings, room))].into_iter().chain(situation).collect()
        }
        None => situation.into_iter().collect(),
    };
    sentences.iter().flat_map(|sentence| wrapped(sentence, width)).collect()
}

/// What sets a daily or a repeated board apart from a fresh one.
fn special_board(state: &RoomState) -> Option<String> {
    let daily = state.room().game.daily.as_deref().map(news::daily::rules);
    daily.or_else(|| state.seated.repeat().map(news::progress::to_beat))
}
