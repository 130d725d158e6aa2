//! The terminal in full-screen mode, and its return to normal however the program ends.

mod input;
mod signals;

use std::io::{self, BufWriter, Stdout};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{panic, thread};

use crossterm::clipboard::CopyToClipboard;
use crossterm::cursor::Show;
use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
    EventStream, KeyboardEnhancementFlags, PopKeyboardEnhancementFlags,
    PushKeyboardEnhancementFlags,
};
use crossterm::execute;
use crossterm::terminal::{
    DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode,
    enable_raw_mode,
};
use futures::StreamExt;
use futures::stream::ReadyChunks;
use ratatui::Frame;
use ratatui::backend::CrosstermBackend;
use ratatui::buffer::Cell;
use tokio::time::{Instant, sleep_until};

use super::theme::Theme;
use crate::config::Key;
pub use input::Input;
use input::{InputQueue, Next};
use signals::{Signal, Signals};

/// Holds a whole frame, so that the terminal never shows half of one.
const FRAME_BYTES: usize = 256 << 10;
/// Events that are waiting together get one arrival time, however long each takes to handle.
const EVENTS_AT_ONCE: usize = 1024;

// The panic hook needs these to restore the terminal.
static IS_OPEN: AtomicBool = AtomicBool::new(false);
static HAS_KEY_REPORTS: AtomicBool = AtomicBool::new(false);

/// What the terminal is asked to report besides typed text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reports {
    /// The user can select text with the mouse.
    Nothing,
    Mouse,
    /// Also repeats, releases and the keys' own letters whatever Caps Lock says, in terminals that
    /// have kitty's keyboard protocol. Accents and input methods don't work meanwhile.
    MouseAndKeys,
}

pub struct Terminal {
    screen: ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>,
    events: ReadyChunks<EventStream>,
    queue: InputQueue,
    signals: Signals,
    has_ended: bool,
    reports: Reports,
    /// Where the last frame had clusters. `None` asks for a full redraw.
    clusters: Option<Vec<(usize, String)>>,
    theme: Theme,
}

impl Terminal {
    pub fn open(theme: Theme) -> io::Result<Self> {
        let signals = Signals::listen()?;
        let (ui_thread, report) = (thread::current().id(), panic::take_hook());
        panic::set_hook(Box::new(move |panic| {
            // First, or the message would vanish with the alternate screen.
            if thread::current().id() == ui_thread {
                restore();
            }
            report(panic);
        }));
        let backend = CrosstermBackend::new(BufWriter::with_capacity(FRAME_BYTES, io::stdout()));
        let terminal = Self {
            screen: ratatui::Terminal::new(backend)?,
            events: EventStream::new().ready_chunks(EVENTS_AT_ONCE),
            queue: InputQueue::default(),
            signals,
            has_ended: false,
            reports: Reports::Mouse,
            clusters: Some(Vec::new()),
            theme,
        };
        take_over(terminal.reports)?;
        Ok(terminal)
    }

    pub fn draw(&mut self, mut draw: impl FnMut(&mut Frame<'_>, Theme)) -> io::Result<()> {
        let theme = self.theme;
        let mut render = |frame: &mut Frame<'_>| {
            draw(frame, theme);
            theme.adapt(frame.buffer_mut());
        };
        let drawn = self.screen.draw(&mut render)?;
        // Terminals disagree on the width of a cluster of several characters, such as a Devanagari
        // syllable or a flag, so one that moves can leave traces that only a full redraw removes.
        let is_cluster = |(_, cell): &(usize, &Cell)| cell.symbol().chars().nth(1).is_some();
        let cells = drawn.buffer.content.iter().enumerate();
        let clusters =
            cells.filter(is_cluster).map(|(at, cell)| (at, cell.symbol().to_owned())).collect();
        let area = drawn.area;
        if self.clusters.replace(clusters) != self.clusters {
            self.screen.resize(area)?;
            self.screen.draw(render)?;
        }
        Ok(())
    }

    /// The next input, or `None` from a signal or a hang-up on. A held key acts again only if it
    /// `may_repeat`. This is cancel-safe.
    pub async fn input(&mut self, may_repeat: impl Fn(Key) -> bool) -> Option<Input> {
        self.timed_input(may_repeat).await.map(|(input, _)| input)
    }

