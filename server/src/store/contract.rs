//! The tests that every driver must pass. A driver's own tests invoke the two macros.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use cosweep_protocol::records::GameSummary;
use cosweep_protocol::request::Create;
use cosweep_protocol::results::Unranked;
use cosweep_protocol::{BoardSpec, Command, Move, Pos, Preset, Request, RoomCode, Start};
use cosweep_room::{
    Analysis, ArchiveWrite, DailySetup, Guest, Identity, Leaderboard, Room, Storage,
};
use uuid::Uuid;

use super::{Append, Lease, RoomLogs, Store, StoreError};
use crate::Limits;
use crate::archive::Archive;
use crate::budget::Budgets;
use crate::daily::Day;
use crate::daily::attempts::AttemptKey;
use crate::solver_pool::SolverPool;
use crate::statistics::Counter;

/// Opens the database that belongs to a folder, which is empty the first time.
pub(crate) type Open = fn(&Path) -> Store;

/// The tests of room logs. `$new` returns a pointer to an empty [`RoomLogs`].
macro_rules! log_tests {
    (#[$test:meta] $argument:expr => $($name:ident,)*) => {
        $(#[tokio::test]
        #[$test]
        async fn $name() {
            $crate::store::contract::$name($argument).await;
        })*
    };
    (#[$test:meta] $new:expr) => {
        $crate::store::contract::log_tests! { #[$test] &*$new() =>
            a_log_reads_back_as_it_was_appended_and_replaced,
            an_old_lease_a_wrong_offset_and_a_taken_code_are_fenced_alone,
            only_rooms_that_nobody_holds_expire,
            a_running_match_is_listed_while_nobody_holds_its_room,
        }
    };
}

/// All tests, for a whole database that outlives its server. `$open` is an [`Open`].
macro_rules! database_tests {
    (#[$test:meta] $open:expr) => {
        $crate::store::contract::log_tests!(
            #[$test]
            || $open(&$crate::store::contract::new_folder()).logs
        );
        $crate::store::contract::log_tests! { #[$test] $open =>
            logs_running_matches_and_the_clock_outlive_a_restart,
            a_game_is_archived_with_its_append_or_not_at_all,
            a_game_is_counted_once_however_often_it_is_stored,
            only_a_timely_win_in_the_room_that_began_an_attempt_gets_a_place,
            a_leaderboard_keeps_each_owners_best_game_for_a_thousand_owners,
        }
    };
}

pub(crate) use {database_tests, log_tests};

const ALWAYS: Duration = Duration::from_secs(1_000_000);

/// A path that is deleted when the test ends.
pub(crate) fn new_folder() -> PathBuf {
    thread_local! {
        static PARENT: tempfile::TempDir = tempfile::tempdir().unwrap();
    }
    PARENT.with(|parent| parent.path().join(Uuid::new_v4().to_string()))
}

fn code() -> RoomCode {
    RoomCode::random(&mut rand::rng())
}

pub(crate) fn append(code: RoomCode, lease: Lease, bytes: &str) -> Append {
    Append {
        code,
        lease,
        bytes: bytes.into(),
        replaces: lease == Lease::NEW_ROOM,
        archive: Vec::new(),
        cells: 9,
        payer: None,
        has_running_match: false,
    }
}

/// Makes an append that must succeed, and returns the lease for the next.
pub(crate) async fn store(logs: &dyn RoomLogs, append: Append) -> Lease {
    let lease = append.lease;
    assert_eq!(logs.append(vec![append]).await, [Ok(())]);
    Lease { offset: lease.offset + 1, ..lease }
}

pub(crate) async fn new_room(logs: &dyn RoomLogs) -> (RoomCode, Lease) {
    let code = code();
    (code, store(logs, append(code, Lease::NEW_ROOM, "a")).await)
}

async fn acquire(logs: &dyn RoomLogs, code: RoomCode) -> (Lease, String) {
    let log = logs.acquire(code).await.unwrap().unwrap();
    (log.lease, String::from_utf8(log.bytes).unwrap())
}

