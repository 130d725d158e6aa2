//! Where a command's text comes from.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use cosweep::{Lines, decoded};
use cosweep_protocol::text::printable;

use crate::failure::Failure;

/// A file, or standard input for `-`.
#[derive(Clone)]
pub struct Source(pub PathBuf);

impl Source {
    fn is_stdin(&self) -> bool {
        self.0 == Path::new("-")
    }

    pub fn open(&self) -> Result<Lines, Failure> {
        self.reader().map(Lines::utf8)
    }

    /// Its text as UTF-8.
    pub fn reader(&self) -> Result<Box<dyn Read + Send>, Failure> {
        if self.is_stdin() {
            return Ok(Box::new(decoded(io::stdin())));
        }
        Ok(Box::new(decoded(File::open(&self.0).map_err(|error| unreadable(&self.0, &error))?)))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if self.is_stdin() { "standard input".into() } else { self.0.to_string_lossy() };
        f.write_str(&printable(&name))
    }
}

pub fn unreadable(path: &Path, error: &io::Error) -> Failure {
    Failure::Input(format!("can't read {}: {error}", path.display()))
}
