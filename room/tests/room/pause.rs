//! Pausing a game that one person plays alone.

use cosweep_protocol::request::{Join, SetPause};
use cosweep_protocol::{Command, ErrorCode, Mode, Whole};
use cosweep_room::Analyzer;

use crate::harness::{ADA, BOB, Harness, STRIP, create, guest, pause, restart, reveal};

/// Ada has played alone for two seconds, and paused.
fn paused() -> Harness {
    let mut room = Harness::new(&create(Mode::Coop, STRIP), 1);
    room.reveal(ADA, &[1]);
    room.wait(2);
    room.accepted(ADA, pause(true));
    assert!(room.views[&ADA].game.paused);
    room
}

#[test]
fn the_clock_and_the_recording_leave_every_pause_out() {
    let mut room = paused();
    room.wait(60);
    room.reload();
    room.accepted(ADA, pause(true));
    room.wait(60);
    assert_eq!(room.clock_ms(), 2000);

    room.accepted(ADA, pause(false));
    room.wait(1);
    room.reveal(ADA, &[4]);
    room.accepted(ADA, pause(true));
    room.wait(60);
    room.reveal(ADA, &[6]);
    room.reload();
    room.wait(4);
    room.reveal(ADA, &[8]);

    let game = room.archive.remove(0).games.remove(0);
    assert_eq!(game.result.time_ms, 7000);
    let (_, mut playback) = game.log.play_back(game.summary, game.result).unwrap();
    let analysis = Analyzer::new(&game.log, usize::MAX).unwrap().finish();
    let moves = playback.play(game.log.last_part(), &analysis).unwrap();
    assert_eq!(moves.iter().map(|it| it.time_ms).collect::<Vec<_>>(), [0, 3000, 3000, 7000]);
}

#[test]
fn a_move_unpauses_unless_it_is_refused() {
    let mut room = paused();
    assert_eq!(room.refused(ADA, reveal(9)), ErrorCode::OutOfBounds);
    assert!(room.views[&ADA].game.paused);
    room.reveal(ADA, &[1]);
    assert!(!room.views[&ADA].game.paused);
}

#[test]
fn a_newcomer_may_unpause_and_prevents_a_pause_until_they_are_away() {
    let mut room = paused();
    room.join(&guest("bob")).unwrap();
    assert!(room.views[&BOB].game.paused);
    room.accepted(BOB, pause(false));
    assert_eq!(room.refused(BOB, pause(true)), ErrorCode::NotAllowed);
    assert_eq!(room.refused(ADA, pause(true)), ErrorCode::NotAllowed);
    room.disconnect(BOB);
    room.accepted(ADA, pause(true));
}

#[test]
fn a_watcher_neither_prevents_a_pause_nor_ends_one() {
    let mut room = paused();
    let fan = room.join(&Join { watch: true, ..guest("fan") }).unwrap();
    assert_eq!(room.refused(fan, pause(false)), ErrorCode::NotAllowed);
    room.accepted(ADA, pause(false));
    room.accepted(ADA, pause(true));
}

#[test]
fn only_a_running_co_op_game_can_be_paused() {
    let mut room = paused();
    room.wait(60);
    room.accepted(ADA, restart());
    assert_eq!(room.archive[0].games[0].result.time_ms, 2000);
    assert!(!room.views[&ADA].game.paused);
    assert_eq!(room.refused(ADA, pause(true)), ErrorCode::NotAllowed);

    room.reveal(ADA, &[1]);
    let for_old_game = Command::Pause(SetPause { paused: true, game: Some(Whole(1)) });
    assert_eq!(room.refused(ADA, for_old_game), ErrorCode::StaleGame);
    room.reveal(ADA, &[3]);
    assert_eq!(room.refused(ADA, pause(true)), ErrorCode::GameOver);

    let mut race = Harness::running(Mode::Race, 2);
    race.accepted(BOB, Command::Leave);
    assert_eq!(race.refused(ADA, pause(true)), ErrorCode::NotAllowed);
}
