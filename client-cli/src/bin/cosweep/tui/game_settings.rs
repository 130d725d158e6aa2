//! The rows of a form that describe a game: on the start screen, and for a host between games.

use cosweep_protocol::request::Create;
use cosweep_protocol::tournament::MOST_ROUNDS;
use cosweep_protocol::{BoardSpec, Lives, MOST_TEAMS, Mode, Preset, RoomView, Size, Start, Whole};
use crossterm::event::KeyCode;
use ratatui::Frame;
use ratatui::layout::Rect;

use super::terminal::Input;
use super::widgets::{Choice, Field, text_area};
use crate::config::Config;
use crate::failure::Failure;
use crate::{args, news};

const MODES: [(&str, Mode); 3] =
    [("Co-op", Mode::Coop), ("Race", Mode::Race), ("Duel", Mode::Duel)];
/// `None` is a custom board.
pub const BOARDS: [(&str, Option<Preset>); 4] = [
    ("Beginner", Some(Preset::Beginner)),
    ("Intermediate", Some(Preset::Intermediate)),
    ("Expert", Some(Preset::Expert)),
    ("Custom", None),
];
/// `None` leaves the choice to the mode.
pub const STARTS: [(&str, Option<Start>); 4] = [
    ("Default", None),
    ("Opens an area", Some(Start::Opening)),
    ("No guessing", Some(Start::NoGuess)),
    ("Is safe", Some(Start::Safe)),
];
const TEAMS: [(&str, Option<u8>); MOST_TEAMS as usize] = [
    ("None", None),
    ("2", Some(2)),
    ("3", Some(3)),
    ("4", Some(4)),
    ("5", Some(5)),
    ("6", Some(6)),
    ("7", Some(7)),
    ("8", Some(8)),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Mode,
    Board,
    Size,
    Mines,
    Start,
    Lives,
    Teams,
    Rounds,
}

pub struct GameSettings {
    pub mode: Choice<Mode>,
    pub board: Choice<Option<Preset>>,
    size: Field,
    mines: Field,
    start: Choice<Option<Start>>,
    lives: Field,
    teams: Choice<Option<u8>>,
    /// 0 is a single game, and no tournament.
    rounds: Field,
    /// Once the user has chosen a board, a change of mode leaves it alone.
    is_board_chosen: bool,
}

impl GameSettings {
    pub fn new(board: &BoardSpec) -> Self {
        let mut settings = Self {
            mode: Choice::new(&MODES),
            board: Choice::new(&BOARDS),
            size: Field::new("", "1000x1000".len()),
            mines: Field::new("", "999999".len()),
            start: Choice::new(&STARTS),
            lives: Field::new("1", "999".len()),
            teams: Choice::new(&TEAMS),
            rounds: Field::new("0", "20".len()),
            is_board_chosen: false,
        };
        settings.show_board(board);
        settings
    }

    /// The settings of the game that `room` has now.
    pub fn of(room: &RoomView) -> Self {
        let (size, mines) = (room.game.board.size(), room.game.mines);
        let preset = Preset::of_shape(size, mines).map(BoardSpec::preset);
        let board = preset.unwrap_or_else(|| BoardSpec::custom(size, mines));
        let mut settings = Self { is_board_chosen: true, ..Self::new(&board) };
        let usual_start = board.to_board(room.mode).ok().and_then(|board| board.start());
        settings.start.choose(room.game.start.filter(|&start| Some(start) != usual_start));
        settings.mode.choose(room.mode);
        settings.lives.set(&room.lives.to_string());
        settings.teams.choose(room.teams);
        settings.rounds.set(&room.table.as_ref().map_or(0, |table| table.rounds).to_string());
        settings
    }

    /// The rows that the chosen mode has, with their labels.
    pub fn rows(&self) -> impl Iterator<Item = (Setting, &'static str)> {
        let rows = [
            (Setting::Mode, "Mode"),
            (Setting::Board, "Board"),
            (Setting::Size, "Size"),
            (Setting::Mines, "Mines"),
            (Setting::Start, "First click"),
            (Setting::Lives, "Lives"),
            (Setting::Teams, "Teams"),
            (Setting::Rounds, "Rounds"),
        ];
        rows.into_iter().filter(|&(setting, _)| self.has(setting))
    }

    fn has(&self, setting: Setting) -> bool {
        match setting {
            Setting::Lives => self.mode.value() != Mode::Duel,
            Setting::Teams => self.mode.value() == Mode::Race,
            Setting::Rounds => self.mode.value() != Mode::Coop,
            _ => true,
        }
    }

    /// Fills in the choice of board, its size and its mines.
    fn show_board(&mut self, board: &BoardSpec) {
        let custom = || Some((Size::new(board.rows?.0, board.cols?.0), board.mines?.0));
        self.board.choose(board.preset);
        if let Some((size, mines)) = board.preset.map(Preset::shape).or_else(custom) {
            self.size.set(&size.to_string());
            self.mines.set(&mines.to_string());
        }
    }

