//! The rows of the start screen: where to go, then the settings of a new game.

use cosweep_protocol::Cell;
use crossterm::event::KeyCode;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::settings::{LONGEST_LINK, Role, Settings};
use crate::built_in::Audience;
use crate::config::Config;
use crate::link::{Link, LinkError};
use crate::saved_game::SavedGame;
use crate::tui::game_settings::Setting;
use crate::tui::terminal::Input;
use crate::tui::theme::Theme;
use crate::tui::widgets::{Field, Rows, frame_with, text_area, wrapped};

const WIDTH: u16 = 70;
const TITLE_HEIGHT: u16 = 2;
const MESSAGE_HEIGHT: u16 = 2;
/// A race has the most rows. There is room for them in every mode, so that a click on a mode moves
/// nothing under the pointer.
const RACE_LINES: u16 = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Row {
    Play,
    Continue,
    Daily,
    Join,
    Lobby,
    Leaderboards,
    History,
    Statistics,
    Name,
    Game(Setting),
    Role,
    Place,
    Server,
}

const DESTINATIONS: [(Row, &str); 8] = [
    (Row::Play, "New game"),
    (Row::Continue, "Continue"),
    (Row::Daily, "Daily board"),
    (Row::Join, "Join"),
    (Row::Lobby, "Public rooms"),
    (Row::Leaderboards, "Leaderboards"),
    (Row::History, "Your games"),
    (Row::Statistics, "Statistics"),
];

impl Row {
    fn setting(self) -> Option<Setting> {
        if let Self::Game(setting) = self { Some(setting) } else { None }
    }
}

pub struct Form<'a> {
    pub settings: Settings,
    /// Shows instead of the focused row's explanation, until the next key or click.
    pub message: Option<String>,
    config: &'a Config,
    can_continue: bool,
    rows: Rows<Row>,
    link: Field,
}

impl<'a> Form<'a> {
    pub fn new(config: &'a Config) -> Self {
        Self {
            settings: Settings::new(config),
            message: None,
            config,
            can_continue: SavedGame::latest().is_ok(),
            rows: Rows::new(Row::Play),
            link: Field::new("", LONGEST_LINK),
        }
    }

    pub fn link(&self) -> Result<Link, LinkError> {
        self.link.text().parse()
    }

    /// The rows and their labels. An empty line sets the settings apart.
    fn lines(&self) -> Vec<Option<(Row, &'static str)>> {
        let offered =
            DESTINATIONS.into_iter().filter(|&(row, _)| row != Row::Continue || self.can_continue);
        let settings = [(Row::Name, "Name")]
            .into_iter()
            .chain(self.settings.game.rows().map(|(setting, label)| (Row::Game(setting), label)))
            .chain(self.settings.has_roles().then_some((Row::Role, "Your role")))
            .chain([(Row::Place, "Play on"), (Row::Server, "Server")]);
        offered.map(Some).chain([None]).chain(settings.map(Some)).collect()
    }

    /// The text field of a row that isn't one of the game's settings.
    fn own_field(&mut self, row: Row) -> Option<&mut Field> {
        match row {
            Row::Join => Some(&mut self.link),
            Row::Name => Some(&mut self.settings.name),
            Row::Server => Some(&mut self.settings.server),
            _ => None,
        }
    }

    fn takes_text(&mut self) -> bool {
        match self.rows.focus {
            Row::Game(setting) => self.settings.game.field(setting).is_some(),
            row => self.own_field(row).is_some(),
        }
    }

    pub fn is_quit(&mut self, input: &Input) -> bool {
        let is_typed = input.key().is_some_and(|key| key.character().is_some());
        input.is_back() && !(is_typed && self.takes_text())
    }

    /// Returns the row that `input` picks. Enter on a setting starts the game.
    pub fn handle(&mut self, input: &Input) -> Option<Row> {
        let clicked = self.rows.handle(input, &self.lines());
        if clicked.is_some() || input.key().is_some() {
            self.message = None;
        }
        if input.code() == Some(KeyCode::Enter) {
            return Some(self.rows.focus);
        }
        if matches!(input, Input::Paste(_)) && !self.takes_text() {
            self.rows.focus = Row::Join;
        }
        self.edit(input);
        clicked.filter(|&row| row != Row::Join && DESTINATIONS.iter().any(|it| it.0 == row))
    }

