//! A place on a daily leaderboard, without counting every faster result.
//!
//! `daily_counts` is a histogram of each board's times at several widths. The results that are faster
//! than a time fill some wide buckets, and then fewer than 256 buckets of each narrower width.
//!
//! If each game's own transaction changed those shared rows, nodes would wait for each other. So results
//! are tallied in the background, and a count adds those that aren't yet. An attempt's `tally` is 0 from its
//! result on, 1 within the transaction that tallies it, and NULL otherwise.

use uuid::Uuid;

use super::DailyBoard;
use crate::archive::Archive;
use crate::store::{Statement, StoreError, statement};

/// The `ranked_ms` of a result that has no place. It is a day, so it comes after every win.
pub(super) const UNPLACED: i64 = 24 * 60 * 60 * 1000;
/// The buckets' widths in milliseconds. Each is a multiple of the next.
const WIDTHS: [i64; 3] = [1 << 16, 1 << 8, 1];
/// So that tallying a great many results is no one long commit.
const TALLIED_AT_ONCE: u32 = 2000;

/// The place that `time_ms` has. Equal times share a place.
pub(super) async fn place(
    archive: &Archive,
    board: DailyBoard,
    time_ms: u64,
) -> Result<u64, StoreError> {
    Ok(archive.count(results_under(board, time_ms as i64)).await? + 1)
}

/// How many attempts are over.
pub(super) async fn players(archive: &Archive, board: DailyBoard) -> Result<u64, StoreError> {
    archive.count(results_under(board, UNPLACED + 1)).await
}

/// It is one query, so a result that is being tallied is counted on one side or the other.
fn results_under(board: DailyBoard, time_ms: i64) -> Statement {
    let mut sql = "SELECT CAST((SELECT count(*) FROM daily_attempts
        WHERE tally = 0 AND day = $1 AND preset = $2 AND ranked_ms < $3)"
        .to_owned();
    let mut counted_up_to = 0;
    for width in WIDTHS {
        let (first, end) = (counted_up_to / width, time_ms / width);
        sql += &format!(
            " + (SELECT coalesce(sum(results), 0) FROM daily_counts WHERE day = $1 AND preset = $2
             AND width = {width} AND bucket >= {first} AND bucket < {end})"
        );
        counted_up_to = end * width;
    }
    statement!(sql + " AS bigint)", board.day, board.preset_name(), time_ms)
}

/// Adds all new results to the histogram.
pub(crate) async fn tally(archive: &Archive) -> Result<(), StoreError> {
    let untallied = "SELECT identity FROM daily_attempts WHERE tally = 0 LIMIT $1";
    let count = statement!(format!("SELECT count(*) FROM ({untallied}) AS untallied"), 1_i64);
    // This leaves SQLite no index to use but the primary key. With any other it goes through the whole
    // backlog for each batch.
    let take = format!(
        "UPDATE daily_attempts SET tally = 1 WHERE identity IN ({untallied}) AND tally + 0 = 0"
    );
    while archive.count(count.clone()).await? > 0 {
        let mut statements = vec![statement!(take.clone(), TALLIED_AT_ONCE)];
        statements.extend(change_counts("count(*)"));
        statements.push(statement!("UPDATE daily_attempts SET tally = NULL WHERE tally = 1"));
        archive.tables.execute(statements).await?;
    }
    Ok(())
}

/// Takes a game off its daily leaderboard. Its attempt stays used, as one without a place.
pub(crate) fn remove(game: Uuid) -> Vec<Statement> {
    // The condition is in the value, so that this waits for a tally that has the row.
    let take = "UPDATE daily_attempts SET tally = coalesce(tally, 1) WHERE game = $1";
    let unrank = "UPDATE daily_attempts SET tally = 0, ranked_ms = $2, game = NULL WHERE game = $1";
    let mut statements = vec![statement!(take, game)];
    statements.extend(change_counts("-count(*)"));
    statements.push(statement!(unrank, game, UNPLACED));
    statements
}

/// Adds `change` to the buckets of the attempts that the transaction has taken.
fn change_counts(change: &str) -> [Statement; WIDTHS.len()] {
    WIDTHS.map(|width| {
        statement!(format!(
            "INSERT INTO daily_counts (day, preset, width, bucket, results)
             SELECT day, preset, {width}, ranked_ms / {width}, {change} FROM daily_attempts
             WHERE tally = 1 GROUP BY 1, 2, 4 ON CONFLICT (day, preset, width, bucket)
             DO UPDATE SET results = daily_counts.results + excluded.results"
        ))
    })
}