    pub fn field(&mut self, setting: Setting) -> Option<&mut Field> {
        match setting {
            Setting::Size => Some(&mut self.size),
            Setting::Mines => Some(&mut self.mines),
            Setting::Lives => Some(&mut self.lives),
            Setting::Rounds => Some(&mut self.rounds),
            Setting::Mode | Setting::Board | Setting::Start | Setting::Teams => None,
        }
    }

    /// Takes a click on any row, and a key for the row that has the `focus`.
    pub fn handle(&mut self, input: &Input, focus: Option<Setting>, config: &Config) {
        self.start.handle(input, focus == Some(Setting::Start));
        self.teams.handle(input, focus == Some(Setting::Teams));
        if self.mode.handle(input, focus == Some(Setting::Mode)) && !self.is_board_chosen {
            self.show_board(&config.default_board(self.mode.value()));
        }
        if self.board.handle(input, focus == Some(Setting::Board)) {
            self.is_board_chosen = true;
            self.board.value().inspect(|&preset| self.show_board(&BoardSpec::preset(preset)));
        }
        focus.inspect(|&setting| self.edit(setting, input));
    }

    fn edit(&mut self, setting: Setting, input: &Input) {
        let Some(field) = self.field(setting) else { return };
        let before = field.text().to_owned();
        let mut count = |arrow, least, most| {
            let step = if arrow == KeyCode::Left { -1 } else { 1 };
            let number: u32 = before.parse().unwrap_or(least);
            field.set(&number.saturating_add_signed(step).clamp(least, most).to_string());
        };
        match (input.code(), setting) {
            (Some(arrow @ (KeyCode::Left | KeyCode::Right)), Setting::Lives) => {
                count(arrow, 1, Lives::MOST);
            }
            (Some(arrow @ (KeyCode::Left | KeyCode::Right)), Setting::Rounds) => {
                count(arrow, 0, MOST_ROUNDS);
            }
            _ => field.edit(input),
        }
        if field.text() != before && matches!(setting, Setting::Size | Setting::Mines) {
            self.board.choose(None);
            self.is_board_chosen = true;
        }
    }

    /// Draws the values of the rows that are in view. The others can't be clicked.
    pub fn draw(
        &mut self,
        frame: &mut Frame<'_>,
        in_view: impl IntoIterator<Item = (Rect, Setting)>,
        focus: Option<Setting>,
    ) {
        self.mode.hide();
        self.board.hide();
        self.start.hide();
        self.teams.hide();
        for (area, setting) in in_view {
            match setting {
                Setting::Mode => self.mode.draw(frame, area),
                Setting::Board => self.board.draw(frame, area),
                Setting::Start => self.start.draw(frame, area),
                Setting::Teams => self.teams.draw(frame, area),
                _ => {}
            }
            self.field(setting)
                .inspect(|it| it.draw(frame, text_area(area), focus == Some(setting)));
        }
    }

    pub fn explanation(&self, setting: Setting) -> &'static str {
        match setting {
            Setting::Mode => news::rules(self.mode.value()),
            Setting::Board | Setting::Mines => {
                "Only Beginner, Intermediate and Expert have leaderboards."
            }
            Setting::Size => "Rows and columns, up to 1000x1000.",
            Setting::Start => match self.start.value() {
                None => {
                    "Co-op starts with an open area, a race needs no guessing, and a duel starts with a safe cell."
                }
                Some(Start::Opening) => "The first click opens an area.",
                Some(Start::NoGuess) => {
                    "The first click opens an area, and logic alone can clear the rest."
                }
                Some(Start::Safe) => "The first click is never a mine.",
            },
            Setting::Lives => "Each mine that is hit costs one life.",
            Setting::Teams => news::TEAM_RULES,
            Setting::Rounds => {
                "From 1 to 20 rounds make a tournament with a table. With 0, each game stands alone."
            }
        }
    }

    /// The request for a room with these settings. It has yet to get a name.
    pub fn create(&self) -> Result<Create, Failure> {
        let board = match self.board.value() {
            Some(preset) => BoardSpec::preset(preset),
            None => BoardSpec::custom(
                args::size(self.size.text()).map_err(|it| Failure::Input(it.to_owned()))?,
                self.mines.text().parse().unwrap_or(0),
            ),
        };
        let lives = self.has(Setting::Lives).then(|| args::lives(self.lives.text()));
        let rounds = match self.rounds.text() {
            text if text.is_empty() || !self.has(Setting::Rounds) => 0,
            text => text.parse().ok().filter(|&rounds| rounds <= MOST_ROUNDS).ok_or_else(|| {
                Failure::Input(format!("a tournament has 1 to {MOST_ROUNDS} rounds"))
            })?,
        };
        Ok(Create {
            board: BoardSpec { start: self.start.value(), ..board },
            mode: Some(self.mode.value()),
            lives: lives.transpose().map_err(Failure::Input)?.map(|lives| Whole(lives.get())),
            teams: self
                .teams
                .value()
                .filter(|_| self.has(Setting::Teams))
                .map(|it| Whole(it.into())),
            rounds: (rounds > 0).then_some(Whole(rounds)),
            ..Create::default()
        })
    }
}
