//! `cosweep replay` as a user runs it: on both cores, against a server with its default limits.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use cosweep_engine::{Preset, Size};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::process::{self, BOTH_CORES, Process};
use crate::report::Figures;
use crate::script::expert_layout;
use crate::server::{Contender, Server, data_folder};

pub fn run(contender: Contender, cases: usize, baseline: &str) -> Result<Figures> {
    process::pin_self(BOTH_CORES)?;
    let folder = tempfile::tempdir()?;
    let [input, output] = ["in", "out"].map(|name| folder.path().join(name));
    write_cases(&input, cases)?;

    let (mut command, mut _server) = (process::pinned(BOTH_CORES), None);
    if contender == Contender::Baseline {
        command.args(["sh", "-c", &format!("exec {baseline}")]);
    } else {
        let server =
            _server.insert(Server::start_with(contender, BOTH_CORES, &[], data_folder()?)?);
        command
            .arg(process::binary("cosweep")?)
            .args(["replay", "--server"])
            .arg(server.endpoint.address.to_string());
    }
    command.stdin(File::open(&input)?).stdout(File::create(&output)?);
    let (started, mut process, mut peak) = (Instant::now(), Process(command.spawn()?), 0.0);
    let status = loop {
        peak = process.peak_mib().unwrap_or(peak);
        match process.0.try_wait()? {
            Some(status) => break status,
            None => thread::sleep(Duration::from_millis(2)),
        }
    };
    let seconds = started.elapsed().as_secs_f64();

    let Size { rows, cols } = Preset::Expert.shape().0;
    let length = cases as u64 * u64::from(rows * (cols + 1) + 1) - 1;
    ensure!(status.success() && output.metadata()?.len() == length, "its output is incomplete");
    Ok(vec![("Cases/s", cases as f64 / seconds), ("Time, ms", seconds * 1e3), ("Peak MiB", peak)])
}

fn write_cases(path: &Path, cases: usize) -> Result<()> {
    let (mut file, mut rng) = (BufWriter::new(File::create(path)?), ChaCha8Rng::seed_from_u64(0));
    writeln!(file, "{cases}")?;
    for _ in 0..cases {
        let layout = expert_layout(&mut rng);
        let (row, col) = loop {
            let (row, col) =
                (rng.random_range(0..layout.len()), rng.random_range(0..layout[0].len()));
            if layout[row].as_bytes()[col] == b'.' {
                break (row + 1, col + 1);
            }
        };
        writeln!(file, "{row} {col}\n{}", layout.join("\n"))?;
    }
    // Writing it back must not compete with the run.
    Ok(file.into_inner()?.sync_all()?)
}
