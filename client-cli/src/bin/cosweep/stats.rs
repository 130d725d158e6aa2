//! `stats`: the user's statistics, as text or JSON.

use std::io::{self, Write};

use cosweep_protocol::Event;
use cosweep_protocol::statistics::{BoardStatistics, Statistics};

use crate::archive::Archive;
use crate::args::StatsArgs;
use crate::failure::Failure;
use crate::link::Kind;
use crate::news::chart::{self, Measure};
use crate::news::statistics;
use crate::record::Record;
use crate::tui;

const CHART_WIDTH: usize = 76;
const CHART_HEIGHT: usize = 5;

pub async fn run(args: &StatsArgs) -> Result<(), Failure> {
    let lines = if args.server.is_none() && !Record::exists() && Record::open().is_err() {
        // Nothing can be written here, so no game has been kept.
        report(&Statistics::default(), None, args)
    } else {
        let archive = Archive::open(args.server.clone())?;
        report(&*archive.statistics().await?, Some(&archive), args)
    };
    Ok(lines.iter().try_for_each(|line| writeln!(io::stdout(), "{}", line.trim_end()))?)
}

fn report(all: &Statistics, archive: Option<&Archive>, args: &StatsArgs) -> Vec<String> {
    match archive {
        _ if args.json => vec![Event::Stats(all.clone().into()).encode()],
        Some(archive) if all.totals.games > 0 => {
            let mut lines =
                section(format!("All your games on {archive}"), &statistics::totals(&all.totals));
            for board in &all.boards {
                lines.push(String::new());
                lines.extend(section(statistics::board_name(board), &details(board, archive)));
            }
            lines
        }
        Some(archive) => vec![statistics::no_games(archive)],
        None => vec![statistics::NO_LOCAL_GAMES.to_owned()],
    }
}

fn section(title: String, lines: &[String]) -> Vec<String> {
    [title].into_iter().chain(lines.iter().map(|line| format!("  {line}"))).collect()
}

fn details(board: &BoardStatistics, archive: &Archive) -> Vec<String> {
    let mut lines = statistics::totals(&board.totals);
    lines.extend(statistics::performance(board));
    for (place, best) in (1..).zip(&board.best_games) {
        lines.push(statistics::best_game(place, best));
        lines.push(format!("   {}", archive.reference(Kind::Recording, best.game)));
    }
    let measure = Measure::usual_for(&board.progress);
    let chart = chart::lines(&board.progress, measure, CHART_WIDTH, CHART_HEIGHT);
    if !chart.is_empty() {
        lines.push(format!("{}, from your first games to your latest:", measure.label()));
        lines.extend(chart.iter().map(|line| tui::for_locale(line)));
    }
    lines
}