    /// Like [`Terminal::input`], with the time at which the input arrived.
    pub async fn timed_input(
        &mut self,
        may_repeat: impl Fn(Key) -> bool,
    ) -> Option<(Input, Instant)> {
        while !self.has_ended {
            let now = Instant::now();
            let decision = match self.queue.next(now, &may_repeat) {
                Next::Ready(input, at) => return Some((self.handle_shortcuts(input).ok()?, at)),
                Next::Undecided(until) => Some(until),
                Next::Nothing => None,
            };
            tokio::select! {
                biased;
                signal = self.signals.next() => match signal {
                    Signal::End => self.has_ended = true,
                    Signal::Continued => return Some((self.reopen().ok()?, now)),
                },
                events = self.events.next() => {
                    let at = Instant::now();
                    for event in events? {
                        self.queue.push(event.ok()?, at);
                    }
                }
                () = sleep_until(decision.unwrap_or(now)), if decision.is_some() => {}
            }
        }
        None
    }

    /// Waits for `work`, unless the user [goes back](Input::is_back).
    pub async fn unless_cancelled<T>(&mut self, work: impl Future<Output = T>) -> Option<T> {
        let cancelled =
            async { while self.input(|_| false).await.is_some_and(|it| !it.is_back()) {} };
        tokio::select! {
            outcome = work => Some(outcome),
            () = cancelled => None,
        }
    }

    /// Handles the keys that work on every screen.
    fn handle_shortcuts(&mut self, input: Input) -> io::Result<Input> {
        match input.key().map(Key::to_lowercase) {
            Some(Key::REDRAW) => self.reopen(),
            Some(Key::SUSPEND) => {
                restore();
                signals::suspend()?;
                self.reopen()
            }
            _ => Ok(input),
        }
    }

    /// Sets the terminal up again, since another program may have changed or written to it.
    fn reopen(&mut self) -> io::Result<Input> {
        restore();
        take_over(self.reports)?;
        self.clusters = None;
        Ok(Input::Redraw)
    }

    pub fn ask_for(&mut self, reports: Reports) -> io::Result<()> {
        if std::mem::replace(&mut self.reports, reports) == reports {
            Ok(())
        } else {
            ask_for(reports)
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.screen.show_cursor();
        restore();
    }
}

fn take_over(reports: Reports) -> io::Result<()> {
    IS_OPEN.store(true, Ordering::Relaxed);
    enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap)?;
    // Windows' older console lacks it, and there a paste arrives as typing.
    _ = execute!(io::stdout(), EnableBracketedPaste);
    ask_for(reports)
}

fn ask_for(reports: Reports) -> io::Result<()> {
    let wants_keys = reports == Reports::MouseAndKeys;
    // A terminal without the protocol ignores these. Asking it first could take seconds.
    _ = match (HAS_KEY_REPORTS.swap(wants_keys, Ordering::Relaxed), wants_keys) {
        (false, true) => {
            execute!(io::stdout(), PushKeyboardEnhancementFlags(KeyboardEnhancementFlags::all()))
        }
        (true, false) => execute!(io::stdout(), PopKeyboardEnhancementFlags),
        _ => Ok(()),
    };
    match reports {
        Reports::Nothing => execute!(io::stdout(), DisableMouseCapture),
        Reports::Mouse | Reports::MouseAndKeys => execute!(io::stdout(), EnableMouseCapture),
    }
}

fn restore() {
    if IS_OPEN.swap(false, Ordering::Relaxed) {
        _ = ask_for(Reports::Nothing);
        _ = execute!(io::stdout(), DisableBracketedPaste);
        _ = execute!(io::stdout(), EnableLineWrap, LeaveAlternateScreen, Show);
        _ = disable_raw_mode();
    }
}

/// Asks the terminal to put `text` on the clipboard, which not every terminal will. Returns a
/// sentence that says so.
pub fn copy(text: &str) -> &'static str {
    // If the terminal can't be written to, the next frame reports that.
    _ = execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text));
    "Copied, if your terminal allows that."
}
