//! Players' statistics, which are kept as running totals so that no answer has to scan a history.
//!
//! A game's own transaction only adds a row to `pending_games` for each of its identities. Those rows
//! are counted, and deleted, before their player's next query or else in the background. `players`
//! has each identity's totals, and `player_boards` a record for each kind of board. `best_games`
//! lists the games that those records name, so that their recordings don't expire.

mod counting;
mod record;

use cosweep_protocol::statistics::{AskPlacing, Placing, Statistics, Totals};
use cosweep_protocol::{Refusal, Start};
use cosweep_room::Identity;
use uuid::Uuid;

use crate::archive::writes::to_json;
use crate::archive::{Archive, json};
use crate::daily::attempts::AttemptKey;
use crate::recordings::no_such_game;
use crate::store::{Statement, StoreError, statement};
pub(crate) use counting::Counter;
use record::BoardRecord;
pub(crate) use record::{BoardKind, PlayedGame};

/// How many kinds of board an answer lists.
const MOST_BOARDS: u32 = 50;

/// Queues a game to be counted for `identity`.
pub(crate) fn queue(
    identity: Identity,
    game: Uuid,
    board: BoardKind,
    played: &PlayedGame,
) -> Statement {
    statement!(
        "INSERT INTO pending_games (identity, game, board, played) VALUES ($1, $2, $3, $4)",
        identity,
        game,
        to_json(&board),
        to_json(played)
    )
}

/// [`queue`], for a game that is about to be archived. If the archive has the game already, its ending
/// is being stored again. The new ending then replaces one that is still pending, and is otherwise ignored.
pub(crate) fn queue_once(
    identity: Identity,
    game: Uuid,
    board: BoardKind,
    played: &PlayedGame,
) -> Statement {
    let sql = "INSERT INTO pending_games (identity, game, board, played) SELECT $1, $2, $3, $4
        WHERE NOT EXISTS (SELECT 1 FROM games WHERE uuid = $2)
        OR EXISTS (SELECT 1 FROM pending_games WHERE game = $2 AND identity = $1 AND played IS NOT NULL)
        ON CONFLICT (game, identity) WHERE played IS NOT NULL DO UPDATE SET played = excluded.played";
    Statement { sql: sql.into(), ..queue(identity, game, board, played) }
}

/// Queues a game to be taken out of its players' best games. Such a row has no `played`.
pub(crate) fn queue_removal(game: Uuid) -> Statement {
    let sql = "INSERT INTO pending_games (identity, game, board)
        SELECT identity, game, board FROM best_games WHERE game = $1
        UNION SELECT identity, game, board FROM pending_games WHERE game = $1 AND played IS NOT NULL";
    statement!(sql, game)
}

pub(crate) async fn of_player(
    counter: &Counter<'_>,
    identity: Identity,
) -> Result<Statistics, Refusal> {
    let totals = counter.catch_up(identity).await?;
    let query = statement!(
        "SELECT board, record FROM player_boards WHERE identity = $1
         ORDER BY last_played DESC LIMIT $2",
        identity,
        MOST_BOARDS
    );
    let boards = counter.archive.read(query, |[board, record]| {
        Some(json::<BoardRecord>(&record)?.into_statistics(json(&board)?))
    });
    Ok(Statistics { id: None, totals, boards: boards.await? })
}

pub(crate) async fn placing(counter: &Counter<'_>, ask: AskPlacing) -> Result<Placing, Refusal> {
    let archive = counter.archive;
    let identity = Identity::of(ask.identity);
    if !archive.has_played(identity, ask.game).await? {
        return Err(no_such_game());
    }
    let game = archive.game(ask.game).await?.ok_or_else(no_such_game)?;
    let daily = AttemptKey::of_game(identity, &game.summary);
    // A daily board is played as a given layout, but counts among the no-guess boards.
    let start = if daily.is_some() { Some(Start::NoGuess) } else { game.log.start() };
    let board = to_json(&BoardKind::of(&game.summary, start));
    counter.catch_up(identity).await?;
    let placing = board_record(archive, identity, &board).await?.placing(ask.game);
    let rank = match daily {
        Some(attempt) => attempt.place_of(archive, ask.game).await?,
        None => archive.rank(ask.game).await?,
    };
    Ok(Placing { rank, ..placing })
}

/// A player's totals, with the `version` of all of their statistics. A new player has no version.
async fn totals(
    archive: &Archive,
    identity: Identity,
) -> Result<(Totals, Option<i64>), StoreError> {
    let query = statement!("SELECT totals, version FROM players WHERE identity = $1", identity);
    let rows = archive.read(query, |[totals, version]| Some((json(&totals)?, version.integer())));
    Ok(rows.await?.pop().unwrap_or_default())
}

async fn board_record(
    archive: &Archive,
    identity: Identity,
    board: &str,
) -> Result<BoardRecord, StoreError> {
    let sql = "SELECT record FROM player_boards WHERE identity = $1 AND board = $2";
    let query = statement!(sql, identity, board.to_owned());
    Ok(archive.read(query, |[record]| json(&record)).await?.pop().unwrap_or_default())
}
