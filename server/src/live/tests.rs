//! What a room does as time passes, on a paused clock, and when it fails.

use std::net::Ipv4Addr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use bytes::Buf;
use cosweep_protocol::event::Joined;
use cosweep_protocol::request::{Create, Join, Point};
use cosweep_protocol::{
    BoardSpec, Command, ErrorCode, Event, Mode, PlayerId, Preset, Refusal, Request, Whole,
};
use cosweep_socket::Frames;
use tokio::time::sleep;
use tokio_tungstenite::tungstenite::protocol::frame::FrameSocket;

use super::{Admission, Parting, Rooms, Seat};
use crate::Limits;
use crate::budget::{Budget, Budgets, Cost};
use crate::metrics::Metrics;
use crate::sqlite::Store;

const SECOND: Duration = Duration::from_secs(1);
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

fn account() -> Arc<Budget> {
    Budgets::new(Limits::default()).of(Ipv4Addr::LOCALHOST.into())
}

async fn enter(rooms: &Arc<Rooms>, command: Command) -> Result<(Seat, Joined), Refusal> {
    let admission = Admission { rooms, account: &account(), public_url: None, lan_url: None };
    let mut seat = admission.enter(&Request { command, id: None }, &mut Cost::default()).await?;
    loop {
        match heard(&mut seat).first().map(|text| Event::decode(text).unwrap()) {
            Some(Some(Event::Joined(joined))) => return Ok((seat, *joined)),
            _ => tokio::task::yield_now().await,
        }
    }
}

async fn create(rooms: &Arc<Rooms>) -> Result<(Seat, Joined), Refusal> {
    let board = BoardSpec::preset(Preset::Beginner);
    enter(rooms, Command::Create(Create { name: "host".into(), board, ..Create::default() })).await
}

/// A server's rooms, and the host of the only one.
async fn hosted(limits: Limits) -> (Arc<Rooms>, Seat, Joined) {
    let rooms = Rooms::new(limits, None, Metrics::new().into());
    let (seat, joined) = create(&rooms).await.unwrap();
    (rooms, seat, joined)
}

async fn join(rooms: &Arc<Rooms>, host: &Joined, watch: bool) -> Result<(Seat, Joined), Refusal> {
    enter(
        rooms,
        Command::Join(Join {
            room: host.room.to_string(),
            name: "guest".into(),
            watch,
            ..Join::default()
        }),
    )
    .await
}

async fn resume(rooms: &Arc<Rooms>, member: &Joined) -> Result<(Seat, Joined), Refusal> {
    enter(rooms, Command::Resume(member.resume())).await
}

fn request(seat: &mut Seat, command: Command) -> Result<(), Parting> {
    let (request, mut solved) = (Request { command, id: None }, None);
    while let Some(job) = seat.request(Ok(&request), solved, &account(), &mut Cost::default()) {
        solved = Some(job.run());
    }
    seat.look(&mut Frames::default())
}

fn leave(mut seat: Seat) {
    assert_eq!(request(&mut seat, Command::Leave), Err(Parting::Outside));
}

fn heard(seat: &mut Seat) -> Vec<String> {
    let mut frames = Frames::default();
    seat.look(&mut frames).unwrap();
    texts(frames)
}

pub(super) fn texts(frames: Frames) -> Vec<String> {
    let mut socket = FrameSocket::new(frames.reader());
    std::iter::from_fn(|| Some(socket.read(None).unwrap()?.to_text().unwrap().to_owned())).collect()
}

