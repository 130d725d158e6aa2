//! The `cosweep-server` command.

use std::io::{self, Write};
use std::net::{SocketAddr, ToSocketAddrs};
use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;
use cosweep_protocol::{Reach, ServerUrl};
use cosweep_server::{Config, Limits, Server, stop_signal};

const EXAMPLES: &str = "\
Examples:
  cosweep-server                                    for this machine only
  cosweep-server --listen 0.0.0.0:7878              for the local network too
  cosweep-server --public-url https://example.com   behind a proxy or a tunnel";

/// Hosts rooms of multiplayer Minesweeper.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Args {
    /// Where to listen; port 0 picks a free port
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7878", value_parser = resolve)]
    listen: SocketAddr,
    /// The address that invitations use
    #[arg(long, value_name = "URL")]
    public_url: Option<ServerUrl>,
    /// Keep rooms in memory only, which is the default
    #[arg(long)]
    memory: bool,
    /// Lift the limits on rooms and their size, for load tests
    #[arg(long)]
    no_limits: bool,
}

fn resolve(text: &str) -> Result<SocketAddr, String> {
    let found =
        text.to_socket_addrs().map_err(|error| format!("{error}; write it as HOST:PORT"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| "that name has no address".to_owned())
}

#[tokio::main]
async fn main() -> ExitCode {
    let args = Args::parse();
    tracing_subscriber::fmt().with_writer(io::stderr).init();
    if let Err(error) = serve(args).await {
        eprintln!("cosweep-server: {error:#}");
        return ExitCode::from(2);
    }
    ExitCode::SUCCESS
}

async fn serve(args: Args) -> anyhow::Result<()> {
    let limits = if args.no_limits { Limits::NONE } else { Limits::default() };
    let stop = stop_signal()?;
    let server = Server::bind(args.listen, Config { public_url: args.public_url, limits })
        .with_context(|| format!("can't listen on {} (--listen picks another)", args.listen))?;
    // Whoever reads only the first line may be gone before the rest, which is no reason to stop.
    _ = io::stdout().write_all(greeting(&server).as_bytes());
    server.run_until(stop).await;
    tracing::info!("stopped");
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
    format!(
        "listening on http://{address}\n\n\
         In a browser: {url}\n\
         Open a room:  cosweep play --server {url}\n\
         Join one:     cosweep join {url}/r/CODE\n\n\
         {reach}\n"
    )
}
