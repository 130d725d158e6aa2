//! A player's statistics, in words.

use cosweep_protocol::statistics::{BestGame, BoardStatistics, Performance, Totals};
use cosweep_protocol::{Preset, Size, Start};

use super::{count, date, mode, preset, seconds};
use crate::archive::Archive;

pub const NO_LOCAL_GAMES: &str = "You have finished no game on this computer yet.";

/// What to say in place of an empty record.
pub fn no_games(archive: &Archive) -> String {
    let Some(server) = archive.server() else { return NO_LOCAL_GAMES.to_owned() };
    format!(
        "You have finished no game on {server} yet. A record belongs to the server's address and to one device. To bring yours from another, get a code there and run: cosweep identity CODE --server {server}"
    )
}

/// Such as "expert, co-op, no guessing".
pub fn board_name(board: &BoardStatistics) -> String {
    let size = Size::new(board.rows, board.cols);
    let name = Preset::of_shape(size, board.mines)
        .map_or_else(|| format!("{size}/{}", board.mines), |it| preset(it).to_owned());
    let start = match board.start {
        Some(Start::Opening) => "with an opening",
        Some(Start::NoGuess) => "no guessing",
        Some(Start::Safe) => "with a safe start",
        None => "given or repeated boards",
    };
    super::capitalised(&format!("{name}, {}, {start}", mode(board.mode)))
}

/// The games, the win rate and the streaks, and then the losses if a mine ended any.
pub fn totals(totals: &Totals) -> Vec<String> {
    let Totals { games, wins, abandoned, streak, best_streak, avoidable_losses, forced_losses } =
        *totals;
    let rate = 100.0 * wins as f64 / games.max(1) as f64;
    let abandoned = if abandoned > 0 { format!(", {abandoned} abandoned") } else { String::new() };
    let games = count(games, "game", "games");
    let mut lines = vec![format!(
        "{games}, {wins} won ({rate:.0}%){abandoned}. Streak: {streak}, at best {best_streak}."
    )];
    if avoidable_losses > 0 || forced_losses > 0 {
        lines.push(format!(
            "Losses to a mine: {avoidable_losses} avoidable, {forced_losses} on a forced guess."
        ));
    }
    lines
}

/// The best and the mean of each figure, if any game's time counts.
pub fn performance(board: &BoardStatistics) -> impl Iterator<Item = String> {
    let lines = [("Best", board.best), ("Mean", board.mean)].into_iter();
    lines.filter_map(|(label, performance)| Some(format!("{label:4}{}", figures(performance?))))
}

pub fn best_game(place: usize, best: &BestGame) -> String {
    format!("{place}.  {}  {}", figures(best.performance), date(best.finished))
}

fn figures(Performance { time_ms, bbbv_per_s, efficiency }: Performance) -> String {
    format!(
        "{:>11}  {bbbv_per_s:6.2} 3BV/s  efficiency {:3.0}%",
        seconds(time_ms),
        100.0 * efficiency
    )
}
