//! The `cosweep-server` command.

mod args;

use std::io::{self, Write};
use std::process::ExitCode;

use cosweep_protocol::Reach;
use cosweep_server::{Imported, Server, Storage, import, remove_game, stop_signal};
use tokio::runtime::Runtime;

use args::{Args, LogFormat};

/// A move makes several small allocations, and the store's thread frees some, which this suits.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let args = Args::read();
    // No bridge from the `log` crate is set up: tungstenite's records hold messages, tokens and all.
    // A log that can't be written, on a full disk say, is no reason to stop.
    let logs = tracing_subscriber::fmt()
        .with_max_level(args.log_level)
        .with_writer(io::stderr)
        .log_internal_errors(false);
    match args.log_format {
        LogFormat::Text => logs.init(),
        LogFormat::Json => logs.json().flatten_event(true).init(),
    }
    let served = Runtime::new().map_err(Into::into).and_then(|runtime| {
        let served = runtime.block_on(serve(args));
        // Nobody needs the results of the solver's jobs any more.
        runtime.shutdown_background();
        served
    });
    if let Err(error) = served {
        eprintln!("cosweep-server: {error:#}");
        return ExitCode::from(2);
    }
    ExitCode::SUCCESS
}

async fn serve(args: Args) -> anyhow::Result<()> {
    let (listen, game, folder) = (args.listen, args.remove_game, args.import.clone());
    let config = args.config()?;
    if let Some(game) = game {
        let storage = &config.storage;
        anyhow::ensure!(remove_game(storage, game).await?, "{storage} holds no such game");
        return Ok(writeln!(io::stdout(), "Removed {game}.")?);
    }
    if let (Some(folder), Storage::Cluster(cluster)) = (folder, &config.storage) {
        return report(&import(&folder, &cluster.database).await?);
    }
    match rlimit::increase_nofile_limit(u64::MAX) {
        Ok(files) => tracing::info!(files, "open-file limit"),
        Err(error) => tracing::warn!(%error, "can't raise the open-file limit"),
    }
    // Once it has a handler, a limit on file size fails a commit like a full disk, and doesn't kill.
    #[cfg(unix)]
    drop(tokio::signal::unix::signal(tokio::signal::unix::SignalKind::from_raw(libc::SIGXFSZ))?);

    let stop = stop_signal()?;
    let storage = match &config.storage {
        Storage::Memory => "Rooms are not stored, and end with the server.".to_owned(),
        storage => format!("Rooms are stored in {storage}"),
    };
    let server = Server::bind(listen, config)?;
    // Whoever reads only the first line may be gone before the rest, which is no reason to stop.
    _ = io::stdout().write_all(format!("{}{storage}\n", greeting(&server)).as_bytes());
    server.run_until(stop).await;
    tracing::info!("stopped");
    Ok(())
}

fn report(imported: &Imported) -> anyhow::Result<()> {
    let Imported { rooms, games, known_rooms, known_games, damaged_rooms } = imported;
    let mut out = io::stdout();
    writeln!(out, "Copied rooms: {rooms}. Copied finished games: {games}.")?;
    if known_rooms + known_games > 0 {
        writeln!(
            out,
            "Already in the database, and left as they were: rooms: {known_rooms}, games: {known_games}.\n\
             Moves that the folder has had in those rooms since they were copied are not in the database."
        )?;
    }
    let damaged: Vec<_> = damaged_rooms.iter().map(ToString::to_string).collect();
    anyhow::ensure!(
        damaged.is_empty(),
        "these rooms are damaged, and were left out: {}",
        damaged.join(" ")
    );
    Ok(())
}

fn greeting(server: &Server) -> String {
    let (address, url) = (server.address(), server.widest_url());
    let reach = match url.reach() {
        Reach::Machine if address.ip().is_loopback() => format!(
            "Only this machine can connect. To let others in, use --listen 0.0.0.0:{}",
            address.port()
        ),
        Reach::Machine => "This machine is on no network, so only it can connect.".to_owned(),
        Reach::Network => "Machines on the same network can connect, if the firewall lets them.\n\
             For friends elsewhere, forward a port or open a tunnel, and name it in --public-url."
            .to_owned(),
        Reach::Internet => format!("Anyone who can reach {url} can connect."),
    };
    let peers = match server.peer_addresses() {
        Some((own, called)) if own.to_string() == called => format!("Other nodes call {own}\n"),
        Some((own, called)) => format!("Other nodes call {called}, which must lead to {own}\n"),
        None => String::new(),
    };
    format!(
        "listening on http://{address}\n\n\
         In a browser: {url}\n\
         Open a room:  cosweep play --server {url}\n\
         Join one:     cosweep join {url}/r/CODE\n\n\
         {reach}\n{peers}"
    )
}
