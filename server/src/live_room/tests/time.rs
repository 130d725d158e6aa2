//! What a room does as time passes.

use cosweep_protocol::request::Point;
use cosweep_protocol::{ErrorCode, PlayerId, Whole};
use cosweep_room::ArchiveWrite;

use super::*;
use crate::live_room::Exit;
use crate::live_room::harness::LINGER;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

#[test]
fn a_host_who_stays_away_is_succeeded_by_the_first_connected_player() {
    let (mut harness, host, hosts_seat) = Harness::hosted(&room(Mode::Coop));
    harness.join(true).unwrap();
    let (absent, _) = harness.join(false).unwrap();
    harness.disconnect(absent);
    let (heir, _) = harness.join(false).unwrap();

    harness.disconnect(host);
    harness.wait(59 * SECOND);
    let away = r#"{"type":"member","player":1,"name":"host","colour":0,"away":true}"#;
    assert_eq!(harness.heard(heir), [away]);
    harness.wait(2 * SECOND);
    assert_eq!(harness.heard(heir), [r#"{"type":"host","player":4}"#]);
    assert_eq!(harness.resume(&hosts_seat).unwrap().1.host, Some(PlayerId(4)));
}

#[test]
fn each_return_gives_the_host_a_fresh_minute() {
    let (mut harness, mut host, seat) = Harness::hosted(&room(Mode::Coop));
    harness.join(false).unwrap();
    for _ in 0..5 {
        harness.disconnect(host);
        harness.wait(50 * SECOND);
        let (client, again) = harness.resume(&seat).unwrap();
        assert_eq!(again.host, Some(seat.you));
        host = client;
    }
}

#[test]
fn an_absent_host_keeps_the_role_until_a_player_can_take_it() {
    let (mut harness, host, seat) = Harness::hosted(&room(Mode::Coop));
    harness.disconnect(host);
    harness.wait(DAY / 2);
    assert_eq!(harness.join(true).unwrap().1.host, Some(seat.you));
    let (_, player) = harness.join(false).unwrap();
    assert_eq!(player.host, Some(player.you));
}

#[test]
fn a_host_has_a_whole_minute_after_the_room_has_failed() {
    let (mut harness, _, hosts_seat) = Harness::hosted(&room(Mode::Coop));
    let (_, guests_seat) = harness.join(false).unwrap();
    harness.wait(DAY / 2);
    harness.live.end(crate::store::StoreError::Unknown.into());
    harness.settle();

    let (guest, joined) = harness.resume(&guests_seat).unwrap();
    assert_eq!(joined.host, Some(hosts_seat.you));
    harness.wait(59 * SECOND);
    assert_eq!(harness.heard(guest), [""; 0]);
    harness.wait(2 * SECOND);
    assert_eq!(harness.heard(guest), [r#"{"type":"host","player":2}"#]);
}

#[test]
fn a_seat_waits_a_day() {
    let (mut harness, host, _) = Harness::hosted(&room(Mode::Coop));
    let (guest, seat) = harness.join(false).unwrap();
    harness.disconnect(guest);
    harness.wait(DAY + SECOND);
    assert_eq!(harness.heard(host).last().unwrap(), r#"{"type":"left","player":2}"#);
    assert_eq!(harness.resume(&seat).err(), Some(ErrorCode::BadToken));
}

#[test]
fn cursors_go_out_at_once_then_gathered_and_the_last_is_never_lost() {
    let (mut harness, host, _) = Harness::hosted(&room(Mode::Coop));
    let (guest, _) = harness.join(false).unwrap();
    let (watcher, _) = harness.join(true).unwrap();
    for col in 1..=8 {
        for client in [host, guest] {
            harness.request(
                client,
                None,
                Command::Cursor(Point { row: Whole(1), col: Whole(col) }),
            );
        }
    }
    assert_eq!(harness.heard(watcher), [r#"{"type":"cursors","cursors":[[1,1,1]]}"#]);
    harness.wait(SECOND);
    assert_eq!(harness.heard(watcher), [r#"{"type":"cursors","cursors":[[1,1,8],[2,1,8]]}"#]);
}

#[test]
fn a_deserted_room_leaves_memory_on_time_whatever_wrong_tokens_come() {
    let (mut harness, host, seat) = Harness::hosted(&room(Mode::Coop));
    harness.request(host, None, Command::Leave);
    assert_eq!((harness.exit(host), &harness.listing), (Some(Exit::Outside), &None));
    harness.wait(LINGER - SECOND);
    assert_eq!(harness.resume(&seat).err(), Some(ErrorCode::BadToken));
    assert!(harness.live.ended().is_none());
    harness.wait(SECOND);
    assert!(harness.live.ended().is_some());
}

#[test]
fn a_room_whose_creator_is_refused_ends_at_once() {
    let mut harness = Harness::new(&room(Mode::Coop));
    harness.capacity = 0;
    assert_eq!(harness.join(false).err(), Some(ErrorCode::RoomFull));
    harness.wait(SECOND / 1000);
    assert!(harness.live.ended().is_some());
}

#[test]
fn a_full_room_refuses_until_someone_has_been_away_a_while() {
    let (mut harness, ..) = Harness::hosted(&room(Mode::Coop));
    harness.capacity = 2;
    let (guest, _) = harness.join(false).unwrap();
    harness.disconnect(guest);
    assert_eq!(harness.join(true).err(), Some(ErrorCode::RoomFull));
    harness.wait(61 * SECOND);
    assert_eq!(harness.join(true).unwrap().1.players.len(), 2);
}

#[test]
fn a_duel_starts_and_ends_by_its_clocks_with_no_request_to_prompt_it() {
    let (mut harness, host, _) = Harness::hosted(&room(Mode::Duel));
    harness.join(false).unwrap();
    harness.request(host, None, Command::Begin);
    for (seconds, phase) in [(4, "running"), (150, "over")] {
        harness.wait(seconds * SECOND);
        let last = harness.heard(host).pop().unwrap();
        assert!(last.contains(&format!(r#""phase":"{phase}""#)), "{last}");
    }
}

#[test]
fn a_race_that_a_crash_interrupted_is_recorded_once_although_nobody_returns() {
    let (mut harness, host, _) = Harness::hosted(&room(Mode::Race));
    harness.join(false).unwrap();
    harness.request(host, None, Command::Begin);
    harness.wait(5 * SECOND);
    harness.request(host, None, reveal(4));

    for _ in 0..2 {
        harness.load();
        harness.wait(DAY);
        assert!(harness.live.ended().is_some());
        let archive = &harness.store.contents().archive;
        assert_eq!(archive.iter().filter(|it| matches!(it, ArchiveWrite::Match(_))).count(), 1);
    }
}
