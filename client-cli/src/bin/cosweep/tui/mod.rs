//! The full-screen client.

mod game_settings;
mod grid;
mod playback;
mod room;
mod sharing;
mod start;
mod table;
mod terminal;
mod theme;
mod tiles;
mod viewport;
mod widgets;

use cosweep_protocol::records::{MatchGames, Recording};

use crate::archive::Archive;
use crate::config::Config;
use crate::entrance::Entrance;
use crate::failure::Failure;
use crate::seated::Seated;
use terminal::Terminal;
use theme::Theme;
pub use theme::for_locale;

/// Asks what to play, and plays it.
pub async fn start(config: &Config) -> Result<(), Failure> {
    let mut terminal = Terminal::open(Theme::new(config.theme, false))?;
    match start::run(&mut terminal, config).await? {
        Some(seated) => room::run(terminal, seated, config).await,
        None => Ok(()),
    }
}

pub async fn play(seated: Seated, ascii: bool, config: &Config) -> Result<(), Failure> {
    room::run(Terminal::open(Theme::new(config.theme, ascii))?, seated, config).await
}

/// `archive` is where the recording came from, unless that was a file.
pub async fn play_back(
    recording: &Recording,
    archive: Option<&Archive>,
    ascii: bool,
    config: &Config,
) -> Result<(), Failure> {
    let mut terminal = Terminal::open(Theme::new(config.theme, ascii))?;
    let retry = playback::game::run(&mut terminal, recording, archive).await?;
    play_any(terminal, retry, config).await
}

pub async fn play_back_race(
    archive: &Archive,
    race: &MatchGames,
    ascii: bool,
    config: &Config,
) -> Result<(), Failure> {
    let mut terminal = Terminal::open(Theme::new(config.theme, ascii))?;
    let retry = playback::race::run(&mut terminal, race, archive).await?;
    play_any(terminal, retry, config).await
}

/// Plays the game that a playback has led to, if it has led to one.
async fn play_any(
    terminal: Terminal,
    entrance: Option<Entrance>,
    config: &Config,
) -> Result<(), Failure> {
    match entrance {
        Some(entrance) => {
            room::run(terminal, Seated::enter(entrance, None, config).await?, config).await
        }
        None => Ok(()),
    }
}
