//! The rules of co-op.

use cosweep_protocol::results::{Ending, MatchResult};
use cosweep_protocol::{Command, ErrorCode, Mark, Mode, Move, Pos};

use crate::harness::{ADA, BOB, Harness, STRIP, create, restart, reveal};

fn coop() -> Harness {
    Harness::new(&create(Mode::Coop, STRIP), 2)
}

#[test]
fn everyone_plays_one_board_and_shares_its_result() {
    let mut room = coop();
    room.reveal(ADA, &[1, 4]);
    room.reveal(BOB, &[6, 8]);
    assert_eq!([room.grid(ADA), room.grid(BOB)], ["01F2F2F1"; 2]);
    assert_eq!(room.result(), &MatchResult::of_coop(Ending::Cleared));
    assert_eq!(room.archive[0].games[0].identities.len(), 2);
}

#[test]
fn one_players_mine_ends_the_game_for_all() {
    let mut room = coop();
    room.reveal(BOB, &[3]);
    assert_eq!(room.refused(ADA, reveal(1)), ErrorCode::GameOver);
    assert_eq!(room.result().ending, Ending::Mine);
    room.accepted(BOB, restart());
    assert_eq!(room.archive.len(), 1);
}

#[test]
fn only_the_host_abandons_a_game_and_it_is_recorded_if_it_had_started() {
    let mut room = coop();
    room.accepted(ADA, Command::for_move(Pos::new(1, 3), Move::Mark(Mark::Flag), None));
    room.accepted(ADA, restart());
    assert!(room.archive.is_empty());

    room.reveal(BOB, &[1]);
    assert_eq!(room.refused(BOB, restart()), ErrorCode::NotAllowed);
    room.accepted(ADA, restart());
    assert_eq!(room.result().ending, Ending::Abandoned);
}

#[test]
fn efficiency_counts_wasted_clicks_and_throughput_does_not() {
    let mut room = coop();
    room.reveal(ADA, &[1, 1, 2]);
    room.accepted(BOB, Command::for_move(Pos::new(1, 2), Move::Chord, None));
    room.accepted(BOB, Command::for_move(Pos::new(1, 3), Move::Mark(Mark::None), None));
    assert_eq!(room.refused(BOB, reveal(9)), ErrorCode::OutOfBounds);
    room.reload();
    room.reveal(BOB, &[4, 6, 8]);
    let rates = room.archive[0].games[0].summary.rates.unwrap();
    assert_eq!((rates.clicks, rates.efficiency, rates.throughput), (Some(8), 0.5, 1.0));
}

#[test]
fn a_loss_tells_how_much_was_solved_and_how_long_the_whole_board_would_have_taken() {
    let mut room = coop();
    room.reveal(ADA, &[1, 4, 6]);
    room.wait(9);
    room.reveal(BOB, &[3]);
    let result = &room.archive[0].games[0].result;
    assert_eq!((result.bbbv, result.bbbv_solved, result.projected_ms), (4, Some(3), Some(12_000)));

    room.accepted(ADA, restart());
    room.reveal(ADA, &[3]);
    let result = &room.archive[1].games[0].result;
    assert_eq!((result.bbbv_solved, result.projected_ms), (Some(0), None));

    room.accepted(ADA, restart());
    room.reveal(ADA, &[1, 4, 6, 8]);
    let result = &room.archive[2].games[0].result;
    assert_eq!((result.bbbv_solved, result.projected_ms), (None, None));
}