    fn edit(&mut self, input: &Input) {
        let focus = self.rows.focus;
        let setting = if focus == Row::Play { Some(Setting::Board) } else { focus.setting() };
        self.settings.game.handle(input, setting, self.config);
        self.settings.role.handle(input, focus == Row::Role);
        self.settings.place.handle(input, focus == Row::Place);
        let Some(field) = self.own_field(focus) else { return };
        let before = field.text().to_owned();
        field.edit(input);
        if field.text() != before && focus == Row::Server {
            self.settings.place.choose(None);
        }
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, theme: Theme) {
        let lines = self.lines();
        let needed = RACE_LINES + u16::from(self.can_continue) + MESSAGE_HEIGHT + 2;
        let area = frame.area().centered(Length(WIDTH), Length(needed + TITLE_HEIGHT + 1));
        let block = frame_with("Cosweep", "Arrows choose · Enter starts · Esc quits");
        let title_height = if area.height >= needed + TITLE_HEIGHT { TITLE_HEIGHT } else { 0 };
        let heights = [Length(title_height), Fill(1), Length(MESSAGE_HEIGHT)];
        let [title, rows, message] = Layout::vertical(heights).areas(block.inner(area));
        frame.render_widget(block, area);

        let logo =
            [Cell::Open(1), Cell::FLAG, Cell::Open(2)].map(|cell| theme.sample(cell, Some(0)));
        let motto: Line<'_> =
            logo.into_iter().chain([Span::raw("  Minesweeper, together ")]).collect();
        // In a short window the motto goes on the frame.
        frame.render_widget(
            motto.centered(),
            if title.is_empty() && area.width == WIDTH { area } else { title },
        );

        let in_view = self.rows.draw(frame, rows, &lines);
        let settings = in_view.iter().filter_map(|&(area, row)| Some((area, row.setting()?)));
        self.settings.game.draw(frame, settings, self.rows.focus.setting());
        self.settings.role.hide();
        self.settings.place.hide();
        for (area, row) in in_view {
            self.draw_value(frame, area, row);
        }

        let text = wrapped(self.message.as_deref().unwrap_or(self.explanation()), message.width);
        let text = Paragraph::new(text);
        frame.render_widget(
            if self.message.is_some() { text.bold() } else { text.italic() },
            message,
        );
    }

    fn draw_value(&mut self, frame: &mut Frame<'_>, area: Rect, row: Row) {
        let Settings { game, role, place, .. } = &mut self.settings;
        match row {
            Row::Role => role.draw(frame, area),
            Row::Place => place.draw(frame, area),
            Row::Play => {
                let summary = [game.board.label(), game.mode.label(), place.label()];
                frame.render_widget(summary.join(" · "), text_area(area));
            }
            Row::Join if self.link.text().is_empty() => {
                frame.render_widget("paste a link, or type a code".dim(), text_area(area));
            }
            _ => {}
        }
        let has_focus = row == self.rows.focus;
        self.own_field(row).inspect(|field| field.draw(frame, text_area(area), has_focus));
    }

    fn explanation(&self) -> &'static str {
        let settings = &self.settings;
        match self.rows.focus {
            Row::Play => "Starts a game with the settings below.",
            Row::Continue => "Continues the unfinished game that you played last.",
            Row::Daily => {
                "One board a day, with one attempt and a streak. \"Play on\" chooses this computer's or the server's."
            }
            Row::Join => {
                "Enters a friend's room, or opens any link. A code is looked up on the server below."
            }
            Row::Lobby => "Lists the rooms that anyone can join on the server below.",
            Row::Leaderboards => {
                "Shows the fastest games. \"Play on\" chooses this computer's or the server's."
            }
            Row::History => {
                "Shows the games that you have finished. \"Play on\" chooses this computer's or the server's."
            }
            Row::Statistics => {
                "Shows your best times and progress. \"Play on\" chooses this computer's or the server's."
            }
            Row::Name => "The name that other players see.",
            Row::Game(setting) => settings.game.explanation(setting),
            Row::Role => match settings.role.value() {
                Role::Player => "You begin each game, and play in it.",
                Role::Organiser => "You begin each game, but don't play.",
                Role::OrganiserWithWall => {
                    "You don't play, and see every board live, for a projector. The players are told."
                }
            },
            Row::Place => match settings.place.value() {
                Some(Audience::ThisMachine) => "A private game. It is saved if you quit.",
                Some(Audience::LocalNetwork) => "Friends on your network can join until you quit.",
                None => "Anyone with the link can join, and the server keeps the results.",
            },
            Row::Server => "HOST:PORT, or an http or https address.",
        }
    }
}
