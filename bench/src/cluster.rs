//! Several nodes on one PostgreSQL. They, the database and the generator share both cores.

use std::time::Duration;

use anyhow::{Context, Result};
use cosweep_protocol::Command;
use cosweep_protocol::request::Create;
use tokio::time::sleep;

use crate::client::Client;
use crate::load::{Crowd, Load};
use crate::postgres::Postgres;
use crate::process::{self, BOTH_CORES, CpuTime};
use crate::report::Figures;
use crate::server::{Contender, Server, data_folder};
use crate::{script, workloads};

/// Every player connects to the room's owner, or with `Contender::Forwarded` to the node after it.
pub async fn run(
    contender: Contender,
    count: usize,
    load: Load,
    time: Duration,
) -> Result<Figures> {
    process::pin_self(BOTH_CORES)?;
    let database = Postgres::start(BOTH_CORES)?;
    let options = ["--no-limits", "--database", &database.url];
    let start = |_| Server::start_with(contender, BOTH_CORES, &options, data_folder()?);
    let nodes = (0..count).map(start).collect::<Result<Vec<_>>>()?;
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
