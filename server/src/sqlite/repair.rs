//! The part of the migration to version 3 that SQL can't do: it gives the archived games their
//! matches, places, endings and rankings, and queues them to be counted in the statistics.

use cosweep_protocol::results::Unranked;
use cosweep_room::{GameLog, Identity, Leaderboard, OldGame};
use rusqlite::{Connection, Row, params};
use uuid::Uuid;

use super::OpenError;
use super::sql::{checked, corrupt, run, run_all, run_shared};
use crate::archive::writes::{match_result, summary_json, to_json};
use crate::archive::{json, leaderboards};
use crate::statistics::{self, BoardKind, PlayedGame};
use crate::store::Value;

pub(super) fn repair_games(sqlite: &Connection) -> Result<(), OpenError> {
    let mut next = sqlite.prepare(
        "SELECT crc, log, id, summary, result FROM games WHERE id > ? ORDER BY id LIMIT 1",
    )?;
    // The games of one match, and their row ids.
    let mut games: Vec<OldGame> = Vec::new();
    let mut ids = Vec::new();
    let mut last_id = 0_i64;
    loop {
        let mut rows = next.query([last_id])?;
        let Some(row) = rows.next()? else { break };
        last_id = row.get("id")?;
        let game = match read(sqlite, row, last_id) {
            Ok(game) => game,
            // One damaged game must not keep the server from starting. It fails when it is asked for.
            Err(OpenError::Corrupt(_)) => continue,
            Err(error) => return Err(error),
        };
        drop(rows);
        if games.last().is_some_and(|last| !last.shares_race_with(&game)) {
            repair_match(sqlite, &std::mem::take(&mut ids), std::mem::take(&mut games))?;
        }
        games.push(game);
        ids.push(last_id);
    }
    repair_match(sqlite, &ids, games)?;
    run(sqlite, "DELETE FROM leaders", &[])?;
    for board in run_shared(sqlite, &leaderboards::all())?.iter().flatten().filter_map(Value::text)
    {
        run_all(sqlite, &leaderboards::rebuild(board))?;
    }
    Ok(())
}

fn read(sqlite: &Connection, row: &Row<'_>, id: i64) -> Result<OldGame, OpenError> {
    let mut identities =
        sqlite.prepare_cached("SELECT identity FROM plays WHERE game = ? ORDER BY identity")?;
    let identities = identities.query_map([id], |row| row.get(0).map(Identity))?;
    Ok(OldGame {
        summary: json(&row.get("summary")?).ok_or_else(|| corrupt("a summary"))?,
        result: json(&row.get("result")?).ok_or_else(|| corrupt("a result"))?,
        log: GameLog::decode(&checked(row)?).map_err(|_| corrupt("a recording"))?,
        identities: identities.collect::<Result<_, _>>()?,
    })
}

fn repair_match(sqlite: &Connection, ids: &[i64], games: Vec<OldGame>) -> rusqlite::Result<()> {
    let Some(result) = OldGame::match_result(&games) else { return Ok(()) };
    for (&id, mut game) in ids.iter().zip(games) {
        game.complete(&result, rank(sqlite, id, &game)?);
        let row = params![
            summary_json(game.summary.clone(), &result),
            to_json(&game.result),
            result.id.map(Uuid::into_bytes),
            id
        ];
        run(sqlite, "UPDATE games SET summary = ?, result = ?, match_uuid = ? WHERE id = ?", row)?;
        let players = game.players(&result);
        let board = BoardKind::of(&game.summary, game.log.start());
        // Only a ranked win is known to have had no bot in it.
        let has_comparable_time = game.summary.ranked && game.identities.len() == 1;
        for &identity in &game.identities {
            let player = players.get(&identity).copied();
            let played = PlayedGame::new(&game.summary, &result, player, has_comparable_time);
            run_shared(sqlite, &statistics::queue(identity, game.summary.game, board, &played))?;
        }
        for (identity, player) in players {
            let play = params![player.0, identity.0, id];
            run(sqlite, "UPDATE plays SET player = ? WHERE identity = ? AND game = ?", play)?;
        }
    }
    run_all(sqlite, match_result(&result).as_slice())
}

/// Lists the game among the ranked wins, or returns why it isn't one.
fn rank(sqlite: &Connection, id: i64, game: &OldGame) -> rusqlite::Result<Option<Unranked>> {
    let was_listed = sqlite.prepare_cached("SELECT 1 FROM leaders WHERE game = ?")?.exists([id])?;
    let leaderboard = match game.leaderboard_without_bots() {
        Ok(leaderboard) => leaderboard,
        Err(_) if was_listed => return Ok(None),
        // The player without an identity may have been a bot.
        Err(Unranked::NoIdentity) => return Ok(Some(Unranked::Unknown)),
        Err(reason) => return Ok(Some(reason)),
    };
    let owner = leaderboards::owner(game.identities.iter(), game.summary.game);
    let time_ms = game.summary.time_ms;
    // A win that wasn't listed was either slower than its owner's best, or had a bot in it. The
    // server's bots have no identity, so a win counts only if each of its players has one.
    let old_board =
        leaderboards::name(Leaderboard { team: game.result.shares.len() > 1, ..leaderboard });
    let mut best = sqlite
        .prepare_cached("SELECT 1 FROM leaders WHERE board = ? AND owner = ? AND time_ms <= ?")?;
    let was_beaten = game.summary.players.iter().all(|player| player.tag.is_some())
        && best.exists(params![old_board, owner, time_ms as i64])?;
    if !was_listed && !was_beaten {
        return Ok(Some(Unranked::Unknown));
    }
    // This also moves one person's win in two tabs from the team leaderboard to the solo one.
    run_shared(sqlite, &leaderboards::list_win(&game.summary, leaderboard, owner))?;
    Ok(None)
}
