//! Random play in every mode, with time passing, members coming and going, and the room being
//! loaded again. The harness checks every view and the log after each step.

use std::collections::HashSet;

use cosweep_protocol::request::{
    AddBot, AskHint, ChangeSettings, Create, HandOver, Join, PickTeam, Restart, SetWatch,
};
use cosweep_protocol::results::Outcome;
use cosweep_protocol::{BoardSpec, Command, Mark, Mode, Move, PlayerId, Size, Strength, Whole};
use cosweep_room::{Room, Storage};
use rand::RngExt;
use rand::seq::IteratorRandom;

use crate::harness::{Harness, guest, pause, remove, restart};

const SIZE: Size = Size::new(5, 5);

fn random_room(mode: Mode, seed: u64) -> Harness {
    Harness::empty(seed, |code, rng| {
        let board = BoardSpec::custom(SIZE, rng.random_range(1..=6));
        let lives = Some(Whole(rng.random_range(1..=6)));
        let create =
            Create { board, lives, mode: Some(mode), hints: Some(true), ..Create::default() };
        Room::new(code, &create, Storage::Stored, rng).unwrap()
    })
}

/// A request that changes how the room is run, which may well be refused.
fn reorganise(room: &mut Harness) {
    let rng = &mut room.rng;
    let Some(view) = room.views.values().choose(rng) else { return };
    let (member, host) = (view.you, view.host.filter(|host| room.views.contains_key(host)));
    let command = match rng.random_range(0..7) {
        6 => {
            let watch = Command::Watch(SetWatch { watch: rng.random_bool(0.4) });
            room.ask(member, watch);
            return;
        }
        0 => Command::Host(HandOver { player: member }),
        1 => Command::Team(PickTeam { team: Whole(rng.random_range(1..4)) }),
        2 => Command::Shuffle,
        3 => Command::Settings(ChangeSettings {
            wall: Some(rng.random_bool(0.8)),
            ..Default::default()
        }),
        4 => Command::Restart(Restart { retry: true, ..Restart::default() }),
        _ => Command::Restart(Restart {
            mode: [Mode::Coop, Mode::Race, Mode::Duel].into_iter().choose(rng),
            teams: [0, 0, 2, 3].into_iter().choose(rng).map(Whole),
            rounds: [0, 2, 5, 5].into_iter().choose(rng).map(Whole),
            ..Restart::default()
        }),
    };
    room.ask(host.unwrap_or(member), command);
}

fn step(room: &mut Harness) {
    let rng = &mut room.rng;
    let newcomer = Join { watch: rng.random_bool(0.2), ..guest("guest") };
    let Some(&player) = room.views.keys().choose(rng).filter(|_| rng.random_bool(0.97)) else {
        // The room may be full.
        _ = room.join(&newcomer);
        return;
    };
    let pos = SIZE.pos(rng.random_range(0..SIZE.area()));
    let seconds = [1, 4, 4, 31, 130][rng.random_range(0..5)];
    let command = match rng.random_range(0..105) {
        0..3 => pause(rng.random_bool(0.7)),
        3..12 => return room.wait(seconds),
        12 => Command::Leave,
        13 => remove(PlayerId(rng.random_range(1..6))),
        14 => Command::AddBot(AddBot { strength: Strength::Easy }),
        15..17 => Command::Hint(AskHint::default()),
        17..20 => restart(),
        20..30 => Command::Begin,
        30..35 => Command::for_move(pos, Move::Mark(Mark::Flag), None),
        35..40 => Command::for_move(pos, Move::Chord, None),
        40..43 => return room.reload(),
        43..45 => {
            room.disconnect(player);
            room.wait(seconds);
            return room.resume(player);
        }
        _ => Command::for_move(pos, Move::Reveal, None),
    };
    room.ask(player, command);
}

fn assert_race_keeps_its_mines_secret(room: &Harness) {
    for view in room.views.values().filter(|view| view.mode == Mode::Race && !view.is_over()) {
        assert!(!view.game.board.to_string().contains(['*', '!']));
        assert!(view.game.result.as_ref().is_none_or(|result| result.recording.is_none()));
        let racers = &view.standings.as_ref().unwrap().players;
        assert!(racers.iter().all(|racer| racer.cells.is_empty() && racer.recording.is_none()));
    }
}

#[test]
fn views_logs_and_results_stay_true_in_every_mode() {
    for mode in [Mode::Coop, Mode::Race, Mode::Duel] {
        let mut recorded = HashSet::new();
        for seed in 0..20 {
            let mut room = random_room(mode, seed);
            for _ in 0..300 {
                step(&mut room);
                assert_race_keeps_its_mines_secret(&room);
            }
            for finished in room.archive {
                let places = &finished.result.places;
                assert_eq!(places.first().map(|it| it.place), (mode != Mode::Coop).then_some(1));
                assert!(places.iter().skip(1).all(|it| it.outcome != Outcome::Won));
                for game in finished.games {
                    assert!(recorded.insert(game.summary.game), "a game was recorded twice");
                    let (_, mut playback) = game.log.play_back(game.summary, game.result).unwrap();
                    let mut analyzer = cosweep_room::Analyzer::new(&game.log, usize::MAX).unwrap();
                    analyzer.judge(game.log.last_part()).unwrap();
                    let moves = playback.play(game.log.last_part(), &analyzer.finish()).unwrap();
                    assert_eq!(moves.len(), game.log.move_count() as usize);
                }
            }
        }
        assert!(recorded.len() > 15, "{mode:?}: {}", recorded.len());
    }
}

#[test]
fn views_logs_and_tables_stay_true_through_teams_tournaments_and_changes_of_rules() {
    let mut rounds = [0, 0];
    for seed in 0..16 {
        let mut room = random_room(Mode::Race, seed);
        for name in ["ada", "bob", "cy", "dan", "eve"] {
            room.join(&guest(name)).unwrap();
        }
        for _ in 0..400 {
            if room.rng.random_bool(0.05) {
                reorganise(&mut room);
            } else {
                step(&mut room);
            }
            assert_race_keeps_its_mines_secret(&room);
        }
        let games = room.archive.iter().flat_map(|finished| &finished.games);
        let mut recorded = HashSet::new();
        assert!(games.into_iter().all(|game| recorded.insert(game.summary.game)));
        for table in room.tables.values() {
            rounds[usize::from(table.mode == Mode::Duel)] += table.played.len();
            assert!(table.played.len() <= table.rounds as usize);
            assert!(table.rows.is_sorted_by_key(|row| (row.place, u32::MAX - row.points)));
        }
    }
    assert!(rounds.iter().all(|&count| count > 4), "{rounds:?}");
}
