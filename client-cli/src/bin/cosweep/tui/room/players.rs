//! The screen with the room's settings, teams and members. Members pick a team here, or switch
//! between playing and watching, and the host changes the rest.

use cosweep_protocol::request::{ChangeSettings, Lock, PickTeam, SetWatch};
use cosweep_protocol::{Command, Mode, PlayerId, RoomView, Whole};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::question::Proposal;
use super::sidebar::roles;
use super::state::RoomState;
use super::teams;
use crate::news::tournament::is_round_running;
use crate::tui::terminal::Input;
use crate::tui::widgets::{Menu, frame_with};
use crate::width::column;

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    NextGame,
    /// Switches between playing and watching.
    Role,
    Wall,
    Lock,
    Hints,
    Public,
    Shuffle,
    Team(u8),
    Member(PlayerId),
}

/// What the player has picked.
pub enum Pick {
    Send(Command),
    Propose(Proposal),
    /// The host's form for the next game.
    NextGame,
}

pub struct Players(Menu<Entry>);

impl Players {
    /// The player's own team or row is selected, because Enter does nothing there.
    pub fn new(room: &RoomView) -> Self {
        let team = room.members.get(&room.you).and_then(|you| you.team);
        let mut menu = Menu::new(Some(team.map_or(Entry::Member(room.you), Entry::Team)));
        menu.set_entries(entries(room));
        Self(menu)
    }

    pub fn handle(&mut self, input: &Input, state: &RoomState) -> Option<Pick> {
        let room = state.room();
        let unchanged = ChangeSettings::default();
        let change = |settings| Pick::Send(Command::Settings(settings));
        Some(match self.0.handle(input)? {
            Entry::Team(team) if room.members.get(&room.you)?.team != Some(team) => {
                Pick::Send(Command::Team(PickTeam { team: Whole(team.into()) }))
            }
            Entry::Role => Pick::Send(Command::Watch(SetWatch { watch: !room.is_watching() })),
            _ if !state.seated.is_host() => return None,
            Entry::Member(player) if player != room.you => Pick::Propose(Proposal::Remove(player)),
            Entry::Member(_) | Entry::Team(_) => return None,
            Entry::NextGame => Pick::NextGame,
            Entry::Shuffle => Pick::Propose(Proposal::Shuffle),
            Entry::Wall if !room.settings.wall => Pick::Propose(Proposal::SwitchWallOn),
            Entry::Wall => change(ChangeSettings { wall: Some(false), ..unchanged }),
            Entry::Lock => Pick::Send(Command::Lock(Lock { locked: !room.locked })),
            Entry::Hints => {
                change(ChangeSettings { hints: Some(!room.settings.hints), ..unchanged })
            }
            Entry::Public => {
                change(ChangeSettings { public: Some(!room.settings.public), ..unchanged })
            }
        })
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, state: &RoomState) {
        let room = state.room();
        let switch = |is_on, meaning| format!("[{}] {meaning}", if is_on { 'x' } else { ' ' });
        let line = |entry| match entry {
            Entry::NextGame if is_round_running(room) => "End the round…".to_owned(),
            Entry::NextGame => "Change the mode, the board or the lives…".to_owned(),
            Entry::Role => match (room.is_watching(), state.seated.is_host()) {
                (true, _) => "Join in and play",
                (false, true) => "Organise, not play",
                (false, false) => "Watch, not play",
            }
            .to_owned(),
            Entry::Wall => {
                switch(room.settings.wall, "Wall: a host who doesn't play sees every board live")
            }
            Entry::Lock => switch(room.locked, "Locked: nobody else can join"),
            Entry::Hints => switch(room.settings.hints, "Hints: players can ask for them"),
            Entry::Public => switch(room.settings.public, "Public: listed for anyone to join"),
            Entry::Shuffle => "Shuffle the teams…".to_owned(),
            Entry::Team(team) => {
                format!("{}: {}", teams::title(room, team), teams::names(room, team))
            }
            Entry::Member(player) => {
                let roles: Vec<_> = roles(&room.members[&player], room).collect();
                format!("{} {}", column(room.name(player), 32), roles.join(", "))
            }
        };
        let keys = match self.0.selected() {
            Some(Entry::Role) => "Enter switches · Esc goes back",
            Some(Entry::Team(_)) => "Enter joins the team · Esc goes back",
            _ if !state.seated.is_host() => "Only the host can change this · Esc goes back",
            Some(Entry::Member(_)) => {
                "Enter removes a member, or makes them the host · Esc goes back"
            }
            _ => "Enter changes a setting · Esc goes back",
        };
        let block = frame_with("Settings and players", keys);
        frame.render_widget(&block, area);
        self.0.set_entries(entries(room));
        self.0.draw(frame, block.inner(area), entries(room).map(line).map(Line::from));
    }
}

fn entries(room: &RoomView) -> impl Iterator<Item = Entry> {
    let is_in_charge = room.host == Some(room.you) && !room.quick;
    let settings = [
        (is_in_charge, Entry::NextGame),
        (!room.quick, Entry::Role),
        (room.settings.wall || room.mode != Mode::Coop && !room.quick, Entry::Wall),
        (true, Entry::Lock),
        (true, Entry::Hints),
        (true, Entry::Public),
        (is_in_charge && room.teams.is_some(), Entry::Shuffle),
    ];
    let settings =
        settings.into_iter().filter_map(|(is_offered, entry)| is_offered.then_some(entry));
    let teams = (1..=room.teams.unwrap_or(0)).map(Entry::Team);
    settings.chain(teams).chain(room.members.keys().copied().map(Entry::Member))
}
