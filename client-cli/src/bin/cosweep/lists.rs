//! `rooms`, `top` and `history`.

use std::io::{self, Write};

use cosweep::Error;
use cosweep_protocol::records::{
    AskHistory, AskRooms, AskTop, Credited, GameSummary, Page, PublicRoom,
};
use cosweep_protocol::text::printable;
use cosweep_protocol::{Command, Event, Invitation, ServerUrl, Status};

use crate::archive::Archive;
use crate::args::{ListArgs, ResultsArgs, TopArgs};
use crate::config::Config;
use crate::failure::{Failure, say};
use crate::link::Kind;
use crate::news::{self, results};

pub async fn rooms(args: &ListArgs) -> Result<(), Failure> {
    let archive = Archive::Server(server(args)?);
    let answer = archive.ask(Command::Rooms(AskRooms { page: args.page })).await?;
    show(args, &archive, &answer, "There are no public rooms right now.")
}

pub async fn top(&TopArgs { preset, start, team, ref results }: &TopArgs) -> Result<(), Failure> {
    let ask = AskTop { preset, start, team, identity: None, page: results.list.page };
    let archive = archive(results)?;
    let if_empty = format!(
        "Nobody is on this leaderboard on {archive} yet. --preset, --start and --team choose another."
    );
    list_games(results, &archive, Command::Top(ask), "The leaderboard", &if_empty).await
}

pub async fn history(args: &ResultsArgs) -> Result<(), Failure> {
    let archive = archive(args)?;
    let query = history_query(&archive, args.list.page)?;
    list_games(args, &archive, query, "Your games", &news::statistics::no_games(&archive)).await
}

/// Asks for a page of this user's games in `archive`.
pub fn history_query(archive: &Archive, page: Option<u32>) -> Result<Command, Failure> {
    Ok(Command::History(AskHistory { identity: archive.identity()?, page }))
}

fn server(args: &ListArgs) -> Result<ServerUrl, Failure> {
    args.server.clone().map_or_else(|| Ok(Config::load()?.default_server()), Ok)
}

fn archive(args: &ResultsArgs) -> Result<Archive, Failure> {
    Archive::open((!args.local).then(|| server(&args.list)).transpose()?)
}

async fn list_games(
    args: &ResultsArgs,
    archive: &Archive,
    query: Command,
    title: &str,
    if_empty: &str,
) -> Result<(), Failure> {
    let answer = archive.ask(query).await.map_err(|failure| match failure {
        Failure::Server(Error::Unreachable { server, cause })
            if !args.local && args.list.server.is_none() =>
        {
            let cause = format!("{cause}. For the games on this computer, add --local");
            Error::Unreachable { server, cause }.into()
        }
        other => other,
    })?;
    if !args.list.json && matches!(&answer, Event::Results(page) if !page.entries.is_empty()) {
        say(format!("{title} on {archive}:"));
    }
    show(&args.list, archive, &answer, if_empty)
}

fn show(args: &ListArgs, archive: &Archive, answer: &Event, if_empty: &str) -> Result<(), Failure> {
    let (lines, more): (Vec<String>, _) = match answer {
        _ if args.json => (vec![answer.encode()], false),
        Event::Rooms(page) if let Archive::Server(server) = archive => {
            let link = |it: &PublicRoom| Invitation { server: server.clone(), room: it.room };
            (
                page.entries.iter().map(|it| format!("{}  {}", link(it), room_line(it))).collect(),
                page.more,
            )
        }
        Event::Results(page) => {
            let places = Page::<GameSummary>::skipped(args.page) + 1..;
            let line = |(place, it): (usize, &GameSummary)| {
                let outcome = results::own_outcome(it).map(|it| it + "; ").unwrap_or_default();
                let mut lines = vec![format!("{place:4}. {outcome}{}", result_line(it))];
                // A leaderboard's games are all ranked, and have no places.
                lines.extend(it.outcome.and_then(|_| details(it)));
                lines.push(archive.reference(Kind::Recording, it.game));
                lines.join("\n      ")
            };
            (places.zip(&page.entries).map(line).collect(), page.more)
        }
        _ => return Err(Failure::unexpected_answer()),
    };
    lines.iter().try_for_each(|line| writeln!(io::stdout(), "{line}"))?;
    if lines.is_empty() {
        say(if_empty);
    } else if more {
        offer_next_page(args.page);
    }
    Ok(())
}

pub fn offer_next_page(page: Option<u32>) {
    say(format!("There are more, with --page {}.", page.unwrap_or(1).saturating_add(1)));
}

pub fn room_line(room: &PublicRoom) -> String {
    let board = format!("{}x{}/{}", room.rows, room.cols, room.mines);
    let state = if room.status == Status::Playing { "playing" } else { "waiting" };
    let players = news::count(room.players, "player", "players");
    format!("{:5} {board:9} {state} {players:10} {}", news::mode(room.mode), printable(&room.host))
}

/// The places of a race or a duel, or whether a co-op game was ranked.
pub fn details(game: &GameSummary) -> Option<String> {
    match game.match_result.as_ref().filter(|result| !result.places.is_empty()) {
        Some(result) => Some(results::places(result, game.mode).join(", ")),
        None => results::ranking(game.ranked, game.unranked, game.daily.as_deref()),
    }
}

/// A game's figures, players, board and date.
pub fn result_line(game: &GameSummary) -> String {
    let figures = news::speed(game.time_ms, game.bbbv, game.rates, game.assisted);
    format!("{figures}; {}; {}, {}", players(game), board(game), news::date(game.finished))
}

pub fn players(game: &GameSummary) -> String {
    let name = |it: &Credited| match &it.tag {
        Some(tag) => format!("{}#{tag}", it.name),
        None => it.name.clone(),
    };
    printable(&game.players.iter().map(name).collect::<Vec<_>>().join(", ")).into_owned()
}

pub fn board(game: &GameSummary) -> String {
    let kind = if game.daily.is_some() { "daily" } else { news::mode(game.mode) };
    format!("{kind} {}x{}/{}", game.rows, game.cols, game.mines)
}
