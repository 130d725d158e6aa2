//! A game's result in lines of text. What matters most comes first, since only the first few lines
//! fit under a large board.

use cosweep_protocol::game::BoardResult;
use cosweep_protocol::standings::Standings;
use cosweep_protocol::text::printable;
use cosweep_protocol::{Cell, Mode, Status};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::sidebar::{bar, place};
use super::state::RoomState;
use crate::link::Kind;
use crate::news::{self, Side, results};
use crate::tui::theme::Theme;
use crate::tui::widgets::wrapped;
use crate::width::{column, shortened};

const BAR_WIDTH: u16 = 10;

/// The result, or the standings of a match that has none yet.
pub fn lines(state: &RoomState, theme: Theme, width: u16) -> Vec<Line<'static>> {
    let room = state.room();
    let mut lines = match (&room.standings, &room.game.result) {
        (Some(standings), _) => of_match(standings, state, width),
        (None, Some(result)) => of_coop(result, state, width),
        (None, None) => return wrapped("A new game has started.", width),
    };
    if room.game.status == Status::Lost && room.is_over() && !state.seated.is_daily() {
        lines.push(legend(state, theme));
    }
    let seated = &state.seated;
    let links = [
        seated.lasting_recording().map(|game| seated.reference(Kind::Recording, game)),
        seated
            .finished_race()
            .map(|race| format!("The whole race:\n{}", seated.reference(Kind::Race, race))),
    ];
    // A place on the leaderboard says that the game is ranked.
    let ranking = seated
        .ranking()
        .filter(|_| seated.comparison.answer.placing.is_none_or(|it| it.rank.is_none()));
    lines
        .extend(ranking.iter().chain(links.iter().flatten()).flat_map(|text| wrapped(text, width)));
    lines
}

/// How the game compares with earlier ones, and a daily board's result to paste.
fn comparisons(state: &RoomState) -> Vec<String> {
    let seated = &state.seated;
    let mut sentences: Vec<_> =
        [seated.challenge_outcome(), seated.placing()].into_iter().flatten().collect();
    if let Some(top) = &seated.comparison.answer.daily {
        sentences.push(news::daily::streak(top));
        sentences.extend(news::daily::share(top));
    }
    sentences
}

fn of_match(standings: &Standings, state: &RoomState, width: u16) -> Vec<Line<'static>> {
    let room = state.room();
    let mut situation = news::tournament::situation(room);
    // Someone who was in no duel of a round has only the tournament's news.
    let headline = situation.take_if(|_| standings.players.is_empty());
    let headline = headline.unwrap_or_else(|| format!("{}.", news::contest(standings, room)));
    let mut lines = wrapped(&headline, width);
    lines.iter_mut().for_each(|line| line.style = line.style.bold());
    let mut sentences = Vec::from_iter(situation);
    match (room.mode, &standings.match_result, &room.game.result) {
        (Mode::Duel, Some(result), _) => {
            sentences.push(results::duel_reason(result, room));
        }
        (Mode::Race, _, Some(own)) => {
            sentences.extend(news::own_race(room, own));
            sentences.extend(state.gamble.map(news::verdict));
            sentences
                .extend(own.bbbv_solved.map(|_| format!("Your game: {}.", news::figures(own))));
        }
        _ => {}
    }
    sentences.extend(comparisons(state));
    lines.extend(sentences.iter().flat_map(|sentence| wrapped(sentence, width)));

    let longest =
        news::sides(standings).map(|side| Span::raw(side.name()).width()).max().unwrap_or(0);
    let name_width = longest.min(usize::from(width / 3));
    for (index, side @ Side { first: entrant, .. }) in news::sides(standings).enumerate() {
        let names = side.players.iter().map(|it| printable(&it.name));
        let own_place = standings.match_result.as_ref().and_then(|it| it.place_of(entrant.player));
        let details = [
            own_place.map(|it| results::detail(it, room.mode)),
            entrant.assisted.then(|| "took a hint".to_owned()),
            (entrant.wins > 0).then(|| news::count(entrant.wins, "win", "wins")),
            entrant.team.map(|_| names.collect::<Vec<_>>().join(" + ")),
        ];
        let name = column(&side.name(), name_width);
        let you = if side.has(room.you) { "you" } else { "" };
        let score = news::score(entrant, standings, room.mode);
        let line = Line::from(vec![
            format!("{:>4} {name} {you:3} ", place(index, side, standings)).into(),
            bar(entrant.score, standings.goal, BAR_WIDTH.min(width / 6), state.side_colour(side)),
            format!(" {score:8} {}", details.into_iter().flatten().collect::<Vec<_>>().join(", "))
                .into(),
        ]);
        lines.push(bold_if(side.has(room.you), line));
    }
    lines
}

fn of_coop(result: &BoardResult, state: &RoomState, width: u16) -> Vec<Line<'static>> {
    let room = state.room();
    let is_won = room.game.status == Status::Won;
    let summary =
        format!("{} {}.", if is_won { "Cleared in" } else { "Lost after" }, news::figures(result));
    let mut lines: Vec<_> = wrapped(&summary, width).into_iter().map(Stylize::bold).collect();
    let mut hits = result.hits.iter().rev().map(|hit| news::hit(hit, room.you));
    let last_hit = if is_won { None } else { hits.next() };
    // The board shows the hit, but only these lines give the verdict.
    let sentences =
        state.gamble.map(news::verdict).into_iter().chain(last_hit).chain(comparisons(state));
    lines.extend(sentences.flat_map(|it| wrapped(&it, width)));
    if result.shares.len() > 1 {
        lines.extend(shares(result, state, width));
    }
    lines.extend(hits.flat_map(|hit| wrapped(&hit, width)));
    lines
}

fn shares(
    result: &BoardResult,
    state: &RoomState,
    width: u16,
) -> impl Iterator<Item = Line<'static>> {
    let game = &state.room().game;
    let total = (game.board.size().area() as u32).saturating_sub(game.mines).max(1);
    result.shares.iter().map(move |share| {
        let figures = format!(
            " {:3.0}%  {}, {}, {}, {}",
            100.0 * f64::from(share.cells) / f64::from(total),
            shortened(&printable(&share.name), 20),
            news::count(share.cells, "cell", "cells"),
            news::count(share.flags, "flag", "flags"),
            news::count(share.mistakes, "mistake", "mistakes")
        );
        let bar = bar(share.cells, total, BAR_WIDTH.min(width / 6), state.colour(share.player));
        bold_if(share.player == state.room().you, Line::from(vec![bar, figures.into()]))
    })
}

fn bold_if(is_own: bool, line: Line<'static>) -> Line<'static> {
    if is_own { line.bold() } else { line }
}

/// What the symbols on a lost board mean.
fn legend(state: &RoomState, theme: Theme) -> Line<'static> {
    let cells = [(Cell::Hit, " hit  "), (Cell::Mine, " mine  "), (Cell::WrongFlag, " wrong flag")];
    let mut line: Line<'_> = cells
        .into_iter()
        .flat_map(|(cell, name)| [theme.sample(cell, None), name.into()])
        .collect();
    if state.gamble.is_some_and(|it| it.safe.is_some()) {
        let (symbol, style) = Theme::SAFE;
        line.extend(["  ".into(), Span::styled(format!(" {symbol} "), style), " was safe".into()]);
    }
    line
}