#[tokio::test(start_paused = true)]
async fn a_host_who_stays_away_is_succeeded_by_the_first_connected_player() {
    let (rooms, host_seat, host) = hosted(Limits::default()).await;
    let (_watcher, _) = join(&rooms, &host, true).await.unwrap();
    drop(join(&rooms, &host, false).await.unwrap());
    let (mut heir, _) = join(&rooms, &host, false).await.unwrap();

    drop(host_seat);
    sleep(59 * SECOND).await;
    assert_eq!(
        heard(&mut heir),
        [r#"{"type":"member","player":1,"name":"host","colour":0,"away":true}"#]
    );
    sleep(2 * SECOND).await;
    assert_eq!(heard(&mut heir), [r#"{"type":"host","player":4}"#]);
    assert_eq!(resume(&rooms, &host).await.unwrap().1.host, Some(PlayerId(4)));
}

#[tokio::test(start_paused = true)]
async fn each_return_gives_the_host_a_fresh_minute() {
    let (rooms, mut host_seat, host) = hosted(Limits::default()).await;
    let (_guest, _) = join(&rooms, &host, false).await.unwrap();
    for _ in 0..5 {
        drop(host_seat);
        sleep(50 * SECOND).await;
        let (seat, again) = resume(&rooms, &host).await.unwrap();
        assert_eq!(again.host, Some(host.you));
        host_seat = seat;
    }
}

#[tokio::test(start_paused = true)]
async fn an_absent_host_keeps_the_role_until_a_player_can_take_it() {
    let (rooms, host_seat, host) = hosted(Limits::default()).await;
    drop(host_seat);
    sleep(DAY / 2).await;
    assert_eq!(join(&rooms, &host, true).await.unwrap().1.host, Some(host.you));
    let (_seat, player) = join(&rooms, &host, false).await.unwrap();
    assert_eq!(player.host, Some(player.you));
}

#[tokio::test(start_paused = true)]
async fn a_seat_waits_a_day() {
    let (rooms, mut host_seat, host) = hosted(Limits::default()).await;
    let (_, guest) = join(&rooms, &host, false).await.unwrap();
    sleep(DAY + SECOND).await;
    assert_eq!(heard(&mut host_seat).last().unwrap(), r#"{"type":"left","player":2}"#);
    assert_eq!(resume(&rooms, &guest).await.err().unwrap().code, ErrorCode::BadToken);
}

#[tokio::test(start_paused = true)]
async fn cursors_go_out_at_once_then_gathered_and_the_last_is_never_lost() {
    let (rooms, mut host_seat, host) = hosted(Limits::default()).await;
    let (mut guest_seat, _) = join(&rooms, &host, false).await.unwrap();
    let (mut watcher, _) = join(&rooms, &host, true).await.unwrap();
    for col in 1..=9 {
        for seat in [&mut host_seat, &mut guest_seat] {
            let command = Command::Cursor(Point { row: Whole(1), col: Whole(col) });
            request(seat, command).unwrap();
        }
    }
    assert_eq!(heard(&mut watcher), [r#"{"type":"cursors","cursors":[[1,1,1]]}"#]);
    sleep(SECOND).await;
    assert_eq!(heard(&mut watcher), [r#"{"type":"cursors","cursors":[[1,1,9],[2,1,9]]}"#]);
}

#[tokio::test(start_paused = true)]
async fn a_deserted_room_ends_on_time_whatever_wrong_tokens_come() {
    let (rooms, host_seat, host) = hosted(Limits::default()).await;
    leave(host_seat);
    sleep(7 * DAY - SECOND).await;
    assert_eq!(resume(&rooms, &host).await.err().unwrap().code, ErrorCode::BadToken);
    let found_just_in_time = rooms.find(host.room).await.unwrap();

    sleep(2 * SECOND).await;
    assert_eq!(join(&rooms, &host, false).await.err().unwrap().code, ErrorCode::NoSuchRoom);
    let admission =
        Admission { rooms: &rooms, account: &account(), public_url: None, lan_url: None };
    assert!(
        admission
            .seat(found_just_in_time, None, &mut Cost::default(), |_, _| unreachable!())
            .is_none()
    );
    assert_eq!(rooms.counts(), (0, 0));
}

#[tokio::test(start_paused = true)]
async fn a_full_room_refuses_until_someone_has_been_away_a_while() {
    let (rooms, _host_seat, host) = hosted(Limits { members: 2, ..Limits::default() }).await;
    drop(join(&rooms, &host, false).await.unwrap());
    assert_eq!(join(&rooms, &host, true).await.err().unwrap().code, ErrorCode::RoomFull);
    sleep(61 * SECOND).await;
    assert_eq!(join(&rooms, &host, true).await.unwrap().1.players.len(), 2);
}

#[tokio::test]
async fn a_panic_ends_one_room_and_the_store_brings_it_back() {
    let (folder, metrics) = (tempfile::tempdir().unwrap(), Arc::new(Metrics::new()));
    let stored = Store::open(folder.path(), Arc::clone(&metrics)).unwrap();
    let rooms = Rooms::new(Limits::default(), Some(stored), metrics);
    let (mut doomed_seat, doomed) = create(&rooms).await.unwrap();
    let (mut other_seat, _) = create(&rooms).await.unwrap();

    let live = rooms.find(doomed.room).await.unwrap();
    catch_unwind(AssertUnwindSafe(|| live.with(false, |_, _| panic!("on purpose")))).unwrap_err();
    let parting = request(&mut doomed_seat, Command::Ping);
    assert!(matches!(parting, Err(Parting::Dismissed(why)) if why.code == 1011));
    assert_eq!(request(&mut other_seat, Command::Ping), Ok(()));
    assert_eq!(resume(&rooms, &doomed).await.unwrap().1.you, doomed.you);
}

#[tokio::test(start_paused = true)]
async fn a_duel_starts_and_ends_by_its_clocks_with_no_request_to_prompt_it() {
    let rooms = Rooms::new(Limits::default(), None, Metrics::new().into());
    let board = BoardSpec::layout(vec!["..*.*.*.".to_owned()]);
    let create = Create { name: "host".into(), board, mode: Some(Mode::Duel), ..Create::default() };
    let (mut host_seat, host) = enter(&rooms, Command::Create(create)).await.unwrap();
    let (_guest_seat, _) = join(&rooms, &host, false).await.unwrap();
    request(&mut host_seat, Command::Begin).unwrap();
    for (seconds, phase) in [(4, "running"), (150, "over")] {
        sleep(seconds * SECOND).await;
        let last = heard(&mut host_seat).pop().unwrap();
        assert!(last.contains(&format!(r#""phase":"{phase}""#)), "{last}");
    }
}
