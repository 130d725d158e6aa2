//! What the mouse does on the board. A click acts when it is released over the cell that it began on.

use cosweep::Action;
use cosweep_protocol::standings::Phase;
use cosweep_protocol::{BoardView, Cell, Mode, Pos};
use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};

use super::pane::Pane;
use super::state::RoomState;
use crate::config::{ChordStyle, Config};

const WHEEL_STEP: i64 = 3;

#[derive(Default)]
pub struct Mouse {
    press: Option<Press>,
    /// The cell under the pointer.
    over: Option<Pos>,
}

#[derive(Clone, Copy)]
struct Press {
    button: MouseButton,
    pos: Pos,
    /// Chosen at the press, so that a reveal can't become a chord when a teammate opens the cell.
    action: Action,
    /// A click ends with the game and the phase that it began in.
    game: (u32, Option<Phase>),
}

impl Mouse {
    pub fn handle(
        &mut self,
        event: MouseEvent,
        state: &mut RoomState,
        pane: &mut Pane,
        config: &Config,
    ) {
        // Many terminals keep Shift-click for themselves, so any modifier will do.
        let is_modified = !event.modifiers.is_empty();
        match wheel(event.kind) {
            (rows, cols) if is_modified => pane.viewport.scroll(cols, rows),
            (rows, cols) => pane.viewport.scroll(rows, cols),
        }
        self.over = pane.viewport.cell_at((event.column, event.row).into());
        pane.cursor = self.over.unwrap_or(pane.cursor);
        let game = (state.shown().game.number, state.phase());
        match (event.kind, self.over) {
            (MouseEventKind::Down(button), Some(pos)) => {
                let action = match (button, self.press) {
                    (_, Some(first)) if first.button != button => Action::Chord,
                    (MouseButton::Left, _) if !is_modified => reveal_or_chord(state, pos, config),
                    (MouseButton::Left | MouseButton::Right, _) => {
                        Action::Mark(config.mark_cycle())
                    }
                    (MouseButton::Middle, _) => Action::Chord,
                };
                self.press = Some(Press { button, pos, action, game });
            }
            (MouseEventKind::Up(_), over) => {
                if let Some(press) =
                    self.press.take().filter(|it| Some(it.pos) == over && it.game == game)
                {
                    state.play(press.pos, press.action);
                }
            }
            // A move with no button down means that the release was lost, outside the window say.
            (MouseEventKind::Down(_) | MouseEventKind::Moved, _) => self.cancel(),
            _ => {}
        }
    }

    pub fn cancel(&mut self) {
        self.press = None;
    }

    /// The closed cells that releasing the button now would ask to open.
    pub fn pressed(&self, board: &BoardView) -> Vec<Pos> {
        let mut cells = match self.press.filter(|it| Some(it.pos) == self.over) {
            Some(Press { pos, action: Action::Reveal, .. }) => vec![pos],
            Some(Press { pos, action: Action::Chord, .. })
                if let Some(Cell::Open(_)) = board.cell(pos) =>
            {
                board.size().block(pos).collect()
            }
            _ => Vec::new(),
        };
        cells.retain(|&pos| board.is_revealable(pos));
        cells
    }
}

/// What the left button and the reveal key do at `pos`.
pub fn reveal_or_chord(state: &RoomState, pos: Pos, config: &Config) -> Action {
    let is_number = matches!(state.shown().game.board.cell(pos), Some(Cell::Open(_)));
    let chords = config.chord == ChordStyle::Click && state.room().mode != Mode::Duel;
    if is_number && chords { Action::Chord } else { Action::Reveal }
}

/// The rows and columns that `kind` scrolls by.
fn wheel(kind: MouseEventKind) -> (i64, i64) {
    match kind {
        MouseEventKind::ScrollUp => (-WHEEL_STEP, 0),
        MouseEventKind::ScrollDown => (WHEEL_STEP, 0),
        MouseEventKind::ScrollLeft => (0, -WHEEL_STEP),
        MouseEventKind::ScrollRight => (0, WHEEL_STEP),
        _ => (0, 0),
    }
}
