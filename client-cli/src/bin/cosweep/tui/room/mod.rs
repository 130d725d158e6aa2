//! The screen of a room. It draws only when something has changed.

mod board;
mod controls;
mod layout;
mod log;
mod panels;
mod popups;
mod state;
mod viewport;

use std::time::Duration;

use tokio::time::{Instant, sleep_until};

use super::terminal::Terminal;
use crate::failure::Failure;
use crate::seated::Seated;
use controls::Flow;
use state::{Mode, RoomScreen};

/// A busy room is drawn at most this often. A lone key is drawn at once.
const FRAME: Duration = Duration::from_millis(16);

pub async fn run(mut terminal: Terminal, seated: Seated) -> Result<(), Failure> {
    let mut screen = RoomScreen::new(seated);
    let (mut is_stale, mut next_frame) = (true, Instant::now());
    loop {
        let now = Instant::now();
        if is_stale && next_frame <= now {
            screen.tick(now);
            terminal.hold_mouse(!matches!(screen.mode, Mode::Invitation))?;
            terminal.draw(|frame, theme| layout::draw(frame, theme, &mut screen))?;
            (is_stale, next_frame) = (false, now + FRAME);
        }
        let wake = if is_stale { Some(next_frame) } else { screen.next_tick(now) };
        tokio::select! {
            update = screen.seated.session.next() => screen.take_update(update?)?,
            event = terminal.event() => {
                // After a signal the seat is kept, as after a crash.
                let Some(event) = event else { return Ok(()) };
                match screen.take_input(&event)? {
                    Flow::Stay => {}
                    Flow::Quit => break,
                }
            }
            () = sleep_until(wake.unwrap_or(now)), if wake.is_some() => {}
        }
        is_stale = true;
    }
    drop(terminal);
    screen.seated.leave().await;
    Ok(())
}
