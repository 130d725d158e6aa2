//! An archive in a folder of its own, which several servers share while each keeps its own rooms.
//!
//! One transaction can't span two databases. So a server writes to the shared archive just before it
//! commits the move behind that write. If it dies in between, the game ends a second time under the
//! same uuid, and the archive still has it once.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use cosweep_protocol::PlayerId;
use cosweep_protocol::records::GameSummary;
use cosweep_room::{ArchiveWrite, FinishedGame, FinishedMatch, GameLog, Identity, Leaderboard};
use rusqlite::{Connection, Row};

use super::sql::{self, checked, corrupt};
use super::{OpenError, open};
use crate::archive::{json, summary, writes};
use crate::store::Statement;

/// The seat of whoever opens a room.
const FIRST_PLAYER: PlayerId = PlayerId(1);

pub(crate) struct SharedArchive {
    sqlite: Connection,
    owner: Option<Identity>,
}

impl SharedArchive {
    /// `owner` gets the games that a room's first player has played without an identity.
    pub fn open(folder: &Path, owner: Option<Identity>) -> Result<Self, OpenError> {
        Ok(Self { sqlite: open::open_shared(folder)?, owner })
    }

    pub(super) fn write(&mut self, statements: &[Statement]) -> rusqlite::Result<()> {
        sql::run_in_transaction(&mut self.sqlite, statements)
    }

    /// Release 0.1.0 gave the player of a solo game no identity, and neither has the seat that it saved.
    pub(super) fn credit_owner(&self, write: &mut ArchiveWrite) {
        if let ArchiveWrite::Match(finished) = write {
            self.credit_owner_with(finished);
        }
    }

    fn credit_owner_with(&self, finished: &mut FinishedMatch) {
        let Some(owner) = self.owner else { return };
        for game in &mut finished.games {
            let mut players = game.summary.players.iter_mut();
            if let Some(first) = players.find(|it| it.player == FIRST_PLAYER && it.tag.is_none()) {
                first.tag = Some(owner.tag());
                game.identities.entry(owner).or_insert(FIRST_PLAYER);
            }
        }
    }

    /// Moves the finished games out of a server's own database. A damaged game stays where it is.
    pub(super) fn take_games(&mut self, own: &mut Connection) -> Result<(), OpenError> {
        let (mut additions, mut deletions) = (Vec::new(), Vec::new());
        let mut games = own.prepare(
            "SELECT crc, log, id, summary, games.result, matches.result AS shared, board FROM games
             LEFT JOIN matches ON matches.uuid = match_uuid LEFT JOIN ranked_wins ON game = id
             ORDER BY id",
        )?;
        for finished in games.query_and_then([], |row| read_game(own, row))? {
            let mut finished = match finished {
                Err(OpenError::Corrupt(_)) => continue,
                other => other?,
            };
            self.credit_owner_with(&mut finished);
            let GameSummary { game, finished: seconds, .. } = finished.games[0].summary;
            additions.extend(writes::finished_match(finished, Duration::from_secs(seconds)));
            deletions.extend(writes::delete_game(game));
        }
        drop(games);
        if !additions.is_empty() {
            self.write(&additions)?;
            sql::run_in_transaction(own, &deletions)?;
        }
        Ok(())
    }
}

/// Whether the store in `folder` has finished games that haven't moved to a shared archive. Its server
/// may be running.
pub fn has_own_games(folder: &Path) -> Result<bool, OpenError> {
    let sql = "SELECT EXISTS (SELECT 1 FROM games)";
    Ok(open::connect(folder)?.query_row(sql, [], |row| row.get(0))?)
}

/// One archived game, as a match of its own.
fn read_game(own: &Connection, row: &Row<'_>) -> Result<FinishedMatch, OpenError> {
    let damaged = || corrupt("a game");
    let log = GameLog::decode(&checked(row)?).map_err(|_| damaged())?;
    let mut summary = summary(&row.get("summary")?, &row.get("shared")?).ok_or_else(damaged)?;
    let result = summary.match_result.take().ok_or_else(damaged)?;
    let board: Option<_> = json(&row.get("board")?).ok_or_else(damaged)?;
    let leaderboard = board.map(|(preset, start, team)| Leaderboard { preset, start, team });

    let mut plays = own.prepare_cached("SELECT identity, player FROM plays WHERE game = ?")?;
    let identities = plays.query_map([row.get::<_, i64>("id")?], |play| {
        let player = play.get::<_, Option<u32>>(1)?.map_or(FIRST_PLAYER, PlayerId);
        Ok((Identity(play.get(0)?), player))
    })?;
    let game = FinishedGame {
        result: json(&row.get("result")?).ok_or_else(damaged)?,
        identities: identities.collect::<Result<BTreeMap<_, _>, _>>()?,
        start: log.start(),
        has_comparable_time: leaderboard.is_some_and(|it| !it.team),
        daily: None,
        summary,
        log,
        leaderboard,
    };
    Ok(FinishedMatch { result, games: vec![game] })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use futures::future::join_all;
    use uuid::Uuid;

    use super::*;
    use crate::metrics::Metrics;
    use crate::sqlite;
    use crate::store::contract::{append, count_games, game_won_by, new_folder, new_room, store};
    use crate::store::{Append, RoomLogs};

    const OWNER: Uuid = Uuid::from_u128(1);

    fn open_rooms(folder: &Path, archive: Option<&Path>) -> Arc<dyn RoomLogs> {
        let archive = archive.map(|it| SharedArchive::open(it, Some(Identity::of(OWNER))).unwrap());
        sqlite::open(folder, archive, Metrics::new().into()).unwrap().0.logs
    }

    async fn win_and_close(logs: Arc<dyn RoomLogs>, secret: Option<Uuid>) {
        let (code, lease) = new_room(&*logs).await;
        store(&*logs, Append { archive: game_won_by(secret), ..append(code, lease, "b") }).await;
        logs.close().await.unwrap();
    }

    async fn owners_games(archive: &Path) -> u64 {
        let archive = sqlite::open_shared_archive(archive, Metrics::new().into()).unwrap();
        let history = archive.history(Identity::of(OWNER), None).await.unwrap();
        assert_eq!(count_games(&archive, OWNER).await, history.entries.len() as u64);
        history.entries.len() as u64
    }

    #[tokio::test]
    async fn servers_that_start_at_once_create_one_archive_and_all_write_to_it() {
        let archive = new_folder();
        let starts = [(); 8].map(|()| {
            let (folder, archive) = (new_folder(), archive.clone());
            std::thread::spawn(move || open_rooms(&folder, Some(&archive)))
        });
        join_all(starts.map(|start| win_and_close(start.join().unwrap(), Some(OWNER)))).await;
        assert_eq!(owners_games(&archive).await, 8);
    }

    #[tokio::test]
    async fn games_without_an_identity_move_over_once_and_count_for_the_owner() {
        let (save, backup, archive) = (new_folder(), new_folder(), new_folder());
        win_and_close(open_rooms(&save, None), None).await;
        crate::create_private_folder(&backup).unwrap();
        std::fs::copy(save.join("rooms.db"), backup.join("rooms.db")).unwrap();

        win_and_close(open_rooms(&save, Some(&archive)), None).await;
        assert_eq!(owners_games(&archive).await, 2);
        // The backup is what a crash in the middle of the move leaves.
        open_rooms(&backup, Some(&archive)).close().await.unwrap();
        assert_eq!(owners_games(&archive).await, 2);
    }
}
