//! What members are told when the store stalls, fails or loses a reply.

use cosweep_protocol::ErrorCode;
use cosweep_protocol::request::{Say, SetPause};
use futures::FutureExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::live_room::harness::ClientId;
use crate::live_room::{Dismissal, Exit, Way};
use crate::store::fake::Fault;
use crate::store::{RoomLogs, StoreError};

const UNAVAILABLE: Fault = Fault::Fail(StoreError::Unavailable);
const ROOM_FAILED: Option<Exit> = Some(Exit::Close(Dismissal::ROOM_FAILED));

/// The `type` of each event that a client has been sent, or an error's code.
fn kinds(harness: &mut Harness, client: ClientId) -> Vec<String> {
    let kind = |text: String| {
        let event: serde_json::Value = serde_json::from_str(&text).unwrap();
        event.get("code").unwrap_or(&event["type"]).as_str().unwrap().to_owned()
    };
    harness.heard(client).into_iter().map(kind).collect()
}

fn chat(text: String) -> Command {
    Command::Chat(Say { text })
}

#[test]
fn nothing_is_said_or_listed_until_it_is_committed() {
    let (mut harness, host, _) = Harness::hosted(&room(Mode::Coop));
    let listing = harness.listing.clone();
    harness.is_stalled = true;
    harness.request(host, id(1), reveal(3));
    harness.request(host, id(2), Command::Ping);
    harness.wait(10 * SECOND);
    assert!(harness.heard(host).is_empty());
    assert_eq!(harness.listing, listing);

    harness.is_stalled = false;
    harness.settle();
    assert_eq!(kinds(&mut harness, host).last().unwrap(), "ok");
    assert!(harness.listing.unwrap().contains("lost"));
}

#[test]
fn a_failed_commit_gives_no_mine_away_and_the_room_goes_on() {
    let (mut harness, host, _) = Harness::hosted(&room(Mode::Coop));
    let (guest, _) = harness.join(false).unwrap();
    harness.heard(host);
    let listing = harness.listing.clone();
    harness.inject([UNAVAILABLE]);
    harness.request(host, id(1), reveal(3));
    assert_eq!(harness.listing, listing);
    harness.wait(SECOND);
    assert_eq!(kinds(&mut harness, host), ["overloaded"]);
    assert_eq!((harness.heard(guest), &harness.listing), (vec![], &listing));

    harness.request(host, id(2), reveal(4));
    assert_eq!(kinds(&mut harness, guest), ["diff"]);
}

#[test]
fn a_failed_commit_neither_pauses_a_game_nor_unpauses_it() {
    let (mut harness, host, seat) = Harness::hosted(&room(Mode::Coop));
    let pause = || Command::Pause(SetPause { paused: true, game: None });
    harness.request(host, id(1), reveal(4));
    harness.inject([UNAVAILABLE]);
    harness.request(host, id(2), pause());
    harness.wait(SECOND);
    harness.request(host, id(3), pause());
    assert_eq!(kinds(&mut harness, host), ["diff", "overloaded", "pause", "ok"]);

    harness.inject([UNAVAILABLE]);
    harness.request(host, id(4), reveal(6));
    harness.wait(10 * SECOND);
    assert_eq!(kinds(&mut harness, host), ["overloaded"]);
    let game = harness.resume(&seat).unwrap().1.game;
    assert_eq!((game.paused, game.time_ms), (true, 1000));
}

#[test]
fn a_stalled_store_stops_the_reading_of_requests_rather_than_fill_memory() {
    let (mut harness, host, _) = Harness::hosted(&room(Mode::Coop));
    harness.is_stalled = true;
    let mut taken = 0;
    while harness.is_inside(host) {
        taken += 1;
        assert!(taken < 1000);
        harness.request(host, id(taken), chat("x".repeat(200)));
    }
    harness.is_stalled = false;
    harness.settle();
    assert_eq!(harness.heard(host).len() as u64, taken);
    assert!(harness.is_inside(host));
}

#[test]
fn after_a_lost_reply_the_log_decides_what_the_client_is_told() {
    for (fault, answer) in
        [(Fault::LoseReply, "diff"), (Fault::Fail(StoreError::Unknown), "overloaded")]
    {
        let (mut harness, host, _) = Harness::hosted(&room(Mode::Coop));
        harness.inject([fault]);
        harness.request(host, id(1), reveal(4));
        assert!(harness.heard(host).is_empty());
        harness.wait(SECOND);
        assert_eq!(kinds(&mut harness, host), [answer]);
    }
}

#[test]
fn a_move_whose_outcome_stays_unknown_is_neither_confirmed_nor_refused() {
    let (mut harness, host, seat) = Harness::hosted(&room(Mode::Coop));
    harness.inject([Fault::LoseReply, UNAVAILABLE]);
    harness.request(host, id(7), reveal(4));
    harness.wait(SECOND);
    assert_eq!((harness.heard(host), harness.exit(host)), (vec![], ROOM_FAILED));
    assert_eq!(harness.resume(&seat).unwrap().1.last_id, id(7));
}

