//! Whatever members do, a view built from the events, and a room restored from the records, are
//! both the room itself. A damaged log is refused or makes some room, and never a panic.

#![no_main]

use std::time::Duration;

use arbitrary::Arbitrary;
use cosweep_protocol::event::Joined;
use cosweep_protocol::request::{
    Create, Join, Lock, Point, Remove, Rename, Restart, Resume, Say, SetPause,
};
use cosweep_protocol::{
    BoardSpec, Command, Event, Mark, Move, Pos, Request, RoomCode, RoomView, Size, Whole,
};
use cosweep_room::{Effects, Guest, Message, Records, Room, Storage};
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
    Pause(bool),
    Leave,
}

fn board([rows, cols, mines]: [u8; 3]) -> BoardSpec {
    BoardSpec::custom(Size::new((rows % 6).into(), (cols % 70).into()), mines.into())
}

fn guest(join: Join) -> Guest {
    Guest::try_from(&Join { name: "guest".into(), ..join }).unwrap()
}

fn command(step: Step, members: &[Joined]) -> Command {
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
        Step::Restart(shape) => {
            Command::Restart(Restart { board: shape.map(board), ..Restart::default() })
        }
        Step::Chat(text) => Command::Chat(Say { text }),
        Step::Rename(name) => Command::Rename(Rename { name }),
        Step::Remove(nth) => {
            Command::Remove(Remove { player: members[usize::from(nth) % members.len()].you })
        }
        Step::Lock(locked) => Command::Lock(Lock { locked }),
        Step::Pause(paused) => Command::Pause(SetPause { paused, game: None }),
        _ => Command::Leave,
    }
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    let Input { shape, lives, damaged_at, damage, steps } = input;
    let (rng, mut now) = (&mut ChaCha8Rng::seed_from_u64(0), Duration::ZERO);
    let create =
        Create { board: board(shape), lives: Some(Whole(lives.into())), ..Create::default() };
    let code = RoomCode::random(rng);
    let Ok(mut room) = Room::new(code, &create, Storage::Stored, rng) else { return };
    let (host, _) = room.join(guest(Join::default()), 5, now).unwrap();
    let mut view = RoomView::new(&host).unwrap();
    let mut members = vec![host.clone()];
    let mut log = room.save();

    for (id, (who, step)) in (1_u64..).zip(steps) {
        let Joined { you: player, token, .. } = members[usize::from(who) % members.len()];
        now += Duration::from_millis(7);
        let effects = match step {
            Step::Join { watch } => {
                match room.join(guest(Join { watch, ..Join::default() }), 5, now) {
                    Ok((joined, effects)) => {
                        members.push(joined);
                        effects
                    }
                    Err(_) => Effects::default(),
                }
            }
            Step::Disconnect => room.disconnect(player, now),
            Step::Resume => {
                let resume = Resume { room: String::new(), token, if_away: false };
                room.resume(&resume, now).map(|(_, effects)| effects).unwrap_or_default()
            }
            Step::Wait { minutes } => {
                now += Duration::from_mins(minutes.into());
                room.tick(now)
            }
            step => {
                let request = Request { command: command(step, &members), id: Some(id.into()) };
                room.request(player, &request, None, now, rng)
            }
        };
        match effects.records {
            Some(Records::Append(bytes, _)) => log.extend(bytes),
            Some(Records::Snapshot(bytes)) => log = bytes,
            None => {}
        }
        for Message { event, .. } in effects.messages {
            view.apply(&Event::decode(&event.encode()).unwrap().unwrap()).unwrap();
        }
    }

    let truth = room.view(host.you, host.token, now);
    view.game.cursors.clear();
    assert_eq!(view, RoomView::new(&truth).unwrap());
    for log in [&log, &room.save()] {
        let mut restored = Room::restore(code, log, now, rng).unwrap();
        truth
            .players
            .iter()
            .filter(|member| !member.away)
            .for_each(|member| restored.reconnect(member.player));
        assert_eq!(restored.view(host.you, host.token, now), truth);
        assert_eq!(restored.save(), room.save());
    }
    let damaged_at = usize::from(damaged_at) % log.len();
    log[damaged_at] ^= damage;
    _ = Room::restore(code, &log, now, rng);
});
