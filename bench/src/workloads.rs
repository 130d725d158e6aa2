//! What is measured.

use std::fmt;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use cosweep::Connection;
use cosweep_protocol::request::{Create, Join, Resume};
use cosweep_protocol::{BoardSpec, Command, Event, Move, Pos, Request, RoomView, Size};
use futures::future::try_join_all;
use tokio::time::sleep;

use crate::client::{Client, Seat};
use crate::load::{Crowd, Load};
use crate::process::CpuTime;
use crate::report::{Figures, median};
use crate::script::{self, Script};
use crate::server::Contender::{
    self, Baseline, Bun, Colyseus, Forwarded, Memory, Postgres, Stored,
};
use crate::server::Server;
use crate::{Args, cluster, postgres, replay};

/// Time for a collector, or an allocator, to give back what it is going to.
const REST: Duration = Duration::from_secs(5);
const CLICKS: usize = 25;

pub struct Workload {
    pub name: String,
    pub contenders: &'static [Contender],
    pub job: Job,
}

#[derive(Clone, Copy)]
pub enum Job {
    Act(Load),
    Cluster { nodes: usize, load: Load },
    FailOver { signal: &'static str, load: Load },
    Enter(Load),
    Idle(Load),
    Resume(Load),
    Click { side: u32, mines: u32 },
    Replay { cases: usize },
}

pub fn all() -> Vec<Workload> {
    let rooms = |rooms, members| Load {
        rooms,
        members,
        actors: members,
        ahead: 1,
        pace: None,
        script: Script::Marks,
    };
    let crowd = Load { actors: 50, ..rooms(1, 1000) };
    let second = Duration::from_secs(1);
    let everyone = &[Stored, Memory, Bun, Colyseus][..];
    let mut all = Vec::new();
    let mut add =
        |name: &str, contenders, job| all.push(Workload { name: name.to_owned(), contenders, job });

    add("rooms", everyone, Job::Act(rooms(1000, 4)));
    add("crowd", everyone, Job::Act(crowd));
    add("paced-crowd", everyone, Job::Act(Load { pace: Some(second / 2), ..crowd }));
    add("paced-rooms", everyone, Job::Act(Load { pace: Some(second), ..rooms(1000, 4) }));
    add("people", everyone, Job::Act(Load { pace: Some(second), ..rooms(2500, 4) }));
    add("lone", everyone, Job::Act(rooms(1, 1)));
    add("ahead", everyone, Job::Act(Load { ahead: 256, ..rooms(1, 1) }));
    add("games", everyone, Job::Act(Load { script: Script::Games, ..rooms(1000, 4) }));
    for members in [2, 10, 30, 100, 300] {
        let load = Load { actors: members.min(50), ..rooms(1200 / members, members) };
        add(&format!("size-{members}"), &[Stored, Memory, Bun], Job::Act(load));
    }
    let idle = Load {
        actors: 1,
        ahead: 3,
        pace: Some(5 * second),
        script: Script::LargeMessage,
        ..rooms(2500, 4)
    };
    add("idle", &[Stored, Bun, Colyseus], Job::Idle(idle));
    for scale in [1, 10] {
        add(&format!("enter-rooms-{}", 250 * scale), everyone, Job::Enter(rooms(250 * scale, 4)));
        let load = Load { members: 200 * scale, ..crowd };
        add(&format!("enter-crowd-{}", load.members), everyone, Job::Enter(load));
        add(&format!("resume-{}", 1000 * scale), &[Stored], Job::Resume(rooms(250 * scale, 4)));
        let cases = 50_000 * scale;
        add(&format!("replay-{cases}"), &[Stored, Baseline], Job::Replay { cases });
    }
    for (side, mines) in [(316, 100), (1000, 1000), (316, 5000), (1000, 50_000)] {
        add(&format!("click-{side}-{mines}"), &[Stored, Memory], Job::Click { side, mines });
    }
    for (name, load) in [
        ("rooms", rooms(1000, 4)),
        ("games", Load { script: Script::Games, ..rooms(1000, 4) }),
        ("people", Load { pace: Some(second), ..rooms(2500, 4) }),
        ("lone", rooms(1, 1)),
    ] {
        add(&format!("postgres-{name}"), &[Stored, Postgres], Job::Act(load));
    }
    add("postgres-enter", &[Stored, Postgres], Job::Enter(rooms(2500, 4)));
    add("hop-lone", &[Postgres, Forwarded], Job::Cluster { nodes: 2, load: rooms(1, 1) });
    let people = Load { pace: Some(second), ..rooms(1000, 4) };
    add("hop-people", &[Postgres, Forwarded], Job::Cluster { nodes: 2, load: people });
    for nodes in [1, 2, 4, 8] {
        let contenders = if nodes == 1 { &[Postgres][..] } else { &[Postgres, Forwarded] };
        let load = Load { rooms: 100 * nodes, ..people };
        add(&format!("nodes-{nodes}"), contenders, Job::Cluster { nodes, load });
    }
    for (name, signal) in [("handover", "TERM"), ("takeover", "KILL")] {
        for rooms in [250, 2500] {
            let job = Job::FailOver { signal, load: Load { rooms, ..people } };
            add(&format!("{name}-{}", 4 * rooms), &[Postgres], job);
        }
    }
    all
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Act(Load { rooms, members, actors, ahead, pace, script }) => {
                let what = if script == Script::Games { "playing games" } else { "marking" };
                write!(f, "{rooms} x {members} players, {actors} a room {what}, ")?;
                match pace {
                    Some(pace) => write!(f, "each every {pace:?}"),
                    None => write!(f, "each with {ahead} in flight"),
                }
            }
            Self::Cluster { nodes, load } => write!(f, "on {nodes} nodes, {}", Self::Act(load)),
            Self::FailOver { signal, load } => write!(
                f,
                "{} x {} players move to another node after SIG{signal}",
                load.rooms, load.members
            ),
            Self::Enter(load) => {
                write!(f, "{} x {} players connect and enter", load.rooms, load.members)
            }
            Self::Idle(load) => write!(
                f,
                "{} x {} idle players, before and after a large message each",
                load.rooms, load.members
            ),
            Self::Resume(load) => {
                write!(f, "{} x {} players resume at once after a kill", load.rooms, load.members)
            }
            Self::Click { side, mines } => write!(
                f,
                "a click that opens {side}x{side} with {mines} mines, and joining after it"
            ),
            Self::Replay { cases } => write!(f, "{cases} judge cases"),
        }
    }
}