pub(crate) async fn a_log_reads_back_as_it_was_appended_and_replaced(logs: &dyn RoomLogs) {
    assert!(logs.acquire(code()).await.unwrap().is_none());
    let (code, lease) = new_room(logs).await;
    let written = store(logs, append(code, lease, "b")).await;
    let (lease, log) = acquire(logs, code).await;
    assert_eq!((lease.offset, &*log), (written.offset, "ab"));

    let lease = store(logs, Append { replaces: true, ..append(code, lease, "c") }).await;
    store(logs, append(code, lease, "d")).await;
    assert_eq!(acquire(logs, code).await.1, "cd");
}

pub(crate) async fn an_old_lease_a_wrong_offset_and_a_taken_code_are_fenced_alone(
    logs: &dyn RoomLogs,
) {
    let (code, old) = new_room(logs).await;
    let (current, _) = acquire(logs, code).await;
    let ahead = Lease { offset: current.offset + 1, ..current };
    for lease in [old, ahead, Lease::NEW_ROOM] {
        let (other, others_lease) = new_room(logs).await;
        let batch = vec![append(code, lease, "lost"), append(other, others_lease, "b")];
        assert_eq!(logs.append(batch).await, [Err(StoreError::Fenced), Ok(())]);
        assert_eq!(acquire(logs, other).await.1, "ab");
    }
    store(logs, append(code, current, "b")).await;
    assert_eq!(logs.append(vec![append(code, current, "b")]).await, [Err(StoreError::Fenced)]);
    assert_eq!(acquire(logs, code).await.1, "ab");
}

pub(crate) async fn only_rooms_that_nobody_holds_expire(logs: &dyn RoomLogs) {
    let (released, lease) = new_room(logs).await;
    logs.release(released, lease, false);
    let (held, old_lease) = new_room(logs).await;
    acquire(logs, held).await;
    logs.release(held, old_lease, false);

    assert_eq!(logs.expire_rooms(ALWAYS).await, Ok(vec![]));
    assert_eq!(logs.expire_rooms(Duration::ZERO).await, Ok(vec![released]));
    assert_eq!(logs.append(vec![append(released, lease, "b")]).await, [Err(StoreError::Fenced)]);
    assert!(logs.acquire(released).await.unwrap().is_none());
    assert_eq!(acquire(logs, held).await.1, "a");
}

pub(crate) async fn a_running_match_is_listed_while_nobody_holds_its_room(logs: &dyn RoomLogs) {
    let (code, lease) = new_room(logs).await;
    let lease = store(logs, Append { has_running_match: true, ..append(code, lease, "b") }).await;
    assert_eq!(logs.running_matches().await, Ok(vec![]));
    logs.release(code, lease, false);
    assert_eq!(logs.running_matches().await, Ok(vec![code]));

    let log = logs.acquire(code).await.unwrap().unwrap();
    assert!(log.has_running_match);
    logs.release(code, store(logs, append(code, log.lease, "")).await, false);
    assert_eq!(logs.running_matches().await, Ok(vec![]));
}

pub(crate) async fn logs_running_matches_and_the_clock_outlive_a_restart(open: Open) {
    let folder = new_folder();
    let logs = open(&folder).logs;
    let (expired, lease) = new_room(&*logs).await;
    logs.release(expired, lease, false);
    logs.expire_rooms(Duration::ZERO).await.unwrap();
    let (code, lease) = new_room(&*logs).await;
    let time = logs.clock().now();
    store(&*logs, Append { has_running_match: true, ..append(code, lease, "b") }).await;
    logs.close().await.unwrap();

    let logs = open(&folder).logs;
    assert_eq!(logs.running_matches().await, Ok(vec![code]));
    assert!(logs.acquire(expired).await.unwrap().is_none());
    let log = logs.acquire(code).await.unwrap().unwrap();
    assert_eq!(log.bytes, b"ab");
    assert!(time <= log.away_since && log.away_since <= log.clock.now());
}

