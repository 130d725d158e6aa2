//! The rules of a race.

use std::time::Duration;

use cosweep_protocol::request::{AskHint, Create, Join};
use cosweep_protocol::results::Ending::{self, Cleared, Forfeit, Mine, Time};
use cosweep_protocol::results::Outcome::{Abandoned, Lost, Tied, Won};
use cosweep_protocol::standings::Phase;
use cosweep_protocol::{Command, ErrorCode, Event, Mode, PlayerId, Request, Whole};
use cosweep_room::Guest;

use crate::harness::{ADA, BOB, CY, Harness, STRIP, create, guest, remove, restart, reveal};

const DAN: PlayerId = PlayerId(4);

fn endings(room: &Harness) -> Vec<Ending> {
    room.result().places.iter().map(|place| place.ending).collect()
}

#[test]
fn finishers_are_placed_by_time_then_the_rest_by_progress_and_a_leaver_last() {
    let mut room = Harness::running(Mode::Race, 4);
    room.reveal(DAN, &[4, 6]);
    room.accepted(DAN, Command::Leave);
    room.reveal(ADA, &[3]);
    room.reveal(CY, &[4, 6, 8]);
    room.wait(1);
    room.reveal(BOB, &[4, 6, 8]);
    let places = vec![(CY, 1, Won), (BOB, 2, Lost), (ADA, 3, Lost), (DAN, 4, Lost)];
    assert_eq!(room.places(), (Cleared, places));
    assert_eq!(endings(&room), [Cleared, Cleared, Mine, Forfeit]);
    assert_eq!(room.archive[0].games.len(), 4);
}

#[test]
fn a_racer_who_is_out_and_a_latecomer_get_the_result_with_everyone_else() {
    let mut room = Harness::running(Mode::Race, 2);
    let late = room.join(&guest("late")).unwrap();
    assert_eq!(room.refused(late, reveal(4)), ErrorCode::NotAllowed);
    room.reveal(BOB, &[3]);
    assert_eq!(room.views[&BOB].game.result.as_ref().unwrap().match_result, None);
    room.reveal(ADA, &[4, 6, 8]);
    for player in [ADA, BOB, late] {
        let result = room.views[&player].game.result.as_ref().unwrap();
        assert_eq!((result.winner, result.match_result.as_ref()), (Some(ADA), Some(room.result())));
    }
    assert_eq!(room.grid(late), "01######");
}

#[test]
fn the_others_have_a_minute_once_the_race_is_won() {
    let mut room = Harness::running(Mode::Race, 2);
    room.reveal(BOB, &[4, 6, 8]);
    room.wait(59);
    assert_eq!((room.standings().phase, room.standings().winner), (Phase::Running, Some(BOB)));
    room.wait(1);
    assert_eq!(room.places(), (Cleared, vec![(BOB, 1, Won), (ADA, 2, Lost)]));
    assert_eq!(endings(&room), [Cleared, Time]);
}

#[test]
fn a_racer_who_makes_no_move_for_two_minutes_is_out_and_nobody_wins_by_default() {
    let mut room = Harness::running(Mode::Race, 2);
    room.reveal(ADA, &[3]);
    room.wait(100);
    room.reveal(BOB, &[4]);
    room.wait(119);
    assert_eq!(room.standings().phase, Phase::Running);
    room.wait(1);
    assert_eq!(room.places(), (Time, vec![(BOB, 1, Lost), (ADA, 2, Lost)]));
}

#[test]
fn a_board_that_its_opening_clears_is_a_tie() {
    let mut room = Harness::new(&create(Mode::Race, "..*"), 2);
    room.accepted(ADA, Command::Begin);
    room.wait(3);
    assert_eq!(room.places(), (Cleared, vec![(ADA, 1, Tied), (BOB, 1, Tied)]));
}

#[test]
fn a_restart_abandons_an_undecided_race_but_not_one_that_is_won() {
    let mut room = Harness::running(Mode::Race, 3);
    room.reveal(BOB, &[4]);
    room.reveal(CY, &[3]);
    room.accepted(ADA, restart());
    let places = vec![(BOB, 1, Abandoned), (CY, 2, Lost), (ADA, 3, Lost)];
    assert_eq!(room.places(), (Ending::Abandoned, places));
    assert_eq!(endings(&room), [Ending::Abandoned, Mine, Forfeit]);

    room.begin();
    room.reveal(BOB, &[4, 6, 8]);
    room.accepted(ADA, restart());
    assert_eq!(room.places(), (Cleared, vec![(BOB, 1, Won), (CY, 2, Lost), (ADA, 3, Lost)]));
    assert_ne!(room.archive[0].result.id, room.archive[1].result.id);
}

