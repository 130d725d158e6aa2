//! A player's running totals, and how each game changes them. The archive stores these types as JSON.

use cosweep_protocol::records::GameSummary;
use cosweep_protocol::results::{Ending, MatchResult, Outcome};
use cosweep_protocol::statistics::{
    BestGame, BoardStatistics, Performance, Period, Placing, Totals,
};
use cosweep_protocol::{Mode, PlayerId, Start};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

/// How many of a board's fastest games are listed, and kept for good.
const BEST_GAMES: usize = 5;
/// The most points on a chart of progress.
const MOST_PERIODS: usize = 40;

/// The games whose figures can be compared with each other.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct BoardKind(Mode, u32, u32, u32, Option<Start>);

impl BoardKind {
    pub fn of(game: &GameSummary, start: Option<Start>) -> Self {
        Self(game.mode, game.rows, game.cols, game.mines, start)
    }
}

/// What one game was for one player.
#[derive(Serialize, Deserialize)]
pub(crate) struct PlayedGame {
    finished: u64,
    outcome: Outcome,
    pub ended_on_mine: bool,
    /// Present if the game's time counts.
    performance: Option<Performance>,
}

impl PlayedGame {
    pub fn new(
        game: &GameSummary,
        result: &MatchResult,
        player: Option<PlayerId>,
        has_comparable_time: bool,
    ) -> Self {
        let place = player.and_then(|player| result.place_of(player));
        Self {
            finished: game.finished,
            outcome: result.outcome_for(player),
            ended_on_mine: place.map_or(result.ending, |place| place.ending) == Ending::Mine,
            performance: game.rates.filter(|_| has_comparable_time).map(|rates| Performance {
                time_ms: game.time_ms,
                bbbv_per_s: rates.bbbv_per_s,
                efficiency: rates.efficiency,
            }),
        }
    }

    /// `was_avoidable` is the solver's verdict on a game that a mine ended, if it reached one.
    pub fn add_to(&self, totals: &mut Totals, was_avoidable: Option<bool>) {
        let is_win = self.outcome == Outcome::Won;
        totals.games += 1;
        totals.wins += u64::from(is_win);
        totals.abandoned += u64::from(self.outcome == Outcome::Abandoned);
        totals.streak = if is_win { totals.streak + 1 } else { 0 };
        totals.best_streak = totals.best_streak.max(totals.streak);
        totals.avoidable_losses += u64::from(was_avoidable == Some(true));
        totals.forced_losses += u64::from(was_avoidable == Some(false));
    }
}

/// One player's games on one kind of board. Its size doesn't grow with their number.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct BoardRecord {
    totals: Totals,
    best: Option<Performance>,
    /// Fastest first.
    pub best_games: Vec<BestGame>,
    /// Every game is in one. All but the last are as long as the first.
    periods: Vec<Sums>,
}

impl BoardRecord {
    pub fn add(&mut self, game: Uuid, played: &PlayedGame, was_avoidable: Option<bool>) {
        played.add_to(&mut self.totals, was_avoidable);
        self.add_to_periods(Sums::of(played));
        let Some(performance) = played.performance else { return };
        self.best = best_of(self.best.into_iter().chain([performance]));
        let faster =
            self.best_games.partition_point(|it| it.performance.time_ms <= performance.time_ms);
        self.best_games.insert(faster, BestGame { game, finished: played.finished, performance });
        self.best_games.truncate(BEST_GAMES);
    }

    /// When the chart is full, each two periods become one.
    fn add_to_periods(&mut self, game: Sums) {
        let is_open =
            |periods: &[Sums]| matches!(periods, [first, .., last] if last.games < first.games);
        if is_open(&self.periods)
            && let Some(last) = self.periods.last_mut()
        {
            *last = last.followed_by(game);
            return;
        }
        if self.periods.len() == MOST_PERIODS {
            self.periods = self.periods.chunks(2).map(Sums::total).collect();
        }
        self.periods.push(game);
    }

    /// Takes a game out of the best games. Each record that it held passes to the best of the others.
    pub fn remove(&mut self, game: Uuid) {
        let Some(index) = self.best_games.iter().position(|it| it.game == game) else { return };
        let removed = self.best_games.remove(index).performance;
        let others = best_of(self.best_games.iter().map(|it| it.performance));
        self.best = self.best.zip(others).map(|(best, others)| {
            let rate =
                |of: fn(Performance) -> f64| of(if of(best) > of(removed) { best } else { others });
            Performance {
                time_ms: others.time_ms,
                bbbv_per_s: rate(|it| it.bbbv_per_s),
                efficiency: rate(|it| it.efficiency),
            }
        });
    }