impl Job {
    pub async fn run(self, contender: Contender, args: &Args) -> Result<Figures> {
        let server = || Server::start(contender);
        match self {
            Self::Act(load) => act(&server()?, load, args.seconds).await,
            Self::Cluster { nodes, load } => {
                cluster::act(contender, nodes, load, args.seconds).await
            }
            Self::FailOver { signal, load } => cluster::fail_over(signal, load).await,
            Self::Enter(load) => enter(&server()?, load).await,
            Self::Idle(load) => idle(&server()?, load).await,
            Self::Resume(load) => resume(server()?, load).await,
            Self::Click { side, mines } => click(&server()?, side, mines).await,
            Self::Replay { cases } => {
                replay::run(contender, cases, args.baseline.as_deref().unwrap_or(""))
            }
        }
    }
}

async fn act(server: &Server, load: Load, time: Duration) -> Result<Figures> {
    let crowd = Crowd::gather(server.endpoint, load).await?;
    let database_time = || server.database.as_ref().map(postgres::Postgres::cpu_time).transpose();
    measure(&crowd, load, time, || Ok((server.process.cpu_time()?, database_time()?))).await
}

/// An action counts once all of its room has heard it. `cpu_time` gives the servers', and their database's.
pub async fn measure(
    crowd: &Crowd,
    load: Load,
    time: Duration,
    cpu_time: impl Fn() -> Result<(CpuTime, Option<CpuTime>)>,
) -> Result<Figures> {
    crowd.begin();
    sleep(time / 2).await;
    let (before, _, started) = (cpu_time()?, crowd.take_tally(), Instant::now());
    sleep(time).await;
    let (tally, time, after) = (crowd.take_tally(), started.elapsed(), cpu_time()?);
    crowd.end().await?;

    let cpu = after.0 - before.0;
    let actions = tally.heard as f64 / load.members as f64;
    let mut figures = vec![
        ("Actions/s", actions / time.as_secs_f64()),
        ("CPU, %", 100.0 * cpu.total.div_duration_f64(time)),
        ("CPU an action, µs", 1e3 * millis(cpu.total) / actions),
        ("In user space, µs", 1e3 * millis(cpu.user) / actions),
        ("p50, ms", tally.own.value_at_quantile(0.5) as f64 / 1e3),
        ("p99, ms", tally.own.value_at_quantile(0.99) as f64 / 1e3),
    ];
    if load.members > 1 {
        figures.push(("Others' p99, ms", tally.others.value_at_quantile(0.99) as f64 / 1e3));
    }
    if let (Some(before), Some(after)) = (before.1, after.1) {
        figures.push(("Database, µs", 1e3 * millis((after - before).total) / actions));
    }
    Ok(figures)
}

