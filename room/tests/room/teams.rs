//! Races between teams.

use cosweep_protocol::request::{Create, PickTeam, Point, Restart};
use cosweep_protocol::results::{Ending, Outcome};
use cosweep_protocol::{Command, ErrorCode, Mode, PlayerId, Whole};

use crate::harness::{ADA, BOB, CY, DAN, Harness, STRIP, create, guest};

/// Ada and cy are team 1, and bob and dan team 2.
fn two_teams() -> Harness {
    Harness::new(&Create { teams: Some(Whole(2)), ..create(Mode::Race, STRIP) }, 4)
}

fn pick(team: u32) -> Command {
    Command::Team(PickTeam { team: Whole(team) })
}

fn teams(room: &Harness) -> Vec<Option<u8>> {
    room.views[&ADA].members.values().map(|member| member.team).collect()
}

#[test]
fn teammates_share_a_board_a_place_and_a_history() {
    let mut room = two_teams();
    room.begin();
    room.reveal(BOB, &[4]);
    assert_eq!([room.grid(DAN), room.grid(ADA)], ["01#2####", "01######"]);
    room.reveal(DAN, &[6, 8]);
    room.reveal(CY, &[3]);

    let (won, lost) = (Outcome::Won, Outcome::Lost);
    let places = vec![(BOB, 1, won), (DAN, 1, won), (ADA, 2, lost), (CY, 2, lost)];
    assert_eq!(room.places(), (Ending::Cleared, places));
    let lines: Vec<_> = room.standings().players.iter().map(|it| (it.team, it.wins)).collect();
    assert_eq!(lines, [(Some(2), 1), (Some(2), 1), (Some(1), 0), (Some(1), 0)]);
    for game in &room.archive[0].games {
        assert_eq!((game.identities.len(), game.has_comparable_time), (2, false));
    }
}

#[test]
fn only_teammates_see_a_cursor() {
    let mut room = two_teams();
    let watcher =
        room.join(&cosweep_protocol::request::Join { watch: true, ..guest("eve") }).unwrap();
    room.begin();
    room.accepted(CY, Command::Cursor(Point { row: Whole(1), col: Whole(6) }));
    room.wait(1);
    let sees = |player: PlayerId| room.cursors_seen.contains(&(player, CY));
    assert_eq!([ADA, BOB, DAN, watcher].map(sees), [true, false, false, false]);
}

#[test]
fn players_pick_their_teams_between_races() {
    let mut room = two_teams();
    assert_eq!(room.refused(BOB, pick(3)), ErrorCode::BadRequest);
    room.accepted(BOB, pick(1));
    room.accepted(DAN, pick(1));
    assert_eq!(room.refused(ADA, Command::Begin), ErrorCode::NotAllowed);

    assert_eq!(room.refused(BOB, Command::Shuffle), ErrorCode::NotAllowed);
    room.accepted(ADA, Command::Shuffle);
    assert_eq!(teams(&room).iter().filter(|&&team| team == Some(1)).count(), 2);

    room.begin();
    assert_eq!(room.refused(BOB, pick(1)), ErrorCode::NotAllowed);
    assert_eq!(room.refused(ADA, Command::Shuffle), ErrorCode::NotAllowed);
}

#[test]
fn a_team_races_on_while_one_of_its_players_is_left() {
    let mut room = two_teams();
    room.begin();
    room.accepted(BOB, Command::Leave);
    room.reveal(DAN, &[4, 6, 8]);
    assert_eq!(room.standings().winner, Some(BOB));
}

#[test]
fn the_host_changes_the_number_of_teams_with_a_restart() {
    let mut room = two_teams();
    let with_teams =
        |teams| Command::Restart(Restart { teams: Some(Whole(teams)), ..Restart::default() });
    for too_few_or_many in [1, 9] {
        assert_eq!(room.refused(ADA, with_teams(too_few_or_many)), ErrorCode::BadBoard);
    }
    room.accepted(ADA, with_teams(4));
    let mut numbers = teams(&room);
    numbers.sort_unstable();
    assert_eq!(numbers, [1, 2, 3, 4].map(Some));

    room.accepted(ADA, Command::Restart(Restart { mode: Some(Mode::Coop), ..Restart::default() }));
    assert_eq!((teams(&room), room.views[&BOB].teams), (vec![None; 4], None));
    assert_eq!(room.refused(ADA, with_teams(2)), ErrorCode::BadBoard);
}
