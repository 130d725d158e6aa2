//! The full-screen client.

mod field;
mod grid;
mod lobby;
mod playback;
mod room;
mod start;
mod terminal;
mod theme;
mod viewport;

use cosweep_protocol::records::Recording;

use crate::failure::Failure;
use crate::seated::Seated;
use terminal::Terminal;
use theme::Theme;

/// Asks what to play, and plays it.
pub async fn start() -> Result<(), Failure> {
    let mut terminal = Terminal::open(Theme::from_environment(false))?;
    match start::run(&mut terminal).await? {
        Some(seated) => room::run(terminal, seated).await,
        None => Ok(()),
    }
}

pub async fn play(seated: Seated, ascii: bool) -> Result<(), Failure> {
    room::run(Terminal::open(Theme::from_environment(ascii))?, seated).await
}

pub async fn play_back(recording: &Recording) -> Result<(), Failure> {
    playback::run(&mut Terminal::open(Theme::from_environment(false))?, recording).await
}
