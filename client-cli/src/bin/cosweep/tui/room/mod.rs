//! The screen of a room. It draws only when something has changed.
//!
//! [`state`] follows the server and [`pane`] follows the player's cursor. [`screen`] passes input to
//! them, and [`layout`] draws them.

mod bars;
mod board;
mod caps_lock;
mod clock;
mod layout;
mod log;
mod minimap;
mod mouse;
mod next_game;
mod overlays;
mod pages;
mod pane;
mod players;
mod question;
mod result;
mod screen;
mod sidebar;
mod state;
mod teams;
mod typing;
mod wall;

use std::pin::pin;
use std::time::Duration;

use cosweep_protocol::standings::Phase;
use tokio::time::{Instant, sleep_until};

use super::playback::{self, Subject};
use super::terminal::Terminal;
use crate::config::Config;
use crate::failure::{Failure, say};
use crate::news;
use crate::seated::Seated;
use question::Proposal;
use screen::{Flow, RoomScreen};

/// A busy room is drawn at most this often.
const FRAME: Duration = Duration::from_millis(16);
/// The player's own keys and clicks wait no longer than this for the frame before.
const INPUT_FRAME: Duration = Duration::from_millis(2);

pub async fn run(mut terminal: Terminal, seated: Seated, config: &Config) -> Result<(), Failure> {
    let mut screen = RoomScreen::new(seated, config);
    let exit = play(&mut terminal, &mut screen).await;
    drop(terminal);
    let seated = screen.state.seated;
    // In the shell, these can be selected even if the terminal refuses to copy them.
    seated.say_tables();
    let daily = seated.comparison.answer.daily.as_deref();
    daily.into_iter().flat_map(news::daily::share).for_each(say);
    if let Exit::Quit = exit? {
        seated.leave().await;
    }
    Ok(())
}

enum Exit {
    Quit,
    /// The seat is kept, as after a crash.
    Signal,
}

async fn play(terminal: &mut Terminal, screen: &mut RoomScreen<'_>) -> Result<Exit, Failure> {
    let config = screen.config;
    // When the screen is to be drawn, if it is out of date.
    let mut due = Some(Instant::now());
    let mut drawn = Instant::now();
    loop {
        let now = Instant::now();
        if due.is_some_and(|due| due <= now) {
            screen.state.tick(now, screen.pane.cursor);
            // Whatever the screen shows as waiting has been saved.
            screen.state.seated.save_waiting();
            terminal.ask_for(screen.focus.reports())?;
            terminal.draw(|frame, theme| layout::draw(frame, theme, screen))?;
            due = None;
            drawn = now;
        }
        let wake = due.or_else(|| screen.state.next_tick(now, screen.pane.cursor));
        let gap = tokio::select! {
            change = screen.state.seated.session.next_change() => {
                screen.state.handle_change(change?, &mut screen.pane)?;
                FRAME
            }
            () = screen.state.seated.comparison.arrival() => FRAME,
            input = terminal.timed_input(|key| screen.focus.may_repeat(key, &config.keys)) => {
                let Some((input, at)) = input else { return Ok(Exit::Signal) };
                match screen.handle_input(&input, at) {
                    Flow::Stay => {}
                    Flow::PlayBack(subject) => play_back(terminal, screen, subject).await?,
                    Flow::Quit => return Ok(Exit::Quit),
                }
                INPUT_FRAME
            }
            () = sleep_until(wake.unwrap_or(now)), if wake.is_some() => FRAME,
        };
        due = due.into_iter().chain([drawn + gap]).min();
    }
}

/// The room is followed meanwhile, so that nothing is missed and no ping goes unanswered.
async fn play_back(
    terminal: &mut Terminal,
    screen: &mut RoomScreen<'_>,
    subject: Subject,
) -> Result<(), Failure> {
    let RoomScreen { state, pane, .. } = screen;
    let (archive, game) = (state.seated.archive(), state.room().game.number);
    let mut watching = pin!(playback::open(terminal, &archive, subject));
    let outcome = loop {
        tokio::select! {
            change = state.seated.session.next_change() => {
                state.handle_change(change?, pane)?;
                // Nobody should miss the start of a round for a playback.
                if state.phase() == Some(Phase::Countdown) {
                    return Ok(());
                }
            }
            outcome = &mut watching => break outcome,
        }
    };
    match outcome {
        Ok(None) => {}
        Ok(Some(_)) if state.room().game.number != game => state.notify("A new game has started."),
        // The retry is in this room, so that the player keeps their seat.
        Ok(Some(_)) => _ = screen.propose(Proposal::Retry),
        Err(failure) => state.notify(news::sentence(failure)),
    }
    Ok(())
}
