//! `identity`: moves the user's identity on a server between devices, with a short-lived code.

use std::io::{self, IsTerminal, Write};

use cosweep_protocol::statistics::{AskOwn, ClaimIdentity};
use cosweep_protocol::text::printable;
use cosweep_protocol::{Command, Event, ServerUrl};

use crate::archive::Archive;
use crate::args::IdentityArgs;
use crate::config::Config;
use crate::failure::{Failure, say};
use crate::{identity, news};

pub async fn run(args: &IdentityArgs) -> Result<(), Failure> {
    let server =
        args.server.clone().map_or_else(|| Config::load().map(|it| it.default_server()), Ok)?;
    match &args.code[..] {
        [] if args.back => go_back(&server),
        [] => share(&server).await,
        groups => claim(&server, &groups.join(" ")).await,
    }
}

async fn share(server: &ServerUrl) -> Result<(), Failure> {
    let archive = Archive::Server(server.clone());
    let query = Command::ShareIdentity(AskOwn { identity: archive.identity()? });
    let Event::IdentityCode(shared) = archive.ask(query).await? else {
        return Err(Failure::unexpected_answer());
    };
    writeln!(io::stdout(), "{}", printable(&shared.code))?;
    say(format!("In a browser, enter this code at {server}/stats"));
    say(format!("In another terminal: cosweep identity CODE --server {server}"));
    let minutes = news::count(shared.seconds_left.div_ceil(60), "minute", "minutes");
    say(format!("It works once, within {minutes}. Whoever uses it can play as you."));
    Ok(())
}

async fn claim(server: &ServerUrl, code: &str) -> Result<(), Failure> {
    let archive = Archive::Server(server.clone());
    // This also shows that identities can be saved, before the code is used up.
    let games = archive.statistics().await?.totals.games;
    if games > 0 && !agrees_to_leave(games)? {
        say("Your identity is unchanged, and the code is unused.");
        return Ok(());
    }
    let query = Command::ClaimIdentity(ClaimIdentity { code: code.to_owned() });
    let Event::Identity(claimed) = archive.ask(query).await? else {
        return Err(Failure::unexpected_answer());
    };
    identity::replace(server, claimed.identity)?;
    say(format!("On {server}, this terminal now plays under the other device's identity."));
    // The identity has moved even if its games can't be counted.
    if let Ok(statistics) = archive.statistics().await {
        say(format!("Its record has {}.", news::count(statistics.totals.games, "game", "games")));
    }
    say(format!("To return to the one before: cosweep identity --back --server {server}"));
    Ok(())
}

/// A script can't be asked, and loses nothing, since the old identity is kept.
fn agrees_to_leave(games: u64) -> io::Result<bool> {
    let games = news::count(games, "game", "games");
    say(format!("Your present identity has {games} on this server, which the other won't get."));
    if !io::stdin().is_terminal() {
        return Ok(true);
    }
    write!(io::stderr(), "Take the other identity? You can switch back later. [y/N] ")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(&*answer.trim().to_lowercase(), "y" | "yes"))
}

fn go_back(server: &ServerUrl) -> Result<(), Failure> {
    if !identity::go_back(server)? {
        return Err(Failure::Input(format!("you have had no other identity on {server}")));
    }
    say(format!("On {server}, this terminal plays under its previous identity again."));
    Ok(())
}
