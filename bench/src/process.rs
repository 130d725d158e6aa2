//! Child processes, and what Linux says that they use.

use std::fs;
use std::iter::Sum;
use std::ops::Sub;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

pub const SERVER_CORE: &str = "0";
pub const GENERATOR_CORE: &str = "1";
pub const BOTH_CORES: &str = "0,1";

/// The unit of the times in `/proc/PID/stat`.
const TICK: Duration = Duration::from_millis(10);

/// It is killed when dropped.
pub struct Process(pub Child);

/// The processor time that all of a process's threads have used.
#[derive(Clone, Copy, Default)]
pub struct CpuTime {
    /// In user space alone. It drifts far less from run to run than the total does.
    pub user: Duration,
    pub total: Duration,
}

impl Sub for CpuTime {
    type Output = Self;

    fn sub(self, earlier: Self) -> Self {
        Self { user: self.user - earlier.user, total: self.total - earlier.total }
    }
}

impl Sum for CpuTime {
    fn sum<I: Iterator<Item = Self>>(times: I) -> Self {
        times.fold(Self::default(), |sum, it| Self {
            user: sum.user + it.user,
            total: sum.total + it.total,
        })
    }
}

/// It includes the children that the process has waited for.
pub fn cpu_time(process: u32) -> Result<CpuTime> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat"))?;
    let mut fields = stat.rsplit(") ").next().unwrap_or("").split(' ').skip(11);
    let mut next = || anyhow::Ok(TICK * fields.next().context("no CPU time")?.parse()?);
    let [user, system, childrens_user, childrens_system] = [next()?, next()?, next()?, next()?];
    let user = user + childrens_user;
    Ok(CpuTime { user, total: user + system + childrens_system })
}

impl Process {
    pub fn cpu_time(&self) -> Result<CpuTime> {
        cpu_time(self.0.id())
    }

    pub fn resident_mib(&self) -> Result<f64> {
        self.mib("VmRSS:")
    }

    pub fn peak_mib(&self) -> Result<f64> {
        self.mib("VmHWM:")
    }

    fn mib(&self, field: &str) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0.id()))?;
        let kib = status.split_whitespace().skip_while(|&word| word != field).nth(1);
        Ok(kib.context("the process has ended")?.parse::<f64>()? / 1024.0)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// A command whose arguments are the program to run on `cores`.
pub fn pinned(cores: &str) -> Command {
    let mut command = Command::new("taskset");
    command.args(["-c", cores]);
    command
}

pub fn pin_self(cores: &str) -> Result<()> {
    let id = std::process::id().to_string();
    let status = Command::new("taskset").args(["-pc", cores, &id]).stdout(Stdio::null()).status();
    ensure!(status.context("can't run taskset")?.success(), "can't use the cores {cores}");
    Ok(())
}

/// One of Cosweep's binaries, from the same build as this one.
pub fn binary(name: &str) -> Result<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name(name))
}
