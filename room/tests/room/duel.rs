//! The rules of a duel.

use cosweep_protocol::request::{AddBot, Create, Join};
use cosweep_protocol::results::Ending::{self, Forfeit, Score};
use cosweep_protocol::results::Outcome::{Abandoned, Lost, Tied, Won};
use cosweep_protocol::standings::Phase;
use cosweep_protocol::{BoardSpec, Command, ErrorCode, Mode, Preset, Strength};

use crate::harness::{ADA, BOB, CY, Harness, STRIP, create, guest, remove, restart, reveal};

#[test]
fn a_mine_keeps_the_turn_and_most_of_them_win() {
    let mut room = Harness::running(Mode::Duel, 2);
    room.reveal(ADA, &[3, 4]);
    assert_eq!(room.refused(ADA, reveal(5)), ErrorCode::NotAllowed);
    room.reveal(BOB, &[5, 7]);
    assert_eq!(room.places(), (Score, vec![(BOB, 1, Won), (ADA, 2, Lost)]));

    room.accepted(ADA, restart());
    room.begin();
    assert_eq!(room.standings().turn, Some(BOB));
}

#[test]
fn half_of_the_mines_each_is_a_tie() {
    let mut room = Harness::new(&create(Mode::Duel, "*.*"), 2);
    room.begin();
    room.reveal(ADA, &[1, 2]);
    room.reveal(BOB, &[3]);
    assert_eq!(room.places(), (Score, vec![(ADA, 1, Tied), (BOB, 1, Tied)]));
}

#[test]
fn a_missed_turn_passes_and_three_in_a_row_forfeit() {
    let mut room = Harness::running(Mode::Duel, 2);
    for col in [4, 6] {
        room.wait(30);
        room.reveal(BOB, &[col]);
    }
    room.wait(30);
    assert_eq!(room.places(), (Forfeit, vec![(BOB, 1, Won), (ADA, 2, Lost)]));
}

#[test]
fn leaving_forfeits_even_a_lead() {
    let mut room = Harness::running(Mode::Duel, 2);
    room.reveal(ADA, &[3]);
    room.accepted(ADA, Command::Leave);
    assert_eq!(room.places(), (Forfeit, vec![(BOB, 1, Won), (ADA, 2, Lost)]));
}

#[test]
fn a_duel_that_ends_before_its_mines_are_laid_is_recorded_too() {
    let board = BoardSpec::preset(Preset::Beginner);
    let mut room = Harness::new(&Create { board, ..create(Mode::Duel, STRIP) }, 2);
    room.begin();
    room.accepted(ADA, restart());
    assert_eq!(room.places(), (Ending::Abandoned, vec![(ADA, 1, Abandoned), (BOB, 1, Abandoned)]));
    assert_eq!(room.archive[0].games[0].identities.len(), 2);
}

#[test]
fn leaving_during_the_countdown_calls_the_duel_off() {
    let mut room = Harness::new(&create(Mode::Duel, STRIP), 2);
    room.accepted(ADA, Command::Begin);
    room.accepted(BOB, Command::Leave);
    room.wait(3);
    assert_eq!((room.standings().phase, room.archive.len()), (Phase::Waiting, 0));
}

#[test]
fn a_host_who_ends_a_duel_forfeits_it_if_behind_and_never_wins_it() {
    for command in [remove(BOB), restart()] {
        let mut behind = Harness::running(Mode::Duel, 2);
        behind.reveal(ADA, &[4]);
        behind.reveal(BOB, &[3]);
        behind.accepted(ADA, command.clone());
        assert_eq!(behind.places(), (Forfeit, vec![(BOB, 1, Won), (ADA, 2, Lost)]));

        let mut ahead = Harness::running(Mode::Duel, 2);
        ahead.reveal(ADA, &[3]);
        ahead.accepted(ADA, command);
        assert_eq!(
            ahead.places(),
            (Ending::Abandoned, vec![(ADA, 1, Abandoned), (BOB, 2, Abandoned)])
        );
    }
}

#[test]
fn a_person_who_drops_out_on_a_bots_turn_loses() {
    let board = BoardSpec::preset(Preset::Intermediate);
    let mut room = Harness::new(&Create { board, ..create(Mode::Duel, STRIP) }, 1);
    room.accepted(ADA, Command::AddBot(AddBot { strength: Strength::Hard }));
    room.begin();
    room.reveal(ADA, &[8]);
    assert_eq!((room.standings().turn, room.standings().ms_left), (Some(BOB), None));
    room.disconnect(ADA);
    room.wait(155);
    assert_eq!(room.places().1, [(BOB, 1, Won), (ADA, 2, Lost)]);
}

#[test]
fn the_winner_stays_and_the_others_take_turns() {
    let mut room = Harness::running(Mode::Duel, 3);
    let dan = room.join(&guest("dan")).unwrap();
    assert_eq!(room.refused(CY, reveal(3)), ErrorCode::NotAllowed);
    for (winner, loser, next) in
        [(BOB, ADA, CY), (BOB, CY, dan), (dan, BOB, ADA), (ADA, dan, CY), (ADA, CY, BOB)]
    {
        assert_eq!(room.standings().next, Some(next));
        if room.standings().turn == Some(loser) {
            room.reveal(loser, &[4]);
        }
        room.reveal(winner, &[3, 5]);
        assert_eq!(room.places().1, [(winner, 1, Won), (loser, 2, Lost)]);
        room.accepted(ADA, restart());
        room.begin();
    }
}

#[test]
fn an_identity_that_had_both_seats_has_the_better_result() {
    let mut room = Harness::new(&create(Mode::Duel, STRIP), 1);
    room.join(&guest("ada")).unwrap();
    room.begin();
    room.reveal(ADA, &[4]);
    room.reveal(BOB, &[3, 5]);
    assert_eq!(room.archive[0].games[0].identities.values().collect::<Vec<_>>(), [&BOB]);
}

#[test]
fn a_host_who_plays_in_a_second_tab_forfeits_all_the_same() {
    let mut room = Harness::new(&create(Mode::Duel, STRIP), 0);
    let [_, second_tab, rival] = [Join { watch: true, ..guest("ada") }, guest("ada"), guest("bob")]
        .map(|it| room.join(&it).unwrap());
    room.begin();
    room.reveal(second_tab, &[4]);
    room.reveal(rival, &[3]);
    room.accepted(ADA, restart());
    assert_eq!(room.places(), (Forfeit, vec![(rival, 1, Won), (second_tab, 2, Lost)]));
}
