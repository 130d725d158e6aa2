//! The rows of the start screen: where to go, then the settings of a new game.

use cosweep_protocol::{BoardSpec, Cell, Start};
use crossterm::event::KeyCode;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::settings::{LONGEST_LINK, Settings};
use crate::built_in::Audience;
use crate::config::Config;
use crate::link::{Link, LinkError};
use crate::news;
use crate::saved_game::SavedGame;
use crate::tui::terminal::Input;
use crate::tui::theme::Theme;
use crate::tui::widgets::{Field, Targets, frame_with, wrapped};

const WIDTH: u16 = 70;
const LABEL_WIDTH: u16 = 16;
const TITLE_HEIGHT: u16 = 2;
const MESSAGE_HEIGHT: u16 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Row {
    Play,
    Continue,
    Join,
    Lobby,
    Leaderboards,
    History,
    Name,
    Mode,
    Board,
    Size,
    Mines,
    Start,
    Lives,
    Place,
    Server,
}

const ROWS: [(Row, &str); 15] = [
    (Row::Play, "New game"),
    (Row::Continue, "Continue"),
    (Row::Join, "Join"),
    (Row::Lobby, "Public rooms"),
    (Row::Leaderboards, "Leaderboards"),
    (Row::History, "Your games"),
    (Row::Name, "Name"),
    (Row::Mode, "Mode"),
    (Row::Board, "Board"),
    (Row::Size, "Size"),
    (Row::Mines, "Mines"),
    (Row::Start, "First click"),
    (Row::Lives, "Lives"),
    (Row::Place, "Play on"),
    (Row::Server, "Server"),
];

pub struct Form<'a> {
    pub settings: Settings,
    /// Shows instead of the focused row's explanation, until the next key or click.
    pub message: Option<String>,
    config: &'a Config,
    rows: Vec<(Row, &'static str)>,
    focus: Row,
    link: Field,
    /// How many lines are above the view, in a window that is too short for all the rows.
    skipped: usize,
    targets: Targets<Row>,
}

impl<'a> Form<'a> {
    pub fn new(config: &'a Config) -> Self {
        let can_continue = SavedGame::latest().is_ok();
        Self {
            settings: Settings::new(config),
            message: None,
            config,
            rows: ROWS
                .into_iter()
                .filter(|&(row, _)| row != Row::Continue || can_continue)
                .collect(),
            focus: Row::Play,
            link: Field::new("", LONGEST_LINK),
            skipped: 0,
            targets: Targets::default(),
        }
    }

    pub fn link(&self) -> Result<Link, LinkError> {
        self.link.text().parse()
    }

    fn field(&mut self, row: Row) -> Option<&mut Field> {
        match row {
            Row::Join => Some(&mut self.link),
            Row::Name => Some(&mut self.settings.name),
            Row::Size => Some(&mut self.settings.size),
            Row::Mines => Some(&mut self.settings.mines),
            Row::Lives => Some(&mut self.settings.lives),
            Row::Server => Some(&mut self.settings.server),
            _ => None,
        }
    }

    pub fn is_quit(&mut self, input: &Input) -> bool {
        let is_typed = input.key().is_some_and(|key| key.character().is_some());
        input.is_back() && !(is_typed && self.field(self.focus).is_some())
    }

    /// Returns the row that `input` picks. Enter on a setting starts the game.
    pub fn handle(&mut self, input: &Input) -> Option<Row> {
        let clicked = self.targets.clicked(input);
        if clicked.is_some() || input.key().is_some() {
            self.message = None;
        }
        self.focus = clicked.unwrap_or(self.focus);
        match (input.code(), self.focus) {
            (Some(KeyCode::Enter), row) => return Some(row),
            (Some(KeyCode::Down | KeyCode::Tab), _) => self.move_focus(1),
            (Some(KeyCode::Up | KeyCode::BackTab), _) => self.move_focus(-1),
            (Some(KeyCode::Left), Row::Lives) => self.settings.add_lives(-1),
            (Some(KeyCode::Right), Row::Lives) => self.settings.add_lives(1),
            _ => {
                self.choose(input);
                self.edit(input);
            }
        }
        clicked.filter(|row| {
            matches!(row, Row::Play | Row::Continue | Row::Lobby | Row::Leaderboards | Row::History)
        })
    }

    fn move_focus(&mut self, step: isize) {
        let index = self.rows.iter().position(|&(row, _)| row == self.focus).unwrap_or(0);
        self.focus =
            self.rows[(index as isize + step).rem_euclid(self.rows.len() as isize) as usize].0;
    }

    fn choose(&mut self, input: &Input) {
        let (settings, focus) = (&mut self.settings, self.focus);
        settings.start.handle(input, focus == Row::Start);
        settings.place.handle(input, focus == Row::Place);
        if settings.mode.handle(input, focus == Row::Mode) && !settings.is_board_chosen {
            settings.show_board(&self.config.default_board(settings.mode.value()));
        }
        if settings.board.handle(input, matches!(focus, Row::Board | Row::Play)) {
            settings.is_board_chosen = true;
            settings
                .board
                .value()
                .inspect(|&preset| settings.show_board(&BoardSpec::preset(preset)));
        }
    }

