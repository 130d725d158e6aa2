//! The daily boards: one for each day and preset, with one attempt for each identity.
//!
//! The archive is the authority, so that all nodes agree. `daily_boards` has the mines, and
//! `daily_attempts` a row for each identity that has asked for a board. Days follow the store's clock.

pub(crate) mod attempts;
mod day;
pub(crate) mod leaderboard;
pub(crate) mod places;

use std::sync::Arc;
use std::time::Duration;

use cosweep_engine::{Game, Seed};
use cosweep_protocol::{Board, BoardSpec, Lives, Mode, Preset, Refusal, Whole};
use cosweep_room::{DailySetup, lay_daily_board};

use crate::archive::writes::to_json;
use crate::archive::{Archive, json};
use crate::budget::Budget;
use crate::solver_pool::{Lane, SolverPool};
use crate::store::statement;
pub(crate) use day::Day;

/// Names one daily board.
#[derive(Clone, Copy)]
pub(crate) struct DailyBoard {
    pub day: Day,
    pub preset: Preset,
}

impl DailyBoard {
    /// The preset's key in the tables.
    fn preset_name(self) -> String {
        let name = match self.preset {
            Preset::Beginner => "beginner",
            Preset::Intermediate => "intermediate",
            Preset::Expert => "expert",
        };
        name.to_owned()
    }

    /// Its mines. The first to ask lays them at random, so nobody can work them out beforehand.
    pub async fn mines(
        self,
        archive: &Archive,
        solver_pool: &SolverPool,
        payer: &Arc<Budget>,
    ) -> Result<Board, Refusal> {
        let sql = "SELECT board FROM daily_boards WHERE day = $1 AND preset = $2";
        let query = statement!(sql, self.day, self.preset_name());
        loop {
            let stored = archive.read(query.clone(), |[board]| json::<BoardSpec>(&board)).await?;
            if let Some(spec) = stored.first() {
                return spec.to_board(Mode::Coop);
            }
            let lay = move || lay_daily_board(self.preset, &mut rand::rng());
            let board = solver_pool.run(Lane::SmallBoards, Arc::clone(payer), lay).await??;
            // Another node may have laid a board meanwhile, so the stored one is read back.
            let sql = "INSERT INTO daily_boards (day, preset, board) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
            let insert = statement!(sql, self.day, self.preset_name(), to_json(&spec_of(&board)));
            archive.tables.execute(vec![insert]).await?;
        }
    }
}

/// How long the day of `attempt` lasts after `unix_time`.
pub(crate) fn time_left(attempt: &DailySetup, unix_time: Duration) -> Duration {
    attempt.day.parse().map_or(Duration::ZERO, |day: Day| day.time_left(unix_time))
}

fn spec_of(board: &Board) -> BoardSpec {
    // A given layout needs no seed.
    let game = Game::new(board, Lives::ONE, Seed::from([0; 32]));
    BoardSpec {
        layout: game.layout().map(|layout| layout.rows()),
        first: board.first().map(|pos| [pos.row, pos.col].map(Whole)),
        ..BoardSpec::default()
    }
}
