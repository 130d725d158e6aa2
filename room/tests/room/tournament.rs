//! Tournaments of races and of duels.

use cosweep_protocol::request::{Create, Restart};
use cosweep_protocol::results::Outcome;
use cosweep_protocol::standings::Phase;
use cosweep_protocol::{BoardSpec, Command, ErrorCode, Mode, PlayerId, Size, Whole};

use crate::harness::{ADA, BOB, CY, DAN, Harness, STRIP, create, guest, restart, reveal};

fn tournament(mode: Mode, rounds: u32) -> Create {
    Create { rounds: Some(Whole(rounds)), ..create(mode, STRIP) }
}

fn next_round(room: &mut Harness) {
    room.accepted(ADA, restart());
    room.begin();
}

/// Each row's place, name and points.
fn rows(room: &Harness) -> Vec<String> {
    room.table().rows.iter().map(|it| format!("{} {} {}", it.place, it.name, it.points)).collect()
}

/// The player whose turn it is in `player`'s duel.
fn mover(room: &Harness, player: PlayerId) -> PlayerId {
    room.views[&player].standings.as_ref().unwrap().turn.unwrap()
}

fn win_duel(room: &mut Harness, winner: PlayerId) {
    let mover = mover(room, winner);
    if mover != winner {
        room.reveal(mover, &[4]);
    }
    room.reveal(winner, &[3, 5]);
}

fn opponent(room: &Harness, player: PlayerId) -> Option<PlayerId> {
    let table = room.table();
    table.rows.iter().find(|row| row.player == player)?.results.last().copied()??.opponent
}

#[test]
fn races_give_points_by_place_and_time_breaks_a_tie() {
    let mut room = Harness::new(&tournament(Mode::Race, 2), 3);
    room.begin();
    for (player, seconds) in [(ADA, 1), (BOB, 5), (CY, 1)] {
        room.wait(seconds);
        room.reveal(player, &[4, 6, 8]);
    }
    assert_eq!(rows(&room), ["1 ada 3", "2 bob 2", "3 cy 1"]);

    next_round(&mut room);
    for player in [BOB, ADA] {
        room.wait(1);
        room.reveal(player, &[4, 6, 8]);
    }
    room.reveal(CY, &[3]);
    let table = room.table();
    assert_eq!(rows(&room), ["1 ada 5", "2 bob 5", "3 cy 2"]);
    let tie_breaks: Vec<_> = table.rows.iter().map(|row| (row.cleared, row.time_ms)).collect();
    assert_eq!(tie_breaks, [(2, 3000), (2, 7000), (1, 7000)].map(|it| (Some(it.0), Some(it.1))));
    assert!(table.finished && table.played.iter().all(|round| round.race.is_some()));

    room.accepted(ADA, restart());
    assert_eq!(room.tables[&table.tournament], table);
    assert!(room.table().tournament != table.tournament && room.table().rows.is_empty());
}

#[test]
fn a_latecomer_enters_at_the_next_round_and_a_new_seat_keeps_its_points() {
    let mut room = Harness::new(&tournament(Mode::Race, 3), 2);
    room.begin();
    let cy = room.join(&guest("cy")).unwrap();
    assert_eq!(room.refused(cy, reveal(4)), ErrorCode::NotAllowed);
    room.reveal(BOB, &[4, 6, 8]);
    room.reveal(ADA, &[3]);
    room.accepted(BOB, Command::Leave);
    let bob = room.join(&guest("bob")).unwrap();

    next_round(&mut room);
    room.reveal(bob, &[4, 6, 8]);
    room.reveal(cy, &[4, 3]);
    room.reveal(ADA, &[3]);
    assert_eq!(rows(&room), ["1 bob 5", "2 ada 2", "2 cy 2"]);
    assert_eq!((room.table().rows[0].player, room.table().rows[2].results[0]), (bob, None));
}