#[test]
fn a_room_that_has_another_owner_confirms_nothing_more() {
    let (mut harness, host, seat) = Harness::hosted(&room(Mode::Coop));
    harness.store.acquire(seat.room).now_or_never();
    harness.request(host, id(1), reveal(4));
    assert_eq!((harness.heard(host), harness.exit(host)), (vec![], ROOM_FAILED));
    assert_eq!(harness.listing, None);
}

#[test]
fn an_owner_that_was_frozen_shows_nobody_a_room_that_has_moved_on() {
    let (mut harness, _, seat) = Harness::hosted(&room(Mode::Coop));
    harness.is_in_outage = true;
    harness.wait(10 * SECOND);
    harness.store.acquire(seat.room).now_or_never();
    let latecomer = harness.ask_to_enter(Way::Resume(seat.resume()));
    assert_eq!((harness.heard(latecomer), harness.exit(latecomer)), (vec![], ROOM_FAILED));
}

#[test]
fn a_quiet_room_ends_when_its_store_gives_up_the_lease() {
    let (mut harness, host, _) = Harness::hosted(&room(Mode::Coop));
    harness.store.contents().uptime.end();
    harness.wait(SECOND);
    assert_eq!(harness.exit(host), ROOM_FAILED);
}

#[test]
fn a_damaged_log_is_reported_as_damage() {
    let (mut harness, host, seat) = Harness::hosted(&room(Mode::Coop));
    harness.disconnect(host);
    harness.wait(100 * SECOND);
    harness.inject([Fault::Fail(StoreError::Corrupt)]);
    assert_eq!(harness.resume(&seat).err(), Some(ErrorCode::Damaged));
}

#[test]
fn an_outage_costs_a_duellist_no_turn() {
    let (mut harness, host, _) = Harness::hosted(&room(Mode::Duel));
    harness.join(false).unwrap();
    harness.request(host, None, Command::Begin);
    harness.wait(4 * SECOND);
    harness.heard(host);
    harness.is_in_outage = true;
    harness.wait(100 * SECOND);
    assert!(harness.heard(host).is_empty());

    harness.is_in_outage = false;
    harness.wait(SECOND / 1000);
    let [standings] = &harness.heard(host)[..] else { panic!("one message was expected") };
    let standings: serde_json::Value = serde_json::from_str(standings).unwrap();
    assert_eq!((&standings["turn"], &standings["ms_left"]), (&1.into(), &28_999.into()));
    harness.wait(30 * SECOND);
    assert!(harness.heard(host)[0].contains(r#""turn":2"#));
}

#[test]
fn an_outage_stays_off_the_clock_after_the_room_has_left_memory() {
    let (mut harness, host, seat) = Harness::hosted(&room(Mode::Coop));
    harness.request(host, None, reveal(4));
    harness.is_in_outage = true;
    harness.wait(600 * SECOND);
    harness.is_in_outage = false;
    harness.disconnect(host);
    harness.wait(100 * SECOND);
    assert!(harness.live.ended().is_some());
    assert_eq!(harness.resume(&seat).unwrap().1.game.time_ms, 100_000);
}

#[test]
fn whatever_goes_wrong_the_log_holds_what_was_confirmed_and_nothing_that_was_refused() {
    let faults = [UNAVAILABLE, Fault::LoseReply, Fault::Fail(StoreError::Unknown)];
    for seed in 0..300 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let (mut harness, mut host, seat) = Harness::hosted(&room(Mode::Coop));
        let (mut confirmed, mut refused) = (Vec::new(), Vec::new());
        for number in 1..=20 {
            while !harness.is_inside(host) {
                harness.wait(SECOND);
                if harness.exit(host).is_some() {
                    host = harness.ask_to_enter(Way::Resume(seat.resume()));
                }
            }
            let count = rng.random_range(0..6_usize).saturating_sub(3);
            harness.inject((0..count).map(|_| *faults.choose(rng).unwrap()));
            harness.is_stalled = rng.random_ratio(1, 3) && number < 20;
            harness.request(host, id(number), chat(number.to_string()));
            harness.wait(SECOND * rng.random_range(0..3) / 10 + SECOND * u32::from(number == 20));
            for text in harness.heard(host) {
                match Event::decode(&text).unwrap() {
                    Some(Event::Chat(line)) => confirmed.push(line.text),
                    Some(Event::Error(error)) => refused.push(error.id),
                    _ => {}
                }
            }
            harness.is_stalled &= harness.is_inside(host);
        }
        harness.store.contents().faults.clear();
        harness.load();
        let stored: Vec<_> =
            harness.resume(&seat).unwrap().1.chat.into_iter().map(|it| it.text).collect();
        let numbers: Vec<u64> = stored.iter().map(|text| text.parse().unwrap()).collect();
        assert!(numbers.is_sorted_by(|a, b| a < b), "seed {seed}");
        assert!(confirmed.iter().all(|text| stored.contains(text)), "seed {seed}");
        assert!(numbers.iter().all(|&number| !refused.contains(&id(number))), "seed {seed}");
    }
}
