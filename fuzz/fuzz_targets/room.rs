//! Whatever members do, a view built from the events, and a room restored from the records, are
//! both the room itself. A damaged log is refused or makes some room, and never a panic.

#![no_main]

use std::time::Duration;

use arbitrary::Arbitrary;
use cosweep_protocol::request::{Create, Lock, Point, Remove, Rename, Restart, Resume, Say};
use cosweep_protocol::{
    BoardSpec, Command, Event, Mark, Move, Pos, Request, RoomCode, RoomView, Size, Whole,
};
use cosweep_room::{Guest, Pass, Room, Message, Durability};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

#[derive(Arbitrary, Debug)]
struct Input {
    shape: [u8; 3],
    lives: u8,
    damaged_at: u16,
    damage: u8,
    /// Who does what.
    steps: Vec<(u8, Step)>,
}

#[derive(Arbitrary, Debug)]
enum Step {
    Join { watch: bool },
    Disconnect,
    Resume,
    Wait { minutes: u16 },
    Move { row: u8, col: u8, action: u8 },
    Cursor { row: u8, col: u8 },
    Restart(Option<[u8; 3]>),
    Chat(String),
    Rename(String),
    Remove(u8),
    Lock(bool),
    Leave,
}

fn board([rows, cols, mines]: [u8; 3]) -> BoardSpec {
    BoardSpec::custom(Size::new((rows % 6).into(), (cols % 70).into()), mines.into())
}

fn command(step: Step, passes: &[Pass]) -> Command {
    let whole = |number: u8| Whole(number.into());
    match step {
        Step::Move { row, col, action } => {
            let actions = [
                Move::Reveal,
                Move::Chord,
                Move::Mark(Mark::Flag),
                Move::Mark(Mark::Question),
                Move::Mark(Mark::None),
            ];
            Command::for_move(
                Pos::new((row % 7).into(), (col % 71).into()),
                actions[usize::from(action % 5)],
                None,
            )
        }
        Step::Cursor { row, col } => Command::Cursor(Point { row: whole(row), col: whole(col) }),
        Step::Restart(shape) => Command::Restart(Restart { board: shape.map(board), game: None }),
        Step::Chat(text) => Command::Chat(Say { text }),
        Step::Rename(name) => Command::Rename(Rename { name }),
        Step::Remove(nth) => {
            Command::Remove(Remove { player: passes[usize::from(nth) % passes.len()].player })
        }
        Step::Lock(locked) => Command::Lock(Lock { locked }),
        _ => Command::Leave,
    }
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    let Input { shape, lives, damaged_at, damage, steps } = input;
    let (rng, mut now) = (&mut ChaCha8Rng::seed_from_u64(0), Duration::ZERO);
    let create =
        Create { board: board(shape), lives: Some(Whole(lives.into())), ..Create::default() };
    let Ok(mut room) = Room::new(&create, true, rng) else { return };
    let code = RoomCode::random(rng);
    let mut passes = vec![room.admit(Guest::new("host", false).unwrap(), 5, now).unwrap()];
    let mut view = RoomView::new(&room.welcome(code, passes[0], now)).unwrap();
    let mut log = room.save();
    room.take_events().for_each(drop);

    for (id, (who, step)) in (1_u64..).zip(steps) {
        let Pass { player, token } = passes[usize::from(who) % passes.len()];
        now += Duration::from_millis(7);
        match step {
            Step::Join { watch } => {
                passes.extend(room.admit(Guest::new("guest", watch).unwrap(), 5, now))
            }
            Step::Disconnect => room.disconnect(player, now),
            Step::Resume => {
                _ = room.readmit(&Resume { room: String::new(), token, if_away: false }, now)
            }
            Step::Wait { minutes } => {
                now += Duration::from_mins(minutes.into());
                room.tick(now);
            }
            step => {
                let request = Request { command: command(step, &passes), id: Some(id.into()) };
                room.handle(player, &request, None, now, rng);
            }
        }
        if room.take_records(&mut log) == Some(Durability::Everything) {
            log = room.save();
        }
        for Message { event, .. } in room.take_events() {
            view.apply(&Event::decode(&event.encode()).unwrap().unwrap()).unwrap();
        }
    }

    let truth = room.welcome(code, passes[0], now);
    view.game.cursors.clear();
    assert_eq!(view, RoomView::new(&truth).unwrap());
    for log in [&log, &room.save()] {
        let mut restored = Room::restore(log, now, rng).unwrap();
        truth
            .players
            .iter()
            .filter(|member| !member.away)
            .for_each(|member| restored.reconnect(member.player));
        assert_eq!(restored.welcome(code, passes[0], now), truth);
        assert_eq!(restored.save(), room.save());
    }
    let damaged_at = usize::from(damaged_at) % log.len();
    log[damaged_at] ^= damage;
    _ = Room::restore(&log, now, rng);
});