#[test]
fn a_race_does_not_wait_for_those_who_have_walked_away() {
    let mut room = Harness::new(&tournament(Mode::Race, 2), 4);
    room.begin();
    room.reveal(BOB, &[4]);
    room.disconnect(BOB);
    room.accepted(DAN, Command::Leave);
    // While ada is still racing, bob could come back and cy could wake up.
    for col in [4, 6] {
        room.wait(40);
        room.reveal(ADA, &[col]);
    }
    assert_eq!(room.standings().phase, Phase::Running);
    room.reveal(ADA, &[8]);
    room.wait(0);
    assert_eq!(rows(&room), ["1 ada 4", "2 bob 3", "3 cy 0", "3 dan 0"]);
}

#[test]
fn a_network_failure_for_every_player_does_not_end_a_round() {
    let mut room = Harness::organised(&tournament(Mode::Race, 1), 2);
    room.begin();
    for (player, col) in [(BOB, 3), (CY, 4)] {
        room.reveal(player, &[col]);
        room.disconnect(player);
    }
    room.wait(50);
    room.resume(BOB);
    room.wait(10);
    room.resume(CY);
    room.reveal(CY, &[6]);

    let mut room = Harness::organised(&tournament(Mode::Duel, 1), 2);
    room.begin();
    [BOB, CY].into_iter().for_each(|player| room.disconnect(player));
    room.wait(50);
    [BOB, CY].into_iter().for_each(|player| room.resume(player));
    win_duel(&mut room, BOB);
}

#[test]
fn duels_are_played_at_once_and_nobody_sees_another_pair() {
    let mut room = Harness::new(&tournament(Mode::Duel, 3), 4);
    room.begin();
    let adas = opponent(&room, ADA).unwrap();
    let other = [BOB, CY, DAN].into_iter().find(|&it| it != adas).unwrap();
    win_duel(&mut room, ADA);
    // Its recording would show the mines of the layout, so it waits for the other duel.
    assert_eq!((room.grid(other).as_str(), room.archive.len()), ("########", 0));
    assert!(room.views[&adas].is_over() && !room.views[&other].is_over());
    room.wait(1);
    assert_eq!(room.views[&other].table.as_ref().unwrap().rows[0].points, 2);
    assert_eq!(room.tables[&room.table().tournament], room.table());

    room.reload();
    win_duel(&mut room, other);
    assert!(room.table().played[0].over);
    assert_ne!(room.archive[0].result.id, room.archive[1].result.id);
    next_round(&mut room);
    assert_eq!(opponent(&room, ADA), Some(other));
}

#[test]
fn a_duel_on_a_board_of_its_own_is_recorded_as_soon_as_it_ends() {
    let board = BoardSpec::custom(Size::new(5, 5), 5);
    let mut room = Harness::new(&Create { board, ..tournament(Mode::Duel, 1) }, 4);
    room.begin();
    room.accepted(DAN, Command::Leave);
    assert_eq!((room.archive.len(), room.table().played[0].over), (1, false));
}

#[test]
fn three_duellists_each_get_one_bye_and_meet_once() {
    let mut room = Harness::organised(&tournament(Mode::Duel, 3), 3);
    for round in 0..3 {
        if round == 0 {
            room.begin();
        } else {
            next_round(&mut room);
        }
        let first = [BOB, CY, DAN].into_iter().find(|&it| opponent(&room, it).is_some()).unwrap();
        win_duel(&mut room, first);
    }
    assert_eq!(rows(&room), ["1 bob 6", "2 cy 4", "3 dan 2"]);
    let table = room.table();
    let opponents_points: Vec<_> = table.rows.iter().map(|row| row.opponents_points).collect();
    assert_eq!(opponents_points, [6, 8, 10].map(Some));
    for row in table.rows {
        assert_eq!(row.results.iter().flatten().filter(|result| result.bye).count(), 1);
    }
}

