//! The statements that add to the archive, and delete from it.

use std::time::Duration;

use cosweep_protocol::RoomCode;
use cosweep_protocol::records::GameSummary;
use cosweep_protocol::results::MatchResult;
use cosweep_room::{ArchiveWrite, FinishedGame, FinishedMatch};
use serde::Serialize;
use uuid::Uuid;

use super::leaderboards;
use crate::daily::attempts::AttemptKey;
use crate::statistics::{self, BoardKind, PlayedGame};
use crate::store::{Statement, Value, statement};

/// Run these in the transaction of the move behind `write`, so that both are stored or neither is.
/// Running them twice does no harm.
pub(crate) fn statements(
    room: RoomCode,
    write: ArchiveWrite,
    unix_time: Duration,
) -> Vec<Statement> {
    match write {
        ArchiveWrite::Match(mut finished) => {
            let mut statements = Vec::new();
            for game in &mut finished.games {
                if let Some(attempt) = game.daily.as_ref().and_then(AttemptKey::of) {
                    attempt.enforce_deadline(game, unix_time);
                    statements.push(attempt.finish(room, game));
                }
            }
            statements.extend(finished_match(finished, unix_time));
            statements
        }
        ArchiveWrite::Moves { game, part, bytes } => vec![statement!(
            "INSERT INTO move_parts (game, part, room, crc, bytes) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (game, part) DO UPDATE SET crc = excluded.crc, bytes = excluded.bytes",
            game,
            part,
            room,
            crc32fast::hash(&bytes),
            bytes
        )],
        ArchiveWrite::DailyStarted(attempt) => {
            Vec::from_iter(AttemptKey::of(&attempt).map(|it| it.start(room)))
        }
        ArchiveWrite::Table(table) => vec![statement!(
            "INSERT INTO tournaments (uuid, results) VALUES ($1, $2)
             ON CONFLICT (uuid) DO UPDATE SET results = excluded.results",
            table.tournament,
            to_json(&table)
        )],
        ArchiveWrite::DiscardMoves(game) => {
            vec![statement!("DELETE FROM move_parts WHERE game = $1", game)]
        }
    }
}

pub(crate) fn finished_match(finished: FinishedMatch, unix_time: Duration) -> Vec<Statement> {
    let FinishedMatch { result, games } = finished;
    let games = games.into_iter().flat_map(|it| game(it, &result, unix_time.as_secs()));
    games.chain(match_result(&result)).collect()
}

fn game(mut game: FinishedGame, result: &MatchResult, finished: u64) -> Vec<Statement> {
    game.summary.finished = finished;
    let uuid = game.summary.game;
    let log = game.log.encode();
    let board = BoardKind::of(&game.summary, game.start);
    let count = |(&identity, &player)| {
        let played = PlayedGame::new(&game.summary, result, Some(player), game.has_comparable_time);
        statistics::queue_once(identity, uuid, board, &played)
    };
    let mut statements: Vec<_> = game.identities.iter().map(count).collect();
    statements.extend([
        // A commit that failed may have reached the disk all the same, with another ending.
        statement!("DELETE FROM games WHERE uuid = $1", uuid),
        statement!(
            "INSERT INTO games (uuid, finished, summary, result, crc, log, match_uuid)
             VALUES ($1, $2, $3, $4, $5, $6, $7)",
            uuid,
            finished as i64,
            summary_json(game.summary.clone(), result),
            to_json(&game.result),
            crc32fast::hash(&log),
            log,
            result.id
        ),
    ]);
    statements.extend(game.identities.iter().map(|(identity, player)| {
        let sql = "INSERT INTO plays (identity, game, player) SELECT $1, id, $2 FROM games WHERE uuid = $3";
        statement!(sql, *identity, player.0, uuid)
    }));
    if let Some(leaderboard) = game.leaderboard {
        let owner = leaderboards::owner(game.identities.keys(), uuid);
        statements.push(leaderboards::list_win(&game.summary, leaderboard, owner));
        statements.push(leaderboards::enter(uuid));
    }
    statements
}

/// Racers share their match's result, so it has a row of its own. A co-op game has none.
pub(crate) fn match_result(result: &MatchResult) -> Option<Statement> {
    let sql = "INSERT INTO matches (uuid, result) VALUES ($1, $2)
        ON CONFLICT (uuid) DO UPDATE SET result = excluded.result";
    Some(statement!(sql, result.id?, to_json(result)))
}

pub(super) fn analysis(game: Uuid, bytes: Vec<u8>) -> Statement {
    let sql = "INSERT INTO analyses (game, crc, bytes) SELECT id, $1, $2 FROM games WHERE uuid = $3
        ON CONFLICT (game) DO UPDATE SET crc = excluded.crc, bytes = excluded.bytes";
    statement!(sql, crc32fast::hash(&bytes), bytes, game)
}

pub(crate) fn delete_game(game: Uuid) -> Vec<Statement> {
    delete_games("SELECT id FROM games WHERE uuid = $1", &game.into())
}

/// Deletes the games whose ids `chosen` gives for the parameter `value`, with all that is theirs alone.
pub(super) fn delete_games(chosen: &str, value: &Value) -> Vec<Statement> {
    let deletions = [
        format!("move_parts WHERE game IN (SELECT uuid FROM games WHERE id IN ({chosen}))"),
        format!(
            "matches WHERE uuid IN (SELECT match_uuid FROM games WHERE id IN ({chosen})) AND NOT EXISTS
             (SELECT 1 FROM games WHERE match_uuid = matches.uuid AND id NOT IN ({chosen}))"
        ),
        format!("games WHERE id IN ({chosen})"),
    ];
    deletions.map(|rows| statement!(format!("DELETE FROM {rows}"), value.clone())).into()
}

/// Deletes the moves of any game that was still being played in rooms that are gone.
pub(crate) fn discard_unfinished(rooms: &[RoomCode]) -> Statement {
    // A code has only letters and digits.
    let codes: Vec<_> = rooms.iter().map(|code| format!("'{code}'")).collect();
    statement!(format!(
        "DELETE FROM move_parts WHERE room IN ({})
         AND NOT EXISTS (SELECT 1 FROM games WHERE uuid = game)",
        codes.join(", ")
    ))
}

/// A summary as it is stored. It holds its match's result unless that has a row of its own.
pub(crate) fn summary_json(summary: GameSummary, result: &MatchResult) -> String {
    to_json(&GameSummary { match_result: result.id.is_none().then(|| result.clone()), ..summary })
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("it has only string keys")
}
