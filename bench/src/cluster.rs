//! Several nodes on one PostgreSQL. They, the database and the generator share both cores.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use cosweep_protocol::Command;
use cosweep_protocol::request::Create;
use futures::{StreamExt, TryStreamExt, stream};
use tokio::time::sleep;

use crate::client::Client;
use crate::load::{Crowd, Load};
use crate::postgres::Postgres;
use crate::process::{self, BOTH_CORES, CpuTime};
use crate::report::{Figures, median};
use crate::server::{Contender, Server, data_folder};
use crate::{script, workloads};

fn start(count: usize) -> Result<(Postgres, Vec<Server>)> {
    process::pin_self(BOTH_CORES)?;
    let database = Postgres::start(BOTH_CORES)?;
    let nodes = (0..count).map(|_| start_node(&database)).collect::<Result<_>>()?;
    Ok((database, nodes))
}

fn start_node(database: &Postgres) -> Result<Server> {
    let options = ["--no-limits", "--database", &database.url];
    Server::start_with(Contender::Postgres, BOTH_CORES, &options, data_folder()?)
}

/// The node that has every room and every player gets `signal`, and they all resume on another.
pub async fn fail_over(signal: &str, load: Load) -> Result<Figures> {
    let (database, nodes) = start(1)?;
    let crowd = Crowd::gather(nodes[0].endpoint, load).await?;
    let heir = start_node(&database)?;
    let resumes = workloads::resumes(&crowd)?;
    crowd.begin();
    // So that there is a journal to compact.
    sleep(Duration::from_secs(4)).await;
    let started = Instant::now();
    std::process::Command::new("kill")
        .args(["-s", signal, &nodes[0].process.0.id().to_string()])
        .status()?;
    // A client waits about this long before it resumes.
    sleep(Duration::from_millis(200)).await;
    let enter =
        async |resume| anyhow::Ok((Client::enter(heir.endpoint, resume).await?, started.elapsed()));
    let back: Vec<_> =
        stream::iter(&resumes).map(enter).buffer_unordered(500).try_collect().await?;
    let times = || back.iter().map(|&(_, time)| workloads::millis(time));
    Ok(vec![("Half back, ms", median(times())), ("All back, ms", times().fold(0.0, f64::max))])
}

/// Every player connects to the room's owner, or with `Contender::Forwarded` to the node after it.
pub async fn act(
    contender: Contender,
    count: usize,
    load: Load,
    time: Duration,
) -> Result<Figures> {
    let (database, nodes) = start(count)?;
    for room in 0..load.rooms {
        let board = script::board(load.script, room);
        let create = Create { name: "founder".to_owned(), board, ..Create::default() };
        Client::enter(nodes[room % count].endpoint, &Command::Create(create)).await?;
        // The nodes so keep up with each other's counts, and own about as many rooms each.
        sleep(Duration::from_millis(2)).await;
    }
    let hop = usize::from(contender == Contender::Forwarded);
    // The nodes' ids are in the order in which they were started.
    let owners =
        database.query("SELECT code, (SELECT count(*) FROM nodes WHERE id < node) FROM rooms")?;
    let rooms = owners.lines().map(|row| {
        let (code, owner) = row.split_once('|').context("no owner")?;
        Ok((nodes[(owner.parse::<usize>()? + hop) % count].endpoint, Some(code.to_owned())))
    });
    let crowd = Crowd::gather_in(rooms.collect::<Result<_>>()?, load).await?;
    let nodes_time = || nodes.iter().map(|node| node.process.cpu_time()).sum::<Result<CpuTime>>();
    workloads::measure(&crowd, load, time, || Ok((nodes_time()?, Some(database.cpu_time()?)))).await
}
