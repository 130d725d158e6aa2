//! The binaries as child processes.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::{env, thread};

use serde_json::Value;

use super::PATIENCE;

/// Cargo builds another package's binaries only on request. Asking for the tests as well selects
/// the features that `cargo test` did, so nothing is compiled twice.
static BINARIES: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut build = Command::new(env!("CARGO"));
    build.args([
        "build",
        "--quiet",
        "--workspace",
        "--bins",
        "--message-format=json-render-diagnostics",
    ]);
    build.arg(if cfg!(debug_assertions) { "--tests" } else { "--release" });
    // Build scripts watch these, and would take this package's values for a change.
    for (name, _) in env::vars_os() {
        let name = name.to_string_lossy();
        if name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") {
            build.env_remove(&*name);
        }
    }
    let built = build.stderr(Stdio::inherit()).output().unwrap();
    assert!(built.status.success(), "the binaries don't build");
    // Only Cargo knows where it has put them.
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Value>();
    let server = (messages.map(Result::unwrap))
        .find(|it| it["target"]["name"] == "cosweep-server" && it["profile"]["test"] == false)
        .unwrap();
    Path::new(server["executable"].as_str().unwrap()).parent().unwrap().to_owned()
});

pub fn binary(name: &str, args: &[&str]) -> Command {
    let mut command = Command::new(BINARIES.join(name));
    command.args(args).env("COSWEEP_NAME", "tester");
    // A test must neither read the user's own config nor save anything among their files.
    for folder in ["HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "APPDATA"] {
        command.env(folder, Path::new(env!("CARGO_TARGET_TMPDIR")).join("home"));
    }
    command
}

pub fn cosweep(args: &[&str]) -> Command {
    binary("cosweep", args)
}

/// Runs `command` to its end on `input`.
pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Finished {
    let mut running = Running::start(command);
    // It may rightly exit before it has read everything.
    _ = running.child.stdin.as_mut().unwrap().write_all(input.as_ref());
    running.finish()
}

#[cfg(unix)]
pub fn signal(process: u32, name: &str) {
    let kill = format!("kill -s {name} {process}");
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[derive(Debug)]
pub struct Finished {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A child with piped streams, killed when dropped.
pub struct Running {
    child: Child,
    pub stdout: Stream,
    pub stderr: Stream,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        let stdout = Stream::new(child.stdout.take().unwrap());
        let stderr = Stream::new(child.stderr.take().unwrap());
        Self { child, stdout, stderr }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn type_in(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        signal(self.id(), name);
    }

    /// Ends its input, and waits for it to exit.
    pub fn finish(mut self) -> Finished {
        drop(self.child.stdin.take());
        self.wait()
    }

    /// Waits for it to exit of its own accord.
    pub fn wait(&mut self) -> Finished {
        let (stdout, stderr) = (self.stdout.all(), self.stderr.all());
        let status = self.child.wait().unwrap().code().expect("it was killed by a signal");
        Finished { status, stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// A child's output, line by line.
pub struct Stream {
    lines: Receiver<String>,
    seen: String,
}

impl Stream {
    fn new(pipe: impl Read + Send + 'static) -> Self {
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            let (mut pipe, mut line) = (BufReader::new(pipe), String::new());
            while pipe.read_line(&mut line).unwrap() > 0 {
                _ = sender.send(std::mem::take(&mut line));
            }
        });
        Self { lines, seen: String::new() }
    }

    fn next(&mut self) -> Option<String> {
        match self.lines.recv_timeout(PATIENCE) {
            Ok(line) => {
                self.seen.push_str(&line);
                Some(line)
            }
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => panic!("no more output after:\n{}", self.seen),
        }
    }

    /// Reads up to the next line that holds `text`, and returns that line.
    pub fn line_with(&mut self, text: &str) -> String {
        while let Some(line) = self.next() {
            if line.contains(text) {
                return line.trim_end().to_owned();
            }
        }
        panic!("no {text:?} in:\n{}", self.seen);
    }

    fn all(&mut self) -> String {
        while self.next().is_some() {}
        self.seen.clone()
    }
}