#[test]
fn leaving_during_the_countdown_costs_nothing() {
    let mut room = Harness::new(&create(Mode::Race, STRIP), 2);
    room.accepted(ADA, Command::Begin);
    room.accepted(BOB, Command::Leave);
    room.wait(3);
    room.reveal(ADA, &[4, 6, 8]);
    assert_eq!(room.places(), (Cleared, vec![(ADA, 1, Won)]));
}

#[test]
fn a_host_who_removes_a_racer_is_out_too_and_forfeits_if_behind() {
    for (bobs_moves, hosts_ending) in [(&[][..], Ending::Abandoned), (&[4], Forfeit)] {
        let mut room = Harness::running(Mode::Race, 3);
        room.reveal(BOB, bobs_moves);
        room.accepted(ADA, remove(BOB));
        assert_eq!(room.refused(ADA, reveal(4)), ErrorCode::GameOver);
        room.reveal(CY, &[4, 6, 8]);
        let ending = |player| room.result().place_of(player).unwrap().ending;
        assert_eq!([ADA, BOB, CY].map(ending), [hosts_ending, Ending::Abandoned, Cleared]);
    }
}

#[test]
fn removing_a_racer_who_is_out_costs_the_host_nothing() {
    let mut room = Harness::running(Mode::Race, 2);
    room.reveal(BOB, &[4, 3]);
    room.accepted(ADA, remove(BOB));
    room.reveal(ADA, &[4, 6, 8]);
    assert_eq!(room.places(), (Cleared, vec![(ADA, 1, Won), (BOB, 2, Lost)]));
}

#[test]
fn everyone_sees_who_took_a_hint() {
    let mut room = Harness::new(&Create { hints: Some(true), ..create(Mode::Race, STRIP) }, 2);
    room.begin();
    room.accepted(BOB, Command::Hint(AskHint::default()));
    let seen = &room.views[&ADA];
    let assisted: Vec<_> =
        seen.standings.as_ref().unwrap().players.iter().map(|it| it.assisted).collect();
    assert_eq!((assisted, seen.game.assisted), (vec![false, true], false));

    room.reveal(BOB, &[4, 6, 8]);
    room.reveal(ADA, &[3]);
    assert!(room.result().place_of(BOB).unwrap().assisted);
}

#[test]
fn a_given_layout_opens_at_its_first_cell_or_else_always_near_its_centre() {
    let given = [(None, "#####1001#######"), (Some([Whole(1), Whole(1)]), "0001############")];
    for (first, opening) in given {
        let mut create = create(Mode::Race, "....*....*....*.");
        create.board.first = first;
        let mut room = Harness::new(&create, 1);
        for _ in 0..5 {
            room.begin();
            assert_eq!(room.grid(ADA), opening);
            room.accepted(ADA, restart());
        }
    }
}

#[test]
fn a_crowd_gets_standings_only_when_they_change_and_progress_less_often() {
    let mut room = Harness::new(&create(Mode::Race, STRIP), 1);
    let mut sent = 0;
    for number in 2..=300 {
        let join = Join { watch: number > 10, ..guest("fan") };
        let (_, effects) =
            room.room.join(Guest::try_from(&join).unwrap(), 300, Duration::ZERO).unwrap();
        sent +=
            effects.messages.iter().filter(|it| matches!(it.event, Event::Standings(_))).count();
    }
    assert_eq!(sent, 9);

    let Harness { room, rng, .. } = &mut room;
    let begin = Request { command: Command::Begin, id: None };
    let job = room.request(ADA, &begin, None, Duration::ZERO, rng).prerequisite.unwrap();
    let start = room.request(ADA, &begin, Some(job.run()), Duration::ZERO, rng).deadline.unwrap();
    _ = room.tick(start);
    let effects = room.request(ADA, &Request { command: reveal(4), id: None }, None, start, rng);
    assert_eq!(effects.deadline, Some(start + Duration::from_millis(300)));
}
