//! The choices on the start screen, and the game that they describe.

use cosweep_protocol::request::Create;
use cosweep_protocol::text::LONGEST_NAME;
use cosweep_protocol::{BoardSpec, Lives, Mode, Preset, ServerUrl, Size, Start, Whole};

use crate::args;
use crate::built_in::Audience;
use crate::config::Config;
use crate::entrance::NewRoom;
use crate::failure::Failure;
use crate::link::LinkError;
use crate::tui::widgets::{Choice, Field};

pub const LONGEST_LINK: usize = 300;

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
/// `None` is a separate server.
const PLACES: [(&str, Option<Audience>); 3] = [
    ("This computer", Some(Audience::ThisMachine)),
    ("Local network", Some(Audience::LocalNetwork)),
    ("Server", None),
];

pub struct Settings {
    pub name: Field,
    pub mode: Choice<Mode>,
    pub board: Choice<Option<Preset>>,
    pub size: Field,
    pub mines: Field,
    pub start: Choice<Option<Start>>,
    pub lives: Field,
    pub place: Choice<Option<Audience>>,
    pub server: Field,
    /// Once the user has chosen a board, a change of mode leaves it alone.
    pub is_board_chosen: bool,
}

impl Settings {
    pub fn new(config: &Config) -> Self {
        let mut settings = Self {
            name: Field::new(&config.default_name(), LONGEST_NAME),
            mode: Choice::new(&MODES),
            board: Choice::new(&BOARDS),
            size: Field::new("", "1000x1000".len()),
            mines: Field::new("", "999999".len()),
            start: Choice::new(&STARTS),
            lives: Field::new("1", "999".len()),
            place: Choice::new(&PLACES),
            server: Field::new(&config.default_server().to_string(), LONGEST_LINK),
            is_board_chosen: false,
        };
        if config.server.is_some() {
            settings.place.choose(None);
        }
        settings.show_board(&config.default_board(Mode::Coop));
        settings
    }

    /// Fills in the choice of board, its size and its mines.
    pub fn show_board(&mut self, board: &BoardSpec) {
        let custom = || Some((Size::new(board.rows?.0, board.cols?.0), board.mines?.0));
        self.board.choose(board.preset);
        if let Some((size, mines)) = board.preset.map(Preset::shape).or_else(custom) {
            self.size.set(&size.to_string());
            self.mines.set(&mines.to_string());
        }
    }

    pub fn add_lives(&mut self, more: i32) {
        let lives = self.lives.text().parse().unwrap_or(1_u32).saturating_add_signed(more);
        self.lives.set(&lives.clamp(1, Lives::MOST).to_string());
    }

    pub fn server(&self) -> Result<ServerUrl, LinkError> {
        Ok(self.server.text().parse()?)
    }

    pub fn chosen_server(&self) -> Result<Option<ServerUrl>, LinkError> {
        self.place.value().is_none().then(|| self.server()).transpose()
    }

    pub fn new_room(&self) -> Result<NewRoom, Failure> {
        let board = match self.board.value() {
            Some(preset) => BoardSpec::preset(preset),
            None => BoardSpec::custom(
                args::size(self.size.text()).map_err(|it| Failure::Input(it.to_owned()))?,
                self.mines.text().parse().unwrap_or(0),
            ),
        };
        let room = Create {
            board: BoardSpec { start: self.start.value(), ..board },
            mode: Some(self.mode.value()),
            lives: Some(Whole(args::lives(self.lives.text()).map_err(Failure::Input)?.get())),
            ..Create::default()
        };
        Ok(NewRoom {
            create: room,
            server: self.chosen_server()?,
            audience: self.place.value().unwrap_or_default(),
            ..NewRoom::default()
        })
    }
}