/// What the archive gets when the player with this `secret` wins a game.
fn won_game(secret: Uuid) -> Vec<ArchiveWrite> {
    game_won_by(Some(secret))
}

pub(crate) fn game_won_by(secret: Option<Uuid>) -> Vec<ArchiveWrite> {
    let rng = &mut rand::rng();
    let create = Create { board: BoardSpec::layout(vec!["*.".into()]), ..Create::default() };
    let mut room = Room::new(code(), &create, Storage::Stored, rng).unwrap();
    let guest = Guest::player("ada", secret).unwrap();
    let (joined, _) = room.join(guest, 1, Duration::ZERO).unwrap();
    let command = Command::for_move(Pos::new(1, 2), Move::Reveal, None);
    room.request(joined.you, &Request { command, id: None }, None, Duration::ZERO, rng).archive
}

/// Counts everyone's pending games, twice at once, and returns how many games `secret` then has.
pub(crate) async fn count_games(archive: &Archive, secret: Uuid) -> u64 {
    let solver_pool = &SolverPool::new(Arc::clone(&archive.metrics));
    let payer = &Budgets::new(Limits::none()).of([127, 0, 0, 1].into());
    let counter = Counter { archive, solver_pool, payer };
    tokio::try_join!(counter.count_for_everyone(), counter.count_for_everyone()).unwrap();
    counter.catch_up(Identity::of(secret)).await.unwrap().games
}

pub(crate) async fn a_game_is_counted_once_however_often_it_is_stored(open: Open) {
    let Store { logs, archive } = open(&new_folder());
    let (code, mut lease) = new_room(&*logs).await;
    let secret = Uuid::new_v4();
    for games in 1..=3 {
        let game = Uuid::new_v4();
        for is_counted_next in [false, true, true] {
            let mut writes = won_game(secret);
            let [ArchiveWrite::Match(finished)] = &mut writes[..] else { panic!("no match") };
            finished.games[0].summary.game = game;
            // A write to the archive needs no bytes for the room's log.
            lease = store(&*logs, Append { archive: writes, ..append(code, lease, "") }).await;
            if is_counted_next {
                assert_eq!(count_games(&archive, secret).await, games);
            }
        }
    }
}

pub(crate) async fn a_game_is_archived_with_its_append_or_not_at_all(open: Open) {
    let folder = new_folder();
    let Store { logs, archive } = open(&folder);
    let (code, lease) = new_room(&*logs).await;
    let secret = Uuid::new_v4();
    let win = || Append { archive: won_game(secret), ..append(code, lease, "b") };
    store(&*logs, win()).await;
    assert_eq!(logs.append(vec![win()]).await, [Err(StoreError::Fenced)]);

    let history = archive.history(Identity::of(secret), None).await.unwrap();
    let [entry] = &history.entries[..] else { panic!("{history:?}") };
    assert!(archive.game(entry.game).await.unwrap().unwrap().analysis.is_none());
    archive.save_analysis(entry.game, &Analysis::default()).await.unwrap();
    let game = archive.game(entry.game).await.unwrap().unwrap();
    assert!(game.analysis.is_some() && game.log.move_count() == 1);

    assert_eq!(archive.expire_games(Duration::ZERO).await, Ok(0));
    assert_eq!(count_games(&archive, secret).await, 1);
    assert_eq!(archive.expire_games(ALWAYS).await, Ok(0));
    assert_eq!(archive.expire_games(Duration::ZERO).await, Ok(1));
    assert!(archive.game(entry.game).await.unwrap().is_none());
    assert_eq!(archive.save_analysis(entry.game, &Analysis::default()).await, Ok(()));
}

