//! Shares the screen out. An expert board and everything around it fit 80x24 exactly.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Flex, Layout, Rect};
use ratatui::widgets::{Paragraph, Wrap};

use super::state::{Mode, RoomScreen};
use super::{board, panels, popups, standings};
use crate::tui::theme::Theme;
use crate::tui::viewport::Viewport;

const SMALLEST: (u16, u16) = (20, 10);
/// From this width on, the players are beside the board rather than on a line below it.
const WIDE: u16 = 60;
const PLAYERS_WIDTH: (u16, u16) = (17, 30);
const LOG_HEIGHT: (u16, u16) = (3, 8);
const BORDERS: u16 = 2;

pub fn draw(frame: &mut Frame<'_>, theme: Theme, screen: &mut RoomScreen) {
    let all = frame.area();
    if all.width < SMALLEST.0 || all.height < SMALLEST.1 {
        screen.viewport.covered = all;
        return frame.render_widget(
            Paragraph::new("Too small to play. q quits.").wrap(Wrap { trim: true }),
            all,
        );
    }
    let size = screen.room().game.board.size();
    let (status, invitation) =
        (panels::status(screen, all.width), panels::invitation(screen, all.width));
    let is_wide = all.width >= WIDE;
    let fixed = status.len() as u16 + u16::from(!is_wide) + invitation.len() as u16 + 1;
    let free = all.height.saturating_sub(fixed);
    let least_log = LOG_HEIGHT.0.min(free / 6);
    let log_height = free.saturating_sub(size.rows as u16 + BORDERS).clamp(least_log, LOG_HEIGHT.1);
    let [status_area, main, players_line, log_area, invitation_area, keys_area] =
        Layout::vertical([
            Length(status.len() as u16),
            Fill(1),
            Length((!is_wide).into()),
            Length(log_height),
            Length(invitation.len() as u16),
            Length(1),
        ])
        .areas(all);

    let least_players = if is_wide { PLAYERS_WIDTH.0 } else { 0 };
    let room =
        (main.width.saturating_sub(least_players + BORDERS), main.height.saturating_sub(BORDERS));
    let (width, height) = Viewport::extent(size, room);
    let players_width =
        if is_wide { (main.width - width - BORDERS).min(PLAYERS_WIDTH.1) } else { 0 };
    let top = main.centered_vertically(Length(height + BORDERS)).y;
    let [board_area, players_area] =
        Layout::horizontal([Length(width + BORDERS), Length(players_width)])
            .flex(Flex::Center)
            .areas(Rect { y: top, height: main.bottom() - top, ..main });
    let board_area = Rect { height: board_area.height.min(height + BORDERS), ..board_area };

    frame.render_widget(Paragraph::new(status).style(crate::tui::theme::BAR), status_area);
    board::draw(frame.buffer_mut(), board_area, theme, screen);
    let players_area =
        standings::draw(frame, if is_wide { players_area } else { players_line }, screen);
    panels::draw_players(frame, players_area, theme, screen);
    frame.render_widget(Paragraph::new(invitation), invitation_area);
    panels::draw_prompt(frame, keys_area, screen);

    // While a reply is being written, more of the conversation is worth the board's space.
    let is_chatting = matches!(screen.mode, Mode::Chat(_));
    let extra = if is_chatting { (all.height / 3).saturating_sub(log_height) } else { 0 };
    screen.log.draw(
        frame.buffer_mut(),
        Rect { y: log_area.y.saturating_sub(extra), height: log_height + extra, ..log_area },
    );
    let stage = main.union(log_area);
    screen.viewport.covered = popups::draw(frame, [stage, board_area, log_area], theme, screen);
}
