//! Single rules, on boards small enough to read.

use std::time::Duration;

use cosweep_engine::{Bbbv, Board, Game, Lives, Mark, Move, MoveError, Pos, Size, Start, Status};

use crate::{game_on, grid, play, seed};

const FLAG: Move = Move::Mark(Mark::Flag);

#[test]
fn a_flood_stops_at_flags_and_opens_question_marks() {
    let mut game = game_on(&["......*"], 1);
    play(&mut game, Move::Mark(Mark::Question), 1, 2);
    play(&mut game, FLAG, 1, 4);
    play(&mut game, Move::Reveal, 1, 1);
    assert_eq!(grid(&game), ["000F###"]);

    play(&mut game, Move::Mark(Mark::None), 1, 4);
    play(&mut game, Move::Chord, 1, 3);
    assert_eq!((grid(&game), game.status()), (vec!["000001F".into()], Status::Won));
}

#[test]
fn a_mark_sets_and_never_toggles() {
    let mut game = game_on(&["*.."], 1);
    assert!(play(&mut game, FLAG, 1, 1));
    assert!(!play(&mut game, FLAG, 1, 1));
    assert!(!play(&mut game, Move::Reveal, 1, 1));
    assert_eq!((game.status(), game.mines_left()), (Status::Ready, 0));
}

#[test]
fn a_chord_counts_a_hit_mine_like_a_flag() {
    let mut game = game_on(&["*.*", "...", "..."], 2);
    play(&mut game, Move::Reveal, 1, 2);
    play(&mut game, Move::Reveal, 1, 1);
    assert!(!play(&mut game, Move::Chord, 1, 2));
    play(&mut game, FLAG, 1, 3);
    play(&mut game, Move::Chord, 1, 2);
    assert_eq!(grid(&game), ["X2F", "121", "###"]);
}

#[test]
fn a_chord_on_a_wrong_flag_loses_and_shows_why() {
    let mut game = game_on(&["*...*", ".....", "....."], 1);
    play(&mut game, Move::Reveal, 2, 2);
    play(&mut game, FLAG, 3, 3);
    play(&mut game, Move::Chord, 2, 2);
    assert_eq!(grid(&game), ["X101*", "11011", "00!00"]);
    assert_eq!((game.status(), game.lives_left()), (Status::Lost, 0));
}

#[test]
fn the_clock_runs_from_the_first_reveal_to_the_end() {
    let at = Duration::from_secs;
    let mut game = game_on(&[".*."], 1);
    game.play(Pos::new(1, 2), FLAG, at(5)).unwrap();
    assert_eq!(game.elapsed(at(8)), at(0));
    game.play(Pos::new(1, 1), Move::Reveal, at(10)).unwrap();
    assert_eq!(game.elapsed(at(13)), at(3));
    game.play(Pos::new(1, 3), Move::Reveal, at(17)).unwrap();
    assert_eq!(game.elapsed(at(99)), at(7));
}

#[test]
fn moves_off_the_board_or_after_the_end_are_errors() {
    let mut game = game_on(&["*."], 1);
    let mut reveal = |row, col| game.play(Pos::new(row, col), Move::Reveal, Duration::ZERO).err();
    for (row, col) in [(0, 1), (1, 0), (2, 1), (1, 3), (u32::MAX, u32::MAX)] {
        assert_eq!(reveal(row, col), Some(MoveError::OutOfBounds(Size::new(1, 2))));
    }
    assert_eq!(reveal(1, 1), None);
    assert_eq!(reveal(1, 2), Some(MoveError::GameOver));
}

#[test]
fn one_reveal_can_open_a_million_cells() {
    let board = Board::random(Size::new(1000, 1000), 1, Start::Opening).unwrap();
    let mut game = Game::new(&board, Lives::ONE, seed(1));
    let change = game.play(Pos::new(500, 500), Move::Reveal, Duration::ZERO).unwrap().unwrap();
    assert_eq!((change.opened, change.runs().count()), (999_999, 1000));
    assert_eq!((game.status(), game.bbbv()), (Status::Won, Some(Bbbv { total: 1, solved: 1 })));
}

#[test]
fn a_flood_follows_a_winding_corridor_to_its_end() {
    let row = |row: usize| {
        let is_gap = |col: usize| if col % 8 == 3 { row >= 496 } else { row < 3 };
        (0..499).map(|col| if col % 4 == 3 && !is_gap(col) { '*' } else { '.' }).collect()
    };
    let mut game = game_on(&(0..499).map(row).collect::<Vec<String>>(), 1);
    play(&mut game, Move::Reveal, 1, 1);
    assert_eq!(game.status(), Status::Won);
}
