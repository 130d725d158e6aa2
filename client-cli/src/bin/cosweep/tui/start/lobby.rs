//! A server's public rooms, to join or watch.

use std::time::Duration;

use cosweep::Connection;
use cosweep_protocol::records::{AskRooms, PublicRoom};
use cosweep_protocol::{Command, Event, Invitation, Mode, RoomCode, ServerUrl};
use crossterm::event::KeyCode;
use ratatui::text::Line;
use tokio::time::sleep;

use crate::entrance::Entrance;
use crate::failure::Failure;
use crate::tui::terminal::Terminal;
use crate::tui::widgets::{Menu, frame_with, is_scrolling};
use crate::{lists, news};

const REFRESH: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    QuickPlay,
    Room(RoomCode),
}

/// Returns the user's choice, or `None` if they go back. Quick play is for `mode`.
pub async fn run(
    terminal: &mut Terminal,
    server: ServerUrl,
    mode: Mode,
) -> Result<Option<Entrance>, Failure> {
    let mut rooms: Vec<PublicRoom> = Vec::new();
    let mut menu = Menu::new(None);
    let mut fetching = Box::pin(fetch(&server, Duration::ZERO));
    loop {
        menu.set_entries(
            [Entry::QuickPlay].into_iter().chain(rooms.iter().map(|it| Entry::Room(it.room))),
        );
        terminal.draw(|frame, _| {
            let quick = format!("Quick play: join a {} room, or open one", news::mode(mode));
            let lines = [quick].into_iter().chain(rooms.iter().map(lists::room_line));
            let block = frame_with(
                &format!("Public rooms on {server}"),
                "Enter joins · w watches · Esc goes back",
            );
            frame.render_widget(&block, frame.area());
            menu.draw(frame, block.inner(frame.area()), lines.map(Line::from));
        })?;
        let input = tokio::select! {
            input = terminal.input(is_scrolling) => input,
            fetched = &mut fetching => {
                rooms = fetched?;
                fetching = Box::pin(fetch(&server, REFRESH));
                continue;
            }
        };
        let Some(input) = input.filter(|input| !input.is_back()) else { return Ok(None) };
        let watch = input.code() == Some(KeyCode::Char('w'));
        let server = server.clone();
        match if watch { menu.selected() } else { menu.handle(&input) } {
            Some(Entry::Room(room)) => {
                return Ok(Some(Entrance::Join { room: Invitation { server, room }, watch }));
            }
            Some(Entry::QuickPlay) if !watch => return Ok(Some(Entrance::Quick(server, mode))),
            _ => {}
        }
    }
}

async fn fetch(server: &ServerUrl, delay: Duration) -> Result<Vec<PublicRoom>, Failure> {
    sleep(delay).await;
    match Connection::ask(server, Command::Rooms(AskRooms::default())).await? {
        Event::Rooms(page) => Ok(page.entries),
        _ => Ok(Vec::new()),
    }
}
