//! Which rooms quick play seats a stranger in, and the rules of those that it opens.

use cosweep_protocol::request::{AddBot, ChangeSettings, Create, Join, Restart};
use cosweep_protocol::standings::Phase;
use cosweep_protocol::{
    BoardSpec, Command, ErrorCode, Mode, Move, PlayerId, Preset, Refusal, Size, Strength,
};
use cosweep_room::{Guest, Room, Storage};

use crate::harness::{ADA, BOB, CAPACITY, CY, Harness, STRIP, create, guest, remove, restart};

fn public(mode: Mode) -> Create {
    Create { board: mode.usual_board(), mode: Some(mode), public: true, ..Create::default() }
}

/// A room that quick play has opened for ada.
fn opened(mode: Mode) -> Harness {
    let mut room = Harness::empty(0, |code, rng| {
        let mut room = Room::new(code, &public(mode), Storage::Stored, rng).unwrap();
        room.open_for_quick_play();
        room
    });
    room.join(&guest("ada")).unwrap();
    room
}

fn quick(room: &mut Harness, name: &str) -> Option<PlayerId> {
    let guest = Guest::try_from(&guest(name)).unwrap();
    let mut rng = room.rng.clone();
    let passed_over = Refusal::new(ErrorCode::RoomFull, "passed over");
    room.enter(|room, now| room.quick_join(guest, CAPACITY, now, &mut rng).ok_or(passed_over)).ok()
}

#[test]
fn a_race_or_a_duel_begins_by_itself_and_anyone_can_ask_for_the_rematch() {
    for mode in [Mode::Race, Mode::Duel] {
        let mut room = opened(mode);
        room.wait(300);
        assert_eq!((room.standings().phase, room.standings().ms_left), (Phase::Waiting, None));
        assert_eq!(quick(&mut room, "bob"), Some(BOB));
        room.reload();
        assert_eq!(room.standings().ms_left, Some(4000));
        room.wait(7);
        assert_eq!(room.standings().phase, Phase::Running);

        room.wait(150);
        assert_eq!(room.standings().phase, Phase::Over);
        room.accepted(BOB, restart());
        room.wait(7);
        assert_eq!(room.standings().phase, Phase::Running);
    }
}

#[test]
fn the_start_is_called_off_if_the_second_player_goes() {
    let mut room = opened(Mode::Race);
    quick(&mut room, "bob");
    room.wait(3);
    room.disconnect(BOB);
    room.wait(60);
    assert_eq!(room.standings().phase, Phase::Waiting);
}

#[test]
fn the_host_has_no_power_over_an_opponent_the_game_or_its_board() {
    let hints =
        Command::Settings(ChangeSettings { hints: Some(true), ..ChangeSettings::default() });
    let bot = Command::AddBot(AddBot { strength: Strength::Easy });
    for mode in [Mode::Race, Mode::Duel] {
        let mut room = opened(mode);
        quick(&mut room, "bob");
        for seconds in [0, 5, 5] {
            room.wait(seconds);
            for command in [remove(BOB), restart(), hints.clone(), bot.clone()] {
                assert_eq!(room.refused(ADA, command), ErrorCode::NotAllowed);
            }
        }
        room.wait(150);
        let rigged = Restart { board: Some(create(mode, STRIP).board), ..Restart::default() };
        assert_eq!(room.refused(ADA, Command::Restart(rigged)), ErrorCode::NotAllowed);
    }
}

#[test]
fn a_stranger_is_never_a_third_duellist_a_late_racer_or_their_own_opponent() {
    let mut duel = opened(Mode::Duel);
    assert_eq!(
        [quick(&mut duel, "ada"), quick(&mut duel, "bob"), quick(&mut duel, "cy")],
        [None, Some(BOB), None]
    );
    duel.wait(7);
    duel.disconnect(BOB);
    assert_eq!(quick(&mut duel, "cy"), None);

    let mut race = opened(Mode::Race);
    quick(&mut race, "bob");
    race.wait(5);
    assert_eq!(quick(&mut race, "cy"), None);
}

#[test]
fn a_stranger_keeps_the_place_of_a_duellist_who_was_away() {
    let mut room = opened(Mode::Duel);
    quick(&mut room, "bob");
    room.disconnect(ADA);
    assert_eq!(quick(&mut room, "cy"), Some(CY));
    room.resume(ADA);
    room.wait(7);
    let players: Vec<_> = room.standings().players.iter().map(|it| it.player).collect();
    assert_eq!((players, room.standings().next), (vec![BOB, CY], Some(ADA)));
}

#[test]
fn of_hosted_rooms_only_public_coop_on_a_dealt_board_with_space_takes_a_stranger() {
    let takes = |create: &Create, watchers: usize| {
        let mut room = Harness::new(create, 1);
        for _ in 0..watchers {
            room.join(&Join { watch: true, ..guest("fan") }).unwrap();
        }
        quick(&mut room, "bob").is_some()
    };
    assert!(takes(&Create { board: BoardSpec::preset(Preset::Expert), ..public(Mode::Coop) }, 0));
    assert!(!takes(&public(Mode::Coop), CAPACITY - 1));
    assert!(!takes(&Create { public: false, ..public(Mode::Coop) }, 0));
    assert!(!takes(&Create { public: true, ..create(Mode::Coop, STRIP) }, 0));
    assert!(!takes(&public(Mode::Race), 0) && !takes(&public(Mode::Duel), 0));
}

#[test]
fn a_player_whose_opponent_left_gets_the_next_stranger_unless_they_were_idle() {
    for mode in [Mode::Race, Mode::Duel] {
        let mut room = opened(mode);
        quick(&mut room, "bob");
        room.wait(7);
        room.accepted(BOB, Command::Leave);
        // A racer who is left alone plays on, here until a mine.
        for index in 0..256 {
            room.ask(ADA, Command::for_move(Size::new(16, 16).pos(index), Move::Reveal, None));
        }
        assert_eq!(quick(&mut room, "cy"), Some(CY));
        room.wait(7);
        assert_eq!((room.standings().phase, room.views[&CY].is_entered()), (Phase::Running, true));
    }

    let mut idle = opened(Mode::Duel);
    quick(&mut idle, "bob");
    idle.wait(160);
    idle.accepted(BOB, Command::Leave);
    assert_eq!(quick(&mut idle, "cy"), None);
}

#[test]
fn a_player_who_closed_their_tab_gets_their_own_seat_back() {
    let mut room = opened(Mode::Duel);
    quick(&mut room, "bob");
    room.disconnect(BOB);
    assert_eq!(quick(&mut room, "bob"), Some(BOB));
    room.disconnect(BOB);
    room.resume(BOB);
    room.wait(7);
    assert_eq!((room.standings().phase, room.views[&BOB].members.len()), (Phase::Running, 2));
}
