//! Boards whose mines are settled beforehand: retries, challenges, seeds and daily boards.

use std::time::Duration;

use cosweep_protocol::game::Repeat;
use cosweep_protocol::request::{AskHint, Create, Join, Restart};
use cosweep_protocol::results::Unranked;
use cosweep_protocol::{
    Board, BoardSpec, Command, ErrorCode, Mode, Move, Pos, Preset, Size, Start,
};
use cosweep_room::{DailySetup, Deal, Identity, Room, SeededBoards, Storage};

use crate::harness::{ADA, BOB, Harness, STRIP, create, guest, pause, restart, reveal};

fn retry() -> Command {
    Command::Restart(Restart { retry: true, ..Restart::default() })
}

fn dealt(deal: Deal) -> Harness {
    let mut room = Harness::empty(0, |code, rng| {
        Room::with_deal(code, &Create::default(), deal, Storage::Stored, rng).unwrap()
    });
    room.join(&guest("ada")).unwrap();
    room
}

/// Today's board is [`STRIP`], and the day ends in a minute.
fn daily() -> Harness {
    let board = Board::from_layout(&[STRIP]).unwrap().with_first(Pos::new(1, 1)).unwrap();
    let attempt = DailySetup {
        day: "2027-01-31".to_owned(),
        preset: Preset::Beginner,
        identity: Identity::of(guest("ada").identity.unwrap()),
        closes_at: Duration::from_secs(60),
    };
    dealt(Deal::daily(board, attempt))
}

/// Reveals cells in reading order, starting with `first`, until the game is over.
fn play_out(room: &mut Harness, first: Pos) {
    let size = room.views[&ADA].game.board.size();
    for pos in std::iter::once(first).chain((0..size.area()).map(|index| size.pos(index))) {
        if !room.views[&ADA].is_over() {
            room.accepted(ADA, Command::for_move(pos, Move::Reveal, None));
        }
    }
}

fn last_layout(room: &Harness) -> Vec<String> {
    let game = &room.archive.last().unwrap().games[0];
    game.log.play_back(game.summary.clone(), game.result.clone()).unwrap().0.layout
}

#[test]
fn a_retry_has_the_same_mines_and_is_not_ranked_and_the_next_game_is_fresh() {
    // It is larger than any layout that a request can give.
    let board = BoardSpec::custom(Size::new(1, 600), 200);
    let mut room = Harness::new(&Create { board, ..Create::default() }, 1);
    assert_eq!(room.refused(ADA, retry()), ErrorCode::NotAllowed);
    play_out(&mut room, Pos::new(1, 300));
    let layout = last_layout(&room);

    room.accepted(ADA, retry());
    assert_eq!(room.views[&ADA].game.first, Some(Pos::new(1, 300)));
    play_out(&mut room, Pos::new(1, 300));
    assert_eq!(last_layout(&room), layout);
    assert_eq!(room.archive[1].games[0].result.unranked, Some(Unranked::Repeat));

    room.accepted(ADA, restart());
    let game = &room.views[&ADA].game;
    assert_eq!((game.start, game.repeat.clone()), (Some(Start::Opening), None));
}

#[test]
fn a_retry_shows_the_best_time_so_far() {
    let mut room = Harness::running(Mode::Race, 2);
    let best = Some(Repeat { time_ms: Some(2000), name: Some("bob".to_owned()) });
    for seconds in [2, 5] {
        room.wait(seconds);
        room.reveal(BOB, &[4, 6, 8]);
        room.reveal(ADA, &[3]);
        room.accepted(ADA, retry());
        assert_eq!(room.views[&ADA].game.repeat, best);
        room.begin();
    }
}

#[test]
fn a_seed_and_a_challenge_repeat_their_boards() {
    let board = Board::random(Size::new(9, 9), 10, Start::NoGuess).unwrap();
    let (layout, first) = SeededBoards::new(7).lay(&board).unwrap();
    let mut room = dealt(Deal::seeded(board, 7).unwrap());
    play_out(&mut room, first);
    assert_eq!(last_layout(&room), layout.rows());

    let mut again =
        dealt(Deal::challenge(&room.archive[0].games[0].log, Repeat::default()).unwrap());
    assert_eq!(again.views[&ADA].game.first, Some(first));
    play_out(&mut again, first);
    assert_eq!(last_layout(&again), layout.rows());
    assert!(!again.archive[0].games[0].has_comparable_time);
}

#[test]
fn a_start_away_from_the_marked_cell_is_an_avoidable_risk_or_is_refused_if_there_is_a_time_to_beat()
{
    let mut room = Harness::new(&create(Mode::Coop, STRIP), 1);
    room.reveal(ADA, &[1, 3]);
    room.accepted(ADA, retry());
    room.reveal(ADA, &[3]);
    assert_eq!(room.archive[1].games[0].log.was_loss_avoidable(), Some(true));

    room.accepted(ADA, retry());
    room.reveal(ADA, &[1, 4, 6, 8]);
    room.accepted(ADA, retry());
    assert_eq!(room.refused(ADA, reveal(3)), ErrorCode::NotAllowed);
}

#[test]
fn a_daily_board_is_one_attempt_that_nobody_else_sees() {
    let mut room = daily();
    for stranger in [guest("bob"), Join { watch: true, ..guest("ada") }] {
        assert_eq!(room.join(&stranger), Err(ErrorCode::NotAllowed));
    }
    assert_eq!(room.refused(ADA, reveal(3)), ErrorCode::NotAllowed);
    assert!(room.daily_attempts.is_empty());
    room.reveal(ADA, &[1]);
    assert_eq!(room.daily_attempts.len(), 1);
    assert_eq!(room.join(&guest("ada")), Ok(ADA));
    for command in [restart(), pause(true), Command::Hint(AskHint::default())] {
        assert_eq!(room.refused(ADA, command), ErrorCode::NotAllowed);
    }

    room.reveal(ADA, &[3]);
    room.reload();
    assert_eq!(room.grid(ADA), "01X#####");
    assert_eq!(room.refused(ADA, retry()), ErrorCode::NotAllowed);
}

#[test]
fn a_daily_win_is_ranked_only_until_the_day_ends() {
    for (seconds, unranked) in [(59, None), (60, Some(Unranked::Late))] {
        let mut room = daily();
        room.reveal(ADA, &[1, 4, 6]);
        room.wait(seconds);
        room.reveal(ADA, &[8]);
        let game = &room.archive[0].games[0];
        assert_eq!((game.result.unranked, game.leaderboard), (unranked, None));
    }
}

#[test]
fn a_day_that_ended_while_the_server_was_down_is_over() {
    let mut room = daily();
    room.reveal(ADA, &[1, 4, 6]);
    room.room.correct_daily_deadline(|_| Duration::ZERO);
    room.resume(ADA);
    room.reveal(ADA, &[8]);
    assert_eq!(room.archive[0].games[0].result.unranked, Some(Unranked::Late));
}

#[test]
fn a_given_layout_stays_after_its_retry() {
    let mut room = Harness::new(&create(Mode::Coop, STRIP), 1);
    for command in [retry(), restart()] {
        room.reveal(ADA, &[3]);
        room.accepted(ADA, command);
    }
    room.reveal(ADA, &[4]);
    assert_eq!(room.grid(ADA), "###2####");
}
