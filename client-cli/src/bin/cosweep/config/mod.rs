//! The user's preferences, read from `cosweep/config.toml` in the platform's config folder.

mod bindings;
mod key;

use std::{env, io};

use cosweep::MarkCycle;
use cosweep_protocol::{BoardSpec, Mode, Preset, ServerUrl, text};
use etcetera::BaseStrategy;
use serde::Deserialize;

use crate::args;
use crate::failure::Failure;
use crate::source::{Source, unreadable};
pub use bindings::{Bindings, KeyAction};
pub use key::Key;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    name: Option<Name>,
    pub server: Option<ServerUrl>,
    board: Option<Board>,
    pub theme: ThemeChoice,
    /// Whether marking a flag turns it into a question mark, rather than removing it.
    question_marks: bool,
    pub chord: ChordStyle,
    pub keys: Bindings,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ThemeChoice {
    Auto,
    Light,
    Dark,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChordStyle {
    /// Revealing a number chords it.
    Click,
    /// Only the chord key, the middle button and both buttons together chord.
    Separate,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            name: None,
            server: None,
            board: None,
            theme: ThemeChoice::Auto,
            question_marks: true,
            chord: ChordStyle::Click,
            keys: Bindings::default(),
        }
    }
}

impl Config {
    /// Reads the config file. Without one, every preference has its default.
    pub fn load() -> Result<Self, Failure> {
        let folders = etcetera::choose_base_strategy().ok();
        let path = folders.map(|folders| folders.config_dir().join("cosweep").join("config.toml"));
        let Some(file) = path.filter(|path| path.exists()).map(Source) else {
            return Ok(Self::default());
        };
        let text = io::read_to_string(file.reader()?).map_err(|it| unreadable(&file.0, &it))?;
        toml::from_str(&text).map_err(|error| {
            let before = &text[..error.span().map_or(0, |span| span.start)];
            let line = before.matches('\n').count() + 1;
            // These are serde's words for a value and a setting.
            let cause = error
                .message()
                .replace("unknown variant", "unknown choice")
                .replace("unknown field", "unknown setting");
            Failure::Input(format!("{file}, line {line}: {cause}"))
        })
    }

    pub fn mark_cycle(&self) -> MarkCycle {
        if self.question_marks { MarkCycle::WithQuestionMarks } else { MarkCycle::FlagsOnly }
    }

    /// The name of a user who gives none for this game.
    pub fn default_name(&self) -> String {
        let configured = self.name.as_ref().map(|name| name.0.clone());
        let login = ["USER", "USERNAME"].into_iter().flat_map(env::var);
        let mut names = env::var("COSWEEP_NAME").into_iter().chain(configured).chain(login);
        names.find(|name| text::name(name).is_ok()).unwrap_or_else(|| "player".to_owned())
    }

    /// The server for a command that needs a separate one, and is given none.
    pub fn default_server(&self) -> ServerUrl {
        self.server.clone().unwrap_or_default()
    }

    /// The daily board for a user who chooses none.
    pub fn default_preset(&self) -> Preset {
        self.default_board(Mode::Coop).preset.unwrap_or(Preset::Beginner)
    }

    /// The board for a user who chooses none. Races and duels have boards that suit their rules.
    pub fn default_board(&self, mode: Mode) -> BoardSpec {
        match (mode, &self.board) {
            (Mode::Coop, Some(board)) => board.0.clone(),
            (Mode::Coop, None) => BoardSpec::preset(Preset::Beginner),
            (Mode::Race | Mode::Duel, _) => mode.usual_board(),
        }
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Name(String);

impl TryFrom<String> for Name {
    type Error = cosweep_protocol::Refusal;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        Ok(Self(text::name(&name)?.to_owned()))
    }
}

/// A preset's name, or `ROWSxCOLUMNS/MINES`.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Board(BoardSpec);

impl TryFrom<String> for Board {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let board = args::board(&text).ok_or(
            r#"a board is "beginner", "intermediate", "expert", or a size and mines as in "30x50/300""#,
        )?;
        board.to_board(Mode::Coop).map_err(|refusal| refusal.to_string())?;
        Ok(Self(board))
    }
}
