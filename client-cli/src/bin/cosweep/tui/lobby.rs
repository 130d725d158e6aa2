//! A server's public rooms, to join or watch.

use std::time::Duration;

use cosweep::Connection;
use cosweep_protocol::records::{AskRooms, PublicRoom};
use cosweep_protocol::{Command, Event, Invitation, Mode, RoomCode, ServerUrl};
use crossterm::event::KeyCode;
use ratatui::Frame;
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, List, ListState, Padding};
use tokio::time::sleep;

use super::terminal::{Terminal, is_interrupt};
use crate::failure::Failure;
use crate::seated::Entrance;
use crate::{lists, news};

const REFRESH: Duration = Duration::from_secs(3);

/// Returns the user's choice, or `None` if they go back. Quick play is for `mode`.
pub async fn run(
    terminal: &mut Terminal,
    server: ServerUrl,
    mode: Mode,
) -> Result<Option<Entrance>, Failure> {
    let (mut rooms, mut list) = (Vec::new(), ListState::default().with_selected(Some(0)));
    let mut fetching = Box::pin(fetch(&server, Duration::ZERO));
    loop {
        terminal.draw(|frame, _| draw(frame, &server, mode, &rooms, &mut list))?;
        let event = tokio::select! {
            event = terminal.event() => event,
            fetched = &mut fetching => {
                let (chosen, fetched) = (chosen(&rooms, &list), fetched?);
                // The choice follows its room, so that a refresh can't change where Enter leads.
                list.select(Some(fetched.iter().position(|it| Some(it.room) == chosen).map_or(0, |index| index + 1)));
                (rooms, fetching) = (fetched, Box::pin(fetch(&server, REFRESH)));
                continue;
            }
        };
        let Some(event) = event.filter(|event| !is_interrupt(event)) else { return Ok(None) };
        match (event.as_key_event().map(|key| key.code), chosen(&rooms, &list)) {
            (Some(KeyCode::Esc | KeyCode::Char('q')), _) => return Ok(None),
            (Some(KeyCode::Up | KeyCode::Char('k')), _) => list.select_previous(),
            (Some(KeyCode::Down | KeyCode::Char('j')), _) => list.select_next(),
            (Some(KeyCode::Enter), None) => return Ok(Some(Entrance::Quick(server.clone(), mode))),
            (Some(key @ (KeyCode::Enter | KeyCode::Char('w'))), Some(room)) => {
                let room = Invitation { server: server.clone(), room };
                return Ok(Some(Entrance::Join { room, watch: key != KeyCode::Enter }));
            }
            _ => {}
        }
    }
}

/// The first line is quick play.
fn chosen(rooms: &[PublicRoom], list: &ListState) -> Option<RoomCode> {
    Some(rooms.get(list.selected()?.checked_sub(1)?)?.room)
}

async fn fetch(server: &ServerUrl, delay: Duration) -> Result<Vec<PublicRoom>, Failure> {
    sleep(delay).await;
    match Connection::ask(server, Command::Rooms(AskRooms::default())).await? {
        Event::Rooms(page) => Ok(page.entries),
        _ => Ok(Vec::new()),
    }
}

fn draw(
    frame: &mut Frame<'_>,
    server: &ServerUrl,
    mode: Mode,
    rooms: &[PublicRoom],
    list: &mut ListState,
) {
    let quick = format!("Quick play: join a {} room, or open one", news::mode(mode));
    let keys = Line::from(" Enter plays · w watches · Esc goes back ").centered();
    let block = Block::bordered().border_type(BorderType::Rounded).padding(Padding::uniform(1));
    let block = block.title(format!(" Public rooms on {server} ")).title_bottom(keys);
    let lines = List::new([quick].into_iter().chain(rooms.iter().map(lists::room_line)));
    frame.render_stateful_widget(
        lines.block(block).highlight_style(Style::new().reversed()),
        frame.area(),
        list,
    );
}
