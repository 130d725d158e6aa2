//! What the tests drive the binaries with.

mod client;
#[cfg(unix)]
pub mod postgres;
mod process;
mod relay;
mod server;
#[cfg(unix)]
mod terminal;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use client::{Client, assert_contains, assert_refused, recording_path};
pub use process::{Finished, Running, binary, cosweep, run};
pub use relay::Relay;
pub use server::{Server, Store};
#[cfg(unix)]
pub use terminal::{Terminal, input};

/// How long a test waits for something that must happen. It bounds a hang, and measures nothing.
pub const PATIENCE: Duration = Duration::from_secs(90);

pub fn project_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().join(path)
}

pub fn fixture(name: &str) -> String {
    std::fs::read_to_string(project_file("tests/fixtures").join(name)).unwrap()
}

/// A temporary data folder that holds a copy of a database from the fixtures.
pub fn data_folder(database: &str) -> tempfile::TempDir {
    let data = tempfile::tempdir().unwrap();
    let original = std::fs::read(project_file("tests/fixtures").join(database)).unwrap();
    std::fs::write(data.path().join("rooms.db"), original).unwrap();
    data
}

/// A temporary folder that holds `files`.
pub fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

/// Waits until `holds`, looking now and then.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let deadline = std::time::Instant::now() + PATIENCE;
    while !holds() {
        assert!(std::time::Instant::now() < deadline, "it never came to hold");
        std::thread::sleep(Duration::from_millis(20));
    }
}