    pub fn into_statistics(self, kind: BoardKind) -> BoardStatistics {
        let BoardKind(mode, rows, cols, mines, start) = kind;
        let period = |sums: &Sums| Period {
            finished: sums.finished,
            games: sums.games,
            wins: sums.wins,
            mean: sums.mean(),
        };
        BoardStatistics {
            mode,
            rows,
            cols,
            mines,
            start,
            totals: self.totals,
            mean: Sums::total(&self.periods).mean(),
            best: self.best,
            best_games: self.best_games,
            progress: self.periods.iter().map(period).collect(),
        }
    }

    /// How `game` compares with the others here.
    pub fn placing(&self, game: Uuid) -> Placing {
        let time = |best: &BestGame| best.performance.time_ms;
        let own_time = self.best_games.iter().find(|it| it.game == game).map(time);
        let faster = own_time.map(|own| self.best_games.partition_point(|it| time(it) < own));
        Placing {
            personal_best: faster == Some(0),
            own_rank: faster.map(|count| count as u32 + 1),
            other_best_ms: self.best_games.iter().find(|it| it.game != game).map(time),
            ..Placing::default()
        }
    }
}

fn best_of(games: impl Iterator<Item = Performance>) -> Option<Performance> {
    games.reduce(|best, game| Performance {
        time_ms: best.time_ms.min(game.time_ms),
        bbbv_per_s: best.bbbv_per_s.max(game.bbbv_per_s),
        efficiency: best.efficiency.max(game.efficiency),
    })
}

/// The sums over some games that followed one another. Rates are in thousandths, so that they add
/// up exactly.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Sums {
    /// When the last game ended.
    finished: u64,
    games: u64,
    wins: u64,
    /// How many games the three sums below are over.
    timed: u64,
    time_ms: u64,
    speed: u64,
    efficiency: u64,
}

impl Sums {
    fn of(played: &PlayedGame) -> Self {
        let thousandths = |rate: f64| (rate * 1000.0).round() as u64;
        let performance = played.performance;
        Self {
            finished: played.finished,
            games: 1,
            wins: (played.outcome == Outcome::Won).into(),
            timed: performance.is_some().into(),
            time_ms: performance.map_or(0, |it| it.time_ms),
            speed: performance.map_or(0, |it| thousandths(it.bbbv_per_s)),
            efficiency: performance.map_or(0, |it| thousandths(it.efficiency)),
        }
    }

    fn total(periods: &[Self]) -> Self {
        periods.iter().copied().fold(Self::default(), Self::followed_by)
    }

    fn followed_by(self, later: Self) -> Self {
        Self {
            finished: later.finished,
            games: self.games + later.games,
            wins: self.wins + later.wins,
            timed: self.timed + later.timed,
            time_ms: self.time_ms + later.time_ms,
            speed: self.speed + later.speed,
            efficiency: self.efficiency + later.efficiency,
        }
    }

    fn mean(&self) -> Option<Performance> {
        let mean = |sum: u64| (sum + self.timed / 2).checked_div(self.timed);
        Some(Performance {
            time_ms: mean(self.time_ms)?,
            bbbv_per_s: mean(self.speed)? as f64 / 1000.0,
            efficiency: mean(self.efficiency)? as f64 / 1000.0,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn periods_hold_every_game_in_order_and_in_equal_groups() {
        let mut record = BoardRecord::default();
        for number in 1..=1000 {
            let performance = Performance { time_ms: 2 * number, bbbv_per_s: 1.5, efficiency: 0.5 };
            let played = PlayedGame {
                finished: number,
                outcome: Outcome::Won,
                ended_on_mine: false,
                performance: Some(performance),
            };
            record.add(Uuid::new_v4(), &played, None);

            let (last, full) = record.periods.split_last().unwrap();
            let length = record.periods[0].games;
            assert!(full.len() < MOST_PERIODS && last.games <= length);
            assert!(
                (1..).zip(full).all(|(nth, it)| (it.games, it.finished) == (length, nth * length))
            );
            let all = Sums::total(&record.periods);
            assert_eq!((all.games, all.mean().unwrap().time_ms), (number, number + 1));
        }
    }
}
