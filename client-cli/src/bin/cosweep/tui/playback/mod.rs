//! Plays finished games back: one on its own, or a whole race side by side.

mod controls;
pub mod game;
pub mod race;

use uuid::Uuid;

use super::terminal::Terminal;
use crate::archive::Archive;
use crate::entrance::Entrance;
use crate::failure::Failure;
use crate::news;

/// What to play back.
#[derive(Clone, Copy)]
pub enum Subject {
    Game(Uuid),
    Race(Uuid),
}

/// Fetches `subject` and plays it back, unless the user gives up waiting. Returns the way to its
/// board, if they want to retry that.
pub async fn open(
    terminal: &mut Terminal,
    archive: &Archive,
    subject: Subject,
) -> Result<Option<Entrance>, Failure> {
    match subject {
        Subject::Game(id) => match terminal.unless_cancelled(archive.recording(id)).await {
            Some(recording) => game::run(terminal, &*recording?, Some(archive)).await,
            None => Ok(None),
        },
        Subject::Race(id) => match terminal.unless_cancelled(archive.race(id)).await {
            Some(games) => race::run(terminal, &*games?, archive).await,
            None => Ok(None),
        },
    }
}

/// [`open`], for a screen that stays if the recording can't be had, and shows a `message` on why.
pub async fn offer(
    terminal: &mut Terminal,
    archive: &Archive,
    subject: Subject,
    message: &mut Option<String>,
) -> Option<Entrance> {
    let outcome = open(terminal, archive, subject).await;
    *message = outcome.as_ref().err().map(news::sentence);
    outcome.ok()?
}