async fn enter(server: &Server, load: Load) -> Result<Figures> {
    let (cpu, started) = (server.process.cpu_time()?, Instant::now());
    let crowd = Crowd::gather(server.endpoint, load).await?;
    let (time, cpu) = (started.elapsed(), server.process.cpu_time()? - cpu);
    crowd.end().await?;
    let rate = (load.rooms * load.members) as f64 / time.as_secs_f64();
    Ok(vec![("Players/s", rate), ("Time, ms", millis(time)), ("CPU, ms", millis(cpu.total))])
}

async fn idle(server: &Server, load: Load) -> Result<Figures> {
    let crowd = Crowd::gather(server.endpoint, load).await?;
    sleep(REST).await;
    let before = server.process.resident_mib()?;
    crowd.begin();
    sleep(load.pace.unwrap_or_default() + REST / 5).await;
    crowd.end().await?;
    sleep(REST).await;
    Ok(vec![("MiB", before), ("MiB afterwards", server.process.resident_mib()?)])
}

/// A `resume` for each of the crowd's seats.
pub fn resumes(crowd: &Crowd) -> Result<Vec<Command>> {
    let resume = |seat: Seat| {
        let token = seat.token.context("no token")?.parse()?;
        Ok(Command::Resume(Resume { room: seat.room, token, if_away: false }))
    };
    crowd.seats.take().into_iter().map(resume).collect()
}

async fn resume(server: Server, load: Load) -> Result<Figures> {
    let crowd = Crowd::gather(server.endpoint, load).await?;
    let (resumes, killed) = (resumes(&crowd)?, Instant::now());
    let server = server.restart()?;
    let restart = killed.elapsed();
    // The old connections close first, or there might be no files left for the new ones.
    sleep(REST / 5).await;
    let started = Instant::now();
    let _clients =
        try_join_all(resumes.iter().map(|it| Client::enter(server.endpoint, it))).await?;
    Ok(vec![
        ("Kill and start, ms", millis(restart)),
        ("All back, ms", millis(started.elapsed())),
        ("CPU, ms", millis(server.process.cpu_time()?.total)),
        ("Peak MiB", server.process.peak_mib()?),
    ])
}

/// Through the client library, until its view of the board is up to date.
async fn click(server: &Server, side: u32, mines: u32) -> Result<Figures> {
    let (url, name) = (server.endpoint.address.into(), "player".to_owned());
    let board = BoardSpec::custom(Size::new(side, side), mines);
    let create = Create { name: name.clone(), board, ..Create::default() };
    let (mut host, joined) = Connection::enter(&url, Command::Create(create)).await?;
    let mut view = RoomView::new(&joined)?;
    let mut play = async |command| {
        let started = Instant::now();
        host.send(&Request { command, id: None });
        loop {
            let event = host.receive().await?;
            view.apply(&event)?;
            if let Event::Diff(_) | Event::Game(_) = event {
                return anyhow::Ok(millis(started.elapsed()));
            }
        }
    };
    let join =
        Command::Join(Join { room: joined.room.to_string(), name, watch: true, ..Join::default() });
    let mut times = [(); 3].map(|()| Vec::new());
    for _ in 0..CLICKS {
        times[0]
            .push(play(Command::for_move(Pos::new(side / 2, side / 2), Move::Reveal, None)).await?);
        let started = Instant::now();
        let (guest, joined) = Connection::enter(&url, join.clone()).await?;
        RoomView::new(&joined)?;
        times[1].push(millis(started.elapsed()));
        guest.close().await;
        times[2].push(play(script::restart(None)).await?);
    }
    Ok(["Click, ms", "Join, ms", "Restart, ms"].into_iter().zip(times.map(median)).collect())
}

pub fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
