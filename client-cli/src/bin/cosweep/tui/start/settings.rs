//! The choices on the start screen, and the room that they describe.

use cosweep_protocol::request::Create;
use cosweep_protocol::text::LONGEST_NAME;
use cosweep_protocol::{Mode, ServerUrl};

use crate::built_in::Audience;
use crate::config::Config;
use crate::entrance::NewRoom;
use crate::failure::Failure;
use crate::link::LinkError;
use crate::tui::game_settings::GameSettings;
use crate::tui::widgets::{Choice, Field};

pub const LONGEST_LINK: usize = 300;

/// `None` is a separate server.
const PLACES: [(&str, Option<Audience>); 3] = [
    ("This computer", Some(Audience::ThisMachine)),
    ("Local network", Some(Audience::LocalNetwork)),
    ("Server", None),
];
const ROLES: [(&str, Role); 3] = [
    ("Play", Role::Player),
    ("Organise", Role::Organiser),
    ("Organise with the wall", Role::OrganiserWithWall),
];

/// What the host of a race or a duel does.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Player,
    Organiser,
    OrganiserWithWall,
}

pub struct Settings {
    pub name: Field,
    pub game: GameSettings,
    pub role: Choice<Role>,
    pub place: Choice<Option<Audience>>,
    pub server: Field,
}

impl Settings {
    pub fn new(config: &Config) -> Self {
        let mut settings = Self {
            name: Field::new(&config.default_name(), LONGEST_NAME),
            game: GameSettings::new(&config.default_board(Mode::Coop)),
            role: Choice::new(&ROLES),
            place: Choice::new(&PLACES),
            server: Field::new(&config.default_server().to_string(), LONGEST_LINK),
        };
        if config.server.is_some() {
            settings.place.choose(None);
        }
        settings
    }

    pub fn has_roles(&self) -> bool {
        self.game.mode.value() != Mode::Coop
    }

    pub fn server(&self) -> Result<ServerUrl, LinkError> {
        Ok(self.server.text().parse()?)
    }

    /// The server, if that is where the user has chosen to play.
    pub fn chosen_server(&self) -> Result<Option<ServerUrl>, LinkError> {
        self.place.value().is_none().then(|| self.server()).transpose()
    }

    pub fn new_room(&self) -> Result<NewRoom, Failure> {
        let role = if self.has_roles() { self.role.value() } else { Role::Player };
        Ok(NewRoom {
            create: Create {
                watch: role != Role::Player,
                wall: role == Role::OrganiserWithWall,
                ..self.game.create()?
            },
            server: self.chosen_server()?,
            audience: self.place.value().unwrap_or_default(),
            ..NewRoom::default()
        })
    }
}
