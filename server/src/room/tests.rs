//! What a room does as time passes, through the live layer and its alarms, on a paused clock.

use std::sync::Arc;
use std::task::Waker;
use std::time::Duration;

use cosweep_protocol::event::Joined;
use cosweep_protocol::request::{Create, Point, Resume};
use cosweep_protocol::{BoardSpec, Command, ErrorCode, PlayerId, Preset, Refusal, Request, Whole};
use tokio::time::sleep;

use super::{Guest, Settings};
use crate::Limits;
use crate::live::{Rooms, Seat};

const SECOND: Duration = Duration::from_secs(1);
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

fn settings() -> Settings {
    Settings::new(&Create { board: BoardSpec::preset(Preset::Beginner), ..Create::default() })
        .unwrap()
}

/// A server's rooms, and the host of the only one.
fn hosted(limits: Limits) -> (Arc<Rooms>, Seat, Joined) {
    let rooms = Rooms::new(limits);
    let host = Guest::new("host", false).unwrap();
    let (seat, joined) =
        rooms.open(settings()).unwrap().enter(|room, now| room.admit(host, now)).unwrap();
    (rooms, seat, joined)
}

fn join(rooms: &Rooms, host: &Joined, watch: bool) -> Result<(Seat, Joined), Refusal> {
    let guest = Guest::new("guest", watch)?;
    rooms.find(host.room)?.enter(|room, now| room.admit(guest, now))
}

fn resume(rooms: &Rooms, member: &Joined) -> Result<(Seat, Joined), Refusal> {
    let resume = Resume { room: member.room.to_string(), token: member.token, if_away: false };
    rooms.find(member.room)?.enter(|room, now| room.readmit(&resume, now))
}

fn leave(mut seat: Seat) {
    seat.request(&Request { command: Command::Leave, id: None }, &mut drop).unwrap();
}

fn heard(seat: &mut Seat) -> Vec<String> {
    let mut texts = Vec::new();
    seat.follow(Waker::noop(), &mut |text| texts.push(text.to_string())).unwrap();
    texts
}

#[tokio::test(start_paused = true)]
async fn a_host_who_stays_away_is_succeeded_by_the_first_connected_player() {
    let (rooms, host_seat, host) = hosted(Limits::default());
    let (_watcher, _) = join(&rooms, &host, true).unwrap();
    drop(join(&rooms, &host, false).unwrap());
    let (mut heir, _) = join(&rooms, &host, false).unwrap();

    drop(host_seat);
    sleep(59 * SECOND).await;
    assert_eq!(
        heard(&mut heir),
        [r#"{"type":"member","player":1,"name":"host","colour":0,"away":true}"#]
    );
    sleep(2 * SECOND).await;
    assert_eq!(heard(&mut heir), [r#"{"type":"host","player":4}"#]);
    assert_eq!(resume(&rooms, &host).unwrap().1.host, Some(PlayerId(4)));
}

#[tokio::test(start_paused = true)]
async fn each_return_gives_the_host_a_fresh_minute() {
    let (rooms, mut host_seat, host) = hosted(Limits::default());
    let (_guest, _) = join(&rooms, &host, false).unwrap();
    for _ in 0..5 {
        drop(host_seat);
        sleep(50 * SECOND).await;
        let (seat, again) = resume(&rooms, &host).unwrap();
        assert_eq!(again.host, Some(host.you));
        host_seat = seat;
    }
}

#[tokio::test(start_paused = true)]
async fn an_absent_host_keeps_the_role_until_a_player_can_take_it() {
    let (rooms, host_seat, host) = hosted(Limits::default());
    drop(host_seat);
    sleep(DAY / 2).await;
    assert_eq!(join(&rooms, &host, true).unwrap().1.host, Some(host.you));
    let (_seat, player) = join(&rooms, &host, false).unwrap();
    assert_eq!(player.host, Some(player.you));
}

#[tokio::test(start_paused = true)]
async fn a_seat_waits_a_day() {
    let (rooms, mut host_seat, host) = hosted(Limits::default());
    let (_, guest) = join(&rooms, &host, false).unwrap();
    sleep(DAY + SECOND).await;
    assert_eq!(heard(&mut host_seat).last().unwrap(), r#"{"type":"left","player":2}"#);
    assert_eq!(resume(&rooms, &guest).err().unwrap().code, ErrorCode::BadToken);
}

#[tokio::test(start_paused = true)]
async fn a_deserted_room_ends_after_a_day_whatever_wrong_tokens_come() {
    let (rooms, host_seat, host) = hosted(Limits::default());
    leave(host_seat);
    sleep(DAY - SECOND).await;
    assert_eq!(resume(&rooms, &host).err().unwrap().code, ErrorCode::BadToken);
    let found_just_in_time = rooms.find(host.room).unwrap();

    sleep(2 * SECOND).await;
    assert_eq!(rooms.find(host.room).err().unwrap().code, ErrorCode::NoSuchRoom);
    let guest = Guest::new("late", false).unwrap();
    let refusal = found_just_in_time.enter(|room, now| room.admit(guest, now)).err().unwrap();
    assert_eq!(refusal.code, ErrorCode::NoSuchRoom);
}

#[tokio::test]
async fn a_full_room_or_server_refuses() {
    let (rooms, _host_seat, host) = hosted(Limits { rooms: 1, members: 2 });
    let (guest_seat, _) = join(&rooms, &host, false).unwrap();
    assert_eq!(join(&rooms, &host, true).err().unwrap().code, ErrorCode::RoomFull);
    assert_eq!(rooms.open(settings()).err().unwrap().code, ErrorCode::Overloaded);
    leave(guest_seat);
    assert_eq!(join(&rooms, &host, true).unwrap().1.you, PlayerId(3));
}

#[tokio::test(start_paused = true)]
async fn cursors_go_out_at_once_then_gathered_and_the_last_is_never_lost() {
    let (rooms, mut host_seat, host) = hosted(Limits::default());
    let (mut guest_seat, _) = join(&rooms, &host, false).unwrap();
    let (mut watcher, _) = join(&rooms, &host, true).unwrap();
    for col in 1..=9 {
        for seat in [&mut host_seat, &mut guest_seat] {
            let command = Command::Cursor(Point { row: Whole(1), col: Whole(col) });
            assert_eq!(seat.request(&Request { command, id: None }, &mut drop), Ok(None));
        }
    }
    assert_eq!(heard(&mut watcher), [r#"{"type":"cursors","cursors":[[1,1,1]]}"#]);
    sleep(SECOND).await;
    assert_eq!(heard(&mut watcher), [r#"{"type":"cursors","cursors":[[1,1,9],[2,1,9]]}"#]);
}
