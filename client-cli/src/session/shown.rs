//! The game as the player should see it: the server's board, with the waiting requests laid over it.
//!
//! No rule of the game is computed here. A request only shows that it was made, until the server
//! says what it did.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use cosweep_protocol::game::Repeat;
use cosweep_protocol::request::Restart;
use cosweep_protocol::{
    BoardView, Cell, Command, GameView, Mark, Move, Pos, RoomView, Status, Whole,
};

use super::waiting::Waiting;

/// What to draw. It comes from [`Session::shown`](super::Session::shown).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shown<'a> {
    /// The room's game with the waiting marks on it, or the closed board that a waiting restart
    /// asks for. Draw this instead of [`RoomView::game`].
    pub game: Cow<'a, GameView>,
    /// How many lives that game started with.
    pub lives: u32,
    /// The closed cells that a waiting reveal or chord is about to open. Draw them pressed down.
    pub pressed: BTreeSet<Pos>,
    /// The player's lines of chat that haven't reached the room yet, oldest first.
    pub waiting_chat: Vec<String>,
    /// The cells that a waiting reveal names.
    pub(super) revealing: BTreeSet<Pos>,
    pub(super) room: &'a RoomView,
}

impl<'a> Shown<'a> {
    pub(super) fn new(room: &'a RoomView, waiting: &Waiting) -> Self {
        let mut shown = Self {
            game: Cow::Borrowed(&room.game),
            lives: room.lives,
            pressed: BTreeSet::new(),
            waiting_chat: Vec::new(),
            revealing: BTreeSet::new(),
            room,
        };
        for request in waiting.iter() {
            shown.lay_over(&request.command);
        }
        shown
    }

    /// Whether the game is one that a waiting restart asks for, and the server has yet to deal.
    pub fn is_restarting(&self) -> bool {
        self.game.number != self.room.game.number
    }

    fn lay_over(&mut self, command: &Command) {
        match command {
            Command::Chat(say) => self.waiting_chat.push(say.text.clone()),
            Command::Restart(restart) if self.is_current(restart.game) => {
                if let Some(game) = self.game_after(restart) {
                    self.lives = game.lives_left;
                    self.game = Cow::Owned(game);
                    self.pressed.clear();
                    self.revealing.clear();
                }
            }
            _ => {
                if let Some((pos, action, game)) = command.as_move()
                    && self.is_current(game)
                {
                    self.show_move(pos, action);
                }
            }
        }
    }

    /// The server will refuse a request that names another game.
    fn is_current(&self, game: Option<Whole>) -> bool {
        game.is_none_or(|game| game.0 == self.game.number)
    }

    fn show_move(&mut self, pos: Pos, action: Move) {
        let board = &self.game.board;
        let is_revealable = |pos: &Pos| board.is_revealable(*pos);
        match action {
            Move::Reveal => {
                self.revealing.insert(pos);
                self.pressed.extend(Some(pos).filter(is_revealable));
            }
            Move::Chord if let Some(Cell::Open(_)) = board.cell(pos) => {
                self.pressed.extend(board.size().block(pos).filter(is_revealable));
            }
            Move::Mark(new) if let Some(Cell::Closed(old)) = board.cell(pos) => {
                self.show_mark(pos, old, new);
            }
            Move::Chord | Move::Mark(_) => {}
        }
    }

    fn show_mark(&mut self, pos: Pos, old: Mark, new: Mark) {
        let game = self.game.to_mut();
        game.board.set(pos, Cell::Closed(new));
        if old != Mark::Flag && new == Mark::Flag {
            game.mines_left = game.mines_left.saturating_sub(1);
            game.flags.insert(pos, self.room.you);
        } else if old == Mark::Flag && new != Mark::Flag {
            game.mines_left = game.mines_left.saturating_add(1);
            game.flags.remove(&pos);
        }
    }

