//! The answer to `daily_top`: a day's leaders, and the asker's own attempt and streak.

use std::fmt::Write;

use cosweep_protocol::daily::{AskDailyTop, DailyAttempt, DailyLeader, DailyTop};
use cosweep_protocol::records::{PAGE_LENGTH, Page};
use cosweep_protocol::{ErrorCode, Refusal, ServerUrl, Status};
use cosweep_room::Identity;

use super::attempts::{AttemptKey, AttemptResult};
use super::places::{self, UNPLACED};
use super::{DailyBoard, Day};
use crate::archive::Archive;
use crate::archive::leaderboards::PLACES;
use crate::store::{StoreError, Value, statement};

pub(crate) async fn answer(
    archive: &Archive,
    ask: &AskDailyTop,
    public_url: Option<&ServerUrl>,
) -> Result<DailyTop, Refusal> {
    let now = archive.tables.unix_time();
    let today = Day::at(now);
    let day = ask.day.as_deref().map_or(Ok(today), str::parse)?;
    if day > today {
        let reason = format!("{day} has no board yet; it is {today} in UTC");
        return Err(Refusal::new(ErrorCode::BadRequest, reason));
    }
    let board = DailyBoard { day, preset: ask.preset };
    let identity = ask.identity.map(Identity::of);
    // These don't depend on each other, so a remote database works on them at once.
    let own = async {
        let Some(identity) = identity else { return Ok((None, Vec::new())) };
        tokio::try_join!(
            AttemptKey { identity, board }.read(archive),
            days_won(archive, board, identity)
        )
    };
    let ((attempt, days_won), leaders, players) = tokio::try_join!(
        own,
        leaders(archive, board, identity, ask.page),
        places::players(archive, board)
    )?;
    let mut top = DailyTop {
        day: day.to_string(),
        preset: ask.preset,
        seconds_left: day.time_left(now).as_millis().div_ceil(1000) as u64,
        leaders,
        players,
        streak: 0,
        best_streak: 0,
        own: None,
    };
    let can_still_win = day == today && attempt.as_ref().is_none_or(|it| it.result.is_none());
    let last_decided = if can_still_win { Day(day.0 - 1) } else { day };
    (top.streak, top.best_streak) = streaks(&days_won, last_decided);
    let Some(attempt) = attempt.filter(|it| it.status != Status::Ready) else { return Ok(top) };

    let mut own = DailyAttempt {
        status: attempt.status,
        time_ms: None,
        game: None,
        place: None,
        share: None,
    };
    if let Some(result) = attempt.result {
        own.time_ms = Some(result.time_ms);
        own.game = result.game;
        if result.is_ranked {
            let place = places::place(archive, board, result.time_ms).await?;
            // Others may have finished since the players were counted.
            top.players = top.players.max(place);
            own.place = Some(place);
        }
        own.share = Some(share_text(&top, &own, &result, public_url));
    }
    Ok(DailyTop { own: Some(own), ..top })
}

async fn leaders(
    archive: &Archive,
    board: DailyBoard,
    asker: Option<Identity>,
    page: Option<u32>,
) -> Result<Page<DailyLeader>, StoreError> {
    // The earlier pages are passed over in the index alone.
    let sql = "SELECT place, page.identity, name, time_ms, game FROM
        (SELECT rank() OVER (ORDER BY ranked_ms) AS place, identity FROM
            (SELECT ranked_ms, identity FROM daily_attempts
             WHERE day = $1 AND preset = $2 AND ranked_ms < $3
             ORDER BY ranked_ms, identity LIMIT $4) AS leaders
         ORDER BY ranked_ms, identity LIMIT $4 OFFSET $5) AS page
        CROSS JOIN daily_attempts AS attempt
        WHERE attempt.identity = page.identity AND preset = $2 AND day = $1
        ORDER BY place, page.identity";
    let skipped = Page::<DailyLeader>::skipped(page).min(PLACES);
    let end = PLACES.min(skipped + PAGE_LENGTH + 1);
    let query =
        statement!(sql, board.day, board.preset_name(), UNPLACED, end as i64, skipped as i64);
    let decode = |[place, identity, name, time_ms, game]: [Value; 5]| {
        let identity = Identity(identity.bytes()?);
        Some(DailyLeader {
            place: place.integer()?.try_into().ok()?,
            name: name.text()?.to_owned(),
            tag: identity.tag(),
            time_ms: time_ms.integer()?.try_into().ok()?,
            game: game.uuid()?,
            yours: asker == Some(identity),
        })
    };
    Ok(Page::of(page, archive.read(query, decode).await?))
}

/// The days on which `identity` cleared the board of this preset in time, in order.
async fn days_won(
    archive: &Archive,
    board: DailyBoard,
    identity: Identity,
) -> Result<Vec<Day>, StoreError> {
    let sql = "SELECT day FROM daily_attempts WHERE identity = $1 AND preset = $2 AND ranked_ms < $3 ORDER BY day";
    let query = statement!(sql, identity, board.preset_name(), UNPLACED);
    archive.read(query, |[day]| day.integer().map(Day)).await
}

/// The streak as it stood at the end of `day`, and the longest one.
fn streaks(days_won: &[Day], day: Day) -> (u32, u32) {
    let runs = || days_won.chunk_by(|earlier, later| earlier.0 + 1 == later.0);
    let current = runs().find_map(|run| run.binary_search(&day).ok()).map_or(0, |index| index + 1);
    (current as u32, runs().map(<[_]>::len).max().unwrap_or(0) as u32)
}

/// It names no cell and no 3BV, so it helps nobody who has yet to play.
fn share_text(
    top: &DailyTop,
    own: &DailyAttempt,
    result: &AttemptResult,
    public_url: Option<&ServerUrl>,
) -> String {
    let seconds = format!("{}.{:03} s", result.time_ms / 1000, result.time_ms % 1000);
    let filled = result.percent.clamp(0, 100) as usize / 10;
    let bar = "🟩".repeat(filled) + &"⬜".repeat(10 - filled);
    let outcome = match (own.status, own.place) {
        (Status::Won, Some(place)) => {
            format!("Cleared in {seconds}, place {place} of {}", top.players)
        }
        (Status::Won, None) => format!("Cleared in {seconds}, not ranked"),
        _ => format!("Hit a mine at {}%, after {seconds}", result.percent),
    };
    let mut text = format!("Cosweep daily {}, {:?}\n{bar}\n{outcome}", top.day, top.preset);
    if top.streak > 1 {
        _ = write!(text, "\nStreak: {} days", top.streak);
    }
    if let Some(url) = public_url {
        _ = write!(text, "\n{url}/daily");
    }
    text
}
