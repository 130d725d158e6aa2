//! The box that sums up a game.

use cosweep_protocol::game::BoardResult;
use cosweep_protocol::standings::Standings;
use cosweep_protocol::text::printable;
use cosweep_protocol::{Cell, Mode, Status};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::panels::shortened;
use super::popups::{Popup, wrapped};
use super::state::RoomScreen;
use crate::news;
use crate::tui::theme::{self, Theme};

const LISTED_HITS: usize = 3;
const LISTED_SHARES: usize = 6;
const CONTEST_LINES: usize = 10;
const SHARE_BAR: u64 = 10;

pub fn popup(result: &BoardResult, width: usize, theme: Theme, screen: &RoomScreen) -> Popup {
    let mut popup = match &screen.room().standings {
        Some(standings) => contest(standings, result, width, screen),
        None => shared(result, width, theme, screen),
    };
    popup.lines.extend(screen.seated.ranking().iter().flat_map(|ranking| wrapped(ranking, width)));
    // A server inside this process takes its recordings with it.
    let link = screen.recording_link().filter(|_| screen.seated.built_in.is_none());
    popup.lines.extend(link.iter().flat_map(|link| wrapped(link, width)));
    popup
}

fn contest(
    standings: &Standings,
    result: &BoardResult,
    width: usize,
    screen: &RoomScreen,
) -> Popup {
    let room = screen.room();
    let own = news::own_race(room, result).filter(|_| room.mode == Mode::Race);
    let mut sentences: Vec<_> = own.into_iter().chain(screen.gamble.map(news::verdict)).collect();
    match &standings.match_result {
        Some(all) => {
            sentences.extend(news::results::places(all, room.mode).into_iter().take(LISTED_SHARES));
        }
        None => sentences.push(format!("{}.", news::scores(standings, room.mode))),
    }
    let lines = sentences
        .iter()
        .flat_map(|sentence| wrapped(sentence, width))
        .take(CONTEST_LINES)
        .collect();
    let keys = if screen.seated.may_ask_for_rematch() {
        " n rematch, e hides this "
    } else {
        " e hides this "
    };
    Popup { title: format!(" {} ", news::contest(standings, room)).bold(), lines, keys }
}

fn shared(result: &BoardResult, width: usize, theme: Theme, screen: &RoomScreen) -> Popup {
    let is_won = screen.room().game.status == Status::Won;
    let summary = match (is_won, screen.room().lives) {
        (true, _) => format!("Cleared in {}.", news::figures(result)),
        (false, 1) => format!("A mine ended the game, after {}.", news::figures(result)),
        (false, lives) => format!("All {lives} lives are gone, after {}.", news::figures(result)),
    };
    let mut lines = wrapped(&summary, width);
    // What matters most comes first, in case the box has to be cut short.
    if is_won {
        lines.extend(shares(result, width, screen));
    }
    let hits = result.hits.iter().rev().take(LISTED_HITS);
    lines.extend(hits.flat_map(|hit| wrapped(&news::hit(hit), width)));
    lines.extend(screen.gamble.iter().flat_map(|&gamble| wrapped(&news::verdict(gamble), width)));
    if let Some(unlisted @ 1..) = result.hits.len().checked_sub(LISTED_HITS) {
        lines.push(
            format!("And {}.", news::count(unlisted as u64, "earlier hit", "earlier hits")).into(),
        );
    }
    if !is_won {
        let legend =
            [(Cell::Hit, " hit  "), (Cell::Mine, " mine  "), (Cell::WrongFlag, " wrong flag")];
        lines.push(
            legend
                .into_iter()
                .flat_map(|(cell, name)| [theme.sample(cell, None), name.into()])
                .collect(),
        );
    }
    if !is_won && result.shares.len() > 1 {
        lines.extend(shares(result, width, screen));
    }
    let title = if is_won {
        Span::styled(" Won ", theme::GOOD)
    } else {
        Span::styled(" Lost ", theme::BAD)
    };
    Popup { title, lines, keys: " n new game, e hides this " }
}

fn shares(result: &BoardResult, width: usize, screen: &RoomScreen) -> Vec<Line<'static>> {
    let game = &screen.room().game;
    let total = (game.board.size().area() as u64).saturating_sub(game.mines.into()).max(1);
    let bar_width = SHARE_BAR.min(width as u64 / 4);
    let mut lines = Vec::new();
    for share in result.shares.iter().take(LISTED_SHARES) {
        let part =
            |whole: u64| ((u64::from(share.cells) * whole + total / 2) / total).min(whole) as usize;
        let bar = format!("{:1$}", "█".repeat(part(bar_width)), bar_width as usize);
        let name = shortened(&printable(&share.name), 20);
        let figures = format!(
            " {:3}%  {name}, {}, {}, {}",
            part(100),
            news::count(share.cells, "cell", "cells"),
            news::count(share.flags, "flag", "flags"),
            news::count(share.mistakes, "mistake", "mistakes")
        );
        lines.push(Line::from(vec![
            Span::styled(bar, theme::player(screen.colour(share.player))),
            figures.into(),
        ]));
    }
    if result.shares.len() > LISTED_SHARES {
        lines.push(format!("and {} more", result.shares.len() - LISTED_SHARES).into());
    }
    lines
}