    /// The game that `restart` asks for, unless its board can't be played.
    fn game_after(&self, restart: &Restart) -> Option<GameView> {
        let old = &self.game;
        if old.daily.is_some() || restart.retry && old.result.is_none() {
            return None;
        }
        let mode = restart.mode.unwrap_or(self.room.mode);
        // In mid-round, a restart that keeps the tournament only ends the round.
        let round = self.room.table.as_ref().and_then(|table| table.played.last());
        if round.is_some_and(|it| !it.over) && restart.rounds.is_none() && mode == self.room.mode {
            return None;
        }
        let (size, mines, start, first) = match &restart.board {
            Some(spec) => {
                let board = spec.to_board(mode).ok()?;
                (board.size(), board.mine_count(), board.start(), board.first())
            }
            // The server may know a first cell that this client doesn't.
            None if restart.retry => (old.board.size(), old.mines, None, old.first),
            // After a repeat the mines are new, so its first cell is no longer safe.
            None if old.repeat.is_some() => (old.board.size(), old.mines, old.start, None),
            None => (old.board.size(), old.mines, old.start, old.first),
        };
        let cleared = old.result.as_ref().filter(|result| result.rates.is_some());
        let earlier = Repeat { time_ms: cleared.map(|result| result.time_ms), name: None };
        Some(GameView {
            number: old.number.wrapping_add(1),
            board: BoardView::new(size).ok()?,
            mines,
            start,
            first,
            repeat: restart.retry.then_some(earlier),
            daily: None,
            flags: BTreeMap::new(),
            cursors: BTreeMap::new(),
            mines_left: mines.cast_signed(),
            lives_left: self.lives_after(restart),
            status: Status::Ready,
            assisted: false,
            paused: false,
            result: None,
        })
    }

    fn lives_after(&self, restart: &Restart) -> u32 {
        restart.lives.map_or(self.lives, |lives| lives.0)
    }
}

#[cfg(test)]
mod tests {
    use cosweep_protocol::{BoardSpec, Event, Mode, Preset, Start};

    use super::*;
    use crate::SavedRequests;

    /// The game that is shown while `restart` waits, in a co-op room whose game was won in 1.5 s.
    fn game_after(restart: Restart) -> GameView {
        let joined = r#"{"type":"joined","room":"K7QF2M9X","you":1,"seq":1,"mode":"coop","lives":1,
            "token":"5f0c1d9e-7b1a-4c55-9d0e-0a1b2c3d4e5f","players":[{"player":1,"name":"ada"}],
            "game":{"number":1,"rows":1,"cols":2,"mines":1,"start":"safe","status":"won","mines_left":0,
                "lives_left":1,"time_ms":1500,"cells":[[1,1,"1F"]],"result":{"time_ms":1500,"bbbv":1,
                "rates":{"bbbv_per_s":0.7,"efficiency":1},"shares":[]}}}"#;
        let Ok(Some(Event::Joined(joined))) = Event::decode(joined) else { panic!("not a joined") };
        let mut waiting = Waiting::new(&joined, SavedRequests::default());
        waiting.push(Command::Restart(restart));
        Shown::new(&RoomView::new(&joined).unwrap(), &waiting).game.into_owned()
    }

    #[test]
    fn a_waiting_retry_shows_a_closed_board_with_the_time_to_beat() {
        let game = game_after(Restart { retry: true, ..Restart::default() });
        assert_eq!((game.board.to_string(), game.start), ("##\n".to_owned(), None));
        assert_eq!(game.repeat.unwrap().time_ms, Some(1500));
    }

    #[test]
    fn a_waiting_restart_shows_the_lives_and_the_start_of_its_own_rules() {
        let game = game_after(Restart {
            board: Some(BoardSpec::preset(Preset::Expert)),
            mode: Some(Mode::Race),
            lives: Some(Whole(3)),
            ..Restart::default()
        });
        assert_eq!((game.lives_left, game.start, game.repeat), (3, Some(Start::NoGuess), None));
    }
}
