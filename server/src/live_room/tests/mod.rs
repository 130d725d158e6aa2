//! A live room against a fake store, on a clock that the tests move.

mod failures;
mod time;

use std::time::Duration;

use cosweep_protocol::request::{Create, Rename};
use cosweep_protocol::{BoardSpec, Command, Event, Mode, Move, Pos, RequestId};

use super::harness::Harness;

const SECOND: Duration = Duration::from_secs(1);

/// A public room whose mines are in columns 3, 5 and 7.
fn room(mode: Mode) -> Create {
    let board = BoardSpec::layout(vec!["..*.*.*.".to_owned()]);
    Create { board, mode: Some(mode), public: true, ..Create::default() }
}

fn reveal(col: u32) -> Command {
    Command::for_move(Pos::new(1, col), Move::Reveal, None)
}

fn id(number: u64) -> Option<RequestId> {
    serde_json::from_value(number.into()).unwrap()
}

#[test]
fn a_crowd_gets_the_same_joined_as_it_would_without_sharing() {
    let board = BoardSpec::layout(vec![".*".repeat(100); 3]);
    let (mut harness, host, _) = Harness::hosted(&Create { board, ..Create::default() });
    let name = r#""players":[],"game":{"#.to_owned();
    harness.request(host, None, Command::Rename(Rename { name }));
    for col in (1..200).step_by(2) {
        harness.request(host, None, reveal(col));
        let (_, joined) = harness.join(false).unwrap();
        let plain = harness.live.room().unwrap().view(joined.you, joined.token, Duration::ZERO);
        assert_eq!(Event::Joined(joined.into()).encode(), Event::Joined(plain.into()).encode());
    }
}

#[test]
fn the_move_that_ends_a_game_pays_for_the_mine_hits_in_its_archived_result() {
    let board = BoardSpec::layout(vec!["*".repeat(200) + "."]);
    let create = Create { board, lives: Some(cosweep_protocol::Whole(200)), ..Create::default() };
    let (mut harness, host, _) = Harness::hosted(&create);
    (1..200).for_each(|col| harness.request(host, None, reveal(col)));
    harness.heard(host);
    harness.live.take_cost();

    harness.request(host, None, reveal(200));
    let diff: serde_json::Value = serde_json::from_str(&harness.heard(host)[0]).unwrap();
    let result_bytes = diff["result"].to_string().len() as u64;
    assert!(result_bytes > 2000 && harness.live.take_cost().stored_bytes > result_bytes);
}
