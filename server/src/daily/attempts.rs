//! One identity's attempt at one daily board, from its room's opening to its result.
//!
//! An attempt is tied to the room in which it has its first reveal. No other room's result counts for
//! it, so even an identity that has come by two rooms gets one attempt.

use std::time::Duration;

use cosweep_protocol::records::GameSummary;
use cosweep_protocol::results::Unranked;
use cosweep_protocol::{Preset, RoomCode, Size, Status};
use cosweep_room::{DailySetup, FinishedGame, Identity};
use uuid::Uuid;

use super::DailyBoard;
use super::places::{self, UNPLACED};
use crate::archive::writes::to_json;
use crate::archive::{Archive, json};
use crate::clock::{from_millis, millis};
use crate::store::{Statement, StoreError, Value, statement};

/// The condition for an attempt's row, with its key as the first three parameters.
const IS_MEANT: &str = "identity = $1 AND preset = $2 AND day = $3";

#[derive(Clone, Copy)]
pub(crate) struct AttemptKey {
    pub identity: Identity,
    pub board: DailyBoard,
}

pub(crate) struct Attempt {
    pub room: RoomCode,
    /// When its room was opened, since 1970.
    pub opened: Duration,
    pub status: Status,
    pub result: Option<AttemptResult>,
}

pub(crate) struct AttemptResult {
    pub time_ms: u64,
    /// How much of the board's 3BV was solved.
    pub percent: i64,
    pub is_ranked: bool,
    /// `None` once an operator has removed the game.
    pub game: Option<Uuid>,
}

impl AttemptKey {
    /// `None` if the day is no date, which no room that this server has opened can cause.
    pub fn of(attempt: &DailySetup) -> Option<Self> {
        let board = DailyBoard { day: attempt.day.parse().ok()?, preset: attempt.preset };
        Some(Self { identity: attempt.identity, board })
    }

    /// `None` if the game wasn't on a daily board.
    pub fn of_game(identity: Identity, game: &GameSummary) -> Option<Self> {
        let day = game.daily.as_ref()?.parse().ok()?;
        let preset = Preset::of_shape(Size::new(game.rows, game.cols), game.mines)?;
        Some(Self { identity, board: DailyBoard { day, preset } })
    }

    /// The place of `game` on its leaderboard, if it is this attempt's game and has one.
    pub async fn place_of(self, archive: &Archive, game: Uuid) -> Result<Option<u32>, StoreError> {
        let result = self.read(archive).await?.and_then(|attempt| attempt.result);
        let Some(win) = result.filter(|it| it.is_ranked && it.game == Some(game)) else {
            return Ok(None);
        };
        Ok(places::place(archive, self.board, win.time_ms).await?.try_into().ok())
    }

    pub async fn read(self, archive: &Archive) -> Result<Option<Attempt>, StoreError> {
        let sql = format!(
            "SELECT room, opened_ms, status, time_ms, percent, ranked_ms, game FROM daily_attempts WHERE {IS_MEANT}"
        );
        let decode = |[room, opened, status, time_ms, percent, ranked_ms, game]: [Value; 7]| {
            let result =
                time_ms.integer().zip(percent.integer()).map(|(time_ms, percent)| AttemptResult {
                    time_ms: time_ms.unsigned_abs(),
                    percent,
                    is_ranked: ranked_ms.integer().is_some_and(|time| time < UNPLACED),
                    game: game.uuid(),
                });
            let room = room.text()?.parse().ok()?;
            Some(Attempt {
                room,
                opened: from_millis(opened.integer()?),
                status: json(&status)?,
                result,
            })
        };
        Ok(archive.read(self.statement(sql, []), decode).await?.pop())
    }

    /// Makes `room` the attempt's room, and returns whether that worked. It doesn't if the attempt has
    /// begun, or if its room is no longer `previous`.
    pub async fn assign_room(
        self,
        archive: &Archive,
        room: RoomCode,
        previous: Option<RoomCode>,
    ) -> Result<bool, StoreError> {
        let sql = "INSERT INTO daily_attempts (identity, preset, day, room, opened_ms, status)
            VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (identity, preset, day)
            DO UPDATE SET room = excluded.room, opened_ms = excluded.opened_ms
            WHERE daily_attempts.status = $6 AND daily_attempts.room = $7";
        let values = [
            room.into(),
            millis(archive.tables.unix_time()).into(),
            status(Status::Ready),
            previous.into(),
        ];
        archive.tables.execute(vec![self.statement(sql.to_owned(), values)]).await?;
        Ok(self.read(archive).await?.is_some_and(|attempt| attempt.room == room))
    }

    pub fn start(self, room: RoomCode) -> Statement {
        let sql = format!(
            "UPDATE daily_attempts SET room = $4, status = $5 WHERE {IS_MEANT} AND status = $6"
        );
        self.statement(sql, [room.into(), status(Status::Playing), status(Status::Ready)])
    }

    /// A room's clock can fall behind during a short outage, so the store's clock has the last word
    /// on whether a win came in time.
    pub fn enforce_deadline(self, game: &mut FinishedGame, unix_time: Duration) {
        if game.summary.ranked && self.board.day.time_left(unix_time).is_zero() {
            game.has_comparable_time = false;
            game.summary.ranked = false;
            game.summary.unranked = Some(Unranked::Late);
            game.result.ranked = false;
            game.result.unranked = Some(Unranked::Late);
        }
    }

    pub fn finish(self, room: RoomCode, game: &FinishedGame) -> Statement {
        let sql = format!(
            "UPDATE daily_attempts SET status = $6, name = $7, time_ms = $8, percent = $9, ranked_ms = $10,
             game = $11, tally = 0 WHERE {IS_MEANT} AND room = $4 AND status = $5"
        );
        let GameSummary { game: uuid, time_ms, bbbv, ranked, ref players, .. } = game.summary;
        let time_ms = time_ms as i64;
        let solved = game.result.bbbv_solved.unwrap_or(bbbv);
        let values = [
            room.into(),
            status(Status::Playing),
            status(game.summary.status),
            players.first().map(|player| player.name.clone()).unwrap_or_default().into(),
            time_ms.into(),
            (100 * solved / bbbv.max(1)).into(),
            if ranked { time_ms.min(UNPLACED - 1) } else { UNPLACED }.into(),
            uuid.into(),
        ];
        self.statement(sql, values)
    }

    /// A statement whose parameters are the key, and then `others`.
    fn statement(self, sql: String, others: impl IntoIterator<Item = Value>) -> Statement {
        let mut statement =
            statement!(sql, self.identity, self.board.preset_name(), self.board.day);
        statement.values.extend(others);
        statement
    }
}

fn status(status: Status) -> Value {
    to_json(&status).into()
}