    fn edit(&mut self, input: &Input) {
        if matches!(input, Input::Paste(_)) && self.field(self.focus).is_none() {
            self.focus = Row::Join;
        }
        let Some(field) = self.field(self.focus) else { return };
        let before = field.text().to_owned();
        field.edit(input);
        match (field.text() != before, self.focus) {
            (true, Row::Size | Row::Mines) => {
                self.settings.board.choose(None);
                self.settings.is_board_chosen = true;
            }
            (true, Row::Server) => self.settings.place.choose(None),
            _ => {}
        }
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, theme: Theme) {
        // An empty line sets the settings apart.
        let mut lines: Vec<_> = self.rows.iter().copied().map(Some).collect();
        lines.insert(self.rows.iter().take_while(|(row, _)| *row != Row::Name).count(), None);
        let height = TITLE_HEIGHT + lines.len() as u16 + 1 + MESSAGE_HEIGHT + 2;
        let area = frame.area().centered(Length(WIDTH), Length(height));
        let block = frame_with("Cosweep", "Arrows choose · Enter starts · Esc quits");
        let spare = u16::from(area.height == height);
        let heights =
            [Length(TITLE_HEIGHT * spare), Fill(1), Length(spare), Length(MESSAGE_HEIGHT)];
        let [title, rows, _, message] = Layout::vertical(heights).areas(block.inner(area));
        frame.render_widget(block, area);

        let logo =
            [Cell::Open(1), Cell::FLAG, Cell::Open(2)].map(|cell| theme.sample(cell, Some(0)));
        let motto = Span::raw("  Minesweeper, together");
        frame
            .render_widget(logo.into_iter().chain([motto]).collect::<Line<'_>>().centered(), title);

        let focus =
            lines.iter().position(|line| line.is_some_and(|it| it.0 == self.focus)).unwrap_or(0);
        let hidden = lines.len().saturating_sub(rows.height.into());
        self.skipped =
            self.skipped.min(focus).min(hidden).max((focus + 1).saturating_sub(rows.height.into()));
        // A row that is out of view gets an empty area, so that it can't be clicked.
        let areas = std::iter::repeat_n(Rect::ZERO, self.skipped)
            .chain(rows.rows())
            .chain(std::iter::repeat(Rect::ZERO));
        let placed: Vec<_> =
            areas.zip(lines).filter_map(|(area, line)| Some((area, line?))).collect();
        for &(area, (row, label)) in &placed {
            self.draw_row(frame, area, row, label);
        }
        self.targets.place(placed.into_iter().map(|(area, (row, _))| (area, row)));

        let text = wrapped(self.message.as_deref().unwrap_or(self.explanation()), message.width);
        let text = Paragraph::new(text);
        frame.render_widget(
            if self.message.is_some() { text.bold() } else { text.italic() },
            message,
        );
    }

    fn draw_row(&mut self, frame: &mut Frame<'_>, area: Rect, row: Row, label: &str) {
        let has_focus = row == self.focus;
        let [label_area, area] = Layout::horizontal([Length(LABEL_WIDTH), Fill(1)]).areas(area);
        let label = format!("{} {label:13}", if has_focus { '›' } else { ' ' }).bold();
        frame.render_widget(if has_focus { label.reversed() } else { label }, label_area);
        let settings = &mut self.settings;
        // Text lines up with the options, which start with a bracket or a space.
        let [_, text_area] = Layout::horizontal([Length(1), Fill(1)]).areas(area);
        match row {
            Row::Mode => settings.mode.draw(frame, area),
            Row::Board => settings.board.draw(frame, area),
            Row::Start => settings.start.draw(frame, area),
            Row::Place => settings.place.draw(frame, area),
            Row::Play => {
                let summary =
                    [settings.board.label(), settings.mode.label(), settings.place.label()];
                frame.render_widget(summary.join(" · "), text_area);
            }
            Row::Join if self.link.text().is_empty() => {
                frame.render_widget("paste a link, or type a code".dim(), text_area);
            }
            _ => {}
        }
        self.field(row).inspect(|field| field.draw(frame, text_area, has_focus));
    }

    fn explanation(&self) -> &'static str {
        let settings = &self.settings;
        match self.focus {
            Row::Play => "Starts a game with the settings below.",
            Row::Continue => "Continues the unfinished game that you played last.",
            Row::Join => "Enters a friend's room. A code is looked up on the server below.",
            Row::Lobby => "Lists the rooms that anyone can join on the server below.",
            Row::Leaderboards => "Shows the fastest games on the server below.",
            Row::History => "Shows the games that you have finished on the server below.",
            Row::Name => "The name that other players see.",
            Row::Mode => news::rules(settings.mode.value()),
            Row::Board | Row::Mines => "Only Beginner, Intermediate and Expert have leaderboards.",
            Row::Size => "Rows and columns, up to 1000x1000.",
            Row::Start => match settings.start.value() {
                None => {
                    "Co-op starts with an open area, a race needs no guessing, and a duel starts with a safe cell."
                }
                Some(Start::Opening) => "The first click opens an area.",
                Some(Start::NoGuess) => {
                    "The first click opens an area, and logic alone can clear the rest."
                }
                Some(Start::Safe) => "The first click is never a mine.",
            },
            Row::Lives => "Each mine that is hit costs one life.",
            Row::Place => match settings.place.value() {
                Some(Audience::ThisMachine) => "A private game. It is saved if you quit.",
                Some(Audience::LocalNetwork) => "Friends on your network can join until you quit.",
                None => "Anyone with the link can join, and the server keeps the results.",
            },
            Row::Server => "HOST:PORT, or an http or https address.",
        }
    }
}
