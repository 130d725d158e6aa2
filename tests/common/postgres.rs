//! PostgreSQL for the tests: a database on the server of `tests/postgres/with`, or a server of their own.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

use super::project_file;

/// The URL of a new, empty database.
pub fn new_database() -> String {
    let server =
        std::env::var("COSWEEP_TEST_POSTGRES").expect("run this under tests/postgres/with");
    let name = format!("test_{}", rand::random::<u64>());
    sql(&format!("{server}/postgres"), &format!("CREATE DATABASE {name}"));
    format!("{server}/{name}")
}

/// Runs a statement, and returns its rows.
pub fn sql(url: &str, statement: &str) -> String {
    stdout(postgres_program("psql").args([url, "-XqtAc", statement]).output().unwrap())
}

pub fn postgres_program(name: &str) -> Command {
    let mut command = Command::new(project_file("tests/postgres/run"));
    command.arg(name);
    command
}

fn stdout(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// A server that a test may crash. Each start gives it another port.
pub struct Postgres {
    /// `HOST:PORT`.
    pub address: String,
    folder: TempDir,
}

impl Postgres {
    pub fn start() -> Self {
        let mut postgres = Self { address: String::new(), folder: tempfile::tempdir().unwrap() };
        postgres.start_again();
        postgres
    }

    pub fn start_again(&mut self) {
        let start =
            Command::new(project_file("tests/postgres/start")).arg(self.folder.path()).output();
        self.address = stdout(start.unwrap()).rsplit('@').next().unwrap().to_owned();
    }

    /// Stops it without a checkpoint, as a crash does.
    pub fn crash(&self) {
        _ = postgres_program("pg_ctl")
            .args(["stop", "--mode", "immediate", "-D"])
            .arg(self.data())
            .output();
    }

    pub fn url(&self) -> String {
        url_at(&self.address)
    }

    pub fn data(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    /// Adds `text` to one of its files. It takes effect at the next start.
    pub fn add_to(&self, file: &str, text: &str) {
        let mut options = fs::File::options();
        options.create(true).append(true).mode(0o600);
        writeln!(options.open(self.data().join(file)).unwrap(), "{text}").unwrap();
    }

    /// A standby that has every commit before the commit is confirmed.
    pub fn start_standby(&self) -> Self {
        let mut standby = Self { address: String::new(), folder: shared_folder() };
        let mut backup = postgres_program("pg_basebackup");
        backup.args([
            "--write-recovery-conf",
            "--checkpoint=fast",
            "--no-sync",
            "-d",
            &self.url(),
            "-D",
        ]);
        stdout(backup.arg(standby.data()).output().unwrap());
        standby.add_to("postgresql.auto.conf", "synchronous_standby_names = ''");
        standby.start_again();
        sql(&self.url(), "ALTER SYSTEM SET synchronous_standby_names = '*'");
        sql(&self.url(), "SELECT pg_reload_conf()");
        super::eventually(|| {
            sql(&self.url(), "SELECT sync_state FROM pg_stat_replication") == "sync"
        });
        standby
    }

    pub fn promote(&self) {
        assert_eq!(sql(&self.url(), "SELECT pg_promote()"), "t");
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.crash();
    }
}

/// The URL of the first database on a test's server, or behind something that leads to it.
pub fn url_at(address: &str) -> String {
    format!("postgres://cosweep@{address}/postgres")
}

/// A temporary folder that PostgreSQL's programs can write to, whichever user they run as.
pub fn shared_folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o777)).unwrap();
    folder
}
