//! `cosweep` in a real pseudo-terminal, with an emulator to read its screen.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use serde_json::json;

use super::{Client, PATIENCE, Server, cosweep, folder};

/// What a terminal sends for keys and mouse buttons.
pub mod input {
    pub const UP: &str = "\x1b[A";
    pub const END: &str = "\x1b[F";
    pub const F2: &str = "\x1bOQ";
    pub const CTRL_C: &str = "\x03";
    /// Esc in kitty's form, which the keys after it can't turn into an Alt shortcut.
    pub const ESC: &str = "\x1b[27u";
    /// The right arrow and Enter, which answer a question with Yes.
    pub const YES: &str = "\x1b[C\r";

    pub const LEFT_BUTTON: u8 = 0;
    pub const MIDDLE_BUTTON: u8 = 1;
    pub const RIGHT_BUTTON: u8 = 2;
    pub const SHIFT_LEFT_BUTTON: u8 = 4;
}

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
        // The default is the home folder, which no test may have created yet.
        builder.cwd(env!("CARGO_TARGET_TMPDIR"));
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

    /// Joins `host`'s room, and waits for the board.
    pub fn join(server: &Server, host: &Client) -> Self {
        Self::at_board(&cosweep(&["join", &server.link(host)]))
    }

    /// Runs `command`, and waits for the board.
    pub fn at_board(command: &Command) -> Self {
        let mut terminal = Self::open(command);
        terminal.sees("q quit");
        terminal
    }

    /// Opens a room with `layout` as ada, and waits for the board.
    pub fn host(server: &str, layout: &[&str], options: &[&str]) -> Self {
        let files = folder(&[("board", &layout.join("\n"))]);
        let mut command = cosweep(&["play", "--server", server, "--name", "ada", "--layout"]);
        Self::at_board(command.arg(files.path().join("board")).args(options))
    }

    /// Joins the room whose invitation is on screen.
    pub fn invite(&mut self, server: &Server, name: &str) -> Client {
        let screen = self.sees("/r/").screen().contents();
        let room = &screen.split("/r/").nth(1).unwrap()[..8];
        server.connect().enter("join", json!({"room": room, "name": name}))
    }

    pub fn press(&mut self, keys: &str) {
        self.input.write_all(keys.as_bytes()).unwrap();
    }

    /// Presses and releases a mouse button, given as its xterm code, on a cell of the board.
    pub fn click(&mut self, button: u8, row: u16, col: u16) {
        self.hold(button, row, col);
        self.release(button, row, col);
    }

    pub fn hold(&mut self, button: u8, row: u16, col: u16) {
        self.press(&mouse_report(button, self.spot(row, col), 'M'));
    }

    pub fn release(&mut self, button: u8, row: u16, col: u16) {
        self.press(&mouse_report(button, self.spot(row, col), 'm'));
    }

    /// Waits for `text`, and clicks its first character `times` times without a pause.
    #[track_caller]
    pub fn click_on(&mut self, text: &str, times: usize) -> &mut Self {
        let spot = self.sees(text).find(text).unwrap();
        self.press(&(mouse_report(0, spot, 'M') + &mouse_report(0, spot, 'm')).repeat(times));
        self
    }

    /// The line and column of the first `text` on screen, where no wide character comes before it.
    pub fn find(&self, text: &str) -> Option<(u16, u16)> {
        let lines = self.screen().rows(0, self.screen().size().1.get());
        let column = |line: String| Some(line[..line.find(text)?].chars().count() as u16);
        (0..).zip(lines).find_map(|(y, line)| Some((y, column(line)?)))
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
        let (y, x) = self.find("╭").or_else(|| self.find("+")).unwrap_or_default();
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

    /// Waits until `text` is not on screen.
    #[track_caller]
    pub fn lacks(&mut self, text: &str) -> &mut Self {
        self.wait_until(&format!("end of {text}"), |it| !it.screen().contents().contains(text))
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

fn mouse_report(button: u8, (y, x): (u16, u16), ending: char) -> String {
    format!("\x1b[<{button};{};{}{ending}", x + 1, y + 1)
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            _ = self.child.kill();
            _ = self.child.wait();
        }
    }
}
