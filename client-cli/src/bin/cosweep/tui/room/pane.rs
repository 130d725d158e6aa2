//! Where the player is looking: the cursor, the part of the board in view, and whose board it is.

use cosweep::Shown;
use cosweep_protocol::{BoardView, Cell, GameView, PlayerId, Pos, RoomView, Size};

use crate::config::KeyAction;
use crate::news;
use crate::tui::viewport::Viewport;

/// Further than any board reaches.
const TO_THE_EDGE: i64 = 1 << 20;

pub struct Pane {
    pub cursor: Pos,
    pub viewport: Viewport,
    /// After a race: the index, the name and the board of the side that is being looked at.
    pub racer: Option<(usize, String, BoardView)>,
    /// The game's number and its first cell, which a retry gets only from the server.
    game: (u32, Option<Pos>),
    size: Size,
    /// The teammate that the cursor last went to.
    teammate: Option<PlayerId>,
}

impl Pane {
    pub fn new(game: &GameView) -> Self {
        let size = game.board.size();
        let mut pane = Self {
            cursor: size.centre(),
            viewport: Viewport::default(),
            racer: None,
            game: (game.number, game.first),
            size,
            teammate: None,
        };
        pane.go_to(game.first.unwrap_or(pane.cursor));
        pane
    }

    /// Starts over if another game is shown. On a board of the same size, the view stays put.
    pub fn follow_game(&mut self, Shown { game, .. }: &Shown<'_>) {
        if game.board.size() != self.size {
            *self = Self::new(game);
        } else if std::mem::replace(&mut self.game, (game.number, game.first)) != self.game {
            self.racer = None;
            game.first.inspect(|&first| self.go_to(first));
        }
    }

    pub fn go_to(&mut self, pos: Pos) {
        if self.size.contains(pos) {
            self.cursor = pos;
            self.viewport.bring_into_view(pos);
        }
    }

    /// Scrolls only if it has to, since the board then moves under the mouse.
    pub fn show_if_hidden(&mut self, pos: Pos) {
        if self.size.contains(pos) && self.viewport.spot(pos).is_none() {
            self.viewport.bring_into_view(pos);
        }
    }

    /// Goes to the cells that a race starts with, if none of them is in view.
    pub fn show_opening(&mut self, game: &GameView) {
        let is_open = |cell| matches!(cell, Cell::Open(_));
        if !self.viewport.cells().filter_map(|pos| game.board.cell(pos)).any(is_open)
            && let Some(index) = game.board.cells().position(is_open)
        {
            self.go_to(self.size.pos(index));
        }
    }

    /// Carries out an action that [is a movement](KeyAction::is_movement) on `board`.
    pub fn move_cursor(&mut self, movement: KeyAction, board: &BoardView) {
        let page = i64::from(self.viewport.shown().rows);
        let (rows, cols) = match movement {
            KeyAction::Up => (-1, 0),
            KeyAction::Down => (1, 0),
            KeyAction::Left => (0, -1),
            KeyAction::Right => (0, 1),
            KeyAction::TopEdge => (-TO_THE_EDGE, 0),
            KeyAction::BottomEdge => (TO_THE_EDGE, 0),
            KeyAction::LeftEdge => (0, -TO_THE_EDGE),
            KeyAction::RightEdge => (0, TO_THE_EDGE),
            KeyAction::PageUp => (-page, 0),
            KeyAction::PageDown => (page, 0),
            KeyAction::NextClosed => return self.go_to_closed(1, board),
            KeyAction::PreviousClosed => return self.go_to_closed(-1, board),
            _ => return,
        };
        let step = |at: u32, by: i64, last: u32| (i64::from(at) + by).clamp(1, last.into()) as u32;
        let Pos { row, col } = self.cursor;
        self.go_to(Pos::new(step(row, rows, self.size.rows), step(col, cols, self.size.cols)));
    }

    /// Goes to the next unflagged closed cell in reading order, or against it.
    fn go_to_closed(&mut self, direction: isize, board: &BoardView) {
        let (size, area) = (self.size, self.size.area() as isize);
        let from = size.index(self.cursor) as isize;
        let mut onward =
            (1..area).map(|steps| size.pos((from + steps * direction).rem_euclid(area) as usize));
        let is_closed = |&pos: &Pos| board.is_revealable(pos);
        self.go_to(onward.find(is_closed).unwrap_or(self.cursor));
    }

    /// Goes to the next teammate's cursor, and returns whose it is.
    pub fn go_to_teammate(&mut self, room: &RoomView) -> Option<PlayerId> {
        let next = teammates(room).find(|&(player, _)| Some(player) > self.teammate);
        let (player, pos) = next.or_else(|| teammates(room).next())?;
        self.teammate = Some(player);
        self.go_to(pos);
        Some(player)
    }

    /// Goes on to the next racer's board, and after the last back to the player's own.
    pub fn show_next_racer(&mut self, room: &RoomView) {
        let shown = self.racer.as_ref().map(|&(index, ..)| index);
        let mut sides = room.standings.iter().flat_map(news::sides).enumerate();
        let next = sides.find(|&(index, side)| Some(index) > shown && !side.has(room.you));
        self.racer = next.and_then(|(index, side)| {
            let mut board = BoardView::new(self.size).ok()?;
            board.apply(&side.first.cells).ok()?;
            Some((index, side.name(), board))
        });
    }
}

/// The other players who are connected, and the cell that each last pointed at.
pub fn teammates(room: &RoomView) -> impl Iterator<Item = (PlayerId, Pos)> {
    let is_here = |player: &PlayerId| room.members.get(player).is_some_and(|it| !it.away);
    let cursors = room.game.cursors.iter().map(|(&player, &pos)| (player, pos));
    cursors.filter(move |(player, _)| *player != room.you && is_here(player))
}
