//! `cosweep` in a real pseudo-terminal, with an emulator to read its screen.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use super::PATIENCE;

pub struct Terminal {
    pty: Box<dyn MasterPty>,
    child: Box<dyn Child + Send + Sync>,
    input: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    /// The line discipline before the program started.
    settings: String,
    /// Everything that the program has written.
    pub raw: Vec<u8>,
}

impl Terminal {
    /// Runs `command` at 80x24, in a UTF-8 locale with colour unless it says otherwise.
    pub fn open(command: &Command) -> Self {
        let mut builder = CommandBuilder::new(command.get_program());
        builder.args(command.get_args());
        builder.env("TERM", "xterm-256color");
        builder.env("LC_ALL", "C.UTF-8");
        builder.env_remove("NO_COLOR");
        command.get_envs().for_each(|(name, value)| builder.env(name, value.unwrap()));
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let settings = format!("{:?}", pair.master.get_termios().unwrap());
        let child = pair.slave.spawn_command(builder).unwrap();

        let (sender, output) = mpsc::channel();
        let mut reader = pair.master.try_clone_reader().unwrap();
        thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                _ = sender.send(buffer[..length].to_vec());
            }
        });
        let (input, emulator) = (pair.master.take_writer().unwrap(), vt100::Parser::default());
        Self { pty: pair.master, child, input, output, emulator, settings, raw: Vec::new() }
    }

    pub fn press(&mut self, keys: &str) {
        self.input.write_all(keys.as_bytes()).unwrap();
    }

    /// Presses and releases a mouse button, given as its xterm code, on a cell of the board.
    pub fn click(&mut self, button: u8, row: u16, col: u16) {
        let (y, x) = self.spot(row, col);
        self.press(&format!("\x1b[<{button};{0};{1}M\x1b[<{button};{0};{1}m", x + 1, y + 1));
    }

    pub fn resize(&mut self, cols: u16, rows: u16) {
        let side = |length| NonZeroU16::new(length).unwrap();
        self.emulator.screen_mut().set_size(side(rows), side(cols));
        self.pty.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
    }

    pub fn signal(&self, name: &str) {
        super::process::signal(self.child.process_id().unwrap(), name);
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.emulator.screen()
    }

    /// Where the board's `row` and `col` are on screen, counting from the first that are in view.
    fn spot(&self, row: u16, col: u16) -> (u16, u16) {
        let (rows, cols) = self.screen().size();
        let mut spots = (0..rows.get()).flat_map(|y| (0..cols.get()).map(move |x| (y, x)));
        let is_corner = |&(y, x): &(u16, u16)| {
            matches!(self.screen().cell(y, x).unwrap().contents(), "╭" | "+")
        };
        let (y, x) = spots.find(is_corner).unwrap_or_default();
        (y + row, x + 2 * col)
    }

    pub fn cell(&self, row: u16, col: u16) -> &vt100::Cell {
        let (y, x) = self.spot(row, col);
        self.screen().cell(y, x).unwrap()
    }

    /// Waits until `text` is on screen.
    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        self.wait_until(text, |terminal| terminal.screen().contents().contains(text))
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self) {
            assert!(self.read(deadline).is_ok(), "no {what:?} in:\n{}", self.screen().contents());
        }
        self
    }

    /// Presses `keys` every second until `holds`. On a busy machine, a brief effect can pass unseen.
    #[track_caller]
    pub fn press_until(&mut self, keys: &str, what: &str, holds: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self) {
            assert!(Instant::now() < deadline, "no {what:?} in:\n{}", self.screen().contents());
            self.press(keys);
            let next_press = Instant::now() + Duration::from_secs(1);
            while !holds(self) && self.read(next_press).is_ok() {}
        }
    }

    fn read(&mut self, deadline: Instant) -> Result<(), RecvTimeoutError> {
        let bytes = self.output.recv_timeout(deadline.saturating_duration_since(Instant::now()))?;
        self.emulator.process(&bytes);
        self.raw.extend(bytes);
        Ok(())
    }

    /// Waits for the program to exit, checks that the terminal is as it found it, and returns its status.
    #[track_caller]
    pub fn exit_status(&mut self) -> u32 {
        let deadline = Instant::now() + PATIENCE;
        let end = std::iter::repeat_with(|| self.read(deadline)).find_map(Result::err);
        assert_eq!(end, Some(RecvTimeoutError::Disconnected), "{}", self.screen().contents());
        let screen = self.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(format!("{:?}", self.pty.get_termios().unwrap()), self.settings);
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            _ = self.child.kill();
            _ = self.child.wait();
        }
    }
}