#[test]
fn a_duel_does_not_wait_for_someone_who_is_not_there_and_idling_earns_nothing() {
    let mut room = Harness::new(&tournament(Mode::Duel, 4), 2);
    let latest = |room: &Harness, player: PlayerId| {
        let own = room.table().rows.into_iter().find(|row| row.player == player).unwrap();
        own.results.last().unwrap().map(|it| (it.points, it.forfeit)).unwrap()
    };
    room.begin();
    room.wait(60);
    assert!(room.table().played[0].over);
    assert_eq!([latest(&room, ADA), latest(&room, BOB)], [(0, false); 2]);

    next_round(&mut room);
    let idle = mover(&room, ADA);
    room.wait(30);
    let present = mover(&room, ADA);
    room.reveal(present, &[4]);
    room.wait(30);
    assert_eq!([latest(&room, idle), latest(&room, present)], [(0, true), (2, false)]);

    next_round(&mut room);
    let gone = mover(&room, ADA);
    room.disconnect(gone);
    room.wait(30);
    assert_eq!(latest(&room, gone), (0, true));
    room.resume(gone);

    next_round(&mut room);
    room.disconnect(ADA);
    room.wait(15);
    room.accepted(BOB, Command::Leave);
    let outcomes: Vec<_> = room.table().rows.iter().map(|it| it.results[3].unwrap()).collect();
    assert!(outcomes.iter().all(|it| it.outcome == Some(Outcome::Abandoned) && it.points == 0));
}

#[test]
fn duellists_who_both_leave_during_the_countdown_earn_nothing() {
    let mut room = Harness::organised(&tournament(Mode::Duel, 1), 2);
    room.accepted(ADA, Command::Begin);
    [BOB, CY].into_iter().for_each(|player| room.accepted(player, Command::Leave));
    room.wait(3);
    assert_eq!(rows(&room), ["1 bob 0", "1 cy 0"]);
}

#[test]
fn an_organiser_can_end_a_round_but_a_host_who_is_playing_it_cannot() {
    let mut room = Harness::new(&tournament(Mode::Duel, 2), 2);
    room.begin();
    assert_eq!(room.refused(ADA, restart()), ErrorCode::NotAllowed);

    // Nor by getting ahead and then hitting a mine.
    let mut room = Harness::new(&tournament(Mode::Race, 2), 2);
    room.begin();
    room.reveal(ADA, &[4, 3]);
    assert_eq!(room.refused(ADA, restart()), ErrorCode::NotAllowed);

    let mut room = Harness::organised(&tournament(Mode::Duel, 2), 2);
    room.begin();
    let leader = mover(&room, BOB);
    room.reveal(leader, &[3]);
    // That leaves the round's result on show.
    room.accepted(ADA, restart());
    assert!(room.views[&leader].is_over());
    next_round(&mut room);
    room.reveal(mover(&room, BOB), &[4]);
    room.accepted(ADA, restart());
    let points: Vec<_> =
        room.table().rows.iter().map(|row| (row.player == leader, row.points)).collect();
    assert_eq!((points, room.table().finished), (vec![(true, 3), (false, 1)], true));
}

#[test]
fn the_board_can_change_between_rounds_but_another_mode_is_another_tournament() {
    let mut room = Harness::new(&tournament(Mode::Race, 3), 2);
    room.begin();
    room.reveal(ADA, &[3]);
    room.reveal(BOB, &[3]);
    let first = room.table().tournament;
    let on = |side| {
        let board = Some(BoardSpec::custom(Size::new(side, side), 10));
        Command::Restart(Restart { board, ..Restart::default() })
    };
    assert_eq!(room.refused(ADA, on(51)), ErrorCode::BadBoard);
    room.accepted(ADA, on(9));
    room.accepted(ADA, on(8));
    assert_eq!((room.table().tournament, room.table().played.len()), (first, 1));

    let duels = Restart { mode: Some(Mode::Duel), ..Restart::default() };
    assert_eq!(room.refused(ADA, Command::Restart(duels.clone())), ErrorCode::NotAllowed);
    room.accepted(ADA, Command::Restart(Restart { rounds: Some(Whole(0)), ..duels }));
    assert!(room.tables[&first].finished && room.views[&BOB].table.is_none());
}
