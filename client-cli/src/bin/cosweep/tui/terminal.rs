//! The terminal in full-screen mode, and its return to normal however the program ends.

use std::io::{self, BufWriter, Stdout};
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{panic, thread};

use crossterm::clipboard::CopyToClipboard;
use crossterm::cursor::Show;
use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture, Event,
    EventStream, KeyCode, KeyEvent, KeyModifiers,
};
use crossterm::execute;
use crossterm::terminal::{
    DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode,
    enable_raw_mode,
};
use futures::StreamExt;
use ratatui::Frame;
use ratatui::backend::CrosstermBackend;
use ratatui::buffer::Cell;

use super::theme::Theme;

/// Holds a whole frame, so that the terminal never shows half of one.
const FRAME_BYTES: usize = 256 << 10;

static IS_OPEN: AtomicBool = AtomicBool::new(false);

pub struct Terminal {
    screen: ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>,
    events: EventStream,
    ending: Pin<Box<dyn Future<Output = ()>>>,
    has_mouse: bool,
    /// Where the last frame had clusters. `None` asks for a full redraw.
    clusters: Option<Vec<(usize, String)>>,
    theme: Theme,
}

impl Terminal {
    pub fn open(theme: Theme) -> io::Result<Self> {
        let ending = Box::pin(ending_signal()?);
        let (ui_thread, report) = (thread::current().id(), panic::take_hook());
        panic::set_hook(Box::new(move |panic| {
            // First, or the message would vanish with the alternate screen.
            if thread::current().id() == ui_thread {
                restore();
            }
            report(panic);
        }));
        let backend = CrosstermBackend::new(BufWriter::with_capacity(FRAME_BYTES, io::stdout()));
        let screen = ratatui::Terminal::new(backend)?;
        let terminal = Self {
            screen,
            events: EventStream::new(),
            ending,
            has_mouse: false,
            clusters: Some(Vec::new()),
            theme,
        };
        IS_OPEN.store(true, Ordering::Relaxed);
        enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap)?;
        // Windows' older console lacks it, and there a paste arrives as typing.
        _ = execute!(io::stdout(), EnableBracketedPaste);
        Ok(terminal)
    }

    pub fn draw(&mut self, mut draw: impl FnMut(&mut Frame<'_>, Theme)) -> io::Result<()> {
        let theme = self.theme;
        let mut render = |frame: &mut Frame<'_>| {
            draw(frame, theme);
            theme.restrict(frame.buffer_mut());
        };
        let drawn = self.screen.draw(&mut render)?;
        // Terminals disagree on the width of a cluster of several characters, such as a Devanagari
        // syllable or a flag, so one that moves can leave traces that only a full redraw removes.
        let is_cluster = |(_, cell): &(usize, &Cell)| cell.symbol().chars().nth(1).is_some();
        let cells = drawn.buffer.content.iter().enumerate();
        let (clusters, area) = (
            cells.filter(is_cluster).map(|(at, cell)| (at, cell.symbol().to_owned())).collect(),
            drawn.area,
        );
        if self.clusters.replace(clusters) != self.clusters {
            self.screen.resize(area)?;
            self.screen.draw(render)?;
        }
        Ok(())
    }

    /// The next key, click, paste or resize; `None` after a signal or a hang-up. It is cancel-safe.
    pub async fn event(&mut self) -> Option<Event> {
        loop {
            let event = tokio::select! {
                event = self.events.next() => event?.ok()?,
                () = &mut self.ending => return None,
            };
            if is_control_key(&event, 'l') {
                self.clusters = None;
            }
            if !event.is_key_release() {
                return Some(event);
            }
        }
    }

    /// While the program doesn't have the mouse, the user can select text with it.
    pub fn hold_mouse(&mut self, holds: bool) -> io::Result<()> {
        match (std::mem::replace(&mut self.has_mouse, holds), holds) {
            (false, true) => execute!(io::stdout(), EnableMouseCapture),
            (true, false) => execute!(io::stdout(), DisableMouseCapture),
            _ => Ok(()),
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.screen.show_cursor();
        restore();
    }
}

fn restore() {
    if IS_OPEN.swap(false, Ordering::Relaxed) {
        _ = execute!(io::stdout(), DisableMouseCapture);
        _ = execute!(io::stdout(), DisableBracketedPaste);
        _ = execute!(io::stdout(), EnableLineWrap, LeaveAlternateScreen, Show);
        _ = disable_raw_mode();
    }
}

/// Asks the terminal to put `text` on the clipboard. Not every terminal will.
pub fn copy(text: &str) -> io::Result<()> {
    execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))
}

/// In raw mode, Ctrl-C is a key like any other.
pub fn is_interrupt(event: &Event) -> bool {
    is_control_key(event, 'c')
}

fn is_control_key(event: &Event, letter: char) -> bool {
    let is_it =
        |key: KeyEvent| (key.modifiers, key.code) == (KeyModifiers::CONTROL, KeyCode::Char(letter));
    event.as_key_event().is_some_and(is_it)
}

#[cfg(unix)]
fn ending_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let stop = cosweep_server::stop_signal()?;
    let (mut hangup, mut quit) = (signal(SignalKind::hangup())?, signal(SignalKind::quit())?);
    Ok(async move {
        tokio::select! {
            () = stop => {}
            _ = hangup.recv() => {}
            _ = quit.recv() => {}
        }
    })
}

#[cfg(not(unix))]
use cosweep_server::stop_signal as ending_signal;
