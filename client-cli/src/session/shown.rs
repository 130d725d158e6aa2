//! The game as the player should see it: the server's board, with the waiting requests laid over it.
//!
//! No rule of the game is computed here. A request only shows that it was made, until the server
//! says what it did.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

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
        let (size, mines, start, first) = match &restart.board {
            Some(spec) => {
                let board = spec.to_board(self.room.mode).ok()?;
                (board.size(), board.mine_count(), board.start(), board.first())
            }
            None => (old.board.size(), old.mines, old.start, old.first),
        };
        Some(GameView {
            number: old.number.wrapping_add(1),
            board: BoardView::new(size).ok()?,
            mines,
            start,
            first,
            repeat: None,
            daily: None,
            flags: BTreeMap::new(),
            cursors: BTreeMap::new(),
            mines_left: mines.cast_signed(),
            lives_left: self.room.lives,
            status: Status::Ready,
            assisted: false,
            paused: false,
            result: None,
        })
    }
}
