//! A PostgreSQL server with its default settings, for one run.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::process::{self, CpuTime};

const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/postgres");

pub struct Postgres {
    pub url: String,
    folder: TempDir,
}

impl Postgres {
    pub fn start(cores: &str) -> Result<Self> {
        // Its user may not reach the build's folder, and /tmp may be in memory, where a sync is free.
        let folder = tempfile::tempdir_in("/var/tmp")?;
        let server =
            output(process::pinned(cores).arg(format!("{SCRIPTS}/start")).arg(folder.path()))?;
        Ok(Self { url: format!("{}/postgres", server.trim()), folder })
    }

    /// A line for each row, with `|` between its columns.
    pub fn query(&self, sql: &str) -> Result<String> {
        output(Command::new(format!("{SCRIPTS}/run")).args(["psql", &self.url, "-XqtAc", sql]))
    }

    /// Of all its processes, those that have ended too.
    pub fn cpu_time(&self) -> Result<CpuTime> {
        let file = fs::read_to_string(self.folder.path().join("data/postmaster.pid"))?;
        let parent = file.lines().next().context("no process id")?;
        let children = output(Command::new("pgrep").args(["-P", parent]))?;
        // One that has just ended counts under its parent, which is read last.
        let ids = children.lines().chain([parent]);
        Ok(ids.filter_map(|id| process::cpu_time(id.parse().ok()?).ok()).sum())
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        let mut stop = Command::new(format!("{SCRIPTS}/run"));
        _ = output(
            stop.args(["pg_ctl", "stop", "-m", "immediate", "-D"])
                .arg(self.folder.path().join("data")),
        );
    }
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}
