//! `rooms`, `top` and `history`.

use std::fmt::Display;
use std::io::{self, Write};

use cosweep::{Connection, Error};
use cosweep_protocol::records::{
    AskHistory, AskRooms, AskTop, Credited, GameSummary, Page, PublicRoom,
};
use cosweep_protocol::text::printable;
use cosweep_protocol::{Command, Event, Invitation, ServerUrl, Status};

use crate::args::{ListArgs, TopArgs};
use crate::config::Config;
use crate::failure::{Failure, say};
use crate::link::RecordingLink;
use crate::news::results;
use crate::{identity, news};

pub async fn rooms(args: &ListArgs) -> Result<(), Failure> {
    let query = Command::Rooms(AskRooms { page: args.page });
    show(args, &server(args)?, query, "There are no public rooms right now.").await
}

pub async fn top(&TopArgs { preset, start, team, ref list }: &TopArgs) -> Result<(), Failure> {
    let ask = AskTop { preset, start, team, identity: None, page: list.page };
    show(
        list,
        &server(list)?,
        Command::Top(ask),
        "Nobody is on this leaderboard yet. --preset, --start and --team choose another.",
    )
    .await
}

pub async fn history(args: &ListArgs) -> Result<(), Failure> {
    let server = server(args)?;
    let query = history_query(&server, args.page)?;
    show(args, &server, query, "You have finished no game on this server.").await
}

/// Asks for a page of the games that this user has played on `server`.
pub fn history_query(server: &ServerUrl, page: Option<u32>) -> Result<Command, Failure> {
    let unreadable = || Failure::Input("your identity can't be read from the state folder".into());
    let identity = identity::for_server(server).ok_or_else(unreadable)?;
    Ok(Command::History(AskHistory { identity, page }))
}

fn server(args: &ListArgs) -> Result<ServerUrl, Failure> {
    args.server.clone().map_or_else(|| Ok(Config::load()?.default_server()), Ok)
}

async fn show(
    args: &ListArgs,
    server: &ServerUrl,
    query: Command,
    if_empty: &str,
) -> Result<(), Failure> {
    let answer = Connection::ask(server, query).await?;
    let (lines, more): (Vec<String>, _) = match &answer {
        _ if args.json => (vec![answer.encode()], false),
        Event::Rooms(page) => {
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
                lines.push(RecordingLink { server: server.clone(), game: it.game }.to_string());
                lines.join("\n      ")
            };
            (places.zip(&page.entries).map(line).collect(), page.more)
        }
        _ => return Err(Error::Protocol("it answered with something else".to_owned()).into()),
    };
    lines.iter().try_for_each(|line| writeln!(io::stdout(), "{line}"))?;
    if lines.is_empty() {
        say(if_empty);
    } else if more {
        say(format!("There are more, with --page {}.", args.page.unwrap_or(1) + 1));
    }
    Ok(())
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
        None => results::ranking(game.ranked, game.unranked),
    }
}

/// A game's figures, players, board and date.
pub fn result_line(game: &GameSummary) -> String {
    let figures = news::speed(game.time_ms, game.bbbv, game.rates, game.assisted);
    format!("{figures}; {}; {}, {}", players(game), board(game), date(game))
}

pub fn players(game: &GameSummary) -> String {
    let name = |it: &Credited| match &it.tag {
        Some(tag) => format!("{}#{tag}", it.name),
        None => it.name.clone(),
    };
    printable(&game.players.iter().map(name).collect::<Vec<_>>().join(", ")).into_owned()
}

pub fn board(game: &GameSummary) -> String {
    format!("{} {}x{}/{}", news::mode(game.mode), game.rows, game.cols, game.mines)
}

/// The day on which the game ended, in the user's time zone.
pub fn date(game: &GameSummary) -> impl Display {
    let ended = jiff::Timestamp::from_second(game.finished as i64).unwrap_or_default();
    ended.to_zoned_datetime(jiff::tz::TimeZone::system()).date()
}
