//! The screen with the room's settings and all its members. The host changes and removes them here.

use cosweep_protocol::request::{ChangeSettings, Lock};
use cosweep_protocol::{Command, PlayerId, RoomView};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::sidebar::roles;
use super::state::RoomState;
use crate::tui::terminal::Input;
use crate::tui::widgets::{Menu, column, frame_with};

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    Lock,
    Hints,
    Public,
    Member(PlayerId),
}

pub struct Players(Menu<Entry>);

impl Players {
    /// The player's own row is selected, because Enter does nothing there.
    pub fn new(room: &RoomView) -> Self {
        let mut menu = Menu::new(Some(Entry::Member(room.you)));
        menu.set_entries(entries(room));
        Self(menu)
    }

    /// Changes a setting, or returns the member whom the host wants to remove.
    pub fn handle(&mut self, input: &Input, state: &mut RoomState) -> Option<PlayerId> {
        let room = state.room();
        let command = match self.0.handle(input).filter(|_| state.seated.is_host())? {
            Entry::Member(player) => return (player != room.you).then_some(player),
            Entry::Lock => Command::Lock(Lock { locked: !room.locked }),
            Entry::Hints => Command::Settings(ChangeSettings {
                hints: Some(!room.settings.hints),
                ..ChangeSettings::default()
            }),
            Entry::Public => Command::Settings(ChangeSettings {
                public: Some(!room.settings.public),
                ..ChangeSettings::default()
            }),
        };
        state.send(command);
        None
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, state: &RoomState) {
        let room = state.room();
        let switch = |is_on, meaning| format!("[{}] {meaning}", if is_on { 'x' } else { ' ' });
        let line = |entry| match entry {
            Entry::Lock => switch(room.locked, "Locked: nobody else can join"),
            Entry::Hints => switch(room.settings.hints, "Hints: players can ask for them"),
            Entry::Public => switch(room.settings.public, "Public: listed for anyone to join"),
            Entry::Member(player) => {
                let roles: Vec<_> = roles(&room.members[&player], room).collect();
                format!("{} {}", column(room.name(player), 32), roles.join(", "))
            }
        };
        let keys = match state.seated.is_host() {
            true => "Enter changes a setting or removes a member · Esc goes back",
            false => "Only the host can make changes · Esc goes back",
        };
        let block = frame_with("Settings and players", keys);
        frame.render_widget(&block, area);
        self.0.set_entries(entries(room));
        self.0.draw(frame, block.inner(area), entries(room).map(line).map(Line::from));
    }
}

fn entries(room: &RoomView) -> impl Iterator<Item = Entry> {
    let members = room.members.keys().copied().map(Entry::Member);
    [Entry::Lock, Entry::Hints, Entry::Public].into_iter().chain(members)
}
