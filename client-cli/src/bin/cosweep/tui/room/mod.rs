//! The screen of a room. It draws only when something has changed.

mod board;
mod controls;
mod layout;
mod log;
mod panels;
mod popups;
mod result;
mod standings;
mod state;

use std::pin::pin;
use std::time::Duration;

use cosweep::download_recording;
use tokio::time::{Instant, sleep_until};
use uuid::Uuid;

use super::playback;
use super::terminal::Terminal;
use crate::failure::Failure;
use crate::seated::Seated;
use controls::Flow;
use state::{Mode, RoomScreen};

/// A busy room is drawn at most this often.
const FRAME: Duration = Duration::from_millis(16);
/// The player's own keys and clicks wait no longer than this for the frame before.
const INPUT_FRAME: Duration = Duration::from_millis(2);

pub async fn run(mut terminal: Terminal, seated: Seated) -> Result<(), Failure> {
    let mut screen = RoomScreen::new(seated);
    // When the screen is to be drawn, if it is out of date.
    let (mut due, mut drawn) = (Some(Instant::now()), Instant::now());
    loop {
        let now = Instant::now();
        if due.is_some_and(|due| due <= now) {
            screen.tick(now);
            terminal.hold_mouse(!matches!(screen.mode, Mode::Invitation))?;
            terminal.draw(|frame, theme| layout::draw(frame, theme, &mut screen))?;
            (due, drawn) = (None, now);
        }
        let wake = due.or_else(|| screen.next_tick(now));
        let gap = tokio::select! {
            update = screen.seated.session.next() => screen.take_update(update?).map(|()| FRAME)?,
            event = terminal.event() => {
                // After a signal the seat is kept, as after a crash.
                let Some(event) = event else { return Ok(()) };
                match screen.take_input(&event)? {
                    Flow::Stay => INPUT_FRAME,
                    Flow::PlayBack(game) => {
                        play_back(&mut terminal, &mut screen, game).await?;
                        INPUT_FRAME
                    }
                    Flow::Quit => break,
                }
            }
            () = sleep_until(wake.unwrap_or(now)), if wake.is_some() => FRAME,
        };
        due = due.into_iter().chain([drawn + gap]).min();
    }
    drop(terminal);
    screen.seated.leave().await;
    Ok(())
}

/// The room is followed meanwhile, so that nothing is missed and no ping goes unanswered.
async fn play_back(
    terminal: &mut Terminal,
    screen: &mut RoomScreen,
    game: Uuid,
) -> Result<(), Failure> {
    let server = screen.seated.session.server().clone();
    let mut watching =
        pin!(async { playback::run(terminal, &*download_recording(&server, game).await?).await });
    loop {
        tokio::select! {
            update = screen.seated.session.next() => screen.take_update(update?)?,
            outcome = &mut watching => {
                if let Err(failure) = outcome {
                    screen.notify(format!("No playback: {failure}."));
                }
                return Ok(());
            }
        }
    }
}
