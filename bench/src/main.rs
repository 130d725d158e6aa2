//! Starts each server in turn, drives it with the same load, and prints what it measured as Markdown.

mod client;
mod cluster;
mod dialect;
mod load;
mod postgres;
mod process;
mod replay;
mod report;
mod script;
mod server;
mod workloads;

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use report::Table;
use server::Contender;

/// Compares Cosweep with the same game on Bun and on Colyseus.
#[derive(Parser)]
#[command(bin_name = "bench/run")]
struct Args {
    /// Run only the workloads whose names start with one of these
    workloads: Vec<String>,
    /// List the workloads, and run none
    #[arg(long)]
    list: bool,
    /// Run only these
    #[arg(long, value_delimiter = ',')]
    only: Vec<Contender>,
    /// How often each contender takes its turn
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
    /// How long a rate is measured, after a warm-up of half as long
    #[arg(long, default_value = "3", value_parser = seconds)]
    seconds: Duration,
    /// A shell command that solves judge input on standard input, to compare `replay` with
    #[arg(long, value_name = "COMMAND")]
    baseline: Option<String>,
}

fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

fn main() -> Result<()> {
    let args = Args::parse();
    let mut workloads = workloads::all();
    workloads.retain(|it| {
        args.workloads.is_empty() || args.workloads.iter().any(|name| it.name.starts_with(name))
    });
    ensure!(!workloads.is_empty(), "no workload has such a name; --list names them");
    rlimit::increase_nofile_limit(u64::MAX)?;

    for workload in workloads {
        println!("{}: {}\n", workload.name, workload.job);
        if args.list {
            continue;
        }
        let mut contenders = workload.contenders.to_vec();
        contenders.retain(|it| args.only.is_empty() || args.only.contains(it));
        contenders.retain(|&it| it != Contender::Baseline || args.baseline.is_some());
        let mut table = Table::new(&contenders);
        for _ in 0..args.rounds {
            for &contender in &contenders {
                // A runtime of its own takes every socket and task of a run with it.
                let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
                let run = workload.job.run(contender, &args);
                let figures = tokio::task::LocalSet::new().block_on(&runtime, run);
                table.add(contender, figures.with_context(|| format!("{contender} failed"))?);
            }
            // Whatever the machine drifts by, nobody always goes first.
            contenders.reverse();
        }
        println!("{table}");
    }
    Ok(())
}