pub(crate) async fn only_a_timely_win_in_the_room_that_began_an_attempt_gets_a_place(open: Open) {
    let Store { logs, archive } = open(&new_folder());
    let today = Day::at(archive.tables.unix_time());
    // Tomorrow's board is as open as today's, and stays so if this test runs over midnight.
    for (day, is_timely) in [(Day(today.0 - 1), false), (Day(today.0 + 1), true)] {
        let secret = Uuid::new_v4();
        let identity = Identity::of(secret);
        let attempt = DailySetup {
            day: day.to_string(),
            preset: Preset::Expert,
            identity,
            closes_at: ALWAYS,
        };
        let key = AttemptKey::of(&attempt).unwrap();
        let rooms = [new_room(&*logs).await, new_room(&*logs).await];
        assert_eq!(key.assign_room(&archive, rooms[0].0, None).await, Ok(true));
        assert_eq!(key.assign_room(&archive, rooms[1].0, None).await, Ok(false));

        for ((code, lease), time_ms) in rooms.into_iter().zip([900, 5]) {
            let mut writes = won_game(secret);
            let [ArchiveWrite::Match(finished)] = &mut writes[..] else { panic!("no match") };
            let game = &mut finished.games[0];
            game.daily = Some(attempt.clone());
            game.summary.ranked = true;
            game.summary.time_ms = time_ms;
            writes.insert(0, ArchiveWrite::DailyStarted(attempt.clone()));
            store(&*logs, Append { archive: writes, ..append(code, lease, "b") }).await;
        }
        let result = key.read(&archive).await.unwrap().unwrap().result.unwrap();
        assert_eq!((result.time_ms, result.is_ranked), (900, is_timely));
        assert_eq!(
            archive.game(result.game.unwrap()).await.unwrap().unwrap().result.unranked
                == Some(Unranked::Late),
            !is_timely
        );
    }
}

pub(crate) async fn a_leaderboard_keeps_each_owners_best_game_for_a_thousand_owners(open: Open) {
    let Store { logs, archive } = open(&new_folder());
    let leaderboard = Leaderboard { preset: Preset::Expert, start: Start::Opening, team: false };
    let win = |(owner, time_ms): (u128, u64)| {
        let mut writes = won_game(Uuid::from_u128(owner));
        let [ArchiveWrite::Match(finished)] = &mut writes[..] else { panic!("no match") };
        finished.games[0].leaderboard = Some(leaderboard);
        finished.games[0].summary.time_ms = time_ms;
        writes
    };
    let others = (1..=1001).map(|owner| (owner, 100 + owner as u64));
    let wins: Vec<_> = others.chain([(0, 20), (0, 10), (0, 30)]).collect();
    let (code, mut lease) = new_room(&*logs).await;
    // On a busy machine, one commit of them all could outlast a node's lease.
    for some in wins.chunks(50) {
        let archive = some.iter().copied().flat_map(win).collect();
        lease = store(&*logs, Append { archive, ..append(code, lease, "b") }).await;
    }

    let page = async |number| archive.top(leaderboard, Some(number)).await.unwrap();
    let times = |games: &[GameSummary]| games.iter().map(|it| it.time_ms).collect::<Vec<_>>();
    let (first, last) = (page(1).await, page(20).await);
    assert_eq!(times(&first.entries[..2]), [10, 101]);
    assert_eq!((times(&last.entries[49..]), last.more), (vec![1099], false));
    assert_eq!(page(21).await.entries, []);

    assert_eq!(archive.expire_games(ALWAYS).await, Ok(0));
    assert_eq!(archive.remove_game(first.entries[0].game).await, Ok(true));
    assert_eq!(archive.remove_game(first.entries[0].game).await, Ok(false));
    assert_eq!(times(&page(1).await.entries[..2]), [20, 101]);
    count_games(&archive, Uuid::nil()).await;
    // The slower game of the best player goes, and the games of the two slowest players.
    assert_eq!(archive.expire_games(Duration::ZERO).await, Ok(3));
    assert_eq!(page(20).await.entries, last.entries);
}
