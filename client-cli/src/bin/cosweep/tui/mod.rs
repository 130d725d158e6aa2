//! The full-screen client.

mod grid;
mod playback;
mod room;
mod start;
mod terminal;
mod theme;
mod viewport;
mod widgets;

use cosweep_protocol::records::Recording;

use crate::config::Config;
use crate::failure::Failure;
use crate::seated::Seated;
use terminal::Terminal;
use theme::Theme;
pub use widgets::column;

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

pub async fn play_back(recording: &Recording, config: &Config) -> Result<(), Failure> {
    playback::run(&mut Terminal::open(Theme::new(config.theme, false))?, recording).await
}
