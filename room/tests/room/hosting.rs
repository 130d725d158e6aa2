//! What a host can do: change the rules, hand the role over, and organise with the wall.

use cosweep_protocol::request::{ChangeSettings, Create, HandOver, Join, Restart, SetWatch};
use cosweep_protocol::{Command, ErrorCode, Mode, PlayerId, Whole};

use crate::harness::{ADA, BOB, CY, Harness, STRIP, create, guest, remove};

fn hand_over(player: PlayerId) -> Command {
    Command::Host(HandOver { player })
}

fn wall(is_on: bool) -> Command {
    Command::Settings(ChangeSettings { wall: Some(is_on), ..ChangeSettings::default() })
}

/// The cells of each board on `player`'s wall.
fn wall_of(room: &Harness, player: PlayerId) -> Vec<String> {
    let boards = room.views[&player].wall.values();
    boards.map(|board| board.cells.iter().map(|run| run.2.as_str()).collect()).collect()
}

#[test]
fn the_mode_and_the_lives_change_in_the_same_room() {
    let mut room = Harness::new(&create(Mode::Coop, STRIP), 2);
    let race = Restart { mode: Some(Mode::Race), lives: Some(Whole(2)), ..Restart::default() };
    room.reveal(BOB, &[3]);
    assert_eq!(room.refused(BOB, Command::Restart(race.clone())), ErrorCode::NotAllowed);
    room.accepted(ADA, Command::Restart(race));
    let view = &room.views[&BOB];
    assert_eq!((view.mode, view.lives, view.settings.hints), (Mode::Race, 2, false));

    room.begin();
    room.accepted(ADA, Command::Restart(Restart { mode: Some(Mode::Coop), ..Restart::default() }));
    assert!(room.views[&BOB].standings.is_none() && room.views[&BOB].settings.hints);
    room.reveal(BOB, &[4]);
    assert_eq!(room.grid(ADA), "###2####");
}

#[test]
fn the_role_goes_only_to_someone_who_is_there() {
    let mut room = Harness::new(&create(Mode::Race, STRIP), 3);
    room.disconnect(CY);
    for (sender, heir) in [(BOB, BOB), (ADA, CY), (ADA, PlayerId(9))] {
        assert_eq!(room.refused(sender, hand_over(heir)), ErrorCode::NotAllowed);
    }
    room.accepted(ADA, hand_over(BOB));
    assert_eq!(room.refused(ADA, Command::Begin), ErrorCode::NotAllowed);
    room.accepted(BOB, Command::Begin);
}

#[test]
fn an_organiser_gets_the_role_back_after_an_absence() {
    let mut room = Harness::organised(&create(Mode::Race, STRIP), 2);
    room.disconnect(ADA);
    room.wait(61);
    assert_eq!(room.views[&BOB].host, Some(BOB));
    assert_eq!(room.refused(BOB, remove(ADA)), ErrorCode::NotAllowed);
    // A second organiser who goes away doesn't take ada's claim.
    let watcher = room.join(&Join { watch: true, ..guest("eve") }).unwrap();
    room.accepted(BOB, hand_over(watcher));
    room.disconnect(watcher);
    room.wait(61);
    room.reload();
    room.resume(ADA);
    assert_eq!(room.views[&BOB].host, Some(ADA));
}

#[test]
fn only_an_organiser_sees_the_wall_and_only_if_the_players_knew() {
    let mut room = Harness::organised(&create(Mode::Race, STRIP), 2);
    let watcher = room.join(&Join { watch: true, ..guest("eve") }).unwrap();
    room.begin();
    assert_eq!(room.refused(ADA, wall(true)), ErrorCode::NotAllowed);
    assert!(wall_of(&room, ADA).is_empty());

    room.accepted(ADA, Command::Restart(Restart::default()));
    room.accepted(ADA, wall(true));
    assert!(room.views[&BOB].settings.wall);
    room.begin();
    room.reveal(BOB, &[4, 3]);
    room.wait(1);
    // Bob has lost, yet his board shows no other mine: the wall may be on a projector.
    assert_eq!(wall_of(&room, ADA), ["01X2", "01"]);
    room.resume(ADA);
    room.wait(1);
    assert_eq!(wall_of(&room, ADA), ["01X2", "01"]);

    room.accepted(ADA, hand_over(watcher));
    room.wait(1);
    assert_eq!((wall_of(&room, ADA).len(), wall_of(&room, watcher).len()), (0, 2));
    room.accepted(watcher, hand_over(CY));
    room.wait(1);
    assert!(room.views.values().all(|view| view.wall.is_empty()));
}

#[test]
fn members_switch_between_playing_and_watching_but_not_out_of_a_running_race() {
    let watch = |watch| Command::Watch(SetWatch { watch });
    let mut room = Harness::new(&Create { wall: true, ..create(Mode::Race, STRIP) }, 3);
    room.accepted(ADA, watch(true));
    room.accepted(CY, watch(true));
    room.begin();
    room.wait(1);
    assert_eq!(wall_of(&room, ADA), ["01"]);
    assert_eq!(room.refused(BOB, watch(true)), ErrorCode::NotAllowed);

    room.accepted(CY, watch(false));
    room.accepted(ADA, Command::Restart(Restart::default()));
    room.begin();
    room.reveal(CY, &[4]);
}

#[test]
fn a_host_who_plays_gets_no_wall() {
    let mut room = Harness::new(&Create { wall: true, ..create(Mode::Race, STRIP) }, 2);
    room.begin();
    room.reveal(BOB, &[4]);
    room.wait(1);
    assert!(wall_of(&room, ADA).is_empty());
}
